//! Pinning the samplers' arithmetic. For Lanner's own checks; no stable interface.
//!
//! Two different signatures for one key, salt and message reveal the key, and a last bit that
//! changes in one centre can make such a pair. It does so only about once in 20 000 signatures, so
//! comparing outputs misses it. The feature `pinning` therefore digests every centre and width that
//! a sampler meets, for comparison with the digests beside the samplers' version.

#[cfg(all(feature = "pinning", feature = "algorand"))]
pub mod algorand;
#[cfg(any(feature = "pinning", all(test, feature = "std")))]
mod digest;
#[cfg(any(feature = "pinning", all(test, feature = "std")))]
mod embedded;
#[cfg(all(test, feature = "std"))]
pub(crate) mod tests;

#[cfg(any(feature = "pinning", all(test, feature = "std")))]
#[allow(unused_imports, reason = "without the feature, only the tests use these")]
pub use digest::{Mismatch, Path, check, presign_repeatably};

/// Shows centres or widths to the digest. In a build for users it does nothing.
#[inline(always)]
pub(crate) fn observe(_values: &[f64]) {
    #[cfg(any(feature = "pinning", all(test, feature = "std")))]
    digest::add(&mut _values.iter().copied());
}

/// [`observe`], for values that do not lie in order.
#[inline(always)]
pub(crate) fn observe_each<R: crate::arch::Real>(_values: impl Iterator<Item = R>) {
    #[cfg(any(feature = "pinning", all(test, feature = "std")))]
    digest::add(&mut _values.map(|value| value.lanes()[0]));
}
