//! An extended binary GCD with a fixed number of rounds, in vector lanes.

use core::{num::Wrapping, ops::Range};

use bytemuck::{cast, cast_slice_mut};

use super::divsteps::{Counter, Matrix, PAUSES, STEPS};
use crate::{
    arch::{Block, Simd, Vector, kernel},
    memory::blocks_for,
};

const LIMB_MASK: u64 = (1 << STEPS) - 1;

/// Added to every word. It raises the low part by 2^29, so that masking and shifting split the word
/// into balanced parts, and lowers the high part by as much, so that it cancels in every limb.
const BIAS: u64 = (1u64 << (STEPS - 1)).wrapping_sub(1 << (2 * STEPS - 1));

/// One of the GCD's two integers, above its cofactor. A round does the same to both, and nothing
/// passes between them: carries never move up, and while a is odd the integer's division is exact.
///
/// They lie in limbs of 30 bits, whose carries wait until the limbs are read. Word i, less the bias,
/// weighs 2^(30 (i - 1)). So limb i is the high part of word i plus the low part of word i + 1, and
/// writing a multiple of limb i to word i also divides by 2^30.
///
/// A limb must fit 32 bits. It is at most 2^29 plus the largest limb of the round before times
/// the matrix's norm over 2^30, which is typically 2^-14 and never above 1.
pub(super) struct Row<'a> {
    words: &'a mut [u64],
    /// The integer's first word.
    base: usize,
}

impl<'a> Row<'a> {
    /// The words of the cofactor, which grows for `rounds`, and those of an integer of `limbs`.
    const fn layout(rounds: usize, limbs: usize) -> [usize; 2] {
        [(rounds + 2).next_multiple_of(8), limbs.next_multiple_of(8) + 1]
    }

    pub const fn blocks(rounds: usize, limbs: usize) -> usize {
        let [cofactor, integer] = Self::layout(rounds, limbs);
        blocks_for::<u64>(cofactor + integer)
    }

    /// A cofactor of zero, and an integer from limbs of 60 bits. The top half of the last one must be
    /// zero.
    pub fn new(rounds: usize, wide: &[i64], memory: &'a mut [Block]) -> Self {
        let [base, integer] = Self::layout(rounds, 2 * wide.len());
        let words = &mut cast_slice_mut(memory)[..base + integer];
        words.fill(BIAS);
        let halves = wide.iter().flat_map(|&limb| [limb & LIMB_MASK as i64, limb >> STEPS]);
        for (word, half) in words[base..][1..2 * wide.len()].iter_mut().zip(halves) {
            *word = word.wrapping_add_signed(half);
        }
        Self { words, base }
    }

    /// The two limbs from word `at`, as one of 60 bits.
    #[inline(always)]
    fn wide_limb(&self, at: usize) -> i64 {
        let words = &self.words[at..][..3];
        let limb = |i: usize| (words[i] as i64 >> STEPS) + (words[i + 1] & LIMB_MASK) as i64;
        limb(0).wrapping_add(limb(1) << STEPS)
    }

    /// The integer's limb i of 60 bits.
    #[inline(always)]
    pub fn integer(&self, i: usize) -> i64 {
        self.wide_limb(self.base + 2 * i)
    }

    /// The cofactor's, which is zero past its end.
    pub fn cofactor(&self, i: usize) -> i64 {
        if 2 * i < self.base { self.wide_limb(2 * i) } else { 0 }
    }
}

/// For an odd a, leaves in its row the low 90 bits of d = ±gcd(a, b), and a cofactor c such that
/// c b = `factor` d 2^(30 `rounds`) modulo a. The magnitude of c is at most `factor` 2^30 for each
/// round but the first `head_start`, which only halve b modulo a.
pub(super) fn extended_gcd<S: Simd>(
    simd: S,
    [a, b]: [&mut Row; 2],
    factor: u64,
    head_start: usize,
    rounds: usize,
) {
    // The cofactors are fractions, which start at the top and gain a limb below each round.
    let (base, end, top) = (a.base, a.words.len() - 1, rounds - head_start);
    b.words[top + 1] = BIAS + factor;
    let mut counter = Counter::with_head_start(STEPS * head_start);
    kernel!(simd, {
        // The vectors take each round's matrix while the scalar units find the next.
        let mut low = [a.integer(0), b.integer(0)];
        let (mut matrix, mut pending) = (Matrix::default(), 0..0);
        for left in (0..rounds).rev() {
            // Enough whole vectors for each pause, found without a division.
            let share = (pending.len() * const { 256usize.div_ceil(PAUSES) }).div_ceil(8 * 256) * 8;
            matrix = counter.round(
                low,
                #[inline(always)]
                || {
                    let next = pending.end.min(pending.start + share);
                    transform::<S>(matrix, a, b, pending.start..next);
                    pending.start = next;
                },
            );
            // The rows now lack only this round, so its matrix gives the next round's low bits.
            let (a, b) = (Wrapping(a.integer(0)), Wrapping(b.integer(0)));
            low = [0, 1].map(|i| (matrix[i][0] * a + matrix[i][1] * b).0 >> STEPS);
            // Each round uses up one of the integers' limbs, so higher ones can no longer matter.
            let first = if left < top { (left + 1) / 8 * 8 } else { base };
            pending = first..end.min(base + (left + 4).next_multiple_of(8));
        }
        transform::<S>(matrix, a, b, pending);
    })
}

/// Replaces these words of (a, b) with the matrix times them over 2^30. It reads one word more.
#[inline(always)]
fn transform<S: Simd>(matrix: Matrix, a: &mut Row, b: &mut Row, words: Range<usize>) {
    // Only the low half of each lane is right, which is all that the product reads.
    #[inline(always)]
    fn limbs<S: Simd>(words: &[u64]) -> S::U64 {
        let low = S::U64::load(&words[1..]) & S::U64::splat(LIMB_MASK);
        // In 64-bit lanes, the compiler would extend the sum's sign for nothing.
        cast(cast::<_, S::U32>(S::U64::load(words) >> STEPS) + cast(low))
    }
    let (mut a, mut b) =
        (&mut a.words[words.start..words.end + 1], &mut b.words[words.start..words.end + 1]);
    if cfg!(microcontroller) {
        let [[u, v], [w, x]] = matrix.map(|row| row.map(|entry| i64::from(entry.0 as i32)));
        for i in 0..a.len() - 1 {
            let limb = |words: &[u64]| {
                i64::from((words[i] >> STEPS).wrapping_add(words[i + 1] & LIMB_MASK) as i32)
            };
            let (a_limb, b_limb) = (limb(a), limb(b));
            a[i] = BIAS.wrapping_add_signed((u * a_limb).wrapping_add(v * b_limb));
            b[i] = BIAS.wrapping_add_signed((w * a_limb).wrapping_add(x * b_limb));
        }
        return;
    }
    while a.len() > 8 {
        let (a_limbs, b_limbs) = (limbs::<S>(a), limbs::<S>(b));
        for (words, [u, v]) in [(&mut *a, matrix[0]), (&mut *b, matrix[1])] {
            let from_a = S::mul_low_halves(a_limbs, cast(S::U32::splat(u.0 as u32)));
            let from_b = S::mul_low_halves(b_limbs, cast(S::U32::splat(v.0 as u32)));
            (from_a + from_b + S::U64::splat(BIAS)).store(words);
        }
        (a, b) = (&mut a[8..], &mut b[8..]);
    }
}
