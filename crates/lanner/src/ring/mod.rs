//! Polynomials modulo x^n + 1: exactly modulo q by the NTT, and over the reals by the FFT.
//!
//! Coefficients are slices of `i16`, an NTT is a slice of [`Residues`], and an FFT is a slice of
//! [`Block`](crate::arch::Block)s. All lie on cache line boundaries.

#[cfg(feature = "alloc")]
pub(crate) mod complex;
#[cfg(feature = "alloc")]
pub(crate) mod fft;
pub(crate) mod modular;
mod ntt;
#[cfg(feature = "alloc")]
pub(crate) mod roots;

#[cfg(all(test, feature = "std"))]
mod tests;

pub(crate) use ntt::{RING_512, RING_1024, Residues, Ring};

/// The modulus.
pub(crate) const Q: i16 = 12289;

/// The largest degree.
pub(crate) const MAX_DEGREE: usize = 1024;
