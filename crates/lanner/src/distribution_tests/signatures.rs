//! The distribution of whole Falcon and SOLMAE signatures.

use core::convert::Infallible;
use std::{format, println, vec::Vec};

use bytemuck::Zeroable;
use rand_core::{TryCryptoRng, TryRng};

use super::{
    sphere::{GramSchmidt, Observation},
    statistics::{assert_caught, assert_figure, chi_square_below, mean_and_deviation},
};
use crate::{
    Scheme,
    arch::{Aligned, Block, Complex, Real, Simd, dispatch},
    falcon::{self, Leaf, SamplerZ, TwoStreams},
    lab::{
        self, Source,
        dice::Dice,
        specimen::{Sample, Specimen},
    },
    ntru::Workspace,
    pinning::presign_repeatably,
    prepared::{Expanded, PrivateKey},
    random::{
        candidates::{Candidates, ROLLING, Width},
        chacha::{ChaCha, Seed},
    },
    signing::Attempts,
    solmae::sample::{n_sampler, peikert},
};

const COUNT: usize = 2500;
const PLAIN: [Scheme; 4] =
    [Scheme::Falcon512, Scheme::Falcon1024, Scheme::Solmae512, Scheme::Solmae1024];

fn specimen(scheme: Scheme, source: Source) -> (Specimen, Dice) {
    let mut dice = Dice::new(format!("{scheme} {source:?}").as_bytes()).unwrap();
    (Specimen::new(scheme, source, &mut dice).unwrap(), dice)
}

fn check_spherical(schemes: &[Scheme], source: Source, count: usize) {
    for &scheme in schemes {
        let (specimen, mut dice) = specimen(scheme, source);
        let seen = Observation::new(&specimen, count, || specimen.sample(&mut dice).unwrap());
        let means = seen.signatures.directions.each_ref().map(|slots| slots.iter().copied());
        println!("{scheme} {source:?}: {:.4?}", means.map(|slots| mean_and_deviation(slots)[0]));
        seen.verdict().unwrap();
    }
}

#[test]
fn signatures_are_spherical() {
    check_spherical(&crate::testing::RANDOMISED, Source::Signed, COUNT);
}

#[test]
fn presigned_signatures_are_spherical() {
    check_spherical(&PLAIN, Source::Presigned, COUNT);
}

#[test]
#[ignore = "takes minutes"]
fn many_signatures_are_spherical() {
    for source in [Source::Attempts, Source::Signed, Source::Presigned] {
        check_spherical(&PLAIN, source, 50_000);
    }
}

/// A random source that has failed.
struct Zeros;

impl TryRng for Zeros {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(0)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(0)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(0);
        Ok(())
    }
}

impl TryCryptoRng for Zeros {}

/// The hashed point keeps signatures apart, and a counter the presignatures of one loaded key.
#[test]
fn signatures_stay_spherical_when_the_random_source_is_stuck() {
    for (scheme, is_ahead) in [(Scheme::Falcon512, false), (Scheme::Solmae512, true)] {
        let (specimen, mut dice) = specimen(scheme, Source::Signed);
        let seen = Observation::new(&specimen, 1000, || {
            let signer = match is_ahead {
                true => presign_repeatably(&specimen.key, &mut Zeros).unwrap().signer(),
                false => specimen.key.signer_with_rng(&mut Zeros),
            };
            let message: [u8; 16] = dice.throw();
            let signature = signer.unwrap().chain(&message).finish().unwrap();
            let (_, solution) = specimen.lattice.open(&signature, [&[], &message]).unwrap();
            Sample { solution, mask: None }
        });
        seen.verdict().unwrap();
    }
}

