//! Signatures in other shapes than the detached one.

use lanner::keyfile::{Error, Kind, decode_signature_for, identify, repair_signature};
use lanner::repair::{Origin, repair};
use lanner::{ErrorKind, Form, forms};

use super::*;

const MESSAGE: &[u8] = b"-----BEGIN PUBLIC KEY-----\nhello\0";

fn resized(bytes: &[u8], len: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.resize(len, 0);
    bytes
}

#[test]
fn other_shapes_are_repaired_and_named_but_never_verify() {
    for (scheme, buffer_len) in [(Scheme::Falcon512, 690), (Scheme::Falcon1024, 1330)] {
        let key = key(scheme, 1);
        let (public, compressed) =
            (key.verifying_key(), signature_by(&key, Form::Compressed, MESSAGE));
        let padded = resized(&compressed, scheme.signature_len());
        let signed = |message| forms::to_nist(scheme, &compressed, message).unwrap();
        let mislabelled = |signature: &[u8]| [&[signature[0] + 0x20], &signature[1..]].concat();
        let (none, overlong): (&[u8], _) = (b"", buffer_len - 2);
        for (bytes, origin, signature, message) in [
            (signed(MESSAGE), Origin::SignedMessage, &compressed, MESSAGE),
            (signed(none), Origin::SignedMessage, &compressed, none),
            (resized(&signed(none), buffer_len), Origin::SignedMessage, &compressed, none),
            ([&padded, MESSAGE].concat(), Origin::PaddedSignedMessage, &padded, MESSAGE),
            (resized(&compressed, overlong), Origin::Padding(overlong), &compressed, none),
            (mislabelled(&padded), Origin::FalconRustHeader, &padded, none),
            (mislabelled(&compressed), Origin::FalconRustHeader, &compressed, none),
        ] {
            let (found_scheme, found) = repair_signature(&bytes, None).unwrap();
            assert_eq!((found_scheme, found.origin), (scheme, origin));
            assert_eq!((&found.signature, found.message), (signature, message));
            public.verify(MESSAGE, &found.signature).unwrap();

            assert!(
                public.verify(MESSAGE, &bytes).is_err() && forms::detect(scheme, &bytes).is_err()
            );
            for file in [hex::encode(&bytes).into_bytes(), bytes.clone()] {
                assert_eq!(identify(&file).unwrap().kind, Kind::Signature);
                assert_eq!(keyfile::decode_signature(&file).unwrap(), bytes);
                let error = decode_signature_for(&file, public).unwrap_err();
                assert!(matches!(error, Error::NeedsRepair(named) if named == origin), "{error}");
                assert_eq!(error.kind(), ErrorKind::KeyFile);
                assert!(!keyfile::holds_private_key(&file));
            }
        }
    }
}

#[test]
fn from_nist_splits_both_layouts_and_each_can_be_insisted_on() {
    let (scheme, key) = (Scheme::Falcon512, key(Scheme::Falcon512, 1));
    let [compressed, padded] =
        [Form::Compressed, Form::Padded].map(|it| signature_by(&key, it, MESSAGE));
    let plain = forms::to_nist(scheme, &compressed, MESSAGE).unwrap();
    for (signed, signature, own, other) in [
        (plain, &compressed, Form::Compressed, Form::Padded),
        ([&padded, MESSAGE].concat(), &padded, Form::Padded, Form::Compressed),
    ] {
        let parts = Ok((signature.clone(), MESSAGE));
        assert_eq!(forms::from_nist(scheme, &signed), parts);
        assert_eq!(forms::from_signed_message(scheme, own, &signed), parts);
        assert!(forms::from_signed_message(scheme, other, &signed).is_err());
    }
}

#[test]
fn a_damaged_signature_is_left_for_the_verifier_to_call_invalid() {
    for scheme in [Scheme::Falcon512, Scheme::Solmae512, Scheme::OnlineFalcon512] {
        let key = key(scheme, 1);
        let signature = signature_by(&key, Form::Padded, MESSAGE);
        let flipped = (0..signature.len()).map(|at| {
            let mut flipped = signature.clone();
            flipped[at] ^= 1 << (at % 8);
            flipped
        });
        let extended = [&b"\0"[..], b"\n", b"more"].map(|end| [&signature, end].concat());
        let cut = [100, signature.len() - 1].map(|len| signature[..len].to_vec());
        for damaged in flipped.chain(extended).chain(cut) {
            assert_eq!(decode_signature_for(&damaged, key.verifying_key()).unwrap(), damaged);
        }
    }
}

#[test]
fn what_is_no_signature_is_not_called_an_invalid_one() {
    let key = key(Scheme::Falcon512, 1);
    let hex = hex::encode(signature_by(&key, Form::Padded, MESSAGE));
    for (file, cause) in [
        (vec![], "empty"),
        (format!("Signature: {hex}").into_bytes(), "not one whole value"),
        (b"\x89PNG\r\n\x1a\n".into(), "8 bytes are no signature"),
    ] {
        assert_refused(decode_signature_for(&file, key.verifying_key()), cause);
        assert_eq!(keyfile::decode_signature(&file).unwrap(), file);
    }
    let base64 = lanner::text::Digits::Base64.encode(&signature_by(&key, Form::Padded, MESSAGE));
    let titled = [b"Signed by Anna\n", &base64[..]].concat();
    assert_refused(decode_signature_for(&titled, key.verifying_key()), "other text with it");
}

#[test]
fn only_falcon_is_repaired_and_no_length_panics() {
    let padded = signature_by(&key(Scheme::Solmae512, 1), Form::Padded, b"");
    assert_eq!(repair(Scheme::Solmae512, &padded).unwrap().origin, Origin::Detached);
    assert!(repair(Scheme::Solmae512, &resized(&padded, 688)).is_err());
    for len in 0..1600 {
        for byte in [0, 2, 0x39, 0x5a, 0xff] {
            if let Ok((scheme, found)) = repair_signature(&vec![byte; len], None) {
                assert_eq!(forms::detect(scheme, &found.signature), Ok(found.form));
            }
        }
    }
}
