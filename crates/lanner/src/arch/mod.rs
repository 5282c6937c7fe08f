//! The vector abstraction, its back ends and the one dispatch. The only unsafe code.
//!
//! Every back end offers the same 512-bit vectors, built from as many registers as it needs. So an
//! algorithm is written once, data has one layout, and all back ends give the same bits.

#![allow(unsafe_code)]

mod backend;
mod chains;
mod dot_product;
#[cfg(feature = "alloc")]
mod fork;
mod kernel;
mod layout;
mod portable;
mod search_tree;
mod secret;
mod simd;
mod table;
#[cfg(feature = "taint")]
pub mod taint;
mod thresholds;
mod vector;
mod wide;

#[cfg(any(backend = "avx2", backend = "neon", backend = "simd128"))]
#[macro_use]
mod intrinsic;
#[cfg(backend = "avx2")]
mod avx2;
#[cfg(backend = "avx512")]
mod avx512;
#[cfg(backend = "emulated")]
mod emulated;
#[cfg(any(backend = "avx2", backend = "neon", backend = "simd128"))]
mod packing;
#[cfg(any(backend = "neon", backend = "simd128"))]
mod quarters;

#[cfg(all(test, feature = "std"))]
mod tests;

pub use backend::{Backend, backend, set_backend};
pub(crate) use backend::{Engine, dispatch};
pub(crate) use chains::Chains;
pub(crate) use dot_product::dot_product;
#[cfg(feature = "alloc")]
pub(crate) use fork::Process;
pub(crate) use kernel::{Site, kernel, site};
pub(crate) use layout::{Aligned, Block, Complex, prefetch};
pub(crate) use search_tree::SearchTree;
#[cfg(all(feature = "algorand", feature = "alloc"))]
pub(crate) use secret::opaque;
#[cfg(any(microcontroller, all(test, feature = "std")))]
pub(crate) use secret::pinned;
pub(crate) use secret::{
    Secret, declassify, declassify_slice, in_own_frame, scrub_stack_after, try_and_scrub_stack,
    wipe,
};
#[cfg(feature = "alloc")]
pub(crate) use secret::{SecretBuffer, Wiped};
pub(crate) use simd::{Inlined, Shorts, Simd, declassify_trials, unrolled};
pub(crate) use table::table;
pub(crate) use thresholds::{LOW_63, Thresholds};
pub(crate) use vector::{Bits, Integer, Real, Short, Vector};
pub(crate) use wide::Wide;
#[cfg(all(backend = "emulated", any(test, feature = "kernels")))]
pub(crate) use {
    dot_product::plain_dot_product,
    emulated::{Soft, SoftVector, defined::Defined},
};

#[cfg(test)]
pub(crate) use backend::on_every_backend;
