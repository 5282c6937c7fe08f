//! Tells a public key of FN-DSA, as `fn-dsa` 0.4 writes it, from a damaged key of Falcon.
//!
//! Both have one header and one length, but FN-DSA fills each byte from its lowest bit. Read in the
//! wrong order, about a quarter of a key's 14-bit fields are q or more.

use crate::ring::Q;

/// Whether many of `h`, the fields of `packed` in Falcon's order, are out of range, and none is in
/// FN-DSA's.
#[cold]
pub(crate) fn is_likely_public_key(packed: &[u8], h: &[i16]) -> bool {
    let is_in_range = |four: &[u8; 7]| {
        let bits = four.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        (0..4).all(|field| (bits >> (14 * field) & 0x3fff) < Q as u64)
    };
    h.iter().filter(|&&value| value >= Q).count() > h.len() / 16
        && packed.as_chunks().0.iter().all(is_in_range)
}
