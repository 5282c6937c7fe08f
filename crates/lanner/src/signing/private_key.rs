//! A private key, checked in full and prepared for its scheme's sampler.

use alloc::vec::Vec;

use super::{Draws, Envelope, hedge::Hedge};
use crate::{
    Family, Form, KeyFault, Result, Scheme,
    arch::{SecretBuffer, Simd, scrub_stack_after},
    falcon::{self, Tree},
    ntru::{Trapdoor, Workspace, search::search},
    random::{chacha::Seed, point::hash_to_point, shake::Squeezer},
    solmae::{self, Perturbation},
    verification::{Rules, Salt},
};

/// Stack that one hash may touch, and that is scrubbed.
const HASH_FRAMES: usize = 3 * 1024;

pub(crate) enum Sampler {
    Falcon(Tree),
    Solmae(Perturbation),
}

pub(crate) struct PrivateKey {
    /// A reference, which fills a word: see [`Wiped`](crate::arch::Wiped).
    pub scheme: &'static Scheme,
    /// The rules of what this key signs.
    pub rules: &'static Rules,
    /// The raw key, with an online scheme's prefix.
    pub encoded: SecretBuffer<u8>,
    /// What each of its signatures starts with. Empty unless this is a token's few-time key.
    pub head: Vec<u8>,
    pub hedge: Hedge,
    pub trapdoor: Trapdoor,
    pub sampler: Sampler,
}

impl PrivateKey {
    /// Loads a key in Falcon's layout and of the right length. Leaves h in `work.point`.
    pub fn load<S: Simd>(
        simd: S,
        scheme: Scheme,
        prefix: &[u8],
        key: &[u8],
        work: &mut Workspace,
    ) -> Result<Self, KeyFault> {
        let rules = Rules::of_key(scheme);
        let trapdoor = Trapdoor::load(simd, rules.ring, key, work)?;
        let blocks = rules.degree() / 16;
        let sampler = match scheme.family() {
            Family::Solmae => Sampler::Solmae(Perturbation::new(simd, &work.spectra[..blocks])?),
            Family::Falcon | Family::Online => {
                Sampler::Falcon(Tree::new(simd, &mut work.spectra[..2 * blocks])?)
            }
        };
        let encoded = SecretBuffer::joined(&[prefix, key]);
        let hedge = Hedge::new(simd, scheme, &encoded);
        let scheme = &const { &Scheme::ALL }[scheme as usize];
        Ok(Self { scheme, rules, encoded, head: Vec::new(), hedge, trapdoor, sampler })
    }

    /// Offers the scheme's keys from this seed to `accept`, until it takes one. `work` comes from
    /// [`Workspace::for_search`].
    pub fn search<S: Simd, T>(
        simd: S,
        scheme: Scheme,
        seed: &Seed,
        work: &mut Workspace,
        accept: impl FnMut(&[u8], &mut Workspace) -> Option<T>,
    ) -> Result<T> {
        let draw_pair = match scheme.family() {
            Family::Solmae => solmae::draw_pair,
            Family::Falcon | Family::Online => falcon::draw_pair,
        };
        let mut key = SecretBuffer::zeroed(scheme.private_key_len() - scheme.key_prefix_len());
        search(simd, Rules::of_key(scheme).ring, seed, draw_pair, &mut key, work, accept)
    }

    /// The salt for [`Self::sign`].
    pub fn salt<S: Simd>(&self, simd: S, randomness: &Salt) -> Salt {
        scrub_stack_after::<HASH_FRAMES, _>(|| self.hedge.salt(simd, randomness))
    }

    pub fn envelope<'a>(&'a self, salt: &'a Salt, form: Form) -> Envelope<'a> {
        Envelope { rules: self.rules, h: self.trapdoor.h(), head: &self.head, salt, form }
    }

    /// Signs the point of `hash`, with a salt that the hedge made of this randomness.
    pub fn sign<S: Simd>(
        &self,
        simd: S,
        randomness: &Salt,
        salt: &Salt,
        hash: &mut Squeezer,
        form: Form,
        work: &mut Workspace,
    ) -> Result<Vec<u8>> {
        let point = hash_to_point(simd, hash, work.point);
        let draws = &mut Draws::new(&self.hedge.seed(simd, randomness, &point));
        self.sign_point(simd, draws, salt, form, work)
    }

    /// Signs `work.point`.
    pub fn sign_point<S: Simd>(
        &self,
        simd: S,
        draws: &mut Draws,
        salt: &Salt,
        form: Form,
        work: &mut Workspace,
    ) -> Result<Vec<u8>> {
        draws.spend(simd, self, |sample| {
            self.envelope(salt, form).fill(simd, work, &mut |work| {
                sample(work);
                true
            })
        })
    }
}
