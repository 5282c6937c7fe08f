//! The Gaussian mask that hides one preimage.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Profile;
use crate::{
    arch::{Block, Shorts, Simd, kernel},
    memory::{blocks_for, cut, total},
    ntru::Workspace,
    random::{
        chacha::{Batch, ChaCha, Rows},
        wide_gaussian::SLACK,
    },
    ring::{Residues, modular::canonical},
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

    /// Draws a fresh mask for the public key h. It leaves `work.c` alone.
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        profile: &Profile,
        h: &[Residues],
        work: &mut Workspace,
    ) {
        let (n, ring) = (self.u2.len(), profile.rules.ring);
        let [pair, drawn] =
            work.scratch.cut([blocks_for::<Batch>(2), blocks_for::<i16>(2 * n + SLACK)]);
        let drawn = &mut cast_slice_mut(drawn)[..2 * n + SLACK];
        let pair: &mut [Batch; 2] = &mut cast_slice_mut(pair)[0];
        profile.mask.fill(simd, &mut Rows::within(self.generator, pair), drawn);
        let (u2, u1) = drawn[..2 * n].split_at_mut(n);
        self.u2.copy_from_slice(u2);
        self.image.copy_from_slice(u1);
        add_modulo_q(simd, self.image, ring.multiply(simd, ring.forward(simd, u2), h));
    }

    /// Writes c + u1 + u2 h, in [0, q).
    pub fn add_image<S: Simd>(&self, simd: S, c: &[i16], masked_c: &mut [i16]) {
        masked_c.copy_from_slice(self.image);
        add_modulo_q(simd, masked_c, c);
    }

    /// Replaces x2 with x2 - u2.
    pub fn remove(&self, x2: &mut [i16]) {
        for (x2, &u2) in x2.iter_mut().zip(&*self.u2) {
            *x2 = x2.wrapping_sub(u2);
        }
    }
}

/// Leaves in `sum` the representative in [0, q) of a sum of two values of at most q in magnitude.
fn add_modulo_q<S: Simd>(simd: S, sum: &mut [i16], addend: &[i16]) {
    kernel!(simd, {
        for (sum, &addend) in
            cast_slice_mut::<_, Shorts<S>>(sum).iter_mut().zip(cast_slice::<_, Shorts<S>>(addend))
        {
            *sum = canonical(*sum + addend);
        }
    })
}
