//! Continuous normals, by the Box-Muller transform.

use super::chacha::{ChaCha, Rows};
use crate::{
    arch::{Block, Complex, Real, Simd, Vector, Wide, kernel},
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
    /// `N` vectors at once: one alone would wait on its long chain of operations.
    #[inline(always)]
    fn fill<S: Simd, const N: usize>(
        simd: S,
        rows: &mut Rows,
        variance: f64,
        blocks: &mut [Block],
    ) {
        for run in slots_mut::<S>(blocks).as_chunks_mut::<N>().0 {
            let mut words = [Wide::<S::U64, N>::splat(0); 3];
            for i in 0..N {
                for word in &mut words {
                    word.0[i] = rows.next(simd);
                }
            }
            let Complex { re: Wide(re), im: Wide(im) } =
                box_muller::<Wide<S::F64, N>>(words, variance);
            for (i, slots) in run.iter_mut().enumerate() {
                *slots = Complex { re: re[i], im: im[i] };
            }
        }
    }
    kernel!(simd, {
        let rows = &mut Rows::new(source);
        if S::HAS_SPARE_REGISTERS {
            fill::<S, 4>(simd, rows, variance, blocks);
        } else {
            fill::<S, 2>(simd, rows, variance, blocks);
        }
    })
}
