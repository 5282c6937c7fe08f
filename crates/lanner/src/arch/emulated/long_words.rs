//! Sums and products for the numbers of [`super`], on processors with 64-bit shifts and products.

use super::{
    binary64::SIGN,
    encoding::{FRACTION, exponent, mask_if_negative},
};

/// The mantissa of a number, given whether it has a leading bit.
#[inline(always)]
fn mantissa(x: u64, one: u64) -> u64 {
    x & FRACTION | one << 52
}

/// 1 unless the value is zero.
#[inline(always)]
fn is_nonzero(value: u64) -> u64 {
    mask_if_negative(value | value.wrapping_neg()) & 1
}

/// The magnitude nearest to m 2^(e - 1084), ties to even. Bit 62 of m is set.
#[inline(always)]
fn pack(e: u64, m: u64) -> u64 {
    // The leading bit adds one to the exponent's field, and so does a carry out of the rounding.
    (e << 52).wrapping_add(m.wrapping_add(0x1ff).wrapping_add(m >> 10 & 1) >> 10)
}

#[inline(always)]
pub(super) fn add(x: u64, y: u64) -> u64 {
    // In a tie the positive operand counts as the larger, so that opposites cancel to +0.
    let swap =
        (x ^ y) & mask_if_negative((x & !SIGN).wrapping_sub(y & !SIGN).wrapping_sub(x >> 63));
    let (large, small) = (x ^ swap, y ^ swap);
    // A zero `small` alone keeps a leading bit, and is then too small to matter.
    let (e, one) = (exponent(large), is_nonzero(exponent(large)));
    let gap = e.wrapping_sub(exponent(small));
    let gap = (gap | mask_if_negative(63u64.wrapping_sub(gap))) & 63;
    let addend = mantissa(small, one) << 9;
    let aligned = addend >> gap | is_nonzero(addend & !(u64::MAX << gap));
    let subtracts = mask_if_negative(x ^ y);
    let sum =
        (mantissa(large, one) << 9).wrapping_add((aligned ^ subtracts).wrapping_sub(subtracts));

    let shift = (sum << 1 | 1).leading_zeros();
    let magnitude = pack(e.wrapping_sub(shift.into()), sum << shift);
    large & SIGN | magnitude & mask_if_negative(sum.wrapping_neg())
}

#[inline(always)]
pub(super) fn multiply(x: u64, y: u64) -> u64 {
    let product = u128::from(mantissa(x, 1) << 10) * u128::from(mantissa(y, 1) << 11);
    let m = (product >> 63) as u64 | is_nonzero((product as u64) << 1);
    let is_long = m >> 63;
    let e = (exponent(x) + exponent(y) + is_long).wrapping_sub(1024);
    let neither_is_zero = mask_if_negative((exponent(x) * exponent(y)).wrapping_neg());
    (x ^ y) & SIGN | pack(e, m >> is_long | m & 1) & neither_is_zero
}
