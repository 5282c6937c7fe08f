//! SOLMAE's parameters.

use crate::{
    random::base_sampler::BaseSampler,
    ring::{Degree, Q},
    rules::Rules,
};

pub(crate) struct Parameters {
    pub rules: &'static Rules,
    /// The base sampler, of the smoothing width eta.
    pub base: &'static BaseSampler,
    /// The squares of UnifCrown's radii: (1/alpha + delta)^2 q and (alpha - delta)^2 q.
    pub crown: [f64; 2],
    /// The range of |f|^2 + |g|^2 in every slot of a key: q / alpha^2 to alpha^2 q.
    pub annulus: [f64; 2],
    /// sigma^2, the variance of a signature's coefficients, and sigma^2 / q^2.
    pub variance: f64,
    pub dual_variance: f64,
    /// n/2, the variance of each part of a slot in the FFT of n standard normals.
    pub noise_variance: f64,
}

impl Parameters {
    const fn new(
        rules: &'static Rules,
        base: &'static BaseSampler,
        [alpha, delta, sigma]: [f64; 3],
    ) -> Self {
        let (q, inner, outer) = (Q as f64, 1.0 / alpha + delta, alpha - delta);
        Self {
            rules,
            base,
            crown: [inner * inner * q, outer * outer * q],
            annulus: [q / (alpha * alpha), alpha * alpha * q],
            variance: sigma * sigma,
            dual_variance: sigma * sigma / (q * q),
            noise_variance: (rules.n() / 2) as f64,
        }
    }
}

pub(crate) static SOLMAE_512: Parameters =
    Parameters::new(&RULES_512, &BASE_512, [1.17, 0.065, 173.54]);
pub(crate) static SOLMAE_1024: Parameters =
    Parameters::new(&RULES_1024, &BASE_1024, [1.64, 0.3, 245.62]);

static RULES_512: Rules = rules(Degree::N512, 33_870_790, 666);
static RULES_1024: Rules = rules(Degree::N1024, 134_150_669, 1375);

/// SOLMAE has no limit on a coefficient, but one above gamma breaks the bound alone.
const fn rules(degree: Degree, gamma_squared: u64, len: usize) -> Rules {
    let limit = gamma_squared.isqrt() as i16;
    Rules { limit, adds_product: true, ..Rules::padded(degree, gamma_squared, len) }
}

/// For eta = 1.338 and 1.351. The specification uses Falcon's, which is wider and so rejects more often.
static BASE_512: BaseSampler = BaseSampler::new(13_380, 13_380);
static BASE_1024: BaseSampler = BaseSampler::new(13_510, 13_510);
