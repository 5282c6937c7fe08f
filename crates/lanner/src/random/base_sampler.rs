//! BaseSampler (Falcon, algorithm 12), and the candidates that SamplerZ makes of its output.

use super::chacha::Batch;
use crate::{
    arch::{Bits, Integer, LOW_63, Real, Simd, Thresholds, Vector, kernel},
    math::{logarithm, unit_fraction},
};

/// Vectors of candidates made from one [`Batch`].
pub(crate) const GROUPS: usize = 7;

/// The distribution on z0 >= 0 with weight exp(-z0^2 / 2 sigma_max^2).
pub(crate) struct HalfGaussian {
    /// The specification's RCDT: entry i is 2^`bits` times the probability that z0 > i.
    pub rcdt: Thresholds,
    /// At least 64, and at most 81.
    pub bits: u32,
    /// 2 sigma_max^2, and its reciprocal.
    pub two_sigma_squared: f64,
    inverse: f64,
}

impl HalfGaussian {
    pub const fn new(two_sigma_squared: f64, bits: u32, rcdt: &'static [u128]) -> Self {
        assert!(64 <= bits && bits <= 81);
        let inverse = 1.0 / two_sigma_squared;
        Self { rcdt: Thresholds::new(rcdt), bits, two_sigma_squared, inverse }
    }

    /// Makes 56 [candidates](super::candidates) from a batch: z = b + (2b - 1) z0, and its budget
    /// -ln u + z0^2 / 2 sigma_max^2. z0 is the number of entries above a uniform index, as in the
    /// specification.
    ///
    /// Group g takes the bit b (on top) and the low 63 bits of the index from row 2g, and u from
    /// row 2g + 1. The index's higher bits are field g, of nine bits, of row 14 and then of row 15.
    pub fn propose<S: Simd>(
        &self,
        simd: S,
        batch: &Batch,
        z: &mut [S::F64; GROUPS],
        budgets: &mut [S::F64; GROUPS],
    ) {
        let (rcdt, recipe) = (&self.rcdt, self.recipe());
        kernel!(simd, {
            let rows: &[S::U64; 16] = bytemuck::cast_ref(batch);
            let (mut lower, mut upper) = (rows[14], rows[15]);
            for group in 0..GROUPS {
                let (word, u) = (rows[2 * group], rows[2 * group + 1]);
                let high = recipe.index_high(lower, upper);
                (lower, upper) = (lower >> 9, upper >> 9);
                let z0 = S::count_above(rcdt, high, word & S::U64::splat(LOW_63));
                [z[group], budgets[group]] = recipe.candidate(z0, word, u);
            }
        })
    }

    #[inline(always)]
    pub(super) fn recipe(&self) -> Recipe {
        Recipe { high_mask: (1 << (self.bits - 63)) - 1, inverse: self.inverse }
    }
}

/// What turns random words into a candidate, as values that a kernel keeps in its registers.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    high_mask: u64,
    inverse: f64,
}

impl Recipe {
    /// An index's bits above the 63rd: nine of `lower`, with those of `upper` above them.
    #[inline(always)]
    pub(super) fn index_high<V: Integer<Lane = u64>>(self, lower: V, upper: V) -> V {
        V::splat(511).select(lower, upper << 9) & V::splat(self.high_mask)
    }

    /// z and its budget, where b is the top bit of `word`.
    #[inline(always)]
    pub(super) fn candidate<R: Real>(self, z0: R::Bits, word: R::Bits, u: R::Bits) -> [R; 2] {
        let z0 = R::from_integer(z0);
        // Both values of z are computed, and b, spread over a whole word, picks one.
        let (up, down) = (z0 + R::splat(1.0), R::splat(0.0) - z0);
        let b = R::from_bits(word).sign_mask();
        let budget = z0 * z0 * R::splat(self.inverse) - logarithm(unit_fraction::<R>(u, 0.5));
        [R::from_bits(b.select(up.to_bits(), down.to_bits())), budget]
    }
}
