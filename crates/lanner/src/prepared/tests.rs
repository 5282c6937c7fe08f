//! Each reason for which a signer tries again, forced and seen to apply.

use std::{vec, vec::Vec};

use bytemuck::zeroed_vec;
use rand_core::TryRng;

use super::{Expanded, Group, PrivateKey};
use crate::{
    Error, Family, Form, Result, Scheme, SigningKey,
    arch::{Engine, Simd, dispatch, on_every_backend},
    batch::{self, Threads},
    falcon::{self, TwoStreams, abreast_blocks},
    forms,
    lab::specimen::{basis_of, with_attempts},
    ntru::Workspace,
    random::{
        chacha::{ChaCha, Seed},
        point::hash_to_point,
        shake::Shake256,
    },
    signing::{self, Attempts, Envelope, Retries},
    solmae,
    testing::{
        Retry,
        model::{self, Stuck, modulo_q, resized, with_squared_norm},
        reasons_to_retry,
    },
};

const SCHEMES: [Scheme; 4] =
    [Scheme::Falcon512, Scheme::Falcon1024, Scheme::Solmae512, Scheme::Solmae1024];
const SALT: [u8; 40] = [7; 40];

fn key_of(scheme: Scheme) -> SigningKey {
    SigningKey::from_seed(scheme, &[0; 32]).unwrap()
}

/// An s2, and the point for which s1 is `other`.
fn candidate(key: &SigningKey, sent: Vec<i16>, other: &[i16]) -> [Vec<i16>; 2] {
    let product = model::multiply(&sent, &forms::public_coefficients(key.verifying_key()).unwrap());
    let sign = if key.scheme().family() == Family::Solmae { -1 } else { 1 };
    let point = other.iter().zip(product).map(|(other, product)| modulo_q(other + sign * product));
    [sent, point.collect()]
}

/// Offers the candidates in turn and round again. Gives the result, and how many were tried.
fn offer<S: Simd>(
    simd: S,
    key: &PrivateKey,
    candidates: &[&[Vec<i16>; 2]],
) -> (Result<Vec<u8>>, usize) {
    struct Offered<'a>(&'a [&'a [Vec<i16>; 2]], &'a mut usize);
    impl<S: Simd> Attempts<S> for Offered<'_> {
        fn sample(&mut self, _: S, work: &mut Workspace) -> bool {
            let [s2, c] = self.0[*self.1 % self.0.len()];
            work.s2.copy_from_slice(s2);
            work.c[..c.len()].copy_from_slice(c);
            *self.1 += 1;
            true
        }
    }
    let (mut tried, rules, h) = (0, key.scheme().key_rules(), basis_of(key).h);
    let envelope =
        Envelope { rules, h, salt: &SALT, retries: Retries::round_3(rules), form: Form::Padded };
    let result = Workspace::with(rules.degree, |work| {
        let hash = &mut Shake256::new().finish();
        signing::sign(simd, &envelope, hash, work, |_| Offered(candidates, &mut tried))
            .map(<[u8]>::to_vec)
    });
    (result, tried)
}

#[test]
fn a_candidate_at_each_limit_is_released_and_one_past_it_is_not() {
    for scheme in SCHEMES {
        let (key, degree, length) = (key_of(scheme), scheme.degree(), scheme.signature_len());
        let zeros = vec![0; degree];
        let of_norm = |norm: u64| {
            candidate(&key, vec![1; degree], &with_squared_norm(degree, 1, norm - degree as u64))
        };
        // Each 128 of magnitude takes one more bit.
        let of_bits = |bits: usize| {
            let sent = (0..degree).map(|i| 128 * ((bits + i) / degree - 9) as i16);
            candidate(&key, sent.collect(), &zeros)
        };
        let of_peak = |peak: i16| candidate(&key, [&[peak], &zeros[1..]].concat(), &zeros);
        let (bound, bits) = (scheme.key_rules().beta_squared, 8 * (length - 41));
        let pairs = [
            [of_norm(bound), of_norm(bound + 1)],
            [of_bits(bits), of_bits(bits + 1)],
            [of_peak(-2047), of_peak(-2048)],
            [of_peak(2047), candidate(&key, vec![i16::MIN; degree], &zeros)],
        ];
        on_every_backend!(|simd| for [good, bad] in &pairs {
            let expected = resized(&model::signature(&SALT, &good[0]), length);
            assert_eq!(offer(simd, &key.private, &[bad, bad, good]), (Ok(expected), 3));
            assert_eq!(offer(simd, &key.private, &[bad]).0, Err(Error::TooManyAttempts));
        });
    }
}

