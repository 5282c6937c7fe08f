//! The elementary functions and the normals, against the processor and high-precision arithmetic.

mod fixed;

use std::{println, vec::Vec};

use chacha20::ChaCha20Rng;
pub(crate) use fixed::Fixed;
use rand_core::{Rng, SeedableRng};

use super::*;
use crate::{
    arch::{Simd, kernel, on_every_backend},
    random::normal::box_muller,
};

/// Uniform words from a fixed seed.
pub(crate) fn words(seed: u64) -> impl FnMut() -> u64 {
    let mut rng = ChaCha20Rng::seed_from_u64(seed);
    move || rng.next_u64()
}

#[derive(Clone, Copy)]
enum Function {
    Reciprocal,
    SquareRoot,
    Logarithm,
    Exp2,
    Fraction,
    Phase,
    Normals,
}

fn evaluate_on<S: Simd>(simd: S, function: Function, inputs: &[[u64; 3]]) -> Vec<[u64; 2]> {
    let mut outputs = Vec::new();
    for chunk in inputs.chunks(8) {
        let lanes = |i: usize| core::array::from_fn(|lane| chunk[lane % chunk.len()][i]);
        let words = [0, 1, 2].map(|i| S::U64::load(&lanes(i) as &[u64; 8]));
        let Complex { re, im } = kernel!(simd, {
            let x = S::F64::from_bits(words[0]);
            match function {
                Function::Reciprocal => Complex::real(reciprocal(x)),
                Function::SquareRoot => Complex::real(square_root(x)),
                Function::Logarithm => Complex::real(logarithm(x)),
                Function::Exp2 => Complex::real(exp2(x, S::F64::from_bits(words[1]))),
                Function::Fraction => {
                    Complex { re: unit_fraction(words[0], 0.0), im: unit_fraction(words[0], 0.5) }
                }
                Function::Phase => uniform_phase(words[0]),
                Function::Normals => box_muller::<S::F64>(words, 1.0),
            }
        });
        outputs.extend((0..chunk.len()).map(|i| [re.lanes()[i], im.lanes()[i]].map(f64::to_bits)));
    }
    outputs
}

/// The function's values, on which all back ends must agree.
fn evaluate(function: Function, inputs: &[[u64; 3]]) -> Vec<[f64; 2]> {
    let mut all = Vec::new();
    on_every_backend!(|simd| all.push(evaluate_on(simd, function, inputs)));
    assert!(all.iter().all(|outputs| *outputs == all[0]));
    all[0].iter().map(|bits| bits.map(f64::from_bits)).collect()
}

fn graph(function: Function, words: impl IntoIterator<Item = u64>) -> Vec<(u64, [f64; 2])> {
    let inputs: Vec<_> = words.into_iter().map(|word| [word, 0, 0]).collect();
    inputs.iter().map(|input| input[0]).zip(evaluate(function, &inputs)).collect()
}

fn around(x: f64, places: u64) -> impl Iterator<Item = u64> {
    x.to_bits() - places..=x.to_bits() + places
}

/// Compares with the processor, at random, around every power of two, and where the result is
/// nearest to a tie: around `inverse` of a value half way between two binary64 numbers.
fn check_rounding(function: Function, exact: fn(f64) -> f64, inverse: fn(Fixed) -> Fixed) {
    let mut next = words(1);
    let mut inputs: Vec<_> = [1.0, 2.0, 3.0].into_iter().flat_map(|x| around(x, 5000)).collect();
    inputs.extend((-1020..=1020).flat_map(|exponent| around(2f64.powi(exponent), 2)));
    inputs.extend((0..400_000).map(|_| next() & MANTISSA | (3 + next() % 2040) << 52));
    for _ in 0..20_000 {
        let tie = Fixed::fraction((next() >> 10 | 1 << 53 | 1).into(), 53);
        inputs.extend(around(inverse(tie).to_f64(), 1));
    }
    for (bits, [value, _]) in graph(function, inputs) {
        assert_eq!(value, exact(f64::from_bits(bits)), "at {bits:#x}");
    }
}

#[test]
fn the_reciprocal_is_correctly_rounded() {
    check_rounding(Function::Reciprocal, f64::recip, |y| Fixed::from(1.0) / y);
}

#[test]
fn the_square_root_is_correctly_rounded() {
    check_rounding(Function::SquareRoot, f64::sqrt, Fixed::square);
    assert!((2f64.powi(-512)..=2f64.powi(-511)).contains(&square_root(0.0)));
}

#[test]
fn fractions_are_rounded_once() {
    let mut next = words(2);
    let edges = (0..64).flat_map(|bit| [1 << bit, (1 << bit) - 1, u64::MAX << bit]);
    for (word, values) in
        graph(Function::Fraction, edges.chain((0..9999).map(|i| next() >> (i % 64))))
    {
        let halves = [0, 1].map(|odd| 2 * u128::from(word) + odd);
        assert_eq!(values, halves.map(|halves| halves as f64 * 2f64.powi(-65)));
    }
}

fn check_logarithm(count: usize) {
    let mut next = words(3);
    let edges = [FRAC_1_SQRT_2, 1.0, 2.0 * FRAC_1_SQRT_2].into_iter().flat_map(|x| around(x, 200));
    // Every other argument is near one; the rest reach the least u of the normals.
    let random = (0..count).map(|i| next() & MANTISSA | (1023 - next() % [2, 130][i % 2]) << 52);
    let mut worst = 0f64;
    for (bits, [value, _]) in graph(Function::Logarithm, edges.chain(random)) {
        let x = f64::from_bits(bits);
        worst = worst.max(Fixed::from(x).ln().distance(value) / (1.0 + value.abs()));
        // The normals take the root of its negative.
        assert!(x > 1.0 || value <= 0.0);
    }
    println!("logarithm: 2^{:.1} (1 + |ln x|)", worst.log2());
    assert!(worst < 2f64.powi(-51));
}

