//! HashToPoint (Falcon, algorithm 3): SHAKE256 output as a polynomial c modulo q. All of it is
//! public, so words are skipped in variable time.

use super::shake::{RATE, Sideline, Squeezer};
use crate::{
    arch::{Integer, Simd, Vector, kernel},
    ring::{Q, modular::centre},
};

/// Values of room that a buffer needs past the degree, for vector stores that overrun.
pub(crate) const SLACK: usize = 64;

/// Eight blocks are a whole number of vectors, but more stack than a microcontroller can spare.
const BLOCKS_AT_ONCE: usize = if cfg!(microcontroller) { 1 } else { 8 };

/// The start of the hash's output, which stands for the whole point.
pub(crate) type Fingerprint = [u8; 56];

/// Writes the point, with coefficients in [0, q), to a buffer of n + [`SLACK`] values.
pub(crate) fn hash_to_point<S: Simd>(
    simd: S,
    output: &mut Squeezer,
    point: &mut [i16],
) -> Fingerprint {
    hash_to_point_beside(simd, output, point, &mut ())
}

/// [`hash_to_point`], with other work on the side.
#[cfg_attr(microcontroller, inline(never))]
pub(crate) fn hash_to_point_beside<S: Simd>(
    simd: S,
    output: &mut Squeezer,
    point: &mut [i16],
    sideline: &mut impl Sideline,
) -> Fingerprint {
    let degree = point.len() - SLACK;
    let mut fingerprint = output.ahead.first().map(fingerprint_of);
    let mut filled = append(simd, output.ahead.as_flattened(), point, 0);
    if let (Some(fingerprint), true) = (fingerprint, filled >= degree) {
        return fingerprint;
    }
    let mut buffer = [[0; RATE]; BLOCKS_AT_ONCE];
    while filled < degree {
        let blocks = &mut buffer[..(degree - filled).div_ceil(RATE / 2).min(BLOCKS_AT_ONCE)];
        output.squeeze(simd, blocks, sideline);
        fingerprint = fingerprint.or_else(|| blocks.first().map(fingerprint_of));
        filled = append(simd, blocks.as_flattened(), point, filled);
    }
    fingerprint.unwrap_or([0; _])
}

fn fingerprint_of(block: &[u8; RATE]) -> Fingerprint {
    core::array::from_fn(|i| block[i])
}

/// The coefficients that these bytes of the hash give, one word at a time.
#[inline(always)]
pub(crate) fn coefficients(bytes: &[u8]) -> impl Iterator<Item = i16> {
    /// (w + 1) times this, over 2^29, is floor(w / q) for w below 5q. The compiler's own division
    /// of 16-bit words takes twice as long.
    const INVERSE: u32 = (1 << 29) / Q as u32;
    let words = bytes.as_chunks().0.iter().map(|&word| u32::from(u16::from_be_bytes(word)));
    let reduce = |word: u32| (word - (((word + 1) * INVERSE) >> 29) * Q as u32) as i16;
    words.filter(|&word| word < 5 * Q as u32).map(reduce)
}

/// Appends the big-endian words below 5q, reduced modulo q, until the point is full.
fn append<S: Simd>(simd: S, bytes: &[u8], point: &mut [i16], mut filled: usize) -> usize {
    if cfg!(microcontroller) {
        let degree = point.len() - SLACK;
        for (place, coefficient) in point[filled..degree].iter_mut().zip(coefficients(bytes)) {
            (*place, filled) = (coefficient, filled + 1);
        }
        return filled;
    }
    /// Subtracting 2q + 6144 moves [0, 5q) to the range where `centre` is exact.
    const MIDDLE: i16 = 2 * Q + Q / 2;
    const LIMIT: i16 = (5 * Q as i32 + i16::MIN as i32) as i16;
    /// Which vector fills the point is a toss-up, and a branch on that is mispredicted half the
    /// time. This many more values nearly always take the same number of vectors.
    const SURPLUS: usize = 12;
    kernel!(simd, {
        for start in (0..bytes.len()).step_by(64) {
            if filled >= point.len() - SLACK + SURPLUS {
                break;
            }
            let Some(out) = point[filled..].first_chunk_mut() else { break };
            let rest = &bytes[start..];
            let words = S::gather_words(rest, 16, [0, 2, 4, 6, 8, 10, 12, 14]);
            let keep = (words ^ S::I16::splat(i16::MIN)).less_than(S::I16::splat(LIMIT));
            let reduced = centre(words - S::I16::splat(MIDDLE)) + S::I16::splat(Q / 2);
            // Lanes past the end of the bytes are zero, so they were kept, and come last.
            filled += S::compress(reduced, keep, out) - 64usize.saturating_sub(rest.len()) / 2;
        }
        filled
    })
}
