//! Looking inside the schemes: traces and raw sampler output, from the production code.
//!
//! ```
//! use lanner::{Scheme, lab};
//!
//! let trace = lab::explain(Scheme::Falcon512, b"any seed", b"hello")?;
//! assert_eq!(trace.key.ntru_equation[..2], [12289, 0]);
//! assert!(trace.signature.squared_norm <= trace.signature.bound && trace.is_valid);
//!
//! let integers = lab::integers(Scheme::Falcon512, 0.25, 1.5, b"any seed", 1000)?;
//! assert!(integers.iter().all(|z| z.abs() < 20));
//! # Ok::<(), lab::Error>(())
//! ```
//!
//! Everything follows from a seed of any length, and is the same on every back end. Keys are made
//! here and thrown away: no function takes one, and no seed gives the key that
//! [`SigningKey::from_seed`](crate::SigningKey::from_seed) derives from it. Nothing here takes
//! constant time or is wiped. Results implement `serde::Serialize`, with bytes as hexadecimal.

pub(crate) mod dice;
pub(crate) mod directions;
mod error;
pub(crate) mod lattice;
pub(crate) mod samplers;
mod signatures;
pub(crate) mod specimen;
mod trace;

pub use error::{Error, MAX_COUNT};
pub use samplers::{Crown, Masks, Normals, crown, integers, masks, normals, widths};
pub use signatures::{Signatures, signatures};
pub use specimen::Source;
pub use trace::{KeyTrace, SignatureTrace, TokenTrace, Trace, explain};

#[cfg(test)]
mod tests;
