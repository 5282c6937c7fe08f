//! What the topics share.

// Each test binary uses a part.
#![allow(dead_code)]

use std::{
    sync::{LazyLock, Mutex, PoisonError},
    time::{Duration, Instant},
};

use chacha20::ChaCha20Rng;
use lanner::{
    Backend, Error, Family, Form, Scheme, SignatureFault, SigningKey, VerifyingKey,
    online::{Pool, Presignature},
    rand_core::SeedableRng,
};

/// Runs `test` under each back end in turn. The choice is the whole process's, so such tests take
/// turns. The others run meanwhile on whichever is chosen, as all give the same results.
pub fn on_every_backend(mut test: impl FnMut()) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let before = lanner::backend().unwrap();
    for backend in Backend::available() {
        println!("back end: {backend}");
        lanner::set_backend(backend).unwrap();
        test();
    }
    lanner::set_backend(before).unwrap();
}

pub type Presign = fn(&SigningKey) -> lanner::Result<Presignature>;
pub type NewPool = fn(&SigningKey, usize) -> lanner::Result<Pool>;

/// The two ways of working ahead: the default, and `no_snapshots`.
pub const MODES: [(Presign, NewPool); 2] =
    [(SigningKey::presign, Pool::new), (SigningKey::presign_no_snapshots, Pool::new_no_snapshots)];

/// Each of these things, with each way of presigning.
pub fn in_each_mode<T: Copy>(
    things: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = (T, Presign)> {
    things.into_iter().flat_map(|thing| MODES.map(|(presign, _)| (thing, presign)))
}

/// The schemes whose signatures are random. Algorand's has tests of its own.
pub const RANDOMISED: [Scheme; 7] = *Scheme::ALL.first_chunk().unwrap();

/// One key of each of those schemes.
pub fn keys() -> &'static [SigningKey] {
    static KEYS: LazyLock<[SigningKey; RANDOMISED.len()]> =
        LazyLock::new(|| RANDOMISED.map(|scheme| SigningKey::from_seed(scheme, &[1; 32]).unwrap()));
    &*KEYS
}

pub fn key_of(scheme: Scheme) -> &'static SigningKey {
    keys().iter().find(|key| key.scheme() == scheme).unwrap()
}

pub fn is_online(scheme: Scheme) -> bool {
    scheme.family() == Family::Online
}

pub fn online_keys() -> impl Iterator<Item = &'static SigningKey> {
    keys().iter().filter(|key| is_online(key.scheme()))
}

/// The keys of Falcon and SOLMAE.
pub fn plain_keys() -> impl Iterator<Item = &'static SigningKey> {
    keys().iter().filter(|key| !is_online(key.scheme()))
}

/// A seeded signature, the same whatever the key has signed before.
pub fn signature_by(key: &SigningKey, form: Form, message: &[u8]) -> Vec<u8> {
    let key = SigningKey::from_bytes(key.scheme(), key.as_bytes()).unwrap();
    let signer = key.signer_with_rng(&mut ChaCha20Rng::from_seed([0; 32])).unwrap();
    signer.chain(message).finish_as(form).unwrap()
}

/// The verdict of every way of verifying one signature, which must agree.
#[track_caller]
pub fn verdict(key: &VerifyingKey, message: &[u8], signature: &[u8]) -> Result<(), SignatureFault> {
    let verdict = key.verify(message, signature);
    assert_eq!(lanner::verify(key.scheme(), key.as_bytes(), message, signature), verdict);
    let streamed = key.verifier(signature).and_then(|mut verifier| {
        verifier.update(message);
        verifier.finish()
    });
    assert_eq!(streamed, verdict);
    verdict.map_err(|error| match error {
        Error::InvalidSignature(fault) => fault,
        _ => panic!("not a verdict: {error}"),
    })
}

/// Waits until a background thread has filled the pool this far.
pub fn wait_for(pool: &Pool, ready: usize) {
    let start = Instant::now();
    while pool.ready() < ready {
        assert!(start.elapsed().as_secs() < 60, "the pool stays at {}", pool.ready());
        std::thread::sleep(Duration::from_millis(1));
    }
}
