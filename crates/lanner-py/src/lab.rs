//! The library's lab, for `lanner.lab` to turn into arrays. Structures cross as JSON, and long
//! runs of numbers as their native bytes.

use lanner::{
    Scheme,
    lab::{self, Source},
};
use pyo3::prelude::*;

use crate::{
    buffer,
    error::{Failure, Result},
    options::choose,
};

impl From<lab::Error> for Failure {
    fn from(error: lab::Error) -> Self {
        match error {
            lab::Error::Library(error) => error.into(),
            _ => Self::value(error.to_string()),
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::value(error.to_string())
    }
}

/// Runs an experiment without the GIL.
fn run<T: Send>(
    scheme: &str,
    seed: &Bound<'_, PyAny>,
    experiment: impl FnOnce(Scheme, &[u8]) -> std::result::Result<T, lab::Error> + Send,
) -> Result<T> {
    let (scheme, bytes) = (scheme.parse()?, buffer::bytes(seed, "seed")?);
    Ok(seed.py().detach(|| experiment(scheme, &bytes))?)
}

/// A negative count becomes zero, which the library refuses by naming the range.
fn size(count: i64) -> usize {
    usize::try_from(count).unwrap_or(0)
}

fn point_bytes(points: &[[f64; 2]]) -> Vec<u8> {
    points.as_flattened().iter().flat_map(|part| part.to_ne_bytes()).collect()
}

#[pyfunction]
pub fn lab_explain(
    scheme: &str,
    seed: &Bound<'_, PyAny>,
    message: &Bound<'_, PyAny>,
) -> Result<String> {
    let message = buffer::bytes(message, "message")?;
    let trace = run(scheme, seed, |scheme, seed| lab::explain(scheme, seed, &message))?;
    Ok(serde_json::to_string(&trace)?)
}

#[pyfunction]
pub fn lab_normals(scheme: &str, seed: &Bound<'_, PyAny>, count: i64) -> Result<(f64, Vec<u8>)> {
    let sample = run(scheme, seed, |scheme, seed| lab::normals(scheme, seed, size(count)))?;
    Ok((sample.variance, point_bytes(&sample.points)))
}

#[pyfunction]
pub fn lab_crown(
    scheme: &str,
    seed: &Bound<'_, PyAny>,
    count: i64,
) -> Result<((f64, f64), Vec<u8>)> {
    let sample = run(scheme, seed, |scheme, seed| lab::crown(scheme, seed, size(count)))?;
    Ok((sample.radii.into(), point_bytes(&sample.points)))
}

#[pyfunction]
pub fn lab_masks(scheme: &str, seed: &Bound<'_, PyAny>, count: i64) -> Result<(f64, Vec<u8>)> {
    let sample = run(scheme, seed, |scheme, seed| lab::masks(scheme, seed, size(count)))?;
    Ok((sample.deviation, sample.coefficients.into_iter().flat_map(i16::to_ne_bytes).collect()))
}

#[pyfunction]
pub fn lab_widths(scheme: &str) -> Result<(f64, f64)> {
    Ok(lab::widths(scheme.parse()?).into_inner())
}

#[pyfunction]
pub fn lab_integers(
    scheme: &str,
    centre: f64,
    width: f64,
    seed: &Bound<'_, PyAny>,
    count: i64,
) -> Result<Vec<u8>> {
    let draw = |scheme, seed: &[u8]| lab::integers(scheme, centre, width, seed, size(count));
    Ok(run(scheme, seed, draw)?.into_iter().flat_map(i32::to_ne_bytes).collect())
}

#[pyfunction]
pub fn lab_signatures(
    scheme: &str,
    source: &str,
    seed: &Bound<'_, PyAny>,
    count: i64,
) -> Result<String> {
    let sources = [
        ("attempts", Source::Attempts),
        ("signed", Source::Signed),
        ("presigned", Source::Presigned),
    ];
    let source = choose("source", source, &sources)?;
    let measure = |scheme, seed: &[u8]| lab::signatures(scheme, source, seed, size(count));
    Ok(serde_json::to_string(&run(scheme, seed, measure)?)?)
}

/// The bits of security that one use of a token costs, by equation 11 of the online/offline
/// paper. This is the paper's estimate and no proof.
#[pyfunction]
pub fn bits_lost_per_use(mean_squared_length: f64, cap: f64, mask_sigma: f64) -> Result<f64> {
    let bits = lanner::online::bits_lost_per_use(mean_squared_length, cap, mask_sigma);
    if bits.is_nan() {
        return Err(Failure::value("the arguments must be positive and finite"));
    }
    Ok(bits)
}
