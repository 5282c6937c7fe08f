//! SOLMAE, by its specification of 30 October 2022.
//!
//! | Algorithm | Here |
//! |---|---|
//! | 1, KeyGen | [`ntru_gen`](crate::ntru::ntru_gen) with the pairs of [`pair_gen`], then [`Key::expand`] |
//! | 3, Sign | [`Key::sign`], which runs [`signing::sign`] on the attempts of [`sample`] |
//! | 4, Sample | [`sample`] |
//!
//! SOLMAE writes its basis as (f, g), (F, G) and its target as (0, c). Swapping the two columns and
//! negating one gives Falcon's basis and target, with the same coordinates t and z. So SOLMAE shares
//! Falcon's [`Basis`]: its z1 and z2 are Falcon's z0 and z1, and the s1 that it sends is Falcon's -s2.

pub(crate) mod pair_gen;
mod parameters;
pub(crate) mod sample;

#[cfg(all(test, feature = "std"))]
mod tests;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
pub(crate) use parameters::{Parameters, SOLMAE_512, SOLMAE_1024};
pub(crate) use sample::Attempts;

use crate::{
    Form, KeyFault, Result,
    arch::{Bits, Block, Real, Simd, Vector, declassify, in_own_frame, kernel},
    math::{outside, reciprocal, square_root},
    memory::{blocks_for, cut, fft_blocks, total},
    ntru::{Basis, Workspace},
    random::{candidates::ROLLING, chacha::ChaCha, shake::Squeezer},
    ring::fft::slots,
    rules::Salt,
    signing::{self, Draws, Envelope, Retries},
};

/// A private key, as a view of memory that [`Self::expand`] wrote.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub parameters: &'static Parameters,
    pub basis: Basis<'a>,
    /// Sigma 1 and Sigma 2: in each slot, the deviation that a coordinate needs on top of the
    /// Z-sampler's, so that the signature is spherical.
    pub sigmas: [&'a [f64]; 2],
}

impl<'a> Key<'a> {
    const fn layout(n: usize) -> [usize; 3] {
        [Basis::blocks(n), blocks_for::<f64>(n / 2), blocks_for::<f64>(n / 2)]
    }

    pub const fn blocks(n: usize) -> usize {
        total(Self::layout(n))
    }

    #[inline]
    pub fn view(parameters: &'static Parameters, memory: &'a [Block]) -> Self {
        let n = parameters.rules.n();
        let [basis, sigma1, sigma2] = cut(memory, Self::layout(n));
        Self { parameters, basis: Basis::view(basis, n), sigmas: [sigma1, sigma2].map(cast_slice) }
    }

    /// The rest of KeyGen, from an encoded private key: writes the basis and the Sigmas to `memory`,
    /// and gives the public key h. It repeats PairGen's test, without which they would not exist.
    pub fn expand<'w, S: Simd>(
        simd: S,
        parameters: &Parameters,
        encoded: &[u8],
        memory: &mut [Block],
        work: &'w mut Workspace,
    ) -> Result<&'w [i16], KeyFault> {
        let n = parameters.rules.n();
        let [basis, sigma1, sigma2] = cut(memory, Self::layout(n));
        let checked = Basis::expand(simd, parameters.rules, encoded, basis, work)?;
        let [sigma1, sigma2] = [sigma1, sigma2].map(cast_slice_mut::<_, S::F64>);
        // D00 = |f|^2 + |g|^2, and D11 = q^2 / D00.
        let d00 = slots::<S>(&checked.diagonal[..fft_blocks(n)]);
        let out_of_range = kernel!(simd, {
            let Parameters { variance, dual_variance, annulus: [least, greatest], .. } =
                *parameters;
            let eta_squared = S::F64::splat(0.5) * S::F64::splat(parameters.base.two_sigma_squared);
            let mut out_of_range = S::U64::splat(0);
            for (i, d00) in d00.iter().enumerate() {
                out_of_range = out_of_range | outside(d00.re, least, greatest);
                sigma1[i] = deviation(S::F64::splat(variance) * reciprocal(d00.re) - eta_squared);
                sigma2[i] = deviation(S::F64::splat(dual_variance) * d00.re - eta_squared);
            }
            out_of_range.any()
        });
        if declassify(out_of_range, "only a key that is refused leaves the annulus") {
            return Err(KeyFault::Quality);
        }
        Ok(checked.h)
    }

    /// Sign, of the message that `hash` has absorbed after the salt.
    pub fn sign<'w, S: Simd>(
        &self,
        simd: S,
        (salt, hash): (&Salt, &mut Squeezer),
        draws: Draws,
        work: &'w mut Workspace,
    ) -> Result<&'w [u8]> {
        let (rules, h) = (self.parameters.rules, self.basis.h);
        let envelope =
            Envelope { rules, h, salt, retries: Retries::round_3(rules), form: Form::Padded };
        // Or its candidates' memory would lie above the frames of every other scheme.
        in_own_frame(|| {
            let rolling = &mut [Block::zeroed(); ROLLING];
            signing::sign(simd, &envelope, hash, work, |fingerprint_of_c| match draws {
                Draws::Hedged(hedge, randomness) => Attempts::new(
                    self,
                    ChaCha::two(&hedge.seed(simd, randomness, fingerprint_of_c)),
                    rolling,
                ),
                Draws::Ahead(generators, drawn) => {
                    Attempts::resume(self, generators.clone(), drawn)
                }
            })
        })
    }
}

/// The square root of a variance that rounded constants may leave just below zero. A negative one
/// is masked to zero first.
#[inline(always)]
fn deviation<R: Real>(variance: R) -> R {
    square_root(R::from_bits(variance.to_bits().and_not(variance.sign_mask())))
}
