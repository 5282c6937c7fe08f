//! The FFT's roots of unity, correctly rounded, computed at compile time.
//!
//! Merging into m slots uses the m/2 roots exp(i pi (1 + 4p) / 2m), for p from 0.

use super::MAX_DEGREE;
use crate::arch::{Aligned, Block, Complex, Simd};

/// Fractional bits of the fixed-point numbers below: 71 more than binary64 keeps.
const POINT: u32 = 124;
const PI: u128 = 0x3243_f6a8_885a_308d_3131_98a2_e037_0734;

const fn multiply(a: u128, b: u128) -> u128 {
    let (a1, a0, b1, b0) = (a >> 64, a as u64 as u128, b >> 64, b as u64 as u128);
    ((a1 * b1) << (128 - POINT)) + ((a1 * b0 + a0 * b1) >> (POINT - 64))
}

/// cos(pi k / 1024) for k up to 512, by Taylor's series.
const COSINES: [f64; 513] = {
    let mut table = [0.0; 513];
    let mut k = 0;
    while k < 512 {
        let angle = PI / 1024 * k as u128;
        let square = multiply(angle, angle);
        let (mut term, mut sum, mut order) = (1u128 << POINT, 0i128, 0);
        while term != 0 {
            sum += if order % 4 == 0 { term as i128 } else { -(term as i128) };
            order += 2;
            term = multiply(term, square) / (order * (order - 1));
        }
        table[k] = sum as f64 / (1u128 << POINT) as f64;
        k += 1;
    }
    table
};

/// The root at `index` = m/2 + p of the tables below.
pub(crate) const fn root(index: usize) -> [f64; 2] {
    let half = 1 << index.ilog2();
    let k = (1 + 4 * (index - half)) * 256 / half;
    [if k <= 512 { COSINES[k] } else { -COSINES[1024 - k] }, COSINES[k.abs_diff(512)]]
}

const fn scalars<const LEN: usize>() -> [[f64; 2]; LEN] {
    let mut table = [[0.0; 2]; LEN];
    let mut index = 1;
    while index < LEN {
        table[index] = root(index);
        index += 1;
    }
    table
}

static SCALARS: [[f64; 2]; MAX_DEGREE / 16] = scalars();
static FLAT: [[f64; 2]; MAX_DEGREE / 2] = scalars();

static BLOCKS: [Block; MAX_DEGREE / 16] = {
    let mut table = [Complex { re: Aligned([0.0; 8]), im: Aligned([0.0; 8]) }; MAX_DEGREE / 16];
    let mut index = 8;
    while index < MAX_DEGREE / 2 {
        let [re, im] = root(index);
        table[index / 8].re.0[index % 8] = re;
        table[index / 8].im.0[index % 8] = im;
        index += 1;
    }
    table
};

/// Entries m/2 to m are the roots for merging into m slots, up to 64.
#[inline(always)]
pub(crate) fn scalar_table() -> &'static [[f64; 2]] {
    &SCALARS
}

/// Entries m/2 to m are the roots for merging into m vectors of eight slots, up to 64.
#[inline(always)]
pub(crate) fn vector_table<S: Simd>() -> &'static [Complex<S::F64>] {
    bytemuck::cast_slice(&BLOCKS)
}

/// [`scalar_table`] for merging into up to 512 slots.
#[inline(always)]
pub(crate) fn flat_table() -> &'static [[f64; 2]] {
    &FLAT
}
