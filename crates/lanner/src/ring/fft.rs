//! The binary64 FFT, with exactly the butterflies of Falcon's specification.
//!
//! A real polynomial of n coefficients has n/2 slots; slot p is its value at
//! exp(i pi (1 + 4p) / n). This is the specification's order with the index bits reversed, in
//! which a split or merge pairs the two halves of a slice and needs no shuffle.

pub(crate) mod flat;
mod in_place;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::{complex::Factor, roots};
use crate::arch::{Block, Complex, Real, Simd, Vector, kernel, unrolled};

/// Eight slots, in a back end's registers.
pub(crate) type Slots<S> = Complex<<S as Simd>::F64>;

#[inline(always)]
pub(crate) fn slots<S: Simd>(blocks: &[Block]) -> &[Slots<S>] {
    cast_slice(blocks)
}

#[inline(always)]
pub(crate) fn slots_mut<S: Simd>(blocks: &mut [Block]) -> &mut [Slots<S>] {
    cast_slice_mut(blocks)
}

/// One step of mergefft (Falcon, algorithm 2): from the values of a polynomial's even and odd parts,
/// its values at a root and at its negative.
#[inline(always)]
pub(crate) fn merge<R: Real>(
    even: Complex<R>,
    odd: Complex<R>,
    root: impl Factor<R>,
) -> [Complex<R>; 2] {
    even.sum_and_difference(odd * root.get())
}

/// One step of splitfft (Falcon, algorithm 1), the inverse of [`merge`].
#[inline(always)]
pub(crate) fn split<R: Real>(
    plus: Complex<R>,
    minus: Complex<R>,
    root: impl Factor<R>,
) -> [Complex<R>; 2] {
    // Halving is exact, so it may go on the root, where it waits for nothing.
    let [sum, difference] = plus.sum_and_difference(minus);
    [sum.half(), difference.mul_conjugate(root.get().half())]
}

/// [`merge`], or else twice [`split`]; the inverse transform divides once, at its end.
#[inline(always)]
fn butterfly<R: Real, const MERGE: bool>(
    a: Complex<R>,
    b: Complex<R>,
    root: impl Factor<R>,
) -> [Complex<R>; 2] {
    if MERGE {
        return merge(a, b, root);
    }
    let [sum, difference] = a.sum_and_difference(b);
    [sum, difference.mul_conjugate(root.get())]
}

/// The consecutive layers of butterflies that stay within a set of `SIZE` elements, where element
/// i stands at `offset + i * step` in the transform.
#[inline(always)]
fn layers<S: Simd, const MERGE: bool, const SIZE: usize>(
    set: &mut [Slots<S>; SIZE],
    table: &[impl Factor<S::F64>],
    step: usize,
    offset: usize,
) {
    let count = SIZE.ilog2() as usize;
    unrolled!(register in [0, 1, 2, 3] {
        if register < 8 / S::Register::LANES {
            let mut x = [part::<S>(set[0], register); SIZE];
            for i in 0..SIZE {
                x[i] = part::<S>(set[i], register);
            }
            unrolled!(layer in [0, 1, 2] {
                if layer < count {
                    let span = 1 << if MERGE { layer } else { count - 1 - layer };
                    for pair in 0..SIZE / 2 {
                        let (group, position) = (pair / span, pair % span);
                        let i = 2 * span * group + position;
                        let root = part::<S>(table[(span + position) * step + offset].get(), register);
                        [x[i], x[i + span]] = butterfly::<_, MERGE>(x[i], x[i + span], root);
                    }
                }
            });
            for i in 0..SIZE {
                let parts: &mut [S::Register] = cast_slice_mut(&mut set[i..=i]);
                (parts[register], parts[parts.len() / 2 + register]) = (x[i].re, x[i].im);
            }
        }
    });
}

/// The slots that one pair of registers holds.
#[inline(always)]
fn part<S: Simd>(slots: Slots<S>, register: usize) -> Complex<S::Register> {
    let parts: &[S::Register] = cast_slice(core::slice::from_ref(&slots));
    Complex { re: parts[register], im: parts[parts.len() / 2 + register] }
}

/// Swaps rows and lanes of eight vectors of slots.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(rows: &mut [Slots<S>; 8]) {
    let (mut re, mut im) = ([rows[0].re.to_bits(); 8], [rows[0].im.to_bits(); 8]);
    for i in 0..8 {
        (re[i], im[i]) = (rows[i].re.to_bits(), rows[i].im.to_bits());
    }
    let (re, im) = (S::transpose(re), S::transpose(im));
    for i in 0..8 {
        rows[i] = Complex { re: cast(re[i]), im: cast(im[i]) };
    }
}

/// The bits of an index below `size`, which is 4 or 8, in the opposite order.
#[inline(always)]
const fn reverse_bits(index: usize, size: usize) -> usize {
    ((index & 1) << 2 | index & 2 | index >> 2 & 1) * size / 8
}

/// Eight slots of the transform's innermost level: coefficients j and j + n/2 are one value.
pub(crate) trait Source<S: Simd> {
    fn get(&self, index: usize, of: usize) -> Slots<S>;
}

/// The counterpart of [`Source`] for the inverse transform.
pub(crate) trait Sink<S: Simd> {
    fn put(&mut self, index: usize, of: usize, values: Slots<S>);
}

impl<S: Simd> Source<S> for [i16] {
    #[inline(always)]
    fn get(&self, index: usize, of: usize) -> Slots<S> {
        let groups = &self.as_chunks().0[..2 * of];
        Complex { re: S::widen(&groups[index]), im: S::widen(&groups[of + index]) }
    }
}

