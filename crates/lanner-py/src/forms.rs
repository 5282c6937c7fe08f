//! The encodings of signatures and seeds. None of these functions needs a key or verifies anything.

use lanner::{forms, keyfile, repair::repair};
use pyo3::{prelude::*, types::PyByteArray};

use crate::{buffer, error::Result};

/// The form of a signature: "compressed", "padded" or "constant-time".
///
/// One that just fills the padded length is in the first two, and is called padded. Raises
/// `InvalidSignature` if it is in no form of the scheme.
#[pyfunction]
#[pyo3(signature = (signature, scheme = "falcon-512"))]
pub fn signature_form(signature: &Bound<'_, PyAny>, scheme: &str) -> Result<&'static str> {
    Ok(forms::detect(scheme.parse()?, &buffer::bytes(signature, "signature")?)?.name())
}

/// The same signature in `form`.
///
/// Raises `InvalidSignature` if it is malformed, and `ValueError` if the scheme lacks that form
/// or the signature is too long for it.
#[pyfunction]
#[pyo3(signature = (signature, form, scheme = "falcon-512"))]
pub fn convert_signature(
    signature: &Bound<'_, PyAny>,
    form: &str,
    scheme: &str,
) -> Result<Vec<u8>> {
    Ok(forms::convert(scheme.parse()?, &buffer::bytes(signature, "signature")?, form.parse()?)?)
}

/// Joins a Falcon signature and its data into the NIST submission's signed message.
#[pyfunction]
#[pyo3(signature = (signature, data, scheme = "falcon-512"))]
pub fn to_nist(
    signature: &Bound<'_, PyAny>,
    data: &Bound<'_, PyAny>,
    scheme: &str,
) -> Result<Vec<u8>> {
    let (signature, data) = (buffer::bytes(signature, "signature")?, buffer::bytes(data, "data")?);
    Ok(forms::to_nist(scheme.parse()?, &signature, &data)?)
}

/// Splits a NIST signed message, plain or padded, into a signature and its data. Verify them next.
#[pyfunction]
#[pyo3(signature = (signed, scheme = "falcon-512"))]
pub fn from_nist(signed: &Bound<'_, PyAny>, scheme: &str) -> Result<(Vec<u8>, Vec<u8>)> {
    let signed = buffer::bytes(signed, "signed")?;
    let (signature, data) = forms::from_nist(scheme.parse()?, &signed)?;
    Ok((signature, data.to_vec()))
}

/// The detached signature in what another library made of one.
///
/// It takes a NIST signed message, a signature padded to a wrong length, one with falcon-rust's
/// header byte, or a well-formed signature. Raises `InvalidSignature` for anything else.
#[pyfunction]
#[pyo3(signature = (signature, scheme = "falcon-512"))]
pub fn repair_signature(signature: &Bound<'_, PyAny>, scheme: &str) -> Result<Vec<u8>> {
    Ok(repair(scheme.parse()?, &buffer::bytes(signature, "signature")?)?.signature)
}

/// The signature as text, in a PEM block labelled LANNER SIGNATURE.
#[pyfunction]
pub fn armor_signature(signature: &Bound<'_, PyAny>) -> Result<String> {
    Ok(keyfile::armor_signature(&buffer::bytes(signature, "signature")?)?)
}

/// The signature in the contents of a signature file: binary, hex, base64 or armored.
#[pyfunction]
pub fn decode_signature(contents: &Bound<'_, PyAny>) -> Result<Vec<u8>> {
    Ok(keyfile::decode_signature(&buffer::secret_or_text(contents, "contents")?)?)
}

/// The seed in the contents of a seed file, binary, hex or base64, for `SigningKey.from_seed`.
///
/// It is a `bytearray`, which can be wiped. Raises `ValueError` for 32 printable characters, which
/// are a passphrase or half of a seed in hex.
#[pyfunction]
pub fn decode_seed<'py>(contents: &Bound<'py, PyAny>) -> Result<Bound<'py, PyByteArray>> {
    let seed = keyfile::decode_seed(&buffer::secret_or_text(contents, "contents")?)?;
    Ok(PyByteArray::new(contents.py(), &seed))
}
