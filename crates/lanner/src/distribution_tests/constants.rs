//! The samplers' tables and constants, from their definitions.

use core::f64::consts::PI;
use std::{println, vec::Vec};

use super::acceptance::proposal_of;
use crate::{
    Scheme,
    falcon::{
        BASE_SAMPLER, FALCON_512, FALCON_1024,
        parameters::{LENGTH_BOUND, RCDT, SIGMA_MAX},
    },
    lab::widths,
    math::tests::Fixed,
    random::base_sampler::BaseSampler,
    solmae::{SOLMAE_512, SOLMAE_1024},
};

const Q: f64 = 12289.0;

/// exp(-k^2 / spread) for k from 0 until it is negligible.
fn weights(spread: &Fixed) -> Vec<Fixed> {
    let last = (150.0 * spread.to_f64()).sqrt() as u32;
    (0..last).map(|k| (-Fixed::from(f64::from(k * k)) / spread).exp()).collect()
}

fn total(values: &[Fixed]) -> Fixed {
    values.iter().cloned().sum()
}

#[test]
fn the_rcdt_is_its_half_gaussian_rounded_down() {
    let weights = weights(&((Fixed::from(18205.0) / 1e4).square() * 2.0));
    let mass = |weight: &Fixed| (weight.clone() / total(&weights)).floor_at(72);
    let masses: Vec<_> = weights.iter().map(mass).take_while(|&mass| mass > 0).collect();
    let tails: Vec<u128> = (1..masses.len()).map(|k| masses[k..].iter().sum()).collect();
    assert_eq!(RCDT.entries, tails);
}

/// Whether each step is above the weight of its integers at each of the scheme's widths, with room
/// for rounding. They are likeliest when the centre is nearest, k away.
fn covers(proposal: &BaseSampler, scheme: Scheme) -> bool {
    let (narrowest, widest) = widths(scheme).into_inner();
    (0..=1000).map(|i| narrowest + (widest - narrowest) * f64::from(i) / 1e3).all(|width| {
        (0..).zip(proposal.areas()).all(|(k, area)| {
            let weight = narrowest / width * (-0.5 * (f64::from(k) / width).powi(2)).exp();
            f64::from(area) * proposal.unit > weight * (1.0 + 1e-12)
        })
    })
}

#[test]
fn each_staircase_covers_its_gaussians_and_a_planted_one_does_not() {
    for scheme in [Scheme::Falcon512, Scheme::Falcon1024, Scheme::Solmae512, Scheme::Solmae1024] {
        assert!(covers(proposal_of(scheme), scheme), "{scheme}");
        let spread = (Fixed::from((widths(scheme).end() * 1e4).round()) / 1e4).square() * 2.0;
        assert_eq!(proposal_of(scheme).two_sigma_squared, spread.to_f64());
    }
    for planted in [BaseSampler::new(12_982, 18_205), BaseSampler::new(12_983, 18_204)] {
        assert!(!covers(&planted, Scheme::Falcon1024));
    }
}

#[test]
fn the_tables_of_falcons_pairs_are_their_gaussians_tails() {
    let bound = (Fixed::from(117.0) / 100.0).square() * Q;
    assert_eq!(LENGTH_BOUND, bound.to_f64());
    for (degree, table) in [(512.0, FALCON_512.tails), (1024.0, FALCON_1024.tails)] {
        let table = table.entries;
        let weights = weights(&(bound.clone() / degree));
        let tail = |i| (total(&weights[i..]) / (total(&weights) - 0.5)).floor_at(63);
        assert!(table.iter().map(|&entry| u128::from(entry)).eq((1..=table.len()).map(tail)));
    }
}

/// The deviation that smooths the integers in this many dimensions, to within 1/`inverse_epsilon`.
fn smoothing(dimensions: usize, inverse_epsilon: f64) -> f64 {
    (0.5 * ((2 * dimensions) as f64 * (1.0 + inverse_epsilon)).ln()).sqrt() / PI
}

