//! Private keys.

use std::path::PathBuf;

use lanner::keyfile;
use pyo3::{
    prelude::*,
    types::{PyBytes, PyList},
};

use crate::{
    batch,
    buffer::{self, Secret},
    error::{Failure, Result},
    message::Message,
    online::Presignature,
    options,
    verifying_key::{self, VerifyingKey},
};

/// A private key, checked and prepared for signing. One key serves any number of threads.
///
/// Make one with `generate`, `from_seed`, `from_bytes`, `load` or `decode`. It cannot be pickled
/// or copied, and its memory is wiped when it is freed.
#[pyclass(module = "lanner", frozen)]
pub struct SigningKey(pub lanner::SigningKey);

#[pymethods]
impl SigningKey {
    /// Makes a key from the operating system's randomness.
    ///
    /// `scheme` is one of `SCHEMES`. For an online scheme, `uses` is the number of signatures
    /// that each token makes, 1 to 8; security falls with every use.
    #[staticmethod]
    #[pyo3(signature = (scheme = "falcon-512", *, uses = 1))]
    fn generate(py: Python<'_>, scheme: &str, uses: i64) -> Result<Self> {
        let spec = options::key_spec(scheme, uses)?;
        Ok(Self(py.detach(|| lanner::SigningKey::generate(spec))?))
    }

