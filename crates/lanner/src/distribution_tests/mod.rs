//! The precision and distribution of every sampler, seen through the [`lab`](crate::lab).
//!
//! Each statistical test also runs on planted bugs, which it must refuse. `--nocapture` prints the
//! figures of docs/samplers.md.

mod acceptance;
mod clones;
mod constants;
mod keys;
mod online;
mod samplers;
mod signatures;
mod sphere;
mod statistics;
