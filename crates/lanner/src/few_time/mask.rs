//! The Gaussian mask that hides one preimage.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::Profile;
use crate::{
    Scheme,
    arch::{Block, Real, SecretBuffer, Simd, Vector, kernel},
    ntru::Workspace,
    random::{
        candidates::{Candidates, ROLLING, Row},
        chacha::{ChaCha, Seed},
        half_gaussian::Proposal,
        normal::fill_normals,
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

/// Fills `out` with independent discrete Gaussians of a wide deviation, centred on zero.
///
/// By Peikert's convolution, a continuous normal of variance sigma^2 - eta^2 that is rounded by the
/// integer sampler of width eta has variance sigma^2. Each probability is within a factor of
/// 1 + 2^-49 of the exact one, before the two samplers' own rounding.
pub(crate) fn wide_gaussians<S: Simd>(
    simd: S,
    source: &mut ChaCha,
    sigma: f64,
    room: &mut [Block],
    out: &mut [i16],
) {
    const ROUNDING: Proposal = Proposal::Smoothing512;
    let room = &mut room[..out.len() / 16];
    let [sigma, rounding] = [sigma, const { 0.5 * ROUNDING.spread() }].map(S::Real::splat);
    fill_normals(simd, source, (sigma * sigma - rounding).lanes()[0], room);
    Candidates::new(ROUNDING, source, &mut [Row::zeroed(); ROLLING])
        .round_all(simd, cast_slice_mut(room));
    kernel!(simd, {
        for (out, integers) in out.as_chunks_mut().0.iter_mut().zip(cast_slice::<_, S::F64>(room)) {
            *out = S::narrow(integers.round_to_integer());
        }
    })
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
        let (ring, sigma) = (Rules::of_key(scheme).ring, Profile::of(scheme).mask_sigma);
        let values: &mut [i16] = cast_slice_mut(&mut self.values);
        wide_gaussians(simd, &mut self.source, sigma, work.spectra, values);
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
