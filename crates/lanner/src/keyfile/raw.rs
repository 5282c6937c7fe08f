//! Keys as the scheme's own bytes, with or without their header byte.

use alloc::vec::Vec;

use zeroize::Zeroizing;

use super::{Error, Kind, Result, signature_schemes};
use crate::{Family, Scheme};

/// The first byte and the length of the private keys of `fn-dsa` 0.4.
const FN_DSA_PRIVATE_KEYS: [(u8, usize); 2] = [(0x59, 1345), (0x5a, 2369)];

/// Guesses what raw bytes are, for the sake of messages and of not overwriting a key.
pub(super) fn kind_of(bytes: &[u8]) -> Result<Option<Kind>> {
    if signature_schemes(bytes).next().is_some() {
        return Ok(Some(Kind::Signature));
    }
    if (bytes.first()).is_some_and(|&first| FN_DSA_PRIVATE_KEYS.contains(&(first, bytes.len()))) {
        return Err(Error::FnDsa);
    }
    let fits_any = |&kind: &Kind| Scheme::ALL.iter().any(|&scheme| fits(bytes, kind, scheme));
    Ok([Kind::PrivateKey, Kind::PublicKey].into_iter().find(fits_any))
}

/// Whether `bytes` are as long as the scheme's key, with or without its header.
fn fits(bytes: &[u8], kind: Kind, scheme: Scheme) -> bool {
    bytes.len() == key_len(kind, scheme) || lacks_header(bytes, kind, scheme)
}

/// A copy of the key that starts with its header byte. Any other length is left for the
/// scheme to refuse.
pub(super) fn with_header(bytes: &[u8], kind: Kind, scheme: Scheme) -> Zeroizing<Vec<u8>> {
    let log_degree = scheme.degree().ilog2() as u8;
    let header: &[u8] = match kind {
        _ if !lacks_header(bytes, kind, scheme) => &[],
        Kind::PrivateKey => &[0x50 + log_degree],
        _ => &[log_degree],
    };
    Zeroizing::new([header, bytes].concat())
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
