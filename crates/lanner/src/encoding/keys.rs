//! Falcon's key layouts, which SOLMAE shares.

use super::fields::unpack;
use crate::{
    KeyFault,
    arch::{Bits, Integer, Simd, Vector, kernel},
    ring::Q,
};

pub(crate) const PUBLIC: u8 = 0x00;
#[cfg(feature = "alloc")]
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
    let too_large = kernel!(simd, {
        let mut too_large = S::I16::splat(0);
        for &value in bytemuck::cast_slice::<_, S::I16>(h) {
            too_large = too_large | S::I16::splat(Q - 1).less_than(value);
        }
        too_large.any()
    });
    if too_large { Err(KeyFault::Coefficient) } else { Ok(()) }
}

#[cfg(feature = "alloc")]
pub(crate) use private::*;

#[cfg(feature = "alloc")]
mod private {
    use super::{PRIVATE, PUBLIC, check_header, header};
    use crate::{
        KeyFault,
        arch::{Simd, declassify},
        encoding::fields::{pack, unpack},
        ring::modular::exceeds,
    };

    /// The largest magnitude in F and G.
    pub(crate) const LARGE_LIMIT: i16 = 127;

    /// The largest magnitude in f and g, which have 6 or 5 bits.
    pub(crate) const fn small_limit(degree: usize) -> i16 {
        if degree == 512 { 31 } else { 15 }
    }

    /// Writes a public key from h in [0, q).
    pub(crate) fn encode_public(h: &[i16], key: &mut [u8]) {
        key[0] = header(PUBLIC, h.len());
        pack::<14>(h, &mut key[1..]);
    }

    /// Writes a private key from f and g, one after the other, and F.
    pub(crate) fn encode_private(f_g: &[i16], big_f: &[i16], key: &mut [u8]) {
        let degree = big_f.len();
        key[0] = header(PRIVATE, degree);
        let (small, large) = key.split_at_mut(key.len() - degree);
        (if degree == 512 { pack::<6> } else { pack::<5> })(f_g, &mut small[1..]);
        pack::<8>(big_f, large);
    }

    /// Reads f and g, one after the other, and F from a private key of the right length.
    pub(crate) fn decode_private<S: Simd>(
        simd: S,
        key: &[u8],
        f_g: &mut [i16],
        big_f: &mut [i16],
    ) -> Result<(), KeyFault> {
        let degree = big_f.len();
        check_header(declassify(key[0], "the header is a constant"), header(PRIVATE, degree))?;
        let (small, large) = key[1..].split_at(key.len() - 1 - degree);
        (if degree == 512 { unpack::<S, 6, true> } else { unpack::<S, 5, true> })(simd, small, f_g);
        unpack::<S, 8, true>(simd, large, big_f);
        let invalid = exceeds(simd, f_g, small_limit(degree)) | exceeds(simd, big_f, LARGE_LIMIT);
        if declassify(invalid, "only a key that is refused has such a coefficient") {
            return Err(KeyFault::Coefficient);
        }
        Ok(())
    }
}
