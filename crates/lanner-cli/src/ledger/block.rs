//! A run of records, and their verdicts.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Mutex;

use lanner::batch::{Encoding, Field, Item, Key, Rules, Threads};
use lanner::{Error, Scheme, SignatureFault, VerifyingKey};
use serde_json::Value;

use super::names::quotable;
use super::reader::MAX_GATHERED_LEN;
use super::{Names, Shape, json};
use crate::failure::Failure;
use crate::parallel::lock;

/// A buffer that a very long record has stretched past this is not kept.
const MAX_SPARE_LEN: usize = 2 * MAX_GATHERED_LEN;

/// The buffers of finished blocks. A new one would cost a page fault for each record.
pub type Spares = Mutex<Vec<Vec<u8>>>;

pub struct Block<'a> {
    /// The records' text, and stale bytes after it.
    pub(super) text: Vec<u8>,
    pub(super) records: Vec<Record>,
    pub(super) shape: Shape,
    pub(super) bytes_read: usize,
    /// Why the ledger cannot be read beyond these records.
    pub(super) stop: Option<Failure>,
    spares: &'a Spares,
}

pub(super) struct Record {
    pub line: u64,
    pub number: u64,
    pub content: Content,
}

pub(super) struct Content {
    /// In JSON, the whole object: its id is looked up only if it fails.
    pub id: Option<Cell>,
    /// Key, message and signature.
    pub fields: Result<[Cell; 3], Fault>,
}

/// Why a record's fields cannot be had.
pub(super) enum Fault {
    /// Nothing shows that the text was meant as a record.
    Shape(String),
    Value(String),
}

impl From<Fault> for Content {
    fn from(fault: Fault) -> Self {
        Self { id: None, fields: Err(fault) }
    }
}

/// A field's text.
pub(super) enum Cell {
    InText(Range<usize>),
    Unescaped(Vec<u8>),
}

impl Default for Cell {
    fn default() -> Self {
        Self::InText(0..0)
    }
}

impl Cell {
    /// A borrowed `value` must be part of `text`.
    pub fn of(value: Cow<[u8]>, text: &[u8]) -> Self {
        match value {
            Cow::Borrowed(part) => {
                let start = part.as_ptr().addr() - text.as_ptr().addr();
                Self::InText(start..start + part.len())
            }
            Cow::Owned(bytes) => Self::Unescaped(bytes),
        }
    }

    fn get<'a>(&'a self, text: &'a [u8]) -> &'a [u8] {
        match self {
            Self::InText(place) => &text[place.clone()],
            Self::Unescaped(bytes) => bytes,
        }
    }
}

/// Whose signatures the records must be.
#[derive(Clone, Copy)]
pub enum Signer<'a> {
    /// Each record has its own key, of this scheme.
    InRecord(Scheme),
    One(&'a VerifyingKey),
}

/// What became of a block.
pub struct Verdicts {
    pub shape: Shape,
    pub bytes_read: usize,
    pub records: usize,
    /// In the order of the records.
    pub rejections: Vec<Rejection>,
    /// Why the ledger cannot be read beyond this block.
    pub stop: Option<Failure>,
}

/// A record that is invalid or malformed.
pub struct Rejection {
    pub line: u64,
    /// Its place among the records, from 1.
    pub number: u64,
    pub id: Option<Value>,
    pub failure: Failure,
    /// Whether it does not even have the shape of a record.
    pub is_foreign: bool,
}

impl<'a> Block<'a> {
    pub(super) fn new(spares: &'a Spares) -> Self {
        let text = lock(spares).pop().unwrap_or_default();
        Self {
            text,
            records: Vec::new(),
            shape: Shape::default(),
            bytes_read: 0,
            stop: None,
            spares,
        }
    }

    pub fn verify(mut self, signer: Signer, rules: &Rules, names: &Names) -> Verdicts {
        let (records, rejections) = match self.rejections(signer, rules, names) {
            Ok(rejections) => (self.records.len(), rejections),
            Err(error) => {
                self.stop = Some(error.into());
                (0, Vec::new())
            }
        };
        if self.text.len() <= MAX_SPARE_LEN {
            lock(self.spares).push(self.text);
        }
        Verdicts {
            shape: self.shape,
            bytes_read: self.bytes_read,
            records,
            rejections,
            stop: self.stop,
        }
    }

    fn rejections(
        &self,
        signer: Signer,
        rules: &Rules,
        names: &Names,
    ) -> lanner::Result<Vec<Rejection>> {
        let mut items = Vec::with_capacity(self.records.len());
        for fields in self.records.iter().flat_map(|record| &record.content.fields) {
            let [key, message, signature] = fields.each_ref().map(|cell| cell.get(&self.text));
            let key = match signer {
                Signer::InRecord(scheme) => Key::Encoded(scheme, key),
                Signer::One(key) => Key::Prepared(key),
            };
            items.push(Item { key, message, signature });
        }
        let mut verdicts = rules.verify(&items, Threads::ONE)?.into_iter();
        let rejection = |record: &Record| {
            let (failure, is_foreign) = match &record.content.fields {
                Ok([_, message, _]) => {
                    let error = verdicts.next().expect("each item has one").err()?;
                    let text = (rules.message == Encoding::Bytes).then(|| message.get(&self.text));
                    (explain(error, names, text), false)
                }
                Err(Fault::Value(cause)) => (Failure::new(cause), false),
                Err(Fault::Shape(cause)) => (Failure::new(cause), true),
            };
            let id = self.id_of(record, names);
            Some(Rejection { line: record.line, number: record.number, id, failure, is_foreign })
        };
        Ok(self.records.iter().filter_map(rejection).collect())
    }

    fn id_of(&self, record: &Record, names: &Names) -> Option<Value> {
        let text = record.content.id.as_ref()?.get(&self.text);
        match self.shape {
            Shape::Json | Shape::JsonLines => json::id_in(text, names.id.as_ref()?),
            Shape::NamedColumns | Shape::PositionalColumns => Some(quotable(text).into()),
        }
    }
}

/// Adds what the ledger shows of the cause. `text` is the message, if it is written as text.
fn explain(error: Error, names: &Names, text: Option<&[u8]>) -> Failure {
    let advice = match (error, text) {
        (Error::Undecodable(field, encoding), _) => return undecodable(field, encoding, names),
        (Error::InvalidSignature(SignatureFault::Mismatch), Some(text)) => {
            match str::from_utf8(text) {
                Err(_) => {
                    "the message is not UTF-8, so the file may have been saved in another encoding"
                }
                Ok(text) if text.trim() != text => {
                    "the white space around the message counts as part of it"
                }
                Ok(_) => return error.into(),
            }
        }
        _ => return error.into(),
    };
    Failure::from(error).advise(advice)
}

/// Calls the field what the ledger does, and names the options that concern it.
fn undecodable(field: Field, encoding: Encoding, names: &Names) -> Failure {
    let name = names.fields[field as usize].as_ref().map_or(field.name(), |name| &name.text);
    let options = match field {
        Field::Key => "--encoding or --key-encoding",
        Field::Message => "--encoding or --message-encoding",
        Field::Signature => "--encoding",
    };
    Failure::new(format_args!("{name} is not {encoding}; say how it is written with {options}"))
}
