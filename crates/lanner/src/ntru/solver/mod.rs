//! The NTRU solver. It is not written yet, so key generation fails.

use crate::arch::Simd;

/// Finds the size-reduced F of fG - gF = q, or drops the pair.
pub(crate) fn solve<S: Simd>(_simd: S, _f: &[i16], _g: &[i16], _big_f: &mut [i16]) -> bool {
    false
}
