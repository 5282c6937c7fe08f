//! The [tower](super::tower) with its products in integers, for a microcontroller.
//!
//! The products are exact either way, so the digits are the same. Where binary64 is emulated, the
//! n^2 products of 16 bits cost a third of three FFTs. And a level keeps its digits in place of two
//! FFTs, in an eighth of the memory.

use bytemuck::cast_slice_mut;

use super::{
    bezout,
    digits::{DIGIT_BITS, as_reals},
};
use crate::{
    arch::{Block, Simd, dot_product},
    memory::{blocks_for, cut, total},
};

/// The digits of fg at each level, those being worked on, the resultant of f, and the memory of the
/// bottom, which otherwise serves [`multiply`].
pub(super) const fn layout(n: usize) -> [usize; 4] {
    let polynomial = blocks_for::<i16>(n);
    [
        n.ilog2() as usize * polynomial,
        polynomial,
        blocks_for::<i64>(n / 2),
        total(bezout::layout(n)),
    ]
}

/// [`tower::quotient`](super::tower::quotient), from the coefficients of f and g.
pub(super) fn quotient<S: Simd>(
    simd: S,
    [f, g]: [&[i16]; 2],
    out: &mut [f64],
    memory: &mut [Block],
) -> bool {
    let (n, depth) = (f.len(), f.len().ilog2() as usize);
    let [levels, digits, resultant, room] = cut(memory, layout(n));
    let [levels, digits] = [levels, digits].map(cast_slice_mut::<_, i16>);
    let [wide, resultant]: [&mut [i64]; 2] = [cast_slice_mut(out), cast_slice_mut(resultant)];

    // The first norm is a polynomial in x^2.
    multiply(f, &|i| with_sign(f[i], i & 1 != 0), wide, room);
    resultant.iter_mut().enumerate().for_each(|(i, digit)| *digit = wide[2 * i]);
    carry(resultant);
    for level in 0..depth - 1 {
        field_norm(resultant, 1 << level, &mut digits[..n / 2], room);
    }

    multiply(f, &|i| g[i], wide, room);
    carry(wide);
    for level in 0..depth {
        field_norm(wide, 1 << level, &mut levels[level * n..][..n], room);
    }

    let solvable = bezout::quotient(simd, resultant, wide, room);

    narrow(wide, digits);
    for level in (0..depth).rev() {
        lift(digits, 1 << level, &mut levels[level * n..][..n], wide, room);
    }
    wide.iter_mut().zip(digits).for_each(|(wide, digit)| *wide = (*digit).into());
    as_reals(simd, out);
    solvable
}

#[inline(always)]
fn with_sign(digit: i16, is_negated: bool) -> i16 {
    if is_negated { digit.wrapping_neg() } else { digit }
}

fn narrow(wide: &[i64], digits: &mut [i16]) {
    digits.iter_mut().zip(wide).for_each(|(digit, &wide)| *digit = wide as i16);
}

/// Writes the product modulo z^len + 1 of `a` and the polynomial with the digits `b`.
fn multiply(a: &[i16], b: &dyn Fn(usize) -> i16, product: &mut [i64], room: &mut [Block]) {
    // With b reversed, and then again negated for the terms that wrap, each digit is a dot product.
    let (len, reversed) = (a.len(), cast_slice_mut::<_, i16>(room));
    for i in 0..len {
        (reversed[len - 1 - i], reversed[2 * len - 1 - i]) = (b(i), b(i).wrapping_neg());
    }
    for (k, digit) in product.iter_mut().enumerate() {
        *digit = dot_product(a, &reversed[len - 1 - k..][..len]);
    }
}

/// [`digits::carry`](super::digits::carry), with the same ties.
fn carry(digits: &mut [i64]) {
    let nearest = |digit: i64| {
        let just_under_half = (1 << (DIGIT_BITS - 1)) - 1;
        digit.wrapping_add(just_under_half + (digit >> DIGIT_BITS & 1)) >> DIGIT_BITS
    };
    for _ in 0..2 {
        let mut below = nearest(digits[digits.len() - 1]).wrapping_neg();
        for digit in &mut *digits {
            let above = nearest(*digit);
            (*digit, below) = (digit.wrapping_sub(above << DIGIT_BITS).wrapping_add(below), above);
        }
    }
}

/// Replaces p with p(x) p(-x), and leaves p in `kept`.
fn field_norm(p: &mut [i64], width: usize, kept: &mut [i16], room: &mut [Block]) {
    narrow(p, kept);
    multiply(kept, &|i| with_sign(kept[i], i & width != 0), p, room);
    carry(p);
}

/// Replaces the fraction r with r(x^2) fg(-x) modulo 1, from one product for the even powers of x and
/// one for the odd. Each product's results overwrite the digits of fg that it has used.
fn lift(r: &mut [i16], width: usize, fg: &mut [i16], wide: &mut [i64], room: &mut [Block]) {
    let n = r.len();
    for parity in [0, width] {
        multiply(
            r,
            &|i| if i & width == parity { with_sign(fg[i], parity != 0) } else { 0 },
            wide,
            room,
        );
        carry(wide);
        // The noise comes first, so each result lies one power of x too high.
        for i in (0..n).filter(|i| i & width == parity) {
            fg[i] = with_sign(wide[(i + width) & (n - 1)] as i16, i + width >= n);
        }
    }
    r.copy_from_slice(fg);
}
