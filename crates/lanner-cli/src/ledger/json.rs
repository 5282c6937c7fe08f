//! JSON records: an object on each line, or objects laid out freely, in an array or in none.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use lanner::batch::{Encoding, Rules};
use memchr::memchr2;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer as _};
use serde_json::Value;
use serde_json::value::RawValue;

use super::block::{Cell, Content, Fault};
use super::lines::{LineCounter, without_mark};
use super::names::{Found, Name, Names, quotable};
use crate::failure::{Result, fail};

/// Finds where each object of a stream ends, so that the parser can be given one at a time.
/// Whether an object is sound is for the parser to say.
#[derive(Default)]
pub struct Splitter {
    place: Place,
    /// The brackets that are open within the current object, its own included.
    depth: usize,
    in_string: bool,
    after_backslash: bool,
}

/// Where the stream is in an array of records.
#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Outside,
    AfterBracket,
    AfterRecord,
    AfterComma,
}

impl Splitter {
    /// Takes the next piece. If an object ends in it, or it starts between two objects, gives the
    /// bytes of that object or gap.
    pub fn feed(&mut self, text: &[u8], lines: &mut LineCounter) -> Result<Option<usize>> {
        if self.depth > 0 {
            return Ok(self.take_object(text, lines));
        }
        let Some(&byte) = text.first() else { return Ok(None) };
        self.place = match (self.place, byte) {
            (place, b' ' | b'\t' | b'\r' | b'\n') => place,
            (Place::Outside, b'[') => Place::AfterBracket,
            (Place::Outside, b'{') => Place::Outside,
            (Place::AfterBracket | Place::AfterComma, b'{') => Place::AfterRecord,
            (Place::AfterBracket | Place::AfterRecord, b']') => Place::Outside,
            (Place::AfterRecord, b',') => Place::AfterComma,
            (Place::AfterRecord, _) => fail!("bad JSON: a comma or ] must follow a record"),
            (Place::AfterComma, b']') => fail!("bad JSON: a comma follows the last record"),
            _ => fail!("bad JSON: a record, which is an object, must come here"),
        };
        if byte == b'{' {
            return Ok(self.take_object(text, lines));
        }
        lines.see(byte);
        Ok(Some(1))
    }

    fn take_object(&mut self, text: &[u8], lines: &mut LineCounter) -> Option<usize> {
        let mut taken = 0;
        loop {
            if self.in_string && !self.after_backslash {
                taken += memchr2(b'"', b'\\', &text[taken..])?;
            }
            let byte = *text.get(taken)?;
            taken += 1;
            lines.see(byte);
            match byte {
                _ if self.after_backslash => self.after_backslash = false,
                b'\\' => self.after_backslash = self.in_string,
                b'"' => self.in_string = !self.in_string,
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => self.depth -= 1,
                _ => {}
            }
            if self.depth == 0 {
                return Some(taken);
            }
        }
    }

    pub fn is_in_array(&self) -> bool {
        self.place != Place::Outside
    }
}

/// The record in `text[place]`, unless that is blank.
pub fn read(
    text: &[u8],
    place: Range<usize>,
    names: &Names,
    rules: &Rules,
) -> Result<Option<Content>> {
    let object = without_mark(&text[place]).trim_ascii();
    match object {
        [] => return Ok(None),
        [b'{', ..] => reserve_for_parser(object)?,
        _ => return Ok(Some(Fault::Shape("the line is not a JSON object".into()).into())),
    }
    let id = names.id.is_some().then(|| Cell::of(Cow::Borrowed(object), text));
    let fields = fields(object, names, [rules.key, rules.message, rules.signature]);
    let cell = |value: Option<_>| value.map_or_else(Cell::default, |value| Cell::of(value, text));
    let fields =
        fields.map(|[key, message, signature]| [cell(key), cell(message), cell(signature)]);
    Ok(Some(Content { id, fields }))
}

/// The parser copies strings that have escapes and keeps a stack of brackets, and aborts if it
/// cannot. For a long object, see first that there is room: its buffer doubles, and is copied.
fn reserve_for_parser(object: &[u8]) -> Result<()> {
    if object.len() > 1 << 20 && memchr2(b'\\', b'[', object).is_some() {
        std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(3 * object.len())?;
    }
    Ok(())
}

