//! SamplerZ (Falcon, algorithm 15), with the reference's result and its use of every byte.
//!
//! A round reads nine bytes for BaseSampler, one for the bit b, and then a byte w that BerExp compares
//! with the top byte of a threshold T. Only if they tie does it read on. So 255 rounds in 256 take
//! eleven bytes, and need T only well enough to place it below w/256 or above (w + 1)/256.
//!
//! Those rounds go as in [`candidates`](crate::random::candidates): all the rounds of a buffer are
//! made ahead in vector lanes, on the guess that none ties, and are tried in logarithms. But each has
//! two budgets, one for either end of w's interval, and both err on the side of doubt. A round that
//! falls between them is run again as the reference writes it, and the rounds after it are made
//! afresh from wherever that one stopped reading. So the result is always the reference's.
//!
//! The time shows how many rounds there were and which ones tied, as the reference's does. It also
//! shows the one round in 2^38 that is in doubt without a tie.

use bytemuck::cast_slice_mut;

use super::{
    ber_exp::ber_exp,
    generator::{Generator, Seed},
};
use crate::{
    arch::{Aligned, Complex, LOW_63, Real, Simd, Vector, declassify, declassify_trials, kernel},
    falcon::{self, Leaf, parameters::RCDT},
    math::logarithm,
    pinning::observe,
};

/// The bytes of a round that does not tie.
const ROUND: usize = 11;

/// Room for a buffer's 46 rounds, and for a vector that starts after the last.
const ROOM: usize = 56;

/// How far a budget errs. For a threshold of at least 2^56, ApproxExp and the logarithms here are
/// together within a relative 2^-44 of the truth. A test measures that.
pub(super) const MARGIN: f64 = 1.0 / (1u64 << 40) as f64;

/// 1 / 2 sigma_max^2, as the reference rounds it.
const INVERSE_SPREAD: f64 = f64::from_bits(0x3fc3_4f8b_c183_bbc2);

/// The integers of one attempt. It lives on a stack that its owner scrubs.
pub(crate) struct SamplerZ {
    generator: Generator,
    sigma_min: f64,
    /// Each round's z = b + (2b - 1) z0.
    z: Aligned<[f64; ROOM]>,
    /// The budgets below which the reference may accept each round, and surely does.
    maybe: Aligned<[f64; ROOM]>,
    surely: Aligned<[f64; ROOM]>,
    /// How many rounds were made from where the generator stands, and how many of them are spent.
    made: usize,
    spent: usize,
    /// Depends on every bit of every centre and width so far. The self-test reads it.
    pub checksum: u64,
}

impl<S: Simd> falcon::SamplerZ<S> for SamplerZ {
    /// Tries the next eight rounds on both centres at once. The real part takes the first that it
    /// may, and the imaginary part the first after that.
    #[inline(always)]
    fn sample<V: Real>(&mut self, simd: S, mu: Complex<V>, leaf: Leaf) -> Complex<V> {
        let [re, im] = [mu.re.lanes()[0], mu.im.lanes()[0]];
        observe(&[re, im, leaf.inverse_sigma]);
        self.checksum = with_leaf(self.checksum, [re, im, leaf.inverse_sigma]);

        let z = &self.z.0[self.spent..][..8];
        let (offsets, budgets) = (S::F64::load(z), S::F64::load(&self.maybe.0[self.spent..]));
        // Only the lowest set bit of each is released, as later rounds stay unspent.
        let passes = S::sign_bits(excess(S::F64::splat(re), offsets, budgets, leaf));
        let first = declassify_trials(passes & passes.wrapping_neg());
        let passes = S::sign_bits(excess(S::F64::splat(im), offsets, budgets, leaf));
        let passes = passes & (first << 1).wrapping_neg();
        let second = declassify_trials(passes & passes.wrapping_neg());
        if second != 0 {
            let [first, second] = [first, second].map(|bit| bit.trailing_zeros() as usize % 8);
            let surely = &self.surely.0[self.spent..][..8];
            if is_sure::<S>(re, z[first], surely[first], leaf)
                && is_sure::<S>(im, z[second], surely[second], leaf)
            {
                self.spent += second + 1;
                let (re, im) = (V::splat(z[first]), V::splat(z[second]));
                return Complex { re: mu.re.floor() + re, im: mu.im.floor() + im };
            }
        }
        let [re, im] = self.round_by_round(simd, [re, im], leaf);
        Complex { re: mu.re.floor() + V::splat(re), im: mu.im.floor() + V::splat(im) }
    }
}

