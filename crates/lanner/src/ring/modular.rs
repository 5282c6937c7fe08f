//! Arithmetic modulo q in 16-bit lanes. A lane holds up to 2.66 q in magnitude, so every function
//! states its bounds.

use super::Q;
use crate::arch::{Bits, Integer, Short, Shorts, Simd, Vector, kernel};

/// 1/q modulo 2^16.
pub(super) const Q_INVERSE: i16 = -12287;

/// The Montgomery radix 2^16, modulo q.
pub(super) const RADIX: u32 = (1 << 16) % Q as u32;

pub(super) const fn power(base: u32, exponent: u32) -> u32 {
    let (mut result, mut bit) = (1, u32::BITS - exponent.leading_zeros());
    while bit > 0 {
        bit -= 1;
        result = result * result % Q as u32;
        if exponent >> bit & 1 == 1 {
            result = result * base % Q as u32;
        }
    }
    result
}

/// A public constant made ready for [`times`]: its Montgomery form, and that over q modulo 2^16.
pub(super) const fn factor(value: u32) -> [i16; 2] {
    let scaled = (value % Q as u32 * RADIX % Q as u32) as i16;
    let centred = if scaled > Q / 2 { scaled - Q } else { scaled };
    [centred, centred.wrapping_mul(Q_INVERSE)]
}

/// `a` times a [`factor`]; at most q/2 + 0.094 |a|.
#[inline(always)]
pub(super) fn times<V: Short>(a: V, [factor, quotient]: [V; 2]) -> V {
    a.mul_high(factor) - (a * quotient).mul_high(V::splat(Q))
}

/// ab / 2^16; at most q/2 + |ab| / 2^16.
#[inline(always)]
pub(super) fn product<V: Short>(a: V, b: V) -> V {
    times(a, [b, b * V::splat(Q_INVERSE)])
}

/// The representative in [-6144, 6144] when |a| <= 30722; for other `a`, one of magnitude 6145 at
/// most.
#[inline(always)]
pub(crate) fn centre<V: Short>(a: V) -> V {
    // round(a / q), with 21843 = floor(2^28 / q).
    a - a.mul_high(V::splat(21843)).mul_round(V::splat(8)) * V::splat(Q)
}

/// A representative of at most 0.78 q, for one product less than [`centre`].
#[inline(always)]
pub(super) fn shrink<V: Short>(a: V) -> V {
    a - a.mul_round(V::splat(3)) * V::splat(Q)
}

/// The representative in [0, q) when |a| <= 24578.
#[inline(always)]
pub(crate) fn canonical<V: Short>(a: V) -> V {
    centre(a - V::splat(Q / 2)) + V::splat(Q / 2)
}

/// Squared norms stop growing here, above every scheme's bound.
pub(crate) const NORM_CEILING: u32 = 1 << 27;

/// The sum of squares of values below 2^14 in magnitude: exact below [`NORM_CEILING`], and
/// otherwise at least that.
pub(crate) fn squared_norm<S: Simd>(simd: S, values: &[i16]) -> u32 {
    if cfg!(microcontroller) {
        let square = |&value: &i16| (i64::from(value) * i64::from(value)) as u64;
        let sum = values.iter().map(square).fold(0, u64::wrapping_add);
        // The sum is below 2^39, and any bit above the ceiling's sets that one.
        let is_above = ((sum >> NORM_CEILING.ilog2()) as u32).wrapping_neg() >> 31;
        return (sum as u32 % NORM_CEILING) | is_above << NORM_CEILING.ilog2();
    }
    kernel!(simd, {
        let ceiling = S::U32::splat(NORM_CEILING);
        let mut sums = S::U32::splat(0);
        // Each addend is below 2^29, so two fit on top of the ceiling.
        for &[a, b] in bytemuck::cast_slice::<_, [S::I16; 2]>(values) {
            sums = sums + (S::square_pairs(a) + S::square_pairs(b));
            sums = sums.less_than(ceiling).select(sums, ceiling);
        }
        // Sixteen lanes total at most 2^31.
        sums.lanes().iter().fold(0, |total: u32, &sum| total.wrapping_add(sum))
    })
}

/// Whether any value exceeds `limit` in magnitude. The answer is as secret as the values.
pub(crate) fn exceeds<S: Simd>(simd: S, values: &[i16], limit: i16) -> bool {
    kernel!(simd, {
        let mut outside = Shorts::<S>::splat(0);
        for &value in bytemuck::cast_slice::<_, Shorts<S>>(values) {
            outside = outside
                | value.less_than(Shorts::<S>::splat(-limit))
                | Shorts::<S>::splat(limit).less_than(value);
        }
        outside.any()
    })
}
