//! Elementary functions in constant time: no division, no table, no libm.
//!
//! Each is built from additions, products and bit operations, so it gives the same bits on every
//! back end. Arguments are positive and normal unless a function says otherwise; anything else
//! gives some value, in the same time.

use core::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2};

use crate::arch::{Bits, Chains, Complex, Integer, Real, Vector};

const MANTISSA: u64 = (1 << 52) - 1;
const ONE: u64 = 1f64.to_bits();

#[inline(always)]
fn word<R: Real>(value: u64) -> R::Bits {
    R::Bits::splat(value)
}

/// The polynomial with these coefficients, lowest first, as `CHAINS` interleaved Horner chains so
/// that the multiplier stays busy.
#[inline(always)]
fn polynomial<R: Real, const CHAINS: usize>(x: R, coefficients: &[[f64; CHAINS]]) -> R {
    polynomial_with(x, coefficients, |_| None)
}

/// [`polynomial`], where `own_chains` may give the chains' values from their argument x^`CHAINS`.
#[inline(always)]
fn polynomial_with<R: Real, const CHAINS: usize>(
    x: R,
    coefficients: &[[f64; CHAINS]],
    own_chains: impl FnOnce(R) -> Option<[R; CHAINS]>,
) -> R {
    let mut stride = x;
    for _ in 0..CHAINS.ilog2() {
        stride = stride * stride;
    }
    let known = own_chains(stride);
    let (highest, lower) =
        (coefficients[coefficients.len() - 1], &coefficients[..coefficients.len() - 1]);
    let mut sum = x;
    for chain in (0..CHAINS).rev() {
        let mut part = R::splat(highest[chain]);
        if let Some(parts) = &known {
            part = parts[chain];
        } else {
            for row in lower.iter().rev() {
                part = (part * stride + R::splat(row[chain])).in_step();
            }
        }
        sum = if chain == CHAINS - 1 { part } else { sum * x + part };
    }
    sum
}

/// 1/x, correctly rounded.
#[inline(always)]
pub(crate) fn reciprocal<R: Real>(x: R) -> R {
    if let Some(reciprocal) = x.own_reciprocal() {
        return reciprocal;
    }
    let fraction = x.to_bits() & word::<R>(MANTISSA);
    let m = R::from_bits(fraction | word::<R>(ONE));
    // The best line on [1, 2] is within 1/17; four Newton steps leave only rounding, under 2 ulp.
    let mut y = R::splat(24.0 / 17.0) - R::splat(8.0 / 17.0) * m;
    for _ in 0..4 {
        y = (y + y * (R::splat(1.0) - m * y).in_step()).in_step();
    }
    // With M = m 2^52 and Y = y 2^53, Y is right when |2^105 - MY| < M/2. That difference is
    // small, so the low 64 bits of the product give it exactly.
    let big_m = fraction | word::<R>(1 << 52);
    let big_y = y.to_bits() - word::<R>(0.25f64.to_bits());
    let excess = (big_m * big_y) << 1;
    let (zero, mut bits) = (word::<R>(0), y.to_bits());
    for limit in [big_m, big_m + big_m + big_m] {
        bits = bits + limit.less_than(excess) - (excess + limit).less_than(zero);
    }
    R::from_bits(bits + m.to_bits() - x.to_bits())
}

/// The square root, correctly rounded. Zero gives about 2^-511.
#[inline(always)]
pub(crate) fn square_root<R: Real>(x: R) -> R {
    if let Some(root) = x.own_square_root() {
        return root;
    }
    // x = m 4^e with m in [1, 4).
    let shifted = x.to_bits() + word::<R>(ONE);
    let m_bits = (shifted & word::<R>(MANTISSA | 1 << 52)) + word::<R>(ONE);
    let m = R::from_bits(m_bits);
    // Halving the encoding estimates 1/sqrt(m) within 3.5%; three Newton steps reach 2^-34.
    let mut r = R::from_bits(word::<R>(0x5fe6_eb50_c7b5_37a9) - (m_bits >> 1));
    let half_m = m * R::splat(0.5);
    for _ in 0..3 {
        r = (r * (R::splat(1.5) - half_m * (r * r).in_step())).in_step();
    }
    let y = m * r;
    let y = y + (m - y * y) * (r * R::splat(0.5));
    // With Y = y 2^52, now within 1.5 of the root of N = m 2^104, Y is right when
    // -Y < N - Y^2 <= Y. As above, the low 64 bits suffice.
    let big_y = y.to_bits() - word::<R>(0.5f64.to_bits());
    let from_two = word::<R>(2f64.to_bits() - 1).less_than(m_bits);
    let big_n = from_two.select(m_bits << 53, m_bits << 52);
    let rest = big_n - big_y * big_y;
    let bits = y.to_bits() - big_y.less_than(rest) + (rest + big_y).less_than(word::<R>(1));
    R::from_bits(bits + ((shifted >> 53) << 52) - word::<R>(ONE))
}

