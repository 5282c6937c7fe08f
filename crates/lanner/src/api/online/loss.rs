//! The online/offline paper's estimate of what a use of a token costs.

use core::f64::consts::LOG2_E;

use crate::math::logarithm;

/// The bits of security that one use of a token costs, by equation 11 of Albrecht, Gama, Howe and
/// Narayanan, *Post-Quantum Online/Offline Signatures*:
///
/// ```text
/// log2(1 + E / sigma^2) + cap^2 / E * log2(e) / 2
/// ```
///
/// E is the mean squared length of a preimage, `cap` its greatest length, and sigma the deviation
/// of a mask's coefficients. Unless all three are positive, and the result finite, this gives NaN.
///
/// **This is the paper's estimate and no proof.** The lemma behind it leaves out the dimension, and
/// with that restored the bound says nothing. Use it to compare parameters, not to claim security.
///
/// ```
/// let loss = lanner::online::bits_lost_per_use(5584.61 * 5584.61, 6495.62, 215.0);
/// assert!((loss - 10.38).abs() < 0.01);
/// ```
pub fn bits_lost_per_use(mean_squared_length: f64, cap: f64, mask_sigma: f64) -> f64 {
    let ratio = mean_squared_length / (mask_sigma * mask_sigma);
    let tail = 0.5 * cap * cap / mean_squared_length;
    if mean_squared_length > 0.0 && cap > 0.0 && mask_sigma > 0.0 && (ratio + tail).is_finite() {
        (logarithm(1.0 + ratio) + tail) * LOG2_E
    } else {
        f64::NAN
    }
}
