//! Running the production signer on the reference's random values.
//!
//! How many bytes the reference reads depends on its centres. So a first pass samples with the
//! model and notes each trial, and a second hands those trials to our sampler as its entropy.

use std::{slice, vec::Vec};

use bytemuck::Zeroable;

use super::reference::{Generator, Trial};
use crate::{
    Form,
    arch::{Complex, LOW_63, Real, Simd, Vector},
    falcon::{Tree, sampler::Leaves},
    ntru::Workspace,
    random::{
        candidates::{Candidates, ROLLING, Row, Width},
        chacha::{Batch, Entropy},
        half_gaussian::{GROUPS, Proposal},
    },
    signing::{PrivateKey, Sampler},
    verification::Salt,
};

/// The trials for the real parts of the leaves, and those for the imaginary parts.
pub type Trials = [Vec<Trial>; 2];

/// What the production signer did.
pub struct Outcome {
    pub signature: Vec<u8>,
    /// The half that each attempt would have sent.
    pub attempts: Vec<Vec<i16>>,
    pub centres: Vec<f64>,
}

pub fn tree(key: &PrivateKey) -> &Tree {
    let Sampler::Falcon(tree) = &key.sampler else { panic!("not a Falcon key") };
    tree
}

fn attempt<S: Simd>(simd: S, key: &PrivateKey, leaves: &mut impl Leaves<S>, work: &mut Workspace) {
    key.trapdoor.preimage(simd, work, true, &mut |half, t, room| {
        tree(key).sample(simd, half, t, room, leaves);
    });
}

/// Leaves that a function samples. With one type for both passes the tree's walk is compiled once.
struct By<'a, S: Simd>(&'a mut dyn FnMut(Complex<S::Real>, Width) -> Complex<S::Real>);

impl<S: Simd> Leaves<S> for By<'_, S> {
    fn sample<V: Real>(&mut self, _: S, centre: Complex<V>, width: Width) -> Complex<V> {
        let [re, im] = [centre.re, centre.im].map(|part| {
            assert!(part.lanes().iter().all(|&lane| lane == part.lanes()[0]));
            S::Real::splat(part.lanes()[0])
        });
        let Complex { re, im } = self.0(Complex { re, im }, width);
        Complex { re: V::splat(re.lanes()[0]), im: V::splat(im.lanes()[0]) }
    }
}

/// The trials that the reference makes in one attempt for each of these 56-byte seeds.
pub fn record<S: Simd>(simd: S, key: &PrivateKey, point: &[i16], seeds: &[u8]) -> Trials {
    let sigma_min = if point.len() == 512 { 1.2778336969128337 } else { 1.298280334344292 };
    let mut trials = Trials::default();
    for seed in seeds.chunks(56) {
        let (mut generator, mut widths) = (Generator::new(seed), tree(key).inverse_widths());
        let mut model = |centre: Complex<S::Real>, _| {
            let width = widths.next().unwrap();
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
        Workspace::with(point.len(), |work| {
            work.point[..point.len()].copy_from_slice(point);
            attempt(simd, key, &mut By(&mut model), work);
        });
    }
    trials
}

/// Trials in the layout that [`Proposal::propose`] reads. After the last come zeros.
struct Recorded<'a>(slice::Iter<'a, Trial>);

impl Entropy for Recorded<'_> {
    fn next_pair<S: Simd>(&mut self, _: S, pair: &mut [Batch; 2]) {
        *pair = Zeroable::zeroed();
        for (i, trial) in self.0.by_ref().take(16 * GROUPS).enumerate() {
            let (batch, group, lane) = (&mut pair[i / 8 / GROUPS], i / 8 % GROUPS, i % 8);
            batch[2 * group].0[lane] =
                u64::from(trial.is_upward) << 63 | trial.index as u64 & LOW_63;
            batch[2 * group + 1].0[lane] = trial.uniform;
            batch[14].0[lane] |= ((trial.index >> 63) as u64) << (9 * group);
        }
    }
}

/// Signs a point with the production tree, sampler and retry loop.
pub fn sign<S: Simd>(
    simd: S,
    key: &PrivateKey,
    salt: &Salt,
    point: &[i16],
    trials: &Trials,
    form: Form,
) -> Outcome {
    let [mut re, mut im] = trials.each_ref().map(|trials| Recorded(trials.iter()));
    let [low, high] = &mut [[Row::zeroed(); ROLLING]; 2];
    let mut streams = [(&mut re, low), (&mut im, high)]
        .map(|(entropy, buffer)| Candidates::new(Proposal::Falcon, entropy, buffer));
    let (mut attempts, mut centres) = (Vec::new(), Vec::new());
    let mut leaves = |centre: Complex<S::Real>, width| {
        centres.extend([centre.re.lanes()[0], centre.im.lanes()[0]]);
        Leaves::sample(&mut streams, simd, centre, width)
    };
    let signature = Workspace::with(point.len(), |work| {
        work.point[..point.len()].copy_from_slice(point);
        key.envelope(salt, form).fill(simd, work, &mut |work| {
            attempt(simd, key, &mut By(&mut leaves), work);
            attempts.push(work.half.to_vec());
            true
        })
    });
    Outcome { signature: signature.unwrap(), attempts, centres }
}
