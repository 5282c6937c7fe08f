//! Discrete Gaussians of a wide deviation, centred on zero, by rejection under a staircase.
//!
//! Each step of the staircase covers a run of magnitudes m, at the height of the curve
//! exp(-m^2 / 2 sigma^2) where that run starts. The steps' areas lie end to end in [0, 2^20), and a
//! uniform number there, with 80 bits of fraction, lands in one of them. More bits pick an m of that
//! step, and z = m or -m - 1. How far into the step's area the number landed is still uniform, so it
//! also decides the trial: z is accepted when that depth is below
//!
//! ```text
//! scale * width * exp(-z^2 / 2 sigma^2)
//! ```
//!
//! The width cancels the chance of picking m. So the areas need not be exact, only large enough.

use core::{f64::consts::LOG2_E, num::Wrapping, ops::DerefMut};

use bytemuck::cast;

use super::chacha::{Batch, Rows, halves};
use crate::{
    arch::{Integer, Real, Simd, Vector, Wide, declassify_trials, kernel},
    math::{TWO_TO_MINUS_64, exp_series, exp2, unit_fraction},
};

/// The magnitudes under each step, from zero outwards: powers of two from 64 to 2048.
const WIDTHS: [u32; 10] = [64, 64, 64, 64, 64, 64, 64, 128, 256, 2048];

/// A trial's 32-bit *choice* holds, from the top: the side, the whole part of its uniform number,
/// and the bits that pick a magnitude.
const WHOLE_BITS: usize = 20;
const PICK_BITS: usize = 11;

/// Values of room that a buffer needs past those wanted, for a vector store that overruns.
pub(crate) const SLACK: usize = 32;

/// The sampler for one deviation sigma.
#[derive(Clone, Copy)]
pub(crate) struct WideGaussian {
    #[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab reports it"))]
    pub deviation: u16,
    /// The height of the first step.
    scale: u32,
    /// Where each step's area starts, in the place of a choice's whole part. The bits below hold
    /// its first magnitude plus its width over 64.
    steps: [u32; WIDTHS.len()],
    /// -log2(e) / 2 sigma^2, as a part whose product with any z^2 is exact, and the rest.
    exponent: [f64; 2],
}

impl WideGaussian {
    /// For constants: it panics unless the staircase suits the deviation.
    pub const fn new(deviation: u16) -> Self {
        /// log2(e), less its binary64 value.
        const LOG2_E_REST: f64 = 2.0355273740931033e-17;
        // The stairs pass 12 deviations, and the least weight under them is a normal number.
        assert!(128 <= deviation && deviation <= 230);
        let spread = 2.0 * deviation as f64 * deviation as f64;
        let short = f64::from_bits((LOG2_E / spread).to_bits() >> 24 << 24);
        let exponent = [-short, (short * spread - LOG2_E - LOG2_E_REST) / spread];

        let (mut areas, mut total, mut start, mut i) = ([0.0; WIDTHS.len()], 0.0, 0, 0);
        while i < WIDTHS.len() {
            areas[i] = WIDTHS[i] as f64 / exp_series((start * start) as f64 / spread);
            (total, start, i) = (total + areas[i], start + WIDTHS[i], i + 1);
        }
        // Each area is rounded up, which adds at most one.
        let scale = (((1 << WHOLE_BITS) - WIDTHS.len()) as f64 / total) as u32;
        let (mut steps, mut floor, mut start, mut i) = ([0; WIDTHS.len()], 0, 0, 0);
        while i < WIDTHS.len() {
            steps[i] = floor << PICK_BITS | start | (WIDTHS[i] / 64);
            floor += (scale as f64 * areas[i]) as u32 + 1;
            (start, i) = (start + WIDTHS[i], i + 1);
        }
        Self { deviation, scale, steps, exponent }
    }

