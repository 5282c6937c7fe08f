//! Signing several messages at once. Each signature is the one that signing alone would give.
//!
//! The messages are hashed in vector lanes, and Falcon's first attempts walk the tree abreast. Those
//! attempts repeat the steps of [`sign`](crate::signing::sign), and must be kept in step with it.

use alloc::vec::Vec;

use super::{Expanded, PrivateKey};
use crate::{
    Form, Result,
    arch::{Block, SecretBuffer, Simd, try_and_scrub_stack},
    falcon::{ABREAST, abreast_blocks},
    memory::{cut, total},
    ntru::Workspace,
    random::{
        lanes::{Input, Outputs, hash_each, lane_count},
        point::hash_to_point,
        shake::{Shake256, Squeezer},
    },
    rules::Salt,
    signing::Draws,
};

/// Stack that signing a group may touch, and that is scrubbed.
const GROUP_FRAMES: usize = 40 * 1024;

/// The memory for signing [`Group::LEN`] messages.
pub(crate) struct Group<'a> {
    key: &'a PrivateKey,
    /// One set, wiped with the rest: a batch that fails releases none of its salts.
    hashes: SecretBuffer<Outputs>,
    layout: [usize; 2],
    memory: SecretBuffer<Block>,
}

impl<'a> Group<'a> {
    pub const LEN: usize = ABREAST;
    /// Fewer messages are signed as fast one by one.
    pub const WORTHWHILE: usize = 5;

    /// `None` for the long-term key of an online scheme. It never signs a batch, because it never
    /// signs a message: each must get a few-time key of its own. Nor does a deterministic key,
    /// whose one signer is the one that its self-test covers.
    pub fn new(key: &'a PrivateKey) -> Option<Self> {
        let n = key.scheme().degree();
        // The workspaces, and the walk abreast.
        let layout = match key.expanded() {
            Expanded::Falcon(_) => [ABREAST * Workspace::blocks(n), abreast_blocks(n)],
            Expanded::Solmae(_) => [Workspace::blocks(n), 0],
            Expanded::Issuer(_) => return None,
            #[cfg(feature = "algorand")]
            Expanded::Deterministic(_) => return None,
        };
        let (hashes, memory) = (SecretBuffer::zeroed(1), SecretBuffer::zeroed(total(layout)));
        Some(Self { key, hashes, layout, memory })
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
        let (key, n, count) = (self.key, self.key.scheme().degree(), signatures.len());
        let [workspaces, abreast] = cut(&mut *self.memory, self.layout);
        let mut works: Vec<_> = (workspaces.chunks_exact_mut(Workspace::blocks(n)).take(count))
            .map(|memory| Workspace::over(memory, n))
            .collect();
        try_and_scrub_stack::<GROUP_FRAMES, _, _>(|| {
            let randomness = &randomness[..count];
            let salts = key.hedge.salts(simd, randomness, &mut self.hashes[0]);
            let inputs: Vec<_> = (0..count).map(|i| [&salts[i][..], &[], message(i)]).collect();
            let sign_alone = |i: usize, hash: &mut Squeezer, work: &mut Workspace| {
                key.sign(
                    simd,
                    (&salts[i], hash),
                    Draws::Hedged(&key.hedge, &randomness[i]),
                    form,
                    work,
                )
            };

            let Expanded::Falcon(falcon) = key.expanded() else {
                return hash_all(simd, &inputs, n, &mut self.hashes[0], &mut |i, hash| {
                    signatures[i] = sign_alone(i, hash, &mut works[0])?;
                    Ok(())
                });
            };

            let mut points = [[0; _]; Self::LEN];
            hash_all(simd, &inputs, n, &mut self.hashes[0], &mut |i, hash| {
                points[i] = hash_to_point(simd, hash, works[i].c);
                Ok(())
            })?;
            let seeds = key.hedge.seeds(simd, randomness, &points, &mut self.hashes[0]);
            falcon.sample_abreast(simd, &mut works, &seeds, abreast);

            for (i, work) in works.iter_mut().enumerate() {
                let envelope = falcon.envelope(&salts[i], form);
                signatures[i] = match envelope.check(simd, work) {
                    Some(len) => key.with_head(envelope.encode(simd, len, work)),
                    // Signing alone repeats the attempt that failed, and goes on to the next.
                    None => sign_alone(i, &mut Shake256::of(simd, &inputs[i]).finish(), work)?,
                };
            }
            Ok(())
        })
    }
}

/// Gives `consume` the index and the hash of each input, until it fails.
fn hash_all<S: Simd>(
    simd: S,
    inputs: &[Input],
    n: usize,
    outputs: &mut Outputs,
    consume: &mut dyn FnMut(usize, &mut Squeezer) -> Result<()>,
) -> Result<()> {
    let (mut result, mut next) = (Ok(()), 0);
    for inputs in inputs.chunks(lane_count::<S>()) {
        hash_each(simd, inputs, n, outputs, &mut [(); Group::LEN], &mut |lane, hash, ()| {
            result = result.and_then(|()| consume(next + lane, hash));
        });
        next += inputs.len();
    }
    result
}
