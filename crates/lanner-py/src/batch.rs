//! Batches of Python objects.

use lanner::{
    Family, Form, KeySpec, Scheme,
    batch::{self, Encoding, Field, Item, Key, Rules},
};
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    pybacked::PyBackedBytes,
    sync::PyOnceLock,
    types::{PyByteArray, PyBytes, PyIterator, PyList, PyMemoryView, PyString, PyType},
};

use crate::{
    buffer,
    error::{Failure, Result},
    fields,
    pace::{self, Pace},
    signing_key::SigningKey,
    verifying_key::VerifyingKey,
};

/// A public key as the caller gave it.
pub enum AnyKey {
    Raw(PyBackedBytes),
    Prepared(Py<VerifyingKey>),
}

impl AnyKey {
    #[inline]
    pub fn of(
        object: &Bound<'_, PyAny>,
        encoding: Option<Encoding>,
        name: impl std::fmt::Display,
    ) -> Result<Self> {
        match object.cast_exact::<VerifyingKey>() {
            Ok(key) => Ok(Self::Prepared(key.clone().unbind())),
            Err(_) if object.is_exact_instance_of::<SigningKey>() => {
                Err(buffer::wrong_type(object, &name, "a public key"))
            }
            Err(_) => fields::read(object, Field::Key, encoding, name).map(Self::Raw),
        }
    }

    pub fn as_key(&self, scheme: Scheme) -> Key<'_> {
        match self {
            Self::Raw(bytes) => Key::Encoded(scheme, bytes),
            Self::Prepared(key) => Key::Prepared(&key.get().0),
        }
    }
}

/// Whether iterating over `object` would give the bytes or letters of a single item.
fn is_one_item(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyBytes>()
        || object.is_instance_of::<PyByteArray>()
        || object.is_instance_of::<PyMemoryView>()
        || object.is_instance_of::<PyString>()
}

fn iterate<'py>(items: &Bound<'py, PyAny>, name: &str) -> Result<Bound<'py, PyIterator>> {
    let wrong_type =
        || buffer::wrong_type(items, &name, "an iterable with an item for each message");
    match items.try_iter() {
        Ok(_) if is_one_item(items) => Err(wrong_type()),
        Err(error) if error.is_instance_of::<PyTypeError>(items.py()) => Err(wrong_type()),
        iterator => Ok(iterator?),
    }
}

pub fn generate(
    py: Python<'_>,
    spec: KeySpec,
    count: usize,
    threads: Option<i64>,
) -> Result<Bound<'_, PyList>> {
    let (pace, keys) = (Pace::new(threads, pace::KEYS)?, PyList::empty(py));
    for done in (0..count).step_by(pace.items) {
        let block = pace.items.min(count - done);
        for key in pace.run(py, |threads| batch::generate(spec, block, threads))? {
            keys.append(SigningKey(key))?;
        }
    }
    Ok(keys)
}

pub fn sign<'py>(
    key: &lanner::SigningKey,
    form: Form,
    messages: &Bound<'py, PyAny>,
    threads: Option<i64>,
) -> Result<Bound<'py, PyList>> {
    let py = messages.py();
    // An online scheme makes a key for each signature.
    let is_online = key.scheme().family() == Family::Online;
    let pace = Pace::new(threads, if is_online { pace::KEYS } else { pace::SIGNATURES })?;
    let mut messages = iterate(messages, "messages")?.enumerate().peekable();
    let signatures = PyList::empty(py);
    while messages.peek().is_some() {
        let (mut block, mut message_bytes) = (Vec::new(), 0);
        while pace.has_room(block.len(), message_bytes)
            && let Some((index, message)) = messages.next()
        {
            let message = buffer::bytes(&message?, format_args!("messages[{index}]"))?;
            message_bytes += message.len();
            block.push(message);
        }
        for signature in pace.run(py, |threads| batch::sign_as(form, key, &block, threads))? {
            signatures.append(PyBytes::new(py, &signature))?;
        }
    }
    Ok(signatures)
}

struct Row {
    key: AnyKey,
    signature: PyBackedBytes,
    message: PyBackedBytes,
}

/// The three arguments of [`verify_batch`], walked in step.
struct Rows<'py> {
    keys: Keys<'py>,
    signatures: Bound<'py, PyIterator>,
    messages: Bound<'py, PyIterator>,
    /// In the order of [`Field::ALL`].
    encodings: [Option<Encoding>; 3],
    index: usize,
}

