//! Presignatures, tokens in memory and in storage, and remembered certificates.

use std::collections::HashSet;

use lanner::{
    Error, Family, Form, KeyFault, Scheme, SignatureFault, SigningKey, VerifyingKey, forms,
    online::{CertifiedKey, StoredToken, few_time_part},
};

use crate::{
    model::{Dice, flipped, resized},
    support::{
        in_each_mode, is_online, key_of, keys, online_keys, plain_keys, signature_by, verdict,
    },
};

const MESSAGE: &[u8] = b"message";

/// The bytes before the few-time signature.
fn head_len(scheme: Scheme) -> usize {
    scheme.public_key_len() + if scheme.degree() == 512 { 666 } else { 1280 }
}

#[test]
fn work_done_ahead_signs_as_often_as_its_key_says_and_no_more() {
    for (scheme, presign) in in_each_mode(crate::support::RANDOMISED) {
        for uses in if is_online(scheme) { &[1, 2, 8][..] } else { &[1] } {
            let key = SigningKey::from_seed(scheme.with_uses(*uses).unwrap(), &[2; 32]).unwrap();
            let (mut ahead, public) = (presign(&key).unwrap(), key.verifying_key().clone());
            drop(key);
            assert_eq!(ahead.scheme(), scheme);
            let mut signatures = HashSet::new();
            for left in (1..=*uses).rev() {
                if scheme.family() != Family::Falcon {
                    assert_eq!(
                        ahead.sign_as(Form::Compressed, MESSAGE),
                        Err(Error::UnsupportedForm(scheme))
                    );
                }
                assert_eq!(ahead.uses_left(), left);
                let signature =
                    ahead.signer().unwrap().chain(b"mess").chain(b"age").finish().unwrap();
                public.verify_as(scheme.default_form(), MESSAGE, &signature).unwrap();
                assert!(signatures.insert(signature));
            }
            assert_eq!(ahead.sign(MESSAGE), Err(Error::Exhausted));
            assert_eq!(ahead.signer().err(), Some(Error::Exhausted));
        }
    }
}

#[test]
fn an_abandoned_signer_has_spent_its_use() {
    for (key, presign) in in_each_mode(keys()) {
        let mut ahead = presign(key).unwrap();
        drop(ahead.signer().unwrap().chain(MESSAGE));
        assert_eq!(ahead.sign(MESSAGE), Err(Error::Exhausted));
    }
}

#[test]
fn a_presignature_signs_in_every_form() {
    let key = key_of(Scheme::Falcon512);
    for (form, presign) in in_each_mode(Form::ALL) {
        let signature = presign(key).unwrap().sign_as(form, MESSAGE).unwrap();
        assert_eq!(forms::convert(key.scheme(), &signature, form).unwrap(), signature);
        let padded = forms::convert(key.scheme(), &signature, Form::Padded).unwrap();
        verdict(key.verifying_key(), MESSAGE, &padded).unwrap();
    }
}

#[test]
fn a_changed_byte_in_any_field_is_refused() {
    let mut dice = Dice::new(0);
    for key in online_keys() {
        let (scheme, public) = (key.scheme(), key.verifying_key());
        let signature = key.presign().unwrap().sign(MESSAGE).unwrap();
        let certified = CertifiedKey::new(public, &signature).unwrap();
        for byte in 0..signature.len() {
            let altered = flipped(&signature, 8 * byte + dice.below(8));
            let Err(Error::InvalidSignature(fault)) = public.verify(MESSAGE, &altered) else {
                panic!("{scheme}: byte {byte} goes unnoticed");
            };
            assert_eq!(fault == SignatureFault::Certificate, (2..head_len(scheme)).contains(&byte));
            assert!(certified.verify(MESSAGE, &altered).is_err());
        }
    }
}

#[test]
fn parts_of_different_signatures_do_not_combine() {
    for key in online_keys() {
        let scheme = key.scheme();
        let stranger = SigningKey::from_seed(scheme, &[3; 32]).unwrap();
        let [first, second, foreign] = [key, key, &stranger].map(|key| key.sign(MESSAGE).unwrap());
        let fault = |few_time_key: &[u8], certificate: &[u8], few_time: &[u8]| {
            let (a, b) = (scheme.public_key_len(), head_len(scheme));
            let signature = [&few_time_key[..a], &certificate[a..b], &few_time[b..]].concat();
            verdict(key.verifying_key(), MESSAGE, &signature).err()
        };
        assert_eq!(fault(&first, &first, &first), None);
        assert_eq!(fault(&foreign, &foreign, &foreign), Some(SignatureFault::Certificate));
        assert_eq!(fault(&first, &foreign, &first), Some(SignatureFault::Certificate));
        assert_eq!(fault(&first, &second, &first), Some(SignatureFault::Certificate));
        assert_eq!(fault(&first, &first, &second), Some(SignatureFault::Mismatch));
    }
}

