//! Falcon, specification v1.2.
//!
//! | Algorithm | Here |
//! |---|---|
//! | 4, Keygen | [`ntru_gen`](crate::ntru::ntru_gen) with the pairs of [`pair`], then [`Key::expand`] |
//! | 9, ffLDL* | [`ff_ldl`] |
//! | 10, Sign | [`Key::sign`], which runs [`signing::sign`] on the [`Attempts`] below |
//! | 11, ffSampling | [`ff_sampling`] |
//! | 15, SamplerZ | [`sampler_z`] |

mod abreast;
mod ff_ldl;
mod ff_sampling;
mod node;
mod pair;
pub(crate) mod parameters;
mod sampler_z;
mod twig;

#[cfg(all(test, feature = "std"))]
pub(crate) mod tests;

use bytemuck::Zeroable;

pub(crate) use self::{
    abreast::{ABREAST, abreast_blocks},
    ff_ldl::{Leaf, Tree, build_level, check_leaves},
    node::sample_node,
    parameters::{BASE_SAMPLER, FALCON_512, FALCON_1024, Parameters},
    sampler_z::{SamplerZ, TwoStreams},
};
use crate::{
    Form, KeyFault, Result,
    arch::{Block, Simd, in_own_frame},
    memory::{cut, total},
    ntru::{Basis, Workspace},
    random::{chacha::ChaCha, shake::Squeezer},
    rules::{Rules, Salt},
    signing::{self, Draws, Envelope, Retries},
};

/// The specification's private key (B, T), as a view of memory that [`Self::expand`] wrote.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    /// Those of its parameters, unless this is the few-time key of an online scheme.
    pub rules: &'static Rules,
    pub basis: Basis<'a>,
    pub tree: Tree<'a>,
}

impl<'a> Key<'a> {
    const fn layout(n: usize) -> [usize; 2] {
        [Basis::blocks(n), Tree::blocks(n)]
    }

    pub const fn blocks(n: usize) -> usize {
        total(Self::layout(n))
    }

    #[inline]
    pub fn view(rules: &'static Rules, memory: &'a [Block]) -> Self {
        let n = rules.n();
        let [basis, tree] = cut(memory, Self::layout(n));
        Self { rules, basis: Basis::view(basis, n), tree: Tree::view(tree, n) }
    }

    /// The rest of Keygen (algorithm 4), from an encoded private key: writes the basis and its tree
    /// to `memory`, and gives the public key h.
    pub fn expand<'w, S: Simd>(
        simd: S,
        parameters: &Parameters,
        encoded: &[u8],
        memory: &mut [Block],
        work: &'w mut Workspace,
    ) -> Result<&'w [i16], KeyFault> {
        let [basis, tree] = cut(memory, Self::layout(parameters.rules.n()));
        let checked = Basis::expand(simd, parameters.rules, encoded, basis, work)?;
        ff_ldl::ff_ldl(simd, parameters, checked.diagonal, tree)?;
        Ok(checked.h)
    }

    pub fn envelope(&self, salt: &'a Salt, form: Form) -> Envelope<'a> {
        let rules = self.rules;
        Envelope { rules, h: self.basis.h, salt, retries: Retries::round_3(rules), form }
    }

    /// Sign (algorithm 10), of the message that `hash` has absorbed after the salt.
    pub fn sign<'w, S: Simd>(
        &self,
        simd: S,
        (salt, hash): (&Salt, &mut Squeezer),
        draws: Draws,
        form: Form,
        work: &'w mut Workspace,
    ) -> Result<&'w [u8]> {
        let envelope = &self.envelope(salt, form);
        // All three give the same integers for the same seed. Those that take stack for candidates
        // have frames of their own, so that no other pays for it.
        match draws {
            Draws::Hedged(hedge, randomness) if S::WORKS_AHEAD => in_own_frame(|| {
                let memory = &mut [Block::zeroed(); TwoStreams::STAGED];
                signing::sign(simd, envelope, hash, work, |fingerprint_of_c| {
                    let generators = ChaCha::two(&hedge.seed(simd, randomness, fingerprint_of_c));
                    Attempts { key: self, sampler_z: TwoStreams::staged(simd, generators, memory) }
                })
            }),
            Draws::Hedged(hedge, randomness) => in_own_frame(|| {
                let memory = &mut [Block::zeroed(); TwoStreams::ROLLING];
                signing::sign(simd, envelope, hash, work, |fingerprint_of_c| {
                    let generators = ChaCha::two(&hedge.seed(simd, randomness, fingerprint_of_c));
                    Attempts { key: self, sampler_z: TwoStreams::new(generators, memory) }
                })
            }),
            Draws::Ahead(generators, drawn) => signing::sign(simd, envelope, hash, work, |_| {
                Attempts { key: self, sampler_z: TwoStreams::resume(generators.clone(), drawn) }
            }),
        }
    }
}

/// Falcon's attempts at a signature, with any source of Gaussian integers.
pub(crate) struct Attempts<'a, Z> {
    pub key: &'a Key<'a>,
    pub sampler_z: Z,
}

impl<S: Simd, Z: SamplerZ<S>> signing::Attempts<S> for Attempts<'_, Z> {
    /// t is the same in every attempt. It is computed again, because z overwrites it.
    fn sample(&mut self, simd: S, work: &mut Workspace) -> bool {
        let t = &mut work.scratch.coordinates();
        self.key.basis.target(simd, work.c, t);
        ff_sampling::ff_sampling(simd, self.key, t, &mut self.sampler_z);
        self.key.basis.s2(simd, t, work.s2);
        true
    }
}
