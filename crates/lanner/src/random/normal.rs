//! Continuous normals, by the Box-Muller transform.

use super::chacha::{ChaCha, Rows};
use crate::{
    arch::{Block, Simd, Vector, kernel},
    math::{TWO_TO_MINUS_64, logarithm, square_root, uniform_phase, unit_fraction},
    ring::fft::{Slots, slots_mut},
};

/// Eight pairs of independent normals of this variance, from three uniform words each.
///
/// The radius comes from a uniform u of 128 bits, so that the tail keeps its relative precision.
#[inline(always)]
pub(crate) fn box_muller<S: Simd>([high, low, angle]: [S::U64; 3], variance: f64) -> Slots<S> {
    let tail = unit_fraction::<S::F64>(low, 0.5) * S::F64::splat(TWO_TO_MINUS_64);
    let u = unit_fraction::<S::F64>(high, 0.0) + tail;
    let squared_radius = S::F64::splat(0.0) - logarithm(u) * S::F64::splat(2.0 * variance);
    uniform_phase::<S::F64>(angle).scale(square_root(squared_radius))
}

/// Fills both parts of every slot with independent normals of this variance.
pub(crate) fn fill_normals<S: Simd>(
    simd: S,
    source: &mut ChaCha,
    variance: f64,
    blocks: &mut [Block],
) {
    kernel!(simd, {
        let mut rows = Rows::new(source);
        for slots in slots_mut::<S>(blocks) {
            *slots = box_muller::<S>([rows.next(simd), rows.next(simd), rows.next(simd)], variance);
        }
    })
}
