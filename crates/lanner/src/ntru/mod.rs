//! NTRU trapdoors: finding a basis, checking one, and finding short preimages with it.

pub(crate) mod search;
mod solver;
mod trapdoor;
mod workspace;

pub(crate) use trapdoor::{Half, Trapdoor, decompose};
pub(crate) use workspace::Workspace;
