//! What the rows of a CSV file mean: titles, a header and records.

use lanner::batch::Encoding;

use super::block::{Cell, Content, Fault};
use super::csv::{Row, is_blank};
use super::lines::{BYTE_ORDER_MARK, without_mark};
use super::names::{Name, Names, are_alike};
use crate::failure::{Result, fail};

/// Every signature is longer than this, in any encoding.
const MIN_SIGNATURE_LEN: usize = 512;

pub enum Table {
    Named(Header),
    /// No header: key, message and signature, or the last two alone.
    Positional {
        width: usize,
    },
}

pub struct Header {
    line: u64,
    cells: Vec<Vec<u8>>,
    /// The columns of key, message and signature. There is none for a key that is not read.
    columns: [Option<usize>; 3],
    id: Option<usize>,
}

/// Whether a row holds something like a key or a signature, which no title or header does.
pub fn looks_like_record(row: Row) -> bool {
    let is_long_word = |cell: &[u8]| cell.len() > MIN_SIGNATURE_LEN && !cell.contains(&b' ');
    row.width() > 1 && row.texts().any(|cell| is_long_word(cell.trim_ascii()))
}

/// The columns that go by a name. One that the user spelled exactly has no rival.
fn columns_of(name: &Name, row: Row) -> Vec<usize> {
    let matching = |is_match: &dyn Fn(&[u8]) -> bool| {
        Vec::from_iter(row.texts().enumerate().filter_map(|(i, cell)| is_match(cell).then_some(i)))
    };
    let exact = matching(&|cell| name.is_given && cell == name.text.as_bytes());
    if exact.is_empty() { matching(&|cell| name.resembles(cell)) } else { exact }
}

/// The names that no cell of the row has.
pub fn missing_from<'a>(row: Row, names: &'a Names) -> Vec<&'a Name> {
    names.all().filter(|name| !row.texts().any(|cell| name.resembles(cell))).collect()
}

impl Header {
    /// Reads a row from which no name is missing.
    pub fn new(row: Row, line: u64, names: &Names) -> Result<Self> {
        let column = |name: &Option<Name>| {
            let Some(name) = name else { return Ok(None) };
            match columns_of(name, row)[..] {
                [column] => Ok(Some(column)),
                _ => fail!("line {line}: the header has two columns named {}", name.text),
            }
        };
        let [key, message, signature] = names.fields.each_ref().map(column);
        Ok(Self {
            line,
            cells: row.texts().map(Vec::from).collect(),
            columns: [key?, message?, signature?],
            id: column(&names.id)?,
        })
    }

    /// Whether the row is this header again, as in files that were joined.
    fn is_repeated_by(&self, row: Row) -> bool {
        row.texts().zip(&self.cells).all(|(cell, name)| match cell.strip_prefix(BYTE_ORDER_MARK) {
            // The mark has kept the first cell's quotes from counting as such.
            Some([b'"', cell @ .., b'"'] | cell) => are_alike(cell, name),
            None => are_alike(cell, name),
        })
    }

    /// Whether a row above the header could not be a record, however incomplete.
    fn is_below_title(&self, row: Row, messages: Encoding) -> bool {
        let filled = |column: Option<usize>| row.texts().nth(column?).filter(|it| !is_blank(it));
        let [_, message, _] = self.columns;
        let has_message = filled(message).is_some_and(|it| messages.decode(it, &mut Vec::new()));
        let Some(first) = filled(Some(0)).map(<[u8]>::trim_ascii) else { return false };
        // A spreadsheet pads a title to the table's width with empty cells. But one word with a
        // digit in it may be the id of a record whose other cells are null.
        let is_like_id = !first.contains(&b' ') && first.iter().any(u8::is_ascii_digit);
        let fills_table =
            row.width() == self.cells.len() && (is_like_id || !row.texts().skip(1).all(is_blank));
        !has_message && !fills_table
    }
}

impl Table {
    /// The record in a row that starts on `line`, unless it is blank, a title or the header.
    pub fn read(&self, row: Row, line: u64, messages: Encoding) -> Result<Option<Content>> {
        if row.is_blank() {
            return Ok(None);
        }
        match self {
            Self::Named(header) => read_named(header, row, line, messages),
            Self::Positional { width } => read_positional(*width, row).map(Some),
        }
    }
}

fn read_named(header: &Header, row: Row, line: u64, messages: Encoding) -> Result<Option<Content>> {
    let (found, expected) = (row.width(), header.cells.len());
    let is_short = || row.texts().map(<[u8]>::len).sum::<usize>() <= MIN_SIGNATURE_LEN;
    let fields = if line < header.line {
        if is_short() && header.is_below_title(row, messages) {
            return Ok(None);
        }
        Err(Fault::Value(format!(
            "the row could be a record, but stands above the header on line {}; \
             move it below, or delete it",
            header.line
        )))
    } else if found != expected {
        let comparison = if found < expected { "fewer" } else { "more" };
        Err(Fault::Shape(format!(
            "the row has {comparison} cells than the header: {found}, not {expected}"
        )))
    } else if line == header.line || header.is_repeated_by(row) {
        return Ok(None);
    } else {
        Ok(cells(row, header.columns)?)
    };
    let id = header.id.filter(|&column| column < found).map(|column| row.cell(column));
    Ok(Some(Content { id: id.transpose()?, fields }))
}

fn read_positional(width: usize, row: Row) -> Result<Content> {
    if row.width() < width || !row.texts().skip(width).all(is_blank) {
        let cells = match width {
            2 => "two cells: message and signature",
            _ => "three cells: public_key, message and signature",
        };
        return Ok(Fault::Shape(format!("with no header, a row must have {cells}")).into());
    }
    let mut fields = cells(row, [width.checked_sub(3), Some(width - 2), Some(width - 1)])?;
    if let (Cell::InText(key), Some(text)) =
        (&mut fields[0], row.texts().next().filter(|_| width == 3))
    {
        key.start += text.len() - without_mark(text).len();
    }
    Ok(Content { id: None, fields: Ok(fields) })
}

fn cells(row: Row, columns: [Option<usize>; 3]) -> Result<[Cell; 3]> {
    let cell = |column: Option<usize>| column.map_or(Ok(Cell::default()), |it| row.cell(it));
    Ok([cell(columns[0])?, cell(columns[1])?, cell(columns[2])?])
}
