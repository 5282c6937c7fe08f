//! Each integer's exact probability, found by feeding the sampler chosen words, and the bits that
//! each trial reads.

use core::{array::from_fn, ops::Range};
use std::{println, vec, vec::Vec};

use bytemuck::cast;

use super::{PICK_BITS, SLACK, WHOLE_BITS, WideGaussian};
use crate::{
    Family, Scheme,
    arch::{Engine, Simd, Vector, dispatch, kernel, on_every_backend},
    math::tests::Fixed,
    random::chacha::{ChaCha, Rows},
};

fn samplers() -> impl Iterator<Item = &'static WideGaussian> {
    let online = Scheme::ALL.into_iter().filter(|scheme| scheme.family() == Family::Online);
    online.map(|scheme| scheme.profile().unwrap().mask)
}

/// The bits after the point in a trial's uniform number.
const FRACTION: u32 = 80;

/// The integers and verdicts of [`WideGaussian::trials`].
fn trials(sampler: &WideGaussian, words: [[u64; 8]; 7]) -> [[i16; 32]; 2] {
    fn run<S: Simd>(simd: S, sampler: &WideGaussian, words: [[u64; 8]; 7]) -> [[i16; 32]; 2] {
        kernel!(simd, { cast(sampler.trials::<S>(cast(words))) })
    }
    dispatch!(Engine::active().unwrap(), |simd| run(simd, sampler, words))
}

/// The rows that give all 32 trials these bits.
fn rows_of(negative: bool, uniform: u128, pick: u32) -> [[u64; 8]; 7] {
    let choice = u32::from(negative) << 31 | ((uniform >> FRACTION) as u32) << PICK_BITS | pick;
    let (choices, fraction) = (u64::from(choice) * 0x1_0000_0001, (uniform >> 16) as u64);
    let ends = u64::from(uniform as u16) * 0x1_0001_0001_0001;
    [choices, fraction, fraction, choices, fraction, fraction, ends].map(|word| [word; 8])
}

/// One trial's integer and verdict.
fn trial(sampler: &WideGaussian, negative: bool, uniform: u128, pick: u32) -> (i32, bool) {
    let [values, verdicts] = trials(sampler, rows_of(negative, uniform, pick));
    (values[0].into(), verdicts[0] != 0)
}

struct Step {
    wholes: Range<u32>,
    magnitudes: Range<i32>,
}

/// The staircase as the sampler behaves, from every whole part in turn.
fn staircase(sampler: &WideGaussian) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for whole in 0..1 << WHOLE_BITS {
        let magnitude = |pick| trial(sampler, false, u128::from(whole) << FRACTION, pick).0;
        let magnitudes = magnitude(0)..magnitude((1 << PICK_BITS) - 1) + 1;
        match steps.last_mut() {
            Some(step) if step.magnitudes == magnitudes => step.wholes.end += 1,
            last => {
                assert_eq!(magnitudes.start, last.map_or(0, |step| step.magnitudes.end));
                steps.push(Step { wholes: whole..whole + 1, magnitudes });
            }
        }
    }
    steps
}

/// How many of the uniform numbers of its step accept z, if they are the least ones.
fn accepting(sampler: &WideGaussian, step: &Step, z: i32) -> u128 {
    let pick = (z.max(-z - 1) - step.magnitudes.start) as u32;
    let [first, mut high] = [step.wholes.start, step.wholes.end].map(|w| u128::from(w) << FRACTION);
    let mut low = first;
    while low < high {
        let middle = (low + high) / 2;
        let (value, accepted) = trial(sampler, z < 0, middle, pick);
        assert_eq!(value, z);
        if accepted { low = middle + 1 } else { high = middle }
    }
    low - first
}

/// An integer's weight in the sampler, and how many uniform numbers make it up.
struct Mass {
    z: i32,
    count: u128,
    /// The count for a weight of one, over 2^[`FRACTION`].
    height: f64,
}

