//! The NTT against schoolbook multiplication, with inputs at the ends of their ranges.

use std::{vec, vec::Vec};

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{
    arch::{Simd, on_every_backend},
    ring::{Q, RING_512, RING_1024, Residues, Ring},
    testing::{
        aligned,
        model::{self, Dice, modulo_q},
    },
};

/// 1.53 q and 0.58 q: the stated bounds on an NTT's values and on a product's coefficients.
const RESIDUE_BOUND: i16 = 18802;
const PRODUCT_BOUND: i16 = 7127;

fn transform<S: Simd>(simd: S, ring: &Ring, coefficients: &[i16]) -> Vec<Residues> {
    let residues = ring.forward(simd, &mut aligned(coefficients).0[..ring.degree()]).to_vec();
    assert!(cast_slice::<_, i16>(&residues).iter().all(|value| value.abs() <= RESIDUE_BOUND));
    residues
}

fn multiply<S: Simd>(simd: S, ring: &Ring, a: &[Residues], b: &[Residues]) -> Vec<i16> {
    let product = ring.multiply(simd, &mut a.to_vec(), b).to_vec();
    assert!(product.iter().all(|value| value.abs() <= PRODUCT_BOUND));
    product.into_iter().map(modulo_q).collect()
}

/// The same residues, each as far in one direction as the bound allows.
fn stretched(residues: &[Residues], sign: i16) -> Vec<Residues> {
    let mut residues = residues.to_vec();
    for value in cast_slice_mut::<_, i16>(&mut residues) {
        let gap = modulo_q(i64::from(RESIDUE_BOUND) - i64::from(sign * *value));
        *value = sign * (RESIDUE_BOUND - gap);
    }
    residues
}

/// Coefficients near q in magnitude, with random signs or those of a square wave.
fn extreme(dice: &mut Dice, degree: usize) -> Vec<i16> {
    let (period, is_random) = (1 << dice.below(11), dice.pick(&[true, false]));
    let (sign, spread) = (dice.pick(&[1, -1]), dice.pick(&[1, 2, 100, 6000]));
    let coefficient = |i: usize| {
        let half = if is_random { dice.below(2) } else { i / period % 2 };
        [sign, -sign][half] * (Q - dice.below(spread) as i16)
    };
    (0..degree).map(coefficient).collect()
}

#[test]
fn products_match_the_schoolbook() {
    let mut dice = Dice::new(0);
    for ring in [&RING_512, &RING_1024] {
        for round in 0..24 {
            let degree = ring.degree();
            let a = if round < 4 { dice.polynomial(degree, Q) } else { extreme(&mut dice, degree) };
            let b = extreme(&mut dice, degree);
            let expected = model::multiply(&a, &b);
            on_every_backend!(|simd| {
                let (a, b) = (transform(simd, ring, &a), transform(simd, ring, &b));
                assert_eq!(multiply(simd, ring, &a, &b), expected);
                for (x, y) in [(1, 1), (1, -1), (-1, -1)] {
                    assert_eq!(
                        multiply(simd, ring, &stretched(&a, x), &stretched(&b, y)),
                        expected
                    );
                }
            });
        }
    }
}

#[test]
fn extreme_inputs_overflow_no_layer() {
    for ring in [&RING_512, &RING_1024] {
        let mut dice = Dice::new(1);
        let inputs: Vec<_> = (0..1000).map(|_| extreme(&mut dice, ring.degree())).collect();
        on_every_backend!(|simd| {
            let one = transform(simd, ring, &[1]);
            for a in &inputs {
                let back = multiply(simd, ring, &transform(simd, ring, a), &one);
                assert!(back.into_iter().eq(a.iter().map(|&a| modulo_q(a))));
            }
        });
    }
}

#[test]
fn every_residue_has_its_inverse() {
    let one = [vec![1], vec![0; 511]].concat();
    let values: Vec<_> = (-RESIDUE_BOUND..=RESIDUE_BOUND).filter(|value| value % Q != 0).collect();
    on_every_backend!(|simd| for values in values.chunks(512) {
        let mut residues = transform(simd, &RING_512, &one);
        cast_slice_mut(&mut residues)[..values.len()].copy_from_slice(values);
        assert!(Ring::is_invertible(simd, &residues));
        let mut inverse = residues.clone();
        Ring::invert(simd, &mut inverse);
        assert_eq!(multiply(simd, &RING_512, &residues, &inverse), one);
    });
}

#[test]
fn one_zero_anywhere_leaves_no_inverse() {
    on_every_backend!(|simd| for position in 0..1024 {
        let mut residues = transform(simd, &RING_1024, &[1]);
        cast_slice_mut(&mut residues)[position] = [0, Q, -Q][position % 3];
        assert!(!Ring::is_invertible(simd, &residues));
    });
}
