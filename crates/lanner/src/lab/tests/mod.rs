//! The lab itself, and through it the distribution of every sampler.

mod trace;
