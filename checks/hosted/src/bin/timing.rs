//! Usage: `timing MEASUREMENTS`. The dudect test (Reparaz, Balasch and Verbauwhede) of the samplers.
//!
//! Each call gets, by a coin's toss, a fixed or a random secret input. Welch's t compares the times of
//! the two classes, whole and cropped at several quantiles. A planted leak shows the test's power.

#![forbid(unsafe_code)]

use std::{hint::black_box, process::ExitCode, time::Instant};

use chacha20::ChaCha20Rng;
use lanner::{
    Scheme::{Falcon512, Solmae512},
    lab,
    rand_core::{Rng, SeedableRng},
};

/// Chance alone gives this about once in 10^5 tests.
const THRESHOLD: f64 = 4.5;
const SAMPLES_PER_CALL: usize = 128;

#[derive(Clone, Copy)]
struct Input {
    centre: f64,
    width: f64,
    /// Fixed in the fixed class.
    secret_seed: [u8; 8],
    /// Random in both, for samplers whose number of trials is public.
    fresh_seed: [u8; 8],
}

fn draw_input(rng: &mut ChaCha20Rng, is_fixed: bool) -> Input {
    let [a, b, seed, fresh] = [(); 4].map(|()| rng.next_u64());
    let [a, b, seed] = [a, b, seed].map(|word| if is_fixed { 0 } else { word });
    let (fraction, widths) = (|word| word as f64 / u64::MAX as f64, lab::widths(Falcon512));
    Input {
        centre: 1000.0 * fraction(a),
        width: widths.start() + (widths.end() - widths.start()) * fraction(b),
        secret_seed: seed.to_le_bytes(),
        fresh_seed: fresh.to_le_bytes(),
    }
}

fn welch(times: &[(f64, bool)]) -> f64 {
    let [(mean_a, error_a), (mean_b, error_b)] = [false, true].map(|class| {
        let of_class = || times.iter().filter(move |time| time.1 == class).map(|time| time.0);
        let count = of_class().count() as f64;
        let mean = of_class().sum::<f64>() / count;
        (mean, of_class().map(|time| (time - mean).powi(2)).sum::<f64>() / (count * (count - 1.0)))
    });
    (mean_a - mean_b).abs() / (error_a + error_b).sqrt()
}

/// The largest t over the crops.
fn test<T>(measurements: usize, sampler: impl Fn(&Input) -> T) -> f64 {
    let rng = &mut ChaCha20Rng::from_seed([0; 32]);
    let classes: Vec<_> = (0..measurements).map(|_| rng.next_u32() & 1 == 0).collect();
    let inputs: Vec<_> = classes.iter().map(|&is_fixed| draw_input(rng, is_fixed)).collect();
    let time = |input| {
        let start = Instant::now();
        black_box(sampler(black_box(input)));
        start.elapsed().as_nanos() as f64
    };
    let mut times: Vec<_> = inputs.iter().map(time).zip(classes).collect();
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    let crops = [50, 75, 90, 99, 100].map(|percent| welch(&times[..measurements * percent / 100]));
    crops.into_iter().fold(0.0, f64::max)
}

fn main() -> ExitCode {
    let count = std::env::args().nth(1).unwrap().parse().unwrap();
    let integers = |scheme, input: &Input, width| {
        lab::integers(scheme, input.centre, width, &input.fresh_seed, SAMPLES_PER_CALL).unwrap()
    };
    let eta = *lab::widths(Solmae512).start();
    let results = [
        ("SamplerZ", test(count, |input| integers(Falcon512, input, input.width))),
        ("Z-sampler", test(count, |input| integers(Solmae512, input, eta))),
        ("N-sampler", test(count, |input| lab::normals(Solmae512, &input.secret_seed, 1).unwrap())),
        ("UnifCrown", test(count, |input| lab::crown(Solmae512, &input.secret_seed, 1).unwrap())),
    ];
    // A share of the work, since the noise grows with each back end's time.
    let planted = test(count, |input| {
        let start = Instant::now();
        let samples = integers(Falcon512, input, input.width);
        let stretched = start.elapsed().mul_f64(if input.centre < 1.0 { 1.02 } else { 1.0 });
        while start.elapsed() < stretched {}
        samples
    });

    print!("timing on {}: |t| is", lanner::backend().unwrap());
    results.iter().for_each(|(name, t)| print!(" {t:.1} for {name},"));
    println!(" {planted:.1} for the planted leak");
    let is_sound = results.iter().all(|&(_, t)| t < THRESHOLD) && planted > THRESHOLD;
    if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
