//! Private keys.
//!
//! The way from here to the algorithm is `Signer::hedged` for the salt, then `Signer::finish_as`,
//! `PrivateKey::sign`, the scheme's `Key::sign`, and `signing::sign`.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

#[cfg(feature = "std")]
use getrandom::SysRng;
use rand_core::TryCryptoRng;

use super::alias::Alias;
use crate::{
    Error, Form, KeySpec, Result, Scheme, Signer, VerifyingKey,
    arch::{Engine, Simd, dispatch},
    encoding::keys::encode_public,
    ntru::Workspace,
    prepared::{Expanded, PrivateKey, SharedKey, sampling_key, with_search_workspace},
    signing::hedge::{self, Randomness},
    verification::check_prefix,
};

/// Signs one message with a raw private key. To sign several, keep a [`SigningKey`].
///
/// # Errors
/// As [`SigningKey::from_bytes`] and [`SigningKey::sign`].
#[cfg(feature = "std")]
pub fn sign(scheme: Scheme, private_key: &[u8], message: &[u8]) -> Result<Vec<u8>> {
    SigningKey::from_bytes(scheme, private_key)?.sign(message)
}

/// A private key, checked in full and prepared for signing many messages.
///
/// Clones share one copy of the secret, which is wiped when the last is dropped.
#[derive(Clone)]
pub struct SigningKey {
    pub(crate) private: SharedKey,
    public: Arc<VerifyingKey>,
}

impl SigningKey {
    /// Makes a key from the operating system's randomness.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    #[cfg(feature = "std")]
    pub fn generate(spec: impl Into<KeySpec>) -> Result<Self> {
        Self::generate_with_rng(spec, &mut SysRng)
    }

    /// Makes a key from 32 bytes of the caller's randomness.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    pub fn generate_with_rng(
        spec: impl Into<KeySpec>,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Self> {
        Self::derive(spec.into(), &*hedge::draw::<32>(rng)?)
    }

    /// Derives a key from a 32-byte seed by `lanner-keygen-v1`: the same key on every platform and
    /// in every release, and unrelated keys for different schemes. Other libraries derive others.
    ///
    /// `algorand-falcon-1024` is the exception: it gives Algorand's own key for a seed of any length.
    /// That key is only as hard to guess as the seed.
    ///
    /// # Errors
    /// [`Error::SeedLength`].
    pub fn from_seed(spec: impl Into<KeySpec>, seed: &[u8]) -> Result<Self> {
        let spec = spec.into();
        #[cfg(feature = "algorand")]
        if spec.scheme.family() == crate::Family::Deterministic {
            return Self::from_parts(dispatch!(Engine::for_signing()?, |simd| {
                crate::prepared::key_of_seed(simd, spec.scheme.key_rules(), seed, |key, work| {
                    Self::load(simd, spec.scheme, &[], key, work)
                })
            })?);
        }
        Self::derive(spec, seed.try_into().map_err(|_| Error::SeedLength(seed.len()))?)
    }

    fn derive(spec: KeySpec, seed: &[u8; 32]) -> Result<Self> {
        let KeySpec { scheme, uses } = spec;
        let prefix = scheme.profile().map(|profile| [profile.byte, uses]);
        let prefix = prefix.as_slice().as_flattened();
        Self::from_parts(dispatch!(Engine::for_signing()?, |simd| {
            with_search_workspace(scheme.degree(), |work| {
                let seed = &hedge::key_seed(simd, scheme.name(), uses, seed);
                PrivateKey::generate(simd, scheme, seed, work, |key, work| {
                    Self::load(simd, scheme, prefix, key, work).ok()
                })
            })
        })?)
    }

    /// Reads a raw private key, and checks the NTRU equation and the sampler's range.
    ///
    /// # Errors
    /// [`Error::InvalidPrivateKey`].
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self> {
        let (prefix, key) = check_prefix(scheme, bytes, scheme.private_key_len())
            .map_err(Error::InvalidPrivateKey)?;
        Self::from_parts(dispatch!(Engine::for_signing()?, |simd| {
            Workspace::try_with(scheme.key_rules().degree, |work| {
                Self::load(simd, scheme, prefix, key, work)
            })
        })?)
    }

