//! Algorand's scheme and accounts, as callers meet them.

use lanner::{
    Error, Form, KeyFault, MnemonicFault, Scheme, SignatureFault, SigningKey, VerifyingKey,
    algorand::{self, SCHEME},
    batch::{self, Item, Key, Threads},
    forms,
    online::{Pool, StoredToken},
};
use sha2::{Digest, Sha256};

use crate::model::{
    self, Dice,
    vectors::{bytes, json, list},
};

fn words() -> Vec<&'static str> {
    [&["abandon"; 24][..], &["invest"]].concat()
}

fn key() -> SigningKey {
    algorand::key_from_mnemonic(words().join(" ")).unwrap()
}

/// The verdict, which must be the same alone, streamed and in a batch.
fn verdict(key: &VerifyingKey, message: &[u8], signature: &[u8]) -> lanner::Result<()> {
    let alone = lanner::verify_as(Form::Compressed, SCHEME, key.as_bytes(), message, signature);
    let streamed = key.verifier(signature).and_then(|mut verifier| {
        message.chunks(3).for_each(|piece| verifier.update(piece));
        verifier.finish()
    });
    let items = [Item { key: Key::Encoded(SCHEME, key.as_bytes()), message, signature }; 9];
    assert_eq!(batch::verify(&items, Threads::ONE).unwrap(), [alone; 9]);
    assert_eq!([streamed, key.verify(message, signature)], [alone; 2]);
    alone
}

#[test]
fn every_way_of_signing_gives_the_one_signature() {
    let (key, dice) = (key(), &mut Dice::new(1));
    let messages: Vec<_> =
        [0, 1, 5, 6, 7, 95, 96, 142, 90_000, 90_000, 90_000].map(|len| dice.bytes(len)).into();
    let expected: Vec<_> = messages.iter().map(|message| key.sign(message).unwrap()).collect();
    assert_eq!(batch::sign(&key, &messages, Threads::ONE).unwrap(), expected);
    let mut signers: Vec<_> = messages.iter().map(|_| key.signer().unwrap()).collect();
    let pieces = signers.iter_mut().zip(messages.iter().map(Vec::as_slice));
    batch::Stream::update_together(&mut pieces.collect::<Vec<_>>());
    assert!(signers.into_iter().map(|signer| signer.finish().unwrap()).eq(expected.clone()));
    let pool = Pool::new(&key, 2).unwrap();
    for (message, expected) in messages.iter().zip(expected) {
        let streamed = message.chunks(7).fold(key.signer().unwrap(), |it, piece| it.chain(piece));
        let constant_time = key.sign_as(Form::ConstantTime, message).unwrap();
        let ways = [
            streamed.finish(),
            lanner::sign(SCHEME, key.as_bytes(), message),
            key.sign_with_rng(&mut dice.0, message),
            key.presign().unwrap().sign(message),
            key.presign_no_snapshots().unwrap().sign(message),
            key.presign_no_snapshots_with_rng(&mut dice.0).unwrap().sign(message),
            pool.sign(message),
            forms::convert(SCHEME, &constant_time, Form::Compressed),
        ];
        assert!(ways.iter().all(|signature| signature.as_ref() == Ok(&expected)));
        assert_eq!(verdict(key.verifying_key(), message, &expected), Ok(()));
    }
    assert_eq!(StoredToken::generate(&key).err(), Some(Error::NotOnline(SCHEME)));
}

#[test]
fn there_is_no_padded_form_and_no_signed_message() {
    let (key, unsupported) = (key(), Some(Error::UnsupportedForm(SCHEME)));
    let signature = key.sign(b"").unwrap();
    assert_eq!(key.sign_as(Form::Padded, b"").err(), unsupported);
    assert_eq!(forms::convert(SCHEME, &signature, Form::Padded).err(), unsupported);
    assert_eq!(forms::to_nist(SCHEME, &signature, b"").err(), unsupported);
    assert_eq!(forms::from_nist(SCHEME, &signature).err(), unsupported);
    for len in [signature.len() + 1, 1241, 1280, SCHEME.signature_len()] {
        let padded = model::resized(&signature, len);
        assert_eq!(verdict(key.verifying_key(), b"", &padded), Err(SignatureFault::Padding.into()));
        assert!(algorand::to_falcon(&padded).is_err());
    }
}

#[test]
fn signatures_convert_to_ordinary_falcon_and_back() {
    let key = key();
    let (signature, public) = (key.sign(b"m").unwrap(), key.verifying_key().as_bytes());
    let plain = algorand::to_falcon(&signature).unwrap();
    assert_eq!(plain.len(), signature.len() + 39);
    lanner::verify(Scheme::Falcon1024, public, b"m", &plain).unwrap();
    for form in Form::ALL {
        let back =
            algorand::from_falcon(&forms::convert(Scheme::Falcon1024, &plain, form).unwrap());
        let form = if form == Form::Padded { Form::Compressed } else { form };
        assert_eq!(back, forms::convert(SCHEME, &signature, form));
        let again = algorand::to_falcon(&back.unwrap());
        assert_eq!(again, forms::convert(Scheme::Falcon1024, &plain, form));
    }
    let salted = lanner::sign(Scheme::Falcon1024, key.as_bytes(), b"m").unwrap();
    assert_eq!(algorand::from_falcon(&salted), Err(SignatureFault::Salt.into()));
    for len in 0..signature.len() {
        assert!(algorand::to_falcon(&signature[..len]).is_err());
        assert_eq!(algorand::salt_version(&signature[..len]).is_ok(), len >= 2);
    }
}

