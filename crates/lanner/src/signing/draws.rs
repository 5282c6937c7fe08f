//! The randomness of one signature, drawn as it is needed or ahead of the message.

use bytemuck::Zeroable;

use super::{PrivateKey, Sampler};
use crate::{
    arch::{Block, SecretBuffer, Simd},
    ntru::Workspace,
    random::{
        candidates::{Candidates, ROLLING, Row, rows_for},
        chacha::{ChaCha, Seed},
        half_gaussian::Proposal,
    },
    solmae::Perturbation,
};

/// Drawing ahead changes when the work is done, never its result.
pub(crate) struct Draws {
    /// Falcon's two streams of candidates; SOLMAE's candidates and its normals.
    pub(super) sources: [ChaCha; 2],
    /// What was drawn ahead, if anything.
    candidates: SecretBuffer<Row>,
    noise: SecretBuffer<Block>,
}

impl Draws {
    pub fn new(seed: &Seed) -> Self {
        Self {
            sources: [0, 1].map(|stream| ChaCha::new(seed, stream)),
            candidates: SecretBuffer::zeroed(0),
            noise: SecretBuffer::zeroed(0),
        }
    }

    /// Draws all that a first attempt is likely to need: at least four deviations above the mean.
    pub fn ahead<S: Simd>(simd: S, key: &PrivateKey, seed: &Seed) -> Self {
        let degree = key.rules.degree();
        let mut draws = Self::new(seed);
        match key.sampler {
            Sampler::Falcon(_) => {
                // A trial succeeds with probability above 0.57.
                let rows = rows_for(degree * 31 / 16);
                draws.candidates = SecretBuffer::zeroed(2 * rows);
                for (source, buffer) in
                    draws.sources.iter_mut().zip(draws.candidates.chunks_exact_mut(rows))
                {
                    Candidates::new(Proposal::Falcon, source, buffer).refill(simd);
                }
            }
            Sampler::Solmae(_) => {
                // A trial succeeds with probability above 0.77.
                draws.candidates = SecretBuffer::zeroed(rows_for(2 * degree * 11 / 8));
                draws.noise = SecretBuffer::zeroed(degree / 8);
                let [integers, normals] = &mut draws.sources;
                Candidates::new(Proposal::smoothing(degree), integers, &mut draws.candidates)
                    .refill(simd);
                for noise in draws.noise.chunks_exact_mut(degree / 16) {
                    Perturbation::draw_noise(simd, normals, noise);
                }
            }
        }
        draws
    }

    /// Spends the draws on one signature: never call it twice. `attempts` gets the key's sampler, and may run it
    /// several times: each run writes a fresh sample for `work.point` to `work.half`.
    pub fn spend<S: Simd, T>(
        &mut self,
        simd: S,
        key: &PrivateKey,
        attempts: impl FnOnce(&mut dyn FnMut(&mut Workspace)) -> T,
    ) -> T {
        let mut rolling = [Row::zeroed(); 2 * ROLLING];
        let is_ahead = !self.candidates.is_empty();
        let buffer = if is_ahead { &mut *self.candidates } else { &mut rolling };
        let open = if is_ahead { Candidates::resume } else { Candidates::new };
        let [first, second] = &mut self.sources;
        match &key.sampler {
            Sampler::Falcon(tree) => {
                let (low, high) = buffer.split_at_mut(buffer.len() / 2);
                let mut leaves =
                    [open(Proposal::Falcon, first, low), open(Proposal::Falcon, second, high)];
                attempts(&mut |work| {
                    key.trapdoor.preimage(simd, work, true, &mut |half, t, room| {
                        tree.sample(simd, half, t, room, &mut leaves);
                    });
                })
            }
            Sampler::Solmae(perturbation) => {
                let degree = key.rules.degree();
                let buffer = if is_ahead { buffer } else { &mut buffer[..ROLLING] };
                let mut candidates = open(Proposal::smoothing(degree), first, buffer);
                let mut ahead = self.noise.chunks_exact_mut(degree / 16);
                attempts(&mut |work| {
                    key.trapdoor.preimage(simd, work, true, &mut |half, t, room| {
                        let noise = ahead.next().unwrap_or_else(|| {
                            Perturbation::draw_noise(simd, second, room);
                            room
                        });
                        perturbation.sample(simd, half, t, noise, &mut candidates);
                    });
                    // SOLMAE sends the negative of the half that Falcon sends.
                    work.half.iter_mut().for_each(|value| *value = value.wrapping_neg());
                })
            }
        }
    }
}
