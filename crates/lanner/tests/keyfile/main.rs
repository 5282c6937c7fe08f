//! Key and signature files, through the public interface.

#![forbid(unsafe_code)]
#![cfg(all(feature = "pem", feature = "std"))]

mod cases;
mod certificates;
mod foreign;
mod layouts;
#[path = "../model/mod.rs"]
mod model;
mod passwords;
mod saving;
mod seeds;
mod signatures;
mod stored;
mod text;
mod vendors;

use lanner::keyfile::{self, Encoding, Format, Layout};
use lanner::{Scheme, SigningKey};
use pkcs8::ObjectIdentifier;
use pkcs8::der::{Encode, Tag, asn1::AnyRef};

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

fn fixture(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/keyfile/fixtures").join(name)
}

/// Text as PowerShell saves it, and in the other byte order.
fn utf16(text: &str) -> [Vec<u8>; 2] {
    let marked = format!("\u{feff}{text}");
    [u16::to_le_bytes, u16::to_be_bytes]
        .map(|order| marked.encode_utf16().flat_map(order).collect())
}

/// The bytes in hex and base64, as people and their tools write them.
fn spellings(bytes: &[u8]) -> Vec<Vec<u8>> {
    use base64ct::{Base64, Base64UrlUnpadded, Encoding as _};

    let (hex, base64) = (hex::encode(bytes), Base64::encode_string(bytes));
    let wrapped = |text: &str, width, gap: &str| {
        let lines: Vec<_> = text.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
        lines.join(gap) + "\n"
    };
    let texts = [
        format!("{hex}\n"),
        format!("0x{hex}"),
        format!("0X{}\r\n", hex.to_uppercase()),
        format!("\\x{hex}\n"),
        format!("\"0x{hex}\"\n"),
        format!("\u{feff}# Zoë's\r\n#\r\n\r\n  {hex} \r\n\r\n"),
        wrapped(&hex, 60, "\n"),
        wrapped(&hex, 15, " \r"),
        wrapped(&hex, 2, " "),
        wrapped(&hex, 2, ":"),
        wrapped(&base64, 76, "\r\n"),
        wrapped(&base64, 17, " \n\t"),
        base64.trim_end_matches('=').into(),
        Base64UrlUnpadded::encode_string(bytes),
        base64,
        hex,
    ];
    let in_utf16 = texts.iter().flat_map(|text| utf16(text.trim_start_matches('\u{feff}')));
    in_utf16.chain(texts.iter().map(|text| text.as_bytes().to_vec())).collect()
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

fn tagged(number: u32, content: &[u8]) -> Vec<u8> {
    let number = pkcs8::der::TagNumber(number);
    tlv(Tag::ContextSpecific { constructed: true, number }, &[content])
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

/// The same signature in every run, and shorter than the padded form if it is compressed.
fn signature_by(key: &SigningKey, form: lanner::Form, message: &[u8]) -> Vec<u8> {
    use lanner::rand_core::SeedableRng;

    let signer = key.signer_with_rng(&mut chacha20::ChaCha20Rng::from_seed([0; 32])).unwrap();
    let signature = signer.chain(message).finish_as(form).unwrap();
    assert!(form != lanner::Form::Compressed || signature.len() < key.scheme().signature_len());
    signature
}
