//! Public keys: SubjectPublicKeyInfo, alone or inside a certificate.

use alloc::vec::Vec;

use pkcs8::SubjectPublicKeyInfoRef;
use pkcs8::der::asn1::{AnyRef, BitStringRef};
use pkcs8::der::{Decode, Encode};

use super::{
    Encoding, Error, Kind, Result, asn1, certificate, document, identifier, openssh, pem, raw,
};
use crate::{Scheme, VerifyingKey};

/// Reads a public key, or the key of a certificate or request, in PEM or DER, an SSH line, or a
/// raw key of `scheme`. DER and raw bytes may be written in hex or base64.
///
/// A certificate is only a container here: its signature, dates and names are not checked.
pub fn decode_verifying_key(file: &[u8], scheme: Option<Scheme>) -> Result<VerifyingKey> {
    let document = match (document::select(file, Kind::PublicKey), scheme) {
        (Err(Error::Unrecognized), Some(scheme)) => return raw::verifying_key(scheme, file),
        (document, _) => document?,
    };
    if document.identity.encoding == Encoding::Raw {
        raw::verifying_key(
            scheme.ok_or_else(|| raw::scheme_needed(&document.bytes))?,
            &document.bytes,
        )
    } else if document.identity.encoding == Encoding::Ssh {
        let key = openssh::decode_line(&document.bytes).ok_or(Error::Unrecognized)??;
        match (scheme, key.scheme()) {
            (Some(expected), found) if expected != found => {
                Err(Error::WrongScheme { expected, found })
            }
            _ => Ok(key),
        }
    } else if document.identity.kind.is_certificate() {
        from_info(certificate::Fields::of(&document.bytes)?.key, scheme)
    } else {
        from_info(AnyRef::from_der(&document.bytes)?, scheme)
    }
}

/// What a certificate or request says of its key, unchecked. Each field is DER, for an X.509 library.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// The subject's Name.
    pub subject: Vec<u8>,
    /// The issuer's Name. A request has none.
    pub issuer: Option<Vec<u8>>,
    /// The Validity. A request has none.
    pub validity: Option<Vec<u8>>,
}

/// The names and dates of the certificate or request whose key [`decode_verifying_key`] reads.
pub fn decode_statement(file: &[u8]) -> Result<Statement> {
    let document = document::select(file, Kind::PublicKey)?;
    let fields = certificate::Fields::of(&document.bytes)?;
    let (issuer, validity) = match fields.issued {
        Some([issuer, validity]) => (Some(issuer.to_der()?), Some(validity.to_der()?)),
        None => (None, None),
    };
    Ok(Statement { subject: fields.subject.to_der()?, issuer, validity })
}

/// Writes a public key as a SubjectPublicKeyInfo in PEM or DER, as raw bytes or as an SSH line.
pub fn encode_verifying_key(key: &VerifyingKey, encoding: Encoding) -> Result<Vec<u8>> {
    let info = SubjectPublicKeyInfoRef {
        algorithm: identifier::algorithm(identifier::identifier_of(key)),
        subject_public_key: BitStringRef::from_bytes(key.as_bytes())?,
    };
    Ok(match encoding {
        Encoding::Pem => pem::encode("PUBLIC KEY", &info.to_der()?)?.into_bytes(),
        Encoding::Der => info.to_der()?,
        Encoding::Ssh => openssh::encode_line(key)?.into_bytes(),
        Encoding::Raw => key.as_bytes().to_vec(),
    })
}

pub(super) fn from_info(info: AnyRef<'_>, expected: Option<Scheme>) -> Result<VerifyingKey> {
    let [algorithm, bits] = asn1::exactly(info, "a public key")?;
    let (scheme, alias) = identifier::scheme_of(algorithm, expected)?;
    let mut key = match asn1::bits_of(bits)? {
        // No raw key starts with the tag of a SEQUENCE.
        bytes @ [0x30, ..] => raw::verifying_key(scheme, wrapped_key(AnyRef::from_der(bytes)?)?)?,
        bytes => VerifyingKey::from_bytes(scheme, bytes)?,
    };
    key.alias = alias;
    Ok(key)
}

/// The h of `SEQUENCE { OCTET STRING h }`, a public key without its header.
pub(super) fn wrapped_key(sequence: AnyRef<'_>) -> Result<&[u8]> {
    let [h] = asn1::exactly(sequence, "a sequence of h alone")?;
    asn1::octets_of(h)
}
