mod exact;
mod survey;

use std::{format, vec, vec::Vec};

use bytemuck::{cast_slice, cast_slice_mut};
use num_bigint::BigInt;
use serde_json::Value;

use super::{blocks, ntru_solve};
use crate::{
    Scheme, SigningKey,
    arch::{Block, Engine, SecretBuffer, Simd, dispatch, on_every_backend},
    encoding::keys::{decode_private, encode_private},
    lab::samplers::Sampler,
    ntru::Pairs,
    random::chacha::{ChaCha, Rows},
    signing::hedge::key_seed,
    testing::model::vectors,
};

const SCHEMES: [Scheme; 4] =
    [Scheme::Falcon512, Scheme::Falcon1024, Scheme::Solmae512, Scheme::Solmae1024];

/// The f, g and F (if it has one) of each record in a list of a SOLMAE file.
fn records(name: &str, list: &str) -> Vec<[Vec<i16>; 3]> {
    let file = vectors::json(&format!("solmae/{name}.json"));
    let read = |value: &Value| serde_json::from_value(value.clone()).unwrap_or_default();
    let records = file[list].as_array().unwrap();
    assert!(!records.is_empty());
    records.iter().map(|record| ["f", "g", "F"].map(|name| read(&record[name]))).collect()
}

/// Aligned room for 16-bit coefficients.
fn room(coefficients: usize) -> SecretBuffer<Block> {
    SecretBuffer::zeroed(coefficients * size_of::<i16>() / size_of::<Block>())
}

fn solve<S: Simd>(simd: S, f: &[i16], g: &[i16], big_f: &mut [i16]) -> bool {
    // The solver must not count on what its memory starts with.
    let mut memory = SecretBuffer::<Block>::zeroed(blocks(f.len()));
    cast_slice_mut(&mut memory).fill(0xa5u8);
    ntru_solve(simd, [f, g], big_f, &mut memory)
}

fn solution_on<S: Simd>(simd: S, f: &[i16], g: &[i16]) -> Option<Vec<i16>> {
    let mut big_f = room(f.len());
    solve(simd, f, g, cast_slice_mut(&mut big_f)).then(|| cast_slice(&big_f).to_vec())
}

/// The solver's answer, which all back ends must share.
fn solution(f: &[i16], g: &[i16]) -> Option<Vec<i16>> {
    let mut answers = Vec::new();
    on_every_backend!(|simd| answers.push(solution_on(simd, f, g)));
    answers.dedup();
    assert_eq!(answers.len(), 1, "the back ends differ");
    answers.remove(0)
}

fn is_odd(poly: &[i16]) -> bool {
    poly.iter().sum::<i16>() % 2 != 0
}

/// Offers `visit` the pairs that the scheme's own tests keep for this seed, until it takes one.
fn find_pair<T>(scheme: Scheme, seed: u8, mut visit: impl FnMut(&[i16], &[i16]) -> Option<T>) -> T {
    let n = scheme.degree();
    let (mut f_g, mut spectra) = (room(2 * n), SecretBuffer::zeroed(3 * n / 16));
    let f_g: &mut [i16] = cast_slice_mut(&mut f_g);
    dispatch!(Engine::active().unwrap(), |simd| {
        let mut stream = ChaCha::new(&key_seed(simd, scheme.name(), 1, &[seed; 32]), 0);
        let mut rows = Rows::new(&mut stream);
        for _ in 0..1 << 20 {
            let is_kept = match Sampler::of(scheme) {
                Sampler::Falcon(pairs) => pairs.draw(simd, &mut rows, f_g, &mut spectra),
                Sampler::Solmae(pairs) => pairs.draw(simd, &mut rows, f_g, &mut spectra),
            };
            if is_kept && let Some(found) = visit(&f_g[..n], &f_g[n..]) {
                return found;
            }
        }
    });
    panic!("no {scheme} pair was taken")
}

fn encode(scheme: Scheme, f: &[i16], g: &[i16], big_f: &[i16]) -> Vec<u8> {
    let mut key = vec![0; scheme.private_key_len()];
    encode_private(scheme.key_rules().degree, &[f, g].concat(), big_f, &mut key);
    key
}

fn is_invertible(f: &[i16]) -> bool {
    exact::resultant(f) % 12289 != BigInt::ZERO
}

