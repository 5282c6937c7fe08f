//! Converting signatures between their forms.

use lanner::{Error, Family, Form, Scheme, SignatureFault, forms};

use crate::{
    model::{self, Dice, flipped, resized},
    support::{key_of, keys, on_every_backend, signature_by},
};

const FALCON: [Scheme; 2] = [Scheme::Falcon512, Scheme::Falcon1024];
const SALT: [u8; 40] = [7; 40];

/// Coefficients that take exactly this many bytes in the compressed form.
fn of_length(scheme: Scheme, length: usize) -> Vec<i16> {
    let (degree, bits) = (scheme.degree(), 8 * (length - 41));
    (0..degree).map(|i| -1 - 128 * ((bits + i) / degree - 9) as i16).collect()
}

#[test]
fn every_form_converts_to_every_other() {
    on_every_backend(|| {
        for scheme in FALCON {
            let mut values = Dice::new(0).polynomial(scheme.degree(), 200);
            values[..2].copy_from_slice(&[2047, -2047]);
            let compressed = model::signature(&SALT, &values);
            let encodings = [
                (Form::Padded, resized(&compressed, scheme.signature_len())),
                (Form::Compressed, compressed),
                (Form::ConstantTime, model::constant_time_signature(&SALT, &values)),
            ];
            for (form, signature) in &encodings {
                assert_eq!(forms::detect(scheme, signature), Ok(*form));
                assert_eq!(forms::signature_coefficients(scheme, signature).unwrap(), values);
                for (target, expected) in &encodings {
                    assert_eq!(&forms::convert(scheme, signature, *target).unwrap(), expected);
                }
                let signed = forms::to_nist(scheme, signature, b"message").unwrap();
                assert_eq!(
                    forms::from_nist(scheme, &signed),
                    Ok((encodings[1].1.clone(), &b"message"[..]))
                );
            }
        }
    });
}

#[test]
fn what_is_too_long_for_a_form_does_not_fit() {
    for (scheme, padded_len, longest) in
        [(Scheme::Falcon512, 666, 752), (Scheme::Falcon1024, 1280, 1462)]
    {
        for length in [padded_len - 1, padded_len, padded_len + 1, longest, longest + 1] {
            let values = of_length(scheme, length);
            let (compressed, fixed) =
                (model::signature(&SALT, &values), model::constant_time_signature(&SALT, &values));
            assert_eq!(compressed.len(), length);
            for (form, room, size) in
                [(Form::Padded, padded_len, padded_len), (Form::Compressed, longest, length)]
            {
                let expected = (length <= room).then(|| resized(&compressed, size));
                assert_eq!(forms::convert(scheme, &fixed, form), expected.ok_or(Error::DoesNotFit));
            }
            let expected =
                (length <= longest).then_some(fixed).ok_or(SignatureFault::Length(length).into());
            assert_eq!(forms::convert(scheme, &compressed, Form::ConstantTime), expected);
        }
    }
}

#[test]
fn the_lowest_twelve_bit_value_is_no_coefficient() {
    for scheme in FALCON {
        let mut values = vec![0; scheme.degree()];
        values[scheme.degree() - 1] = -2048;
        let signature = model::constant_time_signature(&SALT, &values);
        assert_eq!(forms::detect(scheme, &signature), Err(SignatureFault::Encoding.into()));
    }
}

#[test]
fn only_falcon_has_other_forms() {
    for key in keys().iter().filter(|key| key.scheme().family() != Family::Falcon) {
        let (scheme, signature) = (key.scheme(), signature_by(key, Form::Padded, b""));
        let unsupported = Err(Error::UnsupportedForm(scheme));
        assert_eq!(forms::convert(scheme, &signature, Form::Padded).unwrap(), signature);
        assert_eq!(forms::to_nist(scheme, &signature, b""), unsupported);
        assert_eq!(forms::from_nist(scheme, &signature).map(|parts| parts.0), unsupported);
        for form in [Form::Compressed, Form::ConstantTime] {
            assert_eq!(forms::convert(scheme, &signature, form), unsupported);
            assert_eq!(key.sign_as(form, b""), unsupported);
        }
    }
}

#[test]
fn each_converter_takes_only_the_lengths_of_its_forms() {
    for key in keys() {
        let scheme = key.scheme();
        let is_falcon = scheme.family() == Family::Falcon;
        for form in
            [scheme.default_form()].into_iter().chain(is_falcon.then_some(Form::ConstantTime))
        {
            let signature = signature_by(key, form, b"");
            for length in 0..signature.len().max(scheme.max_signature_len()) + 70 {
                let is_padded = form == Form::Compressed && length == scheme.signature_len();
                let (is_valid, altered) =
                    (is_padded || length == signature.len(), resized(&signature, length));
                assert_eq!(forms::detect(scheme, &altered).is_ok(), is_valid, "{scheme}: {length}");
                assert_eq!(forms::signature_coefficients(scheme, &altered).is_ok(), is_valid);
                assert_eq!(forms::convert(scheme, &altered, Form::Padded).is_ok(), is_valid);
                assert_eq!(forms::to_nist(scheme, &altered, b"").is_ok(), is_valid && is_falcon);
            }
        }
    }
}

#[test]
fn a_damaged_signed_message_is_refused_or_does_not_verify() {
    for scheme in FALCON {
        let key = key_of(scheme);
        let signature = signature_by(key, Form::Compressed, b"message");
        let signed = forms::to_nist(scheme, &signature, b"message").unwrap();
        let opens = |signed: &[u8]| {
            let Ok((signature, message)) = forms::from_nist(scheme, signed) else { return false };
            assert_eq!(forms::to_nist(scheme, &signature, message).unwrap(), signed);
            key.verifying_key().verify(message, &signature).is_ok()
        };
        for length in 0..signed.len() + 70 {
            assert_eq!(opens(&resized(&signed, length)), length == signed.len());
        }
        for byte in 0..signed.len() {
            assert!(!opens(&flipped(&signed, 8 * byte + byte % 8)));
        }
        // Every stated length, also with the padding that would make it true.
        let stated = signature.len() - 40;
        for length in (0..2000).chain([u16::MAX]) {
            let mut altered = [&length.to_be_bytes(), &signed[2..]].concat();
            assert_eq!(opens(&altered), usize::from(length) == stated);
            altered.resize(signed.len() + usize::from(length) - stated, 0);
            assert_eq!(opens(&altered), usize::from(length) == stated);
        }
    }
}