fn masses(sampler: &WideGaussian) -> Vec<Mass> {
    let mut masses = Vec::new();
    for step in staircase(sampler) {
        let height = f64::from(sampler.scale) * step.magnitudes.len() as f64;
        for z in step.magnitudes.clone().flat_map(|magnitude| [magnitude, -magnitude - 1]) {
            masses.push(Mass { z, count: accepting(sampler, &step, z), height });
        }
    }
    masses
}

/// Binary logarithms of how far the masses are from the Gaussian of `deviation`: the worst and the
/// mean relative error, where a count may be one short, and the Renyi divergence of order 513, less 1.
fn errors(masses: &[Mass], deviation: u16) -> [f64; 3] {
    let weight = |z| ((Fixed::from(f64::from(z)) / f64::from(deviation)).square() * -0.5).exp();
    let weights: Vec<_> = (masses.iter())
        .map(|mass| [Fixed::fraction(mass.count, FRACTION) / mass.height, weight(mass.z)])
        .collect();
    let [our_total, total] = [0, 1].map(|i| weights.iter().map(|w| w[i].clone()).sum::<Fixed>());
    let (mut worst, mut mean, mut moment) = (0f64, 0.0, Fixed::from(0.0));
    for (mass, [ours, exact]) in masses.iter().zip(weights) {
        let excess = (ours.clone() - &exact).to_f64();
        let error = excess.max(-excess - 0.5f64.powi(FRACTION as i32) / mass.height).max(0.0);
        (worst, mean) = (worst.max(error / exact.to_f64()), mean + error / total.to_f64());
        if mass.count != 0 {
            let (p, q) = (ours / &our_total, exact / &total);
            moment =
                moment + (0..9).fold(p.clone() / q, |power, _| power.square().min(1e20.into())) * p;
        }
    }
    [worst, mean, (moment - 1.0).to_f64().ln_1p() / 512.0].map(f64::log2)
}

fn is_precise([worst, mean, divergence]: [f64; 3]) -> bool {
    worst < -51.0 && mean < -53.0 && divergence < -96.0
}

#[test]
fn every_integer_has_its_own_probability() {
    for sampler in samplers() {
        let (masses, deviation) = (masses(sampler), sampler.deviation);
        let errors = errors(&masses, deviation);
        let end = masses.iter().rfind(|mass| mass.count != 0).unwrap().z.abs();
        println!("masks of {deviation}: worst, mean and divergence 2^{errors:.1?}, up to {end}");
        assert!(is_precise(errors));
        // The tail ends for want of uniform bits, not of stairs.
        assert!(end < masses.last().unwrap().z.abs() - 1);
    }
}

#[test]
fn planted_bugs_are_caught() {
    let right = WideGaussian::new(161);
    let passes = |sampler: WideGaussian| is_precise(errors(&masses(&sampler), 161));
    assert!(!passes(WideGaussian::new(162)));

    let mut too_low = right;
    too_low.steps[4] -= 1 << PICK_BITS;
    assert!(!passes(too_low), "a step whose area is one too small");

    let exponent = [right.exponent[0], right.exponent[1] * (1.0 + 2f64.powi(-23))];
    assert!(!passes(WideGaussian { exponent, ..right }), "an exponent wrong in its last bits");

    let mut rounded_up = masses(&right);
    rounded_up.iter_mut().find(|mass| mass.count == 0).unwrap().count = 1;
    let [worst, _, divergence] = errors(&rounded_up, 161);
    assert!(worst > -51.0 && divergence > -96.0, "one integer of the tail rounded up");
}

