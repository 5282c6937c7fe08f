//! Presignatures and tokens in memory.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};
use core::fmt;

use crate::{
    Error, Family, Form, Result, Scheme, Signer, SigningKey,
    api::signer::{Ahead, check_form},
    arch::{Engine, Process, Simd, Wiped, dispatch},
    few_time::{Mask, Token},
    ntru::Workspace,
    random::chacha::Seed,
    signing::{Draws, hedge::Randomness},
    verification::Salt,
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
        let (scheme, degree) = (key.scheme(), key.scheme().degree());
        let signer = |(salt, ahead)| Signer::ahead(engine, scheme, salt, ahead);
        let uses = dispatch!(engine, |simd| match scheme.family() {
            Family::Online => {
                let uses =
                    Workspace::for_search(degree, |work| token_uses(simd, key, randomness, work))?;
                uses.into_iter().map(signer).collect()
            }
            Family::Falcon | Family::Solmae => {
                vec![signer(Workspace::with(degree, |_| only_use(simd, key, randomness)))]
            }
        });
        Ok(Self { scheme, uses })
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

/// The salt of one signature, and the work done for it.
type Use = (Salt, Box<Wiped<Ahead>>);

fn one_use<S: Simd>(
    simd: S,
    key: &SigningKey,
    randomness: &Randomness,
    ahead: impl FnOnce(&Seed) -> Ahead,
) -> Use {
    let (salt, seed) = key.private.hedge.salt_and_seed_ahead(simd, b"presign", randomness);
    (salt, Box::new(Wiped::new(ahead(&seed))))
}

fn only_use<S: Simd>(simd: S, key: &SigningKey, randomness: &Randomness) -> Use {
    one_use(simd, key, randomness, |seed| {
        Ahead::Presignature(Arc::clone(&key.private), Draws::ahead(simd, &key.private, seed))
    })
}

fn token_uses<S: Simd>(
    simd: S,
    key: &SigningKey,
    randomness: &Randomness,
    work: &mut Workspace,
) -> Result<Vec<Use>> {
    let token = Arc::new(Wiped::new(Token::new(simd, &key.private, randomness, work)?));
    let mut masked = |seed: &Seed| {
        let mask = Mask::new(simd, key.scheme(), token.trapdoor.h(), seed, work);
        Ahead::Token(Arc::clone(&token), mask)
    };
    Ok((0..key.uses()).map(|_| one_use(simd, key, randomness, &mut masked)).collect())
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
