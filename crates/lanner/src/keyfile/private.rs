//! Private keys: PKCS#8, plain or encrypted, and raw bytes.

use alloc::vec::Vec;

use pkcs8::PrivateKeyInfoRef;
use pkcs8::der::asn1::{AnyRef, OctetStringRef};
use pkcs8::der::{TagNumber, Tagged};
use zeroize::Zeroizing;

use super::{
    Encoding, Error, Format, Kind, Layout, Result, asn1, document, identifier, layout, password,
    pem, raw,
};
use crate::{Scheme, SigningKey};

/// Reads a private key in any layout, in PEM or DER, or a raw key of `scheme`. DER and raw
/// bytes may be written in hex or base64.
///
/// An encrypted key without a password gives [`Error::PasswordNeeded`]. A password given for a
/// key that needs none is ignored.
pub fn decode_signing_key(
    file: &[u8],
    scheme: Option<Scheme>,
    password: Option<&[u8]>,
) -> Result<SigningKey> {
    decode_signing_key_and_layout(file, scheme, password).map(|(key, _)| key)
}

/// [`decode_signing_key`], with the layout that the file has. A raw key has none.
pub fn decode_signing_key_and_layout(
    file: &[u8],
    scheme: Option<Scheme>,
    password: Option<&[u8]>,
) -> Result<(SigningKey, Option<Layout>)> {
    let document = match (document::select(file, Kind::PrivateKey), scheme) {
        (Err(Error::Unrecognized), Some(scheme)) => {
            return Ok((raw::signing_key(scheme, file)?, None));
        }
        (document, _) => document?,
    };
    if document.identity.encoding == Encoding::Raw {
        let scheme = scheme.ok_or(Error::SchemeNeeded)?;
        return Ok((raw::signing_key(scheme, &document.bytes)?, None));
    }
    let mut der = document.bytes;
    if document.identity.encrypted {
        der = password::unseal(&der, password)?;
        // One wrong password in 256 leaves valid padding.
        asn1::fields(&der).map_err(|_| Error::WrongPassword)?;
    }
    from_pkcs8(&der, scheme).map(|(key, layout)| (key, Some(layout)))
}

/// Writes a private key **without encryption**.
pub fn encode_signing_key(key: &SigningKey, format: Format) -> Result<Zeroizing<Vec<u8>>> {
    match format.encoding {
        Encoding::Pem => wrap("PRIVATE KEY", &to_pkcs8(key, format.layout)?),
        Encoding::Der => to_pkcs8(key, format.layout),
        Encoding::Ssh => Err(Error::SshPrivate),
        Encoding::Raw => Ok(Zeroizing::new(key.as_bytes().to_vec())),
    }
}

/// Writes a private key as encrypted PKCS#8, with scrypt and AES-256-CBC.
#[cfg(feature = "std")]
pub fn encrypt_signing_key(
    key: &SigningKey,
    format: Format,
    password: &[u8],
) -> Result<Zeroizing<Vec<u8>>> {
    let sealed = || password::seal(&to_pkcs8(key, format.layout)?, password);
    match format.encoding {
        Encoding::Pem => wrap("ENCRYPTED PRIVATE KEY", &sealed()?),
        Encoding::Der => sealed().map(Zeroizing::new),
        Encoding::Ssh => Err(Error::SshPrivate),
        Encoding::Raw => Err(Error::RawEncrypted),
    }
}

fn wrap(label: &str, der: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
    Ok(Zeroizing::new(pem::encode(label, der)?.into_bytes()))
}

/// `pkcs8`'s own reader refuses version 1 without a public key, which some vendors write.
pub(super) fn from_pkcs8(der: &[u8], expected: Option<Scheme>) -> Result<(SigningKey, Layout)> {
    let malformed = || Error::Structure("a PKCS#8 private key of version 0 or 1");
    let [version, algorithm, content, ref optional @ ..] = asn1::fields(der)?[..] else {
        return Err(malformed());
    };
    if version.decode_as::<u8>()? > 1 {
        return Err(malformed());
    }
    let (scheme, alias) = identifier::scheme_of(algorithm, expected)?;
    let (key, layout) = layout::decode(scheme, asn1::octets_of(content)?)?;
    for field in optional {
        // `publicKey [1] IMPLICIT BIT STRING` starts with its count of unused bits.
        if field.tag().is_context_specific() && field.tag().number() == TagNumber(1) {
            let stored = field.value().strip_prefix(&[0]);
            raw::check_public_half(&key, stored.ok_or_else(malformed)?)?;
        }
    }
    Ok((key.with_alias(alias), layout))
}

pub(super) fn to_pkcs8(key: &SigningKey, layout: Layout) -> Result<Zeroizing<Vec<u8>>> {
    let content = layout::encode(key, layout)?;
    let mut algorithm = identifier::algorithm(identifier::identifier_of(key.verifying_key()));
    algorithm.parameters = (layout == Layout::CryptoNext).then_some(AnyRef::NULL);
    layout::secret_der(&PrivateKeyInfoRef::new(algorithm, OctetStringRef::new(&content)?))
}
