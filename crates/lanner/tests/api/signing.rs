//! Streams, random sources that repeat or fail, and what keys show of themselves.

use std::{collections::HashSet, fmt, io};

use lanner::{
    Error, Form, Scheme, Signer, SigningKey, Verifier, VerifyingKey,
    batch::{self, Threads},
    falcon512, forms,
    online::{CertifiedKey, Pool, Presignature, StoredToken},
    rand_core::{TryCryptoRng, TryRng},
};

use crate::{
    model::{Dice, Stuck},
    support::{key_of, keys, on_every_backend, online_keys, plain_keys, verdict},
};

fn reloaded(key: &SigningKey) -> SigningKey {
    SigningKey::from_bytes(key.scheme(), key.as_bytes()).unwrap()
}

/// The salt of the part that covers the message.
fn salt(scheme: Scheme, signature: &[u8]) -> Vec<u8> {
    lanner::online::few_time_part(scheme, signature).unwrap_or(signature)[1..41].to_vec()
}

#[test]
fn any_chunking_of_a_stream_gives_the_same_signature_and_verdict() {
    let mut dice = Dice::new(0);
    on_every_backend(|| {
        for key in keys() {
            for length in [0, 96, 1000] {
                let message = dice.bytes(length);
                let whole = reloaded(key).sign_with_rng(&mut Stuck(0), &message).unwrap();
                let mut signer = reloaded(key).signer_with_rng(&mut Stuck(0)).unwrap();
                let mut verifier = key.verifying_key().verifier(&whole).unwrap();
                let mut rest = &message[..];
                while !rest.is_empty() {
                    let size = dice.pick(&[0, 1, 7, 95, 96, 97, 136, 300]).min(rest.len());
                    let piece = rest.split_off(..size).unwrap();
                    signer.update(piece);
                    verifier.update(piece);
                }
                assert_eq!(signer.finish().unwrap(), whole);
                verifier.finish().unwrap();
            }
        }
    });
}

#[test]
fn streams_are_writers() {
    let (key, message) = (key_of(Scheme::Falcon512), Dice::new(0).bytes(100_000));
    let mut signer = key.signer().unwrap();
    io::copy(&mut &message[..], &mut signer).unwrap();
    let signature = signer.finish().unwrap();
    verdict(key.verifying_key(), &message, &signature).unwrap();
    for skipped in [0, 1] {
        let mut verifier = key.verifying_key().verifier(&signature).unwrap();
        io::copy(&mut &message[skipped..], &mut verifier).unwrap();
        assert_eq!(verifier.finish().is_ok(), skipped == 0);
    }
}

/// Two different answers for one salt and message would give away the key.
#[test]
fn a_repeating_source_gives_the_same_signature_or_an_unrelated_one() {
    for key in plain_keys() {
        let coefficients = |key: &SigningKey, form, message: &[u8]| {
            let signature =
                key.signer_with_rng(&mut Stuck(0)).unwrap().chain(message).finish_as(form).unwrap();
            forms::signature_coefficients(key.scheme(), &signature).unwrap()
        };
        let first = coefficients(key, Form::Padded, b"first");
        assert_eq!(coefficients(&reloaded(key), key.scheme().default_form(), b"first"), first);

        // With the same draws, SOLMAE's samples for two messages would be strongly correlated.
        let second = coefficients(key, Form::Padded, b"second");
        assert!(are_uncorrelated(&first, &second), "{}", key.scheme());
    }
}

fn are_uncorrelated(a: &[i16], b: &[i16]) -> bool {
    let dot = |a: &[i16], b: &[i16]| {
        a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>()
    };
    dot(a, b).abs() < 0.2 * (dot(a, a) * dot(b, b)).sqrt()
}

/// Signatures behind one mask would have a correlation of at least 0.6.
#[test]
fn each_use_of_a_token_has_its_own_mask_even_if_the_source_repeats() {
    for scheme in online_keys().map(SigningKey::scheme) {
        let key = SigningKey::from_seed(scheme.with_uses(8).unwrap(), &[0; 32]).unwrap();
        let mut token = key.presign_no_snapshots_with_rng(&mut Stuck(0)).unwrap();
        let halves = [(); 8]
            .map(|()| forms::signature_coefficients(scheme, &token.sign(b"").unwrap()).unwrap());
        assert!(
            (0..8).all(|i| halves[..i].iter().all(|other| are_uncorrelated(&halves[i], other)))
        );
    }
}

