//! The signer that all schemes share: private keys, their randomness, and the retry loop.

mod draws;
mod group;
pub(crate) mod hedge;
mod private_key;
mod release;

#[cfg(all(test, feature = "std"))]
mod tests;

pub(crate) use draws::Draws;
pub(crate) use group::Group;
pub(crate) use private_key::{PrivateKey, Sampler};
pub(crate) use release::Envelope;
