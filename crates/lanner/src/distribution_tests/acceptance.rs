//! The integer samplers' exact probabilities of acceptance, found by feeding them chosen words.

use std::{println, vec::Vec};

use bytemuck::{Zeroable, cast_slice};

use crate::{
    Scheme,
    arch::{Engine, Simd, on_every_backend},
    falcon::BASE_SAMPLER,
    lab::{
        samplers::{Sampler, integers_from},
        widths,
    },
    math::tests::{Fixed, words},
    random::{
        base_sampler::{BaseSampler, GROUPS},
        chacha::{Batch, Entropy},
    },
};

/// Gives the same batch for ever.
struct Stuck(Batch);

impl Entropy for Stuck {
    fn next_pair<S: Simd>(&mut self, _: S, pair: &mut [Batch; 2]) {
        *pair = [self.0; 2];
    }
}

pub(super) fn proposal_of(scheme: Scheme) -> &'static BaseSampler {
    match Sampler::of(scheme) {
        Sampler::Solmae(parameters) => parameters.base,
        Sampler::Falcon(_) => &BASE_SAMPLER,
    }
}

/// How many of its step's uniform numbers accept the candidate (k, `upward`).
fn accepting_numbers(scheme: Scheme, centre: f64, width: f64, k: usize, upward: bool) -> u128 {
    let (engine, proposal) = (Engine::active().unwrap(), proposal_of(scheme));
    // The candidates after it are on the other side, and always accepted.
    let mut source = Stuck(Batch::zeroed());
    (0..8 * GROUPS).for_each(|i| proposal.plant(&mut source.0, i, (0, !upward), 0));
    let (mut low, mut high) = (0, u128::from(proposal.areas()[k]) << 64);
    while low < high {
        let depth = (low + high) / 2;
        proposal.plant(&mut source.0, 0, (k, upward), depth);
        let z = integers_from(engine, &mut source, scheme, centre, width, 1)[0];
        if (f64::from(z) > centre) == upward { low = depth + 1 } else { high = depth }
    }
    low
}

/// An area as it should be and as it is found. The relative error, beyond a shortfall of one number.
fn relative_error([exact, found]: &[Fixed; 2]) -> f64 {
    let allowance = if found < exact { 2f64.powi(-64) } else { 0.0 };
    (exact.distance(found.clone()) - allowance).max(0.0) / exact.to_f64().max(f64::MIN_POSITIVE)
}

/// The Renyi divergence of order 513, which is what Falcon's analysis uses, less 1.
fn divergence(areas: &[[Fixed; 2]]) -> f64 {
    let totals = [0, 1].map(|i| areas.iter().map(|area| area[i].clone()).sum::<Fixed>());
    let terms = areas.iter().filter(|[_, found]| found.to_f64() > 0.0).map(|[exact, found]| {
        let chance = found.clone() / &totals[1];
        ((chance.clone() * &totals[0] / exact).ln() * 512.0).exp() * chance
    });
    terms.sum::<Fixed>().ln().to_f64() / 512.0
}

/// The binary logarithms of the relative error, at worst and on average over the candidates as they
/// are proposed, and of the greatest divergence. `skew` scales the width that the sampler is given.
fn errors(scheme: Scheme, rounds: usize, skew: f64) -> [f64; 3] {
    let (mut next, range, proposal) = (words(6), widths(scheme), proposal_of(scheme));
    let mut uniform = || next() as f64 * 2f64.powi(-64);
    let (&narrowest, &widest) = (range.start(), range.end());
    let (mut worst, mut sum, mut farthest) = (0f64, 0.0, 0f64);
    for round in 0..rounds {
        let edges = [0.0, 0.5, -1e-20, 1e-20, 1.0 - f64::EPSILON / 2.0, -4097.0];
        let random = (uniform() - 0.5) * [2.0, 8000.0][round % 2];
        let centre = edges.get(round / 3).copied().unwrap_or(random);
        let width = [narrowest, widest, narrowest + (widest - narrowest) * uniform()][round % 3];
        // Falcon defines a leaf by its binary64 1/sigma; SOLMAE's eta is a decimal.
        let (inverse, ccs) = match Sampler::of(scheme) {
            Sampler::Solmae(_) => (Fixed::from(1e4) / (widest * 1e4).round(), 1.0.into()),
            Sampler::Falcon(_) => (width.recip().into(), Fixed::from(width.recip()) * narrowest),
        };
        let mut areas = Vec::new();
        for (k, step) in proposal.areas().into_iter().enumerate() {
            for upward in [false, true] {
                let z = centre.floor() + if upward { k as f64 + 1.0 } else { -(k as f64) };
                let exponent = ((Fixed::from(z) - centre) * &inverse).square() * 0.5;
                let numbers = accepting_numbers(scheme, centre, width * skew, k, upward);
                let area = [(-exponent).exp() * &ccs / proposal.unit, Fixed::fraction(numbers, 64)];
                let error = relative_error(&area);
                (worst, sum) = (worst.max(error), sum + f64::from(step) * 2f64.powi(-32) * error);
                areas.push(area);
            }
        }
        farthest = farthest.max(divergence(&areas));
    }
    [worst, sum / rounds as f64, farthest].map(f64::log2)
}

