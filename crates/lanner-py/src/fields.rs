//! How a batch's keys, signatures and messages are written, as Python's arguments say.

use std::fmt::Display;

use lanner::{
    Error, Form, Scheme,
    batch::{Encoding, Field},
};
use pyo3::{prelude::*, pybacked::PyBackedBytes, types::PyString};

use crate::{
    buffer,
    error::{Failure, Result},
    options,
};

/// The one form that a batch takes, checked up front: otherwise every verdict would be false.
pub fn form(scheme: Scheme, name: Option<&str>) -> Result<Option<Form>> {
    match name.map(str::parse).transpose()? {
        Some(form) if !scheme.has_form(form) => Err(Error::UnsupportedForm(scheme).into()),
        form => Ok(form),
    }
}

/// The encodings of keys and signatures, and of messages. `None` stands for buffers.
pub fn encodings(
    encoding: Option<&str>,
    message_encoding: Option<&str>,
) -> Result<[Option<Encoding>; 2]> {
    // A signature is never text.
    let digits = Encoding::ALL.into_iter().filter(|&it| it != Encoding::Bytes);
    let digits = Vec::from_iter(digits.map(|it| (it.name(), it)));
    let encoding = encoding.map(|name| options::choose("encoding", name, &digits)).transpose()?;
    Ok([encoding, message_encoding.map(str::parse).transpose()?.or(encoding)])
}

/// The bytes of one item, still in their encoding. Hex and base64 must be `str`, so that raw bytes
/// given by mistake are an error and not a false verdict.
#[inline]
pub fn read(
    object: &Bound<'_, PyAny>,
    field: Field,
    encoding: Option<Encoding>,
    name: impl Display,
) -> Result<PyBackedBytes> {
    match (encoding, object.cast::<PyString>()) {
        (None | Some(Encoding::Bytes), Err(_)) => buffer::bytes(object, name),
        (Some(_), Ok(text)) => Ok(text.encode_utf8()?.into()),
        (Some(encoding), Err(_)) => {
            Err(buffer::wrong_type(object, &name, &format!("a str, as it is to be {encoding}")))
        }
        (None, Ok(_)) => {
            let advice = match field {
                Field::Message => "encode it, or say how it is written with message_encoding=",
                Field::Key | Field::Signature => "if it is hex or base64, say so with encoding=",
            };
            Err(Failure::kind(format!("{name} must be a bytes-like object, not str; {advice}")))
        }
    }
}
