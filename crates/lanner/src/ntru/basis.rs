//! The secret basis B, and the linear steps of signing that all schemes share.
//!
//! ```text
//! B = | g  -f |      fG - gF = q
//!     | G  -F |
//! ```
//!
//! Falcon's Keygen (algorithm 4) keeps the FFT of all of B. Signing needs only its second column,
//! because s1 follows from s2 in integers, so g and G are dropped once the Gram matrix is known.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Coordinates, Workspace, slot};
use crate::{
    KeyFault,
    arch::{
        Bits, Block, Complex, Real, Shorts, Simd, Vector, declassify, declassify_slice, kernel,
    },
    encoding::keys::{LARGE_LIMIT, decode_private},
    math::reciprocal,
    memory::{blocks_for, cut, fft_blocks, total},
    ring::{
        Residues, Ring,
        fft::{self, slots, slots_mut},
        modular::{canonical, exceeds},
    },
    rules::Rules,
};

/// A checked basis, in the forms that signing needs.
#[derive(Clone, Copy)]
pub(crate) struct Basis<'a> {
    /// The FFTs of f and F.
    f: &'a [Block],
    big_f: &'a [Block],
    /// The FFT of the conjugate of L10, from the LDL* decomposition of the Gram matrix B B*. It is
    /// the value at the root of Falcon's tree, and SOLMAE's L.
    l10_conjugate: &'a [Block],
    /// The NTT of the public key.
    pub h: &'a [Residues],
}

/// What [`Basis::expand`] finds besides, while it is still in the workspace.
pub(crate) struct Checked<'a> {
    /// The public key g/f, in [0, q).
    pub h: &'a [i16],
    /// The coefficients of f, g, F and G.
    pub coefficients: [&'a [i16]; 4],
    /// The FFTs of D00 and then D11, the squared lengths of the two Gram-Schmidt vectors.
    pub diagonal: &'a mut [Block],
}

/// LDL* (Falcon, algorithm 8) in one slot of the matrix (g00, g01; conj g01, g11). It gives the
/// conjugate of L10, and D11; D00 is g00.
///
/// g00 is real in theory, but the reference divides by it as a complex number, and its sampler
/// traces fix that order of operations.
#[inline(always)]
pub(crate) fn ldl<R: Real>(g00: Complex<R>, g01: Complex<R>, g11: Complex<R>) -> [Complex<R>; 2] {
    let l10_conjugate = g01.mul_conjugate(g00.scale(reciprocal(g00.norm())));
    [l10_conjugate, g11 - l10_conjugate.mul_conjugate(g01)]
}

impl<'a> Basis<'a> {
    const fn layout(n: usize) -> [usize; 4] {
        [fft_blocks(n), fft_blocks(n), fft_blocks(n), blocks_for::<i16>(n)]
    }

    pub const fn blocks(n: usize) -> usize {
        total(Self::layout(n))
    }

    /// The basis that [`Self::expand`] wrote to this memory.
    #[inline]
    pub fn view(memory: &'a [Block], n: usize) -> Self {
        let [f, big_f, l10_conjugate, h] = cut(memory, Self::layout(n));
        Self { f, big_f, l10_conjugate, h: cast_slice(h) }
    }