/// Adds a leaf's centres and width to a checksum, without their signs: that of a zero is free.
#[inline(always)]
pub(super) fn with_leaf(checksum: u64, leaf: [f64; 3]) -> u64 {
    let [re, im, width] = leaf.map(|value| value.to_bits() << 1);
    checksum.rotate_left(7).wrapping_add(re ^ im.rotate_left(32) ^ width)
}

/// (z - r)^2 less its limit for this budget: negative if the trial passes.
#[inline(always)]
pub(super) fn excess<R: Real>(mu: R, z: R, budget: R, Leaf { width, .. }: Leaf) -> R {
    let z_minus_r = z - (mu - mu.floor());
    z_minus_r * z_minus_r - (budget + R::splat(width.ln_ccs)) * R::splat(width.two_sigma_squared)
}

#[inline(always)]
fn passes<S: Simd>(mu: f64, z: f64, budget: f64, leaf: Leaf) -> bool {
    let [mu, z, budget] = [mu, z, budget].map(S::Real::splat);
    excess(mu, z, budget, leaf).sign_mask().lanes()[0] != 0
}

#[inline(always)]
fn is_sure<S: Simd>(mu: f64, z: f64, budget: f64, leaf: Leaf) -> bool {
    let reason =
        "but for the margin, this is a tie, which comes once in 256 whatever the threshold";
    declassify(passes::<S>(mu, z, budget, leaf), reason)
}

impl SamplerZ {
    #[inline(always)]
    pub fn new(seed: &Seed, sigma_min: f64) -> Self {
        let [z, maybe, surely] = [Aligned([NEVER; ROOM]); 3];
        let generator = Generator::new(seed);
        Self { generator, sigma_min, z, maybe, surely, made: 0, spent: 0, checksum: 0 }
    }

    /// The z that each centre accepts, when the next eight rounds do not settle both.
    #[cold]
    fn round_by_round<S: Simd>(&mut self, simd: S, centres: [f64; 2], leaf: Leaf) -> [f64; 2] {
        kernel!(simd, {
            let mut accepted = [0.0; 2];
            for (accepted, mu) in accepted.iter_mut().zip(centres) {
                *accepted = loop {
                    if self.spent == self.made {
                        self.make_rounds(simd);
                    }
                    // None was made if the next round straddles two buffers.
                    if self.made != 0 {
                        let [z, maybe, surely] =
                            [&self.z, &self.maybe, &self.surely].map(|all| all.0[self.spent]);
                        if !declassify_trials(passes::<S>(mu, z, maybe, leaf)) {
                            self.spent += 1;
                            continue;
                        }
                        if is_sure::<S>(mu, z, surely, leaf) {
                            self.spent += 1;
                            break z;
                        }
                    }
                    let outcome = self.exact_round(simd, mu, leaf.inverse_sigma);
                    self.make_rounds(simd);
                    if let Some(z) = outcome {
                        break z;
                    }
                };
            }
            accepted
        })
    }

    /// Moves the generator past the spent rounds, and forgets the others.
    #[inline(always)]
    fn catch_up(&mut self) {
        self.generator.skip(ROUND * self.spent);
        (self.made, self.spent) = (0, 0);
    }

