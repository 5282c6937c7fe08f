//! The floating-point values that the published digests cover. For Lanner's own checks.

use alloc::{vec, vec::Vec};

use super::{ALGORAND_1024, Attempts, keygen::derive, sampler_z::SamplerZ};
use crate::{
    arch::{Complex, Real, SecretBuffer, Simd, kernel},
    encoding::keys::private_key_len,
    falcon::{self, Leaf},
    ntru::Workspace,
    random::{point::hash_to_point, shake::Shake256},
    ring::Degree,
    signing::Attempts as _,
};

/// The private key of a seed, and each quotient in the solving of the pair that it came from.
pub(crate) fn quotients<S: Simd>(simd: S, degree: Degree, seed: &[u8]) -> (Vec<u8>, Vec<f64>) {
    let (mut key, mut all) = (vec![0; private_key_len(degree)], Vec::new());
    let mut observe = |quotient: &[f64]| {
        // A solving starts at degree 2 and only ever doubles it.
        if quotient.len() == 2 && all.last().is_some_and(|&(len, _)| len > 2) {
            all.clear();
        }
        all.extend(quotient.iter().map(|&value| (quotient.len(), value)));
    };
    Workspace::with(degree, |work| derive(simd, degree, seed, &mut key, work, &mut observe))
        .expect("no key was found");
    (key, all.into_iter().map(|(_, value)| value).collect())
}

/// The centre and then 1/sigma of each call of SamplerZ in a first attempt.
pub(crate) fn centres<S: Simd>(simd: S, key: &[u8], message: &[u8]) -> Vec<f64> {
    let (parameters, rules) = (&ALGORAND_1024, ALGORAND_1024.rules);
    let memory = &mut SecretBuffer::zeroed(falcon::Key::blocks(rules.n()));
    let mut stream = parameters.stream(simd, key);
    stream.absorb(simd, message);
    Workspace::with(rules.degree, |work| {
        falcon::Key::expand(simd, parameters.falcon, key, memory, work).expect("a bad key");
        hash_to_point(
            simd,
            &mut Shake256::of(simd, &[&parameters.salt(), message]).finish(),
            work.c,
        );
        let key = &falcon::Key::view(rules, memory);
        let seed = Attempts::new(key, parameters.falcon, &stream, &mut 0).next_seed(simd);
        let sampler_z = Recorder(SamplerZ::new(&seed, parameters.falcon.sigma_min), Vec::new());
        let mut attempt = falcon::Attempts { key, sampler_z };
        attempt.sample(simd, work);
        attempt.sampler_z.1
    })
}

struct Recorder(SamplerZ, Vec<f64>);

impl<S: Simd> falcon::SamplerZ<S> for Recorder {
    #[inline(never)]
    fn sample<V: Real>(&mut self, simd: S, mu: Complex<V>, leaf: Leaf) -> Complex<V> {
        self.1
            .extend([mu.re, mu.im].into_iter().flat_map(|mu| [mu.lanes()[0], leaf.inverse_sigma]));
        kernel!(simd, { self.0.sample(simd, mu, leaf) })
    }
}
