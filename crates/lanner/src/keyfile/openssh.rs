//! Public keys as SSH writes them, under the key types of OQS-OpenSSH.
//!
//! SSH builds everything from strings: a four-byte big-endian length, then that many bytes
//! (RFC 4251, section 5). A key's *blob* is two strings, its type and the raw key. In text, a key
//! is its type, a space and the blob in base64.

use alloc::{format, string::String, vec::Vec};

use base64ct::{Base64, Encoding as _};

use zeroize::Zeroizing;

use super::{Error, MAX_FILE_LEN, Result, pem};
use crate::{Scheme, VerifyingKey, text};

const KEY_TYPES: [(Scheme, &str); 2] =
    [(Scheme::Falcon512, "ssh-falcon512"), (Scheme::Falcon1024, "ssh-falcon1024")];

/// The name that SSH has for keys and signatures of `scheme`.
pub(crate) fn key_type(scheme: Scheme) -> Result<&'static str> {
    let row = KEY_TYPES.iter().find(|row| row.0 == scheme);
    row.map(|row| row.1).ok_or(Error::NoSshKeyType(scheme))
}

/// The inverse of [`key_type`].
pub(crate) fn scheme_of(key_type: &[u8]) -> Option<Scheme> {
    KEY_TYPES.iter().find(|row| row.1.as_bytes() == key_type).map(|row| row.0)
}

/// Writes `parts` as strings, one after the other. Each must be shorter than 4 GiB.
pub(crate) fn join_strings(parts: &[&[u8]]) -> Vec<u8> {
    let mut joined = Vec::with_capacity(parts.iter().map(|part| 4 + part.len()).sum());
    for part in parts {
        joined.extend((part.len() as u32).to_be_bytes());
        joined.extend_from_slice(part);
    }
    joined
}

/// Takes one string off the front of `bytes`.
pub(crate) fn take_string<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (&len, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    bytes.split_off(..usize::try_from(u32::from_be_bytes(len)).ok()?)
}

/// Reads `bytes` as exactly `N` strings, with nothing after them.
pub(crate) fn split_strings<const N: usize>(mut bytes: &[u8]) -> Option<[&[u8]; N]> {
    let mut parts = [&[][..]; N];
    for part in &mut parts {
        *part = take_string(&mut bytes)?;
    }
    bytes.is_empty().then_some(parts)
}

pub(crate) fn encode_blob(key: &VerifyingKey) -> Result<Vec<u8>> {
    Ok(join_strings(&[key_type(key.scheme())?.as_bytes(), key.as_bytes()]))
}

/// Reads a blob that is supposed to hold a key of `scheme`.
pub(crate) fn decode_blob(scheme: Scheme, blob: &[u8]) -> Result<VerifyingKey> {
    let [key_type, raw] = split_strings(blob).ok_or(Error::SshKey("its length is wrong"))?;
    if scheme_of(key_type) != Some(scheme) {
        return Err(Error::SshKey("it is not of the type written before it"));
    }
    Ok(VerifyingKey::from_bytes(scheme, raw)?)
}

/// The key as a line of text.
pub(crate) fn encode_line(key: &VerifyingKey) -> Result<String> {
    Ok(format!("{} {}\n", key_type(key.scheme())?, Base64::encode_string(&encode_blob(key)?)))
}

pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| b" \t".contains(byte)).filter(|word| !word.is_empty())
}

/// The type of the SSH public key, of any algorithm, that `line` starts with.
pub(crate) fn leading_type(line: &[u8]) -> Option<&[u8]> {
    let mut words = words(line);
    let (key_type, base64) = (words.next()?, words.next()?);
    let is_known = ["ssh-", "ecdsa-", "sk-"].iter().any(|it| key_type.starts_with(it.as_bytes()));
    // A blob starts with the zeros of its type's length.
    (is_known && base64.starts_with(b"AAAA")).then_some(key_type)
}

/// The lines of `text` that are keys of ours. It is an error if there are only other algorithms'.
pub(super) fn key_lines(text: &[u8]) -> Result<Vec<&[u8]>> {
    let keys =
        text.split(|byte| b"\r\n".contains(byte)).filter_map(|it| Some((it, leading_type(it)?)));
    let (ours, others): (Vec<_>, Vec<_>) = keys.partition(|key| scheme_of(key.1).is_some());
    match others.first() {
        Some((_, key_type)) if ours.is_empty() => Err(Error::UnknownAlgorithm {
            identifier: String::from_utf8_lossy(key_type).into(),
            name: Some("of another SSH key type"),
        }),
        _ => Ok(ours.into_iter().map(|key| key.0).collect()),
    }
}

/// Reads the key at the start of `text`, which a comment may follow. Returns `None` if the first
/// word is no key type of ours.
pub(crate) fn decode_line(text: &[u8]) -> Option<Result<VerifyingKey>> {
    let mut words = words(text);
    let scheme = scheme_of(words.next()?)?;
    let blob = (str::from_utf8(words.next().unwrap_or_default().trim_ascii_end()).ok())
        .and_then(|base64| Base64::decode_vec(base64).ok())
        .ok_or(Error::SshKey("its text is not base64"));
    Some(blob.and_then(|blob| decode_blob(scheme, &blob)))
}

/// The bytes of the file's `SSH SIGNATURE` block, if it has one.
pub(crate) fn unarmor_signature(file: &[u8]) -> Result<Option<Zeroizing<Vec<u8>>>> {
    if file.len() > MAX_FILE_LEN {
        return Err(Error::TooLarge);
    }
    let text = text::to_utf8(file);
    if !pem::contains(&text, b"-----BEGIN SSH SIGNATURE") {
        return Ok(None);
    }
    let blocks = pem::blocks(&text)?;
    let mut signatures = blocks.iter().filter(|block| block.label == "SSH SIGNATURE");
    match (signatures.next(), signatures.next()) {
        (first, None) => first.map(pem::Block::decode).transpose(),
        _ => Err(Error::Pem("the file holds more than one signature")),
    }
}
