//! Sample (algorithm 4), the hybrid sampler: Peikert's sampler, once for each coordinate.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Key, Parameters};
use crate::{
    arch::{Block, Simd, kernel},
    memory::{cut, fft_blocks, total},
    ntru::Workspace,
    pinning::observe,
    random::{
        candidates::{Candidates, blocks_for_candidates},
        chacha::ChaCha,
        normal::fill_normals,
    },
    ring::fft::{self, slots, slots_mut},
    signing,
};

/// SOLMAE's attempts at a signature. The integers and the normals have a generator each.
pub(crate) struct Attempts<'a> {
    key: &'a Key<'a>,
    candidates: Candidates<'a>,
    normals: ChaCha,
    /// Outputs of the N-sampler that were drawn ahead, and are not yet spent.
    noise: &'a mut [Block],
}

impl<S: Simd> signing::Attempts<S> for Attempts<'_> {
    fn sample(&mut self, simd: S, work: &mut Workspace) -> bool {
        let Key { basis, sigmas: [sigma1, sigma2], .. } = self.key;
        let t = &mut work.scratch.coordinates();
        basis.target(simd, work.c, t);
        self.sample_coordinate(simd, sigma2, t.z1, t.room);
        basis.adjust_t0(simd, t);
        self.sample_coordinate(simd, sigma1, t.z0, t.room);
        basis.s2(simd, t, work.s2);
        // SOLMAE sends the negative of what Falcon sends.
        work.s2.iter_mut().for_each(|value| *value = value.wrapping_neg());
        true
    }
}

impl<'a> Attempts<'a> {
    /// Attempts that draw as they go, in [`ROLLING`](crate::random::candidates::ROLLING) blocks.
    pub fn new(key: &'a Key, [integers, normals]: [ChaCha; 2], memory: &'a mut [Block]) -> Self {
        let candidates = Candidates::new(key.parameters.base, integers, memory);
        Self { key, candidates, normals, noise: &mut [] }
    }

    /// The candidates and the noise of one attempt. It takes 2n integers, and a trial succeeds with
    /// probability above 0.76, so these candidates are at least four deviations above the mean.
    const fn ahead_layout(n: usize) -> [usize; 2] {
        [blocks_for_candidates(2 * n * 11 / 8), 2 * fft_blocks(n)]
    }

    /// The memory of [`Self::draw_ahead`].
    pub const fn ahead_blocks(n: usize) -> usize {
        total(Self::ahead_layout(n))
    }

    /// Fills memory with all that a first attempt is likely to need.
    pub fn draw_ahead<S: Simd>(
        simd: S,
        parameters: &Parameters,
        [integers, normals]: &mut [ChaCha; 2],
        memory: &mut [Block],
    ) {
        let n = parameters.rules.n();
        let [candidates, noise] = cut(memory, Self::ahead_layout(n));
        Candidates::new(parameters.base, integers, candidates).refill(simd);
        for noise in cut(noise, [fft_blocks(n); 2]) {
            n_sampler(simd, parameters, normals, noise);
        }
    }

    /// The attempts that [`Self::draw_ahead`] began.
    pub fn resume(key: &'a Key, [integers, normals]: [ChaCha; 2], memory: &'a mut [Block]) -> Self {
        let [candidates, noise] = cut(memory, Self::ahead_layout(key.parameters.rules.n()));
        let candidates = Candidates::resume(key.parameters.base, integers, candidates);
        Self { key, candidates, normals, noise }
    }

    /// [`peikert`], with the next noise.
    fn sample_coordinate<S: Simd>(
        &mut self,
        simd: S,
        sigma: &[f64],
        t: &mut [Block],
        room: &mut [Block],
    ) {
        let noise = self.noise.split_off_mut(..t.len()).unwrap_or_else(|| {
            n_sampler(simd, self.key.parameters, &mut self.normals, room);
            room
        });
        peikert(simd, sigma, t, noise, &mut self.candidates);
    }
}

/// The N-sampler (algorithm 10): the FFT of n independent standard normals.
pub(crate) fn n_sampler<S: Simd>(
    simd: S,
    parameters: &Parameters,
    generator: &mut ChaCha,
    noise: &mut [Block],
) {
    fill_normals(simd, generator, parameters.noise_variance, noise);
}

/// Peikert's sampler: replaces the FFT `t` with that of a Gaussian sample near it. It runs the
/// Z-sampler on each coefficient of t - Sigma noise, and overwrites the noise.
pub(crate) fn peikert<S: Simd>(
    simd: S,
    sigma: &[f64],
    t: &mut [Block],
    noise: &mut [Block],
    candidates: &mut Candidates,
) {
    observe(sigma);
    let sigma: &[S::F64] = cast_slice(sigma);
    let (centres, normals) = (slots_mut::<S>(t), slots::<S>(noise));
    kernel!(simd, {
        for ((centre, normal), &sigma) in centres.iter_mut().zip(normals).zip(sigma) {
            *centre = *centre - normal.scale(sigma);
        }
    });
    let coefficients: &mut [f64] = cast_slice_mut(noise);
    fft::inverse(simd, t, coefficients);
    observe(coefficients);
    candidates.sample_each(simd, coefficients);
    fft::forward(simd, &*coefficients, t);
}
