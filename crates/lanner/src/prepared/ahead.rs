//! What `no_snapshots` draws before the message: a sampler's random values, or a mask.
//!
//! Two signatures from one such draw are correlated, and some thousands of pairs give away the key.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use super::{Expanded, MaskedKey, SharedKey, with_search_workspace};
use crate::{
    Form, Result,
    arch::{Block, SecretBuffer, Simd, Wiped},
    falcon::TwoStreams,
    few_time::Mask,
    ntru::Workspace,
    random::{chacha::ChaCha, shake::Squeezer},
    rules::Salt,
    signing::{Draws, hedge::Purpose},
    solmae,
};

/// The draws for one signature. It is boxed and spent in place, so that no move leaves a copy.
pub(crate) struct Ahead {
    key: Key,
    generators: [ChaCha; 2],
    drawn: SecretBuffer<Block>,
}

enum Key {
    Sampling(SharedKey),
    Masked(Arc<Wiped<MaskedKey>>),
}

/// The salt of one signature, and the draws made for it.
type Use = (Salt, Box<Wiped<Ahead>>);

impl Ahead {
    /// One presignature, or the `uses` masks of a new token.
    pub fn draw<S: Simd>(
        simd: S,
        key: &SharedKey,
        uses: u8,
        randomness: &Salt,
    ) -> Result<Vec<Use>> {
        let (n, degree) = (key.scheme().degree(), key.scheme().key_rules().degree);
        let blank = |signing_key, blocks| {
            let (salt, seed) =
                key.hedge.salt_and_seed_ahead(simd, Purpose::Presignature, randomness);
            let (generators, drawn) = (ChaCha::two(&seed), SecretBuffer::zeroed(blocks));
            (salt, Box::new(Wiped::new(Self { key: signing_key, generators, drawn })))
        };
        let presignature = |blocks, draw: &dyn Fn(&mut Self)| {
            Workspace::try_with(degree, |_| {
                let (salt, mut ahead) = blank(Key::Sampling(Arc::clone(key)), blocks);
                draw(&mut ahead);
                Ok(vec![(salt, ahead)])
            })
        };
        match key.expanded() {
            Expanded::Falcon(_) => presignature(TwoStreams::ahead_blocks(n), &|ahead| {
                TwoStreams::draw_ahead(simd, &mut ahead.generators, &mut ahead.drawn);
            }),
            Expanded::Solmae(key) => presignature(solmae::Attempts::ahead_blocks(n), &|ahead| {
                let Self { generators, drawn, .. } = ahead;
                solmae::Attempts::draw_ahead(simd, key.parameters, generators, drawn);
            }),
            #[cfg(feature = "algorand")]
            Expanded::Deterministic(_) => unreachable!("a deterministic key takes no draws"),
            Expanded::Issuer(_) => with_search_workspace(n, |work| {
                let masked = Arc::new(Wiped::new(MaskedKey::new(simd, key, randomness, work)?));
                let one_use = |_| {
                    let (salt, mut ahead) =
                        blank(Key::Masked(Arc::clone(&masked)), Mask::blocks(n));
                    let Self { generators: [generator, _], drawn, .. } = &mut **ahead;
                    let token = masked.token();
                    Mask::view(generator, drawn, n).draw(simd, token.profile, token.basis.h, work);
                    (salt, ahead)
                };
                Ok((0..uses).map(one_use).collect())
            }),
        }
    }

    /// Signs the message that `hash` has absorbed after the salt. **Call it once, then drop `self`.**
    pub fn spend<S: Simd>(
        &mut self,
        simd: S,
        salted: (&Salt, &mut Squeezer),
        form: Form,
        work: &mut Workspace,
    ) -> Result<Vec<u8>> {
        let Self { key, generators, drawn } = self;
        match key {
            Key::Sampling(key) => {
                key.sign(simd, salted, Draws::Ahead(generators, drawn), form, work)
            }
            Key::Masked(key) => {
                let mask = &mut Mask::view(&mut generators[0], drawn, work.s2.len());
                Ok([&key.head, key.token().sign(simd, salted, mask, work)?].concat())
            }
        }
    }
}
