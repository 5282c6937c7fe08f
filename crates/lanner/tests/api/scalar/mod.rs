//! A plain signer for Falcon and SOLMAE: scalar, with libm, the exponential test and one candidate
//! at a time. It shares no code with the library, and must give the very same signatures.
//!
//! Its last bits differ from the library's. They decide a signature only in the rare case
//! that a centre is an integer, which none of these meets.

mod draws;
mod fourier;
mod samplers;

use draws::Stream;
use fourier::{Complex, fft, integers, slotwise};
use lanner::{Family, Form, Scheme, SigningKey};
use rand_core::TryRng;
use samplers::Basis;

use crate::{
    model::{self, Q, Stuck, hash_to_point, shake256},
    support::{key_of, on_every_backend, plain_keys},
};

fn decode(private_key: &[u8], n: usize) -> Basis {
    let mut bits =
        private_key[1..].iter().flat_map(|byte| (0..8).rev().map(move |i| byte >> i & 1));
    let small = if n == 512 { 6 } else { 5 };
    let [f, g, big_f] = [small, small, 8].map(|width| {
        let field = |_| {
            let top = -i32::from(bits.next().unwrap());
            bits.by_ref().take(width - 1).fold(top, |value, bit| 2 * value + i32::from(bit))
        };
        fft(&(0..n).map(field).collect::<Vec<_>>())
    });
    let big_g = slotwise(&f, |i| (g[i] * big_f[i] + Complex::from(Q as f64)).over(f[i]));
    Basis { big_g: fft(&integers(&big_g)), f, g, big_f }
}

/// Why an attempt was dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Retry {
    Norm,
    Length,
}

/// The padded signature that these 40 random bytes give, and the attempts before it.
fn sign(
    scheme: Scheme,
    private_key: &[u8],
    random: &[u8],
    message: &[u8],
) -> (Vec<u8>, Vec<Retry>) {
    let (n, beta_squared, length) = match scheme {
        Scheme::Falcon512 => (512, 34_034_726, 666),
        Scheme::Falcon1024 => (1024, 70_265_242, 1280),
        Scheme::Solmae512 => (512, 33_870_790, 666),
        _ => (1024, 134_150_669, 1375),
    };
    let hash = |parts: &[&[u8]], length| shake256(&parts.concat(), length);
    let digest = hash(&[b"lanner-signer-v3", scheme.name().as_bytes(), &[0], private_key], 32);
    let salt = hash(&[&digest, b"salt   ", random], 40);
    let seed = hash(&[&digest, b"sampler", random, &hash(&[&salt, message], 56)], 32);
    let mut streams = [0, 1].map(|number| Stream::new(&seed, number));

    let basis = decode(private_key, n);
    let c = fft(&hash_to_point(&[&salt, message].concat(), n));
    let is_solmae = scheme.family() == Family::Solmae;
    let sample = if is_solmae { samplers::solmae } else { samplers::falcon };
    let mut retries = Vec::new();
    loop {
        let [z0, z1] = sample(&basis, &c, &mut streams);
        let sign = if is_solmae { -1.0 } else { 1.0 };
        let sent = slotwise(&c, |i| (z0[i] * basis.f[i] + z1[i] * basis.big_f[i]).scale(sign));
        let other = slotwise(&c, |i| c[i] - (z0[i] * basis.g[i] + z1[i] * basis.big_g[i]));
        let [sent, other] = [sent, other].map(|half| integers(&half));
        let signature = model::signature(&salt, &sent);
        if sent.iter().chain(&other).map(|&x| i64::from(x).pow(2)).sum::<i64>() > beta_squared {
            retries.push(Retry::Norm);
        } else if signature.len() > length {
            retries.push(Retry::Length);
        } else {
            return (model::resized(&signature, length), retries);
        }
    }
}

/// Signs here, in the library and by a presignature, from the bytes of a stuck source. Gives the
/// retries.
fn compare(key: &SigningKey, source: u64, message: &[u8]) -> Vec<Retry> {
    let mut random = [0; 40];
    Stuck(source).try_fill_bytes(&mut random).unwrap();
    let (expected, retries) = sign(key.scheme(), key.as_bytes(), &random, message);
    on_every_backend(|| {
        let signer = key.signer_with_rng(&mut Stuck(source)).unwrap();
        let signature = signer.chain(message).finish_as(Form::Padded).unwrap();
        assert!(signature == expected, "{} with source {source}", key.scheme());
        let mut presignature = key.presign_with_rng(&mut Stuck(source)).unwrap();
        let presigned = presignature.sign(message).unwrap();
        assert!(model::resized(&presigned, expected.len()) == expected);
    });
    retries
}

#[test]
fn the_plain_signer_gives_the_librarys_signatures() {
    for key in plain_keys() {
        for round in 0..12 {
            let key = SigningKey::from_seed(key.scheme(), &[round % 3; 32]).unwrap();
            compare(&key, round.into(), &vec![round; 37 * usize::from(round)]);
        }
    }
}

/// These sources were found by search: Falcon-512 seldom retries.
#[test]
fn it_retries_where_the_library_does() {
    for (scheme, source, retries) in [
        (Scheme::Falcon512, 406_245, &[Retry::Norm][..]),
        (Scheme::Falcon1024, 1673, &[Retry::Length]),
        (Scheme::Solmae512, 7469, &[Retry::Norm, Retry::Norm]),
        (Scheme::Solmae512, 32_077, &[Retry::Length]),
        (Scheme::Solmae1024, 16, &[Retry::Norm]),
    ] {
        assert_eq!(compare(key_of(scheme), source, b"again"), retries, "{scheme}");
    }
}