    /// Decodes a private key of the right length, checks the NTRU equation exactly, and writes the
    /// basis to `memory`.
    pub fn expand<'w, S: Simd>(
        simd: S,
        rules: &Rules,
        key: &[u8],
        memory: &mut [Block],
        work: &'w mut Workspace,
    ) -> Result<Checked<'w>, KeyFault> {
        let (n, ring) = (rules.n(), rules.ring);
        let [f_hat, big_f_hat, l10_conjugate, h_ntt] = cut(memory, Self::layout(n));
        let polynomial = blocks_for::<i16>(n);
        let [diagonal, f_g, big_f, big_g] =
            work.scratch.cut([2 * fft_blocks(n), 2 * polynomial, polynomial, polynomial]);
        let [f_g, big_f, big_g] = [f_g, big_f, big_g].map(cast_slice_mut::<_, i16>);
        decode_private(simd, rules.degree, key, f_g, big_f)?;
        let (f, g) = f_g.split_at(n);

        let h = &mut work.c[..n];
        public_key(simd, ring, [f, g], h, work.s2)?;
        let h_ntt: &mut [i16] = cast_slice_mut(h_ntt);
        h_ntt.copy_from_slice(h);
        let h_ntt = ring.forward(simd, h_ntt);

        let too_large = self::big_g(simd, ring, big_f, h_ntt, big_g);
        let (g_hat, big_g_hat) = diagonal.split_at_mut(fft_blocks(n));
        for (coefficients, spectrum) in
            [(f, &mut *f_hat), (g, g_hat), (big_f, big_f_hat), (big_g, big_g_hat)]
        {
            fft::forward(simd, coefficients, spectrum);
        }
        let unequal = gram_ldl(simd, [f_hat, big_f_hat], [g_hat, big_g_hat], l10_conjugate);
        check_equation(too_large | unequal)?;
        Ok(Checked { h, coefficients: [f, g, big_f, big_g], diagonal })
    }

    /// Begins t = (c, 0) B^-1 = (-cF/q, cf/q), the target of Falcon's Sign (algorithm 10), by writing
    /// t1. [`Self::adjust_t0`] or [`Self::plain_t0`] then writes t0.
    pub fn target<S: Simd>(&self, simd: S, c: &[i16], t: &mut Coordinates) {
        fft::forward(simd, c, t.z0);
        let ([f, c], t1) = ([self.f, t.z0].map(slots::<S>), slots_mut::<S>(t.z1));
        kernel!(simd, {
            for i in 0..f.len() {
                t1[i] = slot::t1(c[i], f[i]);
            }
        });
        #[cfg(all(test, feature = "std"))]
        crate::pinning::tests::plant_regrouping::<S>(self.f, t);
    }

    /// Once z1 is sampled, writes t0' = t0 + (t1 - z1) L10. Sampling near that lets z0 make up for
    /// the distance between z1 and t1.
    pub fn adjust_t0<S: Simd>(&self, simd: S, t: &mut Coordinates) {
        let [f, big_f, l10_conjugate, z1] =
            [self.f, self.big_f, self.l10_conjugate, t.z1].map(slots::<S>);
        let z0 = slots_mut::<S>(t.z0);
        kernel!(simd, {
            for i in 0..f.len() {
                z0[i] = slot::adjusted_t0(z0[i], [f[i], big_f[i]], z1[i], l10_conjugate[i]);
            }
        })
    }

    /// Writes t0 itself, for a round-off that takes no account of z1.
    pub fn plain_t0<S: Simd>(&self, simd: S, t: &mut Coordinates) {
        let (big_f, z0) = (slots::<S>(self.big_f), slots_mut::<S>(t.z0));
        kernel!(simd, {
            for (z0, &big_f) in z0.iter_mut().zip(big_f) {
                *z0 = slot::t0(*z0, big_f);
            }
        })
    }

    /// The second polynomial of s = (t - z) B = (c, 0) - z B, which is s2 = z0 f + z1 F, rounded to
    /// integers. It overwrites z0.
    pub fn s2<S: Simd>(&self, simd: S, z: &mut Coordinates, s2: &mut [i16]) {
        let [f, big_f, z1] = [self.f, self.big_f, z.z1].map(slots::<S>);
        let z0 = slots_mut::<S>(z.z0);
        kernel!(simd, {
            for i in 0..f.len() {
                z0[i] = z0[i] * f[i] + z1[i] * big_f[i];
            }
        });
        fft::inverse(simd, z.z0, s2);
    }
}

/// The NTT of f in `room`, if f has an inverse modulo q.
pub(crate) fn invertible<'a, S: Simd>(
    simd: S,
    ring: &Ring,
    f: &[i16],
    room: &'a mut [i16],
) -> Option<&'a mut [Residues]> {
    room.copy_from_slice(f);
    let f = ring.forward(simd, room);
    declassify(Ring::is_invertible(simd, f), "an f without an inverse is never used").then_some(f)
}

/// Writes h = g/f, in [0, q).
pub(crate) fn public_key<S: Simd>(
    simd: S,
    ring: &Ring,
    [f, g]: [&[i16]; 2],
    h: &mut [i16],
    room: &mut [i16],
) -> Result<(), KeyFault> {
    let inverse = invertible(simd, ring, f, room).ok_or(KeyFault::NotInvertible)?;
    Ring::invert(simd, inverse);
    h.copy_from_slice(g);
    let values: &mut [Shorts<S>] =
        cast_slice_mut(ring.multiply(simd, ring.forward(simd, h), inverse));
    kernel!(simd, {
        for value in values {
            *value = canonical(*value);
        }
    });
    declassify_slice(h, "h is the public key");
    Ok(())
}

/// Writes G = hF modulo q, and tells whether a coefficient is too large. The NTRU equation then holds
/// modulo q, and the FFT tests it exactly.
pub(crate) fn big_g<S: Simd>(
    simd: S,
    ring: &Ring,
    big_f: &[i16],
    h: &[Residues],
    big_g: &mut [i16],
) -> bool {
    big_g.copy_from_slice(big_f);
    ring.multiply(simd, ring.forward(simd, big_g), h);
    exceeds(simd, big_g, LARGE_LIMIT)
}

/// Releases whether the NTRU equation fails.
pub(crate) fn check_equation(fails: bool) -> Result<(), KeyFault> {
    if declassify(fails, "only a key that is refused fails the equation") {
        return Err(KeyFault::NtruEquation);
    }
    Ok(())
}

/// [`slot::gram_ldl`] in every slot. D00 and D11 overwrite the FFTs of g and G. The result tells
/// whether fG - gF differs from q.
fn gram_ldl<S: Simd>(
    simd: S,
    [f, big_f]: [&[Block]; 2],
    [g, big_g]: [&mut [Block]; 2],
    l10_conjugate: &mut [Block],
) -> bool {
    let [f, big_f] = [f, big_f].map(slots::<S>);
    let [g, big_g, l10_conjugate] = [g, big_g, l10_conjugate].map(slots_mut::<S>);
    kernel!(simd, {
        let mut unequal = S::U64::splat(0);
        for i in 0..f.len() {
            let basis = [f[i], g[i], big_f[i], big_g[i]];
            unequal = unequal | slot::misses_q(basis);
            [g[i], l10_conjugate[i], big_g[i]] = slot::gram_ldl(basis);
        }
        unequal.any()
    })
}
