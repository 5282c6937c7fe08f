//! The proposals of the integer samplers: half-Gaussians read from reverse cumulative tables.

use super::chacha::Batch;
use crate::{
    arch::{Bits, LOW_63, Real, Simd, Thresholds, Vector, kernel},
    math::{logarithm, unit_fraction},
};

/// A distribution on k >= 0 with weight exp(-k^2 / 2 sigma^2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proposal {
    /// Falcon's base sampler.
    Falcon,
    /// SOLMAE's smoothing width at degree 512.
    Smoothing512,
    /// SOLMAE's smoothing width at degree 1024.
    Smoothing1024,
}

impl Proposal {
    pub const fn smoothing(degree: usize) -> Self {
        if degree == 512 { Self::Smoothing512 } else { Self::Smoothing1024 }
    }

    /// 2 sigma^2, for sigma = 1.8205, 1.338 and 1.351.
    #[inline(always)]
    pub const fn spread(self) -> f64 {
        match self {
            Self::Falcon => 6.6284405,
            Self::Smoothing512 => 3.580488,
            Self::Smoothing1024 => 3.650402,
        }
    }

    /// The precision of [`Self::table`]: at least 64 bits, and at most 81.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        if matches!(self, Self::Falcon) { 72 } else { 80 }
    }

    /// Entry i is the probability that k > i. Each single probability is rounded down.
    #[inline(always)]
    pub const fn table(self) -> &'static Thresholds {
        match self {
            Self::Falcon => {
                const {
                    &Thresholds::new(&[
                        3024686241123004913666,
                        1564742784480091954050,
                        636254429462080897535,
                        199560484645026482916,
                        47667343854657281903,
                        8595902006365044063,
                        1163297957344668388,
                        117656387352093658,
                        8867391802663976,
                        496969357462633,
                        20680885154299,
                        638331848991,
                        14602316184,
                        247426747,
                        3104126,
                        28824,
                        198,
                        1,
                    ])
                }
            }
            Self::Smoothing512 => {
                const {
                    &Thresholds::new(&[
                        653591737699407149532308,
                        233581811783572153694653,
                        51873316203436532944394,
                        6905544859506049224988,
                        539965341740252288461,
                        24517193412488963615,
                        642243316389878393,
                        9670662219413904,
                        83528005606879,
                        413341637762,
                        1171093268,
                        1898932,
                        1760,
                    ])
                }
            }
            Self::Smoothing1024 => {
                const {
                    &Thresholds::new(&[
                        657717212662639338839383,
                        238591500912376699784004,
                        54332273946344395977694,
                        7497242850795352706141,
                        614381704547508222294,
                        29559530609753407558,
                        829553454377749225,
                        13528654321880959,
                        127936510452914,
                        700690299675,
                        2220951171,
                        4072432,
                        4318,
                        2,
                    ])
                }
            }
        }
    }

    /// Makes 56 candidates from a batch: an offset z = b + (2b - 1) k, and a budget
    /// -ln u + k^2 / 2 sigma^2.
    ///
    /// Group g takes the bit b (on top) and the low 63 bits of the table's index from row 2g, and
    /// u from row 2g + 1. The index's higher bits are field g, of nine bits, of row 14 and then of
    /// row 15.
    pub fn propose<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        offsets: &mut [S::F64; GROUPS],
        budgets: &mut [S::F64; GROUPS],
    ) {
        let exponent = match self {
            Self::Falcon => const { 1.0 / Self::Falcon.spread() },
            Self::Smoothing512 => const { 1.0 / Self::Smoothing512.spread() },
            Self::Smoothing1024 => const { 1.0 / Self::Smoothing1024.spread() },
        };
        let (table, high_mask) = (self.table(), (1 << (self.bits() - 63)) - 1);
        kernel!(simd, {
            let rows: &[S::U64; 16] = bytemuck::cast_ref(batch);
            let (mut lower, mut upper) = (rows[14], rows[15]);
            for group in 0..GROUPS {
                let (word, u) = (rows[2 * group], rows[2 * group + 1]);
                let high = S::U64::splat(511).select(lower, upper << 9) & S::U64::splat(high_mask);
                (lower, upper) = (lower >> 9, upper >> 9);
                let k =
                    S::F64::from_integer(S::count_above(table, high, word & S::U64::splat(LOW_63)));
                let (up, down) = (k + S::F64::splat(1.0), S::F64::splat(0.0) - k);
                let is_up = S::F64::from_bits(word).sign_mask();
                offsets[group] = S::F64::from_bits(is_up.select(up.to_bits(), down.to_bits()));
                budgets[group] =
                    k * k * S::F64::splat(exponent) - logarithm(unit_fraction::<S::F64>(u, 0.5));
            }
        })
    }
}

/// Vectors of candidates made from one [`Batch`].
pub(crate) const GROUPS: usize = 7;
