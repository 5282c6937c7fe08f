//! The few statistical tests that the others are built from.

use std::{format, println, string::String, vec, vec::Vec};

/// Why a sample is not believed, if it is not.
pub type Verdict = Result<(), String>;

/// Deviations that chance passes once in 26 million tries. Seeds are fixed, but a change to a
/// sampler draws anew.
const LIMIT: f64 = 5.5;

/// Checks a statistic that should be a standard normal.
pub fn plausible(what: &str, score: f64) -> Verdict {
    if score.abs() < LIMIT { Ok(()) } else { Err(format!("{what}: {score:.1} deviations off")) }
}

/// Asserts that a measured figure is a published one, within the sampling error of both.
#[track_caller]
pub fn assert_figure(what: &str, measured: f64, published: f64, error: f64) {
    println!("{what}: {measured:.5} (published {published:.5})");
    plausible(what, (measured - published) / error).unwrap();
}

/// Asserts that a planted bug was caught.
#[track_caller]
pub fn assert_caught(bug: &str, verdict: Verdict) {
    println!("{bug}: caught by {}", verdict.expect_err(bug));
}

/// A chi-square statistic as a standard normal, after Wilson and Hilferty.
pub fn chi_square_score(statistic: f64, freedom: usize) -> f64 {
    let variance = 2.0 / (9 * freedom) as f64;
    ((statistic / freedom as f64).cbrt() - 1.0 + variance) / variance.sqrt()
}

/// The chance that chi-square is at most `x`, for an even number of degrees of freedom.
pub fn chi_square_below(x: f64, freedom: usize) -> f64 {
    let mut log_term = -0.5 * x;
    let poisson_terms = (1..=freedom / 2).map(|k| {
        let term = log_term.exp();
        log_term += (0.5 * x / k as f64).ln();
        term
    });
    1.0 - poisson_terms.sum::<f64>()
}

/// Checks independent standard normals: each alone, their mean and their spread.
pub fn check_scores(what: &str, scores: impl Iterator<Item = f64>) -> Verdict {
    let scores: Vec<_> = scores.collect();
    let (sum, squares) = (scores.iter().sum::<f64>(), scores.iter().map(|z| z * z).sum());
    plausible(&format!("{what}, on average"), sum / (scores.len() as f64).sqrt())?;
    plausible(&format!("{what}, together"), chi_square_score(squares, scores.len()))?;
    scores.iter().try_for_each(|&score| plausible(&format!("{what}, one alone"), score))
}

/// Pearson's test of cells against their weights. Neighbours are pooled until 20 are expected.
pub fn check_cells(what: &str, cells: impl Iterator<Item = usize>, weights: &[f64]) -> Verdict {
    let mut counts = vec![0.0; weights.len()];
    for cell in cells {
        *counts.get_mut(cell).ok_or_else(|| format!("{what}: a value out of range"))? += 1.0;
    }
    let scale = counts.iter().sum::<f64>() / weights.iter().sum::<f64>();
    let (mut pools, mut left) = (vec![(0.0, 0.0)], counts.iter().sum::<f64>());
    for (count, weight) in counts.iter().zip(weights) {
        let (seen, expected) = pools.last_mut().unwrap();
        (*seen, *expected) = (*seen + count, *expected + scale * weight);
        left -= scale * weight;
        if *expected >= 20.0 && left >= 20.0 {
            pools.push((0.0, 0.0));
        }
    }
    let statistic = pools.iter().map(|(seen, expected)| (seen - expected).powi(2) / expected).sum();
    plausible(what, chi_square_score(statistic, pools.len() - 1))
}

/// Checks independent discrete Gaussians: their histogram, mean, variance and serial correlation.
pub fn check_gaussian(values: &[impl Copy + Into<f64>], centre: f64, width: f64) -> Verdict {
    let (low, count) = ((centre - 12.0 * width).floor(), values.len() as f64);
    let weight = |cell| (-0.5 * ((low + f64::from(cell) - centre) / width).powi(2)).exp();
    let weights: Vec<_> = (0..(24.0 * width) as u32 + 2).map(weight).collect();
    check_cells("histogram", values.iter().map(|&z| (z.into() - low) as isize as usize), &weights)?;

    let normals: Vec<_> = values.iter().map(|&z| (z.into() - centre) / width).collect();
    plausible("mean", normals.iter().sum::<f64>() / count.sqrt())?;
    plausible("variance", chi_square_score(normals.iter().map(|x| x * x).sum(), values.len()))?;
    // Neighbours, and the strides of a vector, a batch and the polynomials.
    [1, 2, 8, 56, 64, 512, 1024].into_iter().try_for_each(|lag| {
        let products: f64 = normals.iter().zip(&normals[lag..]).map(|(x, y)| x * y).sum();
        plausible(&format!("correlation at {lag}"), products / count.sqrt())
    })
}

pub fn mean_and_deviation(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let values: Vec<_> = values.collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    [mean, (squares / values.len() as f64).sqrt()]
}
