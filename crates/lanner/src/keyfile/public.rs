//! Public keys: SubjectPublicKeyInfo, alone or inside a certificate.

use alloc::vec::Vec;

use pkcs8::SubjectPublicKeyInfoRef;
use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode, Tag, Tagged};

use super::document::exactly;
use super::{Encoding, Error, Kind, Result, document, identifier, pem, raw};
use crate::{Scheme, VerifyingKey};

/// Reads a public key or the key of a certificate, in PEM or DER, or a raw key of `scheme`.
///
/// A certificate is only a container here: its signature, dates and names are not checked.
pub fn decode_verifying_key(file: &[u8], scheme: Option<Scheme>) -> Result<VerifyingKey> {
    let document = match (document::select(file, Kind::PublicKey), scheme) {
        (Err(Error::Unrecognized), Some(scheme)) => return from_raw(scheme, file),
        (document, _) => document?,
    };
    if document.identity.encoding == Encoding::Raw {
        return from_raw(scheme.ok_or(Error::SchemeNeeded)?, file);
    }
    let outer = AnyRef::from_der(&document.bytes)?;
    match document.identity.kind {
        Kind::Certificate => from_info(certified_key(outer)?, scheme),
        _ => from_info(outer, scheme),
    }
}

/// Writes a public key as a SubjectPublicKeyInfo in PEM or DER, or as raw bytes.
pub fn encode_verifying_key(key: &VerifyingKey, encoding: Encoding) -> Result<Vec<u8>> {
    let info = SubjectPublicKeyInfoRef {
        algorithm: identifier::algorithm(key.scheme()),
        subject_public_key: BitStringRef::from_bytes(key.as_bytes())?,
    };
    Ok(match encoding {
        Encoding::Pem => pem::encode("PUBLIC KEY", &info.to_der()?)?.into_bytes(),
        Encoding::Der => info.to_der()?,
        Encoding::Raw => key.as_bytes().to_vec(),
    })
}

fn from_raw(scheme: Scheme, bytes: &[u8]) -> Result<VerifyingKey> {
    let bytes = raw::with_header(bytes, Kind::PublicKey, scheme);
    Ok(VerifyingKey::from_bytes(scheme, &bytes)?)
}

pub(super) fn from_info(info: AnyRef<'_>, expected: Option<Scheme>) -> Result<VerifyingKey> {
    let [algorithm, bits] = exactly(info, "a public key")?;
    let scheme = identifier::scheme_of(algorithm, expected)?;
    let bits: BitStringRef<'_> = bits.decode_as()?;
    let bytes = (bits.as_bytes()).ok_or(Error::Structure("a key of whole bytes"))?;
    // No raw key starts with the tag of a SEQUENCE.
    if bytes.first() == Some(&0x30) {
        return from_raw(scheme, wrapped_key(AnyRef::from_der(bytes)?)?);
    }
    Ok(VerifyingKey::from_bytes(scheme, bytes)?)
}

/// The h of `SEQUENCE { OCTET STRING h }`, a public key without its header.
pub(super) fn wrapped_key(sequence: AnyRef<'_>) -> Result<&[u8]> {
    let [h] = exactly(sequence, "a sequence of h alone")?;
    Ok(h.decode_as::<&OctetStringRef>()?.as_bytes())
}

/// The SubjectPublicKeyInfo of a certificate (RFC 5280, 4.1) or a request (RFC 2986, 4.1).
/// It is found by position, so oddities in the fields that Lanner ignores do no harm.
fn certified_key(certificate: AnyRef<'_>) -> Result<AnyRef<'_>> {
    let [signed, _algorithm, _signature] = exactly(certificate, "a certificate")?;
    let fields: Vec<AnyRef<'_>> = signed.decode_as()?;
    let has_version = (fields.first()).is_some_and(|first| first.tag().is_context_specific());
    match fields[usize::from(has_version)..] {
        [_serial, _, _issuer, validity, _subject, key, ..] if validity.tag() == Tag::Sequence => {
            Ok(key)
        }
        [_version, _subject, key, attributes] if attributes.tag().is_context_specific() => Ok(key),
        _ => Err(Error::Structure("a certificate")),
    }
}
