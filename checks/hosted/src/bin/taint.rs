//! Usage: `taint BACKEND ROUNDS [branch|index]`, under Valgrind or built with MemorySanitizer.
//!
//! Marks every seed, private key and random byte as secret, then makes, loads and uses keys of every
//! scheme. The tool reports any branch or address that depends on them. The last argument plants such
//! a leak, on a key that came out of the generator: it shows that the taint survives that far.

#![forbid(unsafe_code)]

use std::{convert::Infallible, hint::black_box};

use chacha20::ChaCha20Rng;
use lanner::{
    Family, Scheme, SigningKey, algorand,
    batch::{self, Threads},
    embedded::falcon512,
    online::StoredToken,
    rand_core::{SeedableRng, TryCryptoRng, TryRng, utils::next_word_via_fill},
    taint::mark_secret,
};

const MESSAGE: &[u8] = b"message";

struct SecretRng(ChaCha20Rng);

impl TryRng for SecretRng {
    type Error = Infallible;

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes).map(|()| mark_secret(bytes))
    }

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }
}

impl TryCryptoRng for SecretRng {}

fn exercise(scheme: Scheme, rng: &mut SecretRng) {
    let is_online = scheme.family() == Family::Online;
    let spec = scheme.with_uses(if is_online { 4 } else { 1 }).unwrap();
    let generated = SigningKey::generate_with_rng(spec, rng).unwrap();
    // Verification branches on all it reads, so this also shows that nothing secret is left in it.
    let verify =
        |signature: Vec<u8>| generated.verifying_key().verify(MESSAGE, &signature).unwrap();

    // All is secret but an online key's profile and number of uses.
    let mut bytes = generated.as_bytes().to_vec();
    mark_secret(&mut bytes[if is_online { 2 } else { 0 }..]);
    let key = SigningKey::from_bytes(scheme, &bytes).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    SigningKey::from_bytes(scheme, &bytes).unwrap_err();

    for presignature in [key.presign_with_rng(rng), key.presign_no_snapshots_with_rng(rng)] {
        let mut presignature = presignature.unwrap();
        while presignature.uses_left() > 0 {
            verify(presignature.sign(MESSAGE).unwrap());
        }
    }
    if is_online {
        let stored = StoredToken::generate_with_rng(&key, rng).unwrap().to_bytes();
        let token = StoredToken::from_bytes(scheme, &stored).unwrap();
        verify(token.signer_with_rng(rng).unwrap().chain(MESSAGE).finish().unwrap());
    } else {
        verify(key.sign_with_rng(rng, MESSAGE).unwrap());
        let batch =
            batch::sign_with_rng(rng, scheme.default_form(), &key, &[MESSAGE; 5], Threads::ONE);
        batch.unwrap().into_iter().for_each(verify);
    }
}

/// The reference's key generation, from a seed and from a mnemonic.
fn restore_accounts(rng: &mut SecretRng) {
    let mut seed = [0; 32];
    rng.try_fill_bytes(&mut seed).unwrap();
    let mut words = ("abandon ".repeat(24) + "invest").into_bytes();
    mark_secret(&mut words);
    for key in [SigningKey::from_seed(algorand::SCHEME, &seed), algorand::key_from_mnemonic(&words)]
    {
        algorand::address(key.unwrap().verifying_key()).unwrap();
    }
    algorand::key_from_mnemonic(&words[1..]).unwrap_err();
}

/// The signers that need no allocator.
fn exercise_embedded(rng: &mut SecretRng) {
    let (mut seed, mut private, mut public, mut signature) = ([0; 32], [0; _], [0; _], [0; _]);
    rng.try_fill_bytes(&mut seed).unwrap();
    falcon512::from_seed(&seed, &mut private, &mut public, &mut Default::default()).unwrap();
    let verify = |signature: &[u8]| lanner::verify(falcon512::SCHEME, &public, MESSAGE, signature);
    mark_secret(&mut private);
    let scratch = &mut falcon512::SignScratch::new();
    verify(falcon512::sign(rng, &private, MESSAGE, &mut signature, scratch).unwrap()).unwrap();
    let (mut key, scratch) = (Box::<falcon512::PreparedKey>::default(), &mut Default::default());
    key.load(&private, scratch).unwrap();
    verify(key.sign(rng, MESSAGE, &mut signature, scratch).unwrap()).unwrap();
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    assert_eq!(lanner::backend().unwrap().name(), arguments[1]);
    let rng = &mut SecretRng(ChaCha20Rng::from_seed([0; 32]));
    for _ in 0..arguments[2].parse().unwrap() {
        Scheme::ALL.into_iter().for_each(|scheme| exercise(scheme, rng));
        restore_accounts(rng);
        exercise_embedded(rng);
    }

    if let Some(leak) = arguments.get(3) {
        let secret =
            SigningKey::generate_with_rng(Scheme::Falcon512, rng).unwrap().as_bytes()[1000];
        match &**leak {
            "branch" if secret & 1 == 0 => println!(),
            "index" => _ = black_box(black_box(&[0u8; 256])[usize::from(secret)]),
            _ => {}
        }
    }
}
