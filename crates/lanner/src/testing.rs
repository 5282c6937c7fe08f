//! What the unit tests share.

#[path = "../tests/model/mod.rs"]
pub(crate) mod model;

use crate::{
    Scheme,
    arch::{Aligned, Simd},
    random::point::SLACK,
    ring::{MAX_DEGREE, Residues},
    rules::Rules,
};

/// The schemes whose signatures are random. Algorand's has tests of its own.
pub(crate) const RANDOMISED: [Scheme; 7] = *Scheme::ALL.first_chunk().unwrap();

/// Coefficients on a cache line boundary, with zeros after them.
pub(crate) fn aligned(values: &[i16]) -> Aligned<[i16; MAX_DEGREE + SLACK]> {
    let mut room = Aligned([0; _]);
    room.0[..values.len()].copy_from_slice(values);
    room
}

/// A reason for a signer to try again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Retry {
    Cap,
    Norm,
    Length,
}

/// What is wrong with a candidate signature of a point.
pub(crate) fn reasons_to_retry<S: Simd>(
    simd: S,
    rules: &Rules,
    h: &[Residues],
    c: &[i16],
    s2: &[i16],
) -> std::vec::Vec<Retry> {
    let copy = &mut aligned(s2).0[..s2.len()];
    let length = rules.unpadded_len(simd, copy);
    let norm = rules.squared_norm(simd, h, c, copy);
    let reasons =
        [(Retry::Norm, norm > rules.beta_squared), (Retry::Length, length > rules.padded_len)];
    reasons.into_iter().filter_map(|(reason, applies)| applies.then_some(reason)).collect()
}
