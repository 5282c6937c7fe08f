//! The lab itself, and through it the precision and distribution of every sampler.
//!
//! Each statistical test also runs on planted bugs, which it must refuse. `--nocapture` prints the
//! figures of docs/samplers.md.

mod acceptance;
mod constants;
mod keys;
mod online;
mod samplers;
mod signatures;
mod sphere;
mod statistics;
mod trace;
