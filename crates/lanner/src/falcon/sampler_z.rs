//! The two calls of SamplerZ (algorithm 15) at each leaf of the tree. The sampler itself is in
//! [`candidates`](crate::random::candidates), as SOLMAE shares it.

use super::{BASE_SAMPLER, Leaf};
use crate::{
    arch::{Block, Complex, Real, Simd},
    memory::cut,
    pinning::observe,
    random::{
        candidates::{Candidates, Chore, ROLLING, Staged, Supply, blocks_for_candidates},
        chacha::ChaCha,
    },
};

/// A source of Gaussian integers for ffSampling.
pub(crate) trait SamplerZ<S: Simd> {
    /// SamplerZ(mu.re, sigma') + i SamplerZ(mu.im, sigma'). A source with one stream draws the real
    /// part first. `mu` and the result each have one value in all their lanes.
    fn sample<V: Real>(&mut self, simd: S, mu: Complex<V>, leaf: Leaf) -> Complex<V>;

    /// Work for later leaves, which may be done after the leaf at this place in its twig.
    #[inline(always)]
    fn work_ahead(&mut self, _: S, _place: usize) {}
}

/// Lanner's source. The specification draws a leaf's two integers in turn from one stream. They are
/// independent, so here each has a stream of its own, and neither waits for the other.
pub(crate) struct TwoStreams<'a, E = ChaCha>([Candidates<'a, E>; 2]);

impl<S: Simd, E: Supply> SamplerZ<S> for TwoStreams<'_, E> {
    #[inline(always)]
    fn sample<V: Real>(&mut self, simd: S, mu: Complex<V>, leaf: Leaf) -> Complex<V> {
        let Leaf { width, .. } = leaf;
        observe(&[mu.re.lanes()[0], mu.im.lanes()[0], width.two_sigma_squared, width.ln_ccs]);
        Complex {
            re: self.0[0].sampler_z(simd, mu.re, width),
            im: self.0[1].sampler_z(simd, mu.im, width),
        }
    }

    /// Each stream does a chore after four of a twig's eight leaves. So it prepares a batch of
    /// candidates in five twigs, and spends one in about seven.
    #[inline(always)]
    fn work_ahead(&mut self, simd: S, place: usize) {
        let chore = [Chore::Mix, Chore::Budget, Chore::Mix, Chore::Land][place % 4];
        self.0[place / 4].work_ahead(simd, chore);
    }
}

impl<'a> TwoStreams<'a, Staged<'a>> {
    pub const STAGED: usize = 2 * (Staged::BLOCKS + Staged::STREAM_BLOCKS);

    /// Streams that work ahead between leaves, in [`Self::STAGED`] blocks.
    pub fn staged<S: Simd>(simd: S, [re, im]: [ChaCha; 2], memory: &'a mut [Block]) -> Self {
        let [first, second, streams] =
            cut(memory, [Staged::BLOCKS, Staged::BLOCKS, 2 * Staged::STREAM_BLOCKS]);
        Self::new([Staged::new(simd, re, first), Staged::new(simd, im, second)], streams)
    }
}

impl<'a, E: Supply> TwoStreams<'a, E> {
    /// Streams that draw as they go, each in half the memory: [`TwoStreams::ROLLING`] blocks, unless
    /// the supplies are staged.
    pub fn new([re, im]: [E; 2], memory: &'a mut [Block]) -> Self {
        let (first, second) = memory.split_at_mut(memory.len() / 2);
        Self([
            Candidates::new(&BASE_SAMPLER, re, first),
            Candidates::new(&BASE_SAMPLER, im, second),
        ])
    }
}

impl<'a> TwoStreams<'a> {
    pub const ROLLING: usize = 2 * ROLLING;

    /// The memory of [`Self::draw_ahead`]. Each stream gives n integers to an attempt, and a trial
    /// succeeds with probability above 0.66, so this is at least four deviations above the mean.
    pub const fn ahead_blocks(n: usize) -> usize {
        2 * blocks_for_candidates(n * 27 / 16)
    }

    /// Fills memory with the candidates that a first attempt is likely to need.
    pub fn draw_ahead<S: Simd>(simd: S, generators: &mut [ChaCha; 2], memory: &mut [Block]) {
        for stream in &mut TwoStreams::new(generators.each_mut(), memory).0 {
            stream.refill(simd);
        }
    }

    /// The streams that [`Self::draw_ahead`] began.
    pub fn resume([re, im]: [ChaCha; 2], memory: &'a mut [Block]) -> Self {
        let (first, second) = memory.split_at_mut(memory.len() / 2);
        Self([
            Candidates::resume(&BASE_SAMPLER, re, first),
            Candidates::resume(&BASE_SAMPLER, im, second),
        ])
    }
}