/// Rounds to the nearest integer and keeps its low 16 bits.
impl<S: Simd> Sink<S> for [i16] {
    #[inline(always)]
    fn put(&mut self, index: usize, of: usize, values: Slots<S>) {
        let groups = &mut self.as_chunks_mut().0[..2 * of];
        groups[index] = S::narrow(values.re.round_to_integer());
        groups[of + index] = S::narrow(values.im.round_to_integer());
    }
}

impl<S: Simd> Source<S> for [f64] {
    #[inline(always)]
    fn get(&self, index: usize, of: usize) -> Slots<S> {
        let vectors: &[S::F64] = cast_slice(&self[..16 * of]);
        Complex { re: vectors[index], im: vectors[of + index] }
    }
}

impl<S: Simd> Sink<S> for [f64] {
    #[inline(always)]
    fn put(&mut self, index: usize, of: usize, values: Slots<S>) {
        let vectors: &mut [S::F64] = cast_slice_mut(&mut self[..16 * of]);
        (vectors[index], vectors[of + index]) = (values.re, values.im);
    }
}

/// The FFT of 256, 512 or 1024 coefficients, given as `i16` or `f64`.
///
/// Lane l first transforms the coefficients whose index is l modulo 8, in two passes. A third pass
/// transposes and merges the eight results.
pub(crate) fn forward<S: Simd, T: Source<S> + ?Sized>(
    simd: S,
    coefficients: &T,
    spectrum: &mut [Block],
) {
    #[inline(always)]
    fn sized<S: Simd, const GROUPS: usize>(
        coefficients: &(impl Source<S> + ?Sized),
        spectrum: &mut [Block],
    ) {
        let x = &mut slots_mut::<S>(spectrum).as_chunks_mut::<GROUPS>().0[..8];
        for group in 0..GROUPS {
            let mut set = [x[0][0]; 8];
            for (i, values) in set.iter_mut().enumerate() {
                let index = reverse_bits(i, 8) * GROUPS + reverse_bits(group, GROUPS);
                *values = coefficients.get(index, 8 * GROUPS);
            }
            layers::<S, true, 8>(&mut set, roots::scalar_table(), 1, 0);
            for i in 0..8 {
                x[i][group] = set[i];
            }
        }
        for (i, row) in x.iter_mut().enumerate() {
            layers::<S, true, GROUPS>(row, roots::scalar_table(), 8, i);
        }
        for group in 0..GROUPS {
            let mut rows = [x[0][0]; 8];
            for i in 0..8 {
                rows[i] = x[i][group];
            }
            transpose::<S>(&mut rows);
            let mut set = rows;
            for i in 0..8 {
                set[i] = rows[reverse_bits(i, 8)];
            }
            layers::<S, true, 8>(&mut set, roots::vector_table::<S>(), GROUPS, group);
            for i in 0..8 {
                x[i][group] = set[i];
            }
        }
    }
    if cfg!(microcontroller) {
        return flat::forward_blocks::<S>(coefficients, spectrum);
    }
    if cfg!(backend = "simd128") {
        return in_place::forward::<S>(coefficients, spectrum);
    }
    match spectrum.len() {
        16 => kernel!(simd, { sized::<S, 2>(coefficients, spectrum) }),
        32 => kernel!(simd, { sized::<S, 4>(coefficients, spectrum) }),
        _ => kernel!(simd, { sized::<S, 8>(coefficients, spectrum) }),
    }
}

/// The inverse of [`forward`], into `i16` or `f64`. It overwrites the spectrum.
pub(crate) fn inverse<S: Simd, T: Sink<S> + ?Sized>(
    simd: S,
    spectrum: &mut [Block],
    coefficients: &mut T,
) {
    #[inline(always)]
    fn sized<S: Simd, const GROUPS: usize>(
        spectrum: &mut [Block],
        coefficients: &mut (impl Sink<S> + ?Sized),
    ) {
        let x = &mut slots_mut::<S>(spectrum).as_chunks_mut::<GROUPS>().0[..8];
        for group in 0..GROUPS {
            let mut set = [x[0][0]; 8];
            for i in 0..8 {
                set[i] = x[i][group];
            }
            layers::<S, false, 8>(&mut set, roots::vector_table::<S>(), GROUPS, group);
            let mut rows = set;
            for i in 0..8 {
                rows[i] = set[reverse_bits(i, 8)];
            }
            transpose::<S>(&mut rows);
            for i in 0..8 {
                x[i][group] = rows[i];
            }
        }
        for (i, row) in x.iter_mut().enumerate() {
            layers::<S, false, GROUPS>(row, roots::scalar_table(), 8, i);
        }
        let scale = S::F64::splat(const { 1.0 / (64 * GROUPS) as f64 });
        for group in 0..GROUPS {
            let mut set = [x[0][0]; 8];
            for i in 0..8 {
                set[i] = x[i][group];
            }
            layers::<S, false, 8>(&mut set, roots::scalar_table(), 1, 0);
            for (i, values) in set.iter().enumerate() {
                let index = reverse_bits(i, 8) * GROUPS + reverse_bits(group, GROUPS);
                coefficients.put(index, 8 * GROUPS, values.scale(scale));
            }
        }
    }
    if cfg!(microcontroller) {
        return flat::inverse_blocks::<S>(spectrum, coefficients);
    }
    if cfg!(backend = "simd128") {
        return in_place::inverse::<S>(spectrum, coefficients);
    }
    match spectrum.len() {
        16 => kernel!(simd, { sized::<S, 2>(spectrum, coefficients) }),
        32 => kernel!(simd, { sized::<S, 4>(spectrum, coefficients) }),
        _ => kernel!(simd, { sized::<S, 8>(spectrum, coefficients) }),
    }
}
