//! BerExp and ApproxExp (Falcon, algorithms 14 and 13), with the reference's roundings.

use core::f64::consts::{LN_2, LOG2_E};

use super::generator::Generator;
use crate::arch::{Bits, Integer, Real, Simd, Vector, declassify, declassify_trials};

/// True with a probability of about ccs exp(-x), for x >= 0 and ccs < 1. It compares random bytes
/// with a threshold's, and reads no more of them than decide it.
pub(super) fn ber_exp<S: Simd>(
    simd: S,
    generator: &mut Generator,
    x: S::Real,
    ccs: S::Real,
) -> bool {
    for expected in threshold(x, ccs).to_be_bytes() {
        let byte = generator.byte(simd);
        if declassify(byte != expected, "a fresh byte ties once in 256, whatever the threshold") {
            return declassify_trials(byte < expected);
        }
    }
    false
}

/// About 2^64 ccs exp(-x).
pub(super) fn threshold<R: Real>(x: R, ccs: R) -> u64 {
    // x = halvings ln 2 + rest.
    let halvings = (x * R::splat(LOG2_E)).floor();
    let rest = x - halvings * R::splat(LN_2);
    let mut threshold = R::Bits::splat((approx_exp(rest, ccs) << 1).wrapping_sub(1));
    // The count is secret, so each of its bits chooses a fixed shift. It stops at 63.
    let count = halvings.round_to_integer();
    let count = count | R::Bits::splat(63).less_than(count);
    for bit in 0..6 {
        let is_set = R::from_bits(count << (63 - bit)).sign_mask();
        threshold = is_set.select(threshold >> (1 << bit), threshold);
    }
    threshold.lanes()[0]
}

/// About 2^63 ccs exp(-x), for x from 0 to ln 2.
fn approx_exp<R: Real>(x: R, ccs: R) -> u64 {
    const COEFFICIENTS: [u64; 13] = [
        0x0000_0004_7411_83a3,
        0x0000_0036_548c_fc06,
        0x0000_024f_dcbf_140a,
        0x0000_171d_939d_e045,
        0x0000_d00c_f58f_6f84,
        0x0006_8068_1cf7_96e3,
        0x002d_82d8_305b_0fea,
        0x0111_1111_0e06_6fd0,
        0x0555_5555_5507_0f00,
        0x1555_5555_5581_ff00,
        0x4000_0000_0002_b400,
        0x7fff_ffff_ffff_4800,
        0x8000_0000_0000_0000,
    ];
    let high = |a: u64, b: u64| (u128::from(a).wrapping_mul(b.into()) >> 64) as u64;
    let x = fixed_point(x);
    let exponential = COEFFICIENTS.iter().fold(0, |y, next| next.wrapping_sub(high(x, y)));
    high(fixed_point(ccs), exponential)
}

/// 2 trunc(2^63 x) modulo 2^64, for a magnitude below 1. Every step is exact.
fn fixed_point<R: Real>(x: R) -> u64 {
    let scaled = R::from_bits(x.to_bits() << 1 >> 1) * R::splat((1u64 << 31) as f64);
    let high = scaled.floor();
    let low = ((scaled - high) * R::splat((1u64 << 32) as f64)).floor();
    let magnitude = high.round_to_integer() << 33 | low.round_to_integer() << 1;
    ((magnitude ^ x.sign_mask()) - x.sign_mask()).lanes()[0]
}
