//! Algorand's vectors, with the digests of their centres and quotients. The Cortex-M4 runs this too.

extern crate alloc;

use alloc::{string::String, vec::Vec};

use lanner::{Error, Form, Scheme, SigningKey, algorand::SCHEME, forms, pinning};
use sha2::{Digest, Sha256};

include!(concat!(env!("OUT_DIR"), "/algorand.rs"));

fn bytes(digits: &str) -> Vec<u8> {
    hex::decode(digits).unwrap()
}

/// Adding zero turns -0 into +0.
fn digest_of(values: &[f64]) -> String {
    let hash = values.iter().fold(Sha256::new(), |it, x| it.chain_update((x + 0.0).to_le_bytes()));
    hex::encode(hash.finalize())
}

/// Keys are slow under emulation, so a quick check takes one in every `stride` of them.
pub fn check(stride: usize, print: impl Fn(&str)) {
    if SIGNATURES.is_empty() {
        return print("SKIPPED: Algorand's vectors need ../shared\n");
    }
    for &(logn, seed, key_digest, quotients_digest) in KEYS.iter().step_by(stride) {
        let scheme = if logn == 10 { SCHEME } else { Scheme::Falcon512 };
        let (key, quotients) = pinning::algorand::quotients(scheme, &bytes(seed)).unwrap();
        assert_eq!(digest_of(&quotients), quotients_digest, "seed {seed}");
        assert_eq!(hex::encode(Sha256::digest(key)), key_digest);
    }
    for &(key, message, signature, centres_digest) in SIGNATURES {
        let (key, message) = (bytes(key), bytes(message));
        assert_eq!(digest_of(&pinning::algorand::centres(&key, &message).unwrap()), centres_digest);
        let rng =
            &mut <chacha20::ChaCha20Rng as lanner::rand_core::SeedableRng>::from_seed([0; 32]);
        let key = SigningKey::from_bytes(SCHEME, &key).unwrap();
        assert_eq!(key.sign_with_rng(rng, &message).unwrap(), bytes(signature));
    }
    for &(key, form, message, signature, is_valid) in VERDICTS {
        let (signature, is_compressed) = (bytes(signature), form == "compressed");
        let compressed = match forms::detect(SCHEME, &signature) {
            _ if is_compressed => Ok(signature),
            Ok(Form::ConstantTime) => forms::convert(SCHEME, &signature, Form::Compressed),
            _ => Err(Error::UnknownForm),
        };
        let verdict =
            compressed.and_then(|it| lanner::verify(SCHEME, &bytes(key), &bytes(message), &it));
        assert_eq!(verdict.is_ok(), is_valid);
    }
}
