//! What is particular to SOLMAE: pairs (f, g) from an annulus, and the hybrid sampler.

pub(crate) mod pair;
mod sampler;

#[cfg(all(test, feature = "std"))]
mod tests;

pub(crate) use pair::draw_pair;
pub(crate) use sampler::Perturbation;

use crate::ring::Q;

/// The constants of one degree, squared.
pub(crate) struct Parameters {
    /// The range of the squared radius that PairGen draws: (1/alpha + delta)^2 q to
    /// (alpha - delta)^2 q.
    pub crown: [f64; 2],
    /// The range of |f|^2 + |g|^2 in every slot of a key: q / alpha^2 to alpha^2 q.
    pub annulus: [f64; 2],
    /// The variance of a signature's coefficients.
    pub variance: f64,
    /// That over q^2.
    dual_variance: f64,
}

impl Parameters {
    const fn new(alpha: f64, delta: f64, sigma: f64) -> Self {
        let (q, inner, outer) = (Q as f64, 1.0 / alpha + delta, alpha - delta);
        Self {
            crown: [inner * inner * q, outer * outer * q],
            annulus: [q / (alpha * alpha), alpha * alpha * q],
            variance: sigma * sigma,
            dual_variance: sigma * sigma / (q * q),
        }
    }

    pub fn of(degree: usize) -> &'static Self {
        match degree {
            512 => &const { Self::new(1.17, 0.065, 173.54) },
            _ => &const { Self::new(1.64, 0.3, 245.62) },
        }
    }
}
