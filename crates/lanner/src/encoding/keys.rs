//! Falcon's key layouts (sections 3.11.4 and 3.11.5), which SOLMAE shares.

use super::fields::{pack, unpack};
use crate::{
    KeyFault,
    arch::{Bits, Integer, Shorts, Simd, Vector, declassify, kernel},
    ring::{Degree, Q, modular::exceeds},
};

pub(crate) const PUBLIC: u8 = 0x00;
pub(crate) const PRIVATE: u8 = 0x50;

/// The first byte of an encoding: its kind, and the logarithm of the degree.
pub(crate) const fn header(kind: u8, degree: usize) -> u8 {
    kind + degree.ilog2() as u8
}

pub(crate) fn check_header(found: u8, expected: u8) -> Result<(), KeyFault> {
    if found == expected { Ok(()) } else { Err(KeyFault::Header { expected, found }) }
}

/// Reads h from a public key of the right length.
pub(crate) fn decode_public<S: Simd>(simd: S, key: &[u8], h: &mut [i16]) -> Result<(), KeyFault> {
    check_header(key[0], header(PUBLIC, h.len()))?;
    unpack::<S, 14, false>(simd, &key[1..], h);
    let h = &*h;
    let too_large = kernel!(simd, {
        let mut too_large = Shorts::<S>::splat(0);
        for &value in bytemuck::cast_slice::<_, Shorts<S>>(h) {
            too_large = too_large | Shorts::<S>::splat(Q - 1).less_than(value);
        }
        too_large.any()
    });
    #[cfg(feature = "alloc")]
    if too_large && super::fn_dsa::is_likely_public_key(&key[1..], h) {
        return Err(KeyFault::FnDsa);
    }
    if too_large { Err(KeyFault::Coefficient) } else { Ok(()) }
}

/// Writes a public key from h in [0, q).
pub(crate) fn encode_public(h: &[i16], key: &mut [u8]) {
    key[0] = header(PUBLIC, h.len());
    pack::<14>(h, &mut key[1..]);
}

/// The bytes of a public key: a header, and 14 bits for each coefficient of h.
pub(crate) const fn public_key_len(degree: Degree) -> usize {
    1 + 14 * degree.n() / 8
}

/// The bits of each coefficient of f and g. Those of F have 8.
const fn small_bits(degree: Degree) -> usize {
    match degree {
        Degree::N512 => 6,
        Degree::N1024 => 5,
    }
}

/// The largest magnitude in f and g.
pub(crate) const fn small_limit(degree: Degree) -> i16 {
    (1 << (small_bits(degree) - 1)) - 1
}

/// The largest magnitude in F and G.
pub(crate) const LARGE_LIMIT: i16 = 127;

/// The bytes of a private key: a header, f, g and F.
pub(crate) const fn private_key_len(degree: Degree) -> usize {
    1 + (2 * small_bits(degree) + 8) * degree.n() / 8
}

/// Writes a private key from f and g, one after the other, and F.
pub(crate) fn encode_private(degree: Degree, f_g: &[i16], big_f: &[i16], key: &mut [u8]) {
    key[0] = header(PRIVATE, degree.n());
    let (small, large) = key.split_at_mut(key.len() - degree.n());
    match degree {
        Degree::N512 => pack::<{ small_bits(Degree::N512) }>(f_g, &mut small[1..]),
        Degree::N1024 => pack::<{ small_bits(Degree::N1024) }>(f_g, &mut small[1..]),
    }
    pack::<8>(big_f, large);
}

/// Reads f and g, one after the other, and F from a private key of the right length.
pub(crate) fn decode_private<S: Simd>(
    simd: S,
    degree: Degree,
    key: &[u8],
    f_g: &mut [i16],
    big_f: &mut [i16],
) -> Result<(), KeyFault> {
    check_header(declassify(key[0], "the header is a constant"), header(PRIVATE, degree.n()))?;
    let (small, large) = key[1..].split_at(key.len() - 1 - degree.n());
    match degree {
        Degree::N512 => unpack::<S, { small_bits(Degree::N512) }, true>(simd, small, f_g),
        Degree::N1024 => unpack::<S, { small_bits(Degree::N1024) }, true>(simd, small, f_g),
    }
    unpack::<S, 8, true>(simd, large, big_f);
    // A field's most negative value is not allowed.
    let invalid = exceeds(simd, f_g, small_limit(degree)) | exceeds(simd, big_f, LARGE_LIMIT);
    if declassify(invalid, "only a key that is refused has such a coefficient") {
        return Err(KeyFault::Coefficient);
    }
    Ok(())
}

/// A polynomial of a private key that signing needs.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    SmallF,
    BigF,
}

/// The coefficients of f or F, in a key that passed [`decode_private`].
pub(crate) fn private_polynomial(
    degree: Degree,
    key: &[u8],
    part: Part,
) -> impl Iterator<Item = i16> {
    let (width, start) = match part {
        Part::SmallF => (small_bits(degree), 1),
        Part::BigF => (8, key.len() - degree.n()),
    };
    super::serial::fields(width, true, &key[start..]).take(degree.n())
}
