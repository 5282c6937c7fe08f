//! Lanner's operations as cases, through the public API.

use lanner::{
    Scheme, SigningKey, VerifyingKey,
    batch::{self, Item, Key, Threads},
    online::Presignature,
};

use crate::measure::{Case, message};

/// Signed messages, and the keys that signed them in turn.
pub struct Corpus {
    pub scheme: Scheme,
    pub keys: Vec<VerifyingKey>,
    /// The same keys as raw bytes, apart in memory from the prepared ones.
    pub raw_keys: Vec<Vec<u8>>,
    pub messages: Vec<Vec<u8>>,
    pub signatures: Vec<Vec<u8>>,
}

impl Corpus {
    /// `count` messages of the lengths that `length` gives, under `keys` keys.
    pub fn new(scheme: Scheme, keys: usize, count: usize, length: impl Fn(usize) -> usize) -> Self {
        let messages: Vec<_> = (0..count).map(|i| message(i, length(i))).collect();
        let mut signatures = vec![Vec::new(); count];
        let keys: Vec<_> = (0..keys)
            .map(|first| {
                let key = SigningKey::generate(scheme).unwrap();
                for i in (first..count).step_by(keys) {
                    signatures[i] = key.sign(&messages[i]).unwrap();
                }
                key.verifying_key().clone()
            })
            .collect();
        let raw_keys = keys.iter().map(|key| key.as_bytes().to_vec()).collect();
        Self { scheme, keys, raw_keys, messages, signatures }
    }

    pub fn item(&self, index: usize, prepared: bool) -> Item<'_> {
        let index = index % self.messages.len();
        let key = match (prepared, index % self.keys.len()) {
            (true, key) => Key::Prepared(&self.keys[key]),
            (false, key) => Key::Encoded(self.scheme, &self.raw_keys[key]),
        };
        Item { key, message: &self.messages[index], signature: &self.signatures[index] }
    }

    /// Single verifications, which must all give this verdict.
    pub fn verify(&self, calls: usize, prepared: bool, valid: bool) -> Case<'_> {
        let verify = |Item { key, message, signature }| match key {
            Key::Prepared(key) => key.verify(message, signature),
            Key::Encoded(scheme, key) => lanner::verify(scheme, key, message, signature),
        };
        Case::new(
            calls,
            move |i| self.item(i, prepared),
            verify,
            move |_, verdict| verdict.is_ok() == valid,
        )
    }

    /// Batches of `size` items with raw keys, timed for each item.
    pub fn verify_batch(&self, calls: usize, size: usize, threads: Threads) -> Case<'_> {
        Case::new(
            calls,
            move |i| (i * size..(i + 1) * size).map(|i| self.item(i, false)).collect::<Vec<_>>(),
            move |items| (batch::verify(&items, threads).unwrap(), items),
            move |_, (verdicts, _)| verdicts.len() == size && verdicts.iter().all(Result::is_ok),
        )
        .per_item(size)
    }
}

pub fn generate(scheme: Scheme, calls: usize) -> Case<'static> {
    let works = |i, key: SigningKey| {
        // Signing under an online key would cost another key generation.
        key.scheme().family() == lanner::Family::Online
            || is_signature(&key, i, 32, &key.sign(&message(i, 32)).unwrap())
    };
    Case::new(calls, |_| (), move |()| SigningKey::generate(scheme).unwrap(), works)
}

fn is_signature(key: &SigningKey, index: usize, length: usize, signature: &[u8]) -> bool {
    key.verifying_key().verify(&message(index, length), signature).is_ok()
}

/// Signing messages of one length by `sign`, with whatever `prepare` makes ahead.
pub fn signing<'a, T>(
    key: &'a SigningKey,
    calls: usize,
    length: usize,
    prepare: impl Fn() -> T + 'a,
    sign: impl Fn(T, &[u8]) -> lanner::Result<Vec<u8>> + 'a,
) -> Case<'a> {
    Case::new(
        calls,
        move |i| (prepare(), message(i, length)),
        move |(prepared, message)| (sign(prepared, &message).unwrap(), message),
        |_, (signature, message)| key.verifying_key().verify(&message, &signature).is_ok(),
    )
}

pub fn sign_prepared(key: &SigningKey, calls: usize, length: usize) -> Case<'_> {
    signing(key, calls, length, || (), |(), message| key.sign(message))
}

pub fn sign_encoded(key: &SigningKey, calls: usize) -> Case<'_> {
    signing(
        key,
        calls,
        32,
        || (),
        |(), message| lanner::sign(key.scheme(), key.as_bytes(), message),
    )
}

/// A way of working ahead: `SigningKey::presign` or `presign_no_snapshots`.
pub type Mode = fn(&SigningKey) -> lanner::Result<Presignature>;

/// The online phase, wiping included.
pub fn sign_presigned(key: &SigningKey, mode: Mode, calls: usize) -> Case<'_> {
    signing(key, calls, 32, move || mode(key).unwrap(), |mut ahead, message| ahead.sign(message))
}

/// The offline phase.
pub fn presign(key: &SigningKey, mode: Mode, calls: usize) -> Case<'_> {
    let works = |i, mut ahead: Presignature| {
        is_signature(key, i, 32, &ahead.sign(&message(i, 32)).unwrap())
    };
    Case::new(calls, |_| (), move |()| mode(key).unwrap(), works)
}

/// Batches of `size` messages, timed for each. The keys take turns.
pub fn sign_batch(keys: &[SigningKey], calls: usize, size: usize, threads: Threads) -> Case<'_> {
    let key = |i: usize| &keys[i % keys.len()];
    Case::new(
        calls,
        move |i| (key(i), (i * size..(i + 1) * size).map(|i| message(i, 32)).collect::<Vec<_>>()),
        move |(key, messages)| (batch::sign(key, &messages, threads).unwrap(), messages),
        move |i, (signatures, _)| {
            (0..size).all(|j| is_signature(key(i), i * size + j, 32, &signatures[j]))
        },
    )
    .per_item(size)
}

/// Batches of `size` keys, timed for each.
pub fn generate_batch(
    scheme: Scheme,
    calls: usize,
    size: usize,
    threads: Threads,
) -> Case<'static> {
    let distinct = move |_, keys: Vec<SigningKey>| {
        keys.iter().map(SigningKey::verifying_key).collect::<std::collections::HashSet<_>>().len()
            == size
    };
    Case::new(calls, |_| (), move |()| batch::generate(scheme, size, threads).unwrap(), distinct)
        .per_item(size)
}
