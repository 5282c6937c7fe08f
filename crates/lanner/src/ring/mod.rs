//! Polynomials modulo x^n + 1: exactly modulo q by the NTT, and over the reals by the FFT.
//!
//! Coefficients are slices of `i16`, an NTT is a slice of [`Residues`], and an FFT is a slice of
//! [`Block`](crate::arch::Block)s. All lie on cache line boundaries.

pub(crate) mod complex;
pub(crate) mod fft;
pub(crate) mod modular;
mod ntt;
pub(crate) mod roots;

#[cfg(all(test, feature = "std"))]
mod tests;

pub(crate) use ntt::{RING_512, RING_1024, Residues, Ring};

/// The modulus.
pub(crate) const Q: i16 = 12289;

/// The degree n of a ring. Code that differs between degrees matches on this, so that a new one
/// cannot pass for an old one.
#[derive(Clone, Copy)]
#[repr(usize)]
pub(crate) enum Degree {
    N512 = 512,
    N1024 = 1024,
}

impl Degree {
    #[inline(always)]
    pub const fn n(self) -> usize {
        self as usize
    }

    pub const fn ring(self) -> &'static Ring {
        match self {
            Self::N512 => &RING_512,
            Self::N1024 => &RING_1024,
        }
    }
}

/// The largest degree.
pub(crate) const MAX_DEGREE: usize = Degree::N1024.n();
