//! Signing several messages at once. Each signature is the one that signing alone would give.

use alloc::vec::Vec;

use super::{Draws, PrivateKey, Sampler};
use crate::{
    Form, Result,
    arch::{Block, SecretBuffer, Simd, scrub_stack_after},
    falcon::{ABREAST, Tree},
    ntru::Workspace,
    random::{
        candidates::{Candidates, ROLLING, Row},
        chacha::Seed,
        half_gaussian::Proposal,
        lanes::{Outputs, hash_each, lane_count},
        point::hash_to_point,
    },
    verification::Salt,
};

/// Stack that signing a group may touch, and that is scrubbed.
const GROUP_FRAMES: usize = 40 * 1024;

/// The memory for signing [`Group::LEN`] messages under a key of Falcon or SOLMAE.
pub(crate) struct Group<'a> {
    key: &'a PrivateKey,
    /// One set, wiped with the rest: a batch that fails releases none of its salts.
    hashes: SecretBuffer<Outputs>,
    workspaces: SecretBuffer<Block>,
    /// Falcon's room for walking the tree abreast, and its candidates.
    room: SecretBuffer<Block>,
    candidates: SecretBuffer<[Row; ROLLING]>,
}

impl<'a> Group<'a> {
    pub const LEN: usize = ABREAST;
    /// Fewer messages are signed as fast one by one.
    pub const WORTHWHILE: usize = 5;

    pub fn new(key: &'a PrivateKey) -> Self {
        let degree = key.rules.degree();
        let walkers = if matches!(key.sampler, Sampler::Falcon(_)) { Self::LEN } else { 0 };
        Self {
            key,
            hashes: SecretBuffer::zeroed(1),
            workspaces: SecretBuffer::zeroed(Self::LEN * Workspace::blocks(degree)),
            room: SecretBuffer::zeroed(walkers * degree / 8),
            candidates: SecretBuffer::zeroed(2 * walkers),
        }
    }

    /// Writes up to [`Self::LEN`] signatures, each from its own randomness and message.
    pub fn sign<'m, S: Simd>(
        &mut self,
        simd: S,
        randomness: &[Salt],
        message: &dyn Fn(usize) -> &'m [u8],
        form: Form,
        signatures: &mut [Vec<u8>],
    ) -> Result<()> {
        let (key, count) = (self.key, signatures.len());
        let degree = key.rules.degree();
        let memory = self.workspaces.chunks_exact_mut(Workspace::blocks(degree));
        let mut works: Vec<_> =
            memory.take(count).map(|memory| Workspace::over(memory, degree)).collect();
        scrub_stack_after::<GROUP_FRAMES, _>(|| {
            let salts: Vec<_> =
                randomness[..count].iter().map(|bytes| key.hedge.salt(simd, bytes)).collect();
            let inputs: Vec<_> = (0..count).map(|i| [&salts[i][..], &[], message(i)]).collect();
            let mut seeds = [Seed::default(); Self::LEN];
            for start in (0..count).step_by(lane_count::<S>()) {
                let inputs = &inputs[start..count.min(start + lane_count::<S>())];
                hash_each(
                    simd,
                    inputs,
                    degree,
                    &mut self.hashes[0],
                    &mut [(); Self::LEN],
                    &mut |lane, hash, ()| {
                        let point = hash_to_point(simd, hash, works[start + lane].point);
                        seeds[start + lane] =
                            key.hedge.seed(simd, &randomness[start + lane], &point);
                    },
                );
            }
            if let Sampler::Falcon(tree) = &key.sampler {
                attempt_abreast(
                    simd,
                    key,
                    tree,
                    &seeds,
                    &mut works,
                    &mut self.room,
                    &mut self.candidates,
                );
            }
            for (i, work) in works.iter_mut().enumerate() {
                let sealed = match key.sampler {
                    Sampler::Falcon(_) => key.envelope(&salts[i], form).seal(simd, work),
                    Sampler::Solmae(_) => None,
                };
                // After a failed first attempt, the same seed repeats it and goes on to the next.
                signatures[i] = match sealed {
                    Some(signature) => signature,
                    None => {
                        key.sign_point(simd, &mut Draws::new(&seeds[i]), &salts[i], form, work)?
                    }
                };
            }
            Ok(())
        })
    }
}

/// The first attempt of each signature.
#[inline(never)]
pub(super) fn attempt_abreast<S: Simd>(
    simd: S,
    key: &PrivateKey,
    tree: &Tree,
    seeds: &[Seed; ABREAST],
    works: &mut [Workspace],
    room: &mut [Block],
    candidates: &mut [[Row; ROLLING]],
) {
    let mut draws = seeds.each_ref().map(Draws::new);
    let mut leaves: Vec<_> = (draws.iter_mut().zip(candidates.as_chunks_mut().0).take(works.len()))
        .map(|(Draws { sources: [first, second], .. }, [low, high])| {
            [
                Candidates::new(Proposal::Falcon, first, low),
                Candidates::new(Proposal::Falcon, second, high),
            ]
        })
        .collect();
    key.trapdoor.preimages(simd, works, true, &mut |half, works| {
        tree.sample_abreast(simd, half, works, room, &mut leaves);
    });
}
