//! Usage: `repeat OPERATION COUNT`. Repeats an operation of Falcon-512, for counting instructions.

#![forbid(unsafe_code)]

use chacha20::ChaCha20Rng;
use lanner::{Scheme::Falcon512, SigningKey, rand_core::SeedableRng};

fn main() {
    let [_, operation, count] = std::env::args().collect::<Vec<_>>().try_into().unwrap();
    let private = include_bytes!("../../../../crates/lanner/tests/fixtures/v1/falcon-512.private");
    let key = SigningKey::from_bytes(Falcon512, private).unwrap();
    let rng = &mut ChaCha20Rng::from_seed([0; 32]);
    let (public, signature) =
        (key.verifying_key().as_bytes(), key.sign_with_rng(rng, b"").unwrap());
    for _ in 0..count.parse().unwrap() {
        match &*operation {
            "generate" => drop(SigningKey::generate_with_rng(Falcon512, rng).unwrap()),
            "load" => drop(SigningKey::from_bytes(Falcon512, private).unwrap()),
            "sign" => drop(key.sign_with_rng(rng, b"").unwrap()),
            "verify" => lanner::verify(Falcon512, public, b"", &signature).unwrap(),
            _ => panic!("unknown operation"),
        }
    }
}
