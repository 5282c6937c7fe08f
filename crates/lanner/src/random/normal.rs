//! Continuous normals, by the Box-Muller transform.

use super::chacha::{ChaCha, Rows};
use crate::{
    arch::{Block, Complex, Real, Simd, Vector, kernel},
    math::{TWO_TO_MINUS_64, logarithm, square_root, uniform_phase, unit_fraction},
    ring::fft::slots_mut,
};

/// A pair of independent normals of this variance in each lane, from three uniform words.
///
/// The radius comes from a uniform u of 128 bits, so that the tail keeps its relative precision.
#[inline(always)]
pub(crate) fn box_muller<R: Real>([high, low, angle]: [R::Bits; 3], variance: f64) -> Complex<R> {
    let tail = unit_fraction::<R>(low, 0.5) * R::splat(TWO_TO_MINUS_64);
    let u = unit_fraction::<R>(high, 0.0) + tail;
    let squared_radius = R::splat(0.0) - logarithm(u) * (R::splat(2.0) * R::splat(variance));
    uniform_phase::<R>(angle).scale(square_root(squared_radius))
}

/// Fills both parts of every slot with independent normals of this variance. The number of blocks
/// is a multiple of four.
pub(crate) fn fill_normals<S: Simd>(
    simd: S,
    source: &mut ChaCha,
    variance: f64,
    blocks: &mut [Block],
) {
    kernel!(simd, {
        let (rows, slots) = (&mut Rows::new(source), slots_mut::<S>(blocks));
        for first in (0..slots.len()).step_by(S::Several::LANES / 8) {
            let normals = box_muller::<S::Several>(rows.next_several(simd), variance);
            normals.store_parts(&mut slots[first..]);
        }
    })
}