    /// Makes a list of `count` keys, on `threads` threads or else on every core.
    #[staticmethod]
    #[pyo3(signature = (count, scheme = "falcon-512", threads = None, *, uses = 1))]
    fn generate_batch<'py>(
        py: Python<'py>,
        count: i64,
        scheme: &str,
        threads: Option<i64>,
        uses: i64,
    ) -> Result<Bound<'py, PyList>> {
        let count = count.try_into().map_err(|_| Failure::value("count must not be negative"))?;
        batch::generate(py, options::key_spec(scheme, uses)?, count, threads)
    }

    /// Derives a key from a secret 32-byte seed.
    ///
    /// A seed gives the same key on every platform and in every release, and unrelated keys for
    /// different values of `scheme` and `uses`. "algorand-falcon-1024" gives Algorand's own key, for
    /// a seed of any length.
    #[staticmethod]
    #[pyo3(signature = (seed, scheme = "falcon-512", *, uses = 1))]
    fn from_seed(py: Python<'_>, seed: &Bound<'_, PyAny>, scheme: &str, uses: i64) -> Result<Self> {
        let (seed, spec) = (buffer::secret(seed, "seed")?, options::key_spec(scheme, uses)?);
        Ok(Self(py.detach(|| lanner::SigningKey::from_seed(spec, &seed))?))
    }

    /// Reads a raw private key. Raises `ValueError` if it is not a key of `scheme`.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, raw: &Bound<'_, PyAny>, scheme: &str) -> Result<Self> {
        let (raw, scheme) = (buffer::secret(raw, "raw")?, scheme.parse()?);
        Ok(Self(py.detach(|| lanner::SigningKey::from_bytes(scheme, &raw))?))
    }

    /// Reads a key file: PKCS#8 in PEM or DER, or a raw key of `scheme`. DER and raw bytes may be
    /// written in hex or base64.
    ///
    /// Raises `PasswordError` if it is encrypted and `password` is missing or wrong, and
    /// `ValueError` if it holds no key, or a key of another scheme than the one named.
    #[staticmethod]
    #[pyo3(signature = (path, password = None, *, scheme = None))]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        password: Option<&Bound<'_, PyAny>>,
        scheme: Option<&str>,
    ) -> Result<Self> {
        verifying_key::refuse_contents(&path)?;
        let (password, scheme) = (Password::of(password)?, options::optional_scheme(scheme)?);
        let key = py.detach(|| keyfile::load_signing_key(&path, scheme, password.bytes()));
        key.map(Self).map_err(|error| Failure::of_file(py, &path, error))
    }

    /// Like `load`, from the contents of a key file, as bytes or text.
    #[staticmethod]
    #[pyo3(signature = (contents, password = None, *, scheme = None))]
    fn decode(
        py: Python<'_>,
        contents: &Bound<'_, PyAny>,
        password: Option<&Bound<'_, PyAny>>,
        scheme: Option<&str>,
    ) -> Result<Self> {
        let contents = buffer::secret_or_text(contents, "contents")?;
        let (password, scheme) = (Password::of(password)?, options::optional_scheme(scheme)?);
        Ok(Self(py.detach(|| keyfile::decode_signing_key(&contents, scheme, password.bytes()))?))
    }

    /// Writes a key file atomically, readable by its owner alone.
    ///
    /// The file is encrypted with `password`, or left plain if that is `None`. `encoding` is
    /// "pem", "der" or "raw"; `layout` is "oqs", "oqs-private-only", "bouncy-castle", "bare",
    /// "bare-with-public" or "cryptonext". A key that was loaded keeps its object identifier.
    /// Raises `FileExistsError` if the file exists, unless `overwrite` is true.
    #[pyo3(signature = (path, password, *, encoding = "pem", layout = "oqs", overwrite = false))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        password: Option<&Bound<'_, PyAny>>,
        encoding: &str,
        layout: &str,
        overwrite: bool,
    ) -> Result<()> {
        let (password, format) = (Password::of(password)?, options::format(encoding, layout)?);
        let overwrite = options::overwrite(overwrite);
        py.detach(|| keyfile::save_signing_key(&path, &self.0, format, password.bytes(), overwrite))
            .map_err(|error| Failure::of_file(py, &path, error))
    }

    /// The contents of the file that `save` would write.
    #[pyo3(signature = (password, *, encoding = "pem", layout = "oqs"))]
    fn encode<'py>(
        &self,
        py: Python<'py>,
        password: Option<&Bound<'_, PyAny>>,
        encoding: &str,
        layout: &str,
    ) -> Result<Bound<'py, PyBytes>> {
        let (password, format) = (Password::of(password)?, options::format(encoding, layout)?);
        let contents = py.detach(|| match password.bytes() {
            Some(password) => keyfile::encrypt_signing_key(&self.0, format, password),
            None => keyfile::encode_signing_key(&self.0, format),
        })?;
        Ok(PyBytes::new(py, &contents))
    }

    /// The raw private key. Python cannot wipe this copy.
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

    /// The public key.
    fn verifying_key(&self) -> VerifyingKey {
        self.0.verifying_key().clone().into()
    }

    /// Signs `data`: a bytes-like object, a binary file, which is read to its end, or a `Path`.
    ///
    /// A file that is at its end already raises `ValueError`, and one that changes meanwhile
    /// `OSError`.
    ///
    /// Falcon signatures are "compressed" unless `form` is "padded" or "constant-time", or the
    /// key's file calls it padded. The other schemes have the padded form alone.
    #[pyo3(signature = (data, *, form = None))]
    fn sign<'py>(
        &self,
        data: &Bound<'py, PyAny>,
        form: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let form = options::signing_form(self.0.scheme(), self.0.default_form(), form)?;
        Message::of(data)?.sign(data.py(), form, || self.0.signer())
    }

    /// Signs each bytes-like object in `messages`, on `threads` threads or else on every core.
    #[pyo3(signature = (messages, threads = None, *, form = None))]
    fn sign_batch<'py>(
        &self,
        messages: &Bound<'py, PyAny>,
        threads: Option<i64>,
        form: Option<&str>,
    ) -> Result<Bound<'py, PyList>> {
        batch::sign(
            &self.0,
            options::signing_form(self.0.scheme(), self.0.default_form(), form)?,
            messages,
            threads,
        )
    }

    /// Does work of signing that needs no message.
    ///
    /// The result is a presignature for Falcon and SOLMAE, and a token for an online scheme. By
    /// default it holds only what is safe to copy. `no_snapshots=True` also draws the sampler's
    /// values or the token's masks, for the least latency. That is a promise that this memory is
    /// never resumed twice, as a snapshot or clone of the machine would do; broken, it leaks the key.
    #[pyo3(signature = (*, no_snapshots = false))]
    fn presign(&self, py: Python<'_>, no_snapshots: bool) -> Result<Presignature> {
        Ok(py.detach(|| Presignature::new(&self.0, no_snapshots))?)
    }

    fn __repr__(&self) -> String {
        format!("<lanner.SigningKey {}>", self.0.scheme())
    }

    fn __reduce__(&self) -> Result<()> {
        Err(Failure::secret("SigningKey"))
    }
}

struct Password(Option<Secret>);

impl Password {
    fn of(object: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        object.map(|object| buffer::secret_or_text(object, "password")).transpose().map(Self)
    }

    fn bytes(&self) -> Option<&[u8]> {
        self.0.as_deref().map(Vec::as_slice)
    }
}
