//! Falcon's official signatures and sampler traces, reproduced by the production signer.

pub(crate) mod reference;
mod replay;

use std::{format, string::String, vec::Vec};

use hex::encode_upper;
use reference::{Drbg, Trial, uniform_from};
use replay::{Outcome, Trials};
use sha2::{Digest, Sha256};

use crate::{
    Form, Scheme, SigningKey,
    arch::{Simd, on_every_backend},
    falcon::Key,
    forms,
    ntru::Workspace,
    prepared::{Expanded, PrivateKey},
    testing::model::{
        self,
        vectors::{self, KnownAnswer},
    },
};

/// The one record whose first attempt is too long to pad. We always retry then, as the padded
/// set does.
const TOO_LONG: (Scheme, usize) = (Scheme::Falcon1024, 82);

fn load<S: Simd>(simd: S, scheme: Scheme, key: &[u8]) -> PrivateKey {
    Workspace::with(scheme.key_rules().degree, |work| {
        PrivateKey::load(simd, scheme, &[], key, work).unwrap().0
    })
}

fn view(key: &PrivateKey) -> Key<'_> {
    let Expanded::Falcon(key) = key.expanded() else { panic!("not a Falcon key") };
    key
}

/// Signs as the reference does with a seed of 56 bytes for each attempt, which must all be needed.
fn reproduce<S: Simd>(
    simd: S,
    key: &PrivateKey,
    [salt, message, seeds]: [&[u8]; 3],
    form: Form,
) -> Outcome {
    let key = &view(key);
    let point = model::hash_to_point(&[salt, message].concat(), key.rules.n());
    let trials = replay::record(simd, key, &point, seeds);
    let outcome = replay::sign(simd, key, salt.try_into().unwrap(), &point, &trials, form);
    assert_eq!(outcome.attempts.len(), seeds.len() / 56);
    outcome
}

fn answer<S: Simd>(simd: S, scheme: Scheme, count: usize, record: &KnownAnswer) -> Outcome {
    let mut drbg = Drbg::new(&record.seed);
    let [_key_seed, salt, seed] = [48, 40, 48].map(|length| drbg.request(length));
    let seeds = model::shake256(&seed, if (scheme, count) == TOO_LONG { 2 * 56 } else { 56 });
    let key = load(simd, scheme, &record.private_key);
    reproduce(simd, &key, [&salt, &record.message, &seeds], Form::Compressed)
}

/// A record of the padded set, as the text that its published digest covers.
fn padded_record(count: usize, record: &KnownAnswer, padded: &[u8]) -> String {
    let signed = [padded, &record.message].concat();
    let (mlen, smlen) = (record.message.len(), signed.len());
    let [seed, msg, pk, sk, sm] =
        [&record.seed, &record.message, &record.public_key, &record.private_key, &signed]
            .map(encode_upper);
    format!(
        "count = {count}\nseed = {seed}\nmlen = {mlen}\nmsg = {msg}\npk = {pk}\nsk = {sk}\n\
         smlen = {smlen}\nsm = {sm}\n"
    )
}

