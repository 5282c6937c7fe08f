//! Keys and signatures as the scheme's own bytes, which name neither their kind nor their scheme.

use alloc::vec::Vec;

use zeroize::Zeroizing;

use super::{Error, Kind, Result};
use crate::encoding::keys;
use crate::repair::{Repaired, repair};
use crate::verification::check_prefix;
use crate::{Family, Form, KeyFault, Scheme, SignatureFault, SigningKey, VerifyingKey, forms};

/// A private key of `fn-dsa` 0.4 is Falcon's, and then a hash of the public key of this length.
const FN_DSA_HASH_LEN: usize = 64;

/// Guesses what raw bytes are, for the sake of messages and of not overwriting a key.
pub(super) fn kind_of(bytes: &[u8]) -> Result<Option<Kind>> {
    let any_scheme = |fits: &dyn Fn(Scheme) -> bool| Scheme::ALL.into_iter().any(fits);
    // A private key that its header gives away is kept from the readers of signatures, which are
    // not constant-time.
    if any_scheme(&|scheme| is_private_key(bytes, scheme, 0)) {
        return Ok(Some(Kind::PrivateKey));
    }
    if any_scheme(&|scheme| is_private_key(bytes, scheme, FN_DSA_HASH_LEN)) {
        return Err(Error::FnDsa);
    }
    match repair_signature(bytes, None) {
        Ok(_) => return Ok(Some(Kind::Signature)),
        Err(Error::FnDsaSignature) => return Err(Error::FnDsaSignature),
        Err(_) => {}
    }
    let fits = |&kind: &Kind| {
        any_scheme(&|scheme| {
            bytes.len() == key_len(kind, scheme) || lacks_header(bytes, kind, scheme)
        })
    };
    Ok([Kind::PrivateKey, Kind::PublicKey].into_iter().find(fits))
}

/// Whether `bytes` have the header of a private key and its length, with `extra` bytes more and
/// perhaps the public key behind them.
fn is_private_key(bytes: &[u8], scheme: Scheme, extra: usize) -> bool {
    let len = scheme.private_key_len() + extra;
    [len, len + scheme.public_key_len()].contains(&bytes.len())
        && check_prefix(scheme, bytes, bytes.len())
            .is_ok_and(|(_, key)| key[0] == header(Kind::PrivateKey, scheme))
}

/// Each scheme of which these bytes are a well-formed signature, with their form in it.
pub fn signature_schemes(signature: &[u8]) -> impl Iterator<Item = (Scheme, Form)> {
    (Scheme::ALL.into_iter())
        .filter_map(move |scheme| Some((scheme, forms::detect(scheme, signature).ok()?)))
}

/// [`repair`] for `scheme`, or else for the first scheme that the bytes fit, as they are if they can.
pub fn repair_signature(bytes: &[u8], scheme: Option<Scheme>) -> Result<(Scheme, Repaired<'_>)> {
    let chosen = scheme.or_else(|| Some(signature_schemes(bytes).next()?.0));
    let mut error = Error::NoSignature(bytes.len());
    for scheme in Scheme::ALL.into_iter().filter(|&it| chosen.is_none_or(|chosen| chosen == it)) {
        match repair(scheme, bytes) {
            Ok(repaired) => return Ok((scheme, repaired)),
            Err(crate::Error::InvalidSignature(SignatureFault::FnDsa)) => {
                error = Error::FnDsaSignature
            }
            Err(cause) if chosen.is_some() => error = cause.into(),
            Err(_) => {}
        }
    }
    Err(error)
}

/// A public key, with or without its header.
pub(super) fn verifying_key(scheme: Scheme, bytes: &[u8]) -> Result<VerifyingKey> {
    Ok(VerifyingKey::from_bytes(scheme, &with_header(bytes, Kind::PublicKey, scheme))?)
}

/// The error for a raw public key without a scheme. Nobody is asked to name one for FN-DSA's.
pub(super) fn scheme_needed(bytes: &[u8]) -> Error {
    let mut errors = Scheme::ALL.into_iter().filter_map(|it| verifying_key(it, bytes).err());
    errors
        .find(|error| matches!(error, Error::Key(crate::Error::InvalidPublicKey(KeyFault::FnDsa))))
        .unwrap_or(Error::SchemeNeeded)
}

/// A private key without its header, or as [`joined_keys`] takes it.
pub(super) fn signing_key(scheme: Scheme, bytes: &[u8]) -> Result<SigningKey> {
    joined_keys(scheme, &with_header(bytes, Kind::PrivateKey, scheme))
}

/// A private key, which its public key may follow.
pub(super) fn joined_keys(scheme: Scheme, bytes: &[u8]) -> Result<SigningKey> {
    if is_private_key(bytes, scheme, FN_DSA_HASH_LEN) {
        return Err(Error::FnDsa);
    }
    match bytes.split_at_checked(scheme.private_key_len()) {
        Some((private, public))
            if public.len() == scheme.public_key_len()
                || lacks_header(public, Kind::PublicKey, scheme) =>
        {
            let key = SigningKey::from_bytes(scheme, private)?;
            check_public_half(&key, public).map(|()| key)
        }
        _ => Ok(SigningKey::from_bytes(scheme, bytes)?),
    }
}

pub(super) fn check_public_half(key: &SigningKey, stored: &[u8]) -> Result<()> {
    let stored = with_header(stored, Kind::PublicKey, key.scheme());
    if stored[..] == key.verifying_key().as_bytes()[..] {
        Ok(())
    } else {
        Err(Error::PublicKeyMismatch)
    }
}

/// A copy of the key that starts with its header byte. Any other length is left for the
/// scheme to refuse.
fn with_header(bytes: &[u8], kind: Kind, scheme: Scheme) -> Zeroizing<Vec<u8>> {
    let missing = lacks_header(bytes, kind, scheme).then(|| header(kind, scheme));
    Zeroizing::new([missing.as_slice(), bytes].concat())
}

fn header(kind: Kind, scheme: Scheme) -> u8 {
    keys::header(
        if kind == Kind::PrivateKey { keys::PRIVATE } else { keys::PUBLIC },
        scheme.degree(),
    )
}

/// Online keys are Lanner's own, and nobody writes them without a header.
fn lacks_header(bytes: &[u8], kind: Kind, scheme: Scheme) -> bool {
    scheme.family() != Family::Online && bytes.len() + 1 == key_len(kind, scheme)
}

fn key_len(kind: Kind, scheme: Scheme) -> usize {
    match kind {
        Kind::PrivateKey => scheme.private_key_len(),
        _ => scheme.public_key_len(),
    }
}
