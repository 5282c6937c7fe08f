//! The integer samplers' exact probabilities of acceptance, found by feeding them chosen words.

use std::{println, vec::Vec};

use bytemuck::Zeroable;

use crate::{
    Scheme,
    arch::{Engine, LOW_63, Simd},
    falcon::BASE_SAMPLER,
    lab::{
        samplers::{Sampler, integers_from},
        widths,
    },
    math::tests::{Fixed, words},
    random::{
        chacha::{Batch, Entropy},
        half_gaussian::HalfGaussian,
    },
};

/// What a candidate is made from.
#[derive(Clone, Copy)]
struct Draw {
    /// The uniform value that is looked up in the table.
    index: u128,
    upward: bool,
    u: u64,
}

impl Draw {
    fn write(self, batch: &mut Batch, position: usize) {
        let (group, lane, high) = (position / 8, position % 8, (self.index >> 63) as u64);
        batch[2 * group].0[lane] = self.index as u64 & LOW_63 | u64::from(self.upward) << 63;
        batch[2 * group + 1].0[lane] = self.u;
        for (row, field) in [(14, high & 511), (15, high >> 9)] {
            let word = &mut batch[row].0[lane];
            *word = *word & !(511 << (9 * group)) | field << (9 * group);
        }
    }
}

/// Gives the same batch for ever.
struct Stuck(Batch);

impl Entropy for Stuck {
    fn next_pair<S: Simd>(&mut self, _: S, pair: &mut [Batch; 2]) {
        *pair = [self.0; 2];
    }
}

/// Candidates at 0 or 1 with the least u, which are always accepted.
fn sure_batch(proposal: &HalfGaussian, upward: bool) -> Batch {
    let mut batch = Batch::zeroed();
    (0..56)
        .for_each(|i| Draw { index: proposal.rcdt.entries[0], upward, u: 0 }.write(&mut batch, i));
    batch
}

fn proposal_of(scheme: Scheme) -> &'static HalfGaussian {
    match Sampler::of(scheme) {
        Sampler::Solmae(parameters) => parameters.base,
        Sampler::Falcon(_) => &BASE_SAMPLER,
    }
}

/// How many of the 2^64 values of u accept the candidate (k, `upward`).
fn accepting_words(scheme: Scheme, centre: f64, width: f64, k: usize, upward: bool) -> u128 {
    let (engine, proposal) = (Engine::active().unwrap(), proposal_of(scheme));
    let index = proposal.rcdt.entries.get(k).copied().unwrap_or(0);
    let mut source = Stuck(sure_batch(proposal, !upward));
    count_words(|u| {
        Draw { index, upward, u: u as u64 }.write(&mut source.0, 0);
        let z = integers_from(engine, &mut source, scheme, centre, width, 1)[0];
        (f64::from(z) > centre) == upward
    })
}

/// How many 64-bit words a test accepts, if they are the least ones.
fn count_words(mut accepts: impl FnMut(u128) -> bool) -> u128 {
    let (mut low, mut high) = (0u128, 1 << 64);
    while low < high {
        let u = (low + high) / 2;
        if accepts(u) { low = u + 1 } else { high = u }
    }
    low
}

/// The relative error of the chance `words` / 2^64, beyond an absolute 2^-63.
fn relative_error(exact: &Fixed, words: u128) -> f64 {
    (exact.distance(Fixed::fraction(words, 64)) - 2f64.powi(-63)).max(0.0) / exact.to_f64()
}

/// The binary logarithms of the relative error beyond an absolute 2^-63: the worst, and the mean
/// over the candidates as they are proposed. `skew` scales the width that the sampler is given.
fn errors(scheme: Scheme, rounds: usize, skew: f64) -> [f64; 2] {
    let (mut next, range) = (words(6), widths(scheme));
    let mut uniform = || next() as f64 * 2f64.powi(-64);
    let (&narrowest, &widest) = (range.start(), range.end());
    let base = Fixed::from((widest * 1e4).round()) / 1e4;
    let base_exponent = Fixed::from(0.5) / base.clone().square();
    let (mut worst, mut sum, mut weights) = (0f64, 0.0, 0.0);
    for round in 0..rounds {
        let edges = [0.0, 0.5, -1e-20, 1e-20, 1.0 - f64::EPSILON / 2.0, -4097.0];
        let random = (uniform() - 0.5) * [2.0, 8000.0][round % 2];
        let centre = edges.get(round / 3).copied().unwrap_or(random);
        let width = [narrowest, widest, narrowest + (widest - narrowest) * uniform()][round % 3];
        // Falcon defines a leaf by its binary64 1/sigma; SOLMAE's eta is a decimal.
        let (inverse, ccs) = match Sampler::of(scheme) {
            Sampler::Solmae(_) => (Fixed::from(1.0) / &base, 1.0.into()),
            Sampler::Falcon(_) => (width.recip().into(), Fixed::from(width.recip()) * narrowest),
        };
        for (k, upward) in
            (0..=proposal_of(scheme).rcdt.entries.len()).flat_map(|k| [(k, false), (k, true)])
        {
            let z = centre.floor() + if upward { k as f64 + 1.0 } else { -(k as f64) };
            let proposed = base_exponent.clone() * (k * k) as f64;
            let wanted = ((Fixed::from(z) - centre) * &inverse).square() * 0.5;
            let exact = ((proposed.clone() - wanted).exp() * &ccs).min(1.0.into());
            let words = accepting_words(scheme, centre, width * skew, k, upward);
            let (error, weight) = (relative_error(&exact, words), (-proposed.to_f64()).exp());
            (worst, sum, weights) = (worst.max(error), sum + weight * error, weights + weight);
        }
    }
    [worst, sum / weights].map(f64::log2)
}

fn is_precise([worst, mean]: [f64; 2]) -> bool {
    worst < -44.0 && mean < -48.0
}

fn check_precision(rounds: usize) {
    let schemes = [Scheme::Falcon512, Scheme::Falcon1024, Scheme::Solmae512, Scheme::Solmae1024];
    let all = schemes.map(|scheme| errors(scheme, rounds, 1.0));
    for (scheme, [worst, mean]) in schemes.iter().zip(all) {
        println!("{scheme}: acceptance 2^{worst:.1} at worst, 2^{mean:.1} on average");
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

/// No histogram reaches the ends of the tables, or sees one of an index's low bits.
#[test]
fn every_table_entry_divides_two_magnitudes_in_every_lane() {
    let engine = Engine::active().unwrap();
    for scheme in [Scheme::Falcon512, Scheme::Solmae512, Scheme::Solmae1024] {
        let proposal = proposal_of(scheme);
        let ends = [0, (1 << proposal.bits) - 1];
        let steps = proposal.rcdt.entries.iter().flat_map(|&entry| [entry - 1, entry]);
        let indices: Vec<_> = steps.chain(ends).collect();
        for shift in 0..indices.len() {
            let (mut batch, mut expected) = (Batch::zeroed(), Vec::new());
            for (position, &index) in indices.iter().cycle().skip(shift).take(56).enumerate() {
                Draw { index, upward: false, u: 0 }.write(&mut batch, position);
                expected
                    .push(-(proposal.rcdt.entries.iter().filter(|&&e| e > index).count() as i32));
            }
            // At the proposal's own width and an integer centre, the least u accepts them all.
            let width = *widths(scheme).end();
            assert_eq!(integers_from(engine, &mut Stuck(batch), scheme, 0.0, width, 56), expected);
        }
    }
}
