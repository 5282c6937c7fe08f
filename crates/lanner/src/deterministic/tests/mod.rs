//! The deterministic signer and the reference's key generation, to the last bit.

mod known_answers;
mod model;
mod sampler;

use std::{collections::BTreeSet, vec::Vec};

use model::Plant;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{ALGORAND_1024, Key, sampler_z::with_leaf, self_test, trace};
use crate::{
    Form, Scheme, SigningKey,
    arch::{SecretBuffer, Simd, on_every_backend},
    falcon, forms,
    ntru::Workspace,
    random::shake::Shake256,
    ring::Degree,
    testing::model::{
        shake256,
        vectors::{bytes, json, list},
    },
};

const SCHEME: Scheme = Scheme::AlgorandFalcon1024;

fn sha256(bytes: &[u8]) -> Value {
    hex::encode(Sha256::digest(bytes)).into()
}

/// Adding zero turns -0 into +0.
fn digest_of(values: &[f64]) -> Value {
    sha256(&values.iter().flat_map(|value| (value + 0.0).to_le_bytes()).collect::<Vec<_>>())
}

fn checksum_of(centres: &[f64]) -> u64 {
    centres.as_chunks().0.iter().fold(0, |sum, &[re, width, im, _]| with_leaf(sum, [re, im, width]))
}

/// The production signer's signature and checksum.
fn sign<S: Simd>(simd: S, key: &[u8], message: &[u8], form: Form) -> (Vec<u8>, u64) {
    let (parameters, memory) = (&ALGORAND_1024, &mut SecretBuffer::zeroed(self_test::BLOCKS));
    let hash = &mut Shake256::of(simd, &[&parameters.salt(), message]).finish();
    let (mut stream, mut checksum) = (parameters.stream(simd, key), 0);
    stream.absorb(simd, message);
    Workspace::with(Degree::N1024, |work| {
        falcon::Key::expand(simd, parameters.falcon, key, memory, work).unwrap();
        let key = Key::view(parameters, memory);
        (key.sign(simd, hash, &stream, form, &mut checksum, work).unwrap().to_vec(), checksum)
    })
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn keys_and_quotients_of_the_vectors() {
    let file = json("algorand/algorand-keygen.json");
    on_every_backend!(|simd| for case in list(&file["cases"]) {
        let (degree, scheme) = match case["logn"].as_u64() {
            Some(10) => (Degree::N1024, SCHEME),
            _ => (Degree::N512, Scheme::Falcon512),
        };
        let (key, quotients) = trace::quotients(simd, degree, &bytes(&case["seed"]));
        assert_eq!(digest_of(&quotients), case["quotients_sha256"], "{}", case["seed"]);
        assert_eq!(sha256(&key), case["sk_sha256"]);
        let key = SigningKey::from_bytes(scheme, &key).unwrap();
        assert_eq!(sha256(key.verifying_key().as_bytes()), case["pk_sha256"]);
    });
}

/// Each case of the signing vectors, with its private key and its message.
fn signing_cases() -> Vec<(Value, Vec<u8>, Vec<u8>)> {
    let file = json("algorand/algorand-sign.json");
    let with_inputs = |case: &Value| {
        let key = list(&file["keys"]).iter().find(|key| key["key"] == case["key"]).unwrap();
        (case.clone(), bytes(&key["sk"]), bytes(&case["msg"]))
    };
    list(&file["cases"]).iter().map(with_inputs).collect()
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn signatures_and_centres_of_the_vectors() {
    let cases = signing_cases();
    on_every_backend!(|simd| for (case, key, message) in &cases {
        let centres = trace::centres(simd, key, message);
        assert_eq!(digest_of(&centres), case["centres_sha256"], "{}", case["msg"]);
        let expected = (bytes(&case["sig"]), checksum_of(&centres));
        assert_eq!(sign(simd, key, message, Form::Compressed), expected);
        assert_eq!(sha256(&sign(simd, key, message, Form::ConstantTime).0), case["sig_ct_sha256"]);
    });
}

/// The vectors name the cases in which each wrong signer gives another signature. Ours does so in
/// just those, so it is the tree signer itself. Which products a compiler fuses is its own choice.
#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn the_tree_signer_and_fused_products_fail_the_vectors() {
    let mut changed = BTreeSet::new();
    for (case, key, message) in signing_cases() {
        for plant in [Plant::Nothing, Plant::Tree, Plant::Fused] {
            let (signature, centres) = model::sign(plant, &key, &message);
            assert_eq!(digest_of(&centres) == case["centres_sha256"], plant == Plant::Nothing);
            let is_changed = signature != bytes(&case["sig"]);
            changed.extend(is_changed.then_some(plant));
            if plant == Plant::Tree {
                let named =
                    case["changed_by"].as_array().is_some_and(|it| it.contains(&"tree".into()));
                assert_eq!(is_changed, named, "{}", case["msg"]);
            }
        }
    }
    assert_eq!(changed, [Plant::Tree, Plant::Fused].into());
}

#[test]
fn the_self_test_passes_on_every_back_end() {
    let memory = &mut SecretBuffer::zeroed(self_test::BLOCKS);
    on_every_backend!(|simd| {
        Workspace::with(Degree::N1024, |work| self_test::run(simd, memory, work)).unwrap();
        assert_eq!(trace::quotients(simd, Degree::N1024, b"Lanner self-test").0, self_test::KEY);
    });
}

#[test]
fn the_self_test_has_an_integer_centre_that_wrong_signers_round_the_other_way() {
    let key = SigningKey::from_bytes(SCHEME, self_test::KEY).unwrap();
    for plant in [Plant::Nothing, Plant::Tree, Plant::Fused] {
        let (signature, centres) = model::sign(plant, self_test::KEY, self_test::MESSAGE);
        let last_two = [centres[2 * 2046], centres[2 * 2047]];
        assert!(last_two.iter().any(|mu| (mu - mu.round()).abs() < 1e-9));
        // Nothing but the self-test tells that a signature is wrong.
        key.verifying_key().verify(self_test::MESSAGE, &signature).unwrap();
        let digest = u64::from_be_bytes(shake256(&signature, 8).try_into().unwrap());
        let matches = (digest == self_test::ANSWER.0, checksum_of(&centres) == self_test::ANSWER.1);
        assert_eq!(matches, (plant == Plant::Nothing, plant == Plant::Nothing), "{plant:?}");
    }
}

#[test]
fn fresh_messages_get_the_model_s_signatures() {
    let key = SigningKey::from_seed(SCHEME, b"fresh messages").unwrap();
    for message in (0..20).map(|length| shake256(b"message", 17 * length)) {
        let (expected, centres) = model::sign(Plant::Nothing, key.as_bytes(), &message);
        on_every_backend!(|simd| {
            let signed = sign(simd, key.as_bytes(), &message, Form::Compressed);
            assert_eq!(signed, (expected.clone(), checksum_of(&centres)));
        });
        assert_eq!(forms::detect(SCHEME, &expected), Ok(Form::Compressed));
    }
}
