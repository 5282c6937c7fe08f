//! One signature in progress.

use alloc::{boxed::Box, vec::Vec};
use core::fmt;

#[cfg(feature = "algorand")]
use crate::prepared::DeterministicJob;
use crate::{
    Error, Family, Form, Result, Scheme,
    arch::{Engine, Process, Simd, Wiped, dispatch},
    ntru::Workspace,
    prepared::{Ahead, SharedKey},
    random::shake::{Shake256, Squeezer},
    rules::Salt,
    signing::{Draws, hedge::Randomness},
};

/// Where a signature's random values come from.
enum Job {
    /// From a seed that depends on the message. Any number of copies of this are harmless.
    Hedged(SharedKey, Randomness),
    /// The same, for a signer that waits in a list. Taking it out would leave a copy of what is inline.
    Presigned(SharedKey, Box<Randomness>),
    /// From draws that `no_snapshots` made before the message.
    Ahead(Box<Wiped<Ahead>>),
    /// From the key and the message alone.
    #[cfg(feature = "algorand")]
    Deterministic(DeterministicJob),
}

/// A signature in progress, of a message that arrives in pieces, in constant memory.
#[must_use = "nothing is signed until `finish` is called"]
pub struct Signer {
    pub(crate) engine: Engine,
    scheme: Scheme,
    default_form: Form,
    salt: Salt,
    /// Private, so that no piece reaches it but through [`Self::begin_piece`].
    hash: Shake256,
    job: Job,
    /// For a use of a presignature or token: the process that made it, and alone may spend it.
    pub(crate) origin: Option<Process>,
}

impl Signer {
    fn new(
        engine: Engine,
        scheme: Scheme,
        default_form: Form,
        salt: Salt,
        job: Job,
        origin: Option<Process>,
    ) -> Self {
        // The hash of r || m starts with the salt r.
        let hash = dispatch!(engine, |simd| Shake256::of(simd, &[&salt]));
        Self { engine, scheme, default_form, salt, hash, job, origin }
    }

    /// A deterministic key ignores the randomness.
    pub(crate) fn hedged(
        key: SharedKey,
        default_form: Form,
        randomness: Randomness,
    ) -> Result<Self> {
        #[cfg(feature = "algorand")]
        if let Some((engine, salt, job)) = DeterministicJob::start(&key)? {
            return Ok(Self::new(
                engine,
                key.scheme(),
                default_form,
                salt,
                Job::Deterministic(job),
                None,
            ));
        }
        let engine = Engine::active()?;
        let salt = dispatch!(engine, |simd| key.salt(simd, &randomness));
        Ok(Self::new(engine, key.scheme(), default_form, salt, Job::Hedged(key, randomness), None))
    }

    /// [`Self::hedged`], for a presignature or token that this process alone may spend.
    pub(crate) fn presigned(
        key: SharedKey,
        default_form: Form,
        randomness: Box<Randomness>,
    ) -> Result<Self> {
        let (engine, scheme, origin) =
            (Engine::for_signing()?, key.scheme(), Some(Process::current()));
        if scheme.family() == Family::Deterministic {
            return Ok(Self { origin, ..Self::hedged(key, default_form, [0; _].into())? });
        }
        let salt = dispatch!(engine, |simd| key.salt(simd, &randomness));
        Ok(Self::new(engine, scheme, default_form, salt, Job::Presigned(key, randomness), origin))
    }

    /// Call this once the stack is scrubbed: a signer's padding is copied from it and never wiped.
    pub(crate) fn ahead(
        engine: Engine,
        scheme: Scheme,
        default_form: Form,
        salt: Salt,
        ahead: Box<Wiped<Ahead>>,
        origin: Process,
    ) -> Self {
        Self::new(engine, scheme, default_form, salt, Job::Ahead(ahead), Some(origin))
    }

    /// Takes the next piece of the message.
    pub fn update(&mut self, piece: &[u8]) {
        let engine = self.engine;
        let (hash, rest) = self.begin_piece(piece);
        dispatch!(engine, |simd| hash.absorb(simd, rest));
    }

    /// The hash, and what it must still absorb of this piece. A deterministic signer absorbs it all
    /// here, in step with its stream.
    #[inline]
    pub(crate) fn begin_piece<'p>(&mut self, piece: &'p [u8]) -> (&mut Shake256, &'p [u8]) {
        #[cfg(feature = "algorand")]
        if let Job::Deterministic(job) = &mut self.job {
            dispatch!(self.engine, |simd| job.update(simd, &mut self.hash, piece));
            return (&mut self.hash, &[]);
        }
        (&mut self.hash, piece)
    }

    /// [`Self::update`], for chained calls.
    #[inline]
    pub fn chain(mut self, piece: &[u8]) -> Self {
        self.update(piece);
        self
    }

    /// The signature, in the key's [default form](crate::SigningKey::default_form).
    ///
    /// # Errors
    /// [`Error::Forked`], if this came from a presignature or token of the parent process.
    #[inline]
    pub fn finish(self) -> Result<Vec<u8>> {
        let form = self.default_form;
        self.finish_as(form)
    }

    /// The signature, in a given form.
    ///
    /// # Errors
    /// As [`Self::finish`], or [`Error::UnsupportedForm`].
    pub fn finish_as(mut self, form: Form) -> Result<Vec<u8>> {
        self.scheme.check_form(form)?;
        if self.origin.is_some_and(|origin| origin != Process::current()) {
            return Err(Error::Forked);
        }
        let hash = &mut self.hash.finish();
        dispatch!(self.engine.checked()?, |simd| self.sign_hashed(simd, hash, form))
    }

    /// Runs once, just before `self` is dropped.
    fn sign_hashed<S: Simd>(
        &mut self,
        simd: S,
        hash: &mut Squeezer,
        form: Form,
    ) -> Result<Vec<u8>> {
        let salted = (&self.salt, hash);
        Workspace::try_with(self.scheme.key_rules().degree, |work| match &mut self.job {
            Job::Hedged(key, randomness) => {
                key.sign(simd, salted, Draws::Hedged(&key.hedge, randomness), form, work)
            }
            Job::Presigned(key, randomness) => {
                key.sign(simd, salted, Draws::Hedged(&key.hedge, randomness), form, work)
            }
            Job::Ahead(ahead) => ahead.spend(simd, salted, form, work),
            #[cfg(feature = "algorand")]
            Job::Deterministic(job) => job.sign(simd, salted.1, form, work),
        })
    }
}

super::write_by_update!(Signer);

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}
