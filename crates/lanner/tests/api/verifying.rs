//! Damaged and crafted signatures get the right verdict, by every way of verifying.

use lanner::{Error, Family, Form, Scheme, SignatureFault, SigningKey, VerifyingKey};

use crate::{
    model::{self, Dice, Q, flipped, modulo_q, resized, with_squared_norm},
    support::{is_online, key_of, keys, on_every_backend, plain_keys, signature_by, verdict},
};

const MESSAGE: &[u8] = b"message";
const SALT: [u8; 40] = [7; 40];

/// Each scheme with the bound and the padded length of the signature that covers the message.
const LIMITS: [(Scheme, u64, usize); 7] = [
    (Scheme::Falcon512, 34_034_726, 666),
    (Scheme::Falcon1024, 70_265_242, 1280),
    (Scheme::Solmae512, 33_870_790, 666),
    (Scheme::Solmae1024, 134_150_669, 1375),
    (Scheme::OnlineFalcon512, 34_034_726, 666),
    (Scheme::OnlineFalcon1024, 70_265_242, 1280),
    (Scheme::OnlineFalcon512Roundoff, 102_104_178, 730),
];

/// What comes before a few-time signature under this key. It takes the long-term key's bytes as a
/// plain Falcon key, as only its owner could.
fn certify(long_term: &SigningKey, few_time_key: &[u8]) -> Vec<u8> {
    let (prefix, private) = long_term.as_bytes().split_at(2);
    let falcon = format!("falcon-{}", long_term.scheme().degree()).parse().unwrap();
    let certified = [b"lanner-online-v1", prefix, few_time_key].concat();
    let certificate =
        signature_by(&SigningKey::from_bytes(falcon, private).unwrap(), Form::Padded, &certified);
    [prefix, few_time_key, &certificate].concat()
}

/// The verdict on a padded signature that sends a constant, under a key solved for so that the
/// other half is `other`.
fn crafted_verdict(
    scheme: Scheme,
    padded_len: usize,
    constant: i32,
    other: &[i16],
) -> Result<(), SignatureFault> {
    let point = model::hash_to_point(&[&SALT, MESSAGE].concat(), scheme.degree());
    let sign = if scheme.family() == Family::Solmae { -1 } else { 1 };
    let factor = sign * model::power(constant.into(), Q - 2);
    let h: Vec<_> =
        point.iter().zip(other).map(|(c, s)| modulo_q(i64::from(c - s) * factor)).collect();
    let mut sent = vec![0; h.len()];
    sent[0] = constant;
    let (key, signature) =
        (model::public_key(&h), resized(&model::signature(&SALT, &sent), padded_len));
    if is_online(scheme) {
        let long_term = key_of(scheme);
        verdict(long_term.verifying_key(), MESSAGE, &[certify(long_term, &key), signature].concat())
    } else {
        verdict(&VerifyingKey::from_bytes(scheme, &key).unwrap(), MESSAGE, &signature)
    }
}

#[test]
fn a_norm_at_the_bound_passes_and_none_above_it_does() {
    on_every_backend(|| {
        for (scheme, bound, length) in LIMITS {
            for stride in [1, 32] {
                let of_norm = |norm: u64| {
                    let other = with_squared_norm(scheme.degree(), stride, norm - 1000 * 1000);
                    crafted_verdict(scheme, length, -1000, &other)
                };
                assert_eq!(of_norm(bound), Ok(()), "{scheme}");
                // The later ones are small again in 32 bits, or negative.
                for norm in [bound + 1, 1 << 31, 1 << 32, (1 << 32) + bound, (1 << 34) + 1000] {
                    assert_eq!(of_norm(norm), Err(SignatureFault::Mismatch), "{scheme}: {norm}");
                }
            }
        }
    });
}

#[test]
fn a_coefficient_at_the_limit_passes_and_none_is_reduced() {
    for (scheme, bound, length) in LIMITS {
        let limit = if scheme.family() == Family::Solmae { bound.isqrt() as i32 } else { 2047 };
        let sending = |value| crafted_verdict(scheme, length, value, &vec![0; scheme.degree()]);
        for sign in [1, -1] {
            assert_eq!(sending(sign * limit), Ok(()), "{scheme}");
            for value in [limit + 1, 12290] {
                assert_eq!(sending(sign * value), Err(SignatureFault::Encoding), "{scheme}");
            }
            assert!(sending(sign * 32769).is_err());
        }
    }
}

#[test]
fn a_certified_key_that_is_malformed_is_the_signatures_fault() {
    let key = key_of(Scheme::OnlineFalcon512);
    let few_time = resized(&model::signature(&SALT, &[0; 512]), 666);
    let signature = [certify(key, &model::public_key(&[12289; 512])), few_time].concat();
    assert_eq!(verdict(key.verifying_key(), MESSAGE, &signature), Err(SignatureFault::Encoding));
    let refusal = lanner::online::CertifiedKey::new(key.verifying_key(), &signature).unwrap_err();
    assert_eq!(refusal, SignatureFault::Encoding.into());
}

