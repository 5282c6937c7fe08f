//! NTRUGen as the reference runs it: the private key that belongs to a seed.
//!
//! Lanner's own schemes draw the same distribution from ChaCha20, and keep every pair that has a
//! solution. An Algorand account is tied to its seed, so this draws from SHAKE256 as the reference
//! does, and drops just the pairs that it drops.

use super::solver::{
    Dropped, Observer,
    floats::{Spectrum, Values},
    require, solve,
};
use crate::{
    Error, Result,
    arch::{Bits, Complex, Integer, LOW_63, Real, Secret, Simd, Vector, declassify, kernel},
    encoding::keys::{encode_private, small_limit},
    falcon::parameters::LENGTH_BOUND,
    math::reciprocal,
    ntru::{MAX_PAIRS, Workspace, invertible},
    random::shake::{RATE, Shake256, Squeezer},
    ring::{
        Degree, MAX_DEGREE, Q,
        modular::{exceeds, squared_norm},
    },
};

/// Writes the private key of a seed, at degree 512 or 1024, in Falcon's layout.
#[inline(never)]
pub(crate) fn derive<S: Simd>(
    simd: S,
    degree: Degree,
    seed: &[u8],
    key: &mut [u8],
    work: &mut Workspace,
    observe: Observer,
) -> Result<()> {
    let mut draws = Draws::new(Shake256::of(simd, &[seed]).finish());
    let f_g = work.scratch.values(2 * degree.n());
    for _ in 0..MAX_PAIRS {
        let (f, g) = f_g.split_at_mut(degree.n());
        draws.polynomial(simd, f);
        draws.polynomial(simd, g);
        if complete(simd, degree, f_g, work.s2, observe).is_ok() {
            encode_private(degree, f_g, work.s2, key);
            return Ok(());
        }
    }
    Err(Error::TooManyAttempts)
}

/// Writes the F that completes f and g to a basis, unless the reference drops them.
fn complete<S: Simd>(
    simd: S,
    degree: Degree,
    f_g: &[i16],
    big_f: &mut [i16],
    observe: Observer,
) -> Result<(), Dropped> {
    let (f, g) = f_g.split_at(degree.n());
    let is_short = squared_norm(simd, f_g) <= LENGTH_BOUND as u32;
    require(is_short & !exceeds(simd, f_g, small_limit(degree)))?;
    let spectra = [f, g].map(|polynomial| Spectrum::of_integers(simd, polynomial));
    require(is_second_vector_short(simd, &spectra, degree.n()))?;
    invertible(simd, degree.ring(), f, big_f).ok_or(Dropped)?;
    solve(simd, [f, g], &spectra, big_f, observe)
}

/// Whether q (f*, g*)/(f f* + g g*) is short enough. The reference sums the squares of its
/// coefficients one by one, and any shorter way would round differently.
fn is_second_vector_short<S: Simd>(simd: S, f_g: &[Spectrum; 2], degree: usize) -> bool {
    let [mut inverse, mut room] = [degree; 2].map(Spectrum::zero);
    inverse.update(
        simd,
        #[inline(always)]
        |i, _| Complex::real(reciprocal(f_g[0].at::<S>(i).norm() + f_g[1].at::<S>(i).norm())),
    );
    let [u, v] = f_g.each_ref().map(|spectrum| {
        room.update(
            simd,
            #[inline(always)]
            |i, _| {
                let (Complex { re, im }, q) = (spectrum.at::<S>(i), Q as f64);
                let conjugate = Complex { re: re * S::F64::splat(q), im: im * S::F64::splat(-q) };
                conjugate.scale(inverse.at::<S>(i).re)
            },
        );
        let mut values = Values::zero(degree);
        room.inverse(simd, &mut values);
        values
    });
    let mut sum = S::Real::splat(0.0);
    for (&u, &v) in u.as_slice().iter().zip(v.as_slice()) {
        let [u, v] = [u, v].map(S::Real::splat);
        sum = sum + u * u + v * v;
    }
    (sum - S::Real::splat(LENGTH_BOUND)).sign_mask().lanes()[0] != 0
}

/// 2^63 times the probability that a draw is zero.
const ZERO: u64 = 1283868770400643928;

/// Entry i is 2^63 times the probability that a draw which is not zero exceeds i + 1 in magnitude.
const TAILS: [u64; 25] = [
    6416574995475331444,
    4078260278032692663,
    2353523259288686585,
    1227179971273316331,
    575931623374121527,
    242543240509105209,
    91437049221049666,
    30799446349977173,
    9255276791179340,
    2478152334826140,
    590642893610164,
    125206034929641,
    23590435911403,
    3948334035941,
    586753615614,
    77391054539,
    9056793210,
    940121950,
    86539696,
    7062824,
    510971,
    32764,
    1862,
    94,
    4,
];

/// A draw takes two words, so sixteen blocks of the stream make whole vectors of draws.
const BLOCKS: usize = 16;
const DRAWS: usize = BLOCKS * RATE / 16;

/// Gaussian integers of the deviation that degree 1024 needs. They take all of the stream, in
/// order, so they can be made ahead.
struct Draws {
    stream: Squeezer<'static>,
    ahead: Secret<[i16; DRAWS]>,
    used: usize,
}

impl Draws {
    fn new(stream: Squeezer<'static>) -> Self {
        Self { stream, ahead: Secret::zeroed(), used: DRAWS }
    }

    /// Draws a polynomial, and its last coefficient again until the sum is odd.
    fn polynomial<S: Simd>(&mut self, simd: S, coefficients: &mut [i16]) {
        let degree = coefficients.len();
        let mut first = 0;
        loop {
            for coefficient in &mut coefficients[first..] {
                *coefficient = self.next(simd);
                // Half the degree needs twice the variance. No sum leaves the reference's range.
                if degree < MAX_DEGREE {
                    *coefficient = coefficient.wrapping_add(self.next(simd));
                }
            }
            let parity = coefficients.iter().fold(0, |all, value| all ^ value) & 1;
            if declassify(parity, "it tells only how many rounds there were") == 1 {
                return;
            }
            first = degree - 1;
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> i16 {
        if self.used >= DRAWS {
            self.refill(simd);
            self.used = 0;
        }
        self.used += 1;
        self.ahead[self.used - 1]
    }

    #[inline(never)]
    fn refill<S: Simd>(&mut self, simd: S) {
        // The caller scrubs the stack, and these bytes with it.
        let mut blocks = [[0; RATE]; BLOCKS];
        self.stream.squeeze(simd, &mut blocks, &mut ());
        let groups = blocks.as_flattened().as_chunks::<8>().0.as_chunks::<16>().0;
        kernel!(simd, {
            for (words, draws) in groups.iter().zip(self.ahead.as_chunks_mut().0) {
                let first = S::U64::from_fn(|lane| u64::from_le_bytes(words[2 * lane]));
                let second = S::U64::from_fn(|lane| u64::from_le_bytes(words[2 * lane + 1]));
                let (low, mut size) = (S::U64::splat(LOW_63), S::U64::splat(1));
                for tail in TAILS {
                    size = size - (second & low).less_than(S::U64::splat(tail));
                }
                let size = size.and_not((first & low).less_than(S::U64::splat(ZERO)));
                let negative = S::F64::from_bits(first).sign_mask();
                *draws = S::narrow((size ^ negative) - negative);
            }
        })
    }
}
