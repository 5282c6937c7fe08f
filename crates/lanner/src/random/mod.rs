//! Hashing, the generator, and the samplers that are not particular to one scheme.

pub(crate) mod base_sampler;
pub(crate) mod candidates;
pub(crate) mod chacha;
mod keccak;
pub(crate) mod lanes;
pub(crate) mod normal;
pub(crate) mod point;
pub(crate) mod shake;
pub(crate) mod wide_gaussian;

#[cfg(all(test, feature = "std"))]
mod tests;
