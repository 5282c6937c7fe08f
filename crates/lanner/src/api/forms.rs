//! Converting signatures between their forms, and reading encodings as coefficients.
//!
//! Conversion needs no key, and checks the encoding but not the signature.

use alloc::{vec, vec::Vec};

use zeroize::Zeroizing;

use crate::{
    Error, Family, Form, Result, Scheme, SignatureFault, SigningKey, VerifyingKey,
    arch::{Aligned, Engine, SecretBuffer, dispatch},
    encoding::{
        compressed::FALCON_LIMIT,
        fields::unpack,
        keys::{decode_public, header},
    },
    ntru::{Basis, Workspace},
    online::few_time_part,
    random::point::SLACK,
    ring::{MAX_DEGREE, modular::exceeds},
    rules::{BODY_START, CONSTANT_TIME, CONSTANT_TIME_BITS, SIGNATURE},
};

/// The kind in the header within a NIST signed message.
const NIST: u8 = 0x20;

type Room = Aligned<[i16; MAX_DEGREE + SLACK]>;

/// Reads the coefficients of a signature in any form of its scheme, and names the form.
fn decode(scheme: Scheme, signature: &[u8], room: &mut Room) -> Result<Form> {
    let (rules, degree) = (scheme.message_rules(), scheme.degree());
    let signature = if scheme.family() == Family::Online {
        few_time_part(scheme, signature)?
    } else {
        signature
    };
    dispatch!(Engine::active()?, |simd| {
        if scheme.has_form(Form::ConstantTime)
            && signature.first() == Some(&rules.header(CONSTANT_TIME))
        {
            if signature.len() != rules.constant_time_len() {
                return Err(SignatureFault::Length(signature.len()).into());
            }
            let values = &mut room.0[..degree];
            unpack::<_, CONSTANT_TIME_BITS, true>(simd, &signature[rules.body_start()..], values);
            if exceeds(simd, values, FALCON_LIMIT) {
                return Err(SignatureFault::Encoding.into());
            }
            return Ok(Form::ConstantTime);
        }
        rules.check_frame(signature)?;
        rules.decode(simd, signature, &mut room.0[..degree + SLACK])?;
    });
    Ok(if rules.is_padded(signature.len()) { Form::Padded } else { Form::Compressed })
}

/// The form of a signature. One that just fills the padded length is in both forms, and is called
/// padded.
///
/// # Errors
/// [`Error::InvalidSignature`], if it is in no form of the scheme.
pub fn detect(scheme: Scheme, signature: &[u8]) -> Result<Form> {
    decode(scheme, signature, &mut Aligned([0; _]))
}

/// Bytes in the longest signature that Lanner makes in this form.
///
/// # Errors
/// [`Error::UnsupportedForm`].
pub fn max_len(scheme: Scheme, form: Form) -> Result<usize> {
    scheme.check_form(form)?;
    Ok(match form {
        Form::Compressed | Form::Padded => scheme.signature_len(),
        Form::ConstantTime => scheme.message_rules().constant_time_len(),
    })
}

/// A signature in any form, in the given one.
///
/// # Errors
/// [`Error::InvalidSignature`], [`Error::UnsupportedForm`] or [`Error::DoesNotFit`].
pub fn convert(scheme: Scheme, signature: &[u8], form: Form) -> Result<Vec<u8>> {
    scheme.check_form(form)?;
    let mut room = Aligned([0; _]);
    if decode(scheme, signature, &mut room)? == form {
        return Ok(signature.to_vec());
    }
    let (rules, s2) = (scheme.message_rules(), &room.0[..scheme.degree()]);
    let salt = &rules.salt_of(signature);
    dispatch!(Engine::active()?, |simd| {
        let unpadded_len = rules.unpadded_len(simd, s2);
        let fits = match form {
            Form::Compressed => unpadded_len <= scheme.max_signature_len(),
            Form::Padded => unpadded_len <= rules.padded_len,
            Form::ConstantTime => true,
        };
        if !fits {
            return Err(Error::DoesNotFit);
        }
        let room = &mut vec![0; rules.encoding_room()];
        Ok(rules.encode(simd, (salt, s2), unpadded_len, form, room).to_vec())
    })
}

/// Only round-3 Falcon has the NIST submission's signed messages.
fn check_nist(scheme: Scheme) -> Result<()> {
    if scheme.family() == Family::Falcon { Ok(()) } else { Err(Error::UnsupportedForm(scheme)) }
}

/// A Falcon signature and its message as the NIST submission's signed message.
///
/// # Errors
/// As [`convert`].
pub fn to_nist(scheme: Scheme, signature: &[u8], message: &[u8]) -> Result<Vec<u8>> {
    check_nist(scheme)?;
    let compressed = convert(scheme, signature, Form::Compressed)?;
    let (salt, body) = compressed[1..].split_at(BODY_START - 1);
    let length = (1 + body.len()) as u16;
    Ok([&length.to_be_bytes(), salt, message, &[header(NIST, scheme.degree())], body].concat())
}