#[test]
fn the_trees_leaves_are_the_gram_schmidt_lengths() {
    for scheme in [Scheme::Falcon512, Scheme::Falcon1024] {
        let (specimen, _) = specimen(scheme, Source::Signed);
        let Expanded::Falcon(falcon::Key { tree, .. }) = specimen.key.private.expanded() else {
            unreachable!()
        };
        let origin = [(); 2].map(|()| std::vec![Complex::real(0.0); scheme.degree() / 2]);
        let (_, lengths) = GramSchmidt::new(&specimen.lattice).leaves(origin);
        for (inverse, length) in tree.inverse_widths().zip(lengths.iter().rev()) {
            assert!((inverse * specimen.deviation / length.sqrt() - 1.0).abs() < 1e-11);
        }
    }
}

#[test]
fn solmae_has_the_published_variance_rejection_rate_and_lengths() {
    for (scheme, variance, rate, bytes) in [
        (Scheme::Solmae512, 30116.1316, 0.01500, [657.9, 2.2]),
        (Scheme::Solmae1024, 60329.1844, 0.00368, [1330.2, 4.6]),
    ] {
        let keys =
            [0, 1, 2, 3].map(|i| lab::signatures(scheme, Source::Attempts, &[i], 5000).unwrap());
        let (count, degree, bound) = (20_000f64, scheme.degree() as f64, keys[0].bound);
        for half in 0..2 {
            let [seen, _] = mean_and_deviation(keys.iter().map(|key| key.variances[half]));
            assert_figure("variance", seen, variance, variance * (2.0 / count / degree).sqrt());
        }
        let outputs = || keys.iter().flat_map(|key| key.squared_norms.iter().zip(&key.lengths));
        let [_, spread] = mean_and_deviation(outputs().map(|(&norm, _)| norm as f64));
        let theory = 2.0 * variance * degree.sqrt();
        assert_figure(
            "deviation of the squared norm",
            spread,
            theory,
            theory / (2.0 * count).sqrt(),
        );

        let theory = 1.0 - chi_square_below(bound as f64 / variance, 2 * scheme.degree());
        assert!((theory - rate).abs() < 1e-5);
        let kept: Vec<_> = outputs().filter(|(norm, _)| **norm <= bound).collect();
        assert_figure("rejections", 1.0 - kept.len() as f64 / count, rate, (rate / count).sqrt());
        let lengths = mean_and_deviation(kept.iter().map(|(_, length)| **length as f64));
        for (seen, published) in lengths.into_iter().zip(bytes) {
            assert_figure("bytes", seen, published, 0.02 + bytes[1] / count.sqrt());
        }
    }
}

/// A fault in a signer that is put together from the production parts.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    ReusedSeed,
    OneWidthForAllLeaves,
    WidthsHalfAPercentOff,
    OneWrongLeaf,
    CentresOffByAFiftieth,
    OneStreamForBothIntegers,
    HalfThePerturbationZeroed,
    PerturbationTwoPercentOff,
    SigmasSwapped,
    OneNoiseForBothCoordinates,
}

struct FaultyLeaves<'a> {
    streams: TwoStreams<'a>,
    bug: Bug,
    visited: usize,
}

impl<S: Simd> SamplerZ<S> for FaultyLeaves<'_> {
    fn sample<V: Real>(&mut self, simd: S, centre: Complex<V>, leaf: Leaf) -> Complex<V> {
        let width = leaf.width;
        self.visited += 1;
        let (spread, shift) = match self.bug {
            // With this one the total variance stays about right.
            Bug::OneWidthForAllLeaves => (4.44, 0.0),
            Bug::WidthsHalfAPercentOff => (0.99 * width.two_sigma_squared, 0.0),
            Bug::OneWrongLeaf if self.visited == 100 => (0.7 * width.two_sigma_squared, 0.0),
            Bug::CentresOffByAFiftieth => (width.two_sigma_squared, 0.02),
            _ => (width.two_sigma_squared, 0.0),
        };
        let centre = centre + Complex::real(V::splat(shift));
        self.streams.sample(
            simd,
            centre,
            Leaf { width: Width { two_sigma_squared: spread, ..width }, ..leaf },
        )
    }
}

