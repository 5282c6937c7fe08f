//! Raw output of the samplers that need no key.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use bytemuck::{Zeroable, cast_slice_mut, zeroed_vec};

use super::{
    Error,
    dice::Dice,
    error::{check_count, check_range},
    lattice::{centred, unpack},
};
use crate::{
    Scheme,
    arch::{Block, Engine, Simd, Vector, dispatch, kernel},
    falcon::{self, BASE_SAMPLER, parameters::SIGMA_MAX},
    few_time::{Mask, Profile},
    ntru::Workspace,
    random::{
        candidates::{Candidates, ROLLING, Width},
        chacha::{Entropy, Rows},
    },
    ring::fft::slots_mut,
    scheme::Construction,
    solmae::{self, pair_gen::unif_crown, sample::n_sampler},
};

/// The parameters of the sampler with which a scheme's keys sign, unless they are behind masks.
pub(crate) enum Sampler {
    Falcon(&'static falcon::Parameters),
    Solmae(&'static solmae::Parameters),
}

impl Sampler {
    pub fn of(scheme: Scheme) -> Self {
        match scheme.row().construction() {
            Construction::Falcon(parameters)
            | Construction::Online(&Profile { falcon: parameters, .. }) => Self::Falcon(parameters),
            #[cfg(feature = "algorand")]
            Construction::Deterministic(parameters) => Self::Falcon(parameters.falcon),
            Construction::Solmae(parameters) => Self::Solmae(parameters),
        }
    }

    /// The deviation of a signature's coefficients.
    pub fn sigma(&self) -> f64 {
        match self {
            Self::Falcon(parameters) => 1.0 / parameters.inverse_sigma,
            Self::Solmae(parameters) => parameters.variance.sqrt(),
        }
    }
}

/// SOLMAE's parameters, for a `part` that other schemes lack.
pub(crate) fn solmae_of(
    scheme: Scheme,
    part: &'static str,
) -> Result<&'static solmae::Parameters, Error> {
    match Sampler::of(scheme) {
        Sampler::Solmae(parameters) => Ok(parameters),
        Sampler::Falcon(_) => Err(Error::NoSuchPart(scheme, part)),
    }
}

/// Far beyond any centre that signing meets.
const MAX_CENTRE: f64 = 1e9;

/// Output of SOLMAE's N-sampler.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "lab", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Normals {
    /// The variance that each part should have: n/2.
    pub variance: f64,
    /// The real and the imaginary part of each slot.
    pub points: Vec<[f64; 2]>,
}

/// Output of SOLMAE's UnifCrown.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "lab", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Crown {
    /// The inner and the outer radius.
    pub radii: [f64; 2],
    /// Points that should be uniform between those circles, in all four quadrants.
    pub points: Vec<[f64; 2]>,
}

/// Output of an online scheme's mask sampler.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "lab", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Masks {
    /// The deviation that the coefficients should have.
    pub deviation: f64,
    /// The coefficients of u1 and then u2, of one mask after another.
    pub coefficients: Vec<i16>,
}

/// The first `count` values of as many batches as that takes.
fn gather<T>(count: usize, batch: impl FnMut() -> Vec<T>) -> Result<Vec<T>, Error> {
    check_count(count)?;
    Ok(core::iter::repeat_with(batch).flatten().take(count).collect())
}

fn points(blocks: &[Block]) -> Vec<[f64; 2]> {
    unpack(blocks).iter().map(|slot| [slot.re, slot.im]).collect()
}

/// `count` slots from SOLMAE's N-sampler.
///
/// # Errors
/// For another scheme, or a count outside 1 to [`MAX_COUNT`](super::MAX_COUNT).
pub fn normals(scheme: Scheme, seed: &[u8], count: usize) -> Result<Normals, Error> {
    let parameters = solmae_of(scheme, "N-sampler")?;
    let mut dice = Dice::new(seed)?;
    let (mut source, mut noise) = (dice.generator(), zeroed_vec(scheme.degree() / 16));
    let points = gather(count, || {
        dispatch!(dice.engine, |simd| n_sampler(simd, parameters, &mut source, &mut noise));
        points(&noise)
    })?;
    Ok(Normals { variance: parameters.noise_variance, points })
}

