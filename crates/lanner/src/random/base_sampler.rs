//! BaseSampler (Falcon, algorithm 12), and the candidates that SamplerZ makes of its output.
//!
//! The specification reads z0 from a table of a half-Gaussian, and BerExp then draws a second
//! uniform number. Here one number of 95 bits does both jobs. It lands under a staircase, in which
//! step z0 is at least as high as the greatest weight
//!
//! ```text
//! ccs exp(-(z - r)^2 / (2 sigma'^2))
//! ```
//!
//! that z = -z0 or z = z0 + 1 has at any centre and width. The *depth* v at which it lands in its
//! step is uniform, and z is accepted when v is below its weight. So the chance of each integer is
//! its weight, whatever the heights are: unlike the table's entries, they add no error.

use bytemuck::{cast, cast_mut, cast_ref, cast_slice_mut};

use super::chacha::{Batch, halves};
use crate::{
    arch::{Integer, Real, Simd, Wide, kernel},
    math::{TWO_TO_MINUS_64, exp_series, logarithm, unit_fraction},
};

/// Vectors of candidates made from one [`Batch`].
pub(crate) const GROUPS: usize = 10;

/// The first steps have an area each. The rest are too rare to repay a comparison, and share one
/// area, which is a power of two.
const HEAD_STEPS: usize = 7;
const TAIL_STEPS: u32 = 16;
const TAIL_AREA_BITS: usize = 19;

/// The staircase for a range of widths. The steps' areas lie end to end in [0, 2^31).
#[derive(Clone, Copy)]
pub(crate) struct BaseSampler {
    /// 2 sigma_max^2.
    pub two_sigma_squared: f64,
    areas: [u32; HEAD_STEPS],
    /// The last number of each area.
    lasts: [u32; HEAD_STEPS],
    /// The weight that one unit of area stands for.
    pub unit: f64,
}

impl BaseSampler {
    /// For constants, with sigma_min and sigma_max in ten-thousandths. It also serves any smaller
    /// sigma_min, and panics unless the tail's steps are high enough.
    pub const fn new(sigma_min: u32, sigma_max: u32) -> Self {
        let (mut heights, mut total, mut z0) = ([0.0; HEAD_STEPS + 1], 0.0, 0);
        while z0 <= HEAD_STEPS {
            // |z - r| is at least z0, and at that distance the weight peaks where sigma' is z0.
            let distance = 1e4 * z0 as f64;
            let sigma = distance.clamp(sigma_min as f64, sigma_max as f64);
            let exponent = distance * distance / (2.0 * sigma * sigma);
            heights[z0] = sigma_min as f64 / sigma / exp_series(exponent);
            total += if z0 < HEAD_STEPS { heights[z0] } else { 0.0 };
            z0 += 1;
        }
        // Each area is rounded up with one to spare, and the first takes what is then left.
        let head = (1 << 31) - (TAIL_STEPS << TAIL_AREA_BITS);
        let scale = ((head - 2 * HEAD_STEPS as u32) as f64 / total) as u32 as f64;
        assert!(scale * heights[HEAD_STEPS] < (1 << TAIL_AREA_BITS) as f64);
        let (mut areas, mut z0) = ([head; HEAD_STEPS], 1);
        while z0 < HEAD_STEPS {
            areas[z0] = (scale * heights[z0]) as u32 + 2;
            areas[0] -= areas[z0];
            z0 += 1;
        }
        let (mut lasts, mut end, mut z0) = ([0; HEAD_STEPS], 0, 0);
        while z0 < HEAD_STEPS {
            end += areas[z0];
            (lasts[z0], z0) = (end - 1, z0 + 1);
        }
        let two_sigma_squared = (2 * sigma_max * sigma_max) as f64 / 1e8;
        Self { two_sigma_squared, areas, lasts, unit: 1.0 / scale }
    }

    /// Makes 80 [candidates](super::candidates) from a batch: z = b + (2b - 1) z0, and its budget.
    ///
    /// Each three rows give two groups. The low halves of the first row's words are the choices of
    /// one group, and the high halves those of the next. The other two rows are their fractions.
    pub fn propose<S: Simd>(
        &self,
        simd: S,
        batch: &Batch,
        z: &mut [S::F64; GROUPS],
        budgets: &mut [S::F64; GROUPS],
    ) {
        kernel!(simd, {
            for pair in 0..GROUPS / 2 {
                self.land::<S>(batch, pair, z, budgets);
            }
            // A loop of their own lets the processor overlap more logarithms.
            match S::HAS_SPARE_REGISTERS {
                true => to_budgets::<Wide<S::F64, 5>>(cast_slice_mut(budgets)),
                false => to_budgets(budgets),
            }
        })
    }