#[test]
fn falcons_widths_and_bounds_follow_from_its_security_levels() {
    for (widths, security, reference) in [
        (&FALCON_512, 128.0, [0x3f78_b6c2_de64_c7ca, 0x3ff4_7201_bf1f_7a75]),
        (&FALCON_1024, 256.0, [0x3f78_531e_f631_1ae3, 0x3ff4_c5c1_9990_c764]),
    ] {
        let degree = widths.rules.n();
        assert_eq!([widths.inverse_sigma, widths.sigma_min].map(f64::to_bits), reference);
        let sigma_min = smoothing(2 * degree, (security * 2f64.powi(64)).sqrt());
        let sigma = 1.17 * Q.sqrt() * sigma_min;
        assert!((widths.sigma_min - sigma_min).abs() < 1e-14);
        assert!((widths.inverse_sigma * sigma - 1.0).abs() < 1e-14);
        let bound = (1.1 * sigma).powi(2) * (2 * degree) as f64;
        assert_eq!(widths.rules.beta_squared, bound as u64);
    }
    assert!((2.0 * SIGMA_MAX * SIGMA_MAX - BASE_SAMPLER.two_sigma_squared).abs() < 1e-14);
}

#[test]
fn solmaes_constants_follow_from_its_quality() {
    let assert_rounds_to = |value: f64, published: f64, place: f64| {
        assert!((value - published).abs() <= place / 2.0, "{value} is not {published}");
    };
    for (parameters, alpha, radii, slack) in [
        (&SOLMAE_512, 1.17, [101.954139, 122.495617], 1.048),
        (&SOLMAE_1024, 1.64, [100.851706, 148.546721], 1.042),
    ] {
        let degree = parameters.rules.n();
        let eta = (0.5 * parameters.base.two_sigma_squared).sqrt();
        assert_rounds_to(smoothing(degree, 2f64.powi(41)), eta, 1e-3);
        assert_rounds_to(eta * alpha * Q.sqrt(), parameters.variance.sqrt(), 1e-2);
        for (i, limit) in [Q / (alpha * alpha), Q * alpha * alpha].into_iter().enumerate() {
            assert_rounds_to(parameters.crown[i].sqrt(), radii[i], 1e-6);
            assert_rounds_to(parameters.annulus[i], limit, 1e-9);
        }
        let mean = parameters.variance * (2 * degree) as f64;
        assert_rounds_to((parameters.rules.beta_squared as f64 / mean).sqrt(), slack, 1e-4);
    }
}

/// A trial's verdict is released, so its chance must not depend on the secret centre and width.
#[test]
fn a_trial_succeeds_equally_often_at_every_centre_and_width() {
    for (scheme, expected, most) in [
        (Scheme::Falcon512, 0.6647, -44.0),
        (Scheme::Falcon1024, 0.6753, -45.0),
        (Scheme::Solmae512, 0.7673, -48.5),
        (Scheme::Solmae1024, 0.7690, -49.5),
    ] {
        let (narrowest, widest) = widths(scheme).into_inner();
        let proposed = Fixed::from(proposal_of(scheme).unit) * 2f64.powi(32);
        let chance = |centre: f64, width: f64| {
            let weight = |z| (-((Fixed::from(f64::from(z)) - centre) / width).square() * 0.5).exp();
            (-20..=20).map(weight).sum::<Fixed>() * narrowest / width / &proposed
        };
        // The sum is greatest at an integer and least half way, and evener for a greater width.
        let (high, low) = (chance(0.0, narrowest), chance(0.5, narrowest));
        assert!((&low..=&high).contains(&&chance(0.3, widest)));
        let (rate, spread) = (high.to_f64(), (high.distance(low) / high.to_f64()).log2());
        println!("{scheme}: a trial succeeds with {rate:.4}, within a factor of 1 + 2^{spread:.1}");
        assert!((rate - expected).abs() < 1e-4 && spread < most);
    }
}
