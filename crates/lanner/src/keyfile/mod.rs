//! Key, seed and signature files: PKCS#8, SubjectPublicKeyInfo, certificates and raw bytes, in PEM,
//! binary, hex or base64.
//!
//! Readers tell a file's layout from its content. Only raw keys need their scheme named; naming
//! one for any other file insists on that scheme. `docs/key-files.md` describes the formats.
//!
//! ```
//! use lanner::keyfile::{self, Encoding, Format};
//! use lanner::{Scheme, SigningKey};
//!
//! let key = SigningKey::from_seed(Scheme::Falcon512, &[7; 32])?;
//! let private = keyfile::encode_signing_key(&key, Format::default())?;
//! let public = keyfile::encode_verifying_key(key.verifying_key(), Encoding::Pem)?;
//!
//! let key = keyfile::decode_signing_key(&private, None, None)?;
//! let public = keyfile::decode_verifying_key(&public, None)?;
//! assert_eq!(public.as_bytes(), key.verifying_key().as_bytes());
//! # Ok::<(), keyfile::Error>(())
//! ```

mod asn1;
mod certificate;
mod document;
mod error;
mod fingerprint;
mod format;
#[cfg(all(feature = "std", any(unix, windows)))]
mod fs;
mod identifier;
mod kind;
mod layout;
#[cfg_attr(not(feature = "ssh"), allow(dead_code))]
pub(crate) mod openssh;
mod password;
mod pbes2;
mod pem;
mod private;
mod public;
mod raw;
mod seed;
mod signature;
mod traits;

pub use document::{Identity, holds_private_key, identify};
pub use error::{Error, Result};
pub use fingerprint::Fingerprint;
pub use format::{Encoding, Format, Layout};
#[cfg(all(feature = "std", any(unix, windows)))]
pub use fs::{
    Overwrite, load_signing_key, load_verifying_key, read, save_signing_key, save_verifying_key,
};
pub use identifier::{identifier, identifier_of};
pub use kind::Kind;
pub use pbes2::{MAX_PBKDF2_ITERATIONS, MAX_SCRYPT_WORK};
pub use pkcs8;
#[cfg(feature = "std")]
pub use private::encrypt_signing_key;
pub use private::{decode_signing_key, decode_signing_key_and_layout, encode_signing_key};
pub use public::{Statement, decode_statement, decode_verifying_key, encode_verifying_key};
pub use raw::{repair_signature, signature_schemes};
pub use seed::decode_seed;
pub use signature::{armor_signature, decode_signature, decode_signature_for};

/// Bytes in the longest key or signature file that is read: 1 MiB.
pub const MAX_FILE_LEN: usize = 1 << 20;

/// What the `lanner` command shares with this module. It is no part of the library's interface,
/// and changes without notice.
#[cfg(all(feature = "command", any(unix, windows)))]
#[doc(hidden)]
pub mod internal {
    pub use super::fs::{Place, Staged, read_from, uninterrupted};
    pub use super::password::{seal, unseal};
}