/// Which of the names a member has. JSON tells letter cases apart, so one that the user gave must
/// be exact.
fn field_named(found: &[u8], names: &[Option<Name>; 3]) -> Option<usize> {
    let is_exact = |name: &Name| found == name.text.as_bytes();
    let is_alike = |name: &Name| !name.is_given && name.resembles(found);
    (names.iter().position(|name| name.as_ref().is_some_and(is_exact)))
        .or_else(|| names.iter().position(|name| name.as_ref().is_some_and(is_alike)))
}

fn fields<'a>(
    object: &'a [u8],
    names: &Names,
    encodings: [Encoding; 3],
) -> Result<[Option<Cow<'a, [u8]>>; 3], Fault> {
    let (mut values, mut repeated, mut latest) = ([const { None }; 3], None, None);
    let select = |found: &[u8]| {
        let field = field_named(found, &names.fields)?;
        latest = names.fields[field].as_ref();
        Some((field, if encodings[field] == Encoding::Bytes { As::Text } else { As::Digits }))
    };
    let keep = |field: usize, value| {
        if values[field].replace(value).is_some() {
            repeated = names.fields[field].as_ref();
        }
    };
    members(object, select, keep).map_err(|error| match latest {
        Some(name) if error.is_data() => Fault::Value(format!("{} is not a string", name.text)),
        _ => {
            // The parser was given one record, so it counts lines and columns from there.
            let cause = error.to_string().replace(" at line 1 column", " at column");
            Fault::Shape(format!("bad JSON: {cause} of the record"))
        }
    })?;
    // Readers disagree on which of the two counts.
    if let Some(name) = repeated {
        return Err(Fault::Value(format!("the record has a duplicate field {}", name.text)));
    }
    let mut missing = (names.fields.iter().zip(&values))
        .filter_map(|(name, value)| name.as_ref().filter(|_| value.is_none()))
        .peekable();
    if missing.peek().is_some() {
        return Err(Fault::Shape(names_in(object).lacks("field", &Vec::from_iter(missing))));
    }
    Ok(values)
}

fn names_in(object: &[u8]) -> Found {
    let mut found = Found::default();
    let list = |name: &[u8]| {
        found.push(name);
        None
    };
    // It has been parsed once already.
    let _ = members(object, list, |_, _| {});
    found
}

/// The id of a record that failed, as far as its object can be read.
pub fn id_in(object: &[u8], name: &Name) -> Option<Value> {
    let mut id = None;
    let select = |found: &[u8]| (found == name.text.as_bytes()).then_some((0, As::Source));
    let _ = members(object, select, |_, source| id = Some(quotable(&source)));
    // A fraction or a long number would lose digits.
    id.map(|source| match serde_json::from_str::<Value>(&source) {
        Ok(id) if id.is_string() || id.is_i64() || id.is_u64() => id,
        _ => source.into(),
    })
}

/// How to read a member's value.
enum As {
    /// A string that a decoder will check, so it is only scanned for its end: several times faster.
    Digits,
    /// A string, which must be sound Unicode.
    Text,
    /// Any value, as it is written.
    Source,
}

/// Parses an object. `select` numbers the members that it wants by their names, and `keep` gets
/// their values.
fn members<'a>(
    object: &'a [u8],
    select: impl FnMut(&[u8]) -> Option<(usize, As)>,
    keep: impl FnMut(usize, Cow<'a, [u8]>),
) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_slice(object);
    parser.deserialize_map(Members { select, keep })?;
    parser.end()
}

struct Members<Select, Keep> {
    select: Select,
    keep: Keep,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Bytes<'a>(#[serde(borrow)] Cow<'a, [u8]>);

#[derive(Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a, Select, Keep> Visitor<'a> for Members<Select, Keep>
where
    Select: FnMut(&[u8]) -> Option<(usize, As)>,
    Keep: FnMut(usize, Cow<'a, [u8]>),
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<Map: MapAccess<'a>>(mut self, mut map: Map) -> Result<(), Map::Error> {
        while let Some(Bytes(name)) = map.next_key()? {
            let Some((number, manner)) = (self.select)(&name) else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            let value = match manner {
                As::Digits => map.next_value::<Bytes>()?.0,
                As::Text => match map.next_value::<Text>()?.0 {
                    Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
                    Cow::Owned(text) => Cow::Owned(text.into_bytes()),
                },
                As::Source => Cow::Borrowed(map.next_value::<&RawValue>()?.get().as_bytes()),
            };
            (self.keep)(number, value);
        }
        Ok(())
    }
}