    /// The private key, and the raw public key.
    fn load<S: Simd>(
        simd: S,
        scheme: Scheme,
        prefix: &[u8],
        key: &[u8],
        work: &mut Workspace,
    ) -> Result<(SharedKey, Vec<u8>)> {
        let (private, h) =
            PrivateKey::load(simd, scheme, prefix, key, work).map_err(Error::InvalidPrivateKey)?;
        let mut public = alloc::vec![0; scheme.public_key_len()];
        public[..prefix.len()].copy_from_slice(prefix);
        encode_public(h, &mut public[prefix.len()..]);
        Ok((private.shared(), public))
    }

    /// Runs once the stack is scrubbed, because a public key's padding is copied from the stack and
    /// never wiped. Out of line, so that its 4 KiB are not in the frame above the workspace.
    #[inline(never)]
    fn from_parts((private, public): (SharedKey, Vec<u8>)) -> Result<Self> {
        Ok(Self { public: Arc::new(VerifyingKey::from_bytes(private.scheme(), &public)?), private })
    }

    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        self.private.scheme()
    }

    /// The uses of each token, for an online scheme; otherwise 1.
    pub fn uses(&self) -> u8 {
        self.public.uses()
    }

    /// The form in which this key signs unless another is asked for: its
    /// [scheme's](Scheme::default_form), or padded if its file's object identifier says so.
    pub fn default_form(&self) -> Form {
        match self.public.alias {
            Some(Alias::Padded) => Form::Padded,
            _ => self.scheme().default_form(),
        }
    }

    #[cfg(feature = "pem")]
    pub(crate) fn with_alias(mut self, alias: Option<Alias>) -> Self {
        Arc::make_mut(&mut self.public).alias = alias;
        self
    }

    /// The raw private key. Wipe any copy of it. Never load part of an online key as a plain Falcon
    /// key, which could be made to sign a certificate.
    pub fn as_bytes(&self) -> &[u8] {
        &self.private.encoded
    }

    /// The public key.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.public
    }

    /// Signs a message, in the key's [default form](Self::default_form).
    ///
    /// The key of an online scheme never signs a message itself: it makes and certifies a few-time
    /// key, which signs with Falcon's full sampler.
    ///
    /// # Errors
    /// [`Error::Randomness`] or [`Error::RoundingMode`].
    #[cfg(feature = "std")]
    pub fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        self.sign_with_rng(&mut SysRng, message)
    }

    /// [`Self::sign`], in a given form.
    ///
    /// # Errors
    /// [`Error::Randomness`] or [`Error::UnsupportedForm`].
    #[cfg(feature = "std")]
    pub fn sign_as(&self, form: Form, message: &[u8]) -> Result<Vec<u8>> {
        self.signer()?.chain(message).finish_as(form)
    }

    /// [`Self::sign`], with 40 bytes of the caller's randomness. A source that repeats does not
    /// endanger the key. A deterministic scheme ignores them.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    pub fn sign_with_rng(
        &self,
        rng: &mut (impl TryCryptoRng + ?Sized),
        message: &[u8],
    ) -> Result<Vec<u8>> {
        self.signer_with_rng(rng)?.chain(message).finish()
    }

    /// Starts signing a message that arrives in pieces.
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
        self.signer_from(hedge::draw(rng)?)
    }

    pub(crate) fn signer_from(&self, randomness: Randomness) -> Result<Signer> {
        Signer::hedged(self.key_for_messages(&randomness)?, self.default_form(), randomness)
    }

    /// This key or, if it signs certificates alone, a new few-time key.
    pub(crate) fn key_for_messages(&self, randomness: &Randomness) -> Result<SharedKey> {
        match self.private.expanded() {
            Expanded::Falcon(_) | Expanded::Solmae(_) => Ok(Arc::clone(&self.private)),
            #[cfg(feature = "algorand")]
            Expanded::Deterministic(_) => Ok(Arc::clone(&self.private)),
            Expanded::Issuer(_) => {
                dispatch!(Engine::for_signing()?, |simd| sampling_key(
                    simd,
                    &self.private,
                    randomness
                ))
            }
        }
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("scheme", &self.scheme()).finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for SigningKey {}
