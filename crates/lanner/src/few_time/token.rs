//! A few-time key in memory, and the online phase of signing.

use alloc::vec::Vec;

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Mask, Profile, certificate::issue, mask::add_modulo_q};
use crate::{
    Form, Result, Scheme,
    arch::{Aligned, Block, Real, Simd, Vector, declassify, kernel},
    ntru::{Trapdoor, Workspace},
    ring::{MAX_DEGREE, fft},
    signing::{Envelope, PrivateKey},
    verification::{Rules, Salt},
};

/// A certified few-time key without Falcon's tree. Each use needs a [`Mask`] of its own.
pub(crate) struct Token {
    pub scheme: &'static Scheme,
    pub trapdoor: Trapdoor,
    head: Vec<u8>,
}

impl Token {
    /// `work` comes from [`Workspace::for_search`].
    pub fn new<S: Simd>(
        simd: S,
        issuer: &PrivateKey,
        randomness: &Salt,
        work: &mut Workspace,
    ) -> Result<Self> {
        let load =
            |key: &[u8], work: &mut Workspace| Trapdoor::load(simd, issuer.rules.ring, key, work);
        let (trapdoor, head) = issue(simd, issuer, b"token  ", randomness, work, load)?;
        Ok(Self { scheme: issuer.scheme, trapdoor, head })
    }

    /// Signs `work.point`. A failed attempt spends the mask, and the next draws a fresh one.
    pub fn sign_point<S: Simd>(
        &self,
        simd: S,
        mask: &mut Mask,
        salt: &Salt,
        work: &mut Workspace,
    ) -> Result<Vec<u8>> {
        let (rules, h) = (Rules::of_message(*self.scheme), self.trapdoor.h());
        let mut is_spent = false;
        Envelope { rules, h, head: &self.head, salt, form: Form::Padded }.fill(
            simd,
            work,
            &mut |work| {
                if core::mem::replace(&mut is_spent, true) {
                    mask.redraw(simd, *self.scheme, h, work);
                }
                let squared_length = self.masked_preimage(simd, mask, work);
                for (value, &u) in work.half.iter_mut().zip(mask.second_half()) {
                    *value = value.wrapping_sub(u);
                }
                let cap = S::Real::splat(Profile::of(*self.scheme).cap);
                declassify(
                    squared_length <= (cap * cap).floor().round_to_integer().lanes()[0],
                    "the scheme's own retry; the mask is then spent",
                )
            },
        )
    }

    /// Writes to `work.half` the second half of a short preimage of the point plus the mask's
    /// image, and gives that preimage's squared length.
    pub fn masked_preimage<S: Simd>(&self, simd: S, mask: &Mask, work: &mut Workspace) -> u64 {
        let rules = Rules::of_message(*self.scheme);
        // The caller scrubs the stack, and this with it.
        let Aligned(target) = &mut Aligned([0; MAX_DEGREE]);
        let target = &mut target[..rules.degree()];
        target.copy_from_slice(mask.image());
        add_modulo_q(simd, target, work.point);
        let work = &mut Workspace { spectra: work.spectra, point: target, half: work.half };
        let nearest_plane = Profile::of(*self.scheme).nearest_plane;
        self.trapdoor.preimage(simd, work, nearest_plane, &mut |_, t, room| round(simd, t, room));
        let copy = Workspace::spare_coefficients(work.spectra);
        copy.copy_from_slice(work.half);
        rules.squared_norm(simd, self.trapdoor.h(), work.point, copy)
    }
}

/// Rounds each coefficient of the polynomial with this FFT to the nearest integer.
fn round<S: Simd>(simd: S, t: &mut [Block], room: &mut [Block]) {
    fft::inverse(simd, t, cast_slice_mut::<_, f64>(room));
    let coefficients = cast_slice_mut::<_, S::F64>(room);
    kernel!(simd, {
        for value in coefficients {
            *value = value.round();
        }
    });
    fft::forward(simd, cast_slice::<_, f64>(room), t);
}