/// Splits a NIST signed message of Falcon, plain or padded, into a signature and the message. Verify
/// them next.
///
/// # Errors
/// [`Error::InvalidSignature`] or [`Error::UnsupportedForm`].
pub fn from_nist(scheme: Scheme, signed: &[u8]) -> Result<(Vec<u8>, &[u8])> {
    check_nist(scheme)?;
    // The plain layout starts with a length, whose high byte is far below a header.
    let is_padded = signed.first() == Some(&header(SIGNATURE, scheme.degree()));
    from_signed_message(scheme, if is_padded { Form::Padded } else { Form::Compressed }, signed)
}

/// Splits a signed message of one layout alone: the NIST submission's for the compressed form, and
/// PQClean's, the signature and then the message, for the padded form of any scheme.
///
/// # Errors
/// [`Error::InvalidSignature`] or [`Error::UnsupportedForm`].
pub fn from_signed_message(scheme: Scheme, form: Form, signed: &[u8]) -> Result<(Vec<u8>, &[u8])> {
    scheme.check_form(form)?;
    match form {
        Form::Compressed => from_submission(scheme, signed),
        Form::Padded => {
            let (signature, message) = (signed.split_at_checked(scheme.signature_len()))
                .ok_or(SignatureFault::Length(signed.len()))?;
            detect(scheme, signature)?;
            Ok((signature.to_vec(), message))
        }
        Form::ConstantTime => Err(Error::UnsupportedForm(scheme)),
    }
}

fn from_submission(scheme: Scheme, signed: &[u8]) -> Result<(Vec<u8>, &[u8])> {
    check_nist(scheme)?;
    let parts = || {
        let (&length, rest) = signed.split_first_chunk()?;
        let (salt, rest) = rest.split_at_checked(BODY_START - 1)?;
        let (message, tail) =
            rest.split_at(rest.len().checked_sub(u16::from_be_bytes(length).into())?);
        let (&found, body) = tail.split_first()?;
        Some((salt, message, found, body))
    };
    let (salt, message, found, body) = parts().ok_or(SignatureFault::Length(signed.len()))?;
    let expected = header(NIST, scheme.degree());
    if found != expected {
        return Err(SignatureFault::Header { expected, found }.into());
    }
    // Until it decodes, this may be part of a key that was mistaken for a signed message.
    let signature = Zeroizing::new([&[header(SIGNATURE, scheme.degree())], salt, body].concat());
    detect(scheme, &signature)?;
    if body.last() == Some(&0) {
        return Err(SignatureFault::Padding.into());
    }
    Ok((signature.to_vec(), message))
}

/// The coefficients that a signature in any form sends: s2 in Falcon, s1 in SOLMAE, and those of
/// the few-time signature in an online scheme.
///
/// # Errors
/// As [`detect`].
pub fn signature_coefficients(scheme: Scheme, signature: &[u8]) -> Result<Vec<i16>> {
    let mut room = Aligned([0; _]);
    decode(scheme, signature, &mut room)?;
    Ok(room.0[..scheme.degree()].to_vec())
}

/// The coefficients of h, in [0, q).
///
/// # Errors
/// Only if no back end can be chosen.
pub fn public_coefficients(key: &VerifyingKey) -> Result<Vec<i16>> {
    let (scheme, mut room): (_, Room) = (key.scheme(), Aligned([0; _]));
    let (encoded, h) = (&key.as_bytes()[scheme.key_prefix_len()..], &mut room.0[..scheme.degree()]);
    dispatch!(Engine::active()?, |simd| decode_public(simd, encoded, h))
        .map_err(Error::InvalidPublicKey)?;
    Ok(h.to_vec())
}

/// The coefficients of f, g, F and G, which are as secret as the key.
///
/// # Errors
/// Only if no back end can be chosen.
pub fn private_coefficients(key: &SigningKey) -> Result<[Zeroizing<Vec<i16>>; 4]> {
    let (rules, engine) = (key.scheme().key_rules(), Engine::for_signing()?);
    let encoded = &key.as_bytes()[key.scheme().key_prefix_len()..];
    let basis = &mut SecretBuffer::zeroed(Basis::blocks(rules.n()));
    Workspace::try_with(rules.degree, |work| {
        let checked = dispatch!(engine, |simd| Basis::expand(simd, rules, encoded, basis, work));
        let coefficients = checked.map_err(Error::InvalidPrivateKey)?.coefficients;
        Ok(coefficients.map(|values| Zeroizing::new(values.to_vec())))
    })
}
