//! Private keys: PKCS#8, in each of the layouts that share Falcon's identifiers.

use alloc::vec::Vec;

use pkcs8::PrivateKeyInfoRef;
use pkcs8::der::asn1::{AnyRef, OctetStringRef};
use pkcs8::der::{Decode, Encode, Tag, TagNumber, Tagged};
use zeroize::Zeroizing;

use super::{Encoding, Error, Kind, Result, document, identifier, password, pem, public, raw};
use crate::{Family, Scheme, SigningKey};

/// What the `privateKey` field of a PKCS#8 structure holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// oqs-provider's: an OCTET STRING of the private key and then the public key.
    #[default]
    Oqs,
    /// oqs-provider's when built without the public key: an OCTET STRING of the private key.
    OqsPrivateOnly,
    /// Bouncy Castle's: a SEQUENCE of f, g, F and h.
    BouncyCastle,
    /// The private key with nothing around it.
    Bare,
}

/// How a private key is written. The default is oqs-provider's layout in PEM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    /// The layout inside PKCS#8. A raw key has none.
    pub layout: Layout,
    /// The wrapping.
    pub encoding: Encoding,
}

/// Reads a private key in any layout, in PEM or DER, or a raw key of `scheme`.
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
        (Err(Error::Unrecognized), Some(scheme)) => return Ok((from_raw(scheme, file)?, None)),
        (document, _) => document?,
    };
    if document.identity.encoding == Encoding::Raw {
        return Ok((from_raw(scheme.ok_or(Error::SchemeNeeded)?, file)?, None));
    }
    let mut der = document.bytes;
    if document.identity.encrypted {
        der = password::unseal(&der, password)?;
        // One wrong password in 256 leaves valid padding.
        document::fields(&der).map_err(|_| Error::WrongPassword)?;
    }
    from_pkcs8(&der, scheme).map(|(key, layout)| (key, Some(layout)))
}

/// Writes a private key **without encryption**.
pub fn encode_signing_key(key: &SigningKey, format: Format) -> Result<Zeroizing<Vec<u8>>> {
    match format.encoding {
        Encoding::Pem => wrap("PRIVATE KEY", &to_pkcs8(key, format.layout)?),
        Encoding::Der => to_pkcs8(key, format.layout),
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
        Encoding::Raw => Err(Error::RawEncrypted),
    }
}

fn wrap(label: &str, der: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
    Ok(Zeroizing::new(pem::encode(label, der)?.into_bytes()))
}

fn from_raw(scheme: Scheme, bytes: &[u8]) -> Result<SigningKey> {
    let bytes = raw::with_header(bytes, Kind::PrivateKey, scheme);
    Ok(SigningKey::from_bytes(scheme, &bytes)?)
}

/// `pkcs8`'s own reader refuses version 1 without a public key, which some vendors write.
pub(super) fn from_pkcs8(der: &[u8], expected: Option<Scheme>) -> Result<(SigningKey, Layout)> {
    let malformed = || Error::Structure("a PKCS#8 private key of version 0 or 1");
    let [version, algorithm, content, ref optional @ ..] = document::fields(der)?[..] else {
        return Err(malformed());
    };
    if version.decode_as::<u8>()? > 1 {
        return Err(malformed());
    }
    let scheme = identifier::scheme_of(algorithm, expected)?;
    let (key, layout) = from_content(scheme, content.decode_as::<&OctetStringRef>()?.as_bytes())?;
    for field in optional {
        // `publicKey [1] IMPLICIT BIT STRING` starts with its count of unused bits.
        if field.tag().is_context_specific() && field.tag().number() == TagNumber(1) {
            let stored = field.value().strip_prefix(&[0]);
            check_public_half(&key, stored.ok_or_else(malformed)?)?;
        }
    }
    Ok((key, layout))
}

