//! Operations that are far cheaper on a number's encoding than as the sums and products that define
//! them in [`Real`](crate::arch::Real) and `math`. None branches or divides.

use super::binary64::SIGN;
use crate::arch::secret::opaque;

pub(super) const FRACTION: u64 = (1 << 52) - 1;
const ONE: u64 = 1f64.to_bits();

#[inline(always)]
pub(super) fn exponent(x: u64) -> u64 {
    x >> 52 & 0x7ff
}

/// All ones if the top bit is set, else zero.
#[inline(always)]
pub(super) fn mask_if_negative(value: u64) -> u64 {
    i64::from(opaque((value >> 32) as i32 >> 31)) as u64
}

#[inline(always)]
pub(super) fn select(mask: u64, yes: u64, no: u64) -> u64 {
    no ^ (mask & (yes ^ no))
}

/// The top half of a product.
#[inline(always)]
fn high(a: u32, b: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> 32) as u32
}

#[inline(always)]
pub(super) fn half(x: u64) -> u64 {
    let is_nonzero = (exponent(x) as u32).wrapping_neg() >> 31;
    x.wrapping_sub(u64::from(opaque(is_nonzero as i32) as u32) << 52)
}

/// The bits of the encoding that lie after the point, for a magnitude from 1 to 2^52.
#[inline(always)]
fn after_point(x: u64) -> u64 {
    // On a 32-bit processor, the compiler's own shift by 32 or more may branch.
    let count = (exponent(x) as u32).wrapping_sub(1023);
    select(mask_if_negative(u64::from(count) << 58), FRACTION >> 32, FRACTION) >> (count & 31)
}

/// All ones if the magnitude of x is below that encoding.
#[inline(always)]
fn is_below(x: u64, limit: u64) -> u64 {
    mask_if_negative((x & !SIGN).wrapping_sub(limit))
}

/// A negative number's magnitude goes up. A carry out of the mantissa raises the exponent.
#[inline(never)]
pub(super) fn floor(x: u64) -> u64 {
    let (after_point, is_negative) =
        (after_point(x), mask_if_negative(x & (x & !SIGN).wrapping_neg()));
    let large = x.wrapping_add(after_point & is_negative) & !after_point;
    select(is_below(x, ONE), is_negative & (SIGN | ONE), large)
}

/// Adds just under one half to the magnitude, or all of it if the integer part is odd.
#[inline(never)]
pub(super) fn round(x: u64) -> u64 {
    let after_point = after_point(x);
    let is_odd = (x & after_point.wrapping_add(1)).wrapping_neg() >> 63;
    let large = x.wrapping_add(after_point >> 1).wrapping_add(is_odd) & !after_point;
    let small = (x & SIGN | ONE) & !is_below(x, 0.5f64.to_bits() + 1);
    select(is_below(x, ONE), small, large)
}

/// The number nearest to (`value` + a little, if `sticky` is 1) 2^`scale`. Zero gives zero.
#[inline(always)]
fn from_unsigned(value: u64, sticky: u32, scale: i32) -> u64 {
    let top = (value >> 32) as u32;
    let is_long = mask_if_negative(u64::from(top | top.wrapping_neg()) << 32);
    let value = select(is_long, value, value << 32);
    let shift = ((value >> 32) as u32 | 1).leading_zeros();
    let m = value << (shift & 31);
    let e = (scale.wrapping_add(1053) as u32).wrapping_add(is_long as u32 & 32).wrapping_sub(shift);
    let up = ((m as u32 & 0x7ff) + 0x3ff + ((m as u32 >> 11 | sticky) & 1)) >> 11;
    (u64::from(e) << 52 & mask_if_negative(m)).wrapping_add(m >> 11).wrapping_add(up.into())
}

#[inline(never)]
pub(super) fn from_integer(integer: u64) -> u64 {
    let negative = mask_if_negative(integer);
    integer & SIGN | from_unsigned((integer ^ negative).wrapping_sub(negative), 0, 0)
}

/// With the mantissa M of x, finds the integer Y nearest to 2^105 / M.
#[inline(never)]
pub(super) fn reciprocal(x: u64) -> u64 {
    let big_m = x & FRACTION | 1 << 52;
    // With m = M / 2^52, r approaches 2^31 / m. The best line on [1, 2] is within 1/17, and three
    // of Newton's steps r (2 - mr) leave 28 bits right.
    let m = (big_m >> 21) as u32;
    let mut r = ((24u64 << 31) / 17) as u32 - high(m, ((8u64 << 32) / 17) as u32);
    for _ in 0..3 {
        r = high(r, (high(m, r) << 1).wrapping_neg()) << 1;
    }
    // One more step, whose error 2^83 - Mr is small enough for the product's low 64 bits to give it.
    let error = (big_m.wrapping_mul(r.into()).wrapping_neg() as i64 >> 26) as i32;
    let step = (i64::from(error) * i64::from((r >> 1) as i32)) >> 34;
    let big_y = (u64::from(r) << 22).wrapping_add(step as u64);
    // Y is now below the quotient by less than 1.2. It is one short if 2^105 - MY is above M/2.
    let excess = big_m.wrapping_mul(big_y) << 1;
    let big_y = big_y.wrapping_add(excess.wrapping_add(big_m) >> 63);
    (2044u64 << 52).wrapping_sub(x & !FRACTION).wrapping_add(big_y)
}

/// With x = m 4^e and m in [1, 4), finds the integer Y nearest to the root of N = m 2^104.
#[inline(never)]
pub(super) fn square_root(x: u64) -> u64 {
    let shifted = x.wrapping_add(ONE);
    let big_m = x & FRACTION | 1 << 52;
    let big_m = big_m.wrapping_add(big_m & mask_if_negative(shifted << 11));
    // r approaches 2^31 / sqrt(m). The line is within 9%, and four of Newton's steps
    // r (3 - m r^2) / 2 leave 27 bits right.
    let m = (big_m >> 22) as u32;
    let mut r = 0x8872_b020 - high(m, 0x4dd2_f1aa);
    for _ in 0..4 {
        r = high(r, (3u32 << 30).wrapping_sub(high(high(m, r) << 1, r) << 1)) << 1;
    }
    // Two steps y + (m - y^2) r / 2. Each rest is small enough for the low 64 bits to give it.
    let step = |rest: u64, dropped: u32| {
        i64::from((rest as i64 >> dropped) as i32) * i64::from((r >> 1) as i32)
    };
    let y = u64::from(high(m, r));
    let rough = (y << 23).wrapping_add((step((big_m << 6).wrapping_sub(y * y), 5) >> 32) as u64);
    let rest = |big_y: u64| (big_m << 52).wrapping_sub(big_y.wrapping_mul(big_y));
    let big_y = rough.wrapping_add((step(rest(rough), 32) >> 51) as u64);
    // Y is now below the root by less than 1.2. It is one short if N - Y^2 is above Y.
    let big_y = big_y.wrapping_add(big_y.wrapping_sub(rest(big_y)) >> 63);
    ((shifted >> 53) << 52).wrapping_sub(1 << 52).wrapping_add(big_y)
}

/// (2 `bits` + `half`) / 2^65 with a single rounding, where `half` is 0 or 1.
#[inline(never)]
pub(super) fn unit_fraction(bits: u64, half: u32) -> u64 {
    // A number with either of its top two bits set has room for the half only among the lost bits.
    let is_long = mask_if_negative(bits | bits << 1);
    let value = select(is_long, bits, bits << 1 | u64::from(half));
    from_unsigned(value, half & is_long as u32, -65 - is_long as i32)
}
