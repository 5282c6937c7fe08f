//! Falcon's parameters (table 3.3), with the exact binary64 values of the reference.

use crate::{
    arch::{SearchTree, Thresholds},
    random::base_sampler::BaseSampler,
    ring::{Degree, Q},
    rules::Rules,
};

/// The widest leaf that BaseSampler covers.
pub(crate) const SIGMA_MAX: f64 = 1.8205;

/// 1.17^2 q: the bound on the squared length of both Gram-Schmidt vectors.
pub(crate) const LENGTH_BOUND: f64 = 16822.4121;

pub(crate) struct Parameters {
    pub rules: &'static Rules,
    /// 1/sigma, where sigma is the deviation of a signature's coefficients.
    pub inverse_sigma: f64,
    pub sigma_min: f64,
    /// The range of a leaf's value d that puts sigma' = sigma / sqrt(d) in [sigma_min, sigma_max].
    pub leaf_range: [f64; 2],
    /// The distribution of a coefficient of f or g: the discrete Gaussian of deviation
    /// 1.17 sqrt(q / 2n). Entry i is 2^63 times the probability that its magnitude is above i,
    /// rounded down. The table ends where the key's encoding does.
    pub tails: &'static SearchTree,
    /// [`LENGTH_BOUND`] times n / 2q^2.
    pub reciprocal_sum_bound: f64,
}

impl Parameters {
    const fn new(
        rules: &'static Rules,
        inverse_sigma: f64,
        sigma_min: f64,
        tails: &'static SearchTree,
    ) -> Self {
        let (low, high) = (inverse_sigma * SIGMA_MAX, inverse_sigma * sigma_min);
        let leaf_range = [1.0 / (low * low), 1.0 / (high * high)];
        let reciprocal_sum_bound = LENGTH_BOUND / (Q as f64 * Q as f64) * (rules.n() / 2) as f64;
        Self { rules, inverse_sigma, sigma_min, leaf_range, tails, reciprocal_sum_bound }
    }
}

pub(crate) static FALCON_512: Parameters =
    Parameters::new(&RULES_512, 0.006033669668157724, 1.2778336969128337, &TAILS_512);
pub(crate) static FALCON_1024: Parameters =
    Parameters::new(&RULES_1024, 0.005938645309533116, 1.298280334344292, &TAILS_1024);

static RULES_512: Rules =
    Rules { compressed_len: Some(752), ..Rules::padded(Degree::N512, 34_034_726, 666) };
static RULES_1024: Rules =
    Rules { compressed_len: Some(1462), ..Rules::padded(Degree::N1024, 70_265_242, 1280) };

/// For widths from 1.2983 to 1.8205. One staircase serves both degrees: it is made for the greater
/// sigma_min.
pub(crate) static BASE_SAMPLER: BaseSampler = BaseSampler::new(12_983, 18_205);

/// The 72-bit RCDT of table 3.1, for the signer that must read its random bytes as the reference does.
#[cfg_attr(not(feature = "algorand"), allow(dead_code, reason = "only its sampler reads it"))]
pub(crate) static RCDT: Thresholds = Thresholds::new(&[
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
]);

static TAILS_512: SearchTree = SearchTree::new(&[
    8315539723150845858,
    6554303435160712407,
    4946756723151241034,
    3566138624257229961,
    2450438432776576081,
    1602068169873564599,
    995070042629019869,
    586418399526969043,
    327547560011086834,
    173243625820408426,
    86700047005031784,
    41027347005919103,
    18347375410439387,
    7750146619041131,
    3091002982206533,
    1163549645457011,
    413265740372362,
    138456474453919,
    43745327006293,
    13031438120412,
    3659433291437,
    968554207407,
    241578587283,
    56775384091,
    12571225648,
    2622195576,
    515206205,
    95342891,
    16617015,
    2727373,
    421536,
    61347,
]);
static TAILS_1024: SearchTree = SearchTree::new(&[
    7939503266454131879,
    5523404881908747892,
    3510577332184927477,
    2025919103136413403,
    1056359794608704857,
    495763478558797895,
    208781868776820663,
    78709256014464023,
    26512245621614273,
    7966966964130331,
    2133200143993374,
    508426979242282,
    107777689041658,
    20306710195280,
    3398736476219,
    505079078363,
]);
