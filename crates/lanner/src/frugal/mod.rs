//! Falcon's signers, scheduled for a microcontroller's memory.
//!
//! [`falcon`](crate::falcon) and [`few_time`](crate::few_time) keep every value that they need twice,
//! and work on vectors. Here the same formulas run one slot at a time, on
//! [flat](crate::ring::fft::flat) FFTs, and a value is computed again where that frees memory. Each
//! number still comes from the same operations in the same order, so the bits are the same.
//!
//! | Signer | Keeps | Computes for each signature |
//! |---|---|---|
//! | [`encoded`] | The encoded key | Everything, with the tree built as ffSampling walks it |
//! | [`prepared`] | The tree down to its twigs | The FFT of F, and each twig as it is walked |
//! | [`token`] | The basis and one mask | No tree |
//!
//! Callers wipe the memory that they lend, and scrub the stack.

mod basis;
pub(crate) mod encoded;
pub(crate) mod keygen;
pub(crate) mod prepared;
#[allow(dead_code, reason = "only a target with no operating system offers these tokens")]
pub(crate) mod token;
mod walk;

pub(crate) use basis::Key;
