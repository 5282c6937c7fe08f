//! Every parser of raw keys, tokens and signatures: what one accepts re-encodes to the same bytes,
//! and all back ends agree, down to the error and to the signatures of an accepted key.

#![no_main]

use std::fmt::Debug;

use lanner::{
    Backend, Form, Result, Scheme, SigningKey, VerifyingKey, forms,
    online::{CertifiedKey, StoredToken},
};
use lanner_fuzz::{MESSAGE, SPECIMENS, Script, rng};

fn assert_all_agree<T: PartialEq + Debug>(outcome: impl Fn() -> Result<T>) {
    let mut outcomes = Backend::available().map(|backend| {
        lanner::set_backend(backend).unwrap();
        (backend, outcome())
    });
    let (_, first) = outcomes.next().unwrap();
    outcomes.for_each(|(backend, outcome)| assert_eq!(outcome, first, "{backend}"));
}

fn sign(key: Result<SigningKey>, message: &[u8]) -> Result<(Vec<u8>, Vec<u8>)> {
    let key = key?;
    let signature = key.sign_with_rng(&mut rng(), message).unwrap();
    key.verifying_key().verify(message, &signature).unwrap();
    assert_eq!(SigningKey::from_bytes(key.scheme(), key.as_bytes())?.as_bytes(), key.as_bytes());
    Ok((key.as_bytes().to_vec(), signature))
}

fn read_signature(scheme: Scheme, signature: &[u8]) -> Result<Vec<i16>> {
    let own_form = forms::detect(scheme, signature)?;
    for form in Form::ALL {
        if let Ok(converted) = forms::convert(scheme, signature, form) {
            assert_eq!(forms::convert(scheme, &converted, own_form).unwrap(), signature);
        }
    }
    forms::signature_coefficients(scheme, signature)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut script = Script(input);
    let specimen = script.pick(&*SPECIMENS);
    let (scheme, public) = (specimen.key.scheme(), specimen.key.verifying_key());
    let signature = script.pick(&specimen.signatures);
    // Work on private keys is slow, so it gets few of the values.
    match script.byte() {
        255 => {
            let seed = script.bytes(32);
            assert_all_agree(|| sign(SigningKey::from_seed(scheme, seed), MESSAGE));
        }
        240.. => {
            let bytes = script.edit(specimen.key.as_bytes());
            assert_all_agree(|| sign(SigningKey::from_bytes(scheme, &bytes), script.0));
        }
        232.. => {
            let bytes = script.edit(&specimen.token);
            assert_all_agree(|| {
                let token = StoredToken::from_bytes(scheme, &bytes)?;
                assert_eq!(*token.to_bytes(), bytes);
                token.signer_with_rng(&mut rng())?.finish()
            });
        }
        192.. => {
            let bytes =
                script.edit(&forms::to_nist(scheme, signature, MESSAGE).unwrap_or_default());
            assert_all_agree(|| {
                let (signature, message) = forms::from_nist(scheme, &bytes)?;
                assert_eq!(forms::to_nist(scheme, &signature, message).unwrap(), bytes);
                Ok(signature)
            });
        }
        128.. => {
            let converted = forms::convert(scheme, signature, *script.pick(&Form::ALL));
            let bytes = script.edit(converted.as_ref().unwrap_or(signature));
            assert_all_agree(|| read_signature(scheme, &bytes));
        }
        _ => {
            let (signature, key) = (script.edit(signature), script.edit(public.as_bytes()));
            assert_all_agree(|| {
                let verdict = lanner::verify(scheme, &key, MESSAGE, &signature);
                let key = VerifyingKey::from_bytes(scheme, &key)?;
                assert_eq!(key.verify(MESSAGE, &signature), verdict);
                let certified = CertifiedKey::new(&key, &signature);
                let by_token = certified.and_then(|token| token.verify(MESSAGE, &signature));
                assert!(by_token.is_err() || verdict.is_ok());
                Ok((verdict, by_token, forms::public_coefficients(&key)))
            });
        }
    }
});