fn from_content(scheme: Scheme, content: &[u8]) -> Result<(SigningKey, Layout)> {
    let (key, stored, layout) = match content.first() {
        Some(0x04) => {
            let both = <&OctetStringRef>::from_der(content)?.as_bytes();
            let (private, public) = both.split_at(both.len().min(scheme.private_key_len()));
            let key = SigningKey::from_bytes(scheme, private)?;
            match public {
                [] => (key, None, Layout::OqsPrivateOnly),
                _ => (key, Some(public), Layout::Oqs),
            }
        }
        Some(0x30) => {
            let (key, stored) = from_bouncy_castle(scheme, content)?;
            (key, stored, Layout::BouncyCastle)
        }
        _ => (SigningKey::from_bytes(scheme, content)?, None, Layout::Bare),
    };
    stored.map_or(Ok(()), |stored| check_public_half(&key, stored))?;
    Ok((key, layout))
}

/// The key, and the public half if one is stored.
fn from_bouncy_castle(scheme: Scheme, content: &[u8]) -> Result<(SigningKey, Option<&[u8]>)> {
    let (parts, stored) = match document::fields(content)?[..] {
        [_version, f, g, big_f] => ([f, g, big_f], None),
        [_version, f, g, big_f, h] => ([f, g, big_f], Some(public::wrapped_key(h)?)),
        _ => {
            return Err(Error::Structure("Bouncy Castle's sequence of f, g, F and h"));
        }
    };
    let headerless = Zeroizing::new(parts.map(AnyRef::value).concat());
    Ok((from_raw(scheme, &headerless)?, stored))
}

fn check_public_half(key: &SigningKey, stored: &[u8]) -> Result<()> {
    let stored = raw::with_header(stored, Kind::PublicKey, key.scheme());
    if stored[..] == key.verifying_key().as_bytes()[..] {
        Ok(())
    } else {
        Err(Error::PublicKeyMismatch)
    }
}

pub(super) fn to_pkcs8(key: &SigningKey, layout: Layout) -> Result<Zeroizing<Vec<u8>>> {
    let (private, public) = (key.as_bytes(), key.verifying_key().as_bytes());
    let content = match layout {
        Layout::Oqs => secret_der(&octets(&Zeroizing::new([private, public].concat()))?)?,
        Layout::OqsPrivateOnly => secret_der(&octets(private)?)?,
        Layout::BouncyCastle => to_bouncy_castle(key)?,
        Layout::Bare => Zeroizing::new(private.to_vec()),
    };
    let algorithm = identifier::algorithm(key.scheme());
    let content = OctetStringRef::new(&content)?;
    secret_der(&PrivateKeyInfoRef::new(algorithm, content))
}

fn to_bouncy_castle(key: &SigningKey) -> Result<Zeroizing<Vec<u8>>> {
    let scheme = key.scheme();
    if scheme.family() != Family::Falcon {
        return Err(Error::UnsupportedLayout(scheme));
    }
    // After the header come f and g, of equal length, and then F at a byte a coefficient.
    let body = &key.as_bytes()[1..];
    let (f_and_g, big_f) = body.split_at(body.len() - scheme.degree());
    let (f, g) = f_and_g.split_at(f_and_g.len() / 2);
    let h = octets(&key.verifying_key().as_bytes()[1..])?.to_der()?;
    secret_der(&[
        AnyRef::new(Tag::Integer, &[0])?,
        octets(f)?,
        octets(g)?,
        octets(big_f)?,
        AnyRef::new(Tag::Sequence, &h)?,
    ])
}

fn octets(bytes: &[u8]) -> Result<AnyRef<'_>> {
    Ok(AnyRef::new(Tag::OctetString, bytes)?)
}

/// Encodes into one buffer of the final size, so that growth leaves no copy behind.
pub(super) fn secret_der(value: &impl Encode) -> Result<Zeroizing<Vec<u8>>> {
    let mut der = Zeroizing::new(alloc::vec![0; value.encoded_len()?.try_into()?]);
    value.encode_to_slice(&mut der)?;
    Ok(der)
}
