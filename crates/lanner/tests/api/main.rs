//! The library as its users see it.

#![cfg(feature = "std")]

mod digest;
mod frozen;
mod pqclean;
mod support;
