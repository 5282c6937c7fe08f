//! The digest of centres and widths, and the signatures that it is taken over.

use core::convert::Infallible;

use rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill};

use crate::{
    Family, Result, Scheme, SigningKey,
    batch::{self, Threads},
    online::Presignature,
    signing::hedge::{self, PINNED_CENTRES},
};

/// Enough for a batch to walk the tree abreast.
pub(super) const MESSAGES: [&[u8]; 5] = [b"", b"a", b"ab", b"abc", b"abcd"];

/// A way of signing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    /// One message at a time.
    Single,
    /// One batch.
    Batch,
    /// Presignatures or tokens of the default kind.
    Presigned,
    /// Those of `no_snapshots`.
    NoSnapshots,
}

impl Path {
    pub(super) const ALL: [Self; 4] =
        [Self::Single, Self::Batch, Self::Presigned, Self::NoSnapshots];
}

/// A digest that is not the pinned one.
#[derive(Debug)]
#[allow(missing_docs, dead_code, reason = "it is only printed")]
pub struct Mismatch {
    pub scheme: Scheme,
    pub path: Path,
    pub found: u64,
}

/// Checks the digest of every scheme on every path, on the back end in use.
///
/// # Errors
/// The first that differs.
pub fn check() -> Result<(), Mismatch> {
    let mut cases = Scheme::ALL.into_iter().flat_map(|scheme| Path::ALL.map(|path| (scheme, path)));
    cases.try_for_each(|(scheme, path)| check_one(scheme, path))?;
    super::embedded::check()
}

pub(super) fn check_one(scheme: Scheme, path: Path) -> Result<(), Mismatch> {
    compare(scheme, path, digest(scheme, path).expect("signing failed"))
}

pub(super) fn compare(scheme: Scheme, path: Path, found: u64) -> Result<(), Mismatch> {
    let pinned = PINNED_CENTRES.iter().find(|(name, _)| *name == scheme.name());
    let pinned = pinned.map(|(_, digests)| digests[usize::from(path == Path::NoSnapshots)]);
    if pinned == Some(found) { Ok(()) } else { Err(Mismatch { scheme, path, found }) }
}

/// [`SigningKey::presign_no_snapshots_with_rng`] without the operating system's randomness.
///
/// # Errors
/// [`Error::Randomness`](crate::Error::Randomness).
pub fn presign_repeatably(key: &SigningKey, rng: &mut impl TryCryptoRng) -> Result<Presignature> {
    Presignature::drawn_ahead(key, &hedge::draw(rng)?)
}

fn digest(scheme: Scheme, path: Path) -> Result<u64> {
    let (key, rng) = (&SigningKey::from_seed(scheme, &[0; 32])?, &mut Counter(0));
    // An online key makes a key for each signature, which is slow in emulation.
    let messages = if scheme.profile().is_some() { &MESSAGES[..1] } else { &MESSAGES };
    // A deterministic signer tests itself when it first starts, which must not count.
    if scheme.family() == Family::Deterministic {
        drop(key.signer_with_rng(rng)?);
    }
    sum::replace(Some(0));
    if path == Path::Batch {
        batch::sign_with_rng(rng, scheme.default_form(), key, messages, Threads::ONE)?;
    }
    for message in messages {
        match path {
            Path::Single => key.sign_with_rng(rng, message)?,
            Path::Batch => break,
            Path::Presigned => key.presign_with_rng(rng)?.sign(message)?,
            Path::NoSnapshots => presign_repeatably(key, rng)?.sign(message)?,
        };
    }
    Ok(sum::replace(None).unwrap_or_default())
}

/// Adds a hash of these values to the digest, if one is being taken. A sum ignores order, so a batch
/// gives what its signatures give alone. It need only catch accidents.
#[inline(never)]
pub(super) fn add(values: &mut dyn Iterator<Item = f64>) {
    if let Some(sum) = sum::replace(None) {
        let hash = values.fold(0u64, |hash, value| {
            // An odd multiplier and a shift are each one-to-one, so one changed value always shows.
            let mixed = (hash ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            mixed ^ mixed >> 29
        });
        sum::replace(Some(sum.wrapping_add(hash)));
    }
}

/// The digest that is being taken.
pub(super) mod sum {
    #[cfg(feature = "std")]
    pub fn replace(sum: Option<u64>) -> Option<u64> {
        std::thread_local!(static SUM: core::cell::Cell<Option<u64>> = Default::default());
        SUM.replace(sum)
    }

    /// The checks without `std` have one thread, and no atomics of 64 bits.
    #[cfg(not(feature = "std"))]
    pub fn replace(sum: Option<u64>) -> Option<u64> {
        use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
        static WORDS: [AtomicU32; 3] = [const { AtomicU32::new(0) }; 3];
        let new = sum.map_or([0; 3], |sum| [1, sum as u32, (sum >> 32) as u32]);
        let [is_some, low, high] = [0, 1, 2].map(|i| u64::from(WORDS[i].swap(new[i], Relaxed)));
        (is_some == 1).then_some(high << 32 | low)
    }
}

/// A random source whose bytes count up.
pub(super) struct Counter(pub u8);

impl TryRng for Counter {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill_with(|| {
            self.0 = self.0.wrapping_add(1);
            self.0
        });
        Ok(())
    }
}

impl TryCryptoRng for Counter {}
