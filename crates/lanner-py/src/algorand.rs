//! Algorand's accounts and signature forms. `lanner.algorand` exports these.

use lanner::algorand;
use pyo3::prelude::*;

use crate::{buffer, error::Result, signing_key::SigningKey, verifying_key::VerifyingKey};

/// The key of a native account, from its 25 words in one string, or in bytes that can be wiped.
///
/// Raises `ValueError`, which names a wrong word by its position alone.
#[pyfunction]
pub fn key_from_mnemonic(py: Python<'_>, words: &Bound<'_, PyAny>) -> Result<SigningKey> {
    let words = buffer::secret_or_text(words, "words")?;
    Ok(SigningKey(py.detach(|| algorand::key_from_mnemonic(&*words))?))
}

/// The 58 characters of a native account's address, from a `VerifyingKey` or a raw public key.
#[pyfunction]
pub fn address(public: &Bound<'_, PyAny>) -> Result<String> {
    Ok(address_of(public)?.to_string())
}

/// The salt that goes with `address`, which a signed transaction carries as `slt`.
#[pyfunction]
pub fn address_salt(public: &Bound<'_, PyAny>) -> Result<u8> {
    Ok(address_of(public)?.salt())
}

fn address_of(public: &Bound<'_, PyAny>) -> Result<algorand::Address> {
    if let Ok(key) = public.cast::<VerifyingKey>() {
        return Ok(algorand::address(&key.get().0)?);
    }
    let raw = buffer::bytes(public, "public")?;
    Ok(algorand::address(&lanner::VerifyingKey::from_bytes(algorand::SCHEME, &raw)?)?)
}

/// A signature's salt version. Signers write 0 and state proofs insist on it; `verify` takes any.
#[pyfunction]
pub fn salt_version(signature: &Bound<'_, PyAny>) -> Result<u8> {
    Ok(algorand::salt_version(&buffer::bytes(signature, "signature")?)?)
}

/// A signature as one of "falcon-1024", which any Falcon verifier takes under the same raw key.
#[pyfunction]
pub fn to_falcon(signature: &Bound<'_, PyAny>) -> Result<Vec<u8>> {
    Ok(algorand::to_falcon(&buffer::bytes(signature, "signature")?)?)
}

/// The reverse of `to_falcon`. Raises `InvalidSignature` unless the salt is one of Algorand's.
#[pyfunction]
pub fn from_falcon(signature: &Bound<'_, PyAny>) -> Result<Vec<u8>> {
    Ok(algorand::from_falcon(&buffer::bytes(signature, "signature")?)?)
}