/// The natural logarithm, within 2^-51 (1 + |ln x|).
#[inline(always)]
pub(crate) fn logarithm<R: Real>(x: R) -> R {
    /// Chebyshev interpolation of ln(1 + t)/t on [sqrt(1/2) - 1, sqrt(2) - 1].
    const LN_1P: [[f64; 4]; 5] = [
        [1.0, -0.4999999999999992, 0.3333333333332591, -0.25000000000033595],
        [0.20000000002056925, -0.1666666666349147, 0.14285714065198032, -0.12499999996813993],
        [0.11111122928547465, -0.10000012799803608, 0.09090558863565067, -0.0833264971300386],
        [0.0769813905960958, -0.0715930776300252, 0.06616916103729839, -0.06044932248651876],
        [0.0600236262459681, -0.06793484925253536, 0.0624974432991521, -0.027579154885274428],
    ];
    // x = (1 + t) 2^e with 1 + t in [sqrt(1/2), sqrt(2)).
    let lowest = FRAC_1_SQRT_2.to_bits();
    let shifted = x.to_bits() + word::<R>(ONE - lowest);
    let t = R::from_bits((shifted & word::<R>(MANTISSA)) + word::<R>(lowest)) - R::splat(1.0);
    let e = R::from_integer((shifted >> 52) - word::<R>(1023));
    // Here t^4 is below 2^-5.
    static CHAINS: Chains = Chains::new(&LN_1P);
    let series = polynomial_with(
        t,
        &LN_1P,
        #[inline(always)]
        |stride| stride.own_chains(&CHAINS),
    );
    e * R::splat(LN_2) + t * series
}

/// 2^(x + correction), within a relative 2^-51. Here x has either sign and a magnitude below 1000,
/// and the correction, which adds the bits that x lacks, is below 2^-16.
#[inline(always)]
pub(crate) fn exp2<R: Real>(x: R, correction: R) -> R {
    /// Chebyshev interpolation of (2^t - 1)/t on [-1/2, 1/2].
    const EXP2_M1: [[f64; 4]; 3] = [
        [LN_2, 0.24022650695910072, 0.055504108664821625, 0.00961812910762848],
        [
            0.001333355814640647,
            0.00015403530393370734,
            1.5252733841556773e-05,
            1.3215486808705563e-06,
        ],
        [
            1.0178057087733941e-07,
            7.0548973041554995e-09,
            4.4558179083360645e-10,
            2.5729324177362305e-11,
        ],
    ];
    let t = (x - x.round()) + correction;
    let power = R::splat(1.0) + t * polynomial(t, &EXP2_M1);
    R::from_bits(power.to_bits() + (x.round_to_integer() << 52))
}

/// e^x for a constant from 0 to 25.
pub(crate) const fn exp_series(x: f64) -> f64 {
    let (mut sum, mut k) = (1.0, 100);
    while k > 0 {
        (sum, k) = (1.0 + sum * x / k as f64, k - 1);
    }
    sum
}

/// (bits + offset) / 2^64 with a single rounding, for an offset of 0 or 1/2.
#[inline(always)]
pub(crate) fn unit_fraction<R: Real>(bits: R::Bits, offset: f64) -> R {
    if let Some(fraction) = R::own_unit_fraction(bits, offset.to_bits() != 0) {
        return fraction;
    }
    // The last place of 2^20 is worth 2^-32, and that of 2^-12 is worth 2^-64.
    const HIGH: f64 = (1 << 20) as f64;
    const LOW: f64 = 1.0 / (1 << 12) as f64;
    let high = R::from_bits(bits >> 32 | word::<R>(HIGH.to_bits()));
    let low = R::from_bits(bits & word::<R>(u32::MAX.into()) | word::<R>(LOW.to_bits()));
    (high - R::splat(HIGH)) + (low - R::splat(LOW - offset * TWO_TO_MINUS_64))
}

pub(crate) const TWO_TO_MINUS_64: f64 = 1.0 / (1u128 << 64) as f64;

/// A uniform point of the unit circle from 54 uniform bits of a word, each part within 2^-51.
#[inline(always)]
pub(crate) fn uniform_phase<R: Real>(bits: R::Bits) -> Complex<R> {
    /// Taylor coefficients in the squared angle: (-1)^k / (2k + first)!.
    const fn taylor(first: u32) -> [[f64; 2]; 5] {
        let (mut rows, mut factorial, mut k) = ([[0.0; 2]; 5], 1.0, 0);
        while k < 10 {
            rows[k as usize / 2][k as usize % 2] = 1.0 / factorial;
            factorial *= -(((2 * k + first + 1) * (2 * k + first + 2)) as f64);
            k += 1;
        }
        rows
    }
    // The low 52 bits give an angle within pi/4 of zero, placed symmetrically.
    let uniform = R::from_bits(bits & word::<R>(MANTISSA) | word::<R>(ONE)) - R::splat(1.5);
    let angle = (uniform + R::splat(f64::EPSILON / 2.0)) * R::splat(FRAC_PI_2);
    let square = angle * angle;
    let cosine = polynomial(square, &const { taylor(0) }).to_bits();
    let sine = (angle * polynomial(square, &const { taylor(1) })).to_bits();
    // Two more bits reflect that quarter of the circle onto any of the four.
    let swap = R::from_bits(bits << 1).sign_mask();
    let sign = bits & word::<R>(1 << 63);
    Complex {
        re: R::from_bits(swap.select(sine, cosine) ^ sign),
        im: R::from_bits(swap.select(cosine, sine) ^ sign),
    }
}

/// All ones where `x` is outside `[low, high]`, for positive limits. A negative `x` and a NaN are
/// outside.
#[inline(always)]
pub(crate) fn outside<R: Real>(x: R, low: f64, high: f64) -> R::Bits {
    // Positive numbers are ordered as their encodings are.
    let below = x.to_bits().less_than(word::<R>(low.to_bits()));
    let above = word::<R>(high.to_bits()).less_than(x.to_bits());
    x.sign_mask() | below | above
}

#[cfg(test)]
pub(crate) mod tests;
