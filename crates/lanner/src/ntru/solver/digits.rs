//! Polynomials with large coefficients, as flat runs of small digits.
//!
//! Each coefficient takes `width` consecutive digits, the lowest first. Read the digits as the
//! coefficients of a polynomial in z: then x is z^width, x^degree + 1 is z^len + 1, and one FFT
//! multiplies both the polynomials and their coefficients. The caller must leave room for the
//! product's digits, and [`carry`] then makes them small again.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::arch::{Bits, Integer, Real, Simd, Vector, kernel};

/// Digits are signed, and about 2^14 at most. A product's digits are then near 2^31, which leaves
/// the FFT some 20 bits to spare.
pub(crate) const DIGIT_BITS: usize = 15;
pub(super) const BASE: f64 = (1 << DIGIT_BITS) as f64;

/// Rounds the digits of a product to integers and reduces them. The carry out of a coefficient
/// enters the next one, and is zero if the coefficient fits.
pub(super) fn carry<S: Simd>(simd: S, digits: &mut [f64]) {
    /// All digits carry at once, twice over. The first leaves about 17 bits, the second 14.
    /// `carries` holds those of the vector below, and then this one's.
    #[inline(always)]
    fn reduce<R: Real>(digits: R, carries: &mut [R; 2]) -> R {
        let mut digits = digits.round();
        for below in carries {
            let out = (digits * R::splat(1.0 / BASE)).round();
            let lanes = [*below, out];
            let into = R::from_fn(|lane| cast_slice::<R, f64>(&lanes)[R::LANES - 1 + lane]);
            (digits, *below) = (digits - out * R::splat(BASE) + into, out);
        }
        digits
    }
    kernel!(simd, {
        let (zero, vectors) = (S::Register::splat(0.0), cast_slice_mut::<_, S::Register>(digits));
        // The top digit's carries come round negated. They depend on the top two digits alone.
        let mut carries = [zero; 2];
        for &vector in &vectors[vectors.len() - 2..] {
            reduce(vector, &mut carries);
        }
        carries = [zero - carries[0], zero - carries[1]];
        for vector in vectors {
            *vector = reduce(*vector, &mut carries);
        }
    })
}

/// All ones in the lanes of vector `at` that belong to an odd power of x.
#[inline(always)]
fn odd_lanes<S: Simd>(at: usize, width: usize) -> S::U64 {
    let index = S::U64::load(&[0, 1, 2, 3, 4, 5, 6, 7]) + S::U64::splat(8 * at as u64);
    S::U64::splat(0).less_than(index & S::U64::splat(width as u64))
}

/// Replaces x with -x.
pub(super) fn conjugate<S: Simd>(simd: S, digits: &mut [f64], width: usize) {
    kernel!(simd, {
        for (at, vector) in cast_slice_mut::<_, S::U64>(digits).iter_mut().enumerate() {
            *vector = *vector ^ (odd_lanes::<S>(at, width) << 63);
        }
    })
}

/// Copies the coefficients of the odd powers of x from `source`.
pub(super) fn copy_odd<S: Simd>(simd: S, digits: &mut [f64], source: &[f64], width: usize) {
    kernel!(simd, {
        let source: &[S::U64] = cast_slice(source);
        for (at, (vector, &source)) in cast_slice_mut(digits).iter_mut().zip(source).enumerate() {
            *vector = odd_lanes::<S>(at, width).select(source, *vector);
        }
    })
}

/// Writes `source` divided by x to `digits`.
pub(super) fn divide_by_x<S: Simd>(simd: S, digits: &mut [f64], source: &[f64], width: usize) {
    let (wrapped, moved) = source.split_at(width);
    let (front, back) = digits.split_at_mut(moved.len());
    front.copy_from_slice(moved);
    kernel!(simd, {
        for (digit, source) in back.iter_mut().zip(wrapped) {
            *digit = -source;
        }
    })
}

/// Turns digits into two's complement integers, in place.
pub(super) fn as_integers<S: Simd>(simd: S, digits: &mut [f64]) -> &mut [i64] {
    kernel!(simd, {
        for vector in cast_slice_mut::<_, S::U64>(digits) {
            *vector = S::F64::from_bits(*vector).round_to_integer();
        }
        cast_slice_mut(digits)
    })
}

/// The inverse of [`as_integers`].
pub(super) fn as_reals<S: Simd>(simd: S, digits: &mut [f64]) {
    kernel!(simd, {
        for vector in cast_slice_mut::<_, S::U64>(digits) {
            *vector = S::F64::from_integer(*vector).to_bits();
        }
    })
}
