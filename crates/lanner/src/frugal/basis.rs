//! The steps of [`Basis`](crate::ntru::Basis), straight from an encoded key.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{
    KeyFault,
    arch::{Bits, Block, Complex, Inlined, Simd, Vector},
    encoding::keys::{Part, decode_private, private_polynomial},
    falcon::Parameters,
    memory::{blocks_for, cut},
    ntru::{self, slot},
    ring::{
        Residues,
        fft::flat::{self, Slot},
    },
};

/// A private key in Falcon's layout and of the right length, which has not been checked.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub parameters: &'static Parameters,
    pub encoded: &'a [u8],
}

impl Key<'_> {
    #[inline(always)]
    pub fn n(&self) -> usize {
        self.parameters.rules.n()
    }

    /// Decodes f and g, one after the other, and F into one FFT's room. One polynomial's is left.
    fn decode<'r, S: Simd>(
        &self,
        simd: S,
        room: &'r mut [Block],
    ) -> Result<[&'r mut [i16]; 3], KeyFault> {
        let polynomial = blocks_for::<i16>(self.n());
        let [f_g, big_f, spare] =
            cut(room, [2 * polynomial, polynomial, polynomial]).map(cast_slice_mut);
        decode_private(simd, self.parameters.rules.degree, self.encoded, f_g, big_f)?;
        Ok([f_g, big_f, spare])
    }

    /// Writes h = g/f, in [0, q). `room` holds one FFT.
    #[inline(never)]
    pub fn public_key<S: Simd>(
        &self,
        simd: S,
        h: &mut [i16],
        room: &mut [Block],
    ) -> Result<(), KeyFault> {
        let [f_g, _, spare] = self.decode(simd, room)?;
        let (f, g) = f_g.split_at(self.n());
        ntru::public_key(simd, self.parameters.rules.ring, [f, g], h, spare)
    }

    /// Writes the NTT of h. `room` holds one FFT.
    pub fn transformed_public_key<'h, S: Simd>(
        &self,
        simd: S,
        h: &'h mut [Block],
        room: &mut [Block],
    ) -> Result<&'h [Residues], KeyFault> {
        let h = cast_slice_mut(h);
        self.public_key(simd, h, room)?;
        Ok(self.parameters.rules.ring.forward(simd, h))
    }

    /// Checks the NTRU equation exactly, and writes the FFTs of f and of the root's D00, conjugate of
    /// L10 and D11. `room` holds one FFT.
    #[inline(never)]
    pub fn expand<S: Simd>(
        &self,
        simd: S,
        h: &[Residues],
        [f_hat, d00, l10_conjugate, d11]: [&mut [Slot<S>]; 4],
        room: &mut [Block],
    ) -> Result<(), KeyFault> {
        let [f_g, big_f, big_g] = self.decode(simd, room)?;
        let too_large = ntru::big_g(simd, self.parameters.rules.ring, big_f, h, big_g);
        let (f, g) = f_g.split_at(self.n());
        for (coefficients, spectrum) in
            [(f, &mut *f_hat), (g, d00), (big_f, l10_conjugate), (big_g, d11)]
        {
            flat::forward::<S>(&mut coefficients.iter().copied(), spectrum);
        }
        let mut unequal = Vector::splat(0);
        for i in 0..f_hat.len() {
            let (f, g, big_f, big_g) = (f_hat[i], d00[i], l10_conjugate[i], d11[i]);
            unequal = slot::misses_q([f, g, big_f, big_g]) | unequal;
            [d00[i], l10_conjugate[i], d11[i]] = slot::gram_ldl([f, g, big_f, big_g]);
        }
        ntru::check_equation(too_large | unequal.any())
    }

    /// The coefficients of f or F.
    pub fn polynomial(&self, part: Part) -> impl Iterator<Item = i16> {
        private_polynomial(self.parameters.rules.degree, self.encoded, part)
    }

    /// Writes the FFT of f or F.
    pub fn transform<S: Simd>(&self, part: Part, spectrum: &mut [Slot<S>]) {
        flat::forward::<S>(&mut self.polynomial(part), spectrum);
    }
}

/// Writes the FFT of c.
pub(super) fn transform<S: Simd>(c: &[i16], spectrum: &mut [Slot<S>]) {
    flat::forward::<S>(&mut c.iter().copied(), spectrum);
}

/// Replaces the FFT of c with that of t1.
pub(super) fn t1<S: Simd>(c: &mut [Slot<S>], f: &[Slot<S>]) {
    c.iter_mut().zip(f).for_each(|(c, &f)| *c = slot::t1(*c, f));
}

/// Once z1 is sampled, replaces the FFT of c with that of t0' = t0 + (t1 - z1) L10.
#[inline(never)]
pub(super) fn adjusted_t0<S: Simd>(
    c: &mut [Slot<S>],
    [f, big_f, l10_conjugate, z1]: [&[Slot<S>]; 4],
) {
    let [f, big_f, l10_conjugate, z1] =
        [f, big_f, l10_conjugate, z1].map(cast_slice::<_, Complex<Inlined<S>>>);
    for (i, c) in cast_slice_mut(c).iter_mut().enumerate() {
        *c = slot::adjusted_t0(*c, [f[i], big_f[i]], z1[i], l10_conjugate[i]);
    }
}

/// Replaces z1 with z1 F, which is all that s2 needs of either.
pub(super) fn times_big_f<S: Simd>(z1: &mut [Slot<S>], big_f: &[Slot<S>]) {
    z1.iter_mut().zip(big_f).for_each(|(z1, &big_f)| *z1 = *z1 * big_f);
}

/// Writes s2 = z0 f + z1 F, rounded to integers. It overwrites z0.
#[inline(never)]
pub(super) fn s2<S: Simd>(z0: &mut [Slot<S>], [f, z1_big_f]: [&[Slot<S>]; 2], s2: &mut [i16]) {
    for (i, z0) in z0.iter_mut().enumerate() {
        *z0 = *z0 * f[i] + z1_big_f[i];
    }
    drop(flat::round::<S>(z0, s2));
}