    /// Makes all the rounds that lie wholly in the generator's buffer.
    fn make_rounds<S: Simd>(&mut self, simd: S) {
        self.catch_up();
        let (bytes, in_buffer) = self.generator.peek(simd);
        self.made = in_buffer / ROUND;
        let groups = bytes.as_chunks::<ROUND>().0.as_chunks::<8>().0;
        let groups = &groups[..self.made.div_ceil(8)];
        let [z, maybe, surely] = [&mut self.z, &mut self.maybe, &mut self.surely]
            .map(|all| cast_slice_mut::<_, S::F64>(&mut all.0));
        kernel!(simd, {
            for (i, rounds) in groups.iter().enumerate() {
                let word = |round: &[u8]| u64::from_le_bytes(round.as_chunks().0[0]);
                let first = S::U64::from_fn(|lane| word(&rounds[lane]));
                let last = S::U64::from_fn(|lane| word(&rounds[lane][ROUND - 8..])) >> 40;
                let base;
                (z[i], base) = propose::<S>(first, last);
                [maybe[i], surely[i]] = budgets(base, S::F64::from_integer(last >> 16));
            }
        });
        self.maybe.0[self.made..][..8].fill(NEVER);
    }

    /// One round as the reference writes it: z, if it is accepted.
    fn exact_round<S: Simd>(&mut self, simd: S, mu: f64, inverse_sigma: f64) -> Option<f64> {
        self.catch_up();
        let first = self.generator.word(simd);
        let last = u16::from_le_bytes([(); 2].map(|()| self.generator.byte(simd)));
        let [z, base] = kernel!(simd, {
            let (z, base) = propose::<S>(S::U64::splat(first), S::U64::splat(last.into()));
            [z.lanes()[0], base.lanes()[0]]
        });
        let [x, ccs] =
            exponent_and_scale([mu, z, base, inverse_sigma, self.sigma_min].map(S::Real::splat));
        ber_exp(simd, &mut self.generator, x, ccs).then_some(z)
    }
}

/// A budget under which no trial passes.
const NEVER: f64 = -1.0;

/// From a round's first eight bytes and its next two, z and z0^2 / 2 sigma_max^2.
#[inline(always)]
fn propose<S: Simd>(first: S::U64, last: S::U64) -> (S::F64, S::F64) {
    let high = (last & S::U64::splat(0xff)) << 1 | first >> 63;
    let low = first & S::U64::splat(LOW_63);
    let z0 = S::count_above(&RCDT, high, low);
    // z is z0 + 1 if b is set, and otherwise -z0, which is !z0 + 1. A choice between two doubles
    // could be compiled to a branch, so it is made in integers.
    let flip = (last >> 8 & S::U64::splat(1)) - S::U64::splat(1);
    let z = S::F64::from_integer((z0 ^ flip) + S::U64::splat(1));
    let z0 = S::F64::from_integer(z0);
    (z, z0 * z0 * S::F64::splat(INVERSE_SPREAD))
}

/// The budgets for u = w/256 and for u = (w + 1)/256, each moved outward by the margin.
#[inline(always)]
pub(super) fn budgets<R: Real>(base: R, w: R) -> [R; 2] {
    // Any trial may pass when w is zero. This stands in for that zero, and vanishes beside a one.
    const TINY: f64 = 1e-100;
    let step = R::splat(1.0 / 256.0);
    let (lowest, highest) = (w * step + R::splat(TINY), w * step + step);
    [base + R::splat(MARGIN) - logarithm(lowest), base - R::splat(MARGIN) - logarithm(highest)]
}

/// BerExp's arguments x and ccs.
pub(super) fn exponent_and_scale<R: Real>(
    [mu, z, base, inverse_sigma, sigma_min]: [R; 5],
) -> [R; 2] {
    let z_minus_r = z - (mu - mu.floor());
    let inverse_spread = inverse_sigma * inverse_sigma * R::splat(0.5);
    [z_minus_r * z_minus_r * inverse_spread - base, inverse_sigma * sigma_min]
}
