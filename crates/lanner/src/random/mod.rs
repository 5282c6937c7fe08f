//! Hashing, the generator, and the samplers that are not particular to one scheme.

#[cfg(feature = "alloc")]
pub(crate) mod candidates;
#[cfg(feature = "alloc")]
pub(crate) mod chacha;
#[cfg(feature = "alloc")]
pub(crate) mod half_gaussian;
mod keccak;
#[cfg(feature = "alloc")]
pub(crate) mod lanes;
#[cfg(feature = "alloc")]
pub(crate) mod normal;
pub(crate) mod point;
pub(crate) mod shake;
#[cfg(feature = "alloc")]
pub(crate) mod wide_gaussian;

#[cfg(all(test, feature = "std"))]
mod tests;
