//! Arrow's binary and text columns, read in place. `lanner.arrow` takes them apart into buffers.

use lanner::{
    Scheme,
    batch::{Encoding, Item, Key, Rules},
};
use pyo3::{
    prelude::*,
    types::{PyBytes, PyTuple},
};

use crate::{
    batch::AnyKey,
    error::{Failure, Result},
    fields,
    pace::{self, Pace},
};

/// A `lanner.arrow._Column`, which says what each field means.
#[derive(FromPyObject)]
pub struct Parts<'py> {
    validity: Option<Bound<'py, PyAny>>,
    offsets: Option<Bound<'py, PyAny>>,
    data: Option<Bound<'py, PyAny>>,
    indices: Option<Bound<'py, PyAny>>,
    width: usize,
    first: usize,
    encoding: String,
}

/// Every read is checked against its buffer's size, so corrupt offsets only spoil their rows.
struct Column<'a> {
    validity: Option<&'a [u8]>,
    offsets: Option<&'a [u8]>,
    data: &'a [u8],
    indices: Option<&'a [u8]>,
    width: usize,
    first: usize,
}

impl<'a> Column<'a> {
    fn of(parts: &'a Parts<'_>) -> Result<Self> {
        let optional =
            |buffer: &'a Option<Bound<'_, PyAny>>| buffer.as_ref().map(contents).transpose();
        Ok(Self {
            validity: optional(&parts.validity)?,
            offsets: optional(&parts.offsets)?,
            data: optional(&parts.data)?.unwrap_or_default(),
            indices: optional(&parts.indices)?,
            width: parts.width,
            first: parts.first,
        })
    }

    /// The bytes of a row, or `None` if it is null or lies outside the buffers.
    #[inline]
    fn get(&self, row: usize) -> Option<&'a [u8]> {
        let slot = self.indices.map_or(Some(row), |indices| integer(indices, 8, row))?;
        let slot = self.first.checked_add(slot)?;
        if let Some(validity) = self.validity
            && validity.get(slot / 8)? >> (slot % 8) & 1 == 0
        {
            return None;
        }
        match self.offsets {
            Some(offsets) => {
                let offset = |slot| integer(offsets, self.width, slot);
                self.data.get(offset(slot)?..offset(slot + 1)?)
            }
            None => self.data.get(slot.checked_mul(self.width)?..)?.get(..self.width),
        }
    }
}

/// An element of an array of 4-byte or 8-byte integers, unless it is negative.
#[inline]
fn integer(array: &[u8], width: usize, index: usize) -> Option<usize> {
    match width {
        4 => i32::from_ne_bytes(*array.as_chunks().0.get(index)?).try_into().ok(),
        _ => i64::from_ne_bytes(*array.as_chunks().0.get(index)?).try_into().ok(),
    }
}

/// The memory of a `pyarrow.Buffer`. Python 3.10's stable ABI has no buffer protocol to ask.
#[allow(unsafe_code)]
fn contents<'a>(buffer: &'a Bound<'_, PyAny>) -> Result<&'a [u8]> {
    let class = buffer.py().import("pyarrow")?.getattr("Buffer")?;
    if !buffer.is_exact_instance(&class) || !buffer.getattr("is_cpu")?.is_truthy()? {
        return Err(Failure::kind("a column's buffers must be pyarrow's, in main memory"));
    }
    let address: usize = buffer.getattr("address")?.extract()?;
    let size: usize = buffer.getattr("size")?.extract()?;
    if address == 0 {
        return Ok(&[]);
    }
    // SAFETY: a `pyarrow.Buffer` in main memory has `size` bytes at `address`, and lives for `'a`.
    // As for pyarrow's own kernels, the caller must not write to it or resize it meanwhile.
    Ok(unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(address), size) })
}

/// Verifies `rows` rows and returns a byte for each, 1 or 0. `keys` is a column or one key.
#[pyfunction]
pub fn verify_columns<'py>(
    keys: &Bound<'py, PyAny>,
    signatures: Parts<'py>,
    messages: Parts<'py>,
    rows: usize,
    scheme: &str,
    threads: Option<i64>,
    form: Option<&str>,
) -> Result<Bound<'py, PyBytes>> {
    let (py, scheme): (_, Scheme) = (keys.py(), scheme.parse()?);
    let pace = Pace::new(threads, pace::VERIFICATIONS)?;
    let rules = Rules {
        form: fields::form(scheme, form)?,
        key: Encoding::Bytes,
        message: messages.encoding.parse()?,
        signature: signatures.encoding.parse()?,
    };
    let (signatures, messages) = (Column::of(&signatures)?, Column::of(&messages)?);
    let verdicts = if keys.is_instance_of::<PyTuple>() {
        let parts: Parts = keys.extract()?;
        let rules = Rules { key: parts.encoding.parse()?, ..rules };
        let keys = Column::of(&parts)?;
        let key = |row| Some(Key::Encoded(scheme, keys.get(row)?));
        verify_rows(py, &pace, &rules, rows, key, &signatures, &messages)?
    } else {
        let key = AnyKey::of(keys, None, "keys")?;
        verify_rows(py, &pace, &rules, rows, |_| Some(key.as_key(scheme)), &signatures, &messages)?
    };
    Ok(PyBytes::new(py, &verdicts.into_iter().map(u8::from).collect::<Vec<_>>()))
}

fn verify_rows<'a>(
    py: Python<'_>,
    pace: &Pace,
    rules: &Rules,
    rows: usize,
    key: impl Fn(usize) -> Option<Key<'a>> + Sync,
    signatures: &Column<'a>,
    messages: &Column<'a>,
) -> Result<Vec<bool>> {
    let item = |row| {
        Some(Item { key: key(row)?, signature: signatures.get(row)?, message: messages.get(row)? })
    };
    let never_valid =
        Item { key: Key::Encoded(Scheme::default(), &[]), signature: &[], message: &[] };
    let mut verdicts = Vec::new();
    while verdicts.len() < rows {
        let (start, mut count, mut message_bytes) = (verdicts.len(), 0, 0);
        while start + count < rows && pace.has_room(count, message_bytes) {
            message_bytes += messages.get(start + count).map_or(0, <[u8]>::len);
            count += 1;
        }
        pace.verify(py, rules, &mut verdicts, count, |index| {
            item(start + index).unwrap_or(never_valid)
        })?;
    }
    Ok(verdicts)
}
