//! Tells what a file holds, and takes off its wrapping of PEM, hex or base64.

use alloc::{vec, vec::Vec};

use pkcs8::der::{Reader, SliceReader, Tag};
use zeroize::Zeroizing;

use super::{Encoding, Error, Kind, MAX_FILE_LEN, Result, asn1, certificate, openssh, pem, raw};
use crate::text::{self, Digits};

/// What can be told about a file without a password or a scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// What the file holds: its private key if it has one, else the first thing in it.
    pub kind: Kind,
    /// How that is wrapped.
    pub encoding: Encoding,
    /// How the DER or raw bytes are spelled out, if the file is text without a PEM block.
    pub digits: Option<Digits>,
    /// Whether it needs a password.
    pub encrypted: bool,
    /// Whether the file has other PEM blocks too, or a comment beside an SSH key.
    pub bundled: bool,
}

/// One key, certificate or signature, as DER, raw bytes or an SSH line.
pub(super) struct Document {
    pub(super) identity: Identity,
    pub(super) bytes: Zeroizing<Vec<u8>>,
}

/// Tells what a file holds, from its outer structure alone.
pub fn identify(file: &[u8]) -> Result<Identity> {
    let found = documents(file)?.into_iter().map(|found| found.identity);
    (found.min_by_key(|identity| identity.kind != Kind::PrivateKey)).ok_or(Error::Unrecognized)
}

/// Whether a file looks like a private key, even a damaged one or one of another algorithm.
pub fn holds_private_key(file: &[u8]) -> bool {
    // Without its zero bytes, the label reads the same in any encoding.
    pem::contains(&text::kept(file, |byte| byte != 0), b"PRIVATE KEY")
        || match identify(file) {
            Ok(identity) => identity.kind == Kind::PrivateKey,
            Err(error) => matches!(error, Error::Pkcs12 | Error::FnDsa),
        }
}

/// The file's one document of the `expected` kind. A certificate counts as a public key.
pub(super) fn select(file: &[u8], expected: Kind) -> Result<Document> {
    let all = documents(file)?;
    let found = all.first().ok_or(Error::Unrecognized)?.identity.kind;
    let mut fitting = all.into_iter().filter(|document| {
        let kind = document.identity.kind;
        kind == expected || (kind.is_certificate() && expected == Kind::PublicKey)
    });
    let first = fitting.next().ok_or(Error::WrongKind { expected, found })?;
    match fitting.next() {
        Some(_) => Err(Error::Ambiguous(expected)),
        None => Ok(first),
    }
}

/// Everything in the file that is a key, a certificate or a signature.
fn documents(file: &[u8]) -> Result<Vec<Document>> {
    if file.len() > MAX_FILE_LEN {
        return Err(Error::TooLarge);
    }
    let text = text::to_utf8(file);
    // Binary goes first: a certificate or a signed message may quote a PEM block. Text is never
    // taken for a raw key, though 896 bytes in hex and a line end are as long as another.
    let is_binary = text::is_binary(&text);
    if is_binary && let Some(document) = from_binary(file)? {
        return Ok(vec![document]);
    }
    let blocks = pem::blocks(&text)?;
    if !blocks.is_empty() {
        return from_blocks(&blocks);
    }
    if !is_binary && let lines @ [_, ..] = &openssh::key_lines(&text)?[..] {
        let document = |line: &&[u8]| {
            let mut document = Document::new(line, Kind::PublicKey, Encoding::Ssh);
            document.identity.bundled = openssh::words(text.trim_ascii()).count() > 2;
            document
        };
        return Ok(lines.iter().map(document).collect());
    }
    if let Some((digits, bytes)) = text::from_digits(&text) {
        let mut document = from_binary(&bytes)?.ok_or(Error::Digits(digits, bytes.len()))?;
        document.identity.digits = Some(digits);
        return Ok(vec![document]);
    }
    match raw::kind_of(file)? {
        _ if is_binary => Ok(Vec::new()),
        _ if text.trim_ascii().is_empty() => Err(Error::Empty),
        // A key without its header may start with the bytes of a byte-order mark.
        Some(kind) if text::is_binary(file) => Ok(vec![Document::new(file, kind, Encoding::Raw)]),
        _ => Err(Error::Text),
    }
}

fn from_binary(bytes: &[u8]) -> Result<Option<Document>> {
    let Err(der_error) = asn1::fields(bytes) else {
        return Document::structured(bytes, Encoding::Der).map(Some);
    };
    // Bouncy Castle writes PKCS#12 in BER: no length, version 3, and another SEQUENCE.
    if bytes.starts_with(&[0x30, 0x80, 0x02, 0x01, 0x03, 0x30]) {
        return Err(Error::Pkcs12);
    }
    match raw::kind_of(bytes)? {
        Some(kind) => Ok(Some(Document::new(bytes, kind, Encoding::Raw))),
        // Every key's DER starts with a SEQUENCE of a two-byte length.
        None if bytes.starts_with(&[0x30, 0x82]) => Err(der_error),
        None => Ok(None),
    }
}

fn from_blocks(blocks: &[pem::Block<'_>]) -> Result<Vec<Document>> {
    let mut found = Vec::new();
    for block in blocks {
        let mut document = match block.label {
            pem::SIGNATURE_LABEL => Document::new(&block.decode()?, Kind::Signature, Encoding::Pem),
            "PRIVATE KEY"
            | "ENCRYPTED PRIVATE KEY"
            | "PUBLIC KEY"
            | "CERTIFICATE"
            | "X509 CERTIFICATE"
            | "CERTIFICATE REQUEST"
            | "NEW CERTIFICATE REQUEST" => Document::structured(&block.decode()?, Encoding::Pem)?,
            // OpenSSL puts its trust settings behind the certificate.
            "TRUSTED CERTIFICATE" => {
                let both = block.decode()?;
                Document::structured(SliceReader::new(&both)?.tlv_bytes()?, Encoding::Pem)?
            }
            _ => continue,
        };
        document.identity.bundled = blocks.len() > 1;
        found.push(document);
    }
    match blocks[0].label {
        _ if !found.is_empty() => Ok(found),
        "PKCS12" => Err(Error::Pkcs12),
        label => Err(Error::PemLabel(label.into())),
    }
}

impl Document {
    fn new(bytes: &[u8], kind: Kind, encoding: Encoding) -> Self {
        let identity = Identity { kind, encoding, digits: None, encrypted: false, bundled: false };
        Self { identity, bytes: Zeroizing::new(bytes.to_vec()) }
    }

    /// Tells the ASN.1 structures apart by the types of their fields.
    fn structured(der: &[u8], encoding: Encoding) -> Result<Self> {
        let fields = asn1::fields(der)?;
        let (kind, encrypted) = match asn1::tags(&fields)[..] {
            [Tag::Integer, Tag::Sequence, Tag::OctetString, ..] => (Kind::PrivateKey, false),
            [Tag::Sequence, Tag::OctetString] => (Kind::PrivateKey, true),
            [Tag::Sequence, Tag::BitString] => (Kind::PublicKey, false),
            [Tag::Sequence, Tag::Sequence, Tag::BitString] => match certificate::Fields::of(der) {
                Ok(certificate::Fields { issued: None, .. }) => (Kind::Request, false),
                _ => (Kind::Certificate, false),
            },
            [Tag::Integer, Tag::Sequence, ..] if fields[0].value() == [3] => {
                return Err(Error::Pkcs12);
            }
            _ => return Err(Error::Structure("a PKCS#8 key, public key or certificate")),
        };
        let mut document = Self::new(der, kind, encoding);
        document.identity.encrypted = encrypted;
        Ok(document)
    }
}
