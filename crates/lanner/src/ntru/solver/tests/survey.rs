//! The long comparison with the exact solver, which also measures docs/key-generation.md.

use std::{collections::BTreeMap, println, vec::Vec};

use bytemuck::cast_slice_mut;
use num_bigint::BigInt;

use super::{SCHEMES, are_coprime, encode, exact, find_pair, solution_on};
use crate::{
    Scheme, SigningKey,
    arch::{Engine, SecretBuffer, Simd, dispatch},
    ntru::{
        basis::invertible,
        solver::{digits::BASE, product, tower},
    },
    ring::fft::forward,
};

const PAIRS: usize = 20_000;

/// The exact solver sees every dropped pair, and one in this many of all.
const EXACT_EVERY: usize = 50;

#[test]
#[ignore = "takes minutes"]
fn drops_no_pair_that_the_exact_solver_keeps() {
    for scheme in SCHEMES {
        dispatch!(Engine::active().unwrap(), |simd| survey(simd, scheme));
    }
}

fn survey<S: Simd>(simd: S, scheme: Scheme) {
    let (mut fates, mut figures) = (BTreeMap::new(), BTreeMap::<_, Vec<f64>>::new());
    let mut record = |name, value| figures.entry(name).or_default().push(value);
    let mut count = 0;
    find_pair(scheme, 0, |f, g| {
        let fate = fate(simd, scheme, f, g);
        *fates.entry(fate).or_insert(0) += 1;
        if fate == "kept" {
            record("log2 distance from integers", distance_from_integers(simd, f, g).log2());
        }
        if fate == "kept" && count % EXACT_EVERY == 0 {
            assert_eq!(solution_on(simd, f, g), exact::solve(f, g));
            let [f, g] = [f, g].map(exact::resultant);
            record("resultant bits", f.bits() as f64);
            record("log2 of their ratio", g.bits() as f64 - f.bits() as f64);
            record("GCD steps", division_steps(f.clone(), g % f).into());
        }
        count += 1;
        (count == PAIRS).then_some(())
    });
    println!("{scheme}: {fates:?}");
    for (name, values) in figures {
        let average =
            |power| values.iter().map(|v| v.powi(power)).sum::<f64>() / values.len() as f64;
        let (mean, deviation) = (average(1), (average(2) - average(1).powi(2)).sqrt());
        let largest = values.iter().copied().fold(f64::MIN, f64::max);
        println!("  {name}: mean {mean:.1}, deviation {deviation:.1}, largest {largest:.1}");
    }
}

/// What becomes of a pair. The exact solver must agree with each drop.
fn fate<S: Simd>(simd: S, scheme: Scheme, f: &[i16], g: &[i16]) -> &'static str {
    let (ring, mut room) = (scheme.key_rules().ring, super::room(f.len()));
    if invertible(simd, ring, f, cast_slice_mut(&mut room)).is_none() {
        return "f is not invertible";
    }
    let key = solution_on(simd, f, g).map(|big_f| encode(scheme, f, g, &big_f));
    if key.is_some_and(|key| SigningKey::from_bytes(scheme, &key).is_ok()) {
        "kept"
    } else if are_coprime(f, g) {
        assert_eq!(exact::solve(f, g), None);
        "F or G is too large"
    } else {
        "the resultants share a factor"
    }
}

/// How far f times the computed F/f is from an integer polynomial. At 1/2 the solver would fail.
fn distance_from_integers<S: Simd>(simd: S, f: &[i16], g: &[i16]) -> f64 {
    let [mut f_hat, mut other, mut scratch, mut values] =
        [f.len() / 16; 4].map(SecretBuffer::zeroed);
    let values: &mut [f64] = cast_slice_mut(&mut values);
    forward(simd, f, &mut f_hat);
    forward(simd, g, &mut other);
    assert!(tower::quotient(
        simd,
        &f_hat,
        &other,
        values,
        &mut SecretBuffer::zeroed(super::blocks(f.len()))
    ));
    forward(simd, &*values, &mut other);
    product(simd, &other, &f_hat, &mut scratch, values);
    values.iter().map(|value| (value / BASE - (value / BASE).round()).abs()).fold(0.0, f64::max)
}

fn division_steps(mut a: BigInt, mut b: BigInt) -> u32 {
    let (mut delta, mut steps) = (0.5, 0);
    while b != BigInt::ZERO {
        if b.bit(0) && delta > 0.0 {
            (a, b, delta) = (b, -a, -delta);
        }
        if b.bit(0) {
            b += &a;
        }
        (b, delta, steps) = (b >> 1, delta + 1.0, steps + 1);
    }
    steps
}
