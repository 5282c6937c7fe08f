//! Deriving salts and seeds.
//!
//! Two different signatures for one key, salt and message reveal the key. So salt and seed both
//! come from the private key and fresh randomness, and the seed from the hashed point too. A random
//! source that repeats, or a cloned machine, then gives the same signature or an unrelated one.
//!
//! Draws that are made before the message cannot depend on it, and have no such protection. Only
//! `no_snapshots` makes them.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand_core::TryCryptoRng;
use zeroize::Zeroizing;

use crate::{
    Error, Result,
    arch::{Block, Secret, Simd, declassify},
    random::{
        chacha::{ChaCha, Seed},
        lanes::{MAX_LANES, Outputs, digests},
        point::Fingerprint,
        shake::Shake256,
    },
    rules::Salt,
};

/// Names the samplers. Any change to what a seed makes them output needs a new version here, so
/// that two releases never answer one salt and message differently.
const SAMPLER_VERSION: &[u8] = b"lanner-signer-v3";

/// For each scheme, the digest of every centre and width that this version's samplers meet in
/// [`pinning`](crate::pinning): first in ordinary signing, then under `no_snapshots`.
///
/// One regrouped product changes these, though it changes one signature in 20 000. **Never change
/// one without changing [`SAMPLER_VERSION`].**
#[cfg(any(feature = "pinning", all(test, feature = "std")))]
pub(crate) const PINNED_CENTRES: &[(&str, [u64; 2])] = &[
    ("falcon-512", [0xa629_e3ba_843c_87cd, 0x53aa_1891_8794_d6ea]),
    ("falcon-1024", [0x3e77_3247_7b46_033f, 0x1de7_ca98_92bc_4271]),
    ("solmae-512", [0x1be3_ec6b_d0b4_2bab, 0x9b94_88d5_2fff_33e1]),
    ("solmae-1024", [0xaae3_300e_7e5e_5a9d, 0x7afd_5486_60e8_f277]),
    ("online-falcon-512", [0x3937_d4ad_cb8e_adfb, 0x2e4a_6e0f_3378_a2fc]),
    ("online-falcon-1024", [0xc162_07aa_cb34_94a2, 0x34da_9343_8732_6b9a]),
    ("online-falcon-512-roundoff", [0xe0a1_2720_e627_5da5, 0xb45d_d354_11ad_4615]),
    // No version may ever change this row.
    ("algorand-falcon-1024", [0xe212_0d6a_a4c5_7a90; 2]),
];

/// Names the way from a seed to a key, which must never change.
const KEY_DERIVATION: &[u8] = b"lanner-keygen-v1";

/// The purposes of a salt and of a seed that serve one message.
const SALT: &[u8; 7] = b"salt   ";
const SAMPLER: &[u8; 7] = b"sampler";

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

/// The generator's seed for the key of a user's seed, under a scheme's name.
pub(crate) fn key_seed<S: Simd>(simd: S, scheme: &str, uses: u8, seed: &Seed) -> Seed {
    Shake256::digest(simd, &[KEY_DERIVATION, scheme.as_bytes(), &[0, uses], seed])
}

/// Where the sampler of one signature gets its random values. Drawing ahead changes when the work
/// is done, never what a seed gives.
pub(crate) enum Draws<'a> {
    /// From [`Hedge::seed`], as they are needed.
    Hedged(&'a Hedge, &'a Salt),
    /// From memory that the scheme's `draw_ahead` filled, and then from the generators that it left.
    /// **They must never serve twice.**
    Ahead(&'a [ChaCha; 2], &'a mut [Block]),
}

/// What a salt and seed that come before any point are for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// A signature's salt, and the draws or mask made ahead for it.
    Presignature,
    /// A certificate's salt, and a few-time key that signs behind masks.
    MaskedKey,
    /// A certificate's salt, and a few-time key that signs with Falcon's sampler.
    SamplingKey,
}

/// The source of one key's salts and seeds. Callers scrub the stack afterwards.
pub(crate) struct Hedge {
    key_digest: Secret<[u8; 32]>,
    /// How often work was done ahead of a message.
    count: AtomicUsize,
}

