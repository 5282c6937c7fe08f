//! Python's buffers as bytes that stay put while the GIL is released.
//!
//! `bytes` is borrowed. Anything else is copied, since another thread could write to it, even
//! behind a read-only view. Python 3.10's stable ABI has no buffer protocol, so `memoryview`
//! makes the copy.

use std::fmt::Display;

use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    intern,
    prelude::*,
    pybacked::{PyBackedBytes, PyBackedStr},
    types::{PyByteArray, PyBytes, PyMemoryView, PySlice, PyString},
};
use zeroize::Zeroizing;

use crate::{
    error::{Failure, Result},
    file::PIECE_LEN,
};

const BYTES_LIKE: &str = "a bytes-like object";

pub type Secret = Zeroizing<Vec<u8>>;

/// The contents of a buffer. `name` is the argument's, for errors.
#[inline]
pub fn bytes(object: &Bound<'_, PyAny>, name: impl Display) -> Result<PyBackedBytes> {
    if let Ok(bytes) = object.cast::<PyBytes>() {
        return Ok(bytes.clone().into());
    }
    match object.cast_exact::<PyByteArray>() {
        // Copied under its own lock. Without the GIL, a view would make another thread's resizing
        // fail, and could show half of a write.
        Ok(array) if array.len() <= PIECE_LEN => Ok(array.clone().into()),
        _ => copy(require_view(object, &name)?.as_any()),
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

/// A view of `object`, or `None` if it is no buffer, or one of text or of pointers.
pub fn view<'py>(object: &Bound<'py, PyAny>) -> Result<Option<Bound<'py, PyMemoryView>>> {
    let py = object.py();
    match PyMemoryView::from(object) {
        Ok(view) => Ok(matches!(Items::of(&view)?, Items::Data).then_some(view)),
        Err(error) if error.is_instance_of::<PyTypeError>(py) => Ok(None),
        // This is how NumPy refuses its variable-width strings, among other types.
        Err(error) if error.is_instance_of::<PyValueError>(py) && object.hasattr("dtype")? => {
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}

/// What a buffer holds. Only the bytes of data are what its user sees in it.
enum Items {
    Data,
    /// Its bytes are UTF-32 or UTF-16, in the machine's order.
    Text,
    /// Their bytes are addresses.
    Pointers,
}

impl Items {
    /// Reads the codes of PEP 3118 and `ctypes`.
    fn of(view: &Bound<'_, PyMemoryView>) -> PyResult<Self> {
        let format: PyBackedStr = view.getattr(intern!(view.py(), "format"))?.extract()?;
        // The names of fields stand between colons.
        for codes in format.split(':').step_by(2) {
            if codes.contains(['u', 'w']) {
                return Ok(Self::Text);
            }
            // Z before a float's code is a complex number, and alone a pointer to wide text.
            let mut after_z = codes.split('Z').skip(1);
            if codes.contains(['O', 'P', 'z', '&', 'X'])
                || after_z.any(|after| !after.starts_with(['e', 'f', 'd', 'g']))
            {
                return Ok(Self::Pointers);
            }
        }
        Ok(Self::Data)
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
    let advice = match PyMemoryView::from(object).and_then(|view| Items::of(&view)) {
        _ if object.is_instance_of::<PyString>() => "; encode it first",
        Ok(Items::Text) => "; it holds text, so encode that first",
        Ok(Items::Pointers) => "; it holds the addresses of objects, not their bytes",
        Ok(Items::Data) | Err(_) => "",
    };
    match object.get_type().name() {
        Ok(found) => Failure::kind(format!("{name} must be {expected}, not {found}{advice}")),
        Err(error) => error.into(),
    }
}
