//! Deriving salts and seeds.
//!
//! Two different signatures for one key, salt and message reveal the key. So salt and seed both
//! come from the private key and fresh randomness, and the seed from the hashed point too. A random
//! source that repeats, or a forked process, then gives the same signature or an unrelated one.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand_core::TryCryptoRng;
use zeroize::Zeroizing;

use crate::{
    Error, KeySpec, Result, Scheme,
    arch::{SecretBuffer, Simd, declassify},
    random::{chacha::Seed, point::Fingerprint, shake::Shake256},
    verification::Salt,
};

/// Names the samplers. Any change to what a seed makes them output needs a new version here, so
/// that two releases never answer one salt and message differently.
const SAMPLER_VERSION: &[u8] = b"lanner-signer-v2";

/// Names the way from a seed to a key, which must never change.
const KEY_DERIVATION: &[u8] = b"lanner-keygen-v1";

/// What the random source gives for one operation: as many bits as a salt.
pub(crate) type Randomness = Zeroizing<Salt>;

/// Bytes from a random source.
pub(crate) fn draw<const N: usize>(
    rng: &mut (impl TryCryptoRng + ?Sized),
) -> Result<Zeroizing<[u8; N]>> {
    let mut bytes = Zeroizing::new([0; N]);
    rng.try_fill_bytes(&mut *bytes).map_err(|_| Error::Randomness)?;
    Ok(bytes)
}

/// The generator's seed for the key of a user's seed.
pub(crate) fn key_seed<S: Simd>(simd: S, spec: KeySpec, seed: &Seed) -> Seed {
    Shake256::digest(simd, &[KEY_DERIVATION, spec.scheme.name().as_bytes(), &[0, spec.uses], seed])
}

/// The source of one key's salts and seeds. Callers scrub the stack afterwards.
pub(crate) struct Hedge {
    /// On the heap, so that moving a key leaves no copy.
    key_digest: SecretBuffer<u8>,
    /// How often work was done ahead of a message.
    count: AtomicUsize,
}

impl Hedge {
    pub fn new<S: Simd>(simd: S, scheme: Scheme, private_key: &[u8]) -> Self {
        let digest: [u8; 32] =
            Shake256::digest(simd, &[SAMPLER_VERSION, scheme.name().as_bytes(), &[0], private_key]);
        Self { key_digest: SecretBuffer::joined(&[&digest]), count: AtomicUsize::new(0) }
    }

    /// One permutation: the longest input is one byte short of the rate.
    fn derive<S: Simd, const N: usize>(
        &self,
        simd: S,
        purpose: &[u8; 7],
        randomness: &Salt,
        detail: &[u8],
    ) -> [u8; N] {
        Shake256::digest(simd, &[&self.key_digest, purpose, randomness, detail])
    }

    pub fn salt<S: Simd>(&self, simd: S, randomness: &Salt) -> Salt {
        declassify(self.derive(simd, b"salt   ", randomness, &[]), "the salt is sent")
    }

    /// The sampler's seed for the point that [`Self::salt`] and a message hash to.
    pub fn seed<S: Simd>(&self, simd: S, randomness: &Salt, point: &Fingerprint) -> Seed {
        self.derive(simd, b"sampler", randomness, point)
    }

    /// A salt and a seed for work that is done before the message is known. With no point to mix in,
    /// a counter keeps them apart while this key stays loaded. Loading it again starts the count again.
    pub fn salt_and_seed_ahead<S: Simd>(
        &self,
        simd: S,
        purpose: &[u8; 7],
        randomness: &Salt,
    ) -> (Salt, Seed) {
        let count = self.count.fetch_add(1, Relaxed) as u64;
        let bytes: [u8; 72] = self.derive(simd, purpose, randomness, &count.to_le_bytes());
        let salt = core::array::from_fn(|i| bytes[32 + i]);
        (declassify(salt, "the salt is sent"), core::array::from_fn(|i| bytes[i]))
    }
}
