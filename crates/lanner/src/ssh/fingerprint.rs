//! The short name that SSH has for a public key.

use core::fmt;

use base64ct::{Base64Unpadded, Encoding as _};
use sha2::{Digest, Sha256};

use super::Result;
use crate::{VerifyingKey, keyfile::openssh};

/// The SHA-256 digest of a key in SSH's framing, displayed as git and `ssh-keygen -l` do:
/// `SHA256:` and base64. [`keyfile::Fingerprint`](crate::keyfile::Fingerprint) hashes the raw key,
/// and so differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub [u8; 32]);

impl Fingerprint {
    /// The fingerprint of `key`.
    ///
    /// # Errors
    /// If SSH has no key type for its scheme.
    pub fn of(key: &VerifyingKey) -> Result<Self> {
        Ok(Self(Sha256::digest(openssh::encode_blob(key)?).into()))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SHA256:{}", Base64Unpadded::encode_string(&self.0))
    }
}
