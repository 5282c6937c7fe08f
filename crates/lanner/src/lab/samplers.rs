//! Raw output of the samplers that need no key.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use bytemuck::{Zeroable, cast_slice_mut, zeroed_vec};

use super::{
    Error,
    dice::Dice,
    error::{check_count, check_part, check_range},
    lattice::{centred, unpack},
};
use crate::{
    Family, Scheme,
    arch::{Block, Engine, Simd, Vector, dispatch, kernel},
    falcon::tree::{SIGMA_MAX, Widths},
    few_time::{Mask, Profile},
    ntru::Workspace,
    random::{
        candidates::{Candidates, ROLLING, Row, Width},
        chacha::{ChaCha, Entropy, Rows},
        half_gaussian::Proposal,
    },
    ring::fft::slots_mut,
    solmae::{Parameters, Perturbation, pair::uniform_crown},
};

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
    check_part(scheme, Family::Solmae, "N-sampler")?;
    let mut dice = Dice::new(seed)?;
    let (mut source, mut noise) = (dice.generator(), zeroed_vec(scheme.degree() / 16));
    let points = gather(count, || {
        dispatch!(dice.engine, |simd| Perturbation::draw_noise(simd, &mut source, &mut noise));
        points(&noise)
    })?;
    Ok(Normals { variance: (scheme.degree() / 2) as f64, points })
}

/// `count` points from SOLMAE's UnifCrown.
///
/// # Errors
/// As [`normals`].
pub fn crown(scheme: Scheme, seed: &[u8], count: usize) -> Result<Crown, Error> {
    fn fill<S: Simd>(simd: S, rows: &mut Rows, degree: usize, blocks: &mut [Block]) {
        kernel!(simd, {
            for slots in slots_mut::<S>(blocks) {
                *slots = uniform_crown::<S>([rows.next(simd), rows.next(simd)], degree);
            }
        })
    }
    check_part(scheme, Family::Solmae, "UnifCrown")?;
    let (mut dice, degree) = (Dice::new(seed)?, scheme.degree());
    let (mut source, mut blocks) = (dice.generator(), zeroed_vec(degree / 16));
    let rows = &mut Rows::new(&mut source);
    let points = gather(count, || {
        dispatch!(dice.engine, |simd| fill(simd, rows, degree, &mut blocks));
        points(&blocks)
    })?;
    Ok(Crown { radii: Parameters::of(degree).crown.map(f64::sqrt), points })
}

/// `count` coefficients of an online scheme's masks.
///
/// # Errors
/// For another scheme, or a count outside 1 to [`MAX_COUNT`](super::MAX_COUNT).
pub fn masks(scheme: Scheme, seed: &[u8], count: usize) -> Result<Masks, Error> {
    check_part(scheme, Family::Online, "masks")?;
    // Under a public key of zero, a mask's image is u1.
    let (mut dice, h) = (Dice::new(seed)?, zeroed_vec(scheme.degree() / 32));
    let coefficients = gather(count, || {
        let mask = Workspace::with(scheme.degree(), |work| {
            dispatch!(dice.engine, |simd| Mask::new(simd, scheme, &h, &dice.throw(), work))
        });
        mask.image().iter().chain(mask.second_half()).map(|&value| centred(value)).collect()
    })?;
    Ok(Masks { deviation: Profile::of(scheme).mask.deviation.into(), coefficients })
}

/// The widths that a scheme's integer sampler takes: a range for Falcon, and eta alone for SOLMAE.
pub fn widths(scheme: Scheme) -> RangeInclusive<f64> {
    let eta = (0.5 * Proposal::smoothing(scheme.degree()).spread()).sqrt();
    // It has three decimals, which the square root may miss in the last place.
    let eta = (eta * 1e3).round() / 1e3;
    match scheme.family() {
        Family::Solmae => eta..=eta,
        Family::Falcon | Family::Online => Widths::of(scheme.degree()).sigma_min..=SIGMA_MAX,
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
    check_range("centre", centre, -MAX_CENTRE..=MAX_CENTRE)?;
    check_range("width", width, widths(scheme))?;
    check_count(count)?;
    let mut dice = Dice::new(seed)?;
    Ok(integers_from::<ChaCha>(dice.engine, &mut dice.generator(), scheme, centre, width, count))
}

pub(super) fn integers_from<E: Entropy>(
    engine: Engine,
    entropy: &mut E,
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
                *centre = candidates.sample(simd, S::Real::splat(centre.lanes()[0]), width);
            }
        })
    }
    let mut rows: Vec<Row> = zeroed_vec(8 * count.div_ceil(64));
    let values: &mut [f64] = cast_slice_mut(&mut rows);
    values.fill(centre);
    let buffer = &mut [Row::zeroed(); ROLLING];
    if scheme.family() == Family::Solmae {
        let mut candidates = Candidates::new(Proposal::smoothing(scheme.degree()), entropy, buffer);
        dispatch!(engine, |simd| candidates.round_all(simd, values));
    } else {
        let [spread, handicap] = Widths::of(scheme.degree()).leaf(1.0 / width);
        let candidates = &mut Candidates::new(Proposal::Falcon, entropy, buffer);
        dispatch!(engine, |simd| at_leaves(simd, candidates, Width { spread, handicap }, values));
    }
    values[..count].iter().map(|&value| value as i32).collect()
}
