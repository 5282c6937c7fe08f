//! Discrete Gaussians of a wide deviation, centred on zero, by rejection.
//!
//! A [candidate](super::candidates) with offset z0 and magnitude k stands for the 128 integers
//! z = 128 z0 - y, and a uniform y picks one. Each integer has one such (z0, y), and |z| >= 128 k.
//! It is accepted when z^2 / 2 sigma^2 is below the candidate's budget, so with probability
//! exp(k^2 / 2 sigma_0^2 - z^2 / 2 sigma^2). That is at most 1 if sigma <= 128 sigma_0, and it turns
//! the proposal's weight into the wanted one.

use bytemuck::Zeroable;

use super::{
    chacha::{Batch, Entropy},
    half_gaussian::{GROUPS, Proposal},
};
use crate::arch::{Real, Simd, Vector, declassify_trials, kernel};

/// The integers that one offset stands for.
pub(crate) const STRIDE: u64 = 128;

/// Values of room that a buffer needs past those wanted, for vector stores that overrun.
pub(crate) const SLACK: usize = 64;

/// A deviation sigma, and the proposal that covers it.
#[derive(Clone, Copy)]
pub(crate) struct WideGaussian {
    pub deviation: u16,
    pub proposal: Proposal,
}

impl WideGaussian {
    /// For constants: it panics unless a proposal is wide enough. The narrower is refused less.
    pub const fn new(deviation: u16) -> Self {
        const fn covers(proposal: Proposal, deviation: u16) -> bool {
            2.0 * (deviation as f64) * (deviation as f64)
                <= (STRIDE * STRIDE) as f64 * proposal.spread()
        }
        assert!(covers(Proposal::Falcon, deviation));
        let is_narrow = covers(Proposal::Smoothing512, deviation);
        Self {
            deviation,
            proposal: if is_narrow { Proposal::Smoothing512 } else { Proposal::Falcon },
        }
    }

    /// Fills all but the last [`SLACK`] of `out` with independent samples. The caller scrubs the
    /// stack, and wipes the slack too.
    pub fn fill<S: Simd>(self, simd: S, entropy: &mut impl Entropy, out: &mut [i16]) {
        let [choices, pair] = &mut <[[Batch; 2]; 2]>::zeroed();
        let (mut filled, mut turn) = (0, 0);
        while filled < out.len() - SLACK {
            // One row holds the y of a whole batch.
            if turn % 32 == 0 {
                entropy.next_pair(simd, choices);
            }
            if turn % 2 == 0 {
                entropy.next_pair(simd, pair);
            }
            let choices = bytemuck::cast_ref(&choices.as_flattened()[turn % 32]);
            filled += self.keep_accepted(simd, &pair[turn % 2], choices, &mut out[filled..]);
            turn += 1;
        }
    }

    /// Writes the accepted candidates of a batch, and counts them. Group g takes its y from byte g
    /// of `choices`.
    fn keep_accepted<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        choices: &S::U64,
        out: &mut [i16],
    ) -> usize {
        let [offsets, budgets] = &mut <[[S::F64; GROUPS]; 2]>::zeroed();
        self.proposal.propose(simd, batch, offsets, budgets);
        let spread = 2 * u64::from(self.deviation).pow(2);
        kernel!(simd, {
            let spread = S::F64::from_integer(S::U64::splat(spread));
            let [mut values, mut verdicts] = [[[0; 8]; 8]; 2];
            for group in 0..GROUPS {
                let y = S::F64::from_integer(*choices >> (8 * group) & S::U64::splat(STRIDE - 1));
                let z = offsets[group] * S::F64::splat(const { STRIDE as f64 }) - y;
                values[group] = S::narrow(z.round_to_integer());
                verdicts[group] = S::narrow((z * z - budgets[group] * spread).sign_mask());
            }
            // A trial's chance of success is fixed, and a refused candidate is never used.
            let verdicts = declassify_trials(verdicts);
            let mut count = 0;
            for half in [0..4, 4..8] {
                let Some(out) = out[count..].first_chunk_mut() else { break };
                let values = S::I16::load(values[half.clone()].as_flattened());
                count += S::compress(values, S::I16::load(verdicts[half].as_flattened()), out);
            }
            count
        })
    }
}
