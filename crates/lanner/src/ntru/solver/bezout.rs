//! The bottom of the tower, where f and g are integers and F/f = -(q/g mod f)/f modulo 1.
//!
//! No long division is needed. Given c = w 2^m mod f, let k = c/f mod 2^m. Then c - k f is
//! 2^m times an integer that is w modulo f, so -w/f = k/2^m - c/(2^m f) modulo 1: k spells out the
//! fraction. A binary GCD of m steps yields just such a c for w = q/g.

use bytemuck::cast_slice_mut;

use super::{
    digits::DIGIT_BITS,
    gcd::{Row, extended_gcd},
};
use crate::{
    arch::{Block, Simd},
    memory::{blocks_for, cut},
    ring::Q,
};

const DIGITS_PER_LIMB: usize = 4;
const LIMB_BITS: usize = DIGITS_PER_LIMB * DIGIT_BITS;
const LIMB_MASK: i64 = (1 << LIMB_BITS) - 1;

/// The limbs of a resultant, and the GCD's head start and rounds.
///
/// A resultant has about 6.1 n bits and gets room for 7 n. The n/2 rounds make 15 n steps, one for
/// each bit of the quotient. The GCD needs about 12.3 n of them and gets 13.4 n. The rest are a head
/// start, without which the error c/(2^m f) would be near q/f^2: lifting multiplies it by fg, and g
/// may be far above f.
const fn sizes(n: usize) -> [usize; 3] {
    [15 * n / 128, 7 * n / 128, n / 2]
}

/// The limbs of f, g and k, then the GCD's two rows.
pub(crate) const fn layout(n: usize) -> [usize; 3] {
    let [limbs, head_start, rounds] = sizes(n);
    let row = Row::blocks(rounds - head_start, 2 * limbs);
    [blocks_for::<i64>(2 * limbs + n / DIGITS_PER_LIMB), row, row]
}

/// Replaces the n digits of fg with those of F/f, and tells whether f is odd and coprime to g.
pub(crate) fn quotient<S: Simd>(
    simd: S,
    f: &[i64],
    digits: &mut [i64],
    memory: &mut [Block],
) -> bool {
    let n = digits.len();
    let [limbs, head_start, rounds] = sizes(n);
    let [buffer, a, b] = cut(memory, layout(n));
    let buffer = &mut cast_slice_mut(buffer)[..2 * limbs + n / DIGITS_PER_LIMB];
    let (divisor, rest) = buffer.split_at_mut(limbs);
    let (g, k) = rest.split_at_mut(limbs);
    for (i, limb) in divisor.iter_mut().enumerate() {
        *limb = join(f, i);
    }
    let a = &mut Row::new(rounds - head_start, divisor, a);
    divisor.reverse();
    divide(|i| join(digits, i), divisor, g);

    let b = &mut Row::new(rounds - head_start, g, b);
    extended_gcd(simd, [a, b], Q as u64, head_start, rounds);
    // Another GCD that passes for 1 or -1, by a chance of 2^-62, fails the caller's check.
    let gcd = a.integer(0).wrapping_add(a.integer(1) << LIMB_BITS);
    divide(|i| a.cofactor(i).wrapping_mul(gcd), divisor, k);

    for (digits, limb) in digits.chunks_exact_mut(DIGITS_PER_LIMB).zip(k) {
        for (i, digit) in digits.iter_mut().enumerate() {
            *digit = *limb >> (DIGIT_BITS * i) & ((1 << DIGIT_BITS) - 1);
        }
    }
    (gcd.wrapping_add(1) & !2) | (!f[0] & 1) == 0
}

/// Limb i of the integer with these digits.
fn join(digits: &[i64], i: usize) -> i64 {
    let digits = &digits[DIGITS_PER_LIMB * i..][..DIGITS_PER_LIMB];
    digits.iter().rev().fold(0, |limb, &digit| (limb << DIGIT_BITS).wrapping_add(digit))
}

/// Hensel's division from the low end: the quotient modulo the power of 2 that `quotient` holds.
/// The odd divisor comes top limb first.
fn divide(dividend: impl Fn(usize) -> i64, divisor: &[i64], quotient: &mut [i64]) {
    let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
    let (upper, low) = (&divisor[..divisor.len() - 1], divisor[divisor.len() - 1]);
    // An odd number is its own inverse modulo 8, and each Newton step doubles the right bits.
    let inverse = (0..5).fold(low, |x, _| x.wrapping_mul(2i64.wrapping_sub(x.wrapping_mul(low))));
    let mut rest = 0i128;
    for i in 0..quotient.len() {
        let terms = i.min(upper.len());
        let known = quotient[i - terms..i].iter().zip(&upper[upper.len() - terms..]);
        let sum = known.fold(0i128, |sum, (&a, &b)| sum.wrapping_add(product(a, b)));
        rest = (rest + i128::from(dividend(i))).wrapping_sub(sum);
        quotient[i] = (rest as i64).wrapping_mul(inverse) & LIMB_MASK;
        rest = rest.wrapping_sub(product(quotient[i], low)) >> LIMB_BITS;
    }
}
