//! The lab's only source of randomness.

use core::convert::Infallible;

use rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill};

use crate::{
    Result,
    arch::{Engine, dispatch},
    random::{
        chacha::{ChaCha, Seed},
        shake::{RATE, Shake256},
    },
};

/// SHAKE256 of a seed and a counter, under a name that nothing else uses.
pub(crate) struct Dice {
    pub engine: Engine,
    seed: Seed,
    throws: u64,
}

impl Dice {
    pub fn new(seed: &[u8]) -> Result<Self> {
        let engine = Engine::for_signing()?;
        let seed = dispatch!(engine, |simd| Shake256::digest(simd, &[b"lanner-lab-v1", seed]));
        Ok(Self { engine, seed, throws: 0 })
    }

    pub fn throw<const N: usize>(&mut self) -> [u8; N] {
        self.throws += 1;
        let parts: [&[u8]; 2] = [&self.seed, &self.throws.to_le_bytes()];
        dispatch!(self.engine, |simd| Shake256::digest(simd, &parts))
    }

    /// A fresh generator of the kind that the samplers read.
    pub fn generator(&mut self) -> ChaCha {
        ChaCha::new(&self.throw(), 0)
    }
}

impl TryRng for Dice {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for chunk in bytes.chunks_mut(RATE) {
            chunk.copy_from_slice(&self.throw::<RATE>()[..chunk.len()]);
        }
        Ok(())
    }
}

impl TryCryptoRng for Dice {}
