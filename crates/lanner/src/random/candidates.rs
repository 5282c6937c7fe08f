//! SamplerZ (Falcon, algorithm 15): Gaussian integers by rejection, from candidates made in bulk.
//!
//! The specification draws z0 from BaseSampler and a bit b, and proposes z = b + (2b - 1) z0. With r
//! the fraction of the centre mu, BerExp (algorithm 14) accepts floor(mu) + z when a uniform u has
//!
//! ```text
//! v  <  ccs exp(-(z - r)^2 / (2 sigma'^2)),    v = u exp(-z0^2 / (2 sigma_max^2))
//! ```
//!
//! Lanner's [`BaseSampler`] gives v itself, and the test takes logarithms of both sides. So there is
//! no BerExp and no ApproxExp:
//!
//! ```text
//! (z - r)^2  <  2 sigma'^2 (budget + ln ccs),    budget = -ln v
//! ```
//!
//! A *candidate* is z with its budget. It depends on neither key nor message, so candidates are made
//! ahead, in vector lanes, and a trial is left with a few additions and products. Each takes 96
//! random bits, where the specification reads as few bytes as decide the trial. docs/samplers.md
//! gives the precision. This z0 is BaseSampler's, and not the polynomial of that name in ffSampling.

mod abreast;
mod one_by_one;
mod staged;

pub(crate) use abreast::EightStreams;
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
pub(crate) use one_by_one::OneByOne;
pub(crate) use staged::{Chore, Staged};

use super::{
    base_sampler::{BaseSampler, GROUPS},
    chacha::{Batch, ChaCha, Entropy},
};
use crate::arch::{Block, Real, Simd, Vector, declassify_trials, kernel};

/// A sampler's deviation sigma', as the two numbers that a trial needs.
#[derive(Clone, Copy)]
pub(crate) struct Width {
    /// 2 sigma'^2.
    pub two_sigma_squared: f64,
    /// ccs = sigma_min / sigma' makes a trial succeed equally often at every width.
    pub ln_ccs: f64,
}

/// floor(mu) + z, then the left and the right side of the test above.
#[inline(always)]
fn trial<V: Real>([mu, floor]: [V; 2], [z, budget]: [V; 2], width: Width) -> [V; 3] {
    let integer = floor + z;
    let z_minus_r = integer - mu;
    let limit = (budget + V::splat(width.ln_ccs)) * V::splat(width.two_sigma_squared);
    [integer, z_minus_r * z_minus_r, limit]
}

/// Marks a path as rare, which moves it out of the way of the rest.
#[cold]
fn rarely() {}

/// The memory of a stream that holds at least this many candidates at a time.
pub(crate) const fn blocks_for_candidates(count: usize) -> usize {
    1 + 2 * GROUPS * count.div_ceil(16 * GROUPS)
}

/// The memory of a stream that is refilled as it goes, and stays in the first-level cache.
pub(crate) const ROLLING: usize = blocks_for_candidates(16 * GROUPS);

/// Where a stream's candidates come from.
pub(crate) trait Supply {
    /// Writes the next groups of candidates.
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        base: &BaseSampler,
        z: &mut [S::F64],
        budgets: &mut [S::F64],
    );

    /// May do a little of that work ahead.
    #[inline(always)]
    fn work_ahead<S: Simd>(&mut self, _: S, _: &BaseSampler, _: Chore) {}
}

/// Makes them in bulk, from a whole number of pairs of batches.
impl<E: Entropy> Supply for E {
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        base: &BaseSampler,
        z: &mut [S::F64],
        budgets: &mut [S::F64],
    ) {
        assert!(z.len().is_multiple_of(2 * GROUPS));
        // The caller scrubs the stack, and this copy with it.
        let mut pair = <[Batch; 2]>::zeroed();
        let budgets = budgets.as_chunks_mut().0;
        for (i, z) in z.as_chunks_mut().0.iter_mut().enumerate() {
            if i % 2 == 0 {
                self.next_pair(simd, &mut pair);
            }
            base.propose(simd, &pair[i % 2], z, &mut budgets[i]);
        }
    }
}

/// An endless stream of candidates. Each is spent at most once, and the sequence does not depend
/// on how many the memory holds.
pub(crate) struct Candidates<'a, E = ChaCha> {
    base: &'static BaseSampler,
    supply: E,
    /// The first unspent candidate. It reveals only the number of trials.
    cursor: u32,
    /// In memory that its owner wipes. The first eight of each are kept for the candidates that
    /// were unspent at the last refill.
    z: &'a mut [f64],
    budgets: &'a mut [f64],
}

