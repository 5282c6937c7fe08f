//! Every layout, identifier and wrapping.

use lanner::Family;
use lanner::keyfile::{Error, Kind, decode_signing_key, decode_verifying_key};

use super::*;

const FALCON_512: &str = "1.3.9999.3.11";

/// The contents of `privateKey`, in the order of `Layout::ALL`.
fn contents(private: &[u8], public: &[u8]) -> [Vec<u8>; 6] {
    let f_len = if private[0] == 0x59 { 384 } else { 640 };
    let (f, rest) = private[1..].split_at(f_len);
    let (g, big_f) = rest.split_at(f_len);
    let h = sequence(&[&octets(&public[1..])]);
    [
        octets(&[private, public].concat()),
        octets(private),
        sequence(&[&[2, 1, 0], &octets(f), &octets(g), &octets(big_f), &h]),
        private.to_vec(),
        [private, public].concat(),
        sequence(&[
            &[2, 1, 1],
            &octets(private),
            &tagged(1, &tlv(Tag::BitString, &[&[0], public])),
        ]),
    ]
}

#[test]
fn every_layout_is_read_under_every_identifier_and_keeps_it() {
    for (scheme, arcs) in
        [(Scheme::Falcon512, [11, 1, 6, 16]), (Scheme::Falcon1024, [14, 4, 9, 19])]
    {
        let key = key(scheme, 1);
        let public = key.verifying_key().as_bytes();
        let identifiers = arcs.map(|arc| format!("1.3.9999.3.{arc}"));
        for (layout, content) in Layout::ALL.iter().copied().zip(contents(key.as_bytes(), public)) {
            let written = private_file(&key, layout, Encoding::Der);
            let null: &[u8] = if layout == Layout::CryptoNext { &[5, 0] } else { &[] };
            let algorithm = sequence(&[&oid(&identifiers[0]), null]);
            assert_eq!(written, sequence(&[&[2, 1, 0], &algorithm, &octets(&content)]));
            assert_eq!(
                decode_signing_key(&written, None, None).unwrap().as_bytes(),
                key.as_bytes()
            );
            for (identifier, version) in identifiers.iter().zip([0, 0, 1, 1]) {
                let file = pkcs8(version, identifier, &content, &[]);
                let (read, found) =
                    keyfile::decode_signing_key_and_layout(&file, None, None).unwrap();
                assert_eq!((read.as_bytes(), found), (key.as_bytes(), Some(layout)));
                assert_eq!(
                    private_file(&read, Layout::Bare, Encoding::Der),
                    pkcs8(0, identifier, key.as_bytes(), &[])
                );
                assert_eq!(public_file(&read, Encoding::Der), spki(identifier, public));
            }
        }
        assert_eq!(public_file(&key, Encoding::Der), spki(&identifiers[0], public));
        for identifier in &identifiers {
            for wrapping in [public, &sequence(&[&octets(&public[1..])])] {
                let read = decode_verifying_key(&spki(identifier, wrapping), None).unwrap();
                assert_eq!((read.scheme(), read.as_bytes()), (scheme, public));
                let written = keyfile::encode_verifying_key(&read, Encoding::Der).unwrap();
                assert_eq!((&read, written), (key.verifying_key(), spki(identifier, public)));
            }
        }
    }
}

#[test]
fn every_scheme_round_trips_and_is_taken_for_no_other() {
    for scheme in Scheme::ALL {
        let key = key(scheme, 2);
        for encoding in [Encoding::Pem, Encoding::Der] {
            let private = private_file(&key, Layout::Oqs, encoding);
            let public = public_file(&key, encoding);
            let read = decode_signing_key(&private, None, None).unwrap();
            assert_eq!((read.scheme(), read.as_bytes()), (scheme, key.as_bytes()));
            assert_eq!(decode_verifying_key(&public, None).unwrap().scheme(), scheme);
            for other in Scheme::ALL.into_iter().filter(|&other| other != scheme) {
                let cause = format!("is {scheme}, not {other}");
                assert_refused(decode_signing_key(&private, Some(other), None), &cause);
                assert_refused(decode_verifying_key(&public, Some(other)), &cause);
            }
        }
        let format = Format { layout: Layout::BouncyCastle, ..Format::default() };
        let written = keyfile::encode_signing_key(&key, format);
        assert_eq!(written.is_ok(), scheme.family() == Family::Falcon);
    }
}

