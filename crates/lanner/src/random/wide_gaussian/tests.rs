//! Each integer's exact probability, found by feeding the sampler chosen words, and the bits that
//! each trial reads.

use core::{array::from_fn, ops::Range};
use std::{println, vec, vec::Vec};

use super::{PICK_BITS, SLACK, WHOLE_BITS, WideGaussian};
use crate::{
    Family, Scheme,
    arch::{Engine, Simd, Vector, dispatch, kernel, on_every_backend},
    few_time::Profile,
    math::tests::Fixed,
    random::chacha::{ChaCha, Rows},
};

fn samplers() -> impl Iterator<Item = &'static WideGaussian> {
    let online = Scheme::ALL.into_iter().filter(|scheme| scheme.family() == Family::Online);
    online.map(|scheme| Profile::of(scheme).mask)
}

/// The integers and verdicts of [`WideGaussian::trials`].
fn trials(sampler: &WideGaussian, words: [[u64; 8]; 3]) -> [[i16; 16]; 2] {
    fn run<S: Simd>(simd: S, sampler: &WideGaussian, words: [[u64; 8]; 3]) -> [[i16; 16]; 2] {
        kernel!(simd, { sampler.trials::<S>(bytemuck::cast(words)) })
    }
    dispatch!(Engine::active().unwrap(), |simd| run(simd, sampler, words))
}

/// One trial's integer and verdict. `uniform` has 64 bits of fraction.
fn trial(sampler: &WideGaussian, negative: bool, uniform: u128, pick: u32) -> (i32, bool) {
    let choice = u32::from(negative) << 31 | ((uniform >> 64) as u32) << PICK_BITS | pick;
    let [values, verdicts] = trials(sampler, [[choice.into(); 8], [uniform as u64; 8], [0; 8]]);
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
        let magnitude = |pick| trial(sampler, false, u128::from(whole) << 64, pick).0;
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
    let [first, mut high] = [step.wholes.start, step.wholes.end].map(|w| u128::from(w) << 64);
    let mut low = first;
    while low < high {
        let middle = (low + high) / 2;
        let (value, accepted) = trial(sampler, z < 0, middle, pick);
        assert_eq!(value, z);
        if accepted { low = middle + 1 } else { high = middle }
    }
    low - first
}

/// The binary logarithms of the relative error in an integer's probability, beyond one of the 2^84
/// uniform numbers: the worst, and the mean over the Gaussian of `deviation`.
fn errors(sampler: &WideGaussian, deviation: u16) -> [f64; 2] {
    let (mut worst, mut sum, mut weights) = (0f64, 0.0, 0.0);
    for step in staircase(sampler) {
        let height = f64::from(sampler.scale) * step.magnitudes.len() as f64;
        for z in step.magnitudes.clone().flat_map(|magnitude| [magnitude, -magnitude - 1]) {
            let weight = ((Fixed::from(f64::from(z)) / f64::from(deviation)).square() * -0.5).exp();
            let exact = weight.clone() * height;
            let excess =
                exact.distance(Fixed::fraction(accepting(sampler, &step, z), 64)) - 2f64.powi(-64);
            let error = if excess > 0.0 { excess / exact.to_f64() } else { 0.0 };
            worst = worst.max(error);
            (sum, weights) = (sum + weight.to_f64() * error, weights + weight.to_f64());
        }
    }
    [worst, sum / weights].map(f64::log2)
}

fn is_precise([worst, mean]: [f64; 2]) -> bool {
    worst < -51.0 && mean < -53.0
}

#[test]
fn every_integer_has_its_own_probability() {
    for sampler in samplers() {
        let [worst, mean] = errors(sampler, sampler.deviation);
        println!("masks of {}: 2^{worst:.1} at worst, 2^{mean:.1} on average", sampler.deviation);
        assert!(is_precise([worst, mean]));

        // The tail ends for want of uniform bits, not of stairs, and only past 11 deviations.
        let (last, deviation) = (staircase(sampler).pop().unwrap(), i32::from(sampler.deviation));
        assert_ne!(accepting(sampler, &last, 11 * deviation), 0);
        assert_eq!(accepting(sampler, &last, last.magnitudes.end - 1), 0);
    }
}

#[test]
fn planted_bugs_are_caught() {
    let right = WideGaussian::new(161);
    assert!(!is_precise(errors(&WideGaussian::new(162), 161)));

    let mut too_low = right;
    too_low.steps[4] -= 1 << PICK_BITS;
    assert!(!is_precise(errors(&too_low, 161)), "a step whose area is one too small");

    let exponent = [right.exponent[0], right.exponent[1] * (1.0 + 2f64.powi(-23))];
    let rounded = WideGaussian { exponent, ..right };
    assert!(!is_precise(errors(&rounded, 161)), "an exponent that is wrong in its last bits");
}

/// No histogram would notice: a fraction decides only a few trials in a million.
#[test]
fn each_trial_reads_its_own_fraction() {
    let (sampler, z) = (&WideGaussian::new(161), 50);
    let undecided = (accepting(sampler, &staircase(sampler)[0], z) >> 64) as u64;
    let choice = undecided << PICK_BITS | z as u64;
    for position in 0..16 {
        let mut words = [[choice << 32 | choice; 8], [u64::MAX; 8], [u64::MAX; 8]];
        words[1 + position / 8][position % 8] = 0;
        assert_eq!(
            trials(sampler, words),
            [[z as i16; 16], from_fn(|i| -i16::from(i == position))]
        );
    }
}

/// The sampler by its definition, one trial at a time, each from bits of its own.
fn model<S: Simd>(simd: S, sampler: &WideGaussian, rows: &mut Rows, count: usize) -> Vec<i16> {
    let (steps, mut values) = (staircase(sampler), Vec::new());
    while values.len() < count {
        for [choices, fractions @ ..] in from_fn::<[_; 3], 2, _>(|_| from_fn(|_| rows.next(simd))) {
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

/// Statistics would miss bits that are used twice, far apart.
#[test]
fn each_bit_is_used_once() {
    // Enough for each row of fractions to decide some trials.
    const COUNT: usize = 1 << 21;
    for sampler in samplers() {
        let stream = || ChaCha::new(&[3; 32], 0);
        let expected = dispatch!(Engine::active().unwrap(), |simd| {
            model(simd, sampler, &mut Rows::new(&mut stream()), COUNT)
        });
        on_every_backend!(|simd| {
            let mut values = vec![0; COUNT + SLACK];
            sampler.fill(simd, &mut Rows::new(&mut stream()), &mut values);
            assert!(values[..COUNT] == expected);
        });
    }
}
