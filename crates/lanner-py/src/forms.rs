//! The encodings of a signature. None of these functions needs a key or verifies anything.

use lanner::{forms, keyfile};
use pyo3::prelude::*;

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

/// Splits a NIST signed message into a compressed signature and its data. Verify them next.
#[pyfunction]
#[pyo3(signature = (signed, scheme = "falcon-512"))]
pub fn from_nist(signed: &Bound<'_, PyAny>, scheme: &str) -> Result<(Vec<u8>, Vec<u8>)> {
    let signed = buffer::bytes(signed, "signed")?;
    let (signature, data) = forms::from_nist(scheme.parse()?, &signed)?;
    Ok((signature, data.to_vec()))
}

/// The signature as text, in a PEM block labelled LANNER SIGNATURE.
#[pyfunction]
pub fn armor_signature(signature: &Bound<'_, PyAny>) -> Result<String> {
    Ok(keyfile::armor_signature(&buffer::bytes(signature, "signature")?)?)
}

/// The signature in the contents of a signature file, binary or armored.
#[pyfunction]
pub fn decode_signature(contents: &Bound<'_, PyAny>) -> Result<Vec<u8>> {
    Ok(keyfile::decode_signature(&buffer::secret_or_text(contents, "contents")?)?)
}
