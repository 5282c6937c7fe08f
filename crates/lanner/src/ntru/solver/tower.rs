//! The tower of field norms, and the way back up it.
//!
//! Each level halves the degree and doubles the digits of a coefficient, so every level of fg and
//! of the quotient F/f has n digits, and every level of f has n/2.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{
    bezout,
    digits::{as_integers, as_reals, carry, conjugate, copy_odd, divide_by_x},
    product,
};
use crate::{
    arch::{Block, Simd, Vector, kernel},
    memory::{cut, fft_blocks, total},
    ring::fft::{forward, inverse, slots, slots_mut},
};

/// Two FFTs for each level, one to work in, the digits of f, and the memory of the bottom.
pub(super) const fn layout(n: usize) -> [usize; 4] {
    let fft = fft_blocks(n);
    [2 * n.ilog2() as usize * fft, fft, fft / 2, total(bezout::layout(n))]
}

/// From the FFTs of f and g, writes 15 bits of each coefficient of F/f modulo 1 to `digits`. The
/// result says whether there is such an F. It is secret, and the work is the same either way.
pub(super) fn quotient<S: Simd>(
    simd: S,
    f: &[Block],
    g: &[Block],
    digits: &mut [f64],
    memory: &mut [Block],
) -> bool {
    let (len, depth) = (f.len(), digits.len().ilog2() as usize);
    let [levels, scratch, f_digits, bottom] = cut(memory, layout(digits.len()));
    let f_digits: &mut [f64] = cast_slice_mut(f_digits);

    // The halves of an FFT are the values at opposite roots, so the first norm is their product.
    let (plus, minus) = f.split_at(len / 2);
    let half = &mut scratch[..len / 2];
    multiply(simd, plus, minus, half, f_digits);
    for level in 0..depth - 1 {
        field_norm(simd, f_digits, 1 << level, &mut levels[..len], half);
    }

    multiply(simd, f, g, scratch, digits);
    for (level, spectra) in levels.chunks_exact_mut(2 * len).enumerate() {
        field_norm(simd, digits, 1 << level, spectra, scratch);
    }

    let solvable =
        bezout::quotient(simd, as_integers(simd, f_digits), as_integers(simd, digits), bottom);
    as_reals(simd, digits);

    for (level, spectra) in levels.chunks_exact_mut(2 * len).enumerate().rev() {
        lift(simd, digits, 1 << level, spectra, scratch);
    }
    solvable
}

/// Writes the product of two polynomials, given by their FFTs, to `digits`.
fn multiply<S: Simd>(simd: S, a: &[Block], b: &[Block], scratch: &mut [Block], digits: &mut [f64]) {
    product(simd, a, b, scratch, digits);
    carry(simd, digits);
}

/// Replaces p with p(x) p(-x), and leaves the FFTs of both factors in `spectra`.
///
/// The odd powers of x vanish, which is just the room that the even ones' coefficients need. So
/// the same digits, at twice the width, are the field norm.
fn field_norm<S: Simd>(
    simd: S,
    digits: &mut [f64],
    width: usize,
    spectra: &mut [Block],
    scratch: &mut [Block],
) {
    let (plus, minus) = spectra.split_at_mut(scratch.len());
    forward(simd, &*digits, plus);
    conjugate(simd, digits, width);
    forward(simd, &*digits, minus);
    multiply(simd, plus, minus, scratch, digits);
}

/// Replaces the fraction r of the level below with r(x^2) fg(-x) modulo 1, at half the width.
/// `spectra` is as [`field_norm`] left it for fg.
///
/// A coefficient of the product has three runs of `width` digits: noise, the result, and the
/// integer part. Taking the even and odd powers of x in separate products leaves room for two
/// runs, so that the integer part falls on the next coefficient's noise.
fn lift<S: Simd>(
    simd: S,
    digits: &mut [f64],
    width: usize,
    spectra: &mut [Block],
    scratch: &mut [Block],
) {
    let (even, odd) = spectra.split_at_mut(scratch.len());
    forward(simd, &*digits, scratch);
    let (r, pairs) =
        (slots::<S>(scratch), slots_mut::<S>(even).iter_mut().zip(slots_mut::<S>(odd)));
    kernel!(simd, {
        for (r, (plus, minus)) in r.iter().zip(pairs) {
            let half_r = r.scale(S::F64::splat(0.5));
            (*plus, *minus) = ((*minus + *plus) * half_r, (*minus - *plus) * half_r);
        }
    });
    let merged: &mut [f64] = cast_slice_mut(scratch);
    for (spectrum, part) in [(even, &mut *digits), (odd, &mut *merged)] {
        inverse(simd, spectrum, part);
        carry(simd, part);
    }
    // The noise comes first, so each result lies one power of x too high.
    copy_odd(simd, merged, digits, width);
    divide_by_x(simd, digits, cast_slice(scratch), width);
}
