//! The library's errors as Python exceptions.

use std::{io, path::Path};

use lanner::{Error, ErrorKind, keyfile};
use pyo3::{
    create_exception,
    exceptions::{
        PyException, PyMemoryError, PyOSError, PyRuntimeError, PyTypeError, PyValueError,
    },
    prelude::*,
};

create_exception!(
    lanner,
    InvalidSignature,
    PyException,
    "The signature is malformed, or is not this key's signature of this data."
);
create_exception!(lanner, Exhausted, PyException, "The presignature or token has no use left.");
create_exception!(
    lanner,
    Forked,
    Exhausted,
    "The presignature or token belongs to the process that this one was forked from."
);
create_exception!(lanner, PasswordError, PyValueError, "The password is missing, empty or wrong.");

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception, which `?` can make from the library's errors too.
pub struct Failure(PyErr);

impl Failure {
    pub fn value(message: impl Into<String>) -> Self {
        Self(PyValueError::new_err(message.into()))
    }

    pub fn kind(message: impl Into<String>) -> Self {
        Self(PyTypeError::new_err(message.into()))
    }

    /// The answer to `pickle` and `copy` from a class that holds a secret.
    pub fn secret(class: &str) -> Self {
        Self::kind(format!("a {class} is secret, so it cannot be pickled or copied"))
    }

    /// A fault of the key file at `path`.
    pub fn of_file(py: Python<'_>, path: &Path, error: keyfile::Error) -> Self {
        if let keyfile::Error::Io(error) = &error
            && let Some(code) = error.raw_os_error()
        {
            return Self(os_error(py, code, path).unwrap_or_else(|other| other));
        }
        Self::of_keyfile(&error, format!("{path:?}: {error}"))
    }

    fn of_keyfile(error: &keyfile::Error, message: String) -> Self {
        Self(match error {
            keyfile::Error::Io(error) => io::Error::new(error.kind(), message).into(),
            _ => exception(error.kind(), message),
        })
    }
}

/// What `open` would raise: the subclass for `code`, with `errno` and `filename` set.
fn os_error(py: Python<'_>, code: i32, path: &Path) -> PyResult<PyErr> {
    let filename = path.as_os_str().to_owned();
    Ok(if cfg!(windows) {
        PyOSError::new_err((0, io::Error::from_raw_os_error(code).to_string(), filename, code))
    } else {
        let reason = py.import("os")?.call_method1("strerror", (code,))?;
        PyOSError::new_err((code, reason.unbind(), filename))
    })
}

fn exception(kind: ErrorKind, message: String) -> PyErr {
    match kind {
        ErrorKind::InvalidSignature => InvalidSignature::new_err(message),
        ErrorKind::InvalidPublicKey
        | ErrorKind::InvalidPrivateKey
        | ErrorKind::InvalidArgument
        | ErrorKind::UnknownScheme
        | ErrorKind::Form
        | ErrorKind::KeyFile => PyValueError::new_err(message),
        ErrorKind::Exhausted => Exhausted::new_err(message),
        ErrorKind::Forked => Forked::new_err(message),
        ErrorKind::Password => PasswordError::new_err(message),
        ErrorKind::Randomness | ErrorKind::System => PyOSError::new_err(message),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        // Not `ValueError`, which a caller would take for a bad key.
        ErrorKind::Backend | ErrorKind::Internal => PyRuntimeError::new_err(message),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(exception(error.kind(), error.to_string()))
    }
}

impl From<keyfile::Error> for Failure {
    fn from(error: keyfile::Error) -> Self {
        Self::of_keyfile(&error, error.to_string())
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
