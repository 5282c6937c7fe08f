//! A checked secret basis, and the steps from a target to a short preimage that all schemes share.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Workspace;
use crate::{
    KeyFault,
    arch::{
        Bits, Block, Complex, Real, SecretBuffer, Simd, Vector, declassify, declassify_slice,
        kernel,
    },
    encoding::keys::{LARGE_LIMIT, decode_private},
    math::{outside, reciprocal},
    ring::{
        Q, Residues, Ring,
        fft::{self, slots, slots_mut},
        modular::{canonical, exceeds},
    },
};

/// The basis b0 = (g, -f), b1 = (G, -F) with fG - gF = q, in the forms that signing needs.
pub(crate) struct Trapdoor {
    /// The FFTs of f, of F, and of the conjugate of the Gram-Schmidt coefficient L.
    spectra: SecretBuffer<Block>,
    /// The NTT of the public key.
    h: SecretBuffer<Residues>,
}

/// One of the two coordinates of a vector in the basis. The second is decided first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Half {
    First = 0,
    Second = 1,
}

/// Replaces the FFT of one coordinate with that of a nearby integer polynomial. It has an FFT's room
/// to work in.
type Near<'a> = &'a mut dyn FnMut(Half, &mut [Block], &mut [Block]);

/// The LDL* decomposition of the Gram matrix (g00, g01; conj g01, g11), in Falcon's order of
/// operations: the conjugate of L, and the second diagonal entry.
#[inline(always)]
pub(crate) fn decompose<R: Real>(
    g00: Complex<R>,
    g01: Complex<R>,
    g11: Complex<R>,
) -> [Complex<R>; 2] {
    let quotient = g01.mul_conjugate(g00.scale(reciprocal(g00.norm())));
    [quotient, g11 - quotient.mul_conjugate(g01)]
}

impl Trapdoor {
    /// Decodes a private key in Falcon's layout and checks the NTRU equation exactly.
    ///
    /// Leaves h in `work.point`. The first two of `work.spectra` are left with the squared lengths
    /// of the Gram-Schmidt vectors, the third with the coefficients of f, g, F and G.
    pub fn load<S: Simd>(
        simd: S,
        ring: &Ring,
        key: &[u8],
        work: &mut Workspace,
    ) -> Result<Self, KeyFault> {
        let (degree, blocks) = (ring.degree(), ring.degree() / 16);
        let (diagonal, rest) = work.spectra.split_at_mut(2 * blocks);
        let (f_g, rest) = cast_slice_mut::<_, i16>(rest).split_at_mut(2 * degree);
        let (big_f, big_g) = rest[..2 * degree].split_at_mut(degree);
        decode_private(simd, key, f_g, big_f)?;
        let (f, g) = f_g.split_at(degree);

        let mut trapdoor = Self {
            spectra: SecretBuffer::zeroed(3 * blocks),
            h: SecretBuffer::zeroed(degree / 32),
        };
        let h = &mut work.point[..degree];
        divide(simd, ring, g, f, h, work.half)?;
        trapdoor.h.copy_from_slice(cast_slice(h));
        ring.forward(simd, cast_slice_mut(&mut trapdoor.h));

        // G = gF/f modulo q, so the equation holds modulo q. The FFT then tests it exactly.
        big_g.copy_from_slice(big_f);
        ring.multiply(simd, ring.forward(simd, big_g), &trapdoor.h);
        let too_large = exceeds(simd, big_g, LARGE_LIMIT);
        let (g_hat, big_g_hat) = diagonal.split_at_mut(blocks);
        let [f_hat, big_f_hat, factor] = divide_evenly(&mut trapdoor.spectra);
        for (coefficients, spectrum) in
            [(f, &mut *f_hat), (g, g_hat), (big_f, big_f_hat), (big_g, big_g_hat)]
        {
            fft::forward(simd, coefficients, spectrum);
        }
        let unequal = orthogonalise(simd, f_hat, big_f_hat, [g_hat, big_g_hat], factor);
        if declassify(too_large | unequal, "only a key that is refused fails the equation") {
            return Err(KeyFault::NtruEquation);
        }
        Ok(trapdoor)
    }

    pub fn h(&self) -> &[Residues] {
        &self.h
    }

    fn parts<S: Simd>(&self) -> [&[Complex<S::F64>]; 3] {
        let blocks = self.spectra.len() / 3;
        core::array::from_fn(|i| slots::<S>(&self.spectra[i * blocks..][..blocks]))
    }

    /// Finds a lattice point near (`work.point`, 0), and writes the second half of their
    /// difference to `work.half`.
    ///
    /// With `nearest_plane`, the first coordinate makes up for the second's error.
    pub fn preimage<S: Simd>(
        &self,
        simd: S,
        work: &mut Workspace,
        nearest_plane: bool,
        near: Near,
    ) {
        self.preimages(simd, core::slice::from_mut(work), nearest_plane, &mut |half, works| {
            let (t, room) = works[0].coordinate(half);
            near(half, t, room);
        });
    }

    /// [`Self::preimage`] for several targets in step: `near` replaces one
    /// [coordinate](Workspace::coordinate) of each.
    pub fn preimages<S: Simd>(
        &self,
        simd: S,
        works: &mut [Workspace],
        nearest_plane: bool,
        near: &mut dyn FnMut(Half, &mut [Workspace]),
    ) {
        for work in &mut *works {
            let [t0, t1, exact_t1, _] = divide_evenly(work.spectra);
            self.target(simd, &work.point[..work.half.len()], t0, t1, exact_t1);
        }
        near(Half::Second, works);
        for work in works.iter_mut().filter(|_| nearest_plane) {
            let [t0, z1, exact_t1, _] = divide_evenly(work.spectra);
            self.make_up(simd, t0, exact_t1, z1);
        }
        near(Half::First, works);
        for work in works {
            let [z0, z1, _, _] = divide_evenly(work.spectra);
            self.second_half(simd, z0, z1, work.half);
        }
    }

