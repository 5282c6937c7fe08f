//! The definitions against the processor's own binary64.

#![cfg(backend = "portable")]

use std::{num::Wrapping, vec::Vec};

use chacha20::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::{Vector, binary64::SIGN, defined::Defined};

fn assert_matches_hardware(x: u64, y: u64) {
    let (a, b, c, d) =
        (Defined(Wrapping(x)), Defined(Wrapping(y)), f64::from_bits(x), f64::from_bits(y));
    for (operator, soft, hard) in [('+', a + b, c + d), ('-', a - b, c - d), ('*', a * b, c * d)] {
        assert!(
            soft.0.0 == hard.to_bits() || soft.lanes()[0].is_nan() && hard.is_nan(),
            "{x:#018x} {operator} {y:#018x} gave {:#018x}, not {:#018x}",
            soft.0.0,
            hard.to_bits()
        );
    }
}

#[test]
fn every_pair_of_edge_values_matches_hardware() {
    const FULL: u64 = (1 << 52) - 1;
    let exponents = [0, 1, 2, 52, 53, 54, 511, 512, 959, 968, 969, 970, 971, 990, 991, 992];
    let more = [1021, 1022, 1023, 1024, 1075, 1534, 1535, 1992, 1993, 2045, 2046, 2047];
    let mantissas =
        [0, 1, 2, 3, 1 << 26, (1 << 32) - 1, 1 << 32, 1 << 51, FULL / 3, FULL - 1, FULL];
    let values: Vec<u64> = (exponents.into_iter().chain(more))
        .flat_map(|exponent: u64| mantissas.map(|mantissa| exponent << 52 | mantissa))
        .flat_map(|magnitude| [magnitude, magnitude | SIGN])
        .collect();
    for &x in &values {
        values.iter().for_each(|&y| assert_matches_hardware(x, y));
    }
}

#[test]
fn ties_cancellations_and_underflows_match_hardware() {
    let mut rng = ChaCha8Rng::seed_from_u64(64);
    for _ in 0..300_000 {
        let [x, y, choice] = [(); 3].map(|()| rng.next_u64());
        assert_matches_hardware(x, y);
        // Short mantissas make exact ties common.
        let (x, y) = (x & u64::MAX << (choice % 53), y & u64::MAX << ((choice >> 8) % 53));
        let (exponent, gap) = (x >> 52 & 2047, (choice >> 16) % 64);
        let with_exponent = |exponent: u64| y & !(2047 << 52) | (exponent & 2047) << 52;
        assert_matches_hardware(x, with_exponent(exponent + gap));
        assert_matches_hardware(x, with_exponent(1026u64.wrapping_sub(exponent + gap)));
        assert_matches_hardware(x, x ^ y >> gap);
        assert_matches_hardware(x, y >> 12 >> gap);
    }
}