impl<'a, E: Supply> Candidates<'a, E> {
    /// A stream that fills its memory when first used. That has [`blocks_for_candidates`] some number,
    /// or for a staged supply [`Staged::STREAM_BLOCKS`].
    pub fn new(base: &'static BaseSampler, supply: E, memory: &'a mut [Block]) -> Self {
        let stream = Self::resume(base, supply, memory);
        Self { cursor: stream.z.len() as u32, ..stream }
    }

    /// The stream over memory that an earlier one filled from this supply, and left unspent.
    pub fn resume(base: &'static BaseSampler, supply: E, memory: &'a mut [Block]) -> Self {
        let numbers: &mut [f64] = cast_slice_mut(memory);
        let (z, budgets) = numbers.split_at_mut(numbers.len() / 2);
        Self { base, supply, cursor: 8, z, budgets }
    }

    /// Replaces the spent candidates. At most eight may be unspent.
    #[cold]
    #[inline(never)]
    pub fn refill<S: Simd>(&mut self, simd: S) {
        let [z, budgets] = [&mut *self.z, self.budgets].map(cast_slice_mut::<_, S::F64>);
        let last = z.len() - 1;
        (z[0], budgets[0]) = (z[last], budgets[last]);
        self.cursor -= 8 * last as u32;
        self.supply.fill(simd, self.base, &mut z[1..], &mut budgets[1..]);
    }

    /// [`Supply::work_ahead`].
    #[inline(always)]
    pub fn work_ahead<S: Simd>(&mut self, simd: S, chore: Chore) {
        self.supply.work_ahead(simd, self.base, chore);
    }

    /// Tries the next `V::LANES` candidates without spending them. Each lane gives its [`trial`].
    #[inline(always)]
    fn peek<S: Simd, V: Real>(&mut self, simd: S, mu: V, width: Width) -> [V; 3] {
        let (z, budget) = loop {
            let window = self.cursor as usize..self.cursor as usize + V::LANES;
            match (self.z.get(window.clone()), self.budgets.get(window)) {
                (Some(z), Some(budgets)) => break (V::load(z), V::load(budgets)),
                _ => self.refill(simd),
            }
        };
        trial([mu, mu.floor()], [z, budget], width)
    }

    /// SamplerZ(mu, sigma'): the first candidate that is accepted. Several are tried at once, and
    /// those after the accepted one stay unspent. mu and the result each have one value in all
    /// their lanes.
    #[inline(always)]
    pub fn sampler_z<S: Simd, V: Real>(&mut self, simd: S, mu: V, width: Width) -> V {
        let mu = S::Trials::from_fn(|lane| mu.lanes()[lane % V::LANES]);
        loop {
            let [integers, squares, limits] = self.peek(simd, mu, width);
            let (index, integer) = S::first_below(squares, limits, integers);
            if index < S::Trials::LANES {
                self.cursor += index as u32 + 1;
                return V::splat(integer.lanes()[0]);
            }
            rarely();
            self.cursor += S::Trials::LANES as u32;
        }
    }

    /// Replaces each centre with a Gaussian integer of the base sampler's own width, for which ccs
    /// is 1. The length is a multiple of 64.
    pub fn sample_each<S: Simd>(&mut self, simd: S, centres: &mut [f64]) {
        let width = Width { two_sigma_squared: self.base.two_sigma_squared, ln_ccs: 0.0 };
        kernel!(simd, {
            for run in cast_slice_mut::<_, [S::F64; 8]>(centres) {
                // Three centres in four take their first candidate; the rest go on one by one.
                let (centres, mut accepted) = (*run, 0u64);
                for (i, &mu) in centres.iter().enumerate() {
                    let [integers, squares, limits] = self.peek(simd, mu, width);
                    self.cursor += 8;
                    run[i] = integers;
                    // A difference is negative, and has its sign bit set, where the test passes.
                    accepted |= u64::from(S::sign_bits(squares - limits)) << (8 * i);
                }
                let centres: &[S::Real] = cast_slice(&centres);
                let integers: &mut [S::Real] = cast_slice_mut(run);
                let mut rejected = !declassify_trials(accepted);
                while rejected != 0 {
                    let i = rejected.trailing_zeros() as usize;
                    integers[i] = self.sampler_z(simd, centres[i], width);
                    // Clears the lowest set bit.
                    rejected &= rejected - 1;
                }
            }
        })
    }
}
