//! Gaussian integers by rejection, from candidates that are made in bulk.
//!
//! The specification accepts an offset z from a centre's floor when
//! u < ccs exp(k^2 / 2 sigma_0^2 - (z - r)^2 / 2 sigma^2), where r is the centre's fraction. Taking
//! logarithms, that is
//!
//! ```text
//! (z - r)^2  <  2 sigma^2 (budget + ln ccs),    budget = -ln u + k^2 / 2 sigma_0^2
//! ```
//!
//! Offsets and budgets depend on neither key nor message, so they are made ahead, in vector lanes,
//! and a trial is left with a few additions and products.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::{
    chacha::{Batch, ChaCha, Entropy},
    half_gaussian::{GROUPS, Proposal},
};
use crate::arch::{Aligned, Real, Simd, Vector, declassify_trials, kernel};

/// The unit of a buffer of candidates.
pub(crate) type Row = Aligned<[f64; 8]>;

/// A sampler's width sigma, as the two numbers that a trial needs.
#[derive(Clone, Copy)]
pub(crate) struct Width {
    /// 2 sigma^2.
    pub spread: f64,
    /// ln ccs, which evens out the rate of acceptance between widths.
    pub handicap: f64,
}

/// The rows that hold at least this many candidates.
pub(crate) const fn rows_for(candidates: usize) -> usize {
    2 * (1 + 2 * GROUPS * candidates.div_ceil(16 * GROUPS))
}

/// Rows for a stream that is refilled as it goes, and stays in the first-level cache.
pub(crate) const ROLLING: usize = rows_for(112);

/// An endless stream of candidates. Each is spent at most once, and the sequence does not depend
/// on how many the buffer holds.
pub(crate) struct Candidates<'a, E = ChaCha> {
    proposal: Proposal,
    entropy: &'a mut E,
    /// The first unspent candidate. It reveals only the number of trials.
    cursor: u32,
    /// The two halves of a buffer that its owner wipes. Each starts with a row for the candidates
    /// that were unspent at the last refill.
    offsets: &'a mut [f64],
    budgets: &'a mut [f64],
}

impl<'a, E: Entropy> Candidates<'a, E> {
    /// A stream that fills the buffer, of [`rows_for`] some number, when first used.
    pub fn new(proposal: Proposal, entropy: &'a mut E, buffer: &'a mut [Row]) -> Self {
        let stream = Self::resume(proposal, entropy, buffer);
        Self { cursor: stream.offsets.len() as u32, ..stream }
    }

    /// The stream over a buffer that an earlier one filled and left unspent.
    pub fn resume(proposal: Proposal, entropy: &'a mut E, buffer: &'a mut [Row]) -> Self {
        let numbers: &mut [f64] = cast_slice_mut(buffer);
        let (offsets, budgets) = numbers.split_at_mut(numbers.len() / 2);
        Self { proposal, entropy, cursor: 8, offsets, budgets }
    }

    /// Replaces the spent candidates. At most eight may be unspent.
    #[cold]
    #[inline(never)]
    pub fn refill<S: Simd>(&mut self, simd: S) {
        let [offsets, budgets] =
            [&mut *self.offsets, self.budgets].map(cast_slice_mut::<_, S::F64>);
        let last = offsets.len() - 1;
        (offsets[0], budgets[0]) = (offsets[last], budgets[last]);
        self.cursor -= 8 * last as u32;
        // The caller scrubs the stack, and this copy with it.
        let mut pair = <[Batch; 2]>::zeroed();
        let budgets = budgets[1..].as_chunks_mut().0;
        for (i, offsets) in offsets[1..].as_chunks_mut().0.iter_mut().enumerate() {
            if i % 2 == 0 {
                self.entropy.next_pair(simd, &mut pair);
            }
            self.proposal.propose(simd, &pair[i % 2], offsets, &mut budgets[i]);
        }
    }

    /// Tries the next `V::LANES` candidates without spending them. Each lane gives its integer,
    /// the squared distance from the centre, and the limit below which that is accepted.
    #[inline(always)]
    fn peek<S: Simd, V: Real>(&mut self, simd: S, centre: V, width: Width) -> [V; 3] {
        let (offset, budget) = loop {
            let window = self.cursor as usize..self.cursor as usize + V::LANES;
            match (self.offsets.get(window.clone()), self.budgets.get(window)) {
                (Some(offsets), Some(budgets)) => break (V::load(offsets), V::load(budgets)),
                _ => self.refill(simd),
            }
        };
        let integer = centre.floor() + offset;
        let distance = integer - centre;
        let limit = (budget + V::splat(width.handicap)) * V::splat(width.spread);
        [integer, distance * distance, limit]
    }

    /// One Gaussian integer: the first accepted candidate, found several at a time. The centre and
    /// the result each have one value in all their lanes.
    #[inline(always)]
    pub fn sample<S: Simd, V: Real>(&mut self, simd: S, centre: V, width: Width) -> V {
        let centre = S::Trials::from_fn(|lane| centre.lanes()[lane % V::LANES]);
        loop {
            let [integers, distances, limits] = self.peek(simd, centre, width);
            let (index, integer) = S::first_below(distances, limits, integers);
            if index < S::Trials::LANES {
                self.cursor += index as u32 + 1;
                return V::splat(integer.lanes()[0]);
            }
            self.cursor += S::Trials::LANES as u32;
        }
    }

    /// Replaces each centre with a Gaussian integer of the proposal's own width. The length is a
    /// multiple of 64.
    pub fn round_all<S: Simd>(&mut self, simd: S, centres: &mut [f64]) {
        let width = Width { spread: self.proposal.spread(), handicap: 0.0 };
        kernel!(simd, {
            for run in cast_slice_mut::<_, [S::F64; 8]>(centres) {
                // Three centres in four take their first candidate; the rest go on one by one.
                let (centres, mut accepted) = (*run, 0u64);
                for (i, &centre) in centres.iter().enumerate() {
                    let [integers, distances, limits] = self.peek(simd, centre, width);
                    self.cursor += 8;
                    run[i] = integers;
                    accepted |= u64::from(S::sign_bits(distances - limits)) << (8 * i);
                }
                let centres: &[S::Real] = cast_slice(&centres);
                let integers: &mut [S::Real] = cast_slice_mut(run);
                let mut rejected = !declassify_trials(accepted);
                while rejected != 0 {
                    let i = rejected.trailing_zeros() as usize;
                    integers[i] = self.sample(simd, centres[i], width);
                    rejected &= rejected - 1;
                }
            }
        })
    }
}
