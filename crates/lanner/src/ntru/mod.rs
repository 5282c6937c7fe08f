//! NTRU lattices: finding a secret basis, checking one, and changing coordinates with it.

mod basis;
mod ntru_gen;
pub(crate) mod slot;
pub(crate) mod solver;
mod workspace;

pub(crate) use basis::{Basis, big_g, check_equation, ldl, public_key};
pub(crate) use ntru_gen::{MAX_KEYS, Pairs, ntru_gen};
pub(crate) use workspace::{Coordinates, Workspace};
#[cfg(feature = "algorand")]
pub(crate) use {basis::invertible, ntru_gen::MAX_PAIRS};
