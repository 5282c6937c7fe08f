//! Keys and signatures as bytes. Bits fill each byte from the top, and coefficient 0 comes first.

#[cfg(feature = "cells")]
pub(crate) mod cells;
pub(crate) mod compressed;
pub(crate) mod fields;
#[cfg(feature = "alloc")]
mod fn_dsa;
pub(crate) mod keys;
pub(crate) mod serial;

#[cfg(all(test, feature = "std"))]
mod tests;
