//! What a ledger calls its fields.

use lanner::batch::Field;

/// The most bytes of a name or an id that a message quotes, and the most names that it lists.
const MAX_QUOTED_LEN: usize = 200;
const MAX_LISTED: usize = 40;

pub struct Name {
    pub text: String,
    /// Whether the user gave it, as opposed to its being the usual one.
    pub is_given: bool,
    /// The option that gives it.
    pub option: &'static str,
}

impl Name {
    /// Compares without regard to letter case, or to how words are joined.
    pub fn resembles(&self, found: &[u8]) -> bool {
        are_alike(found, self.text.as_bytes())
    }
}

pub fn are_alike(a: &[u8], b: &[u8]) -> bool {
    fn letters(name: &[u8]) -> impl Iterator<Item = u8> {
        // A leading underscore joins nothing: `_id` is not `id`.
        (name.trim_ascii().iter().enumerate())
            .filter(|&(index, byte)| index == 0 || !matches!(byte, b'_' | b'-' | b' '))
            .map(|(_, byte)| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

pub struct Names {
    /// In the order of [`Field::ALL`]. There is none for the key if one key serves all records.
    pub fields: [Option<Name>; 3],
    pub id: Option<Name>,
}

impl Names {
    /// `given` has the user's names, in the order of [`Field::ALL`].
    pub fn new(given: [Option<String>; 3], id: Option<String>, has_keys: bool) -> Self {
        let [key, message, signature] = given;
        let name = |field: Field, given: Option<String>, option| Name {
            is_given: given.is_some(),
            text: given.unwrap_or_else(|| field.name().into()),
            option,
        };
        Self {
            fields: [
                has_keys.then(|| name(Field::Key, key, "--key-field")),
                Some(name(Field::Message, message, "--message-field")),
                Some(name(Field::Signature, signature, "--signature-field")),
            ],
            id: id.map(|text| Name { text, is_given: true, option: "--id-field" }),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Name> {
        self.fields.iter().chain([&self.id]).flatten()
    }
}

/// The names that a header or an object does have, kept for a message.
#[derive(Default)]
pub struct Found {
    listed: Vec<String>,
    pub count: usize,
}

impl Found {
    pub fn push(&mut self, name: &[u8]) {
        self.count += 1;
        if self.count <= MAX_LISTED {
            self.listed.push(quotable(name.trim_ascii()));
        }
    }

    /// Says that no `noun`, column or field, has any of the `missing` names, and what to do.
    pub fn lacks(&self, noun: &str, missing: &[&Name]) -> String {
        let names = Vec::from_iter(missing.iter().map(|name| &name.text[..])).join(" or ");
        let options = Vec::from_iter(missing.iter().map(|name| name.option)).join(", ");
        let listed = if self.count == 0 { "none".into() } else { self.listed.join(", ") };
        let more = if self.count > MAX_LISTED { " and more" } else { "" };
        let one_key = if options.contains("--key") { ", or give one key with -p" } else { "" };
        format!(
            "no {noun} is named {names}; the {noun}s are {listed}{more}; \
             choose with {options}{one_key}"
        )
    }
}

/// A ledger's own text, short enough for a message.
pub fn quotable(text: &[u8]) -> String {
    match text.split_at_checked(MAX_QUOTED_LEN) {
        Some((start, [_, ..])) => format!("{}...", String::from_utf8_lossy(start)),
        _ => String::from_utf8_lossy(text).into(),
    }
}