/// The s2 of the next attempts on `work.c`.
fn samples<S: Simd>(
    simd: S,
    attempts: &mut dyn Attempts<S>,
    count: usize,
    work: &mut Workspace,
) -> Vec<Vec<i16>> {
    let next = |_| {
        attempts.sample(simd, work);
        work.s2.to_vec()
    };
    (0..count).map(next).collect()
}

/// [`samples`] from a seed.
fn attempts<S: Simd>(
    simd: S,
    key: &PrivateKey,
    seed: &Seed,
    count: usize,
    work: &mut Workspace,
) -> Vec<Vec<i16>> {
    with_attempts(key, seed, |attempts| samples(simd, attempts, count, work))
}

/// [`attempts`], with the first drawn ahead.
fn attempts_ahead<S: Simd>(
    simd: S,
    key: &PrivateKey,
    seed: &Seed,
    count: usize,
    work: &mut Workspace,
) -> Vec<Vec<i16>> {
    let (n, mut generators) = (key.scheme().degree(), ChaCha::two(seed));
    match &key.expanded() {
        Expanded::Falcon(key) => {
            let memory = &mut zeroed_vec(TwoStreams::ahead_blocks(n));
            TwoStreams::draw_ahead(simd, &mut generators, memory);
            let sampler_z = TwoStreams::resume(generators, memory);
            samples(simd, &mut falcon::Attempts { key, sampler_z }, count, work)
        }
        Expanded::Solmae(key) => {
            let memory = &mut zeroed_vec(solmae::Attempts::ahead_blocks(n));
            solmae::Attempts::draw_ahead(simd, key.parameters, &mut generators, memory);
            samples(simd, &mut solmae::Attempts::resume(key, generators, memory), count, work)
        }
        _ => unreachable!(),
    }
}

/// If this randomness fails at first for this reason alone, the signature of its second attempt.
fn after_retry<S: Simd>(
    simd: S,
    key: &PrivateKey,
    rng: &mut Stuck,
    message: &[u8],
    reason: Retry,
) -> Option<Vec<u8>> {
    let mut randomness = [0; 40];
    let Ok(()) = rng.try_fill_bytes(&mut randomness);
    let salt = key.salt(simd, &randomness);
    Workspace::with(key.scheme().key_rules().degree, |work| {
        let point =
            hash_to_point(simd, &mut Shake256::of(simd, &[&salt, message]).finish(), work.c);
        let seed = key.hedge.seed(simd, &randomness, &point);
        let first = &attempts(simd, key, &seed, 1, work)[0];
        (reasons_to_retry(simd, key.scheme().key_rules(), basis_of(key).h, work.c, first)
            == [reason])
        .then(|| model::signature(&salt, &attempts(simd, key, &seed, 2, work)[1]))
    })
}

