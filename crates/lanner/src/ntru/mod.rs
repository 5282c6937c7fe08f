//! NTRU lattices: finding a secret basis, checking one, and changing coordinates with it.

mod basis;
mod ntru_gen;
pub(crate) mod solver;
mod workspace;

pub(crate) use basis::{Basis, ldl};
pub(crate) use ntru_gen::{Pairs, ntru_gen};
pub(crate) use workspace::{Coordinates, Workspace};
