//! The online phase (the paper's figure 7): signing by rounding, behind a mask.
//!
//! A short preimage (x1, x2) of c + u1 + u2 h gives the signature (x1 - u1, x2 - u2) of c. The paper
//! releases whatever comes out. Here an attempt that is too long spends its mask, and the next draws
//! a fresh one.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Mask, Profile, profile::Preimage};
use crate::{
    Form, Result,
    arch::{Aligned, Block, Real, Simd, Vector, declassify, kernel},
    ntru::{Basis, Workspace},
    pinning::observe,
    random::shake::Squeezer,
    ring::{MAX_DEGREE, Residues, fft},
    rules::Salt,
    signing::{self, Envelope, Retries},
};

/// A few-time key without Falcon's tree, as a view of memory that [`Basis::expand`] wrote.
#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub profile: &'static Profile,
    pub basis: Basis<'a>,
}

impl<'a> Token<'a> {
    #[inline]
    pub fn view(profile: &'static Profile, memory: &'a [Block]) -> Self {
        Self { profile, basis: Basis::view(memory, profile.rules.n()) }
    }

    /// The few-time signature of the message that `hash` has absorbed after the salt. The mask was
    /// drawn for this token, and **must never serve again**.
    pub fn sign<'w, S: Simd>(
        &self,
        simd: S,
        salted: (&Salt, &mut Squeezer),
        mask: &mut Mask,
        work: &'w mut Workspace,
    ) -> Result<&'w [u8]> {
        let attempt = |mask: &Mask, work: &mut Workspace| self.attempt(simd, mask, work);
        sign_masked(simd, (self.profile, self.basis.h), salted, mask, work, attempt)
    }

    /// Writes x2 - u2 to `work.s2`, and gives the squared length of the preimage (x1, x2).
    pub fn attempt<S: Simd>(&self, simd: S, mask: &Mask, work: &mut Workspace) -> u64 {
        let (basis, rules) = (&self.basis, self.profile.rules);
        // The caller scrubs the stack, and this with it.
        let Aligned(masked_c) = &mut Aligned([0; MAX_DEGREE]);
        let masked_c = &mut masked_c[..rules.n()];
        mask.add_image(simd, work.c, masked_c);

        let (t, x2) = (&mut work.scratch.coordinates(), &mut *work.s2);
        basis.target(simd, masked_c, t);
        round(simd, t.z1, t.room);
        match self.profile.preimage {
            Preimage::NearestPlane => basis.adjust_t0(simd, t),
            Preimage::RoundOff => basis.plain_t0(simd, t),
        }
        round(simd, t.z0, t.room);
        basis.s2(simd, t, x2);

        let squared_length = rules.squared_norm(simd, basis.h, masked_c, work.scratch.copy_of(x2));
        mask.remove(x2);
        squared_length
    }
}

/// [`Token::sign`], for the key whose NTT is `h` and whose [`Token::attempt`] is `attempt`.
pub(crate) fn sign_masked<'w, S: Simd>(
    simd: S,
    (profile, h): (&Profile, &[Residues]),
    (salt, hash): (&Salt, &mut Squeezer),
    mask: &mut Mask,
    work: &'w mut Workspace,
    attempt: impl Fn(&Mask, &mut Workspace) -> u64,
) -> Result<&'w [u8]> {
    let rules = profile.rules;
    let envelope =
        Envelope { rules, h, salt, retries: Retries::round_3(rules), form: Form::Padded };
    signing::sign(simd, &envelope, hash, work, |_| Attempts {
        profile,
        h,
        attempt,
        mask,
        is_spent: false,
    })
}

struct Attempts<'a, 'm, A> {
    profile: &'a Profile,
    h: &'a [Residues],
    attempt: A,
    mask: &'a mut Mask<'m>,
    is_spent: bool,
}

impl<S: Simd, A: Fn(&Mask, &mut Workspace) -> u64> signing::Attempts<S> for Attempts<'_, '_, A> {
    fn sample(&mut self, simd: S, work: &mut Workspace) -> bool {
        if core::mem::replace(&mut self.is_spent, true) {
            self.mask.draw(simd, self.profile, self.h, work);
        }
        let squared_length = (self.attempt)(self.mask, work);
        let cap = S::Real::splat(self.profile.cap);
        let squared_cap = (cap * cap).floor().round_to_integer().lanes()[0];
        declassify(squared_length <= squared_cap, "the scheme's own retry; the mask is then spent")
    }
}

/// Rounds each coefficient of the polynomial with this FFT to the nearest integer.
fn round<S: Simd>(simd: S, t: &mut [Block], room: &mut [Block]) {
    fft::inverse(simd, t, cast_slice_mut::<_, f64>(room));
    observe(cast_slice(room));
    let coefficients = cast_slice_mut::<_, S::F64>(room);
    kernel!(simd, {
        for value in coefficients {
            *value = value.round();
        }
    });
    fft::forward(simd, cast_slice::<_, f64>(room), t);
}
