//! A throw-away key, and the three places at which its output can be watched.

use alloc::{sync::Arc, vec::Vec};

use bytemuck::zeroed_vec;

use super::{
    dice::Dice,
    lattice::{Lattice, Polynomial, Solution, combine},
    samplers::Sampler,
};
use crate::{
    Result, Scheme, Signer, SigningKey,
    arch::{Simd, dispatch},
    falcon::{self, TwoStreams},
    few_time::{Mask, Token},
    ntru::{Basis, Workspace},
    online::Presignature,
    prepared::{Expanded, MaskedKey, PrivateKey, SharedKey, with_search_workspace},
    random::{
        candidates::ROLLING,
        chacha::{ChaCha, Seed},
        shake::Shake256,
    },
    rules::Salt,
    signing::Attempts,
    solmae,
};

/// Where signatures are taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// First attempts, before the signer refuses any: the sampler's output, or in an online scheme
    /// a masked preimage.
    Attempts,
    /// Plain signing. In an online scheme that is Falcon's full sampler under a few-time key.
    Signed,
    /// Signing under `no_snapshots`: with presignatures, or with a token and its masks.
    Presigned,
}

/// The key that signs messages. Unlike real ones, a few-time key here has no limit on its uses.
enum Pen {
    Sampling(SharedKey),
    Masked(MaskedKey),
}

pub(crate) struct Specimen {
    pub key: SigningKey,
    /// That of the key that signs messages.
    pub lattice: Lattice,
    /// The deviation of a signature's coefficients; for a token, of its masks' alone.
    pub deviation: f64,
    source: Source,
    pen: Pen,
}

pub(crate) struct Sample {
    pub solution: Solution,
    /// A token's u1 and u2.
    pub mask: Option<[Polynomial; 2]>,
}

impl Sample {
    /// A token's x1 and x2.
    pub fn preimage(&self) -> Option<[Polynomial; 2]> {
        let mask = self.mask.as_ref()?;
        Some([0, 1].map(|i| combine(&self.solution.s[i], &mask[i], |s, u| s + u)))
    }
}

impl Specimen {
    pub fn new(scheme: Scheme, source: Source, dice: &mut Dice) -> Result<Self> {
        let (key, engine) = (SigningKey::generate_with_rng(scheme, dice)?, dice.engine);
        let randomness = dice.throw::<40>();
        let pen = match (scheme.profile(), source) {
            (None, _) | (Some(_), Source::Signed) => {
                Pen::Sampling(key.key_for_messages(&randomness.into())?)
            }
            (Some(_), Source::Attempts | Source::Presigned) => {
                Pen::Masked(with_search_workspace(scheme.degree(), |work| {
                    dispatch!(engine, |simd| MaskedKey::new(simd, &key.private, &randomness, work))
                })?)
            }
        };
        let (basis, deviation) = match &pen {
            Pen::Sampling(key) => (basis_of(key), Sampler::of(scheme).sigma()),
            Pen::Masked(key) => (key.token().basis, key.token().profile.mask.deviation.into()),
        };
        let lattice = Lattice::new(engine, scheme.message_rules(), &basis);
        Ok(Self { key, lattice, deviation, source, pen })
    }

    /// One output for a random message.
    pub fn sample(&self, dice: &mut Dice) -> Result<Sample> {
        if self.source != Source::Attempts {
            let message: [u8; 16] = dice.throw();
            let (signature, mask) = self.sign(dice, &message)?;
            let (_, solution) =
                self.lattice.open(self.message_part(&signature), [&[], &message])?;
            return Ok(Sample { solution, mask });
        }
        let seed = dice.throw();
        Ok(self.attempt(dice, &mut |work| {
            dispatch!(self.lattice.engine, |simd| match &self.pen {
                Pen::Sampling(key) => {
                    with_attempts(key, &seed, |attempts| attempts.sample(simd, work));
                    None
                }
                Pen::Masked(key) => {
                    let token = &key.token();
                    let attempt =
                        |mask: &mut Mask, work: &mut Workspace| token.attempt(simd, mask, work);
                    Some(self.behind_mask(simd, token, &seed, work, attempt).1)
                }
            })
        }))
    }

