//! The values inside the authors' implementations that no signature's bytes show.

use std::{format, vec::Vec};

use crate::{
    Scheme, SigningKey,
    arch::on_every_backend,
    ntru::Workspace,
    prepared::{Expanded, PrivateKey},
    testing::{aligned, model::vectors},
};

const SCHEMES: [Scheme; 2] = [Scheme::Solmae512, Scheme::Solmae1024];

#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn sigmas_match_the_python_implementation() {
    for scheme in SCHEMES {
        let degree = scheme.degree();
        let file = vectors::json(&format!("solmae/python_{degree}.json"));
        let (record, encoded) = (&file["keys"][0], vectors::private_key(&file["keys"][0]));
        on_every_backend!(|simd| {
            let key = Workspace::with(scheme.key_rules().degree, |work| {
                PrivateKey::load(simd, scheme, &[], &encoded, work).unwrap().0
            });
            let Expanded::Solmae(key) = key.expanded() else { panic!("not SOLMAE") };
            for (sigmas, name) in key.sigmas.into_iter().zip(["Sigma1", "Sigma2"]) {
                let expected: Vec<f64> = serde_json::from_value(record[name].clone()).unwrap();
                assert_eq!(sigmas.len(), expected.len());
                for (slot, sigma) in sigmas.iter().enumerate() {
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
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn signatures_of_the_c_implementation_satisfy_the_equation() {
    for scheme in SCHEMES {
        let (degree, rules) = (scheme.degree(), scheme.key_rules());
        let file = vectors::json(&format!("solmae/c_core_{degree}.json"));
        for record in vectors::list(&file["keys"]) {
            let key = SigningKey::from_bytes(scheme, &vectors::private_key(record)).unwrap();
            let h = key.verifying_key().transformed();
            on_every_backend!(|simd| for signature in vectors::list(&record["signatures"]) {
                let [c, mut sent, s2] =
                    ["c", "s1", "s2"].map(|name| aligned(&vectors::polynomial(&signature[name])));
                let norm = rules.squared_norm(simd, h, &c.0, &mut sent.0[..degree]);
                assert_eq!(sent.0, s2.0);
                assert_eq!(norm, signature["norm2"]);
            });
        }
    }
}
