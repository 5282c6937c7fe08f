//! Tokens that may leave memory.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

#[cfg(feature = "std")]
use getrandom::SysRng;
use rand_core::TryCryptoRng;
use zeroize::Zeroizing;

use super::require_online;
use crate::{
    Error, Result, Scheme, Signer, SigningKey,
    arch::{Engine, dispatch},
    prepared::{SharedKey, load_sampling_key},
    signing::hedge,
};

/// A certified few-time key that can be stored, and signs without the long-term key.
///
/// Stored bytes can be copied or restored, so no count of uses is safe. This token therefore has
/// no masks and signs with Falcon's full sampler, for which reuse is harmless. It signs for the
/// long-term key without expiry, and is as secret as that key.
pub struct StoredToken {
    key: SharedKey,
}

impl StoredToken {
    /// Makes a token for the key of an online scheme.
    ///
    /// # Errors
    /// [`Error::NotOnline`] or [`Error::Randomness`].
    #[cfg(feature = "std")]
    pub fn generate(key: &SigningKey) -> Result<Self> {
        Self::generate_with_rng(key, &mut SysRng)
    }

    /// [`Self::generate`], with the caller's randomness.
    ///
    /// # Errors
    /// As [`Self::generate`].
    pub fn generate_with_rng(
        key: &SigningKey,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Self> {
        require_online(key.scheme())?;
        Ok(Self { key: key.key_for_messages(&hedge::draw(rng)?)? })
    }

    /// Reads what [`Self::to_bytes`] wrote. The certificate is not checked, as that needs the
    /// long-term public key.
    ///
    /// # Errors
    /// [`Error::NotOnline`] or [`Error::InvalidPrivateKey`].
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self> {
        let (profile, engine) = (require_online(scheme)?, Engine::for_signing()?);
        let key = dispatch!(engine, |simd| load_sampling_key(simd, scheme, profile, bytes));
        Ok(Self { key: key.map_err(Error::InvalidPrivateKey)? })
    }

    /// The profile, the number of uses, the few-time public key, the certificate, and the few-time
    /// private key.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.key.with_head(&self.key.encoded))
    }

    /// The token's scheme.
    pub fn scheme(&self) -> Scheme {
        self.key.scheme()
    }

    /// Starts a signature.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    #[cfg(feature = "std")]
    pub fn signer(&self) -> Result<Signer> {
        self.signer_with_rng(&mut SysRng)
    }

    /// [`Self::signer`], with the caller's randomness.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    pub fn signer_with_rng(&self, rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Signer> {
        Signer::hedged(Arc::clone(&self.key), self.key.scheme().default_form(), hedge::draw(rng)?)
    }
}

impl fmt::Debug for StoredToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoredToken").field("scheme", &self.scheme()).finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for StoredToken {}