/// No histogram would notice: a fraction decides a few trials in a million, and its end next to none.
#[test]
fn each_trial_reads_its_own_fraction() {
    let sampler = &WideGaussian::new(161);
    let step = staircase(sampler).pop().unwrap();
    // So few uniform numbers accept the second z that they differ only in their ends.
    for (z, ends_decide) in [(1100, false), (1850, true)] {
        let first = u128::from(step.wholes.start) << FRACTION;
        let pick = (z - step.magnitudes.start) as u32;
        let count = accepting(sampler, &step, z);
        let [taken, refused] = [count / 2, 2 * count].map(|u| rows_of(false, first + u, pick));
        for position in 0..32 {
            let (set, half, lane) = (position / 16, position / 8 % 2, position % 8);
            let (row, bits) = match ends_decide {
                true => (6, 0xffff << (32 * half + 16 * set)),
                false => (3 * set + 1 + half, u64::MAX),
            };
            let mut words = refused;
            words[row][lane] = words[row][lane] & !bits | taken[row][lane] & bits;
            let verdicts = from_fn(|i| -i16::from(i == position));
            assert_eq!(trials(sampler, words), [[z as i16; 32], verdicts]);

            // The trials that follow all give 1.
            let (script, mut out) = ([words, rows_of(false, 0, 1)], [0; 2 + SLACK]);
            let stream = &mut ChaCha::new(&[0; 32], 0);
            let rows = &mut Rows::after(script.as_flattened(), stream);
            dispatch!(Engine::active().unwrap(), |simd| sampler.fill(simd, rows, &mut out));
            assert_eq!(out[..2], [z as i16, 1]);
        }
    }
}

/// The sampler by its definition, one trial at a time, each from bits of its own.
fn model<S: Simd>(
    simd: S,
    sampler: &WideGaussian,
    steps: &[Step],
    rows: &mut Rows,
    count: usize,
) -> Vec<i16> {
    let mut values = Vec::new();
    while values.len() < count {
        let [words @ .., _ends]: [_; 7] = from_fn(|_| rows.next(simd));
        for [choices, fractions @ ..] in words.as_chunks::<3>().0 {
            for (half, lane) in (0..16).map(|i| (i / 8, i % 8)) {
                let choice = (choices.lanes()[lane] >> (32 * half)) as u32;
                let whole = choice << 1 >> 12;
                let step = steps.iter().find(|step| step.wholes.contains(&whole)).unwrap();
                let width = step.magnitudes.len() as u32;
                let magnitude = step.magnitudes.start + (choice % width) as i32;
                let z = if choice >> 31 == 1 { -magnitude - 1 } else { magnitude };
                let fraction = fractions[half].lanes()[lane] as f64 * 2f64.powi(-64);
                let weight = (-0.5 * (f64::from(z) / f64::from(sampler.deviation)).powi(2)).exp();
                let depth = f64::from(whole - step.wholes.start) + fraction;
                if depth < f64::from(sampler.scale * width) * weight {
                    values.push(z as i16);
                }
            }
        }
    }
    values[..count].to_vec()
}

/// Statistics would miss bits that are used twice, far apart or in a mask's replacement.
#[test]
fn each_bit_is_used_once() {
    // The last is enough for each row of fractions to decide some trials.
    const COUNTS: [usize; 3] = [2048, 1024, 1 << 21];
    for sampler in samplers() {
        let (steps, stream) = (staircase(sampler), &mut ChaCha::new(&[3; 32], 0));
        let expected = dispatch!(Engine::active().unwrap(), |simd| {
            COUNTS.map(|count| model(simd, sampler, &steps, &mut Rows::new(stream), count))
        });
        on_every_backend!(|simd| {
            let stream = &mut ChaCha::new(&[3; 32], 0);
            for expected in &expected {
                let mut values = vec![0; expected.len() + SLACK];
                sampler.fill(simd, &mut Rows::new(stream), &mut values);
                assert!(values[..expected.len()] == *expected);
            }
        });
    }
}

#[test]
fn trials_one_by_one_are_those_of_the_vectors() {
    fn compare<S: crate::arch::Simd>(simd: S) {
        let (sampler, stream) = (WideGaussian::new(161), &mut ChaCha::new(&[0; 32], 0));
        let rows = &mut Rows::new(stream);
        for _ in 0..100 {
            let words = [(); 7].map(|()| rows.next(simd));
            let [found, expected] =
                [sampler.trials_one_by_one::<S>(&words), sampler.trials::<S>(words)];
            assert_eq!(bytemuck::bytes_of(&found), bytemuck::bytes_of(&expected));
        }
    }
    crate::arch::on_every_backend!(|simd| compare(simd));
}
