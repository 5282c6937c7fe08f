//! The `privateKey` field of PKCS#8, in each of the layouts that share Falcon's identifiers.

use alloc::vec::Vec;

use pkcs8::der::asn1::{AnyRef, BitStringRef};
use pkcs8::der::{Decode, Encode, Tag, TagNumber};
use zeroize::Zeroizing;

use super::{Error, Layout, Result, asn1, public, raw};
use crate::{Family, Scheme, SigningKey};

const OCTET_STRING: u8 = 0x04;
const SEQUENCE: u8 = 0x30;

/// The tag around CryptoNext's public key.
const PUBLIC_KEY_TAG: Tag = Tag::ContextSpecific { constructed: true, number: TagNumber(1) };

/// Reads the field. Its first byte tells the layout: no raw key starts with either tag.
pub(super) fn decode(scheme: Scheme, content: &[u8]) -> Result<(SigningKey, Layout)> {
    let joined = |bytes: &[u8], alone, with_public| {
        let layout = if bytes.len() > scheme.private_key_len() { with_public } else { alone };
        Ok((raw::joined_keys(scheme, bytes)?, layout))
    };
    match content.first() {
        Some(&OCTET_STRING) => match asn1::octets_of(AnyRef::from_der(content)?)? {
            [SEQUENCE, ..] => Err(Error::QscLayout),
            bytes => joined(bytes, Layout::OqsPrivateOnly, Layout::Oqs),
        },
        Some(&SEQUENCE) => from_sequence(scheme, &asn1::fields(content)?),
        _ => joined(content, Layout::Bare, Layout::BareWithPublic),
    }
}

/// The public key that ends either sequence is optional.
fn from_sequence(scheme: Scheme, fields: &[AnyRef<'_>]) -> Result<(SigningKey, Layout)> {
    match *fields {
        [_version, f, g, big_f, ref public @ ..] if public.len() <= 1 => {
            let headerless = Zeroizing::new([f, g, big_f].map(AnyRef::value).concat());
            let key = raw::signing_key(scheme, &headerless)?;
            for &h in public {
                raw::check_public_half(&key, public::wrapped_key(h)?)?;
            }
            Ok((key, Layout::BouncyCastle))
        }
        [_version, private, ref public @ ..] if public.len() <= 1 => {
            let key = raw::joined_keys(scheme, asn1::octets_of(private)?)?;
            for tagged in public {
                raw::check_public_half(&key, asn1::bits_of(AnyRef::from_der(tagged.value())?)?)?;
            }
            Ok((key, Layout::CryptoNext))
        }
        _ => Err(Error::Structure("Bouncy Castle's or CryptoNext's sequence of a key's parts")),
    }
}

pub(super) fn encode(key: &SigningKey, layout: Layout) -> Result<Zeroizing<Vec<u8>>> {
    let (private, public) = (key.as_bytes(), key.verifying_key().as_bytes());
    let joined = || Zeroizing::new([private, public].concat());
    match layout {
        Layout::Oqs => secret_der(&octets(&joined())?),
        Layout::OqsPrivateOnly => secret_der(&octets(private)?),
        Layout::BouncyCastle => to_bouncy_castle(key),
        Layout::Bare => Ok(Zeroizing::new(private.to_vec())),
        Layout::BareWithPublic => Ok(joined()),
        Layout::CryptoNext => secret_der(&[
            AnyRef::new(Tag::Integer, &[1])?,
            octets(private)?,
            AnyRef::new(PUBLIC_KEY_TAG, &BitStringRef::from_bytes(public)?.to_der()?)?,
        ]),
    }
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
