//! CSV rows of one line each.
//!
//! A general CSV reader lets a stray quote swallow the rows that follow, and its byte-by-byte
//! state machine takes longer than verifying. Hex and base64 hold no quote, so nothing here
//! needs unescaping, and `memchr` finds each cell's end.

use memchr::{memchr, memchr3};

use super::record::NAMES;
use crate::failure::{Result, fail};

const DELIMITERS: [u8; 3] = *b",;\t";

/// Every record is longer than this, since a public key alone is.
const MAX_TITLE_LEN: usize = 896;

/// Where a stream's rows keep the key, the message and the signature.
#[derive(Clone, Copy, PartialEq)]
pub struct Header {
    delimiter: u8,
    columns: [usize; 3],
}

/// The header and the number of its line. Only lines too short to be records may precede it,
/// so no record is ever skipped as a title.
pub fn find_header<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Result<Option<(usize, Header)>> {
    for (index, line) in lines.enumerate() {
        if let Some(header) = Header::parse(line)? {
            return Ok(Some((index, header)));
        }
        if line.len() > MAX_TITLE_LEN {
            break;
        }
    }
    Ok(None)
}

impl Header {
    fn parse(line: &[u8]) -> Result<Option<Self>> {
        for delimiter in DELIMITERS {
            let (mut found, mut repeated) = ([None; 3], None);
            for (column, cell) in cells(line, delimiter).map_while(Result::ok).enumerate() {
                let field = NAMES.iter().position(|name| is_name(cell, name));
                if let Some(field) = field.filter(|&field| found[field].replace(column).is_some()) {
                    repeated = Some(NAMES[field]);
                }
            }
            if let [Some(key), Some(message), Some(signature)] = found {
                if let Some(name) = repeated {
                    fail!("the header has two columns named {name}");
                }
                let columns = [key, message, signature];
                return Ok(Some(Self { delimiter, columns }));
            }
        }
        Ok(None)
    }

    /// A row's three fields, or none for the header itself, which joined files repeat.
    pub fn fields<'a>(&self, line: &'a [u8]) -> Result<Option<[&'a [u8]; 3]>> {
        let mut fields = [None; 3];
        for (column, cell) in cells(line, self.delimiter).enumerate() {
            let cell = cell?;
            if let Some(field) = self.columns.iter().position(|&wanted| wanted == column) {
                fields[field] = Some(cell);
            }
        }
        match fields {
            [Some(key), ..] if is_name(key, NAMES[0]) && Self::parse(line)? == Some(*self) => {
                Ok(None)
            }
            [Some(key), Some(message), Some(signature)] => Ok(Some([key, message, signature])),
            _ => fail!("the row has fewer cells than the header"),
        }
    }
}

/// The fields of a row in a stream with no header: exactly three, in the usual order.
pub fn headerless_fields(line: &[u8]) -> Result<[&[u8]; 3]> {
    let [comma, semicolon, tab] = DELIMITERS;
    let delimiter = memchr3(comma, semicolon, tab, line).map_or(comma, |first| line[first]);
    let mut cells = cells(line, delimiter);
    match [cells.next(), cells.next(), cells.next()] {
        [Some(key), Some(message), Some(signature)] if cells.all(|cell| matches!(cell, Ok([]))) => {
            Ok([key?, message?, signature?])
        }
        _ => fail!(
            "the line is neither a JSON object nor a row of three cells, \
             and no header names the columns public_key, message and signature"
        ),
    }
}

/// Whether the line has no content, like a spreadsheet's empty row.
pub fn is_blank(line: &[u8]) -> bool {
    (line.iter()).all(|byte| DELIMITERS.contains(byte) || b" \"".contains(byte))
}

/// Compares without regard to letter case, or to how words are joined.
fn is_name(cell: &[u8], name: &str) -> bool {
    fn letters(text: &[u8]) -> impl Iterator<Item = u8> {
        (text.iter().filter(|byte| !b"_- ".contains(byte))).map(u8::to_ascii_lowercase)
    }
    letters(cell).eq(letters(name.as_bytes()))
}

/// A row's cells, without their quotes and the spaces around them.
fn cells(line: &[u8], delimiter: u8) -> impl Iterator<Item = Result<&[u8]>> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let cell = first_cell(rest.take()?, delimiter);
        Some(cell.map(|(cell, others)| {
            rest = others;
            cell.trim_ascii()
        }))
    })
}

/// The first cell, and what follows its delimiter if it has one.
fn first_cell(row: &[u8], delimiter: u8) -> Result<(&[u8], Option<&[u8]>)> {
    fn split(row: &[u8], delimiter: u8) -> (&[u8], Option<&[u8]>) {
        memchr(delimiter, row).map_or((row, None), |end| (&row[..end], Some(&row[end + 1..])))
    }
    let indent = row.iter().take_while(|&&byte| byte == b' ').count();
    let Some(quoted) = row[indent..].strip_prefix(b"\"") else {
        return Ok(split(row, delimiter));
    };
    let mut end = 0;
    loop {
        match memchr(b'"', &quoted[end..]) {
            Some(quote) if quoted.get(end + quote + 1) == Some(&b'"') => end += quote + 2,
            Some(quote) => break end += quote,
            None => fail!("a quote is not closed; a record must be on one line"),
        }
    }
    match split(&quoted[end + 1..], delimiter) {
        (stray, others) if stray.trim_ascii().is_empty() => Ok((&quoted[..end], others)),
        _ => fail!("text follows a closing quote"),
    }
}
