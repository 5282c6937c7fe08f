//! Statistics of many signatures under one key.

use alloc::{vec, vec::Vec};

use super::{
    Error, Source,
    dice::Dice,
    directions::Compass,
    error::check_count,
    lattice::squared_norm,
    specimen::{Sample, Specimen},
};
use crate::Scheme;

/// What [`signatures`] measures. In an online scheme it concerns the few-time signatures.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "lab", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Signatures {
    /// The deviation sigma that the scheme gives each coefficient. Squared norms over sigma^2 are
    /// then chi-square with 2n degrees of freedom, until the signer cuts them off at the bound.
    ///
    /// For masked signatures this is the masks' deviation, and the preimage comes on top.
    pub deviation: f64,
    /// The greatest squared norm that verifies.
    pub bound: u64,
    /// The squared norm of each signature.
    pub squared_norms: Vec<u64>,
    /// The bytes of each before padding, with header and salt.
    pub lengths: Vec<usize>,
    /// The length of the preimage behind each masked signature; otherwise empty.
    pub preimage_lengths: Vec<f64>,
    /// The mean square of the coefficients of s1, and of s2.
    pub variances: [f64; 2],
    /// The direction test: for each of the n/2 slots, the mean squares of Re A, Im A, Re B and
    /// Im B, where A is a signature's coordinate along (f, g) and B the one across it, over sigma.
    ///
    /// From a right sampler, each times the count is chi-square with that many degrees of freedom.
    /// Masked signatures fail the test by design, which is why a token has few uses.
    pub directions: [Vec<f64>; 4],
}

/// Measures `count` signatures of random messages under one throw-away key.
///
/// # Errors
/// Unless `count` is from 1 to [`MAX_COUNT`](super::MAX_COUNT).
pub fn signatures(
    scheme: Scheme,
    source: Source,
    seed: &[u8],
    count: usize,
) -> Result<Signatures, Error> {
    super::error::check_randomised(scheme)?;
    check_count(count)?;
    let dice = &mut Dice::new(seed)?;
    let specimen = Specimen::new(scheme, source, dice)?;
    Ok(Signatures::measure(&specimen, count, &mut || specimen.sample(dice))?)
}

impl Signatures {
    pub(crate) fn measure(
        specimen: &Specimen,
        count: usize,
        next: &mut dyn FnMut() -> crate::Result<Sample>,
    ) -> crate::Result<Self> {
        let (rules, share) = (specimen.lattice.rules, 1.0 / count as f64);
        let compass = Compass::new(&specimen.lattice, specimen.deviation);
        let mut all = Self {
            deviation: specimen.deviation,
            bound: rules.beta_squared,
            squared_norms: Vec::new(),
            lengths: Vec::new(),
            preimage_lengths: Vec::new(),
            variances: [0.0; 2],
            directions: [(); 4].map(|()| vec![0.0; rules.n() / 2]),
        };
        for _ in 0..count {
            let sample = next()?;
            let squares = [0, 1].map(|i| squared_norm(&sample.solution.s[i..=i]));
            all.squared_norms.push(squares[0] + squares[1]);
            all.lengths.push(sample.solution.length);
            all.preimage_lengths
                .extend(sample.preimage().map(|x| (squared_norm(&x) as f64).sqrt()));
            for (variance, squares) in all.variances.iter_mut().zip(squares) {
                *variance += share * squares as f64 / rules.n() as f64;
            }
            let coordinates = compass.coordinates(&sample.solution);
            for ([re, im], slots) in all.directions.as_chunks_mut().0.iter_mut().zip(coordinates) {
                for ((re, im), slot) in re.iter_mut().zip(im).zip(slots) {
                    *re += share * slot.re * slot.re;
                    *im += share * slot.im * slot.im;
                }
            }
        }
        Ok(all)
    }
}