    /// The coordinates (-cF/q, cf/q) of (c, 0), the second of them twice.
    fn target<S: Simd>(
        &self,
        simd: S,
        point: &[i16],
        t0: &mut [Block],
        t1: &mut [Block],
        copy: &mut [Block],
    ) {
        const INVERSE_Q: f64 = 1.0 / Q as f64;
        fft::forward(simd, point, t0);
        let [f, big_f, _] = self.parts::<S>();
        let [t0, t1, copy] = [t0, t1, copy].map(slots_mut::<S>);
        kernel!(simd, {
            for i in 0..f.len() {
                let c = t0[i];
                t0[i] = (c * big_f[i]).scale(S::F64::splat(-INVERSE_Q));
                t1[i] = (c * f[i]).scale(S::F64::splat(INVERSE_Q));
                copy[i] = t1[i];
            }
        })
    }

    /// t0 + (t1 - z1) L.
    fn make_up<S: Simd>(&self, simd: S, t0: &mut [Block], t1: &[Block], z1: &[Block]) {
        let [_, _, factor] = self.parts::<S>();
        let (t0, t1, z1) = (slots_mut::<S>(t0), slots::<S>(t1), slots::<S>(z1));
        kernel!(simd, {
            for i in 0..factor.len() {
                t0[i] = t0[i] + (t1[i] - z1[i]).mul_conjugate(factor[i]);
            }
        })
    }

    /// z0 f + z1 F. It overwrites z0.
    fn second_half<S: Simd>(&self, simd: S, z0: &mut [Block], z1: &[Block], half: &mut [i16]) {
        let [f, big_f, _] = self.parts::<S>();
        let (sum, z1) = (slots_mut::<S>(z0), slots::<S>(z1));
        kernel!(simd, {
            for i in 0..f.len() {
                sum[i] = sum[i] * f[i] + z1[i] * big_f[i];
            }
        });
        fft::inverse(simd, z0, half);
    }
}

impl Workspace<'_> {
    /// One coordinate of the target of [`Trapdoor::preimages`], and an FFT's room to work in.
    pub fn coordinate(&mut self, half: Half) -> (&mut [Block], &mut [Block]) {
        let [t0, t1, _, room] = divide_evenly(self.spectra);
        (if half == Half::First { t0 } else { t1 }, room)
    }
}

fn divide_evenly<const PARTS: usize>(mut spectra: &mut [Block]) -> [&mut [Block]; PARTS] {
    let len = spectra.len() / PARTS;
    core::array::from_fn(|_| spectra.split_off_mut(..len).unwrap_or_default())
}

/// The NTT of f in `room`, if f has an inverse.
pub(super) fn invertible<'a, S: Simd>(
    simd: S,
    ring: &Ring,
    f: &[i16],
    room: &'a mut [i16],
) -> Option<&'a mut [Residues]> {
    room.copy_from_slice(f);
    let f = ring.forward(simd, room);
    declassify(Ring::is_invertible(simd, f), "an f without an inverse is never used").then_some(f)
}

/// The public key h = g/f, in [0, q).
fn divide<S: Simd>(
    simd: S,
    ring: &Ring,
    g: &[i16],
    f: &[i16],
    h: &mut [i16],
    room: &mut [i16],
) -> Result<(), KeyFault> {
    let inverse = invertible(simd, ring, f, room).ok_or(KeyFault::NotInvertible)?;
    Ring::invert(simd, inverse);
    h.copy_from_slice(g);
    let values: &mut [S::I16] = cast_slice_mut(ring.multiply(simd, ring.forward(simd, h), inverse));
    kernel!(simd, {
        for value in values {
            *value = canonical(*value);
        }
    });
    declassify_slice(h, "h is the public key");
    Ok(())
}

/// Replaces the FFTs of g and G with the Gram matrix's diagonal after [`decompose`], and tells
/// whether fG - gF differs from q.
fn orthogonalise<S: Simd>(
    simd: S,
    f: &[Block],
    big_f: &[Block],
    [g, big_g]: [&mut [Block]; 2],
    factor: &mut [Block],
) -> bool {
    let [f, big_f] = [f, big_f].map(slots::<S>);
    let [g, big_g, factor] = [g, big_g, factor].map(slots_mut::<S>);
    kernel!(simd, {
        let mut unequal = S::U64::splat(0);
        for i in 0..f.len() {
            // The mean over the slots of a nonzero integer polynomial's squared modulus is at
            // least 1, and rounding errors are far smaller.
            let residue =
                f[i] * big_g[i] - g[i] * big_f[i] - Complex::real(S::F64::splat(Q.into()));
            unequal = unequal | outside(residue.norm(), 0.0, 0.25);

            let g00 = Complex::real(g[i].norm() + f[i].norm());
            let g11 = Complex::real(big_g[i].norm() + big_f[i].norm());
            let g01 = g[i].mul_conjugate(big_g[i]) + f[i].mul_conjugate(big_f[i]);
            [factor[i], big_g[i]] = decompose(g00, g01, g11);
            g[i] = g00;
        }
        unequal.any()
    })
}
