//! Checking a claim in the memory of two polynomials, for a microcontroller.
//!
//! [`Claim::check_in`] decodes beside the hash, so it holds c, s2 and h at once. Here the product
//! s2 h comes first, and each coefficient of c is used as it leaves the hash.

use core::num::Wrapping;

use bytemuck::Zeroable;

use super::Claim;
use crate::{
    Form, Result,
    arch::{Aligned, Simd},
    encoding::serial::decompress,
    random::{
        point::coefficients,
        shake::{RATE, Shake256},
    },
    ring::{Degree, modular::squared_norm},
};

/// Runs `work` with one polynomial on the stack.
fn with_polynomial(degree: Degree, work: &mut dyn FnMut(&mut [i16]) -> Result<()>) -> Result<()> {
    #[inline(never)]
    fn sized<const N: usize>(work: &mut dyn FnMut(&mut [i16]) -> Result<()>) -> Result<()> {
        work(&mut Aligned::<[i16; N]>::zeroed().0)
    }
    match degree {
        Degree::N512 => sized::<{ Degree::N512.n() }>(work),
        Degree::N1024 => sized::<{ Degree::N1024.n() }>(work),
    }
}

impl Claim<'_> {
    /// [`Self::check_absorbed`].
    pub(super) fn check_in_place<S: Simd>(
        &self,
        simd: S,
        hash: &Shake256,
        form: Option<Form>,
    ) -> Result<()> {
        with_polynomial(self.rules.degree, &mut |s2| {
            let mut s2_norm = 0;
            with_polynomial(self.rules.degree, &mut |h| {
                s2_norm = self.product(simd, form, s2, h)?;
                Ok(())
            })?;
            self.check_norm(u64::from(s2_norm) + self.s1_norm(simd, hash, s2))
        })
    }

    /// Writes s2 h, and gives the squared norm of s2.
    #[inline(always)]
    fn product<S: Simd>(
        &self,
        simd: S,
        form: Option<Form>,
        s2: &mut [i16],
        room: &mut [i16],
    ) -> Result<u32> {
        let (rules, h) = (self.rules, self.transformed_key(simd, room)?);
        let unpadded = decompress(&self.signature[rules.body_start()..], rules.limit, s2)
            .and_then(|body| rules.check_padding(self.signature, rules.body_start() + body));
        self.check_form(unpadded, form)?;
        let norm = squared_norm(simd, s2);
        rules.ring.multiply(simd, rules.ring.forward(simd, s2), h);
        Ok(norm)
    }

    #[inline(never)]
    fn s1_norm<S: Simd>(&self, simd: S, hash: &Shake256, s2_h: &[i16]) -> u64 {
        let (output, block) = (&mut hash.finish(), &mut [[0; RATE]]);
        let (mut products, mut norm) = (s2_h.iter(), 0);
        while products.len() > 0 {
            output.squeeze(simd, block, &mut ());
            for (c, &s2_h) in coefficients(&block[0]).zip(&mut products) {
                let Wrapping(s1) = self.rules.s1(Wrapping(c), Wrapping(s2_h));
                norm += i64::from(s1) * i64::from(s1);
            }
        }
        norm as u64
    }
}

#[cfg(all(test, feature = "std"))]
#[test]
fn gives_the_verdicts_of_the_vector_path() {
    use crate::{
        Scheme, SigningKey,
        arch::{Engine, dispatch},
        testing::model::{Dice, flipped},
        verification::Claims,
    };

    let mut dice = Dice::new(0);
    for scheme in Scheme::ALL {
        let key = SigningKey::from_seed(scheme, &[0; 32]).unwrap();
        let (public, signature) = (key.verifying_key().as_bytes(), key.sign(b"image").unwrap());
        let mut accepted = 0;
        for round in 0..200 {
            let (mut public, mut signature) = (public.to_vec(), signature.clone());
            match round % 4 {
                0 => (),
                1 => public = flipped(&public, dice.below(8 * public.len())),
                _ => signature = flipped(&signature, dice.below(8 * signature.len())),
            }
            let form = dice.pick(&[None, Some(Form::Padded), Some(Form::Compressed)]);
            let Ok(claims) = Claims::of(scheme, &public, None, b"image", &signature) else {
                continue;
            };
            for claim in claims.certificate.into_iter().chain([claims.message]) {
                dispatch!(Engine::active().unwrap(), |simd| {
                    let found =
                        claim.check_in_place(simd, &Shake256::of(simd, &claim.input()), form);
                    let expected = claim.check(simd, form);
                    assert_eq!(found.map_err(|e| e.kind()), expected.map_err(|e| e.kind()));
                    accepted += usize::from(found.is_ok());
                });
            }
        }
        assert!(accepted > 10, "{scheme}");
    }
}
