//! The C ABI of Lanner. cbindgen writes `include/lanner.h` from this crate, doc comments included.
//!
//! # Safety
//! Every function has one contract, which heads `lanner.h` and is kept in `cbindgen.toml`; safety
//! comments call it *the contract*. Only `boundary` reads or writes through a pointer. An entry
//! point hands it the raw arguments in one `unsafe` block, and the rest is safe code.

// The header follows this order.
mod status;

#[expect(dead_code, reason = "for the header")]
mod constants;

mod boundary;
mod random;
mod scheme;

mod one_shot;

mod signer;
mod verifier;

mod stream;

mod batch;
mod forms;
mod key_file;
mod online;

#[cfg(test)]
mod tests;