fn check_known_answers(scheme: Scheme, padded_digest: &str) {
    let records = vectors::known_answers(scheme.degree());
    on_every_backend!(|simd| {
        let mut padded_set = Vec::new();
        for (count, record) in records.iter().enumerate() {
            let signature = answer(simd, scheme, count, record).signature;
            let signed = forms::to_nist(scheme, &signature, &record.message).unwrap();
            assert_eq!(signed == record.signed_message, (scheme, count) != TOO_LONG, "{count}");
            let padded = forms::convert(scheme, &signature, Form::Padded).unwrap();
            padded_set.push(padded_record(count, record, &padded));
        }
        assert_eq!(hex::encode(Sha256::digest(padded_set.join("\n"))), padded_digest);
    });
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn known_answers_of_degree_512() {
    let digest = "362ecc0537ca1fe25143fb7ccb04de8ee7703469d13ebcf311ab124a5c374a65";
    check_known_answers(Scheme::Falcon512, digest);
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn known_answers_of_degree_1024() {
    let digest = "907a4931ddc2ce8360478a45f1bffededd6a04015b00233ecd851a62ecba06c1";
    check_known_answers(Scheme::Falcon1024, digest);
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn count_82_retries_for_length_after_the_published_signature() {
    let (scheme, count) = TOO_LONG;
    let records = vectors::known_answers(1024);
    let record = &records[count];
    let (published, _) = forms::from_nist(scheme, &record.signed_message).unwrap();
    assert_eq!(published.len(), 1281);
    let key = SigningKey::from_bytes(scheme, &record.private_key).unwrap();
    on_every_backend!(|simd| {
        let Outcome { signature, attempts, .. } = answer(simd, scheme, count, record);
        assert_eq!(model::signature(&signature[1..41], &attempts[0]), published);
        assert_eq!(model::signature(&published[1..41], &attempts[1]), signature);
        key.verifying_key().verify(&record.message, &signature).unwrap();
    });
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn padded_signatures_of_the_reference() {
    let records = vectors::json("falcon/sign-all-degrees.json");
    for (logn, scheme) in [(9, Scheme::Falcon512), (10, Scheme::Falcon1024)] {
        let records: Vec<_> =
            vectors::list(&records).iter().filter(|r| r["logn"] == logn).collect();
        assert_eq!(records.len(), 6);
        on_every_backend!(|simd| for record in &records {
            let key = load(simd, scheme, &vectors::private_key(record));
            let [salt, message, signature] =
                ["salt", "msg", "sig"].map(|name| vectors::bytes(&record[name]));
            let seeds: Vec<_> =
                vectors::list(&record["prng_seeds"]).iter().flat_map(vectors::bytes).collect();
            assert_eq!(
                reproduce(simd, &key, [&salt, &message, &seeds], Form::Padded).signature,
                signature
            );
        });
    }
}

/// The text between the first `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: char) -> &'a str {
    text.split_once(start).unwrap().1.split(end).next().unwrap()
}

/// A trace prints each number again in decimal, with enough digits to fix every bit.
fn bits_of(call: &str, name: &str) -> u64 {
    between(between(call, name, '\n'), "(", ')').parse::<f64>().unwrap().to_bits()
}

fn trial_of(round: &str) -> Trial {
    let random = round.split("random byte: 0x").skip(1);
    let bytes: Vec<_> = random.map(|text| u8::from_str_radix(&text[..2], 16).unwrap()).collect();
    let index = u128::from_str_radix(&round[..18], 16).unwrap();
    Trial { index, is_upward: bytes[0] & 1 == 1, uniform: uniform_from(&bytes[1..]) }
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn centres_and_widths_of_the_official_traces_to_the_last_bit() {
    for scheme in [Scheme::Falcon512, Scheme::Falcon1024] {
        let name = format!("falcon/test-vector-sampler-falcon{}.txt", scheme.degree());
        let text = vectors::read(&name);
        let [f, g, big_f, point, s2] =
            ["f", "g", "F", "hashed message", "signature vector"].map(|name| {
                let numbers = between(&text, &format!("\n{name} ="), '\n').split_whitespace();
                numbers.map(|number| number.parse().unwrap()).collect::<Vec<i16>>()
            });
        let calls: Vec<_> = text.split("SamplerZ:").skip(1).collect();
        assert_eq!(calls.len(), 2 * scheme.degree());
        let mut trials = Trials::default();
        for (i, call) in calls.iter().enumerate() {
            trials[i % 2].extend(call.split("BaseSampler: u = 0x").skip(1).map(trial_of));
        }

        on_every_backend!(|simd| {
            let key = load(simd, scheme, &model::private_key(&f, &g, &big_f));
            let outcome = replay::sign(simd, &view(&key), &[0; 40], &point, &trials, Form::Padded);
            let widths: Vec<_> = view(&key).tree.inverse_widths().collect();
            for (i, call) in calls.iter().enumerate() {
                assert_eq!(outcome.centres[i].to_bits(), bits_of(call, "mu "), "call {i}");
                assert_eq!(widths[i / 2].to_bits(), bits_of(call, "1/sigma"), "call {i}");
            }
            assert_eq!(outcome.attempts, std::slice::from_ref(&s2));
        });
    }
}
