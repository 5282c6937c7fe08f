//! The formulas of the [basis](super::Basis), for one slot of the FFT or for a vector of them.
//!
//! Every signer computes with these, so all round alike.

use super::ldl;
use crate::{
    arch::{Complex, Real},
    math::outside,
    ring::Q,
};

const INVERSE_Q: f64 = 1.0 / Q as f64;

/// t0 = -cF/q.
#[inline(always)]
pub(crate) fn t0<R: Real>(c: Complex<R>, big_f: Complex<R>) -> Complex<R> {
    (c * big_f).scale(R::splat(-INVERSE_Q))
}

/// t1 = cf/q.
#[inline(always)]
pub(crate) fn t1<R: Real>(c: Complex<R>, f: Complex<R>) -> Complex<R> {
    (c * f).scale(R::splat(INVERSE_Q))
}

/// t0' = t0 + (t1 - z1) L10, for the target of c.
#[inline(always)]
pub(crate) fn adjusted_t0<R: Real>(
    c: Complex<R>,
    [f, big_f]: [Complex<R>; 2],
    z1: Complex<R>,
    l10_conjugate: Complex<R>,
) -> Complex<R> {
    t0(c, big_f) + (t1(c, f) - z1).mul_conjugate(l10_conjugate)
}

/// All ones where fG - gF is not q.
///
/// The mean over the slots of a nonzero integer polynomial's squared modulus is at least 1, and
/// rounding errors are far smaller. So some slot shows any difference.
#[inline(always)]
pub(crate) fn misses_q<R: Real>([f, g, big_f, big_g]: [Complex<R>; 4]) -> R::Bits {
    let difference = f * big_g - g * big_f - Complex::real(R::splat(Q.into()));
    outside(difference.norm(), 0.0, 0.25)
}

/// Forms the Gram matrix B B* and runs [`ldl`] on it, for D00, the conjugate of L10, and D11.
#[inline(always)]
pub(crate) fn gram_ldl<R: Real>([f, g, big_f, big_g]: [Complex<R>; 4]) -> [Complex<R>; 3] {
    let g00 = Complex::real(g.norm() + f.norm());
    let g11 = Complex::real(big_g.norm() + big_f.norm());
    let g01 = g.mul_conjugate(big_g) + f.mul_conjugate(big_f);
    let [l10_conjugate, d11] = ldl(g00, g01, g11);
    [g00, l10_conjugate, d11]
}