fn is_precise([worst, mean, divergence]: [f64; 3]) -> bool {
    worst < -44.0 && mean < -48.0 && divergence < -90.0
}

fn check_precision(rounds: usize) {
    let schemes = [Scheme::Falcon512, Scheme::Falcon1024, Scheme::Solmae512, Scheme::Solmae1024];
    let all = schemes.map(|scheme| errors(scheme, rounds, 1.0));
    for (scheme, [worst, mean, divergence]) in schemes.iter().zip(all) {
        println!("{scheme}: acceptance 2^{worst:.1} at worst, 2^{mean:.1} on average");
        println!("{scheme}: divergence 1 + 2^{divergence:.1}");
    }
    assert!(all.into_iter().all(is_precise));
    for (falcon, solmae) in all[..2].iter().zip(&all[2..]) {
        assert!(solmae[0] <= falcon[0] && solmae[1] <= falcon[1]);
    }
}

#[test]
fn acceptance_is_precise_and_solmaes_no_less_than_falcons() {
    check_precision(120);
}

#[test]
#[ignore = "takes minutes"]
fn acceptance_is_precise_at_many_centres() {
    check_precision(3000);
}

#[test]
fn a_width_that_is_wrong_in_its_fiftieth_bit_is_caught() {
    assert!(!is_precise(errors(Scheme::Falcon512, 24, 1.0 + 2f64.powi(-49))));
}

/// No histogram reaches the last steps, or sees where a step ends, or a depth's fraction.
#[test]
fn every_step_ends_where_the_next_begins_in_every_lane() {
    fn test<S: Simd>(simd: S, proposal: &BaseSampler) {
        // Between the ends, a depth that is all fraction, and differs from step to step.
        let ends = |(k, area)| {
            [0, (k as u128 + 1) << 57, (u128::from(area) << 64) - 1].map(|depth| (k, depth))
        };
        let numbers: Vec<_> = proposal.areas().into_iter().enumerate().flat_map(ends).collect();
        assert_eq!(proposal.areas().iter().sum::<u32>(), 1 << 31);
        for (shift, upward) in (0..numbers.len()).flat_map(|shift| [(shift, false), (shift, true)])
        {
            let planted = || numbers.iter().cycle().skip(shift).take(8 * GROUPS).enumerate();
            let (mut batch, [mut z, mut budgets]) = (Batch::zeroed(), Zeroable::zeroed());
            planted()
                .for_each(|(i, &(k, depth))| proposal.plant(&mut batch, i, (k, upward), depth));
            proposal.propose(simd, &batch, &mut z, &mut budgets);
            let [z, budgets]: [&[f64]; 2] = [cast_slice(&z), cast_slice(&budgets)];
            for (i, &(k, depth)) in planted() {
                assert_eq!(z[i], if upward { k as f64 + 1.0 } else { -(k as f64) });
                let v = (depth + 1) as f64 * 2f64.powi(-64) * proposal.unit;
                assert!((budgets[i] + v.ln()).abs() < 1e-13);
            }
        }
    }
    for scheme in [Scheme::Falcon512, Scheme::Solmae512, Scheme::Solmae1024] {
        on_every_backend!(|simd| test(simd, proposal_of(scheme)));
    }
}