/// `count` points from SOLMAE's UnifCrown.
///
/// # Errors
/// As [`normals`].
pub fn crown(scheme: Scheme, seed: &[u8], count: usize) -> Result<Crown, Error> {
    fn fill<S: Simd>(
        simd: S,
        rows: &mut Rows,
        parameters: &solmae::Parameters,
        blocks: &mut [Block],
    ) {
        kernel!(simd, {
            for slots in slots_mut::<S>(blocks) {
                *slots = unif_crown::<S::F64>(parameters, [rows.next(simd), rows.next(simd)]);
            }
        })
    }
    let parameters = solmae_of(scheme, "UnifCrown")?;
    let (mut dice, degree) = (Dice::new(seed)?, scheme.degree());
    let (mut source, mut blocks) = (dice.generator(), zeroed_vec(degree / 16));
    let rows = &mut Rows::new(&mut source);
    let points = gather(count, || {
        dispatch!(dice.engine, |simd| fill(simd, rows, parameters, &mut blocks));
        points(&blocks)
    })?;
    Ok(Crown { radii: parameters.crown.map(f64::sqrt), points })
}

/// `count` coefficients of an online scheme's masks.
///
/// # Errors
/// For another scheme, or a count outside 1 to [`MAX_COUNT`](super::MAX_COUNT).
pub fn masks(scheme: Scheme, seed: &[u8], count: usize) -> Result<Masks, Error> {
    let profile = scheme.profile().ok_or(Error::NoSuchPart(scheme, "masks"))?;
    // Under a public key of zero, a mask's image is u1.
    let (mut dice, n) = (Dice::new(seed)?, scheme.degree());
    let (h, mut memory) = (zeroed_vec(n / 32), zeroed_vec(Mask::blocks(n)));
    let coefficients = gather(count, || {
        let generator = &mut dice.generator();
        let mut mask = Mask::view(generator, &mut memory, n);
        Workspace::with(profile.rules.degree, |work| {
            dispatch!(dice.engine, |simd| mask.draw(simd, profile, &h, work));
        });
        mask.image.iter().chain(&*mask.u2).map(|&value| centred(value)).collect()
    })?;
    Ok(Masks { deviation: profile.mask.deviation.into(), coefficients })
}

/// The widths that a scheme's integer sampler takes: a range for Falcon, and eta alone for SOLMAE.
pub fn widths(scheme: Scheme) -> RangeInclusive<f64> {
    match Sampler::of(scheme) {
        Sampler::Falcon(parameters) => parameters.sigma_min..=SIGMA_MAX,
        Sampler::Solmae(parameters) => {
            // It has three decimals, which the square root may miss in the last place.
            let eta = ((0.5 * parameters.base.two_sigma_squared).sqrt() * 1e3).round() / 1e3;
            eta..=eta
        }
    }
}

/// `count` outputs of Falcon's SamplerZ or SOLMAE's Z-sampler. Each z should have a probability
/// proportional to exp(-(z - centre)^2 / 2 width^2).
///
/// # Errors
/// For a width outside [`widths`], a centre beyond 10^9, or a count outside 1 to
/// [`MAX_COUNT`](super::MAX_COUNT).
pub fn integers(
    scheme: Scheme,
    centre: f64,
    width: f64,
    seed: &[u8],
    count: usize,
) -> Result<Vec<i32>, Error> {
    super::error::check_randomised(scheme)?;
    check_range("centre", centre, -MAX_CENTRE..=MAX_CENTRE)?;
    check_range("width", width, widths(scheme))?;
    check_count(count)?;
    let mut dice = Dice::new(seed)?;
    Ok(integers_from(dice.engine, dice.generator(), scheme, centre, width, count))
}

pub(crate) fn integers_from<E: Entropy>(
    engine: Engine,
    entropy: E,
    scheme: Scheme,
    centre: f64,
    width: f64,
    count: usize,
) -> Vec<i32> {
    fn at_leaves<S: Simd>(
        simd: S,
        candidates: &mut Candidates<impl Entropy>,
        width: Width,
        centres: &mut [f64],
    ) {
        kernel!(simd, {
            for centre in cast_slice_mut::<_, S::Real>(centres) {
                *centre = candidates.sampler_z(simd, S::Real::splat(centre.lanes()[0]), width);
            }
        })
    }
    let mut blocks: Vec<Block> = zeroed_vec(4 * count.div_ceil(64));
    let values: &mut [f64] = cast_slice_mut(&mut blocks);
    values.fill(centre);
    let memory = &mut [Block::zeroed(); ROLLING];
    match Sampler::of(scheme) {
        Sampler::Falcon(parameters) => {
            let [two_sigma_squared, ln_ccs] = parameters.width(1.0 / width);
            let width = Width { two_sigma_squared, ln_ccs };
            let candidates = &mut Candidates::new(&BASE_SAMPLER, entropy, memory);
            dispatch!(engine, |simd| at_leaves(simd, candidates, width, values));
        }
        Sampler::Solmae(parameters) => {
            let mut candidates = Candidates::new(parameters.base, entropy, memory);
            dispatch!(engine, |simd| candidates.sample_each(simd, values));
        }
    }
    values[..count].iter().map(|&value| value as i32).collect()
}
