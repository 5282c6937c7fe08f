//! The values that Algorand's vectors give digests of, on the back end in use.

use alloc::vec::Vec;

use crate::{
    Result, Scheme,
    arch::{Engine, dispatch},
    deterministic::trace,
};

/// The reference's private key for a seed at a scheme's degree, and the quotients of its solving.
///
/// # Errors
/// Only if no back end can be chosen.
pub fn quotients(scheme: Scheme, seed: &[u8]) -> Result<(Vec<u8>, Vec<f64>)> {
    let degree = scheme.key_rules().degree;
    Ok(dispatch!(Engine::for_signing()?, |simd| trace::quotients(simd, degree, seed)))
}

/// The centre and then 1/sigma of each call of SamplerZ, in signing with a valid raw key.
///
/// # Errors
/// Only if no back end can be chosen.
pub fn centres(key: &[u8], message: &[u8]) -> Result<Vec<f64>> {
    Ok(dispatch!(Engine::for_signing()?, |simd| trace::centres(simd, key, message)))
}