fn are_coprime(f: &[i16], g: &[i16]) -> bool {
    exact::resultant(g).modinv(&exact::resultant(f)).is_some()
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn gives_the_f_of_every_known_answer() {
    for scheme in [Scheme::Falcon512, Scheme::Falcon1024] {
        let n = scheme.degree();
        let text = vectors::read(&format!("falcon/falcon{n}-KAT.rsp"));
        let keys: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("sk = ")).collect();
        assert_eq!(keys.len(), 100);
        for (count, key) in keys.iter().enumerate() {
            let (key, mut parts) = (hex::decode(key.trim()).unwrap(), room(3 * n));
            let (f_g, big_f) = cast_slice_mut(&mut parts).split_at_mut(2 * n);
            dispatch!(Engine::active().unwrap(), |simd| decode_private(
                simd,
                scheme.key_rules().degree,
                &key,
                f_g,
                big_f
            ))
            .unwrap();
            assert_eq!(solution(&f_g[..n], &f_g[n..]).as_deref(), Some(&*big_f), "{n}, {count}");
        }
    }
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn gives_the_f_of_the_solmae_authors_keys() {
    for name in ["published_512", "python_512", "python_1024", "c_core_512", "c_core_1024"] {
        // Their key generation does not force odd sums.
        for [f, g, big_f] in records(name, "keys") {
            assert_eq!(solution(&f, &g), is_odd(&f).then_some(big_f), "{name}");
        }
    }
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn solves_ill_conditioned_pairs() {
    for [mut f, mut g, _] in records("ntrusolve_hard_1024", "pairs") {
        if !is_odd(&f) {
            (f, g) = (g, f);
        }
        assert_eq!(solution(&f, &g), Some(exact::solve(&f, &g).unwrap()));
    }
}

#[test]
fn drops_pairs_whose_resultants_share_a_factor() {
    for scheme in [Scheme::Falcon512, Scheme::Solmae1024] {
        // A small common factor, as comes by chance; then the whole resultant, as f(-x) has it too.
        let [f, g] =
            find_pair(scheme, 0, |f, g| (!are_coprime(f, g)).then(|| [f, g].map(Vec::from)));
        assert_eq!(solution(&f, &g), None);
        let conjugate: Vec<_> = f.iter().zip([1, -1].iter().cycle()).map(|(c, s)| c * s).collect();
        assert_eq!(solution(&f, &conjugate), None);
    }
}

#[test]
fn keeps_an_f_that_reaches_127_and_drops_one_beyond() {
    // About one such pair in 500 has an F that large.
    let largest = |f: &[i16], g: &[i16]| {
        let mut big_f = room(f.len());
        let big_f: &mut [i16] = cast_slice_mut(&mut big_f);
        dispatch!(Engine::active().unwrap(), |simd| solve(simd, f, g, big_f));
        big_f.iter().map(|c| c.unsigned_abs()).max()
    };
    for (size, kept) in [(127, true), (128, false)] {
        find_pair(Scheme::Solmae1024, 0, |f, g| {
            (largest(f, g) == Some(size) && are_coprime(f, g)).then(|| {
                assert_eq!(solution(f, g), exact::solve(f, g));
                assert_eq!(solution(f, g).is_some(), kept);
            })
        });
    }
}

#[test]
fn ends_cleanly_on_pairs_that_no_scheme_draws() {
    for n in [512, 1024] {
        for value in [0, 1, i16::MAX, i16::MIN] {
            let mut f = vec![value; n];
            assert_eq!(solution(&f, &f), None);
            f[0] ^= 1;
            assert_eq!(solution(&f, &f), None);
        }
    }
}

#[test]
fn the_exact_solver_derives_the_same_keys() {
    for scheme in SCHEMES {
        for seed in 0..4 {
            let key = find_pair(scheme, seed, |f, g| {
                let big_f = is_invertible(f).then(|| exact::solve(f, g))??;
                assert_eq!(solution(f, g).as_ref(), Some(&big_f));
                Some(encode(scheme, f, g, &big_f))
            });
            assert_eq!(key, SigningKey::from_seed(scheme, &[seed; 32]).unwrap().as_bytes());
        }
    }
}

#[test]
fn the_tower_in_integers_gives_the_same_digits() {
    use super::{integer_tower, tower};
    use crate::{memory::total, ring::fft::forward};

    fn compare<S: Simd>(simd: S, f: &[i16], g: &[i16]) {
        let (n, blocks) = (f.len(), SecretBuffer::<Block>::zeroed);
        let [mut f_hat, mut g_hat, mut expected, mut found] = [n / 16; 4].map(blocks);
        forward(simd, f, &mut f_hat);
        forward(simd, g, &mut g_hat);
        let [expected, found] =
            [&mut expected, &mut found].map(|digits| cast_slice_mut::<_, f64>(digits));
        let memory = &mut blocks(total(tower::layout(n)));
        let solvable = tower::quotient(simd, &f_hat, &g_hat, expected, memory);
        let memory = &mut blocks(total(integer_tower::layout(n)));
        assert_eq!(integer_tower::quotient(simd, [f, g], found, memory), solvable);
        assert_eq!(found, expected);
    }
    for (seed, scheme) in (0..8).zip(SCHEMES.into_iter().cycle()) {
        find_pair(scheme, seed, |f, g| {
            dispatch!(Engine::active().unwrap(), |simd| compare(simd, f, g));
            Some(())
        });
    }
}