impl Hedge {
    /// All zeros, for a place that will hold a key's hedge.
    #[allow(clippy::declare_interior_mutable_const, reason = "it is only ever moved into place")]
    pub const BLANK: Self = Self { key_digest: Secret::blank([0; 32]), count: AtomicUsize::new(0) };

    /// This hedge, as it would be after `count` calls of [`Self::salt_and_seed_ahead`].
    #[allow(dead_code, reason = "only tokens with no allocator need it")]
    pub fn counting_from(self, count: usize) -> Self {
        self.count.store(count, Relaxed);
        self
    }

    pub fn new<S: Simd>(simd: S, scheme: &str, private_key: &[u8]) -> Self {
        let mut key_digest = Secret::zeroed();
        *key_digest =
            Shake256::digest(simd, &[SAMPLER_VERSION, scheme.as_bytes(), &[0], private_key]);
        Self { key_digest, count: AtomicUsize::new(0) }
    }

    /// What every salt and seed of one purpose hashes first.
    fn prefix(&self, purpose: &[u8; 7]) -> [u8; 39] {
        let mut prefix = [0; _];
        prefix[..32].copy_from_slice(&*self.key_digest);
        prefix[32..].copy_from_slice(purpose);
        prefix
    }

    /// One permutation: the longest input is one byte short of the rate.
    fn derive<S: Simd, const N: usize>(
        &self,
        simd: S,
        purpose: &[u8; 7],
        randomness: &Salt,
        detail: &[u8],
    ) -> [u8; N] {
        Shake256::digest(simd, &[&self.prefix(purpose), randomness, detail])
    }

    /// The salt r. The specification draws it directly; a weak source could then choose it.
    pub fn salt<S: Simd>(&self, simd: S, randomness: &Salt) -> Salt {
        declassify(self.derive(simd, SALT, randomness, &[]), "the salt is sent")
    }

    /// The sampler's seed for the point that [`Self::salt`] and a message hash to.
    pub fn seed<S: Simd>(&self, simd: S, randomness: &Salt, point: &Fingerprint) -> Seed {
        self.derive(simd, SAMPLER, randomness, point)
    }

    /// [`Self::salt`] for up to [`MAX_LANES`] signatures, in vector lanes. The owner wipes `room`.
    pub fn salts<S: Simd>(
        &self,
        simd: S,
        randomness: &[Salt],
        room: &mut Outputs,
    ) -> [Salt; MAX_LANES] {
        let prefix = &self.prefix(SALT);
        let salts = digests(simd, randomness.len(), |i| [prefix, &randomness[i], &[]], room);
        declassify(salts, "the salts are sent")
    }

    /// [`Self::seed`], likewise.
    pub fn seeds<S: Simd>(
        &self,
        simd: S,
        randomness: &[Salt],
        points: &[Fingerprint],
        room: &mut Outputs,
    ) -> [Seed; MAX_LANES] {
        let prefix = &self.prefix(SAMPLER);
        digests(simd, randomness.len(), |i| [prefix, &randomness[i], &points[i]], room)
    }

    /// A salt and a seed for work that is done before the message is known. With no point to mix in,
    /// a counter keeps them apart while this key stays loaded. Loading it again starts the count again.
    pub fn salt_and_seed_ahead<S: Simd>(
        &self,
        simd: S,
        purpose: Purpose,
        randomness: &Salt,
    ) -> (Salt, Seed) {
        let purpose = match purpose {
            Purpose::Presignature => b"presign",
            Purpose::MaskedKey => b"token  ",
            // Whether or not the key is then stored.
            Purpose::SamplingKey => b"stored ",
        };
        #[cfg(target_has_atomic = "ptr")]
        let count = self.count.fetch_add(1, Relaxed) as u64;
        // Such a core has no threads to share a key between.
        #[cfg(not(target_has_atomic = "ptr"))]
        let count = {
            self.count.store(self.count.load(Relaxed).wrapping_add(1), Relaxed);
            self.count.load(Relaxed).wrapping_sub(1) as u64
        };
        let bytes: [u8; 72] = self.derive(simd, purpose, randomness, &count.to_le_bytes());
        let salt = core::array::from_fn(|i| bytes[32 + i]);
        (declassify(salt, "the salt is sent"), core::array::from_fn(|i| bytes[i]))
    }
}
