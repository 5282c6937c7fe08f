//! Public keys.

use std::path::{Path, PathBuf};

use lanner::{
    Form,
    keyfile::{self, Fingerprint},
};
use pyo3::{
    prelude::*,
    types::{PyTuple, PyType},
};

use crate::{
    buffer,
    error::{Failure, Result},
    message::{BRIEF_LEN, Message},
    options,
};

/// A public key, checked and prepared for verifying. It compares, hashes and pickles.
///
/// Get one from `SigningKey.verifying_key`, `from_bytes`, `load` or `decode`.
#[pyclass(module = "lanner", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct VerifyingKey(
    /// Boxed, because Python's allocator does not align objects for vector loads.
    pub Box<lanner::VerifyingKey>,
);

impl From<lanner::VerifyingKey> for VerifyingKey {
    fn from(key: lanner::VerifyingKey) -> Self {
        Self(Box::new(key))
    }
}

#[pymethods]
impl VerifyingKey {
    /// Reads a raw public key. Raises `ValueError` if it is not a key of `scheme`.
    #[classmethod]
    fn from_bytes(
        _class: &Bound<'_, PyType>,
        raw: &Bound<'_, PyAny>,
        scheme: &str,
    ) -> Result<Self> {
        let (scheme, raw) = (scheme.parse()?, buffer::bytes(raw, "raw")?);
        Ok(lanner::VerifyingKey::from_bytes(scheme, &raw).map(Self::from)?)
    }

    /// Reads a key file: a public key or certificate in PEM or DER, or a raw key of `scheme`.
    /// DER and raw bytes may be written in hex or base64.
    ///
    /// A certificate is only a container: its signature, dates and names are not checked.
    /// Raises `ValueError` if the file holds no key, or one of another scheme than the one named.
    #[staticmethod]
    #[pyo3(signature = (path, *, scheme = None))]
    fn load(py: Python<'_>, path: PathBuf, scheme: Option<&str>) -> Result<Self> {
        refuse_contents(&path)?;
        let scheme = options::optional_scheme(scheme)?;
        py.detach(|| keyfile::load_verifying_key(&path, scheme).map(Self::from))
            .map_err(|error| Failure::of_file(py, &path, error))
    }

    /// Like `load`, from the contents of a key file, as bytes or text.
    #[classmethod]
    #[pyo3(signature = (contents, *, scheme = None))]
    fn decode(
        _class: &Bound<'_, PyType>,
        contents: &Bound<'_, PyAny>,
        scheme: Option<&str>,
    ) -> Result<Self> {
        let contents = buffer::secret_or_text(contents, "contents")?;
        Ok(keyfile::decode_verifying_key(&contents, options::optional_scheme(scheme)?)?.into())
    }

    /// Writes a key file atomically. `encoding` is "pem", "der", "raw" or "ssh".
    ///
    /// Raises `FileExistsError` if the file exists, unless `overwrite` is true, and always if it
    /// holds a private key.
    #[pyo3(signature = (path, *, encoding = "pem", overwrite = false))]
    fn save(&self, py: Python<'_>, path: PathBuf, encoding: &str, overwrite: bool) -> Result<()> {
        let (encoding, overwrite) = (encoding.parse()?, options::overwrite(overwrite));
        py.detach(|| keyfile::save_verifying_key(&path, &self.0, encoding, overwrite))
            .map_err(|error| Failure::of_file(py, &path, error))
    }

    /// The contents of the file that `save` would write.
    #[pyo3(signature = (*, encoding = "pem"))]
    fn encode(&self, encoding: &str) -> Result<Vec<u8>> {
        Ok(keyfile::encode_verifying_key(&self.0, encoding.parse()?)?)
    }

    /// The raw public key.
    fn to_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The name of the key's scheme.
    #[getter]
    fn scheme(&self) -> &'static str {
        self.0.scheme().name()
    }

    /// The signatures that each token makes, for an online scheme; otherwise 1.
    #[getter]
    fn uses(&self) -> u8 {
        self.0.uses()
    }

    /// The SHA-256 digest of the raw key in hexadecimal, as the `lanner` command prints it.
    #[getter]
    fn fingerprint(&self) -> String {
        Fingerprint::of(&self.0).to_string()
    }

    /// Returns `None` if `signature` is this key's for `data`, and raises `InvalidSignature` if not.
    ///
    /// `data` is a bytes-like object, a binary file, which is read to its end, or a `Path`. A Falcon
    /// signature may be "compressed" or "padded", unless `form` insists on one.
    #[pyo3(signature = (signature, data, *, form = None))]
    fn verify(
        &self,
        py: Python<'_>,
        signature: &Bound<'_, PyAny>,
        data: &Bound<'_, PyAny>,
        form: Option<&str>,
    ) -> Result<()> {
        let form: Option<Form> = form.map(str::parse).transpose()?;
        let signature = buffer::bytes(signature, "signature")?;
        let verify = |message: &[u8]| match form {
            None => self.0.verify(message, &signature),
            Some(form) => self.0.verify_as(form, message, &signature),
        };
        Ok(match Message::of(data)? {
            Message::Whole(message) if message.len() < BRIEF_LEN => verify(&message),
            Message::Whole(message) => py.detach(|| verify(&message)),
            Message::Pieces(pieces) => {
                let mut verifier = self.0.verifier(&signature)?;
                pieces.feed(&mut |piece| verifier.update(piece))?;
                match form {
                    None => verifier.finish(),
                    Some(form) => verifier.finish_as(form),
                }
            }
        }?)
    }

    fn __repr__(&self) -> String {
        format!("<lanner.VerifyingKey {} {}>", self.0.scheme(), self.fingerprint())
    }

    /// By way of DER, which keeps the key's object identifier.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let rebuild = py.get_type::<Self>().getattr("decode")?;
        (rebuild, (self.encode("der")?,)).into_pyobject(py)
    }
}

/// Keeps a private key that was passed as a path out of the error, which would quote it.
pub fn refuse_contents(path: &Path) -> Result<()> {
    if path.to_str().is_some_and(|text| text.contains("-----BEGIN")) {
        return Err(Failure::value("load takes a path; pass the contents of a file to decode"));
    }
    Ok(())
}
