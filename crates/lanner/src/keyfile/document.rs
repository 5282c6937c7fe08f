//! Tells what a file holds and takes off its PEM wrapping.

use alloc::{vec, vec::Vec};
use core::fmt;

use pkcs8::der::{Decode, Tag, Tagged, asn1::AnyRef};
use zeroize::Zeroizing;

use super::{Error, MAX_FILE_LEN, Result, armor, pem, raw};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A private key, encrypted or not.
    PrivateKey,
    /// A public key.
    PublicKey,
    /// An X.509 certificate, or a request for one. Only its public key is read.
    Certificate,
    /// A detached signature.
    Signature,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PrivateKey => "private key",
            Self::PublicKey => "public key",
            Self::Certificate => "certificate",
            Self::Signature => "signature",
        })
    }
}

/// How a key or signature is wrapped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    /// Base64 text between BEGIN and END lines.
    #[default]
    Pem,
    /// The binary ASN.1 structure.
    Der,
    /// The scheme's own bytes, which do not name the scheme.
    Raw,
}

/// What can be told about a file without a password or a scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// What the file holds: its private key if it has one, else the first thing in it.
    pub kind: Kind,
    /// How that is wrapped.
    pub encoding: Encoding,
    /// Whether it needs a password.
    pub encrypted: bool,
    /// Whether the file has other PEM blocks too.
    pub bundled: bool,
}

/// One key, certificate or signature, as DER or raw bytes.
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
    pem::contains(file, b"PRIVATE KEY")
        || pem::contains(file, b"P\0R\0I\0V\0A\0T\0E\0 \0K\0E\0Y")
        || identify(file).is_ok_and(|identity| identity.kind == Kind::PrivateKey)
}

/// The file's one document of the `expected` kind. A certificate counts as a public key.
pub(super) fn select(file: &[u8], expected: Kind) -> Result<Document> {
    let all = documents(file)?;
    let found = all.first().ok_or(Error::Unrecognized)?.identity.kind;
    let mut fitting = all.into_iter().filter(|document| {
        let kind = document.identity.kind;
        kind == expected || (kind, expected) == (Kind::Certificate, Kind::PublicKey)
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
    if file.trim_ascii().is_empty() {
        return Err(Error::Empty);
    }
    let copy = || Zeroizing::new(file.to_vec());
    // DER goes first: a certificate may quote a PEM block, which must not be taken for its key.
    let Err(der_error) = fields(file) else {
        return Ok(vec![Document::structured(copy(), Encoding::Der)?]);
    };
    let blocks = pem::blocks(file)?;
    if !blocks.is_empty() {
        return from_blocks(&blocks);
    }
    if pem::is_utf16(file) {
        return Err(Error::Utf16);
    }
    match raw::kind_of(file)? {
        Some(kind) => Ok(vec![Document::new(copy(), kind, Encoding::Raw)]),
        // Every key's DER starts with a SEQUENCE of a two-byte length.
        None if file.starts_with(&[0x30, 0x82]) => Err(der_error),
        None => Ok(Vec::new()),
    }
}

fn from_blocks(blocks: &[pem::Block<'_>]) -> Result<Vec<Document>> {
    let mut found = Vec::new();
    for block in blocks {
        let mut document = match block.label {
            armor::LABEL => Document::new(block.decode()?, Kind::Signature, Encoding::Pem),
            "PRIVATE KEY"
            | "ENCRYPTED PRIVATE KEY"
            | "PUBLIC KEY"
            | "CERTIFICATE"
            | "CERTIFICATE REQUEST" => Document::structured(block.decode()?, Encoding::Pem)?,
            _ => continue,
        };
        document.identity.bundled = blocks.len() > 1;
        found.push(document);
    }
    if found.is_empty() {
        return Err(Error::PemLabel(blocks[0].label.into()));
    }
    Ok(found)
}

impl Document {
    fn new(bytes: Zeroizing<Vec<u8>>, kind: Kind, encoding: Encoding) -> Self {
        let identity = Identity { kind, encoding, encrypted: false, bundled: false };
        Self { identity, bytes }
    }

    /// Tells the ASN.1 structures apart by the types of their fields.
    fn structured(der: Zeroizing<Vec<u8>>, encoding: Encoding) -> Result<Self> {
        let tags: Vec<Tag> = fields(&der)?.iter().map(Tagged::tag).collect();
        let (kind, encrypted) = match tags[..] {
            [Tag::Integer, Tag::Sequence, Tag::OctetString, ..] => (Kind::PrivateKey, false),
            [Tag::Sequence, Tag::OctetString] => (Kind::PrivateKey, true),
            [Tag::Sequence, Tag::BitString] => (Kind::PublicKey, false),
            [Tag::Sequence, Tag::Sequence, Tag::BitString] => (Kind::Certificate, false),
            _ => return Err(Error::Structure("a PKCS#8 key, public key or certificate")),
        };
        let mut document = Self::new(der, kind, encoding);
        document.identity.encrypted = encrypted;
        Ok(document)
    }
}

/// The fields of a DER SEQUENCE.
pub(super) fn fields(der: &[u8]) -> Result<Vec<AnyRef<'_>>> {
    Ok(Vec::from_der(der)?)
}

/// The `N` fields of a SEQUENCE that is supposed to be the structure `name`.
pub(super) fn exactly<'a, const N: usize>(
    sequence: AnyRef<'a>,
    name: &'static str,
) -> Result<[AnyRef<'a>; N]> {
    let fields: Vec<AnyRef<'a>> = sequence.decode_as()?;
    fields.try_into().map_err(|_| Error::Structure(name))
}
