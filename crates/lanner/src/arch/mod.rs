//! The vector abstraction, its back ends and the one dispatch. The only unsafe code.
//!
//! Every back end offers the same 512-bit vectors, built from as many registers as it needs. So an
//! algorithm is written once, data has one layout, and all back ends give the same bits.

#![allow(unsafe_code)]

mod backend;
#[cfg(feature = "alloc")]
mod fork;
mod layout;
mod portable;
mod secret;
mod simd;
mod vector;
mod wide;

#[cfg(target_arch = "x86_64")]
#[macro_use]
mod intrinsic;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;

pub use backend::{Backend, backend, set_backend};
pub(crate) use backend::{Engine, dispatch};
#[cfg(feature = "alloc")]
pub(crate) use fork::Process;
pub(crate) use layout::{Aligned, Block, Complex};
#[cfg(feature = "alloc")]
pub(crate) use secret::SecretBuffer;
pub(crate) use secret::{Secret, declassify, declassify_slice, scrub_stack_after};
pub(crate) use simd::{Simd, declassify_trials, kernel, unrolled};
pub(crate) use vector::{Bits, Integer, Real, Short, Vector};

#[cfg(test)]
pub(crate) use backend::on_every_backend;