#[test]
fn raw_keys_need_their_scheme_but_not_their_header() {
    for scheme in Scheme::ALL {
        let key = key(scheme, 3);
        let public = key.verifying_key().as_bytes();
        for skipped in 0..=usize::from(scheme.family() != Family::Online) {
            let (raw_private, raw_public) = (&key.as_bytes()[skipped..], &public[skipped..]);
            let read = decode_signing_key(raw_private, Some(scheme), None).unwrap();
            assert_eq!(read.as_bytes(), key.as_bytes());
            assert_eq!(decode_verifying_key(raw_public, Some(scheme)).unwrap().as_bytes(), public);
            assert!(matches!(
                decode_signing_key(raw_private, None, None),
                Err(Error::SchemeNeeded)
            ));
            assert!(matches!(decode_verifying_key(raw_public, None), Err(Error::SchemeNeeded)));
            assert!(
                keyfile::holds_private_key(raw_private) && !keyfile::holds_private_key(raw_public)
            );
        }
        assert_refused(decode_verifying_key(&public[..100], Some(scheme)), "100 bytes");
    }
}

#[test]
fn a_stored_public_half_must_be_the_private_keys() {
    let (key, other) = (key(Scheme::Falcon512, 4), key(Scheme::Falcon512, 5));
    for (public, agrees) in [(key.verifying_key(), true), (other.verifying_key(), false)] {
        let [oqs, alone, bouncy_castle, _, joined, cryptonext] =
            contents(key.as_bytes(), public.as_bytes());
        let outer = [&[0x81, 0x82, 0x03, 0x82, 0], public.as_bytes()].concat();
        for file in [
            pkcs8(0, FALCON_512, &oqs, &[]),
            pkcs8(0, FALCON_512, &bouncy_castle, &[]),
            pkcs8(1, FALCON_512, &alone, &outer),
            pkcs8(0, FALCON_512, &joined, &[]),
            pkcs8(0, FALCON_512, &cryptonext, &[]),
            joined,
        ] {
            match decode_signing_key(&file, Some(Scheme::Falcon512), None) {
                Ok(_) => assert!(agrees),
                Err(error) => assert!(!agrees && matches!(error, Error::PublicKeyMismatch)),
            }
        }
    }
}

#[test]
fn other_algorithms_are_refused_by_identifier_and_name() {
    for (identifier, name) in [
        ("1.3.9999.3.12", "hybrid of P-256 and Falcon-512"),
        ("1.3.9999.3.3", "hybrid of RSA-3072 and Falcon-512"),
        ("1.3.9999.3.20", "hybrid of P-521 and Falcon-1024"),
        ("2.16.840.1.101.3.4.3.47", "FN-DSA"),
        ("2.16.840.1.101.3.4.3.17", "ML-DSA"),
        ("1.3.101.112", "Ed25519"),
        ("1.3.9999.3.99", "unknown"),
    ] {
        for message in [
            refusal(decode_verifying_key(&spki(identifier, &[9; 897]), None)),
            refusal(decode_signing_key(&pkcs8(0, identifier, &[9; 32], &[]), None, None)),
        ] {
            assert!(message.contains(identifier) && message.contains(name), "{message}");
        }
    }
}

#[test]
fn the_wrong_kind_of_file_is_named() {
    let key = key(Scheme::Falcon512, 6);
    let signature = key.sign(b"").unwrap();
    let armored = keyfile::armor_signature(&signature).unwrap().into_bytes();
    for encoding in [Encoding::Pem, Encoding::Der, Encoding::Raw] {
        let private = private_file(&key, Layout::Oqs, encoding);
        assert_refused(decode_verifying_key(&private, None), "is a private key");
        let public = public_file(&key, encoding);
        assert_refused(decode_signing_key(&public, None, None), "is a public key");
    }
    for file in [&signature, &armored] {
        assert_eq!(keyfile::identify(file).unwrap().kind, Kind::Signature);
        assert_eq!(keyfile::decode_signature(file).unwrap(), signature);
        assert_refused(decode_verifying_key(file, None), "is a signature");
    }
    assert_refused(keyfile::decode_signature(&public_file(&key, Encoding::Pem)), "is a public key");
}

