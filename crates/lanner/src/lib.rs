//! Compact post-quantum signatures: Falcon, SOLMAE and online/offline Falcon.

#![no_std]
#![deny(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod error;
mod scheme;

pub use error::{Error, KeyFault, Result, SignatureFault};
pub use scheme::{Family, Scheme};
