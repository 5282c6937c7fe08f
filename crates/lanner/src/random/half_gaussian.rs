//! BaseSampler (Falcon, algorithm 12), and the candidates that SamplerZ makes of its output.

use super::chacha::Batch;
use crate::{
    arch::{Bits, LOW_63, Real, Simd, Thresholds, Vector, kernel},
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
        let (rcdt, inverse, high_mask) = (&self.rcdt, self.inverse, (1 << (self.bits - 63)) - 1);
        kernel!(simd, {
            let rows: &[S::U64; 16] = bytemuck::cast_ref(batch);
            let (mut lower, mut upper) = (rows[14], rows[15]);
            for group in 0..GROUPS {
                let (word, u) = (rows[2 * group], rows[2 * group + 1]);
                // Nine bits of `lower`, with those of `upper` above them.
                let high = S::U64::splat(511).select(lower, upper << 9) & S::U64::splat(high_mask);
                (lower, upper) = (lower >> 9, upper >> 9);
                let low = word & S::U64::splat(LOW_63);
                let z0 = S::F64::from_integer(S::count_above(rcdt, high, low));
                // Both values of z are computed, and b, spread over a whole word, picks one.
                let (up, down) = (z0 + S::F64::splat(1.0), S::F64::splat(0.0) - z0);
                let b = S::F64::from_bits(word).sign_mask();
                z[group] = S::F64::from_bits(b.select(up.to_bits(), down.to_bits()));
                budgets[group] =
                    z0 * z0 * S::F64::splat(inverse) - logarithm(unit_fraction::<S::F64>(u, 0.5));
            }
        })
    }
}
