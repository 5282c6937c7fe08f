//! Python's buffers as bytes that stay put while the GIL is released.
//!
//! `bytes` is borrowed. Anything else is copied, since another thread could write to it, even
//! behind a read-only view. Python 3.10's stable ABI has no buffer protocol, so `memoryview`
//! makes the copy.

use std::fmt::Display;

use pyo3::{
    exceptions::PyTypeError,
    intern,
    prelude::*,
    pybacked::{PyBackedBytes, PyBackedStr},
    types::{PyByteArray, PyBytes, PyMemoryView, PySlice, PyString},
};
use zeroize::Zeroizing;

use crate::error::{Failure, Result};

const BYTES_LIKE: &str = "a bytes-like object";

pub type Secret = Zeroizing<Vec<u8>>;

/// The contents of a buffer. `name` is the argument's, for errors.
#[inline]
pub fn bytes(object: &Bound<'_, PyAny>, name: impl Display) -> Result<PyBackedBytes> {
    match object.cast::<PyBytes>() {
        Ok(bytes) => Ok(bytes.clone().into()),
        Err(_) => copy(require_view(object, &name)?.as_any()),
    }
}

/// The contents of a buffer, leaving no unwiped copy.
pub fn secret(object: &Bound<'_, PyAny>, name: &str) -> Result<Secret> {
    if let Ok(bytes) = object.cast::<PyBytes>() {
        return Ok(bytes.as_bytes().to_vec().into());
    }
    let copy = PyByteArray::from(require_view(object, &name)?.as_any())?;
    let secret = Secret::new(copy.to_vec());
    copy.set_item(
        PySlice::full(object.py()),
        PyByteArray::new(object.py(), &vec![0; secret.len()]),
    )?;
    Ok(secret)
}

/// [`secret`] for passwords and files, which may be text too.
pub fn secret_or_text(object: &Bound<'_, PyAny>, name: &str) -> Result<Secret> {
    match object.cast::<PyString>() {
        Ok(text) => Ok(text.to_str()?.as_bytes().to_vec().into()),
        Err(_) => secret(object, name),
    }
}

/// A view of `object`, or `None` if it is no buffer.
pub fn view<'py>(object: &Bound<'py, PyAny>) -> Result<Option<Bound<'py, PyMemoryView>>> {
    let py = object.py();
    match PyMemoryView::from(object) {
        Ok(view) => {
            // The bytes of an object are an address, not data. Fields' names stand between colons.
            let format: PyBackedStr = view.getattr(intern!(py, "format"))?.extract()?;
            Ok((!format.split(':').step_by(2).any(|codes| codes.contains('O'))).then_some(view))
        }
        Err(error) if error.is_instance_of::<PyTypeError>(py) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

fn require_view<'py>(
    object: &Bound<'py, PyAny>,
    name: &dyn Display,
) -> Result<Bound<'py, PyMemoryView>> {
    view(object)?.ok_or_else(|| wrong_type(object, name, BYTES_LIKE))
}

/// The bytes of a view, in C order.
pub fn copy(view: &Bound<'_, PyAny>) -> Result<PyBackedBytes> {
    let bytes = view.call_method0(intern!(view.py(), "tobytes"))?;
    Ok(bytes.cast_into::<PyBytes>().map_err(PyErr::from)?.into())
}

#[cold]
pub fn wrong_type(object: &Bound<'_, PyAny>, name: &dyn Display, expected: &str) -> Failure {
    let advice = if object.is_instance_of::<PyString>() { "; encode it first" } else { "" };
    match object.get_type().name() {
        Ok(found) => Failure::kind(format!("{name} must be {expected}, not {found}{advice}")),
        Err(error) => error.into(),
    }
}
