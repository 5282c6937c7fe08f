//! Compact post-quantum signatures: Falcon, SOLMAE and online/offline Falcon.
//!
//! ```
//! use lanner::{Scheme, SigningKey};
//!
//! let key = SigningKey::generate(Scheme::Falcon512)?;
//! let signature = key.sign(b"release 1.4")?;
//! key.verifying_key().verify(b"release 1.4", &signature)?;
//!
//! // Or straight from the encoded key.
//! let public = key.verifying_key().as_bytes();
//! lanner::verify(Scheme::Falcon512, public, b"release 1.4", &signature)?;
//! # Ok::<(), lanner::Error>(())
//! ```
//!
//! [`SigningKey`] and [`VerifyingKey`] carry their [`Scheme`] at run time. The modules
//! [`falcon512`], [`falcon1024`], [`solmae512`] and [`solmae1024`] fix it in the type and implement
//! the traits of the [`signature`] crate.
//!
//! Verification and [`embedded`] need no feature and no allocator. `alloc` adds [`SigningKey`] with the caller's
//! random source, `std` the operating system's, and `rayon` threads for [`batch`].
//! `algorand` adds Algorand's deterministic Falcon.

#![no_std]
#![deny(unsafe_code)]
// There the lanes are plain integers, which have operators that vectors lack.
#![cfg_attr(microcontroller, allow(clippy::assign_op_pattern))]
// Verification alone uses only part of the shared layers.
#![cfg_attr(not(feature = "alloc"), allow(dead_code, unused_imports))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;
// For the files that the unit tests share with those of the API.
#[cfg(test)]
extern crate self as lanner;

mod api;
mod arch;
#[cfg(feature = "alloc")]
pub mod batch;
#[cfg(feature = "algorand")]
mod deterministic;
#[cfg(all(test, feature = "std"))]
mod distribution_tests;
mod encoding;
mod error;
mod error_kind;
mod falcon;
mod few_time;
mod frugal;
#[cfg(all(backend = "emulated", any(test, feature = "kernels")))]
#[doc(hidden)]
pub mod kernels;
#[cfg(feature = "pem")]
pub mod keyfile;
#[cfg(any(feature = "lab", all(test, feature = "std")))]
pub mod lab;
mod math;
mod memory;
mod ntru;
#[cfg(feature = "pinning")]
#[doc(hidden)]
pub mod pinning;
#[cfg(not(feature = "pinning"))]
mod pinning;
#[cfg(feature = "alloc")]
mod prepared;
mod random;
mod ring;
mod rules;
mod scheme;
mod signing;
mod solmae;
#[cfg(feature = "ssh")]
pub mod ssh;
#[cfg(all(test, feature = "std"))]
mod testing;
#[cfg(feature = "pem")]
pub mod text;
mod verification;

#[cfg(feature = "std")]
pub use api::signing_key::sign;
#[cfg(feature = "algorand")]
pub use api::{algorand, typed::algorand_falcon1024};
pub use api::{
    embedded,
    typed::{self, falcon512, falcon1024, solmae512, solmae1024},
    verifying_key::{Verifier, VerifyingKey, verify, verify_as},
};
#[cfg(feature = "alloc")]
pub use api::{forms, online, repair, signer::Signer, signing_key::SigningKey};
#[cfg(feature = "taint")]
#[doc(hidden)]
pub use arch::taint;
pub use arch::{Backend, backend, set_backend};
#[cfg(feature = "algorand")]
pub use error::MnemonicFault;
pub use error::{Error, KeyFault, Result, SignatureFault};
pub use error_kind::ErrorKind;
pub use rand_core;
pub use scheme::{Family, Form, KeySpec, Scheme};
pub use signature;

/// Runs the manual's examples as tests.
#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
