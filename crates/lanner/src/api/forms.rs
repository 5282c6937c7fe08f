//! Converting signatures between their forms, and reading encodings as coefficients.
//!
//! Conversion needs no key, and checks the encoding but not the signature.

use alloc::{vec, vec::Vec};

use zeroize::Zeroizing;

use super::signer::check_form;
use crate::{
    Error, Family, Form, Result, Scheme, SignatureFault, SigningKey, VerifyingKey,
    arch::{Aligned, Engine, dispatch},
    encoding::{
        compressed::{FALCON_LIMIT, OVERRUN, encode, encoded_len},
        fields::{pack, unpack},
        keys::{decode_public, header},
    },
    ntru::{Trapdoor, Workspace},
    online::few_time_part,
    random::point::SLACK,
    ring::{MAX_DEGREE, modular::exceeds},
    verification::{BODY_START, Rules, SIGNATURE},
};

/// The kinds in the headers of the other two layouts.
const CONSTANT_TIME: u8 = 0x50;
const NIST: u8 = 0x20;

const CONSTANT_TIME_BITS: usize = 12;

type Room = Aligned<[i16; MAX_DEGREE + SLACK]>;

const fn constant_time_len(degree: usize) -> usize {
    BODY_START + degree * CONSTANT_TIME_BITS / 8
}

/// Reads the coefficients of a signature in any form of its scheme, and names the form.
fn decode(scheme: Scheme, signature: &[u8], room: &mut Room) -> Result<Form> {
    let (rules, degree) = (Rules::of_message(scheme), scheme.degree());
    let signature = if scheme.family() == Family::Online {
        few_time_part(scheme, signature)?
    } else {
        signature
    };
    dispatch!(Engine::active()?, |simd| {
        if scheme.family() == Family::Falcon
            && signature.first() == Some(&header(CONSTANT_TIME, degree))
        {
            if signature.len() != constant_time_len(degree) {
                return Err(SignatureFault::Length(signature.len()).into());
            }
            let values = &mut room.0[..degree];
            unpack::<_, CONSTANT_TIME_BITS, true>(simd, &signature[BODY_START..], values);
            if exceeds(simd, values, FALCON_LIMIT) {
                return Err(SignatureFault::Encoding.into());
            }
            return Ok(Form::ConstantTime);
        }
        rules.check_frame(signature)?;
        rules.decode(simd, signature, &mut room.0[..degree + SLACK])?;
    });
    Ok(if signature.len() == rules.padded_len { Form::Padded } else { Form::Compressed })
}

/// The form of a signature. One that just fills the padded length is in both forms, and is called
/// padded.
///
/// # Errors
/// [`Error::InvalidSignature`], if it is in no form of the scheme.
pub fn detect(scheme: Scheme, signature: &[u8]) -> Result<Form> {
    decode(scheme, signature, &mut Aligned([0; _]))
}

/// A signature in any form, in the given one.
///
/// # Errors
/// [`Error::InvalidSignature`], [`Error::UnsupportedForm`] or [`Error::DoesNotFit`].
pub fn convert(scheme: Scheme, signature: &[u8], form: Form) -> Result<Vec<u8>> {
    check_form(scheme, form)?;
    let mut room = Aligned([0; _]);
    if decode(scheme, signature, &mut room)? == form {
        return Ok(signature.to_vec());
    }
    let (values, degree) = (&room.0[..scheme.degree()], scheme.degree());
    let mut converted = signature[..BODY_START].to_vec();
    if form == Form::ConstantTime {
        converted[0] = header(CONSTANT_TIME, degree);
        converted.resize(constant_time_len(degree), 0);
        pack::<CONSTANT_TIME_BITS>(values, &mut converted[BODY_START..]);
        return Ok(converted);
    }
    converted[0] = header(SIGNATURE, degree);
    let room =
        if form == Form::Padded { scheme.signature_len() } else { scheme.max_signature_len() };
    dispatch!(Engine::active()?, |simd| {
        let length = BODY_START + encoded_len(simd, values);
        if length > room {
            return Err(Error::DoesNotFit);
        }
        converted.resize(room + OVERRUN, 0);
        encode(simd, values, &mut converted[BODY_START..]);
        converted.truncate(if form == Form::Padded { room } else { length });
    });
    Ok(converted)
}

/// A Falcon signature and its message as the NIST submission's signed message.
///
/// # Errors
/// As [`convert`].
pub fn to_nist(scheme: Scheme, signature: &[u8], message: &[u8]) -> Result<Vec<u8>> {
    let compressed = convert(scheme, signature, Form::Compressed)?;
    let (salt, body) = compressed[1..].split_at(BODY_START - 1);
    let length = (1 + body.len()) as u16;
    Ok([&length.to_be_bytes(), salt, message, &[header(NIST, scheme.degree())], body].concat())
}

/// Splits a NIST signed message into a compressed signature and the message. Verify them next.
///
/// # Errors
/// [`Error::InvalidSignature`] or [`Error::UnsupportedForm`].
pub fn from_nist(scheme: Scheme, signed: &[u8]) -> Result<(Vec<u8>, &[u8])> {
    check_form(scheme, Form::Compressed)?;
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
    let signature = [&[header(SIGNATURE, scheme.degree())], salt, body].concat();
    detect(scheme, &signature)?;
    if body.last() == Some(&0) {
        return Err(SignatureFault::Padding.into());
    }
    Ok((signature, message))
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
    let (ring, degree) = (key.private.rules.ring, key.scheme().degree());
    let encoded = &key.as_bytes()[key.scheme().key_prefix_len()..];
    let mut polynomials = [(); 4].map(|()| Zeroizing::new(vec![0; degree]));
    let engine = Engine::for_signing()?;
    Workspace::with(degree, |work| {
        dispatch!(engine, |simd| Trapdoor::load(simd, ring, encoded, work))
            .map_err(Error::InvalidPrivateKey)?;
        let decoded = bytemuck::cast_slice(&work.spectra[degree / 8..]).chunks_exact(degree);
        polynomials.iter_mut().zip(decoded).for_each(|(out, values)| out.copy_from_slice(values));
        Ok(polynomials)
    })
}