#[test]
fn a_signature_is_named_under_every_other_scheme() {
    let signatures =
        [Form::Compressed, Form::ConstantTime].map(|it| key().sign_as(it, b"").unwrap());
    for scheme in Scheme::ALL.into_iter().filter(|&scheme| scheme != SCHEME) {
        let other = SigningKey::from_seed(scheme, &[0; 32]).unwrap();
        for signature in &signatures {
            let error = other.verifying_key().verify(b"", signature).unwrap_err();
            assert!(error.to_string().contains("of algorand-falcon-1024"), "{scheme}: {error}");
        }
        let fault = KeyFault::Scheme { expected: SCHEME, found: scheme };
        assert_eq!(algorand::address(other.verifying_key()), Err(Error::InvalidPublicKey(fault)));
    }
}

#[test]
fn a_mnemonic_is_read_in_any_case_and_spacing() {
    for text in
        [words().join(",\r\n").to_uppercase(), format!("\u{feff} {}\n", words().join("\t "))]
    {
        assert_eq!(algorand::key_from_mnemonic(text).unwrap().as_bytes(), key().as_bytes());
    }
}

#[test]
fn a_wrong_word_is_reported_by_its_position() {
    let fault = |words: &[&str]| match algorand::key_from_mnemonic(words.join(" ")) {
        Err(Error::InvalidMnemonic(fault)) => fault,
        other => panic!("{other:?}"),
    };
    let with = |position: usize, word| {
        let mut words = words();
        words[position - 1] = word;
        fault(&words)
    };
    // With five bits a letter, some of these would otherwise pass for "abandon" or "abstract".
    let wrong =
        ["aban", "abandonn", "@abandon", "!bandon", "ábandon", "aabstract", &"a".repeat(99)];
    for (position, word) in [1, 2, 7, 13, 23, 24, 25].into_iter().zip(wrong) {
        assert_eq!(with(position, word), MnemonicFault::Word(position));
    }
    assert_eq!(with(24, "zoo"), MnemonicFault::Misplaced(24));
    assert_eq!([with(3, "zoo"), with(25, "abstract")], [MnemonicFault::Checksum; 2]);
    for count in [0, 24, 26, 1000] {
        assert_eq!(fault(&vec!["abandon"; count]), MnemonicFault::Count(count));
    }
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn the_vectors_verify_or_fail_as_the_reference_says() {
    let file = json("algorand/algorand-verify.json");
    for case in list(&file["cases"]) {
        let key = bytes(&file["keys"][case["key"].as_u64().unwrap() as usize]);
        let (message, signature) = (bytes(&case["msg"]), bytes(&case["sig"]));
        let result = VerifyingKey::from_bytes(SCHEME, &key).and_then(|key| {
            if case["form"] == "compressed" {
                return verdict(&key, &message, &signature);
            }
            if forms::detect(SCHEME, &signature)? != Form::ConstantTime {
                return Err(SignatureFault::Form.into());
            }
            verdict(&key, &message, &forms::convert(SCHEME, &signature, Form::Compressed)?)
        });
        assert_eq!(result.is_ok(), case["valid"], "{}", case["name"]);
        if result.is_ok() {
            assert_eq!(algorand::salt_version(&signature), Ok(signature[1]));
        }
    }
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn the_signing_vectors_verify_and_convert() {
    let file = json("algorand/algorand-sign.json");
    for record in list(&file["keys"]) {
        let key = SigningKey::from_seed(SCHEME, &bytes(&record["seed"])).unwrap();
        assert_eq!(key.as_bytes(), bytes(&record["sk"]));
        for case in list(&file["cases"]).iter().filter(|case| case["key"] == record["key"]) {
            let (message, signature) = (bytes(&case["msg"]), bytes(&case["sig"]));
            assert_eq!(key.sign(&message).unwrap(), signature);
            assert_eq!(verdict(key.verifying_key(), &message, &signature), Ok(()));
            let constant_time = forms::convert(SCHEME, &signature, Form::ConstantTime).unwrap();
            assert_eq!(Sha256::digest(&constant_time)[..], bytes(&case["sig_ct_sha256"]));
            assert_eq!(
                algorand::from_falcon(&algorand::to_falcon(&signature).unwrap()),
                Ok(signature)
            );
        }
    }
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn accounts_and_transactions_of_the_vectors() {
    let file = json("algorand/algorand-accounts.json");
    let check_address = |key: &SigningKey, case: &serde_json::Value| {
        let address = algorand::address(key.verifying_key()).unwrap();
        assert_eq!(address.to_string(), case["address"]);
        assert_eq!(address.salt(), case["address_salt"]);
    };
    let digest = |key: &SigningKey| Sha256::digest(key.verifying_key().as_bytes()).to_vec();
    for case in list(&file["native"]) {
        let key = algorand::key_from_mnemonic(case["mnemonic"].as_str().unwrap()).unwrap();
        assert_eq!(digest(&key), bytes(&case["pk_sha256"]));
        check_address(&key, case);
    }
    for case in list(&file["bip39"]) {
        let key = SigningKey::from_seed(SCHEME, &bytes(&case["seed"])).unwrap();
        assert_eq!(digest(&key), bytes(&case["pk_sha256"]));
    }
    for case in list(&file["transactions"]) {
        let key = SigningKey::from_bytes(SCHEME, &bytes(&case["sk"])).unwrap();
        assert_eq!(key.sign(&bytes(&case["msg"])).unwrap(), bytes(&case["sig"]));
        check_address(&key, case);
    }
}