    /// What a sampler leaves in `work.s2` for a random `work.c`. It gives its mask, if it has one.
    pub fn attempt(
        &self,
        dice: &mut Dice,
        sampler: &mut dyn FnMut(&mut Workspace) -> Option<[Polynomial; 2]>,
    ) -> Sample {
        Workspace::with(self.lattice.rules.degree, |work| {
            self.lattice.hash(&[&dice.throw::<32>()], work);
            let mask = sampler(work);
            Sample { solution: self.lattice.solution(work.c, work.s2), mask }
        })
    }

    /// Runs `step` with the mask of this seed. Gives its result, and the mask that it ended with.
    fn behind_mask<S: Simd, T>(
        &self,
        simd: S,
        token: &Token,
        seed: &Seed,
        work: &mut Workspace,
        step: impl FnOnce(&mut Mask, &mut Workspace) -> T,
    ) -> (T, [Polynomial; 2]) {
        let n = self.lattice.rules.n();
        let (generator, memory) = (&mut ChaCha::new(seed, 0), &mut zeroed_vec(Mask::blocks(n)));
        let mask = &mut Mask::view(generator, memory, n);
        mask.draw(simd, token.profile, token.basis.h, work);
        (step(mask, work), self.lattice.u1_and_u2(mask))
    }

    /// A whole signature, and the mask behind it if it has one.
    pub fn sign(
        &self,
        dice: &mut Dice,
        message: &[u8],
    ) -> Result<(Vec<u8>, Option<[Polynomial; 2]>)> {
        let randomness: Salt = dice.throw();
        let signer = match &self.pen {
            Pen::Sampling(_) if self.source == Source::Presigned => {
                Presignature::drawn_ahead(&self.key, &randomness.into())?.signer()?
            }
            Pen::Sampling(key) => {
                Signer::hedged(Arc::clone(key), key.scheme().default_form(), randomness.into())?
            }
            Pen::Masked(key) => {
                let (token, salt, seed) = (&key.token(), &randomness, &dice.throw());
                let (signature, mask) = Workspace::with(self.lattice.rules.degree, |work| {
                    dispatch!(self.lattice.engine, |simd| {
                        let hash = &mut Shake256::of(simd, &[salt, message]).finish();
                        self.behind_mask(simd, token, seed, work, |mask, work| {
                            let part = token.sign(simd, (salt, hash), mask, work);
                            part.map(|part| [&key.head, part].concat())
                        })
                    })
                });
                return Ok((signature?, Some(mask)));
            }
        };
        Ok((signer.chain(message).finish()?, None))
    }

    /// A signature without the few-time key and certificate that it may start with.
    pub fn message_part<'a>(&self, signature: &'a [u8]) -> &'a [u8] {
        &signature[self.key.scheme().signature_len() - self.lattice.rules.padded_len..]
    }
}

pub(crate) fn basis_of(key: &PrivateKey) -> Basis<'_> {
    match key.expanded() {
        Expanded::Falcon(key) => key.basis,
        Expanded::Solmae(key) => key.basis,
        #[cfg(feature = "algorand")]
        Expanded::Deterministic(_) => unreachable!("the lab refuses this scheme"),
        Expanded::Issuer(issuer) => issuer.reveal().basis,
    }
}

/// Runs `step` with the attempts that a key makes from this seed.
pub(crate) fn with_attempts<S: Simd, T>(
    key: &PrivateKey,
    seed: &Seed,
    step: impl FnOnce(&mut dyn Attempts<S>) -> T,
) -> T {
    let (generators, memory) = (ChaCha::two(seed), &mut zeroed_vec(TwoStreams::ROLLING));
    let key = &match key.expanded() {
        Expanded::Falcon(key) => key,
        Expanded::Solmae(key) => {
            return step(&mut solmae::Attempts::new(&key, generators, &mut memory[..ROLLING]));
        }
        #[cfg(feature = "algorand")]
        Expanded::Deterministic(_) => unreachable!("the lab refuses this scheme"),
        Expanded::Issuer(issuer) => issuer.reveal(),
    };
    step(&mut falcon::Attempts { key, sampler_z: TwoStreams::new(generators, memory) })
}
