//! The published keys and signatures of Falcon and SOLMAE.

use lanner::{Error, Form, Scheme, SigningKey, VerifyingKey, forms};
use serde_json::Value;

use crate::{
    model::{self, vectors},
    support::{on_every_backend, verdict},
};

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn all_known_answers_of_falcon_verify_and_convert() {
    for scheme in [Scheme::Falcon512, Scheme::Falcon1024] {
        let records = vectors::known_answers(scheme.degree());
        on_every_backend(|| {
            for (count, record) in records.iter().enumerate() {
                let key = SigningKey::from_bytes(scheme, &record.private_key).unwrap();
                assert_eq!(key.verifying_key().as_bytes(), record.public_key);

                let (signature, message) =
                    forms::from_nist(scheme, &record.signed_message).unwrap();
                assert_eq!(message, record.message);
                verdict(key.verifying_key(), message, &signature).unwrap();
                assert!(key.verifying_key().verify(&message[1..], &signature).is_err());
                assert_eq!(
                    forms::to_nist(scheme, &signature, message).unwrap(),
                    record.signed_message
                );

                let padded = forms::convert(scheme, &signature, Form::Padded);
                if (scheme, count) == (Scheme::Falcon1024, 82) {
                    assert_eq!(padded, Err(Error::DoesNotFit));
                } else {
                    key.verifying_key().verify_as(Form::Padded, message, &padded.unwrap()).unwrap();
                }
            }
        });
    }
}

/// A file of SOLMAE's vectors, and its scheme.
fn solmae(name: &str) -> (Scheme, Value) {
    let file = vectors::json(&format!("solmae/{name}.json"));
    (format!("solmae-{}", file["degree"]).parse().unwrap(), file)
}

fn message_and_signature(case: &Value) -> [Vec<u8>; 2] {
    ["message", "signature"].map(|name| vectors::bytes(&case[name]))
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn the_solmae_authors_keys_load_and_their_signatures_verify() {
    for name in ["published_512", "python_512", "python_1024", "c_core_512", "c_core_1024"] {
        let (scheme, file) = solmae(name);
        on_every_backend(|| {
            for record in vectors::list(&file["keys"]) {
                let key = SigningKey::from_bytes(scheme, &vectors::private_key(record)).unwrap();
                let public = key.verifying_key();
                assert_eq!(
                    public.as_bytes(),
                    model::public_key(&vectors::polynomial(&record["h"]))
                );
                let basis =
                    forms::private_coefficients(&key).unwrap().map(|values| values.to_vec());
                assert_eq!(
                    basis,
                    ["f", "g", "F", "G"].map(|name| vectors::polynomial(&record[name]))
                );
                verdict(public, b"ours", &key.sign(b"ours").unwrap()).unwrap();

                // The C implementation has another hash and no compact format.
                if name.starts_with("c_core") {
                    continue;
                }
                let cases = vectors::list(&record["signatures"]);
                for [message, signature] in cases.iter().map(message_and_signature) {
                    verdict(public, &message, &signature).unwrap();
                }
                let sent =
                    forms::signature_coefficients(scheme, &vectors::bytes(&cases[0]["signature"]));
                assert_eq!(sent.unwrap(), vectors::polynomial(&cases[0]["s1"]));
            }
        });
    }
}

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn the_edge_cases_of_solmae_get_their_listed_verdicts() {
    for name in ["verify_edge_512", "verify_edge_1024"] {
        let (scheme, file) = solmae(name);
        on_every_backend(|| {
            for case in vectors::list(&file["cases"]) {
                let h = vectors::polynomial(
                    &file["public_keys"][case["key"].as_u64().unwrap() as usize],
                );
                let key = VerifyingKey::from_bytes(scheme, &model::public_key(&h)).unwrap();
                let [message, signature] = message_and_signature(case);
                assert_eq!(
                    verdict(&key, &message, &signature).is_ok(),
                    case["valid"],
                    "{}",
                    case["name"]
                );
            }
        });
    }
}