#[test]
fn the_certificate_binds_the_profile_and_the_number_of_uses() {
    let key = key_of(Scheme::OnlineFalcon512);
    let signature = signature_by(key, Form::Padded, MESSAGE);
    for (scheme, prefix, [expected, found]) in [
        (Scheme::OnlineFalcon512, [1, 2], [2, 1]),
        (Scheme::OnlineFalcon512Roundoff, [3, 1], [3, 1]),
    ] {
        let relabelled = |bytes: &[u8]| [&prefix, &bytes[2..]].concat();
        let public =
            VerifyingKey::from_bytes(scheme, &relabelled(key.verifying_key().as_bytes())).unwrap();
        assert_eq!(
            verdict(&public, MESSAGE, &signature),
            Err(SignatureFault::Header { expected, found })
        );
        let signature = resized(&relabelled(&signature), scheme.signature_len());
        assert_eq!(verdict(&public, MESSAGE, &signature), Err(SignatureFault::Certificate));
    }
}

#[test]
fn a_certified_key_takes_the_signatures_of_its_own_token_alone() {
    for (scheme, presign) in in_each_mode(online_keys().map(SigningKey::scheme)) {
        let key = SigningKey::from_seed(scheme.with_uses(2).unwrap(), &[2; 32]).unwrap();
        let (mut token, other) = (presign(&key).unwrap(), key.sign(MESSAGE).unwrap());
        let certified =
            CertifiedKey::new(key.verifying_key(), &token.sign(b"first").unwrap()).unwrap();
        let verdict = |message: &[u8], signature: &[u8]| {
            let streamed = certified.verifier(signature).and_then(|mut verifier| {
                verifier.update(message);
                verifier.finish()
            });
            assert_eq!(certified.verify(message, signature), streamed);
            streamed
        };

        let whole = token.sign(MESSAGE).unwrap();
        let part = few_time_part(scheme, &whole).unwrap();
        assert_eq!(part, &whole[head_len(scheme)..]);
        assert!(certified.matches(&whole) && !certified.matches(&other));
        for signature in [&whole[..], part] {
            assert_eq!(verdict(b"another", signature), Err(SignatureFault::Mismatch.into()));
            for length in 0..whole.len() + 70 {
                assert_eq!(
                    verdict(MESSAGE, &resized(signature, length)).is_ok(),
                    length == signature.len()
                );
            }
        }
        assert_eq!(verdict(MESSAGE, &other), Err(SignatureFault::Certificate.into()));
        assert_eq!(
            verdict(MESSAGE, few_time_part(scheme, &other).unwrap()),
            Err(SignatureFault::Mismatch.into())
        );

        for length in 0..whole.len() + 70 {
            let refusal = CertifiedKey::new(key.verifying_key(), &resized(&whole, length)).err();
            assert_eq!(
                refusal,
                (length != whole.len()).then_some(SignatureFault::Length(length).into())
            );
        }
        let stranger = SigningKey::from_seed(scheme.with_uses(2).unwrap(), &[3; 32]).unwrap();
        let refusal = CertifiedKey::new(stranger.verifying_key(), &whole).unwrap_err();
        assert_eq!(refusal, SignatureFault::Certificate.into());
    }
}

#[test]
fn a_stored_token_signs_without_its_key_however_often_it_is_restored() {
    for key in online_keys() {
        let bytes = StoredToken::generate(key).unwrap().to_bytes();
        for message in (0..10).map(|byte| [byte]) {
            let token = StoredToken::from_bytes(key.scheme(), &bytes).unwrap();
            assert_eq!(token.scheme(), key.scheme());
            let signature = token.signer().unwrap().chain(&message).finish().unwrap();
            verdict(key.verifying_key(), &message, &signature).unwrap();
            assert!(bytes.starts_with(&signature[..head_len(key.scheme())]));
        }
        assert!(!bytes.windows(32).any(|window| key.as_bytes().ends_with(window)));
    }
}

#[test]
fn a_damaged_stored_token_is_refused() {
    for key in online_keys() {
        let scheme = key.scheme();
        let [bytes, other] = [(); 2].map(|()| StoredToken::generate(key).unwrap().to_bytes());
        let refusal = |scheme, bytes: &[u8]| StoredToken::from_bytes(scheme, bytes).err();
        let expected = bytes.len();
        for found in (0..expected + 70).filter(|&found| found != expected) {
            let fault = KeyFault::Length { expected, found };
            assert_eq!(
                refusal(scheme, &resized(&bytes, found)),
                Some(Error::InvalidPrivateKey(fault))
            );
        }
        let mixed = [&bytes[..head_len(scheme)], &other[head_len(scheme)..]].concat();
        assert_eq!(refusal(scheme, &mixed), Some(Error::InvalidPrivateKey(KeyFault::Mismatch)));
        // The certificate can be checked only with the long-term key.
        for byte in (0..scheme.public_key_len()).chain(head_len(scheme)..expected).step_by(13) {
            assert!(
                refusal(scheme, &flipped(&bytes, 8 * byte + byte % 8)).is_some(),
                "byte {byte}"
            );
        }
        for other in Scheme::ALL.into_iter().filter(|&other| other != scheme) {
            assert!(refusal(other, &bytes).is_some());
        }
    }
}

#[test]
fn plain_schemes_have_no_tokens() {
    for key in plain_keys() {
        let (scheme, signature) = (key.scheme(), key.sign_as(Form::Padded, MESSAGE).unwrap());
        let errors = [
            StoredToken::generate(key).err(),
            StoredToken::from_bytes(scheme, key.as_bytes()).err(),
            few_time_part(scheme, &signature).err(),
            CertifiedKey::new(key.verifying_key(), &signature).err(),
        ];
        assert_eq!(errors, [Some(Error::NotOnline(scheme)); 4]);
    }
}
