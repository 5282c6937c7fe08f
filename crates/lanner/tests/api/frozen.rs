//! What no release, back end or platform may change.

use lanner::{Scheme, SigningKey, VerifyingKey, online::StoredToken};

use crate::{
    digest::{FROZEN, digest},
    support::{is_online, on_every_backend},
};

/// What the signatures in `fixtures/v1` sign, and the seed of its keys.
const MESSAGE: &[u8] = b"Lanner fixture";
const SEED: &[u8; 32] = b"the seed of Lanner's v1 fixtures";

fn fixture(scheme: Scheme, kind: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/v1/{scheme}.{kind}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn one_digest_of_keys_signatures_and_verdicts_on_every_back_end() {
    on_every_backend(|| assert_eq!(hex::encode(digest()), FROZEN));
}

#[test]
fn a_seed_gives_the_same_key_for_ever() {
    on_every_backend(|| {
        for scheme in Scheme::ALL {
            let spec = scheme.with_uses(if is_online(scheme) { 3 } else { 1 }).unwrap();
            let key = SigningKey::from_seed(spec, SEED).unwrap();
            assert_eq!(key.as_bytes(), fixture(scheme, "private"), "{scheme}");
            assert_eq!(key.verifying_key().as_bytes(), fixture(scheme, "public"), "{scheme}");
        }
    });
}

#[test]
fn stored_keys_signatures_and_tokens_still_open() {
    for scheme in Scheme::ALL {
        let public = VerifyingKey::from_bytes(scheme, &fixture(scheme, "public")).unwrap();
        public.verify(MESSAGE, &fixture(scheme, "signature")).unwrap();

        let key = SigningKey::from_bytes(scheme, &fixture(scheme, "private")).unwrap();
        public.verify(b"new", &key.sign(b"new").unwrap()).unwrap();

        if is_online(scheme) {
            let token = StoredToken::from_bytes(scheme, &fixture(scheme, "token")).unwrap();
            assert_eq!(*token.to_bytes(), fixture(scheme, "token"));
            public
                .verify(b"new", &token.signer().unwrap().chain(b"new").finish().unwrap())
                .unwrap();
        }
    }
}
