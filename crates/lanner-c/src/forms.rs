//! Signatures in other forms, and encodings read as coefficients.

use lanner::{forms, repair::repair};

use crate::{
    boundary::{Buffer, Output, handle, input},
    scheme::{FormId, SchemeId, form_of, scheme_of},
    signer::Signer,
    status::{Status, guard},
    verifier::Verifier,
};

/// Writes a signature of any form in the given one. It checks the encoding, not the signature.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signature_convert(
    scheme: SchemeId,
    form: FormId,
    signature: *const u8,
    signature_len: usize,
    converted: *mut u8,
    converted_capacity: usize,
    converted_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, signature) = unsafe {
            (
                Output::new(converted, converted_capacity, converted_len)?,
                input(signature, signature_len)?,
            )
        };
        let scheme = scheme_of(scheme)?;
        let form = form_of(form)?.unwrap_or(scheme.default_form());
        output.write(&forms::convert(scheme, signature, form)?)
    })
}

/// Writes the detached signature in what another library made of one: a NIST signed message, plain
/// or padded, a signature padded to a wrong length, or one with falcon-rust's header byte. A
/// well-formed signature is written as it is. It checks the encoding, not the signature.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signature_repair(
    scheme: SchemeId,
    bytes: *const u8,
    bytes_len: usize,
    signature: *mut u8,
    signature_capacity: usize,
    signature_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, bytes) = unsafe {
            (Output::new(signature, signature_capacity, signature_len)?, input(bytes, bytes_len)?)
        };
        let signature = repair(scheme_of(scheme)?, bytes)?.signature;
        output.write(&signature)
    })
}

/// Writes the `lanner_degree()` coefficients that a signature sends, constant term first: s2 in
/// Falcon, s1 in SOLMAE, and those of the few-time signature in an online scheme.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signature_coefficients(
    scheme: SchemeId,
    signature: *const u8,
    signature_len: usize,
    coefficients: *mut i16,
    coefficients_capacity: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (signature, output) = unsafe {
            (input(signature, signature_len)?, Buffer::new(coefficients, coefficients_capacity)?)
        };
        output.write(&forms::signature_coefficients(scheme_of(scheme)?, signature)?)
    })
}

/// Writes the `lanner_degree()` coefficients of the public key h, from 0 to 12288.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verifier_coefficients(
    verifier: *const Verifier,
    coefficients: *mut i16,
    coefficients_capacity: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (verifier, output) =
            unsafe { (handle(verifier)?, Buffer::new(coefficients, coefficients_capacity)?) };
        output.write(&forms::public_coefficients(&verifier.0)?)
    })
}

/// Writes f, g, F and G end to end: `4 * lanner_degree()` coefficients, as secret as the key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signer_coefficients(
    signer: *const Signer,
    coefficients: *mut i16,
    coefficients_capacity: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (signer, output) =
            unsafe { (handle(signer)?, Buffer::new(coefficients, coefficients_capacity)?) };
        let (basis, degree) = (forms::private_coefficients(&signer.0)?, signer.0.scheme().degree());
        output.require_records(basis.len(), degree)?;
        basis.iter().enumerate().try_for_each(|(i, values)| output.write_at(i * degree, values))
    })
}