fn check_exp2(count: usize) {
    let (mut next, ln_2) = (words(7), Fixed::from(2.0).ln());
    let mut within = |limit: f64| next() as i64 as f64 * 2f64.powi(-63) * limit;
    let edges = [-999.5, -0.5, 0.5, 1.0, 999.5].into_iter().flat_map(|x| around(x, 20));
    let random: Vec<_> = (0..count).map(|i| within([1.0, 1000.0][i % 2]).to_bits()).collect();
    let inputs: Vec<_> =
        edges.chain(random).map(|x| [x, within(2f64.powi(-16)).to_bits(), 0]).collect();
    let mut worst = 0f64;
    for (input, [value, _]) in inputs.iter().zip(evaluate(Function::Exp2, &inputs)) {
        let [x, correction, _] = input.map(f64::from_bits);
        // Fixed point cannot hold the whole range, so both sides are scaled into [1, 2].
        let exact = ((Fixed::from(x) - x.floor() + correction) * &ln_2).exp();
        worst = worst.max(exact.distance(value * 2f64.powi(-x.floor() as i32)) / exact.to_f64());
    }
    println!("exp2: 2^{:.1}", worst.log2());
    assert!(worst < 2f64.powi(-51));
}

/// The point of the unit circle that a word stands for.
fn exact_phase(word: u64, pi: &Fixed) -> [Fixed; 2] {
    let share = Fixed::fraction((2 * (word & MANTISSA) + 1).into(), 53) - 0.5;
    let mut point = (share * pi * 0.5).cos_sin();
    point.rotate_left((word >> 62 & 1) as usize);
    point.map(|part| if word >> 63 == 1 { -part } else { part })
}

fn check_phases(count: usize) {
    let (mut next, pi) = (words(4), Fixed::pi());
    let edges = (0..4).flat_map(|top| [0, 1 << 51, (1 << 51) - 1, MANTISSA].map(|m| top << 62 | m));
    let mut worst = 0f64;
    for (word, parts) in graph(Function::Phase, edges.chain((0..count).map(|_| next()))) {
        for (exact, part) in exact_phase(word, &pi).iter().zip(parts) {
            worst = worst.max(exact.distance(part));
        }
    }
    println!("phase: 2^{:.1}", worst.log2());
    assert!(worst < 2f64.powi(-51));
}

/// The density of a pair of normals is exp(-r^2 / 2), so an absolute error in r^2 / 2 is a relative
/// error in that density: the measure by which the integer samplers are judged too.
fn check_normals(count: usize) {
    let (mut next, pi) = (words(5), Fixed::pi());
    let mut inputs: Vec<_> = (0..count).map(|_| [next(), next(), next()]).collect();
    for i in 0..count {
        let tail = (u128::from(next()) << 64 | u128::from(next())) >> (i % 128);
        let u = if i % 7 == 0 { !tail } else { tail };
        inputs.push([(u >> 64) as u64, u as u64, next()]);
    }
    inputs.extend([[0; 3], [u64::MAX; 3]]);

    let (mut density, mut angle, mut value) = (Vec::new(), 0f64, Vec::new());
    for (&[high, low, word], [x, y]) in inputs.iter().zip(evaluate(Function::Normals, &inputs)) {
        let u = Fixed::fraction(high.into(), 64) + Fixed::fraction(2 * u128::from(low) + 1, 129);
        let (energy, [cosine, sine]) = (-u.ln(), exact_phase(word, &pi));
        density.push(energy.distance((Fixed::from(x).square() + Fixed::from(y).square()) * 0.5));
        if x.hypot(y) > 1e-30 {
            angle = angle.max((cosine.clone() * y).distance(sine * x) / x.hypot(y));
            value.push(((energy * 2.0).sqrt() * cosine).distance(x));
        }
    }
    let mean = |errors: &[f64]| errors[..count].iter().sum::<f64>() / count as f64;
    let worst = |least_high: u64| {
        let errors = inputs.iter().zip(&density).filter(|(input, _)| input[0] >= least_high);
        errors.map(|(_, &error)| error).fold(0.0, f64::max)
    };
    // Falcon's sampler owes nothing to events rarer than 2^-63.
    let [body, tail, average, angle, value] =
        [worst(2), worst(0), mean(&density), angle, mean(&value)].map(f64::log2);
    println!("density: 2^{body:.1} at worst, 2^{tail:.1} in the tail, 2^{average:.1} on average");
    println!("angle: 2^{angle:.1} at worst; value: 2^{value:.1} on average");
    assert!(body < -44.0 && tail < -43.0 && average < -48.0 && angle < -50.5 && value < -52.0);
}

#[test]
fn the_logarithm_is_as_precise_as_stated() {
    check_logarithm(12_000);
}

#[test]
fn exp2_is_as_precise_as_stated() {
    check_exp2(12_000);
}

#[test]
fn phases_are_as_precise_as_stated() {
    check_phases(12_000);
}

#[test]
fn normals_are_as_precise_as_falcons_sampler_must_be() {
    check_normals(6000);
}

#[test]
#[ignore = "takes minutes"]
fn the_stated_precision_holds_at_many_arguments() {
    check_logarithm(500_000);
    check_exp2(500_000);
    check_phases(500_000);
    check_normals(250_000);
}
