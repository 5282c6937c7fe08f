//! The specification's NTRUSolve on big integers.
//!
//! It is the oracle for the real solver, and shares neither code nor method with it.

use std::{vec, vec::Vec};

use num_bigint::BigInt;

type Poly = Vec<BigInt>;

/// The reduced F, if the resultants are coprime and neither F nor G passes 127.
pub(super) fn solve(f: &[i16], g: &[i16]) -> Option<Vec<i16>> {
    let narrow = |poly: Poly| -> Option<Vec<i16>> {
        poly.iter().map(|c| i16::try_from(c).ok().filter(|c| (-127..=127).contains(c))).collect()
    };
    let [big_f, big_g] = ntru_solve(&widen(f), &widen(g))?.map(narrow);
    big_g.and(big_f)
}

/// The resultant with x^n + 1. It is a multiple of q just when f has no inverse modulo q.
pub(super) fn resultant(f: &[i16]) -> BigInt {
    (0..f.len().ilog2()).fold(widen(f), |norm, _| field_norm(&norm)).remove(0)
}

fn ntru_solve(f: &[BigInt], g: &[BigInt]) -> Option<[Poly; 2]> {
    if let ([f], [g]) = (f, g) {
        let big_f = -12289 * g.modinv(f)?;
        let big_g = (12289 + g * &big_f) / f;
        return Some([vec![big_f], vec![big_g]]);
    }
    let [below_f, below_g] = ntru_solve(&field_norm(f), &field_norm(g))?;
    let (big_f, big_g) = (lift(&below_f, g), lift(&below_g, f));

    // Babai's round-off in one step, with the quotient right to 128 bits after the point.
    let inner = |a, b| add(&multiply(a, &adjoint(f)), &multiply(b, &adjoint(g)));
    let numerator = inner(&big_f, &big_g);
    let shift = growth(&numerator) + 128;
    let k = round(multiply(&numerator, &reciprocal(&inner(f, g), shift)), shift);
    let minus_k: Poly = k.into_iter().map(|c| -c).collect();
    Some([add(&big_f, &multiply(&minus_k, f)), add(&big_g, &multiply(&minus_k, g))])
}

/// 2^shift / d, each coefficient to within 1.
fn reciprocal(d: &[BigInt], shift: u64) -> Poly {
    if let [d] = d {
        return vec![(BigInt::from(1) << shift) / d];
    }
    let guard = growth(d);
    round(lift(&reciprocal(&field_norm(d), shift + guard), d), guard)
}

fn widen(poly: &[i16]) -> Poly {
    poly.iter().map(|&c| c.into()).collect()
}

/// A product with `poly` makes coefficients less than 2^(growth - 1) times larger.
fn growth(poly: &[BigInt]) -> u64 {
    poly.iter().map(BigInt::bits).max().unwrap() + u64::from(poly.len().ilog2()) + 1
}

/// Each coefficient over 2^shift, to the nearest integer.
fn round(poly: Poly, shift: u64) -> Poly {
    poly.into_iter().map(|c| ((c >> (shift - 1)) + 1) >> 1).collect()
}

fn add(a: &[BigInt], b: &[BigInt]) -> Poly {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

/// a(1/x).
fn adjoint(a: &[BigInt]) -> Poly {
    [a[0].clone()].into_iter().chain(a[1..].iter().rev().map(|c| -c)).collect()
}

/// a(-x).
fn conjugate(a: &[BigInt]) -> Poly {
    a.iter().enumerate().map(|(i, c)| if i % 2 == 0 { c.clone() } else { -c }).collect()
}

fn field_norm(a: &[BigInt]) -> Poly {
    multiply(a, &conjugate(a)).into_iter().step_by(2).collect()
}

/// below(x^2) a(-x).
fn lift(below: &[BigInt], a: &[BigInt]) -> Poly {
    let spread: Poly = below.iter().flat_map(|c| [c.clone(), BigInt::ZERO]).collect();
    multiply(&spread, &conjugate(a))
}

/// a b modulo x^n + 1, as one product of integers: the values at a large power of two.
fn multiply(a: &[BigInt], b: &[BigInt]) -> Poly {
    fn evaluate(poly: &[BigInt], width: u64) -> BigInt {
        match poly.split_at(poly.len() / 2) {
            ([], only) => only[0].clone(),
            (low, high) => {
                evaluate(low, width) + (evaluate(high, width) << (width * low.len() as u64))
            }
        }
    }
    fn digits(value: BigInt, len: u64, width: u64) -> Poly {
        if len == 1 {
            return vec![value];
        }
        let shift = width * len / 2;
        let high = round(vec![value.clone()], shift).remove(0);
        let mut all = digits(value - (&high << shift), len / 2, width);
        all.extend(digits(high, len / 2, width));
        all
    }
    let (n, width) = (a.len(), growth(a) + growth(b));
    let full = digits(evaluate(a, width) * evaluate(b, width), 2 * n as u64, width);
    full[..n].iter().zip(&full[n..]).map(|(low, high)| low - high).collect()
}
