//! The Gaussian mask that hides one preimage.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Profile;
use crate::{
    Scheme,
    arch::{SecretBuffer, Simd, kernel},
    ntru::Workspace,
    random::{
        chacha::{ChaCha, Rows, Seed},
        wide_gaussian::SLACK,
    },
    ring::{Residues, modular::canonical},
    verification::Rules,
};

/// A Gaussian vector (u1, u2), kept as u2 and its image u1 + u2 h.
pub(crate) struct Mask {
    /// Where this mask came from, and its replacements will.
    source: ChaCha,
    values: SecretBuffer<Residues>,
}

impl Mask {
    pub fn new<S: Simd>(
        simd: S,
        scheme: Scheme,
        h: &[Residues],
        seed: &Seed,
        work: &mut Workspace,
    ) -> Self {
        let mut mask =
            Self { source: ChaCha::new(seed, 0), values: SecretBuffer::zeroed(2 * h.len()) };
        mask.redraw(simd, scheme, h, work);
        mask
    }

    /// Replaces a spent mask. It overwrites `work.half`.
    pub(super) fn redraw<S: Simd>(
        &mut self,
        simd: S,
        scheme: Scheme,
        h: &[Residues],
        work: &mut Workspace,
    ) {
        let ring = Rules::of_key(scheme).ring;
        let values: &mut [i16] = cast_slice_mut(&mut self.values);
        let drawn = &mut cast_slice_mut(work.spectra)[..values.len() + SLACK];
        Profile::of(scheme).mask.fill(simd, &mut Rows::new(&mut self.source), drawn);
        values.copy_from_slice(&drawn[..values.len()]);
        let (u2, u1) = values.split_at_mut(ring.degree());
        work.half.copy_from_slice(u2);
        let product = ring.multiply(simd, ring.forward(simd, work.half), h);
        add_modulo_q(simd, u1, product);
    }

    pub fn second_half(&self) -> &[i16] {
        cast_slice(&self.values[..self.values.len() / 2])
    }

    pub fn image(&self) -> &[i16] {
        cast_slice(&self.values[self.values.len() / 2..])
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
