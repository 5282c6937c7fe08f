//! IEEE-754 sums and products on encodings, without a branch.
//!
//! Results are the standard's, with subnormals, signed zeros and infinities; a NaN's sign and
//! payload are unspecified. Shifts and products work on 32-bit halves, because on a 32-bit processor
//! the compiler's own 64-bit forms may branch.

use crate::arch::secret::opaque;

pub(super) const SIGN: u64 = 1 << 63;
const INFINITY: u64 = f64::INFINITY.to_bits();
const QUIET: u64 = 1 << 51;

/// All ones if `value` is negative, else zero.
#[inline(always)]
pub(super) fn negative(value: i32) -> u64 {
    i64::from(opaque(value >> 31)) as u64
}

/// All ones if `a < b`, for numbers less than 2^63 apart.
#[inline(always)]
fn below(a: u64, b: u64) -> u64 {
    negative((a.wrapping_sub(b) >> 32) as i32)
}

#[inline(always)]
fn select(mask: u64, yes: u64, no: u64) -> u64 {
    no ^ (mask & (yes ^ no))
}

#[inline(always)]
fn minimum(a: i32, b: i32) -> i32 {
    let excess = a.wrapping_sub(b);
    b.wrapping_add(excess & negative(excess) as i32)
}

/// `value << count`, for a count below 64.
#[inline(always)]
fn shift_left(value: u64, count: i32) -> u64 {
    select(negative(count << 26), value << 32, value) << (count & 31)
}

/// `value >> count` for a value below 2^63, with the last bit set if any one bit was lost.
#[inline(always)]
fn shift_right_sticky(value: u64, count: i32) -> u64 {
    let count = minimum(count, 63);
    let kept = select(negative(count << 26), value >> 32, value) >> (count & 31);
    kept | (below(shift_left(kept, count), value) & 1)
}

/// The leading zeros of a value from 1 to 2^63 - 1; for zero, 63.
#[inline(always)]
fn leading_zeros(value: u64) -> i32 {
    let is_small = below(value, 1 << 32);
    let word = select(is_small, value, value >> 32) as u32;
    (word | 1).leading_zeros() as i32 | (is_small as i32 & 32)
}

/// The two magnitudes, the larger first, and a mask that tells whether that is `y`'s.
#[inline(always)]
fn by_magnitude(x: u64, y: u64) -> (u64, u64, u64) {
    let (x, y) = (x & !SIGN, y & !SIGN);
    let swapped = below(x, y);
    (select(swapped, y, x), select(swapped, x, y), swapped)
}

/// A magnitude as (e, m), worth m 2^(e - 1075), with e at least 1.
#[inline(always)]
fn unpack(magnitude: u64) -> (i32, u64) {
    let field = (magnitude >> 52).wrapping_sub(1) as i32;
    let steps = field & !negative(field) as i32;
    (steps.wrapping_add(1), magnitude.wrapping_sub((steps as u64) << 52))
}

/// The nearest magnitude to m 2^(e - 1085), ties to even. Bit 62 of m is set, unless e is 1.
#[inline(always)]
fn pack(e: i32, m: u64) -> u64 {
    // The leading bit adds one to the exponent's field, and so does a carry out of the rounding.
    let rounded = m.wrapping_add(0x1ff).wrapping_add(m >> 10 & 1) >> 10;
    let magnitude = ((e.wrapping_sub(1) as u64) << 52).wrapping_add(rounded);
    select(below(magnitude, INFINITY), magnitude, INFINITY)
}

#[inline(never)]
pub(super) fn add(x: u64, y: u64) -> u64 {
    let (large, small, swapped) = by_magnitude(x, y);
    let ((e, m), (e_small, m_small)) = (unpack(large), unpack(small));
    let subtracts = negative(((x ^ y) >> 32) as i32);
    let aligned = shift_right_sticky(m_small << 9, e.wrapping_sub(e_small));
    let sum = (m << 9).wrapping_add((aligned ^ subtracts).wrapping_sub(subtracts));

    let shift = minimum(leading_zeros(sum).wrapping_sub(1), e);
    let is_zero = below(sum, 1);
    let finite = pack(e.wrapping_sub(shift).wrapping_add(1), shift_left(sum, shift)) & !is_zero;
    // Opposites cancel to +0, or to a NaN if they are infinite.
    let cancels = is_zero & subtracts;
    let sign = select(swapped, y, x) & SIGN & !cancels;
    sign | select(below(large, INFINITY), finite, large | (cancels & QUIET))
}

#[inline(always)]
pub(super) fn subtract(x: u64, y: u64) -> u64 {
    add(x, y ^ SIGN)
}

#[inline(never)]
pub(super) fn multiply(x: u64, y: u64) -> u64 {
    let (large, small, _) = by_magnitude(x, y);
    let ((e_large, a), (e_small, b)) = (unpack(large), unpack(small));
    // If the larger is subnormal too, the product is zero however it is scaled.
    let shift = leading_zeros(b).wrapping_sub(11);
    let b = shift_left(b, shift);

    let times = |a: u64, b: u64| u64::from(a as u32) * u64::from(b as u32);
    let low = times(a, b);
    let middle = times(a, b >> 32).wrapping_add(times(a >> 32, b)).wrapping_add(low >> 32);
    let high = times(a >> 32, b >> 32).wrapping_add(middle >> 32);
    let lost = u64::from(low as u32 | (middle as u32 & 0x7ff));
    let m = high << 21 | u64::from(middle as u32 >> 11) | (below(0, lost) & 1);

    let is_short = below(m, 1 << 62);
    let m = m.wrapping_add(m & is_short);
    let e = e_large.wrapping_add(e_small).wrapping_sub(shift).wrapping_add(is_short as i32);
    // Below the normal range, the exponent stays at 1 and the mantissa gives way.
    let underflow = minimum(e.wrapping_sub(1023), 0).wrapping_neg();
    let finite =
        pack(e.wrapping_add(underflow).wrapping_sub(1022), shift_right_sticky(m, underflow));
    let is_zero = below(small, 1);
    (x ^ y) & SIGN | select(below(large, INFINITY), finite & !is_zero, large | (is_zero & QUIET))
}
