//! Key and signature files, through the public interface.

#![forbid(unsafe_code)]
#![cfg(all(feature = "pem", feature = "std"))]

mod layouts;
#[path = "../model/mod.rs"]
mod model;
mod passwords;
mod saving;
mod stored;
mod text;
mod vendors;

use lanner::keyfile::{self, Encoding, Format, Layout};
use lanner::{Scheme, SigningKey};
use pkcs8::ObjectIdentifier;
use pkcs8::der::{Encode, Tag, asn1::AnyRef};

const LAYOUTS: [Layout; 4] =
    [Layout::Oqs, Layout::OqsPrivateOnly, Layout::BouncyCastle, Layout::Bare];

fn key(scheme: Scheme, seed: u8) -> SigningKey {
    SigningKey::from_seed(scheme, &[seed; 32]).unwrap()
}

fn private_file(key: &SigningKey, layout: Layout, encoding: Encoding) -> Vec<u8> {
    let file = keyfile::encode_signing_key(key, Format { layout, encoding });
    file.unwrap().to_vec()
}

fn public_file(key: &SigningKey, encoding: Encoding) -> Vec<u8> {
    keyfile::encode_verifying_key(key.verifying_key(), encoding).unwrap()
}

/// The message of the error that the result must be.
#[track_caller]
fn refusal<T>(result: keyfile::Result<T>) -> String {
    result.err().expect("an error").to_string()
}

#[track_caller]
fn assert_refused<T>(result: keyfile::Result<T>, cause: &str) {
    let message = refusal(result);
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

// Files are put together by hand below, so that the readers are not tested by the writers alone.

fn tlv(tag: Tag, parts: &[&[u8]]) -> Vec<u8> {
    AnyRef::new(tag, &parts.concat()).unwrap().to_der().unwrap()
}

fn sequence(parts: &[&[u8]]) -> Vec<u8> {
    tlv(Tag::Sequence, parts)
}

fn octets(bytes: &[u8]) -> Vec<u8> {
    tlv(Tag::OctetString, &[bytes])
}

fn oid(dotted: &str) -> Vec<u8> {
    ObjectIdentifier::new(dotted).unwrap().to_der().unwrap()
}

fn spki(identifier: &str, key: &[u8]) -> Vec<u8> {
    sequence(&[&sequence(&[&oid(identifier)]), &tlv(Tag::BitString, &[&[0], key])])
}

fn pkcs8(version: u8, identifier: &str, content: &[u8], optional: &[u8]) -> Vec<u8> {
    sequence(&[&[2, 1, version], &sequence(&[&oid(identifier)]), &octets(content), optional])
}