/// The other pairs of scheme and reason are too rare to search for.
#[test]
fn a_stream_or_batch_that_needs_a_retry_gets_the_second_attempt_with_the_same_salt() {
    let message = [0xab; 200];
    for (scheme, reason) in [
        (Scheme::Falcon1024, Retry::Length),
        (Scheme::Solmae512, Retry::Length),
        (Scheme::Solmae512, Retry::Norm),
        (Scheme::Solmae1024, Retry::Norm),
    ] {
        let key = key_of(scheme);
        let found = (0..200_000).map(Stuck).find_map(|mut rng| {
            let signature = dispatch!(Engine::active().unwrap(), |simd| {
                after_retry(simd, &key.private, &mut rng, &message, reason)
            });
            Some((rng, signature?))
        });
        let (mut rng, second) = found.expect("no attempt fails");

        let mut signer = key.signer_with_rng(&mut rng).unwrap();
        message.chunks(33).for_each(|piece| signer.update(piece));
        let signature = signer.finish_as(Form::Padded).unwrap();
        assert_eq!(signature, resized(&second, scheme.signature_len()));
        key.verifying_key().verify(&message, &signature).unwrap();

        let batch = batch::sign_with_rng(&mut rng, Form::Padded, &key, &[message; 8], Threads::ONE);
        assert_eq!(batch.unwrap(), vec![signature; 8]);
    }
}

/// What is drawn ahead covers less than two attempts, so the later ones find it run dry.
#[test]
fn draws_made_ahead_give_the_same_samples_even_when_they_run_dry() {
    for scheme in SCHEMES {
        let (key, degree) = (key_of(scheme).private, scheme.degree());
        let point = model::hash_to_point(b"point", degree);
        on_every_backend!(|simd| for seed in (0..4).map(|byte| [byte; 32]) {
            Workspace::with(scheme.key_rules().degree, |work| {
                work.c[..degree].copy_from_slice(&point);
                let ahead = attempts_ahead(simd, &key, &seed, 4, work);
                assert_eq!(ahead, attempts(simd, &key, &seed, 4, work));
                assert!((1..4).all(|i| !ahead[..i].contains(&ahead[i])));
            });
        });
    }
}

/// A batch would hide a broken walk, by signing each message again on its own.
#[test]
fn walking_abreast_gives_each_signature_its_own_first_attempt() {
    for scheme in [Scheme::Falcon512, Scheme::Falcon1024] {
        let (key, degree) = (key_of(scheme).private, scheme.degree());
        let Expanded::Falcon(falcon) = key.expanded() else { unreachable!() };
        let mut memory = zeroed_vec(8 * Workspace::blocks(degree));
        let mut room = zeroed_vec(abreast_blocks(degree));
        on_every_backend!(|simd| for count in [8, 5] {
            let seeds = core::array::from_fn(|lane| [(count + lane) as u8; 32]);
            let mut works: Vec<_> = (memory.chunks_mut(Workspace::blocks(degree)).take(count))
                .map(|memory| Workspace::over(memory, degree))
                .collect();
            for (work, seed) in works.iter_mut().zip(&seeds) {
                work.c[..degree].copy_from_slice(&model::hash_to_point(seed, degree));
            }
            falcon.sample_abreast(simd, &mut works, &seeds, &mut room);
            for (work, seed) in works.iter_mut().zip(&seeds) {
                assert_eq!(work.s2.to_vec(), attempts(simd, &key, seed, 1, work)[0]);
            }
        });
    }
}

#[test]
fn the_samplers_seed_depends_on_the_key_the_randomness_and_the_point() {
    let keys = [Scheme::Falcon512, Scheme::Solmae512].map(key_of);
    let seeds = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)].map(|(key, randomness, point)| {
        let hedge = &keys[key].private.hedge;
        dispatch!(Engine::active().unwrap(), |simd| hedge.seed(simd, &[randomness; _], &[point; _]))
    });
    assert!(!seeds[1..].contains(&seeds[0]));
}

#[test]
fn an_online_schemes_long_term_key_never_signs_a_batch() {
    for scheme in crate::testing::RANDOMISED {
        let (key, is_online) = (key_of(scheme), scheme.family() == Family::Online);
        assert_eq!(Group::new(&key.private).is_none(), is_online);
        if is_online {
            // Straight to a whole group, which the batch's own choice of runs never asks for.
            let group = &mut [const { Vec::new() }; Group::LEN];
            let randomness = [[0; 40]; Group::LEN];
            batch::sign_run(&key, Form::Padded, &randomness, &|_| b"message", group).unwrap();
            group.iter().for_each(|it| key.verifying_key().verify(b"message", it).unwrap());
        }
    }
}