#[test]
fn a_cut_or_changed_file_is_an_error_or_the_same_key() {
    let key = key(Scheme::Falcon512, 7);
    let files: Vec<_> =
        Layout::ALL.iter().map(|&it| private_file(&key, it, Encoding::Der)).collect();
    for file in files.iter().chain([&private_file(&key, Layout::Oqs, Encoding::Pem)]) {
        for at in 0..file.len() {
            let mut changed = file.clone();
            changed[at] ^= 1 << (at % 8);
            for damaged in [&file[..at], &changed] {
                if let Ok(read) = decode_signing_key(damaged, None, None) {
                    assert_eq!(read.as_bytes(), key.as_bytes(), "at byte {at}");
                }
            }
        }
    }
    let public = public_file(&key, Encoding::Der);
    assert!((0..public.len()).all(|len| decode_verifying_key(&public[..len], None).is_err()));
}

#[test]
fn typed_keys_implement_the_pkcs8_and_spki_traits() {
    use lanner::{falcon512, solmae512};
    use pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, LineEnding};

    let key = key(Scheme::Falcon512, 8);
    for &layout in Layout::ALL {
        let file = private_file(&key, layout, Encoding::Der);
        let typed = falcon512::SigningKey::from_pkcs8_der(&file).unwrap();
        let written = typed.to_pkcs8_pem(LineEnding::LF).unwrap();
        assert_eq!(written.as_bytes(), private_file(&key, Layout::Oqs, Encoding::Pem));
        assert!(solmae512::SigningKey::from_pkcs8_der(&file).is_err());
    }
    let file = public_file(&key, Encoding::Der);
    let typed = falcon512::VerifyingKey::from_public_key_der(&file).unwrap();
    assert_eq!(typed.to_public_key_der().unwrap().as_bytes(), file);
    let other = solmae512::VerifyingKey::from_public_key_der(&file);
    assert!(matches!(other, Err(pkcs8::spki::Error::OidUnknown { .. })));
}

#[test]
fn names_are_read_back_and_an_unknown_one_lists_them() {
    for &layout in Layout::ALL {
        assert_eq!(layout.name().to_uppercase().parse::<Layout>().unwrap(), layout);
    }
    for &encoding in Encoding::ALL {
        assert_eq!(encoding.to_string().parse::<Encoding>().unwrap(), encoding);
    }
    assert_refused("openssl".parse::<Layout>(), "oqs, oqs-private-only, bouncy-castle, bare,");
    assert_refused("ber".parse::<Encoding>(), "pem, der, raw");
}

#[test]
fn a_padded_key_signs_padded_unless_asked_otherwise() {
    use lanner::batch::{self, Threads};
    use lanner::{Form, online::Pool};

    for (scheme, padded) in
        [(Scheme::Falcon512, "1.3.9999.3.16"), (Scheme::Falcon1024, "1.3.9999.3.19")]
    {
        let plain = key(scheme, 9);
        let key = decode_signing_key(&pkcs8(0, padded, plain.as_bytes(), &[]), None, None).unwrap();
        assert_eq!((plain.default_form(), key.default_form()), (Form::Compressed, Form::Padded));
        let mut signatures = batch::sign(&key, &[b"m"; 2], Threads::at_most(1)).unwrap();
        signatures.extend(
            [
                key.sign(b"m"),
                key.clone().signer().unwrap().chain(b"m").finish(),
                key.presign().unwrap().sign(b"m"),
                key.presign().unwrap().signer().unwrap().chain(b"m").finish(),
                key.presign_no_snapshots().unwrap().sign(b"m"),
                key.presign_no_snapshots().unwrap().signer().unwrap().chain(b"m").finish(),
                Pool::new(&key, 1).unwrap().sign(b"m"),
            ]
            .map(Result::unwrap),
        );
        for signature in signatures {
            key.verifying_key().verify_as(Form::Padded, b"m", &signature).unwrap();
        }
        key.verifying_key().verify(b"m", &signature_by(&key, Form::Compressed, b"m")).unwrap();
    }
}