#[test]
fn only_the_exact_and_the_padded_length_verify() {
    for key in keys() {
        let (scheme, public) = (key.scheme(), key.verifying_key());
        let signature = signature_by(key, scheme.default_form(), MESSAGE);
        for length in (0..scheme.max_signature_len() + 70).chain([1 << 16, 1 << 20]) {
            let is_valid = [signature.len(), scheme.signature_len()].contains(&length);
            let mut altered = resized(&signature, length);
            assert_eq!(verdict(public, MESSAGE, &altered).is_ok(), is_valid, "{scheme}: {length}");
            if length > signature.len() {
                altered[signature.len()..].fill(0xff);
                assert!(verdict(public, MESSAGE, &altered).is_err());
            }
        }
    }
}

#[test]
fn every_flipped_bit_is_refused() {
    for key in plain_keys() {
        let signature = signature_by(key, Form::Padded, MESSAGE);
        for bit in 0..8 * signature.len() {
            let verdict = key.verifying_key().verify(MESSAGE, &flipped(&signature, bit));
            assert!(matches!(verdict, Err(Error::InvalidSignature(_))), "{}: {bit}", key.scheme());
        }
        for bit in 0..8 * MESSAGE.len() {
            let verdict = verdict(key.verifying_key(), &flipped(MESSAGE, bit), &signature);
            assert_eq!(verdict, Err(SignatureFault::Mismatch));
        }
        let (public, mut dice) = (key.verifying_key().as_bytes(), Dice::new(0));
        for byte in 0..public.len() {
            let public = flipped(public, 8 * byte + dice.below(8));
            assert!(lanner::verify(key.scheme(), &public, MESSAGE, &signature).is_err());
        }
    }
}

#[test]
fn each_fault_of_an_encoding_is_named() {
    for key in plain_keys() {
        let (degree, length) = (key.scheme().degree(), key.scheme().signature_len());
        let fault =
            |signature: &[u8]| verdict(key.verifying_key(), MESSAGE, signature).unwrap_err();
        let zeros = resized(&model::signature(&SALT, &vec![0; degree]), length);
        let (start, end) = (8 * 41, 8 * 41 + 9 * degree);

        assert_eq!(fault(&zeros), SignatureFault::Mismatch);
        assert_eq!(fault(&flipped(&zeros, start)), SignatureFault::Encoding, "minus zero");
        assert_eq!(fault(&flipped(&zeros, end - 1)), SignatureFault::Encoding, "no last stop bit");
        assert_eq!(fault(&resized(&zeros[..41], length)), SignatureFault::Encoding);
        for bit in end..8 * length {
            assert_eq!(fault(&flipped(&zeros, bit)), SignatureFault::Padding);
        }
        let partly_padded = match key.scheme().family() {
            Family::Falcon => SignatureFault::Padding,
            _ => SignatureFault::Length(length - 1),
        };
        assert_eq!(fault(&zeros[..length - 1]), partly_padded);
        assert_eq!(fault(&[]), SignatureFault::Length(0));
        let (expected, found) = (zeros[0], zeros[0] ^ 0x10);
        assert_eq!(fault(&flipped(&zeros, 3)), SignatureFault::Header { expected, found });
    }
}

#[test]
fn a_keys_fault_comes_before_one_of_the_signatures_body() {
    for key in plain_keys() {
        let mut public = key.verifying_key().as_bytes().to_vec();
        let mut signature = key.sign(MESSAGE).unwrap();
        public[1..3].fill(0xff);
        signature[41..].fill(0);
        let verdict = lanner::verify(key.scheme(), &public, MESSAGE, &signature);
        assert!(matches!(verdict, Err(Error::InvalidPublicKey(_))), "{verdict:?}");
    }
}

#[test]
fn no_scheme_takes_anothers_signature() {
    for signer in keys() {
        let signature = signature_by(signer, Form::Padded, MESSAGE);
        for scheme in crate::support::RANDOMISED {
            let is_own = scheme == signer.scheme();
            assert_eq!(
                verdict(key_of(scheme).verifying_key(), MESSAGE, &signature).is_ok(),
                is_own
            );
            let raw_key = signer.verifying_key().as_bytes();
            assert_eq!(lanner::verify(scheme, raw_key, MESSAGE, &signature).is_ok(), is_own);
        }
    }
}

#[test]
fn a_named_form_is_the_only_one_taken() {
    for key in keys() {
        let (scheme, public) = (key.scheme(), key.verifying_key());
        let is_falcon = scheme.family() == Family::Falcon;
        for made in if is_falcon { &Form::ALL[..] } else { &[Form::Padded] } {
            let signature = signature_by(key, *made, MESSAGE);
            assert_eq!(verdict(public, MESSAGE, &signature).is_ok(), *made != Form::ConstantTime);
            for asked in Form::ALL {
                let found = public.verify_as(asked, MESSAGE, &signature);
                assert_eq!(
                    lanner::verify_as(asked, scheme, public.as_bytes(), MESSAGE, &signature),
                    found
                );
                if asked == Form::ConstantTime || (asked == Form::Compressed && !is_falcon) {
                    assert_eq!(found, Err(Error::UnsupportedForm(scheme)));
                } else if *made == Form::ConstantTime {
                    assert!(found.unwrap_err().to_string().contains("convert a constant-time"));
                    continue;
                } else {
                    assert_eq!(
                        found,
                        if asked == *made { Ok(()) } else { Err(SignatureFault::Form.into()) }
                    );
                }
                if let Ok(mut verifier) = public.verifier(&signature) {
                    verifier.update(MESSAGE);
                    assert_eq!(verifier.finish_as(asked), found);
                }
            }
        }
    }
}
