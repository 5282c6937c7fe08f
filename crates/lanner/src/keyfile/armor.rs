//! Signature files: the detached signature itself, or the same bytes in a PEM block.

use alloc::{string::String, vec::Vec};

use super::{Error, Kind, Result, document, pem};
use crate::{Form, Scheme, forms};

pub(super) const LABEL: &str = "LANNER SIGNATURE";

/// The signature as text, in a PEM block labelled `LANNER SIGNATURE`.
pub fn armor_signature(signature: &[u8]) -> Result<String> {
    pem::encode(LABEL, signature)
}

/// The signature in a binary or armored signature file.
///
/// Binary bytes come back unchecked, so that the verifier judges them, even those that are
/// as long as a raw key: a damaged signature may have any length.
pub fn decode_signature(file: &[u8]) -> Result<Vec<u8>> {
    match document::select(file, Kind::Signature) {
        Ok(document) => Ok(document.bytes.to_vec()),
        Err(Error::Empty | Error::Unrecognized | Error::FnDsa) => Ok(file.to_vec()),
        Err(Error::WrongKind { .. }) if is_raw(file) => Ok(file.to_vec()),
        Err(error) => Err(error),
    }
}

fn is_raw(file: &[u8]) -> bool {
    document::identify(file).is_ok_and(|identity| identity.encoding == super::Encoding::Raw)
}

/// Each scheme of which these bytes are a well-formed signature, with their form in it.
pub fn signature_schemes(signature: &[u8]) -> impl Iterator<Item = (Scheme, Form)> {
    (Scheme::ALL.into_iter())
        .filter_map(move |scheme| Some((scheme, forms::detect(scheme, signature).ok()?)))
}
