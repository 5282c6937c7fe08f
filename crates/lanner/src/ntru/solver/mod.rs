//! NTRUSolve and Reduce (Falcon, algorithms 6 and 7): the reduced F with fG - gF = q.
//!
//! With N(p)(x^2) = p(x) p(-x), a solution F' for (N(f), N(g)) lifts to F = F'(x^2) g(-x), and
//! only F modulo f matters. Dividing by f turns this into
//!
//! ```text
//! F/f = (F'/N(f))(x^2) fg(-x)  modulo 1.
//! ```
//!
//! So the solver carries the fraction F/f up the tower, and drops its integer part at each level.
//! That takes the place of size reduction. It needs no division, so no pair is ill-conditioned,
//! and the only round-off against (f, g) is the last one.
//!
//! Every size and round count depends on n alone. docs/key-generation.md gives their margins.

pub(crate) mod bezout;
pub(crate) mod digits;
mod divsteps;
mod gcd;
mod integer_tower;
mod tower;

#[cfg(test)]
mod tests;

use bytemuck::cast_slice_mut;

use crate::{
    arch::{Block, Real, Simd, Vector, declassify, kernel},
    encoding::keys::LARGE_LIMIT,
    math::reciprocal,
    memory::{cut, fft_blocks, total},
    ring::{
        Q,
        fft::{forward, inverse, slots, slots_mut},
        modular::exceeds,
    },
};

/// An FFT's room for coefficients, then four FFTs and the tower's memory. A microcontroller's tower
/// needs no FFT, so it runs first, in their memory.
const fn layout(n: usize) -> [usize; 2] {
    let (ffts, integers) = (4 * fft_blocks(n), total(integer_tower::layout(n)));
    let shared = if ffts > integers { ffts } else { integers };
    [fft_blocks(n), if cfg!(microcontroller) { shared } else { ffts + total(tower::layout(n)) }]
}

/// The memory that [`ntru_solve`] works in.
pub(crate) const fn blocks(n: usize) -> usize {
    total(layout(n))
}

/// Writes the reduced F and returns true, unless the resultants of f and g share a factor or F has
/// a coefficient beyond 127. The degree is 512 or 1024, and the sum of f's coefficients is odd.
///
/// Sizes suit the pairs that Falcon and SOLMAE draw. The caller checks the equation exactly, and
/// wipes `memory`, which may start with any contents.
pub(crate) fn ntru_solve<S: Simd>(
    simd: S,
    [f, g]: [&[i16]; 2],
    big_f: &mut [i16],
    memory: &mut [Block],
) -> bool {
    let ([values, memory], fft) = (cut(memory, layout(f.len())), fft_blocks(f.len()));
    let values: &mut [f64] = cast_slice_mut(values);
    let mut solvable =
        cfg!(microcontroller) && integer_tower::quotient(simd, [f, g], values, memory);
    let (ffts, tower) = memory.split_at_mut(4 * fft);
    let [f_hat, g_hat, big_f_hat, scratch] = cut(ffts, [fft; 4]);
    forward(simd, f, f_hat);
    forward(simd, g, g_hat);

    if !cfg!(microcontroller) {
        solvable = tower::quotient(simd, f_hat, g_hat, values, tower);
    }
    // The fraction times f is within 2^-7 of integers, which are an F.
    forward(simd, &*values, big_f_hat);
    product(simd, big_f_hat, f_hat, scratch, values);
    round_and_transform(simd, values, 1.0 / digits::BASE, big_f_hat);
    reduce(simd, [f_hat, g_hat], big_f_hat, scratch, values);
    inverse(simd, scratch, big_f);

    let small = !exceeds(simd, big_f, LARGE_LIMIT);
    declassify(solvable & small, "a dropped pair is never used, and a kept one is solvable")
}

/// Writes the coefficients of a product, given the FFTs of its factors.
fn product<S: Simd>(simd: S, a: &[Block], b: &[Block], scratch: &mut [Block], out: &mut [f64]) {
    let triples = slots_mut::<S>(scratch).iter_mut().zip(slots::<S>(a)).zip(slots::<S>(b));
    kernel!(simd, {
        for ((slot, &a), &b) in triples {
            *slot = a * b;
        }
    });
    inverse(simd, scratch, out);
}

/// The FFT of the integers nearest to `scale` times the values.
fn round_and_transform<S: Simd>(simd: S, values: &mut [f64], scale: f64, spectrum: &mut [Block]) {
    let vectors = cast_slice_mut::<_, S::F64>(values);
    kernel!(simd, {
        for vector in vectors {
            *vector = (*vector * S::F64::splat(scale)).round();
        }
    });
    forward(simd, &*values, spectrum);
}

/// Babai's round-off: writes the FFT of F - k f to `reduced`, where k is the integer polynomial
/// nearest to (F f* + G g*)/(f f* + g g*). By the NTRU equation that ratio is
/// (F + q g*/(f f* + g g*))/f, which needs no G.
fn reduce<S: Simd>(
    simd: S,
    [f, g]: [&[Block]; 2],
    big_f: &[Block],
    reduced: &mut [Block],
    values: &mut [f64],
) {
    let (f, g, big_f) = (slots::<S>(f), slots::<S>(g), slots::<S>(big_f));
    let ratio = slots_mut::<S>(reduced);
    kernel!(simd, {
        for (i, ratio) in ratio.iter_mut().enumerate() {
            let (f_norm, q) = (f[i].norm(), S::F64::splat(Q.into()));
            let norm = f_norm + g[i].norm();
            let mut sum = big_f[i].scale(norm);
            (sum.re, sum.im) = (sum.re + q * g[i].re, sum.im - q * g[i].im);
            *ratio = sum.mul_conjugate(f[i]).scale(reciprocal(f_norm * norm));
        }
    });
    inverse(simd, reduced, values);
    round_and_transform(simd, values, 1.0, reduced);
    let k = slots_mut::<S>(reduced);
    kernel!(simd, {
        for (i, k) in k.iter_mut().enumerate() {
            *k = big_f[i] - *k * f[i];
        }
    });
}
