//! The C ABI of Lanner. cbindgen writes `include/lanner.h` from this crate, doc comments included.
//!
//! # Safety
//! Every function has one contract, which heads `lanner.h` and is kept in `cbindgen.toml`; safety
//! comments call it *the contract*. Only `boundary` reads or writes through a pointer. An entry
//! point hands it the raw arguments in one `unsafe` block, and the rest is safe code.
//!
//! With no operating system, the crate instead holds the functions of `include/lanner_embedded.h`.

#![cfg_attr(target_os = "none", no_std)]

/// cbindgen:ignore
#[cfg(target_os = "none")]
mod embedded;

// The header follows this order.
#[cfg_attr(target_os = "none", expect(dead_code, reason = "not every failure can happen there"))]
mod codes;
#[cfg(not(target_os = "none"))]
mod status;

#[expect(dead_code, reason = "for the header")]
#[cfg(not(target_os = "none"))]
mod constants;

#[cfg(not(target_os = "none"))]
mod boundary;
mod random;
#[cfg(not(target_os = "none"))]
mod scheme;

#[cfg(not(target_os = "none"))]
mod one_shot;

#[cfg(not(target_os = "none"))]
mod signer;
#[cfg(not(target_os = "none"))]
mod verifier;

#[cfg(not(target_os = "none"))]
mod stream;

#[cfg(not(target_os = "none"))]
mod batch;
#[cfg(not(target_os = "none"))]
mod forms;
#[cfg(not(target_os = "none"))]
mod key_file;
#[cfg(not(target_os = "none"))]
mod online;

#[cfg(not(target_os = "none"))]
mod algorand;

#[cfg(test)]
mod tests;