fn faulty_attempt<S: Simd>(simd: S, key: &PrivateKey, seed: Seed, bug: Bug, work: &mut Workspace) {
    let seed = if bug == Bug::ReusedSeed { [0; 32] } else { seed };
    let other = u32::from(bug != Bug::OneStreamForBothIntegers);
    let [first, mut second] = [0, other].map(|stream| ChaCha::new(&seed, stream));
    let memory = &mut [Block::zeroed(); TwoStreams::ROLLING];
    match &key.expanded() {
        Expanded::Falcon(key) => {
            let streams = TwoStreams::new([first, second], memory);
            let sampler_z = FaultyLeaves { streams, bug, visited: 0 };
            falcon::Attempts { key, sampler_z }.sample(simd, work);
        }
        Expanded::Solmae(key) => {
            let candidates =
                &mut Candidates::new(key.parameters.base, first, &mut memory[..ROLLING]);
            let mut sample = |coordinate: usize, t: &mut [Block], noise: &mut [Block]| {
                if bug == Bug::OneNoiseForBothCoordinates {
                    second = ChaCha::new(&seed, 1);
                }
                n_sampler(simd, key.parameters, &mut second, noise);
                let [re, im] = match bug {
                    Bug::HalfThePerturbationZeroed => [1.0, 0.0],
                    Bug::PerturbationTwoPercentOff => [0.98; 2],
                    _ => [1.0; 2],
                };
                let scale = |row: Aligned<[f64; 8]>, factor| Aligned(row.0.map(|x| x * factor));
                noise
                    .iter_mut()
                    .for_each(|n| *n = Block { re: scale(n.re, re), im: scale(n.im, im) });
                let sigma = key.sigmas[coordinate ^ usize::from(bug == Bug::SigmasSwapped)];
                peikert(simd, sigma, t, noise, candidates);
            };
            let t = &mut work.scratch.coordinates();
            key.basis.target(simd, work.c, t);
            sample(1, t.z1, t.room);
            key.basis.adjust_t0(simd, t);
            sample(0, t.z0, t.room);
            key.basis.s2(simd, t, work.s2);
            work.s2.iter_mut().for_each(|value| *value = -*value);
        }
        _ => unreachable!(),
    }
}

fn observe(scheme: Scheme, bug: Bug) -> Observation {
    let (specimen, mut dice) = specimen(scheme, Source::Attempts);
    let (engine, key) = (dice.engine, &specimen.key.private);
    Observation::new(&specimen, COUNT, || {
        let seed = dice.throw();
        specimen.attempt(&mut dice, &mut |work| {
            dispatch!(engine, |simd| faulty_attempt(simd, key, seed, bug, work));
            None
        })
    })
}

#[test]
fn planted_bugs_in_falcons_sampler_are_caught() {
    observe(Scheme::Falcon512, Bug::None).verdict().unwrap();
    for bug in [
        Bug::ReusedSeed,
        Bug::OneWidthForAllLeaves,
        Bug::WidthsHalfAPercentOff,
        Bug::OneWrongLeaf,
        Bug::CentresOffByAFiftieth,
        Bug::OneStreamForBothIntegers,
    ] {
        assert_caught(&format!("{bug:?}"), observe(Scheme::Falcon512, bug).leaf_test());
    }
}

#[test]
fn planted_bugs_in_solmaes_sampler_are_caught() {
    observe(Scheme::Solmae512, Bug::None).verdict().unwrap();
    for (scheme, bug) in [
        (Scheme::Solmae512, Bug::HalfThePerturbationZeroed),
        (Scheme::Solmae1024, Bug::HalfThePerturbationZeroed),
        (Scheme::Solmae1024, Bug::PerturbationTwoPercentOff),
        (Scheme::Solmae512, Bug::SigmasSwapped),
    ] {
        assert_caught(&format!("{bug:?}"), observe(scheme, bug).direction_test());
    }
    for bug in [Bug::ReusedSeed, Bug::OneNoiseForBothCoordinates] {
        assert_caught(&format!("{bug:?}"), observe(Scheme::Solmae512, bug).leaf_test());
    }
}