#[test]
fn salts_differ_between_keys_schemes_sources_and_ways_of_signing() {
    let as_falcon = SigningKey::from_bytes(Scheme::Falcon512, key_of(Scheme::Solmae512).as_bytes());
    let mut salts = HashSet::new();
    for key in keys().iter().chain([&as_falcon.unwrap()]) {
        let mut signatures = vec![key.sign(b""), key.sign(b"")];
        for word in [0, 1] {
            signatures.push(key.sign_with_rng(&mut Stuck(word), b""));
            // Loading the key again resets its counter, so only the system's randomness differs.
            let key = SigningKey::from_bytes(key.scheme(), key.as_bytes()).unwrap();
            signatures.push(key.presign_no_snapshots_with_rng(&mut Stuck(0)).unwrap().sign(b""));
        }
        for signature in signatures {
            assert!(salts.insert(salt(key.scheme(), &signature.unwrap())), "{}", key.scheme());
        }
    }
}

#[test]
fn a_repeating_source_never_repeats_a_few_time_key() {
    for key in online_keys() {
        let mut few_time_keys = HashSet::new();
        for _ in 0..2 {
            let stored = StoredToken::generate_with_rng(key, &mut Stuck(0)).unwrap();
            let token = key.presign_with_rng(&mut Stuck(0)).unwrap().signer();
            for signer in [stored.signer(), token, key.signer_with_rng(&mut Stuck(0))] {
                let signature = signer.unwrap().finish().unwrap();
                verdict(key.verifying_key(), b"", &signature).unwrap();
                assert!(few_time_keys.insert(signature[..key.scheme().public_key_len()].to_vec()));
            }
        }
    }
}

struct Failing;

impl TryRng for Failing {
    type Error = fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, fmt::Error> {
        Err(fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, fmt::Error> {
        Err(fmt::Error)
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), fmt::Error> {
        Err(fmt::Error)
    }
}

impl TryCryptoRng for Failing {}

#[test]
fn a_failing_source_is_an_error() {
    let key = key_of(Scheme::OnlineFalcon512);
    let errors = [
        SigningKey::generate_with_rng(key.scheme(), &mut Failing).err(),
        key.sign_with_rng(&mut Failing, b"").err(),
        key.presign_with_rng(&mut Failing).err(),
        key.presign_no_snapshots_with_rng(&mut Failing).err(),
        StoredToken::generate_with_rng(key, &mut Failing).err(),
        StoredToken::generate(key).unwrap().signer_with_rng(&mut Failing).err(),
        batch::sign_with_rng(&mut Failing, Form::Padded, key, &[b""], Threads::ALL).err(),
    ];
    assert_eq!(errors, [Some(Error::Randomness); 7]);
}

#[test]
fn debug_output_names_the_scheme_and_no_secret() {
    let key = key_of(Scheme::OnlineFalcon512);
    let (token, stored) = (key.presign().unwrap(), StoredToken::generate(key).unwrap());
    let typed = falcon512::SigningKey::from_seed(&[0; 32]).unwrap();
    let (signer, pool) = (key.signer().unwrap(), Pool::new(key, 1).unwrap());
    let holders: [&dyn fmt::Debug; 6] = [key, &token, &stored, &typed, &signer, &pool];
    for text in holders.map(|holder| format!("{holder:?}").replace("Falcon512", "SCHEME")) {
        // One digit is a count of uses or of prepared signatures.
        let digits = text.chars().filter(char::is_ascii_digit).count();
        assert!(text.contains("SCHEME") && digits <= 1 && text.len() < 120, "{text}");
    }
}

#[test]
fn threads_share_one_key() {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<(SigningKey, VerifyingKey, Signer, Verifier)>();
    is_shared::<(Presignature, StoredToken, CertifiedKey, Pool)>();

    let key = key_of(Scheme::Falcon512);
    let expected = key.sign_with_rng(&mut Stuck(0), b"").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                (0..50).for_each(|_| {
                    assert_eq!(key.sign_with_rng(&mut Stuck(0), b"").unwrap(), expected)
                })
            });
        }
    });
}