enum Keys<'py> {
    One(Bound<'py, PyAny>),
    Each(Bound<'py, PyIterator>),
}

impl Rows<'_> {
    #[inline]
    fn next(&mut self) -> Result<Option<Row>> {
        let index = self.index;
        self.index += 1;
        let [of_keys, of_messages, of_signatures] = self.encodings;
        let signature = self.signatures.next().transpose()?;
        let key = match &mut self.keys {
            Keys::One(key) => signature.as_ref().map(|_| key.clone()),
            Keys::Each(keys) => keys.next().transpose()?,
        };
        match (key, signature, self.messages.next().transpose()?) {
            (Some(key), Some(signature), Some(message)) => Ok(Some(Row {
                key: AnyKey::of(&key, of_keys, format_args!("keys[{index}]"))?,
                signature: fields::read(
                    &signature,
                    Field::Signature,
                    of_signatures,
                    format_args!("signatures[{index}]"),
                )?,
                message: fields::read(
                    &message,
                    Field::Message,
                    of_messages,
                    format_args!("messages[{index}]"),
                )?,
            })),
            (None, None, None) => Ok(None),
            (_, signature, message) => {
                let ended = match (signature, message) {
                    (None, _) => "signatures",
                    (_, None) => "messages",
                    _ => "keys",
                };
                let fault = "keys, signatures and messages differ in length";
                Err(Failure::value(format!("{fault}: there are only {index} {ended}")))
            }
        }
    }
}

/// Verifies many signatures at once, and returns `Verdicts`: a list with a bool for each, which is
/// true only if it is not empty and all are valid.
///
/// `keys` has a key for each signature, or is one key for all. A key is a `VerifyingKey` of any
/// scheme, or the raw bytes of a key of `scheme`. A malformed key or signature gives `False` and
/// affects no other. The work is shared between `threads` threads, or else every core.
///
/// `form` insists on "compressed" or "padded" signatures. With an `encoding` of "hex", "base64" or
/// "base64url", the items are strings. `message_encoding` gives the messages another, or "text".
#[pyfunction]
#[allow(clippy::too_many_arguments)]
#[pyo3(signature = (keys, signatures, messages, scheme = "falcon-512", threads = None, *, form = None, encoding = None, message_encoding = None))]
pub fn verify_batch<'py>(
    keys: &Bound<'py, PyAny>,
    signatures: &Bound<'py, PyAny>,
    messages: &Bound<'py, PyAny>,
    scheme: &str,
    threads: Option<i64>,
    form: Option<&str>,
    encoding: Option<&str>,
    message_encoding: Option<&str>,
) -> Result<Bound<'py, PyAny>> {
    static VERDICTS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let (py, scheme) = (keys.py(), scheme.parse()?);
    let [encoding, of_messages] = fields::encodings(encoding, message_encoding)?;
    // One key for all is raw if it is a buffer, however the signatures are written.
    let of_keys = encoding.filter(|_| !is_one_item(keys) || keys.is_instance_of::<PyString>());
    let encodings = [of_keys, of_messages, encoding];
    let [key, message, signature] = encodings.map(Option::unwrap_or_default);
    let rules = Rules { form: fields::form(scheme, form)?, key, message, signature };
    let pace = Pace::new(threads, pace::VERIFICATIONS)?;
    let keys = if is_one_item(keys) || keys.is_exact_instance_of::<VerifyingKey>() {
        Keys::One(keys.clone())
    } else {
        Keys::Each(iterate(keys, "keys")?)
    };
    let (signatures, messages) =
        (iterate(signatures, "signatures")?, iterate(messages, "messages")?);
    let mut rows = Rows { keys, signatures, messages, encodings, index: 0 };
    let (mut verdicts, mut block) = (Vec::new(), Vec::new());
    loop {
        let mut message_bytes = 0;
        while pace.has_room(block.len(), message_bytes)
            && let Some(row) = rows.next()?
        {
            message_bytes += row.message.len();
            block.push(row);
        }
        let item = |index: usize| {
            let Row { key, signature, message } = &block[index];
            Item { key: key.as_key(scheme), signature, message }
        };
        pace.verify(py, &rules, &mut verdicts, block.len(), item)?;
        if pace.has_room(block.len(), message_bytes) {
            return Ok(VERDICTS.import(py, "lanner._verdicts", "Verdicts")?.call1((verdicts,))?);
        }
        block.clear();
    }
}
