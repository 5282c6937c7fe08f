//! SSH signatures, and the lists that say whose signatures to trust.
//!
//! A plain signature covers a message and says nothing more. An SSH signature (OpenSSH's
//! `PROTOCOL.sshsig`) also carries the signer's key and a *namespace*, which names its purpose, and
//! it covers a hash of the message. So a verifier can tell an unknown key from changed content, and
//! a signature of a file cannot pass for that of a commit.
//!
//! The key inside a signature only says which key to look for. Trust comes from
//! [`AllowedSigners`], or from a key that the caller gives to [`Verifier::new`].
//!
//! The key types are OQS-OpenSSH's, for Falcon alone. Stock OpenSSH cannot verify these signatures.
//!
//! ```
//! use lanner::keyfile::{self, Encoding};
//! use lanner::ssh::{self, AllowedSigners, Demand, Signature};
//! use lanner::{Scheme, SigningKey};
//!
//! let key = SigningKey::generate(Scheme::Falcon512)?;
//! let text = ssh::sign(&key, "file", b"release 1.4")?;
//!
//! let line = keyfile::encode_verifying_key(key.verifying_key(), Encoding::Ssh)?;
//! let signers = AllowedSigners::decode(&[b"alice@example.org ", &line[..]].concat())?;
//! let signature = Signature::decode(text.as_bytes())?;
//! let signer = signers.verify(&signature, &Demand::new("file"), b"release 1.4")?;
//! assert_eq!(signer.principals, ["alice@example.org"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod data_block;
mod error;
mod fingerprint;
mod lines;
mod patterns;
mod revocation;
mod signature;
mod time;
mod trust;

pub use data_block::{DataBlockDetector, Hash};
pub use error::{Error, LineFault, Result};
pub use fingerprint::Fingerprint;
pub use lines::{MAX_LIST_LEN, read_list, without_falcon};
pub use revocation::check_not_revoked;
pub use signature::{MAX_NAMESPACE_LEN, Signature, Signer, Verifier, is_signature, sign};
pub use time::parse_time;
pub use trust::{AllowedSigners, Demand, Identity};

/// The name that SSH has for keys and signatures of `scheme`, if it has one.
pub fn key_type(scheme: crate::Scheme) -> Option<&'static str> {
    crate::keyfile::openssh::key_type(scheme).ok()
}