    /// Fills all but the last [`SLACK`] of `out` with independent samples. The caller scrubs the
    /// stack, and wipes the slack too.
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        rows: &mut Rows<impl DerefMut<Target = [Batch; 2]>>,
        out: &mut [i16],
    ) {
        kernel!(simd, {
            let mut filled = 0;
            while filled < out.len() - SLACK
                && let Some(out) = out[filled..].first_chunk_mut()
            {
                let mut words = [S::U64::splat(0); 7];
                for word in &mut words {
                    *word = rows.next(simd);
                }
                let [values, verdicts] = if cfg!(microcontroller) {
                    self.trials_one_by_one::<S>(&words)
                } else {
                    self.trials::<S>(words)
                };
                // A trial's chance of success is fixed, and a refused candidate is never used.
                filled += S::compress(values, declassify_trials(verdicts), out);
            }
        })
    }

    /// 32 integers, and for each a mask of whether it is accepted.
    #[inline(always)]
    fn trials<S: Simd>(&self, [a, b, c, d, e, f, ends]: [S::U64; 7]) -> [S::I16; 2] {
        let first = self.sixteen_trials::<S>(a, Wide([b, c]), ends);
        let second = self.sixteen_trials::<S>(d, Wide([e, f]), ends >> 16);
        [cast([first[0], second[0]]), cast([first[1], second[1]])]
    }

    /// [`Self::trials`], with no vector but its result on the stack.
    #[inline(never)]
    fn trials_one_by_one<S: Simd>(&self, words: &[S::U64; 7]) -> [S::I16; 2] {
        let [mut values, mut verdicts] = [[0; 32]; 2];
        for (trial, (value, accepted)) in values.iter_mut().zip(&mut verdicts).enumerate() {
            let (second, is_high, lane) = (trial / 16, trial / 8 % 2, trial % 8);
            let word = |row: usize| words[row].lanes()[lane];
            let half = |word: u64| Wrapping((if is_high == 1 { word >> 32 } else { word }) as u32);
            let (z, numbers) =
                self.candidate(half(word(3 * second)), half(word(6)) >> (16 * second));
            let bits = <S::Real as Real>::Bits::splat;
            let reals = numbers.map(|number| S::Real::from_integer(bits(number.0.into())));
            let verdict = self.verdict(reals, bits(word(3 * second + 1 + is_high)));
            (*value, *accepted) = (z.0 as i16, verdict.lanes()[0] as i16);
        }
        cast([values, verdicts])
    }

    /// The low halves of `choices` and `ends` go with the first row of `fractions`, and the high
    /// halves with the second.
    #[inline(always)]
    fn sixteen_trials<S: Simd>(
        &self,
        choices: S::U64,
        fractions: Wide<S::U64, 2>,
        ends: S::U64,
    ) -> [[i16; 16]; 2] {
        let (z, [square, height, depth, end]) = self.candidate::<S::U32>(cast(choices), cast(ends));
        let reals = [reals::<S>(square), reals::<S>(height), reals::<S>(depth), reals::<S>(end)];
        [narrow::<S>(halves::<S>(z)), narrow::<S>(self.verdict(reals, fractions))]
    }

    /// z, and the integers of its [`Self::verdict`]. The low 16 bits of an end are the last of the
    /// trial's fraction.
    #[inline(always)]
    fn candidate<V: Integer<Lane = u32>>(&self, choice: V, end: V) -> (V, [V; 4]) {
        const PICK: u32 = (1 << PICK_BITS) - 1;
        let whole = choice & V::splat(u32::MAX >> 1) | V::splat(PICK);
        let mut step = V::splat(self.steps[0]);
        for &next in &self.steps[1..] {
            step = whole.less_than(V::splat(next)).select(step, V::splat(next));
        }
        let width = (step & V::splat(63)) << 6;
        let magnitude = (step & V::splat(PICK - 63)) + (choice & (width - V::splat(1)));
        let z = magnitude ^ choice.less_than(V::splat(0));
        let (height, depth) = (width * V::splat(self.scale), (whole - step) >> PICK_BITS);
        // Rounded up, so that no integer of the far tail is likelier than it should be.
        (z, [z * z, height, depth, (end & V::splat(0xffff)) + V::splat(1)])
    }

    /// All ones where z is accepted.
    #[inline(always)]
    fn verdict<R: Real>(&self, [square, height, depth, end]: [R; 4], fraction: R::Bits) -> R::Bits {
        let [short, rest] = self.exponent;
        let weight = exp2(square * R::splat(short), square * R::splat(rest));
        // Where the fraction matters, this difference is exact.
        let room = height * weight - depth;
        let end = end * R::splat(const { TWO_TO_MINUS_64 / 65536.0 });
        (unit_fraction::<R>(fraction, 0.0) + end - room).sign_mask()
    }
}

#[inline(always)]
fn reals<S: Simd>(lanes: S::U32) -> Wide<S::F64, 2> {
    Wide::from_integer(halves::<S>(lanes))
}

#[inline(always)]
fn narrow<S: Simd>(Wide([low, high]): Wide<S::U64, 2>) -> [i16; 16] {
    cast([S::narrow(low), S::narrow(high)])
}

#[cfg(all(test, feature = "std"))]
mod tests;
