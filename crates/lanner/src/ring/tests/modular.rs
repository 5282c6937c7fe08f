//! The results and the stated bounds of arithmetic modulo q, for every 16-bit value.

use std::{vec, vec::Vec};

use crate::{
    arch::{Simd, Vector, on_every_backend},
    ring::modular::{
        NORM_CEILING, canonical, centre, exceeds, factor, product, shrink, squared_norm, times,
    },
    testing::{
        aligned,
        model::{Dice, Q, power, with_squared_norm},
    },
};

/// Every 16-bit value with its image.
fn graph<S: Simd>(_: S, function: impl Fn(S::I16) -> S::I16) -> impl Iterator<Item = (i64, i64)> {
    let mut values: Vec<_> = (i16::MIN..=i16::MAX).collect();
    values.chunks_mut(32).for_each(|lanes| function(S::I16::load(lanes)).store(lanes));
    (i16::MIN.into()..).zip(values.into_iter().map(i64::from))
}

#[test]
fn reductions() {
    on_every_backend!(|simd| {
        for (a, r) in graph(simd, centre) {
            assert!((a - r) % Q == 0 && r.abs() <= 6144 + i64::from(a.abs() > 30722), "{a}: {r}");
        }
        for (a, r) in graph(simd, shrink) {
            assert!((a - r) % Q == 0 && 100 * r.abs() <= 78 * Q, "{a}: {r}");
        }
        for (a, r) in graph(simd, canonical).filter(|(a, _)| a.abs() <= 24578) {
            assert_eq!(r, a.rem_euclid(Q));
        }
    });
}

#[test]
fn products() {
    let mut dice = Dice::new(0);
    // Those whose Montgomery forms are the largest, and some others.
    let mut constants = [6144, 6145].map(|form| form * power(1 << 16, Q - 2) % Q).to_vec();
    constants.extend([0, 1, Q - 1].into_iter().chain((0..20).map(|_| dice.below(12289) as i64)));
    let mut others = vec![0, 1, -1, 18802, -18802, i16::MAX, i16::MIN];
    others.extend(dice.polynomial(20, i16::MAX));

    on_every_backend!(|simd| {
        for &w in &constants {
            for (a, r) in graph(simd, |a| times(a, factor(w as u32).map(Vector::splat))) {
                let is_small = 1000 * r.abs() <= 500 * Q + 94 * a.abs();
                assert!((a * w - r) % Q == 0 && is_small, "{a} times {w}: {r}");
            }
        }
        for &b in &others {
            for (a, r) in graph(simd, |a| product(a, Vector::splat(b))) {
                let (ab, scaled) = (a * i64::from(b), r << 16);
                assert!((ab - scaled) % Q == 0 && scaled.abs() <= (Q << 15) + ab.abs(), "{a}, {b}");
            }
        }
    });
}

#[test]
fn squared_norms_are_exact_below_the_ceiling_and_never_wrap() {
    let (mut dice, ceiling) = (Dice::new(0), u64::from(NORM_CEILING));
    for degree in [512, 1024] {
        let mut cases = vec![vec![16383; degree], vec![-16383; degree]];
        cases
            .extend([0, 1, 300, 620, 900, 6144, 16383].map(|limit| dice.polynomial(degree, limit)));
        for norm in [ceiling - 1, ceiling, ceiling + 1, 1 << 31, 1 << 32, (1 << 32) + 9, 1 << 33] {
            cases.extend([1, 2, 16, 32].map(|stride| with_squared_norm(degree, stride, norm)));
        }
        on_every_backend!(|simd| for values in &cases {
            let exact: u64 =
                values.iter().map(|value| u64::from(value.unsigned_abs()).pow(2)).sum();
            let found = u64::from(squared_norm(simd, &aligned(values).0[..degree]));
            assert_eq!(found.min(ceiling), exact.min(ceiling));
        });
    }
}

#[test]
fn one_value_past_a_limit_is_seen_anywhere() {
    on_every_backend!(|simd| for position in 0..512 {
        for value in [127, -127, 128, -128, i16::MAX, i16::MIN] {
            let values = &mut aligned(&[]).0[..512];
            values[position] = value;
            assert_eq!(exceeds(simd, values, 127), value.unsigned_abs() > 127);
        }
    });
}
