//! The library as its users see it.

#![forbid(unsafe_code)]
#![cfg(feature = "std")]

#[cfg(feature = "algorand")]
mod algorand;
mod batch_rules;
mod batches;
mod digest;
mod forms;
mod frozen;
mod keys;
#[path = "../model/mod.rs"]
mod model;
mod online;
mod pool;
mod pqclean;
mod published;
mod scalar;
mod signing;
mod support;
mod typed;
mod verifying;