    /// The first half of [`Self::propose`], for one pair of groups: writes their z and their v.
    #[inline(always)]
    pub(super) fn land<S: Simd>(
        &self,
        batch: &Batch,
        pair: usize,
        z: &mut [S::F64; GROUPS],
        v: &mut [S::F64; GROUPS],
    ) {
        let [choices, first, second] = cast_ref::<_, [S::U64; 16]>(batch).as_chunks().0[pair];
        let [offset_z, whole] = self.step::<S::U32>(cast(choices));
        let landing = [halves::<S>(offset_z), halves::<S>(whole)];
        let [z, v]: [&mut [Wide<S::F64, 2>; GROUPS / 2]; 2] = [cast_mut(z), cast_mut(v)];
        [z[pair], v[pair]] = self.z_and_v(landing, Wide([first, second]));
    }

    /// A *choice* holds the bit b, on top of the whole part of the uniform number. From it, this
    /// gives z + [`OFFSET`], and the whole part of the depth.
    #[inline(always)]
    pub fn step<V: Integer<Lane = u32>>(&self, choice: V) -> [V; 2] {
        let number = choice & V::splat(u32::MAX >> 1);
        let (mut z0, mut depth, mut is_past) = (V::splat(0), number, V::splat(0));
        for (&area, &last) in self.areas.iter().zip(&self.lasts) {
            // A mask of all ones is -1, so subtracting it counts one step.
            is_past = V::splat(last).less_than(number);
            (z0, depth) = (z0 - is_past, depth - (is_past & V::splat(area)));
        }
        let tail_steps = is_past & depth >> TAIL_AREA_BITS;
        let (z0, depth) = (z0 + tail_steps, depth - (tail_steps << TAIL_AREA_BITS));
        // z is z0 + 1 if b is set, and otherwise -z0, which is !z0 + 1.
        let flip = (choice >> 31) - V::splat(1);
        [(z0 ^ flip) + V::splat(1 + OFFSET), depth]
    }

    /// z and v, from the results of [`Self::step`] and the number's 64-bit fraction.
    #[inline(always)]
    pub(super) fn z_and_v<R: Real>(
        &self,
        [offset_z, whole]: [R::Bits; 2],
        fraction: R::Bits,
    ) -> [R; 2] {
        // Rounded up, so that no integer of the far tail is likelier than it should be.
        let fraction = unit_fraction::<R>(fraction, 0.0) + R::splat(TWO_TO_MINUS_64);
        let v = (R::from_integer(whole) + fraction) * R::splat(self.unit);
        [R::from_integer(offset_z) - R::splat(OFFSET as f64), v]
    }

    /// The area of every step.
    #[cfg(all(test, feature = "std"))]
    pub fn areas(&self) -> std::vec::Vec<u32> {
        [&self.areas[..], &[1 << TAIL_AREA_BITS; TAIL_STEPS as usize]].concat()
    }

    /// Makes the candidate at this position of a batch the one of step z0, with this bit b and with
    /// this many of the step's uniform numbers before it.
    #[cfg(all(test, feature = "std"))]
    pub fn plant(&self, batch: &mut Batch, position: usize, (z0, b): (usize, bool), depth: u128) {
        let areas = self.areas();
        assert!(depth >> 64 < areas[z0].into());
        let choice = u32::from(b) << 31 | (areas[..z0].iter().sum::<u32>() + (depth >> 64) as u32);
        let (row, half, lane) = (position / 16 * 3, position / 8 % 2, position % 8);
        let word = &mut batch[row].0[lane];
        *word = *word & u64::from(u32::MAX) << (32 - 32 * half) | u64::from(choice) << (32 * half);
        batch[row + 1 + half].0[lane] = depth as u64;
    }
}

/// -ln v.
#[inline(always)]
pub(super) fn budget<R: Real>(v: R) -> R {
    R::splat(0.0) - logarithm(v)
}

/// Replaces each v with its [`budget`].
#[inline(always)]
pub(super) fn to_budgets<R: Real>(all: &mut [R]) {
    for v in all {
        *v = budget(*v);
    }
}

/// Keeps z positive on its way from 32 bits to 64.
const OFFSET: u32 = 32;
