//! SHAKE256.

use core::slice;

pub(crate) use super::keccak::{RATE, RateBlock, Sideline};
use super::keccak::{duplex, state_word};
use crate::arch::Simd;

/// A sponge that is absorbing.
#[derive(Clone)]
pub(crate) struct Shake256 {
    pub(super) state: [u64; 25],
    /// The input since the last permutation, then zeros.
    pending: RateBlock,
    filled: usize,
}

/// A sponge that is squeezing.
pub(crate) struct Squeezer<'a> {
    /// Output that has been squeezed already, and comes first.
    pub(super) ahead: &'a [RateBlock],
    /// The state before the permutation that gives the next block.
    pub(super) state: [u64; 25],
}

impl Shake256 {
    pub fn new() -> Self {
        Self { state: [0; 25], pending: [0; RATE], filled: 0 }
    }

    /// A sponge that has absorbed these parts.
    #[inline]
    pub fn of<S: Simd>(simd: S, parts: &[&[u8]]) -> Self {
        let mut sponge = Self::new();
        parts.iter().for_each(|part| sponge.absorb(simd, part));
        sponge
    }

    pub fn absorb<S: Simd>(&mut self, simd: S, mut input: &[u8]) {
        while !input.is_empty() {
            if self.filled == 0 && input.len() >= RATE {
                let blocks;
                (blocks, input) = input.as_chunks();
                duplex(simd, &mut self.state, blocks, &mut [], &mut ());
            }
            input = self.top_up(input);
            self.flush(simd);
        }
    }

    /// Absorbs the pending block, if it is full.
    #[inline(always)]
    pub(super) fn flush<S: Simd>(&mut self, simd: S) {
        if self.filled == RATE {
            duplex(simd, &mut self.state, slice::from_ref(&self.pending), &mut [], &mut ());
            self.clear_pending();
        }
    }

    /// Fills the pending block from `input`, and returns the rest of `input`. A block that becomes
    /// full must be absorbed next: by [`Self::flush`], or in a lane before [`Self::clear_pending`].
    #[inline]
    pub(super) fn top_up<'a>(&mut self, input: &'a [u8]) -> &'a [u8] {
        let (part, rest) = input.split_at(input.len().min(RATE - self.filled));
        self.pending[self.filled..][..part.len()].copy_from_slice(part);
        self.filled += part.len();
        rest
    }

    /// The pending block, if it is full.
    pub(super) fn full_block(&self) -> Option<&[RateBlock]> {
        (self.filled == RATE).then_some(slice::from_ref(&self.pending))
    }

    #[inline]
    pub(super) fn clear_pending(&mut self) {
        (self.pending, self.filled) = ([0; RATE], 0);
    }

    #[inline]
    pub fn finish(&self) -> Squeezer<'static> {
        let mut state = self.state;
        for (word, &bytes) in state.iter_mut().zip(self.pending.as_chunks().0) {
            *word ^= state_word(u64::from_le_bytes(bytes));
        }
        for (word, bits) in padding(self.filled) {
            state[word] ^= state_word(bits);
        }
        Squeezer { ahead: &[], state }
    }

    /// The first `N` bytes of output, for `N` up to [`RATE`].
    #[cfg_attr(microcontroller, inline(never))]
    pub fn digest<S: Simd, const N: usize>(simd: S, parts: &[&[u8]]) -> [u8; N] {
        const { assert!(N <= RATE) };
        let mut block = [0; RATE];
        Self::of(simd, parts).finish().squeeze(simd, slice::from_mut(&mut block), &mut ());
        core::array::from_fn(|i| block[i])
    }
}

impl Squeezer<'_> {
    /// The next blocks after those `ahead`.
    #[inline]
    pub(crate) fn squeeze<S: Simd>(
        &mut self,
        simd: S,
        blocks: &mut [RateBlock],
        sideline: &mut impl Sideline,
    ) {
        duplex(simd, &mut self.state, &[], blocks, sideline);
    }
}

/// The words to change, and their bits, after a last block of `filled` bytes.
#[inline(always)]
pub(super) fn padding(filled: usize) -> [(usize, u64); 2] {
    [(filled / 8, 0x1f << (filled % 8 * 8)), (RATE / 8 - 1, 1 << 63)]
}
