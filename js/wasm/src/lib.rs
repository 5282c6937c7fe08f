//! The WebAssembly side of the JavaScript package. `../src` is its only caller.
//!
//! Nothing here throws, because an exception would skip destructors and leave the stack pointer
//! behind. A function that fails tells the [`host`] why, and returns `None`. The caller bounds the
//! length of every slice.

#![cfg_attr(not(feature = "full"), no_std)]
#![deny(unsafe_code)]

extern crate alloc;

#[cfg(feature = "full")]
mod algorand;
#[cfg(feature = "sign")]
mod forms;
mod heap;
mod host;
#[cfg(feature = "full")]
mod keyfile;
mod names;
#[cfg(feature = "sign")]
mod signing;
mod verifying;

/// Only a bug leads here. Dropping the message drops all the code that would format it.
#[cfg(not(feature = "full"))]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
