//! Certificates and requests, as containers of a key.

use lanner::keyfile::{Kind, decode_statement, decode_verifying_key, identify};
use pkcs8::der::pem::{LineEnding, encode_string};

use super::*;

fn name(common_name: &str) -> Vec<u8> {
    let attribute = sequence(&[&oid("2.5.4.3"), &tlv(Tag::Utf8String, &[common_name.as_bytes()])]);
    sequence(&[&tlv(Tag::Set, &[&attribute])])
}

fn validity() -> Vec<u8> {
    sequence(&[&tlv(Tag::UtcTime, &[b"270101000000Z"]), &tlv(Tag::UtcTime, &[b"280101000000Z"])])
}

fn signed(fields: &[&[u8]]) -> Vec<u8> {
    let algorithm = sequence(&[&oid("1.3.9999.3.11"), &[5, 0]]);
    sequence(&[&sequence(fields), &algorithm, &tlv(Tag::BitString, &[&[0, 0x39]])])
}

fn certificate(version: &[u8], subject: &str, key: &[u8]) -> Vec<u8> {
    signed(&[version, &[2, 1, 7], &sequence(&[]), &name("CA"), &validity(), &name(subject), key])
}

fn pem(label: &str, der: &[u8]) -> Vec<u8> {
    encode_string(label, LineEnding::CRLF, der).unwrap().into_bytes()
}

#[test]
fn a_certificate_is_read_under_each_label() {
    let key = key(Scheme::Falcon512, 1);
    let trust = sequence(&[&sequence(&[&oid("1.3.6.1.5.5.7.3.1")])]);
    for version in [tagged(0, &[2, 1, 2]), vec![]] {
        let der = certificate(&version, "Alice", &public_file(&key, Encoding::Der));
        for file in [
            pem("CERTIFICATE", &der),
            pem("X509 CERTIFICATE", &der),
            pem("TRUSTED CERTIFICATE", &der),
            pem("TRUSTED CERTIFICATE", &[&der[..], &trust].concat()),
            der.clone(),
        ] {
            assert_eq!(&decode_verifying_key(&file, None).unwrap(), key.verifying_key());
            assert_eq!(identify(&file).unwrap().kind, Kind::Certificate);
            let statement = decode_statement(&file).unwrap();
            let found = (statement.subject, statement.issuer, statement.validity);
            assert_eq!(found, (name("Alice"), Some(name("CA")), Some(validity())));
        }
    }
}

#[test]
fn a_request_is_read_with_or_without_attributes_and_is_called_one() {
    let key = key(Scheme::Falcon1024, 1);
    for attributes in [tagged(0, &[]), vec![]] {
        let der =
            signed(&[&[2, 1, 0], &name("Bob"), &public_file(&key, Encoding::Der), &attributes]);
        for file in [pem("CERTIFICATE REQUEST", &der), pem("NEW CERTIFICATE REQUEST", &der), der] {
            assert_eq!(&decode_verifying_key(&file, None).unwrap(), key.verifying_key());
            assert_eq!(identify(&file).unwrap().kind, Kind::Request);
            let statement = decode_statement(&file).unwrap();
            assert_eq!((statement.subject, statement.validity), (name("Bob"), None));
            assert_refused(keyfile::decode_signing_key(&file, None, None), "certificate request");
        }
    }
}

#[test]
fn a_key_that_a_certificate_quotes_is_not_its_key() {
    let (own, quoted) = (key(Scheme::Falcon512, 1), key(Scheme::Falcon512, 2));
    let quote = String::from_utf8(public_file(&quoted, Encoding::Pem)).unwrap();
    let der = certificate(&[], &quote, &public_file(&own, Encoding::Der));
    assert_eq!(&decode_verifying_key(&der, None).unwrap(), own.verifying_key());
    assert!(decode_verifying_key(&[&der[..], b"\n"].concat(), None).is_err());
}
