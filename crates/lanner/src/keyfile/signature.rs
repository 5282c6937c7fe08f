//! Signature files: the detached signature in binary, hex or base64, or in a PEM block.

use alloc::{string::String, vec::Vec};

use super::{Encoding, Error, Kind, Result, document, pem, raw};
use crate::repair::Origin;
use crate::{Family, Scheme, SignatureFault, VerifyingKey, forms, text};

/// The buffers that libraries fill with zeros behind a signature, at degrees 512 and 1024: the NIST
/// submission's `CRYPTO_BYTES` without and with its two bytes of length, and PQClean's.
const BUFFER_LENS: [usize; 6] = [688, 1328, 690, 1330, 752, 1462];

/// The signature as text, in a PEM block labelled `LANNER SIGNATURE`.
pub fn armor_signature(signature: &[u8]) -> Result<String> {
    pem::encode(pem::SIGNATURE_LABEL, signature)
}

/// The signature in a file: binary, hex, base64 or armored.
///
/// The bytes come back unchecked, so that the verifier judges them, even those that are
/// as long as a raw key: a damaged signature may have any length.
pub fn decode_signature(file: &[u8]) -> Result<Vec<u8>> {
    match contents(file) {
        Err(Error::Empty | Error::Text) => Ok(file.to_vec()),
        outcome => outcome,
    }
}

/// [`decode_signature`], for a signature that `key` is about to verify.
///
/// A verdict of "invalid" says that the message or the key is not the signer's. So this fails, by
/// name, for a file that is no signature at all, and for what may be a genuine signature in a
/// shape that no verifier takes. A signature that is merely damaged is left to the verifier.
pub fn decode_signature_for(file: &[u8], key: &VerifyingKey) -> Result<Vec<u8>> {
    if forms::detect(key.scheme(), file).is_ok() {
        return Ok(file.to_vec());
    }
    let bytes = contents(file)?;
    let misshapen = match raw::repair_signature(&bytes, None) {
        Ok((_, found)) => Some(found.origin).filter(|origin| match origin {
            Origin::Detached => false,
            Origin::SignedMessage | Origin::FalconRustHeader => true,
            // Any signature with bytes added to it looks like one of these two.
            Origin::Padding(len) => BUFFER_LENS.contains(len),
            Origin::PaddedSignedMessage => key.verify(found.message, &found.signature).is_ok(),
        }),
        Err(Error::FnDsaSignature) => return Err(Error::FnDsaSignature),
        Err(_) if starts_as_signature(&bytes, key) => None,
        Err(_) => match document::identify(file) {
            // A title may be taken for base64 too, so the length of text says nothing.
            Err(error @ Error::Digits(..)) => return Err(error),
            _ if is_as_long_as_signature(&bytes, key.scheme()) => None,
            _ => return Err(Error::NoSignature(bytes.len())),
        },
    };
    misshapen.map_or(Ok(bytes), |origin| Err(Error::NeedsRepair(origin)))
}

/// The bytes that a file holds or spells out, unless they are certainly something else.
fn contents(file: &[u8]) -> Result<Vec<u8>> {
    match document::select(file, Kind::Signature) {
        Ok(document) => return Ok(document.bytes.to_vec()),
        Err(Error::Unrecognized | Error::Digits(..) | Error::FnDsa | Error::FnDsaSignature) => {}
        Err(Error::WrongKind { .. }) if document::identify(file)?.encoding == Encoding::Raw => {}
        Err(error) => return Err(error),
    }
    let spelled = text::from_digits(&text::to_utf8(file));
    Ok(spelled.map_or_else(|| file.to_vec(), |(_, bytes)| bytes.to_vec()))
}

fn starts_as_signature(bytes: &[u8], key: &VerifyingKey) -> bool {
    // An online scheme's keys and signatures start with the same byte.
    if key.scheme().family() == Family::Online {
        return bytes.first() == key.as_bytes().first();
    }
    let fault = forms::detect(key.scheme(), bytes).err();
    !matches!(fault, Some(crate::Error::InvalidSignature(SignatureFault::Header { .. })))
}

/// A compressed signature is a few percent shorter than a padded one.
fn is_as_long_as_signature(bytes: &[u8], scheme: Scheme) -> bool {
    let shortest = scheme.signature_len() - scheme.signature_len() / 16;
    (shortest..=scheme.max_signature_len()).contains(&bytes.len())
}
