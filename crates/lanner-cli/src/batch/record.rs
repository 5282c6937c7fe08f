//! A line's three fields, and their bytes.

use std::borrow::Cow;
use std::ops::Range;

use serde::Deserialize;

use super::csv::{self, Header};
use crate::failure::{Result, fail};

pub const NAMES: [&str; 3] = ["public_key", "message", "signature"];

#[derive(clap::ValueEnum, Clone, Copy)]
pub enum FieldEncoding {
    Hex,
    Base64,
    Base64url,
}

/// Bytes rather than strings, which `serde_json` scans several times faster.
#[derive(Deserialize)]
struct JsonRecord<'a> {
    #[serde(borrow, alias = "publicKey")]
    public_key: Cow<'a, [u8]>,
    #[serde(borrow)]
    message: Cow<'a, [u8]>,
    #[serde(borrow)]
    signature: Cow<'a, [u8]>,
}

/// The text of a line's key, message and signature, or none if it is blank or a header.
///
/// Without a header each line is JSON or CSV by its own first character, so that a damaged
/// first record cannot spoil the rest.
pub fn fields<'a>(line: &'a [u8], header: Option<&Header>) -> Result<Option<[Cow<'a, [u8]>; 3]>> {
    let row = match header {
        _ if csv::is_blank(line) => None,
        Some(header) => header.fields(line)?,
        None if line.trim_ascii_start().starts_with(b"{") => return json_fields(line).map(Some),
        None => Some(csv::headerless_fields(line)?),
    };
    Ok(row.map(|fields| fields.map(Cow::Borrowed)))
}

fn json_fields(line: &[u8]) -> Result<[Cow<'_, [u8]>; 3]> {
    match serde_json::from_slice::<JsonRecord<'_>>(line) {
        Ok(record) => Ok([record.public_key, record.message, record.signature]),
        Err(error) => {
            // The parser was given one line, so its own count of lines would mislead.
            let error = error.to_string().replace(" at line 1 column", " at column");
            fail!("bad JSON record: {}", error.replace("a byte array", "a string"))
        }
    }
}

impl FieldEncoding {
    /// Appends the field's bytes to `decoded` and returns their place.
    pub fn decode(self, name: &str, text: &[u8], decoded: &mut Vec<u8>) -> Result<Range<usize>> {
        use base64_simd::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};

        let start = decoded.len();
        let (sound, alphabet) = match (self, text.ends_with(b"=")) {
            (Self::Hex, _) => {
                let digits = match text {
                    [b'0', b'x' | b'X', digits @ ..] | digits => digits,
                };
                (hex_simd::decode_append(digits, decoded).is_ok(), "hex")
            }
            (Self::Base64, padded) => {
                let base64 = if padded { STANDARD } else { STANDARD_NO_PAD };
                (base64.decode_append(text, decoded).is_ok(), "base64")
            }
            (Self::Base64url, padded) => {
                let base64 = if padded { URL_SAFE } else { URL_SAFE_NO_PAD };
                (base64.decode_append(text, decoded).is_ok(), "base64url")
            }
        };
        if !sound {
            fail!("{name} is not {alphabet}, which --encoding says it is");
        }
        Ok(start..decoded.len())
    }
}
