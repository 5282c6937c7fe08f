//! Presignatures and tokens in memory.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::fmt;

#[cfg(feature = "std")]
use getrandom::SysRng;
use rand_core::TryCryptoRng;

use crate::{
    Error, Family, Form, Result, Scheme, Signer, SigningKey,
    arch::{Engine, Process, dispatch},
    prepared::Ahead,
    signing::hedge::{self, Randomness},
};

/// Work done ahead of a message: a presignature, good for one signature, or an online scheme's
/// token, good for as many as its key's [`uses`](SigningKey::uses).
///
/// It is as secret as the key. It cannot be cloned or stored, each use is wiped when spent, and it
/// refuses to work in a forked child. One from [`SigningKey::presign`] is harmless even so if a
/// snapshot of the machine copies it; one from [`SigningKey::presign_no_snapshots`] is not.
pub struct Presignature {
    scheme: Scheme,
    default_form: Form,
    pub(super) uses: Vec<Signer>,
}

impl SigningKey {
    /// Does the work of signing that needs no message and is safe to copy.
    ///
    /// For an online scheme that is a token: a few-time key with its certificate and tree, which
    /// then signs with Falcon's full sampler. For Falcon and SOLMAE it is only the salt.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    #[cfg(feature = "std")]
    pub fn presign(&self) -> Result<Presignature> {
        self.presign_with_rng(&mut SysRng)
    }

    /// [`Self::presign`], with 40 bytes of the caller's randomness for each use. A source that
    /// repeats does not endanger the key.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    pub fn presign_with_rng(&self, rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Presignature> {
        let (mut uses, mut key) = (Vec::with_capacity(self.uses().into()), None);
        for _ in 0..self.uses() {
            // Drawn where it stays, so that no copy is left to wipe.
            let mut randomness = Box::new(Randomness::new([0; _]));
            rng.try_fill_bytes(&mut **randomness).map_err(|_| Error::Randomness)?;
            let key = match &key {
                Some(key) => key,
                None => key.insert(self.key_for_messages(&randomness)?),
            };
            uses.push(Signer::presigned(Arc::clone(key), self.default_form(), randomness)?);
        }
        Ok(Presignature { scheme: self.scheme(), default_form: self.default_form(), uses })
    }

    /// Does all the work that needs no message, for the least latency: it draws the sampler's
    /// random values or, for an online scheme, a token's masks.
    ///
    /// **Calling this is a promise that this memory is never resumed twice**, as a snapshot or clone
    /// of a virtual machine or container would do. Draws that serve two messages leak the key, and a
    /// process cannot tell that it was copied. A `fork` is caught.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    #[cfg(feature = "std")]
    pub fn presign_no_snapshots(&self) -> Result<Presignature> {
        Presignature::drawn_ahead(self, &hedge::draw(&mut SysRng)?)
    }

    /// [`Self::presign_no_snapshots`], with 40 bytes of the caller's randomness.
    ///
    /// With the feature `std`, the operating system's is mixed in. Without it, the promise covers
    /// the source too: it must never repeat, in a forked child, after a restart, or for the same
    /// key loaded again.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    pub fn presign_no_snapshots_with_rng(
        &self,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Presignature> {
        let randomness = &mut hedge::draw(rng)?;
        // A generator in user space, however well seeded, repeats in every forked child.
        #[cfg(feature = "std")]
        for (byte, fresh) in randomness.iter_mut().zip(hedge::draw::<40>(&mut SysRng)?.iter()) {
            *byte ^= fresh;
        }
        Presignature::drawn_ahead(self, randomness)
    }
}

impl Presignature {
    pub(crate) fn drawn_ahead(key: &SigningKey, randomness: &Randomness) -> Result<Self> {
        let (engine, scheme, default_form) =
            (Engine::for_signing()?, key.scheme(), key.default_form());
        // All that a deterministic signer draws depends on the message.
        if scheme.family() == Family::Deterministic {
            let signer =
                Signer::presigned(Arc::clone(&key.private), default_form, Box::new([0; _].into()))?;
            return Ok(Self { scheme, default_form, uses: alloc::vec![signer] });
        }
        // Before the draws, so that no fork can give them two owners.
        let origin = Process::current();
        let uses =
            dispatch!(engine, |simd| Ahead::draw(simd, &key.private, key.uses(), randomness))?;
        let signer =
            |(salt, ahead)| Signer::ahead(engine, scheme, default_form, salt, ahead, origin);
        Ok(Self { scheme, default_form, uses: uses.into_iter().map(signer).collect() })
    }

    /// The scheme of the key that made this.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The [default form](SigningKey::default_form) of the key that made this.
    pub fn default_form(&self) -> Form {
        self.default_form
    }

    /// How many more signatures this can make.
    pub fn uses_left(&self) -> usize {
        self.uses.len()
    }

    /// Spends one use on a message.
    ///
    /// # Errors
    /// [`Error::Exhausted`] or [`Error::Forked`].
    pub fn sign(&mut self, message: &[u8]) -> Result<Vec<u8>> {
        self.sign_as(self.default_form, message)
    }

    /// [`Self::sign`], in a given form.
    ///
    /// # Errors
    /// As [`Self::sign`], or [`Error::UnsupportedForm`], which spends nothing.
    pub fn sign_as(&mut self, form: Form, message: &[u8]) -> Result<Vec<u8>> {
        self.scheme.check_form(form)?;
        self.signer()?.chain(message).finish_as(form)
    }

    /// Spends one use on a message that arrives in pieces.
    ///
    /// # Errors
    /// As [`Self::sign`].
    pub fn signer(&mut self) -> Result<Signer> {
        // Only an early answer: finishing makes the full check.
        if self.uses.last().and_then(|signer| signer.origin).is_some_and(Process::has_forked) {
            return Err(Error::Forked);
        }
        self.uses.pop().ok_or(Error::Exhausted)
    }
}

impl fmt::Debug for Presignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Presignature")
            .field("scheme", &self.scheme)
            .field("uses_left", &self.uses_left())
            .finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for Presignature {}
