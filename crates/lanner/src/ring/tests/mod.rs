//! The ring's kernels against plain definitions, on every back end.

mod fft;
mod modular;
mod ntt;
