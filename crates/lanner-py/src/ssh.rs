//! SSH signatures and lists of allowed signers, behind `lanner.ssh`.

use std::{path::PathBuf, time::SystemTime};

use lanner::ssh::{self, Demand, Error, Signature, Signer};
use pyo3::{create_exception, prelude::*, types::PyMapping};

use crate::{
    buffer,
    error::{Failure, InvalidSignature, Result},
    message::Message,
    signing_key::SigningKey,
    verifying_key::VerifyingKey,
};

create_exception!(lanner.ssh, UnknownKey, InvalidSignature, "The signer's key is not trusted.");
create_exception!(
    lanner.ssh,
    ExpiredKey,
    InvalidSignature,
    "The signer's key is no longer valid, or not yet."
);
create_exception!(
    lanner.ssh,
    OtherPurpose,
    InvalidSignature,
    "The signature, or the trust in its key, is for another namespace."
);
create_exception!(
    lanner.ssh,
    ChangedContent,
    InvalidSignature,
    "The signer's key is trusted, and did not sign this data."
);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match (error.reason(), error) {
            (_, Error::File(error)) => error.into(),
            (Some("unknown-key"), _) => UnknownKey::new_err(message).into(),
            (Some("expired-key" | "not-yet-valid"), _) => ExpiredKey::new_err(message).into(),
            (Some("other-purpose"), _) => OtherPurpose::new_err(message).into(),
            (Some("changed-content"), _) => ChangedContent::new_err(message).into(),
            (Some(_), _) => InvalidSignature::new_err(message).into(),
            (None, _) => Self::value(message),
        }
    }
}

/// Gives all of `data` to `take`, with the GIL released.
fn feed(data: &Bound<'_, PyAny>, take: &mut (dyn FnMut(&[u8]) + Send)) -> Result<()> {
    match Message::of(data)? {
        Message::Whole(bytes) => data.py().detach(|| take(&bytes)),
        Message::Pieces(pieces) => pieces.feed(take)?,
    }
    Ok(())
}

/// Signs `data` for the purpose `namespace`, and returns the text of an SSH signature.
///
/// `data` is a bytes-like object, a binary file or a `Path`. Raises `ValueError` if the namespace
/// is empty or the key is not a Falcon key.
#[pyfunction]
pub fn ssh_sign(key: &SigningKey, data: &Bound<'_, PyAny>, namespace: &str) -> Result<String> {
    let mut signer = Signer::new(&key.0, namespace)?;
    feed(data, &mut |piece| signer.update(piece))?;
    Ok(data.py().detach(|| signer.finish())?)
}

/// The fingerprint that git and `ssh-keygen` show for a key: "SHA256:" and base64.
#[pyfunction]
pub fn ssh_fingerprint(key: &VerifyingKey) -> Result<String> {
    Ok(ssh::Fingerprint::of(&key.0)?.to_string())
}

/// Who signed.
#[pyclass(module = "lanner.ssh", frozen)]
pub struct Identity {
    /// The principal that was asked for, or else all on the line that allows the key.
    #[pyo3(get)]
    principals: Vec<String>,
    /// The key, from the list.
    #[pyo3(get)]
    key: Py<VerifyingKey>,
}

#[pymethods]
impl Identity {
    fn __repr__(&self) -> String {
        format!("<lanner.ssh.Identity {}>", self.principals.join(","))
    }
}

/// The keys to trust: a mapping of names to keys, which are trusted for any purpose and at any
/// time, or an allowed-signers file, from `load` or `decode`.
#[pyclass(module = "lanner.ssh", frozen)]
pub struct AllowedSigners(ssh::AllowedSigners);

#[pymethods]
impl AllowedSigners {
    #[new]
    fn new(keys: &Bound<'_, PyMapping>) -> PyResult<Self> {
        let mut signers = ssh::AllowedSigners::default();
        for item in keys.items()? {
            let (name, key): (String, Py<VerifyingKey>) = item.extract()?;
            signers.allow(name, (*key.get().0).clone());
        }
        Ok(Self(signers))
    }

    /// Reads an allowed-signers file, as `ssh-keygen(1)` defines it.
    ///
    /// A line allows nothing if it is damaged, is for another algorithm, or has an option other
    /// than `namespaces`, `valid-after` and `valid-before`.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        py.detach(|| ssh::AllowedSigners::load(&path).map(Self)).map_err(|error| match error {
            Error::File(error) => Failure::of_file(py, &path, error),
            other => other.into(),
        })
    }

    /// Like `load`, from the file's contents, as bytes or text.
    #[staticmethod]
    fn decode(contents: &Bound<'_, PyAny>) -> Result<Self> {
        Ok(Self(ssh::AllowedSigners::decode(&buffer::secret_or_text(contents, "contents")?)?))
    }

    /// Returns who signed `data` for the purpose `namespace`, or raises `InvalidSignature`:
    /// `UnknownKey`, `ExpiredKey`, `OtherPurpose` or `ChangedContent`, if the signature is well formed.
    ///
    /// `principal` insists on one signer. `at`, a `datetime` with a time zone, is when the key must
    /// be valid, by default now.
    #[pyo3(signature = (signature, data, namespace, *, principal = None, at = None))]
    fn verify(
        &self,
        signature: &Bound<'_, PyAny>,
        data: &Bound<'_, PyAny>,
        namespace: &str,
        principal: Option<&str>,
        at: Option<SystemTime>,
    ) -> Result<Identity> {
        let signature = Signature::decode(&buffer::secret_or_text(signature, "signature")?)?;
        let demand = Demand { namespace, principal, time: at.unwrap_or_else(SystemTime::now) };
        let (mut verifier, signer) = self.0.verifier(&signature, &demand)?;
        feed(data, &mut |piece| verifier.update(piece))?;
        verifier.finish()?;
        let key = Py::new(data.py(), VerifyingKey::from(signer.key.clone()))?;
        Ok(Identity { principals: signer.principals, key })
    }
}
