//! Running the production signer on the reference's random values.
//!
//! How many bytes the reference reads depends on its centres. So a first pass samples with the
//! model and notes each trial, and a second hands those trials to our sampler as its entropy.

use std::{slice, vec::Vec};

use bytemuck::Zeroable;

use super::reference::{Generator, Trial, base_sampler};
use crate::{
    Form,
    arch::{Block, Complex, Real, Simd, Vector},
    falcon::{Attempts, BASE_SAMPLER, Key, Leaf, SamplerZ, TwoStreams},
    ntru::Workspace,
    random::{
        base_sampler::GROUPS,
        chacha::{Batch, Entropy},
        shake::Shake256,
    },
    rules::Salt,
    signing::{self, Attempts as _},
};

/// The trials for the real parts of the leaves, and those for the imaginary parts.
pub type Trials = [Vec<Trial>; 2];

/// What the production signer did.
pub struct Outcome {
    pub signature: Vec<u8>,
    /// The s2 that each attempt would have sent.
    pub attempts: Vec<Vec<i16>>,
    pub centres: Vec<f64>,
}

/// Leaves that a function samples. With one type for both passes the tree's walk is compiled once.
struct By<'a, S: Simd>(&'a mut dyn FnMut(Complex<S::Real>, Leaf) -> Complex<S::Real>);

impl<S: Simd> SamplerZ<S> for By<'_, S> {
    fn sample<V: Real>(&mut self, _: S, centre: Complex<V>, leaf: Leaf) -> Complex<V> {
        let [re, im] = [centre.re, centre.im].map(|part| {
            assert!(part.lanes().iter().all(|&lane| lane == part.lanes()[0]));
            S::Real::splat(part.lanes()[0])
        });
        let Complex { re, im } = self.0(Complex { re, im }, leaf);
        Complex { re: V::splat(re.lanes()[0]), im: V::splat(im.lanes()[0]) }
    }
}

/// The trials that the reference makes in one attempt for each of these 56-byte seeds.
pub fn record<S: Simd>(simd: S, key: &Key, point: &[i16], seeds: &[u8]) -> Trials {
    let sigma_min = if point.len() == 512 { 1.2778336969128337 } else { 1.298280334344292 };
    let mut trials = Trials::default();
    for seed in seeds.chunks(56) {
        let mut generator = Generator::new(seed);
        let mut model = |centre: Complex<S::Real>, leaf: Leaf| {
            let width = leaf.inverse_sigma;
            let [re, im] = [(centre.re, 0), (centre.im, 1)].map(|(centre, part)| {
                S::Real::splat(generator.sample(
                    centre.lanes()[0],
                    width,
                    sigma_min,
                    &mut trials[part],
                ))
            });
            Complex { re, im }
        };
        Workspace::with(key.rules.degree, |work| {
            work.c[..point.len()].copy_from_slice(point);
            Attempts { key, sampler_z: By(&mut model) }.sample(simd, work);
        });
    }
    trials
}

/// Trials in the layout that `BaseSampler::propose` reads: the reference's u becomes a depth in the
/// step of its z0. After the last come zeros.
struct Recorded<'a>(slice::Iter<'a, Trial>);

impl Entropy for Recorded<'_> {
    fn next_pair<S: Simd>(&mut self, _: S, pair: &mut [Batch; 2]) {
        *pair = Zeroable::zeroed();
        for (i, trial) in self.0.by_ref().take(16 * GROUPS).enumerate() {
            let z0 = base_sampler(trial.index);
            let height = (-((z0 * z0) as f64) / BASE_SAMPLER.two_sigma_squared).exp();
            // Our steps are lower than the reference's, but at their top no trial passes.
            let top = (u128::from(BASE_SAMPLER.areas()[z0]) << 64) - 1;
            let depth = top.min((trial.uniform as f64 * height / BASE_SAMPLER.unit) as u128);
            let (batch, position) = (&mut pair[i / 8 / GROUPS], i % (8 * GROUPS));
            BASE_SAMPLER.plant(batch, position, (z0, trial.is_upward), depth);
        }
    }
}

/// Attempts that are noted, and whose point is given: the official traces have no message.
struct Noted<'a, A> {
    attempts: A,
    c: &'a [i16],
    samples: &'a mut Vec<Vec<i16>>,
}

impl<S: Simd, A: signing::Attempts<S>> signing::Attempts<S> for Noted<'_, A> {
    fn sample(&mut self, simd: S, work: &mut Workspace) -> bool {
        work.c[..self.c.len()].copy_from_slice(self.c);
        let passed = self.attempts.sample(simd, work);
        self.samples.push(work.s2.to_vec());
        passed
    }
}

/// Signs a point with the production tree, sampler and retry loop.
pub fn sign<S: Simd>(
    simd: S,
    key: &Key,
    salt: &Salt,
    c: &[i16],
    trials: &Trials,
    form: Form,
) -> Outcome {
    let memory = &mut [Block::zeroed(); TwoStreams::ROLLING];
    let mut streams = TwoStreams::new(trials.each_ref().map(|it| Recorded(it.iter())), memory);
    let (mut samples, mut centres) = (Vec::new(), Vec::new());
    let mut leaves = |centre: Complex<S::Real>, leaf| {
        centres.extend([centre.re.lanes()[0], centre.im.lanes()[0]]);
        streams.sample(simd, centre, leaf)
    };
    let attempts = Attempts { key, sampler_z: By(&mut leaves) };
    let attempts = Noted { attempts, c, samples: &mut samples };
    let signature = Workspace::with(key.rules.degree, |work| {
        let (envelope, hash) = (key.envelope(salt, form), &mut Shake256::new().finish());
        signing::sign(simd, &envelope, hash, work, |_| attempts).unwrap().to_vec()
    });
    Outcome { signature, attempts: samples, centres }
}
