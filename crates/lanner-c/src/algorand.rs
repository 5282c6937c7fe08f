//! Algorand's accounts and signature forms.

use std::ffi::c_char;

use lanner::algorand;

use crate::{
    boundary::{Buffer, Output, Slot, handle, input},
    signer::Signer,
    status::{Status, guard},
    verifier::Verifier,
};

/// The key of a native Algorand account, from its 25 words. The length counts no terminator. A bad
/// mnemonic gives `LANNER_ERR_INVALID_PRIVATE_KEY`, and `lanner_last_error()` names a wrong word
/// by its position alone.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_algorand_signer_from_mnemonic(
    words: *const c_char,
    words_len: usize,
    signer: *mut *mut Signer,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (signer, words) =
            unsafe { (Slot::for_handle(signer)?, input(words.cast::<u8>(), words_len)?) };
        signer.give(Signer(algorand::key_from_mnemonic(words)?))
    })
}

/// Writes the address of a key's native account as text, in `LANNER_ALGORAND_ADDRESS_SIZE` bytes
/// with the terminator, and the address salt that a signed transaction carries.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_algorand_address(
    verifier: *const Verifier,
    address: *mut c_char,
    address_capacity: usize,
    address_salt: *mut u8,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (salt, verifier, text) = unsafe {
            (
                Slot::new(address_salt, 0)?,
                handle(verifier)?,
                Buffer::new(address.cast::<u8>(), address_capacity)?,
            )
        };
        let address = algorand::address(&verifier.0)?;
        text.write(format!("{address}\0").as_bytes())?;
        salt.set(address.salt());
        Ok(())
    })
}

/// Reads a signature's salt version. Signers write 0, and state proofs insist on it. Verifying
/// takes any.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_algorand_salt_version(
    signature: *const u8,
    signature_len: usize,
    version: *mut u8,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (version, signature) =
            unsafe { (Slot::new(version, 0)?, input(signature, signature_len)?) };
        version.set(algorand::salt_version(signature)?);
        Ok(())
    })
}

/// Writes an Algorand signature as one of `LANNER_FALCON_1024` in the same form, 39 bytes longer.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_algorand_to_falcon(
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
        output.write(&algorand::to_falcon(signature)?)
    })
}

/// The reverse of `lanner_algorand_to_falcon()`. It fails unless the salt is one of Algorand's.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_algorand_from_falcon(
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
        output.write(&algorand::from_falcon(signature)?)
    })
}
