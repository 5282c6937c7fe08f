//! One signature in progress.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::fmt;

use crate::{
    Error, Form, Result, Scheme,
    arch::{Engine, Process, Simd, Wiped, dispatch},
    few_time::{Mask, Token},
    forms,
    ntru::Workspace,
    random::{
        point::hash_to_point,
        shake::{Shake256, Squeezer},
    },
    signing::{Draws, PrivateKey, hedge::Randomness},
    verification::Salt,
};

/// Work done before the message, good for one signature.
pub(crate) enum Ahead {
    Presignature(Arc<Wiped<PrivateKey>>, Draws),
    Token(Arc<Wiped<Token>>, Mask),
}

enum Job {
    Fresh(Arc<Wiped<PrivateKey>>, Randomness),
    /// Boxed, and spent in place, so that moving a signer leaves no copy of a secret.
    Ahead(Box<Wiped<Ahead>>, Process),
}

/// A signature in progress, of a message that arrives in pieces, in constant memory.
#[must_use = "nothing is signed until `finish` is called"]
pub struct Signer {
    engine: Engine,
    scheme: Scheme,
    salt: Salt,
    hash: Shake256,
    job: Job,
}

impl Signer {
    fn new(engine: Engine, scheme: Scheme, salt: Salt, job: Job) -> Self {
        let hash = dispatch!(engine, |simd| Shake256::of(simd, &[&salt]));
        Self { engine, scheme, salt, hash, job }
    }

    pub(crate) fn fresh(key: Arc<Wiped<PrivateKey>>, randomness: Randomness) -> Result<Self> {
        let engine = Engine::active()?;
        let salt = dispatch!(engine, |simd| key.salt(simd, &randomness));
        Ok(Self::new(engine, *key.scheme, salt, Job::Fresh(key, randomness)))
    }

    /// Call this once the stack is scrubbed: a signer's padding is copied from it and never wiped.
    pub(crate) fn ahead(
        engine: Engine,
        scheme: Scheme,
        salt: Salt,
        ahead: Box<Wiped<Ahead>>,
    ) -> Self {
        Self::new(engine, scheme, salt, Job::Ahead(ahead, Process::current()))
    }

    /// The process that did this signer's work ahead, and alone may spend it.
    pub(crate) fn origin(&self) -> Option<Process> {
        match self.job {
            Job::Ahead(_, origin) => Some(origin),
            Job::Fresh(..) => None,
        }
    }

    /// Takes the next piece of the message.
    pub fn update(&mut self, piece: &[u8]) {
        dispatch!(self.engine, |simd| self.hash.absorb(simd, piece));
    }

    /// [`Self::update`], for chained calls.
    #[inline]
    pub fn chain(mut self, piece: &[u8]) -> Self {
        self.update(piece);
        self
    }

    /// The signature, in the scheme's [default form](Scheme::default_form).
    ///
    /// # Errors
    /// [`Error::Forked`], if this came from a presignature or token of the parent process.
    #[inline]
    pub fn finish(self) -> Result<Vec<u8>> {
        let form = self.scheme.default_form();
        self.finish_as(form)
    }

    /// The signature, in a given form.
    ///
    /// # Errors
    /// As [`Self::finish`], or [`Error::UnsupportedForm`].
    pub fn finish_as(mut self, form: Form) -> Result<Vec<u8>> {
        check_form(self.scheme, form)?;
        if self.origin().is_some_and(|origin| origin != Process::current()) {
            return Err(Error::Forked);
        }
        let hash = &mut self.hash.finish();
        let signature =
            dispatch!(self.engine.checked()?, |simd| self.sign_hashed(simd, hash, form))?;
        match form {
            Form::ConstantTime => forms::convert(self.scheme, &signature, form),
            Form::Compressed | Form::Padded => Ok(signature),
        }
    }

    /// Runs once, just before `self` is dropped.
    fn sign_hashed<S: Simd>(
        &mut self,
        simd: S,
        hash: &mut Squeezer,
        form: Form,
    ) -> Result<Vec<u8>> {
        Workspace::with(self.scheme.degree(), |work| match &mut self.job {
            Job::Fresh(key, randomness) => key.sign(simd, randomness, &self.salt, hash, form, work),
            Job::Ahead(ahead, _) => {
                hash_to_point(simd, hash, work.point);
                match &mut ***ahead {
                    Ahead::Presignature(key, draws) => {
                        key.sign_point(simd, draws, &self.salt, form, work)
                    }
                    Ahead::Token(token, mask) => token.sign_point(simd, mask, &self.salt, work),
                }
            }
        })
    }
}

/// Fails unless the scheme can sign in this form.
pub(crate) fn check_form(scheme: Scheme, form: Form) -> Result<()> {
    if scheme.has_form(form) { Ok(()) } else { Err(Error::UnsupportedForm(scheme)) }
}

super::write_by_update!(Signer);

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}
