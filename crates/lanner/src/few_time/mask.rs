//! The Gaussian mask that hides one preimage.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Token;
use crate::{
    arch::{Block, Simd, kernel},
    memory::{blocks_for, cut, total},
    ntru::Workspace,
    random::{
        chacha::{ChaCha, Rows},
        wide_gaussian::SLACK,
    },
    ring::modular::canonical,
};

/// A Gaussian vector (u1, u2), as a view of memory that holds u2 and the image u1 + u2 h.
pub(crate) struct Mask<'a> {
    /// Where this mask comes from, and its replacements will.
    generator: &'a mut ChaCha,
    pub u2: &'a mut [i16],
    /// The paper's c_pre, in [0, q).
    pub image: &'a mut [i16],
}

impl<'a> Mask<'a> {
    const fn layout(n: usize) -> [usize; 2] {
        [blocks_for::<i16>(n); 2]
    }

    pub const fn blocks(n: usize) -> usize {
        total(Self::layout(n))
    }

    pub fn view(generator: &'a mut ChaCha, memory: &'a mut [Block], n: usize) -> Self {
        let [u2, image] = cut(memory, Self::layout(n)).map(cast_slice_mut);
        Self { generator, u2, image }
    }

    /// Draws a fresh mask for this token's public key. It leaves `work.c` alone.
    pub fn draw<S: Simd>(&mut self, simd: S, token: &Token, work: &mut Workspace) {
        let (n, ring) = (self.u2.len(), token.profile.rules.ring);
        let drawn = work.scratch.values(2 * n + SLACK);
        token.profile.mask.fill(simd, &mut Rows::new(self.generator), drawn);
        let (u2, u1) = drawn[..2 * n].split_at_mut(n);
        self.u2.copy_from_slice(u2);
        self.image.copy_from_slice(u1);
        add_modulo_q(simd, self.image, ring.multiply(simd, ring.forward(simd, u2), token.basis.h));
    }
}

/// Leaves in `sum` the representative in [0, q) of a sum of two values of at most q in magnitude.
pub(super) fn add_modulo_q<S: Simd>(simd: S, sum: &mut [i16], addend: &[i16]) {
    kernel!(simd, {
        for (sum, &addend) in cast_slice_mut::<_, S::I16>(sum).iter_mut().zip(cast_slice(addend)) {
            *sum = canonical(*sum + addend);
        }
    })
}
