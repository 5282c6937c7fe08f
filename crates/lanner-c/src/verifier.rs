//! Prepared public keys.

use lanner::VerifyingKey;

use crate::{
    boundary::{Output, Slot, free, handle, input},
    constants::LANNER_ANY_SCHEME,
    scheme::{FormId, SchemeId, form_of, id_of, scheme_of},
    signer::Signer,
    status::{Status, guard},
};

/// A public key, checked and prepared for verifying many signatures. Threads may share it.
pub struct Verifier(pub VerifyingKey);

/// Reads a raw public key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verifier_from_bytes(
    scheme: SchemeId,
    public_key: *const u8,
    public_key_len: usize,
    verifier: *mut *mut Verifier,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (verifier, key) =
            unsafe { (Slot::for_handle(verifier)?, input(public_key, public_key_len)?) };
        let key = VerifyingKey::from_bytes(scheme_of(scheme)?, key);
        verifier.give(key.map(|key| Box::new(Verifier(key)))?)
    })
}

/// The public key of a private key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verifier_from_signer(
    signer: *const Signer,
    verifier: *mut *mut Verifier,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (verifier, signer) = unsafe { (Slot::for_handle(verifier)?, handle(signer)?) };
        verifier.give(Verifier(signer.0.verifying_key().clone()))
    })
}

/// Writes the raw public key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verifier_to_bytes(
    verifier: *const Verifier,
    public_key: *mut u8,
    public_key_capacity: usize,
    public_key_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, verifier) = unsafe {
            (Output::new(public_key, public_key_capacity, public_key_len)?, handle(verifier)?)
        };
        output.write(verifier.0.as_bytes())
    })
}

/// The key's scheme, or zero for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_verifier_scheme(verifier: Option<&Verifier>) -> SchemeId {
    verifier.map_or(LANNER_ANY_SCHEME, |verifier| id_of(verifier.0.scheme()))
}

/// The uses of each token for an online scheme, 1 for the others, or zero for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_verifier_uses(verifier: Option<&Verifier>) -> u32 {
    verifier.map_or(0, |verifier| verifier.0.uses().into())
}

/// Verifies a signature. Only `LANNER_OK` accepts it.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verifier_verify(
    verifier: *const Verifier,
    form: FormId,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (verifier, message, signature) = unsafe {
            (handle(verifier)?, input(message, message_len)?, input(signature, signature_len)?)
        };
        Ok(match form_of(form)? {
            None => verifier.0.verify(message, signature),
            Some(form) => verifier.0.verify_as(form, message, signature),
        }?)
    })
}

/// Frees a verifier.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_verifier_free(verifier: Option<Box<Verifier>>) {
    free(verifier);
}
