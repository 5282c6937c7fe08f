//! Key and signature files: PKCS#8, SubjectPublicKeyInfo, certificates, PEM, DER and raw bytes.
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

mod armor;
mod document;
mod error;
mod fingerprint;
#[cfg(all(feature = "std", any(unix, windows)))]
mod fs;
mod identifier;
#[cfg_attr(not(feature = "ssh"), allow(dead_code))]
pub(crate) mod openssh;
mod password;
mod pem;
mod private;
mod public;
mod raw;
mod traits;

pub use armor::{armor_signature, decode_signature, signature_schemes};
pub use document::{Encoding, Identity, Kind, holds_private_key, identify};
pub use error::{Error, Result};
pub use fingerprint::Fingerprint;
#[cfg(all(feature = "std", any(unix, windows)))]
pub use fs::{
    Overwrite, load_signing_key, load_verifying_key, read, save_signing_key, save_verifying_key,
};
pub use identifier::identifier;
pub use password::{MAX_PBKDF2_ITERATIONS, MAX_SCRYPT_WORK};
pub use pkcs8;
#[cfg(feature = "std")]
pub use private::encrypt_signing_key;
pub use private::{
    Format, Layout, decode_signing_key, decode_signing_key_and_layout, encode_signing_key,
};
pub use public::{decode_verifying_key, encode_verifying_key};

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
