//! Peikert's sampler, which the hybrid sampler runs once for each coordinate.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Parameters;
use crate::{
    KeyFault,
    arch::{Aligned, Bits, Block, Real, SecretBuffer, Simd, Vector, declassify, kernel},
    math::{outside, reciprocal, square_root},
    ntru::Half,
    random::{
        candidates::Candidates, chacha::ChaCha, half_gaussian::Proposal, normal::fill_normals,
    },
    ring::fft::{self, slots, slots_mut},
};

/// Sigma 1 and Sigma 2: in each slot, the deviation that a coordinate needs on top of the integer
/// sampler's, so that the signature is spherical.
pub(crate) struct Perturbation {
    sigmas: SecretBuffer<Aligned<[f64; 8]>>,
}

/// The square root of a variance that rounded constants may leave just below zero.
#[inline(always)]
fn deviation<R: Real>(variance: R) -> R {
    let clamped = variance.to_bits().and_not(variance.sign_mask());
    square_root(R::from_bits(clamped))
}

impl Perturbation {
    /// From the FFT of ff* + gg*. Fails unless every slot lies in the annulus.
    pub fn new<S: Simd>(simd: S, lengths: &[Block]) -> Result<Self, KeyFault> {
        let degree = 16 * lengths.len();
        let parameters = Parameters::of(degree);
        let spread = Proposal::smoothing(degree).spread();
        let mut sigmas = SecretBuffer::zeroed(2 * lengths.len());
        let (first, second) = cast_slice_mut::<_, S::F64>(&mut sigmas).split_at_mut(lengths.len());
        let out_of_range = kernel!(simd, {
            let (smoothing, mut mask) =
                (S::F64::splat(0.5) * S::F64::splat(spread), S::U64::splat(0));
            for (i, length) in slots::<S>(lengths).iter().enumerate() {
                mask = mask | outside(length.re, parameters.annulus[0], parameters.annulus[1]);
                first[i] = deviation(
                    S::F64::splat(parameters.variance) * reciprocal(length.re) - smoothing,
                );
                second[i] =
                    deviation(S::F64::splat(parameters.dual_variance) * length.re - smoothing);
            }
            mask.any()
        });
        if declassify(out_of_range, "only a key that is refused leaves the annulus") {
            return Err(KeyFault::Quality);
        }
        Ok(Self { sigmas })
    }

    /// One coordinate's deviations, slot by slot.
    pub fn sigmas(&self, half: Half) -> &[f64] {
        let blocks = self.sigmas.len() / 2;
        cast_slice(&self.sigmas[half as usize * blocks..][..blocks])
    }

    /// The N-sampler: the FFT of independent standard normals.
    pub fn draw_noise<S: Simd>(simd: S, source: &mut ChaCha, noise: &mut [Block]) {
        fill_normals(simd, source, if noise.len() == 32 { 256.0 } else { 512.0 }, noise);
    }

    /// Replaces the FFT of one coordinate of the target with that of a Gaussian sample near it.
    /// The noise is spent.
    pub fn sample<S: Simd>(
        &self,
        simd: S,
        half: Half,
        t: &mut [Block],
        noise: &mut [Block],
        candidates: &mut Candidates,
    ) {
        let sigmas: &[S::F64] = cast_slice(self.sigmas(half));
        let (centres, normals) = (slots_mut::<S>(t), slots::<S>(noise));
        kernel!(simd, {
            for ((centre, normal), &sigma) in centres.iter_mut().zip(normals).zip(sigmas) {
                *centre = *centre - normal.scale(sigma);
            }
        });
        let coefficients: &mut [f64] = cast_slice_mut(noise);
        fft::inverse(simd, t, coefficients);
        candidates.round_all(simd, coefficients);
        fft::forward(simd, &*coefficients, t);
    }
}
