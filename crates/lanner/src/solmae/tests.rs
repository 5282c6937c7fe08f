//! The values inside the authors' implementations that no signature's bytes show.

use std::{format, vec::Vec};

use crate::{
    Scheme, SigningKey,
    arch::on_every_backend,
    ntru::{Half, Workspace},
    signing::{PrivateKey, Sampler},
    testing::{aligned, model::vectors},
    verification::Rules,
};

const SCHEMES: [Scheme; 2] = [Scheme::Solmae512, Scheme::Solmae1024];

#[test]
fn sigmas_match_the_python_implementation() {
    for scheme in SCHEMES {
        let degree = scheme.degree();
        let Some(file) = vectors::json(&format!("solmae/python_{degree}.json")) else { return };
        let (record, encoded) = (&file["keys"][0], vectors::private_key(&file["keys"][0]));
        on_every_backend!(|simd| {
            let key =
                Workspace::with(degree, |work| PrivateKey::load(simd, scheme, &[], &encoded, work));
            let Sampler::Solmae(perturbation) = key.unwrap().sampler else { panic!("not SOLMAE") };
            for (half, name) in [(Half::First, "Sigma1"), (Half::Second, "Sigma2")] {
                let expected: Vec<f64> = serde_json::from_value(record[name].clone()).unwrap();
                assert_eq!(perturbation.sigmas(half).len(), expected.len());
                for (slot, sigma) in perturbation.sigmas(half).iter().enumerate() {
                    // Theirs are at exp(i pi (2j + 1) / n): at our root, or at its conjugate.
                    let j = (2 * slot).min(degree - 1 - 2 * slot);
                    assert!((sigma - expected[j]).abs() < 1e-8, "{name} in slot {slot}");
                }
            }
        });
    }
}

/// The C implementation has another hash, so its points are given.
#[test]
fn signatures_of_the_c_implementation_satisfy_the_equation() {
    for scheme in SCHEMES {
        let (degree, rules) = (scheme.degree(), Rules::of_key(scheme));
        let Some(file) = vectors::json(&format!("solmae/c_core_{degree}.json")) else { return };
        for record in vectors::list(&file["keys"]) {
            let key = SigningKey::from_bytes(scheme, &vectors::private_key(record)).unwrap();
            let h = key.verifying_key().transformed();
            on_every_backend!(|simd| for signature in vectors::list(&record["signatures"]) {
                let [c, mut half, s2] =
                    ["c", "s1", "s2"].map(|name| aligned(&vectors::polynomial(&signature[name])));
                let norm = rules.squared_norm(simd, h, &c.0, &mut half.0[..degree]);
                assert_eq!(half.0, s2.0);
                assert_eq!(norm, signature["norm2"]);
            });
        }
    }
}
