//! An extended binary GCD with a fixed number of rounds, in vector lanes.

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::divsteps::{Counter, Matrix, STEPS};
use crate::{
    arch::{Aligned, Block, Simd, Vector, kernel},
    memory::blocks_for,
};

const LIMB_MASK: u64 = (1 << STEPS) - 1;

/// Added to every word, so that masking and shifting split it into balanced parts.
const BIAS: u64 = 1 << (STEPS - 1);

/// An integer in limbs of 30 bits, whose carries wait until the limbs are read.
///
/// Word i, less the bias, weighs 2^(30 (i - 1)). So limb i is the high part of word i plus the low
/// part of word i + 1, and writing a multiple of limb i to word i also divides by 2^30.
///
/// A limb must fit 32 bits. It is at most 2^29 plus the largest limb of the round before times
/// the matrix's norm over 2^30, which is typically 2^-14 and never above 1.
pub(super) struct Number<'a>(&'a mut [Words]);

type Words = Aligned<[u64; 8]>;

impl<'a> Number<'a> {
    /// The memory of a number with this many limbs.
    pub const fn blocks(limbs: usize) -> usize {
        blocks_for::<Words>(limbs.div_ceil(8) + 1)
    }

    /// Zero, with room for `limbs` limbs.
    fn zero(limbs: usize, memory: &'a mut [Block]) -> Self {
        let mut number = Self(&mut cast_slice_mut(memory)[..=limbs.div_ceil(8)]);
        number.words().fill(BIAS);
        number
    }

    /// From limbs of 60 bits. The top half of the last one must be zero.
    pub fn from_wide(wide: &[i64], memory: &'a mut [Block]) -> Self {
        let mut number = Self::zero(2 * wide.len(), memory);
        let halves = wide.iter().flat_map(|&limb| [limb & LIMB_MASK as i64, limb >> STEPS]);
        for (word, half) in number.words()[1..2 * wide.len()].iter_mut().zip(halves) {
            *word = word.wrapping_add_signed(half);
        }
        number
    }

    #[inline(always)]
    fn words(&mut self) -> &mut [u64] {
        cast_slice_mut(self.0)
    }

    #[inline(always)]
    fn limb(&self, i: usize) -> i64 {
        let words: &[u64] = cast_slice(self.0);
        (words[i] as i64 >> STEPS) + (words[i + 1] & LIMB_MASK) as i64 - BIAS as i64
    }

    /// Limb i of 60 bits, which is zero past the end.
    pub fn wide_limb(&self, i: usize) -> i64 {
        if i < 4 * (self.0.len() - 1) {
            self.limb(2 * i).wrapping_add(self.limb(2 * i + 1) << STEPS)
        } else {
            0
        }
    }
}

/// Returns a c with c b = `factor` d 2^(30 `rounds`) modulo the odd a, where d = ±gcd(a, b), and
/// leaves the low 90 bits of d in a. The magnitude of c is at most `factor` 2^30 for each round
/// but the first `head_start`, which only halve b modulo a.
pub(super) fn extended_gcd<'a, S: Simd>(
    simd: S,
    [a, b]: [&mut Number; 2],
    factor: u64,
    head_start: usize,
    rounds: usize,
    [c, d]: [&'a mut [Block]; 2],
) -> Number<'a> {
    // The cofactors of b are fractions, which start at the top and gain a limb below each round.
    let (limbs, top) = (8 * (a.0.len() - 1), rounds - head_start);
    let (mut c, mut d) = (Number::zero(top + 2, c), Number::zero(top + 2, d));
    d.words()[top + 1] += factor;
    let mut counter = Counter::with_head_start(STEPS * head_start);
    kernel!(simd, {
        for left in (0..rounds).rev() {
            let matrix = counter.round(a.limb(0), b.limb(0));
            // Each round uses up one limb, so higher ones can no longer matter.
            let live = limbs.min(left + 4).next_multiple_of(8);
            transform::<S>(matrix, &mut a.words()[..=live], &mut b.words()[..=live]);
            if left < top {
                let live = (left + 1) / 8 * 8..=(top + 2).next_multiple_of(8);
                transform::<S>(matrix, &mut c.words()[live.clone()], &mut d.words()[live]);
            }
        }
        c
    })
}

/// Replaces (a, b) with the matrix times it over 2^30. The last word of each is only read.
#[inline(always)]
fn transform<S: Simd>(matrix: Matrix, a: &mut [u64], b: &mut [u64]) {
    // Only the low half of each lane is right, which is all that the product reads.
    #[inline(always)]
    fn limbs<S: Simd>(words: &[u64]) -> S::U64 {
        let low = S::U64::load(&words[1..]) & S::U64::splat(LIMB_MASK);
        // In 64-bit lanes, the compiler would extend the difference's sign for nothing.
        let biased: S::U32 = cast((S::U64::load(words) >> STEPS) + low);
        cast(biased - S::U32::splat(BIAS as u32))
    }
    let b = &mut b[..a.len()];
    if cfg!(microcontroller) {
        let [[u, v], [w, x]] = matrix.map(|row| row.map(|entry| i64::from(entry.0 as i32)));
        for i in 0..a.len() - 1 {
            let limb = |words: &[u64]| {
                let biased = (words[i] >> STEPS).wrapping_add(words[i + 1] & LIMB_MASK);
                i64::from(biased.wrapping_sub(BIAS) as i32)
            };
            let (a_limb, b_limb) = (limb(a), limb(b));
            a[i] = BIAS.wrapping_add_signed((u * a_limb).wrapping_add(v * b_limb));
            b[i] = BIAS.wrapping_add_signed((w * a_limb).wrapping_add(x * b_limb));
        }
        return;
    }
    for at in 0..(a.len() - 1) / 8 {
        let (a, b) = (&mut a[8 * at..][..9], &mut b[8 * at..][..9]);
        let (a_limbs, b_limbs) = (limbs::<S>(a), limbs::<S>(b));
        for (words, [u, v]) in [(a, matrix[0]), (b, matrix[1])] {
            let from_a = S::mul_low_halves(a_limbs, S::U64::splat(u.0 as u64));
            let from_b = S::mul_low_halves(b_limbs, S::U64::splat(v.0 as u64));
            (from_a + from_b + S::U64::splat(BIAS)).store(words);
        }
    }
}
