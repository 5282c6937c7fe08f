//! The memory behind a deterministic signature and a key from an Algorand seed.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::{Expanded, SharedKey, private_key::HASH_FRAMES, with_search_workspace};
use crate::{
    Form, Result,
    arch::{Engine, SecretBuffer, Simd, Wiped, dispatch, scrub_stack_after},
    deterministic::{ALGORAND_1024, keygen, self_test},
    encoding::keys::private_key_len,
    ntru::Workspace,
    random::shake::{Shake256, Squeezer},
    rules::{Rules, Salt},
};

/// What `load` makes of the reference's key for a seed.
pub(crate) fn key_of_seed<S: Simd, T>(
    simd: S,
    rules: &Rules,
    seed: &[u8],
    load: impl FnOnce(&[u8], &mut Workspace) -> Result<T>,
) -> Result<T> {
    with_search_workspace(rules.n(), |work| {
        let encoded = &mut SecretBuffer::zeroed(private_key_len(rules.degree));
        keygen::derive(simd, rules.degree, seed, encoded, work, &mut |_| ())?;
        load(encoded, work)
    })
}

/// A key, and its signer's stream with the message so far.
pub(crate) struct DeterministicJob {
    key: SharedKey,
    stream: Box<Wiped<Shake256>>,
}

impl DeterministicJob {
    /// For a deterministic key: a back end that has passed the self-test, the salt, and the job.
    pub fn start(key: &SharedKey) -> Result<Option<(Engine, Salt, Self)>> {
        let Some(stream) = &key.stream else { return Ok(None) };
        let Expanded::Deterministic(view) = key.expanded() else { return Ok(None) };
        let engine = tested_engine()?;
        let stream =
            scrub_stack_after::<HASH_FRAMES, _>(|| Box::new(Wiped::new(Shake256::clone(stream))));
        Ok(Some((engine, view.parameters.salt(), Self { key: Arc::clone(key), stream })))
    }

    /// Gives a piece of the message to both the stream and the hash of the point.
    ///
    /// If those two differed, the signature would be valid and could reveal the key. So each byte is
    /// read once, into a copy: a C caller's buffer may be a mapped file that another process writes.
    pub fn update<S: Simd>(&mut self, simd: S, hash: &mut Shake256, piece: &[u8]) {
        const COPY_LEN: usize = 8 * crate::random::shake::RATE;
        scrub_stack_after::<{ HASH_FRAMES + COPY_LEN }, _>(|| {
            let mut copy = [0; COPY_LEN];
            for part in piece.chunks(COPY_LEN) {
                let copy = &mut copy[..part.len()];
                copy.copy_from_slice(part);
                // Or the compiler could read the caller's bytes in place of the copy.
                let copy = &*core::hint::black_box(copy);
                self.stream.absorb(simd, copy);
                hash.absorb(simd, copy);
            }
        });
    }

    /// Signs the message, which `hash` too has absorbed, after the salt.
    pub fn sign<S: Simd>(
        &self,
        simd: S,
        hash: &mut Squeezer,
        form: Form,
        work: &mut Workspace,
    ) -> Result<Vec<u8>> {
        let Expanded::Deterministic(key) = self.key.expanded() else {
            unreachable!("`start` takes no other key")
        };
        Ok(key.sign(simd, hash, &self.stream, form, &mut 0, work)?.to_vec())
    }
}

/// The back end in use, once it has given the known answer.
fn tested_engine() -> Result<Engine> {
    static LAST_TO_PASS: AtomicU8 = AtomicU8::new(u8::MAX);
    let backend = crate::backend()?;
    let engine = backend.engine()?;
    if LAST_TO_PASS.load(Relaxed) != backend as u8 {
        let (engine, memory) = (engine.checked()?, &mut SecretBuffer::zeroed(self_test::BLOCKS));
        Workspace::try_with(ALGORAND_1024.rules.degree, |work| {
            dispatch!(engine, |simd| self_test::run(simd, memory, work))
        })?;
        LAST_TO_PASS.store(backend as u8, Relaxed);
    }
    Ok(engine)
}
