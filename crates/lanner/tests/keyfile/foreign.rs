//! Files that are refused by name.

use lanner::keyfile::{decode_signing_key, decode_verifying_key, holds_private_key, identify};
use lanner::{Error, Form, KeyFault, VerifyingKey, forms};
use pkcs8::der::pem::{LineEnding, encode_string};

use super::*;

/// Fills bytes from their lowest bit, with each field's lowest bit first, as FN-DSA does.
fn packed_from_below(fields: impl IntoIterator<Item = (i16, i16)>) -> Vec<u8> {
    let bits: Vec<u8> = (fields.into_iter())
        .flat_map(|(value, width)| (0..width).map(move |bit| (value >> bit & 1) as u8))
        .collect();
    bits.chunks(8).map(|bits| bits.iter().rfold(0, |byte, bit| byte << 1 | bit)).collect()
}

#[test]
fn fn_dsa_is_named() {
    for scheme in [Scheme::Falcon512, Scheme::Falcon1024] {
        let key = key(scheme, 1);
        let h = forms::public_coefficients(key.verifying_key()).unwrap();
        let header = &key.verifying_key().as_bytes()[..1];
        let public = [header, &packed_from_below(h.iter().map(|&value| (value, 14)))].concat();
        let identifier = keyfile::identifier(scheme).to_string();
        let error = VerifyingKey::from_bytes(scheme, &public).unwrap_err();
        assert_eq!(error, Error::InvalidPublicKey(KeyFault::FnDsa));
        for file in [&public, &spki(&identifier, &public), hex::encode(&public).as_bytes()] {
            for named in [Some(scheme), None] {
                assert_refused(decode_verifying_key(file, named), "likely FN-DSA");
            }
        }

        let private = [key.as_bytes(), &[0xaa; 64]].concat();
        let in_pkcs8 = |content: &[u8]| pkcs8(0, &identifier, content, &[]);
        for file in
            [in_pkcs8(&private), in_pkcs8(&octets(&[&private[..], &public].concat())), private]
        {
            assert_refused(decode_signing_key(&file, Some(scheme), None), "likely FN-DSA");
            assert!(holds_private_key(&file));
        }

        let falcon = signature_by(&key, Form::Padded, b"");
        let s2 = forms::signature_coefficients(scheme, &falcon).unwrap();
        let body = packed_from_below(s2.iter().flat_map(|&value| {
            [((value < 0).into(), 1), (value.abs(), 7), (0, value.abs() >> 7), (1, 1)]
        }));
        let mut signature = [&falcon[..41], &body].concat();
        signature.resize(falcon.len(), 0);
        assert_refused(identify(&signature), "likely FN-DSA");
        assert_refused(
            keyfile::decode_signature_for(&signature, key.verifying_key()),
            "likely FN-DSA",
        );
        assert!(!holds_private_key(&signature));
    }
}

#[test]
fn a_damaged_falcon_key_is_not_called_fn_dsa() {
    let mut zeros = vec![0; 897];
    zeros[..3].copy_from_slice(&[9, 0xc0, 0x04]);
    let mut damaged = key(Scheme::Falcon512, 1).verifying_key().as_bytes().to_vec();
    damaged[100..400].fill(0xff);
    for public in [zeros, damaged] {
        let error = VerifyingKey::from_bytes(Scheme::Falcon512, &public).unwrap_err();
        assert_eq!(error, Error::InvalidPublicKey(KeyFault::Coefficient));
    }
}

/// The fixture was made by OpenSSL 3.0's `pkcs12 -export`.
#[test]
fn pkcs12_is_named_and_guarded() {
    let der = std::fs::read(fixture("openssl.p12")).unwrap();
    let ber = [&[0x30, 0x80], &der[4..], &[0, 0]].concat();
    let pem = encode_string("PKCS12", LineEnding::LF, &der).unwrap().into_bytes();
    for file in [ber, pem, hex::encode(&der).into_bytes(), der] {
        assert_refused(decode_signing_key(&file, None, Some(b"fixture")), "PKCS#12");
        assert_refused(decode_verifying_key(&file, Some(Scheme::Falcon512)), "openssl pkcs12");
        assert!(holds_private_key(&file));
    }
}

#[test]
fn the_qsc_private_key_is_named() {
    let key = key(Scheme::Falcon512, 1);
    let parts = [&key.as_bytes()[1..385], &key.as_bytes()[385..769], &key.as_bytes()[769..]];
    // The stated length counts a public key that is not there.
    let inner = [&[0x30, 0x82, 0x08, 0x97, 2, 1, 1][..], &parts.map(octets).concat()].concat();
    let file = pkcs8(0, "1.3.9999.3.6", &octets(&inner), &[]);
    assert_refused(decode_signing_key(&file, None, None), "QSC encoding");
}
