//! The FFT's three passes for WebAssembly: the same butterflies, in loops and in place.
//!
//! Unrolled for each size, the passes would be half of what a page downloads. And they copy whole
//! vectors, for which an engine calls a library.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Sink, Slots, Source, butterfly, reverse_bits, slots_mut, transpose};
use crate::{
    arch::{Block, Complex, Simd, Vector, unrolled},
    ring::{complex::Factor, roots},
};

/// [`super::layers`] on every `stride`th element of `x`. With `BY_LANE`, each lane has its own root.
#[inline(never)]
fn layers<S: Simd, const MERGE: bool, const SIZE: usize, const BY_LANE: bool>(
    x: &mut [Slots<S>],
    stride: usize,
    step: usize,
    offset: usize,
) {
    let (count, registers) = (SIZE.ilog2() as usize, 8 / S::Register::LANES);
    let x: &mut [S::Register] = cast_slice_mut(&mut x[..=(SIZE - 1) * stride]);
    let vectors: &[S::Register] = cast_slice(roots::vector_table::<S>());
    for register in 0..registers {
        let read = |from: &[S::Register], index: usize| Complex {
            re: from[2 * registers * index + register],
            im: from[2 * registers * index + registers + register],
        };
        let mut set = [read(x, 0); SIZE];
        for (i, values) in set.iter_mut().enumerate() {
            *values = read(x, i * stride);
        }
        unrolled!(layer in [0, 1, 2] {
            if layer < count {
                let span = 1 << if MERGE { layer } else { count - 1 - layer };
                for pair in 0..SIZE / 2 {
                    let (group, position) = (pair / span, pair % span);
                    let (i, node) = (2 * span * group + position, (span + position) * step + offset);
                    let root = if BY_LANE { read(vectors, node) } else { roots::scalar_table()[node].get() };
                    [set[i], set[i + span]] = butterfly::<_, MERGE>(set[i], set[i + span], root);
                }
            }
        });
        for (i, values) in set.iter().enumerate() {
            let at = 2 * registers * i * stride + register;
            (x[at], x[at + registers]) = (values.re, values.im);
        }
    }
}

/// The second pass, which merges or splits each of the eight rows.
fn rows<S: Simd, const MERGE: bool>(x: &mut [Slots<S>]) {
    let groups = x.len() / 8;
    for i in 0..8 {
        let row = &mut x[i * groups..];
        match groups {
            2 => layers::<S, MERGE, 2, false>(row, 1, 8, i),
            4 => layers::<S, MERGE, 4, false>(row, 1, 8, i),
            _ => layers::<S, MERGE, 8, false>(row, 1, 8, i),
        }
    }
}

/// Transposes eight elements, `stride` apart. Their order is bit-reversed after that for a merge,
/// and before it for a split.
#[inline(never)]
fn turn<S: Simd, const MERGE: bool>(x: &mut [Slots<S>], stride: usize) {
    let x = &mut x[..=7 * stride];
    let place = |i, is_reversed| stride * if is_reversed { reverse_bits(i, 8) } else { i };
    let mut rows = [x[0]; 8];
    unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] { rows[i] = x[place(i, !MERGE)] });
    transpose::<S>(&mut rows);
    unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] { x[place(i, MERGE)] = rows[i] });
}

/// Which coefficients go with element `at` of `len`, in the first pass.
#[inline(always)]
fn source_index(at: usize, len: usize) -> usize {
    let groups = len / 8;
    reverse_bits(at >> groups.trailing_zeros(), 8) * groups
        + reverse_bits(at & (groups - 1), groups)
}

/// See [`super::forward`].
#[inline(never)]
pub(super) fn forward<S: Simd>(coefficients: &(impl Source<S> + ?Sized), spectrum: &mut [Block]) {
    let (len, groups, x) = (spectrum.len(), spectrum.len() / 8, slots_mut::<S>(spectrum));
    for (at, values) in x.iter_mut().enumerate() {
        *values = coefficients.get(source_index(at, len), len);
    }
    for group in 0..groups {
        layers::<S, true, 8, false>(&mut x[group..], groups, 1, 0);
    }
    rows::<S, true>(x);
    for group in 0..groups {
        turn::<S, true>(&mut x[group..], groups);
        layers::<S, true, 8, true>(&mut x[group..], groups, groups, group);
    }
}

/// See [`super::inverse`].
#[inline(never)]
pub(super) fn inverse<S: Simd>(spectrum: &mut [Block], coefficients: &mut (impl Sink<S> + ?Sized)) {
    let (len, groups, x) = (spectrum.len(), spectrum.len() / 8, slots_mut::<S>(spectrum));
    for group in 0..groups {
        layers::<S, false, 8, true>(&mut x[group..], groups, groups, group);
        turn::<S, false>(&mut x[group..], groups);
    }
    rows::<S, false>(x);
    for group in 0..groups {
        layers::<S, false, 8, false>(&mut x[group..], groups, 1, 0);
    }
    let scale = S::F64::splat(match groups {
        2 => 1.0 / 128.0,
        4 => 1.0 / 256.0,
        _ => 1.0 / 512.0,
    });
    for (at, values) in x.iter().enumerate() {
        coefficients.put(source_index(at, len), len, values.scale(scale));
    }
}
