//! Presignatures and tokens in memory.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::fmt;

use crate::{
    Error, Family, Form, Result, Scheme, Signer, SigningKey,
    api::signer::{Ahead, check_form},
    arch::{Engine, Process, Simd, Wiped, dispatch},
    few_time::{Mask, Token},
    ntru::Workspace,
    signing::{Draws, hedge::Randomness},
};

/// Work done ahead of a message: a presignature, good for one signature, or an online scheme's
/// token, good for as many as its key's [`uses`](SigningKey::uses).
///
/// It is as secret as the key, and using it twice over would leak that. So it cannot be cloned or
/// stored, each use is wiped when spent, and it refuses to work in a forked child. It cannot
/// detect a snapshot of the machine: drop it before taking one.
pub struct Presignature {
    scheme: Scheme,
    pub(super) uses: Vec<Signer>,
}

impl Presignature {
    pub(crate) fn new(key: &SigningKey, randomness: &Randomness) -> Result<Self> {
        let engine = Engine::for_signing()?;
        let uses = dispatch!(engine, |simd| Self::prepare(simd, engine, key, randomness))?;
        Ok(Self { scheme: key.scheme(), uses })
    }

    fn prepare<S: Simd>(
        simd: S,
        engine: Engine,
        key: &SigningKey,
        randomness: &Randomness,
    ) -> Result<Vec<Signer>> {
        let (scheme, private) = (key.scheme(), &key.private);
        let token = match scheme.family() {
            Family::Online => Some(Arc::new(Wiped::new(Token::new(simd, private, randomness)?))),
            Family::Falcon | Family::Solmae => None,
        };
        let one_use = |work: &mut Workspace| {
            let (salt, seed) = private.hedge.salt_and_seed_ahead(simd, b"presign", randomness);
            let ahead = match &token {
                Some(token) => Ahead::Token(
                    Arc::clone(token),
                    Mask::new(simd, scheme, token.trapdoor.h(), &seed, work),
                ),
                None => {
                    Ahead::Presignature(Arc::clone(private), Draws::ahead(simd, private, &seed))
                }
            };
            (salt, Box::new(Wiped::new(ahead)))
        };
        let uses = (0..key.uses()).map(|_| Workspace::with(scheme.degree(), one_use));
        Ok(uses.map(|(salt, ahead)| Signer::ahead(engine, scheme, salt, ahead)).collect())
    }

    /// The scheme of the key that made this.
    pub fn scheme(&self) -> Scheme {
        self.scheme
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
        self.sign_as(self.scheme.default_form(), message)
    }

    /// [`Self::sign`], in a given form.
    ///
    /// # Errors
    /// As [`Self::sign`], or [`Error::UnsupportedForm`], which spends nothing.
    pub fn sign_as(&mut self, form: Form, message: &[u8]) -> Result<Vec<u8>> {
        check_form(self.scheme, form)?;
        self.signer()?.chain(message).finish_as(form)
    }

    /// Spends one use on a message that arrives in pieces.
    ///
    /// # Errors
    /// As [`Self::sign`].
    pub fn signer(&mut self) -> Result<Signer> {
        // Only an early answer: finishing makes the full check.
        if self.uses.last().and_then(Signer::origin).is_some_and(Process::has_forked) {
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
