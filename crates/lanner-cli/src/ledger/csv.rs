//! Splits CSV into rows and cells, as `csv-core`, the parser of the `csv` crate, decides.
//!
//! That parser is a state machine, and a step for each of a record's 3000 bytes would take several
//! times as long as verifying it. But only a delimiter, a quote or a line end is special to it:
//! after the first of a run of other bytes, the rest leave its state as it is. So it is shown the
//! special bytes, which `memchr` finds, and the first byte of each run between them.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::{memchr, memchr2};

use super::block::Cell;
use super::lines::{LineCounter, line_end};
use crate::failure::{Result, fail};

/// Four times a spreadsheet's width. It bounds the memory that a line of commas takes.
const MAX_CELLS: usize = 1 << 16;

/// Finds one row after another, in text that arrives in pieces.
pub struct Splitter {
    /// Built on first use, since its tables take as long as several verifications.
    parser: Option<Box<csv_core::Reader>>,
    delimiter: u8,
    cells: Vec<Bounds>,
    /// The cell being read, up to the last byte taken.
    cell: Bounds,
    /// The last byte closed a quoted cell, unless another quote doubles it.
    after_closing_quote: bool,
}

/// A cell's place in its row, with any quotes around it.
#[derive(Default)]
struct Bounds {
    range: Range<usize>,
    is_quoted: bool,
    holds_quotes: bool,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        Self {
            parser: None,
            delimiter,
            cells: Vec::new(),
            cell: Bounds::default(),
            after_closing_quote: false,
        }
    }

    /// Takes the next piece. If a row ends in it, gives the bytes taken, its line end included.
    pub fn feed(&mut self, text: &[u8], lines: &mut LineCounter) -> Result<Option<usize>> {
        if self.cell.range.end == 0 {
            self.cells.clear();
            // The parser would pass over an empty line in silence. Here it is a row of no cells.
            if let Some(&byte @ (b'\n' | b'\r')) = text.first() {
                lines.see(byte);
                return Ok(Some(1));
            }
        }
        let mut rest = text;
        loop {
            let (mut line, after) = rest.split_at(line_end(rest).unwrap_or(rest.len()));
            while let Some(mark) = self.find_mark(line) {
                self.take(&line[..mark], Some(line[mark]), lines)?;
                line = &line[mark + 1..];
            }
            let has_row_ended = self.take(line, after.first().copied(), lines)?;
            let [_, next @ ..] = after else { return Ok(None) };
            if has_row_ended {
                return Ok(Some(text.len() - next.len()));
            }
            rest = next;
        }
    }

    /// The first special byte of a line. Between quotes, a delimiter is not one.
    #[inline(always)]
    fn find_mark(&self, line: &[u8]) -> Option<usize> {
        match *line.first()? {
            first if first == b'"' || first == self.delimiter => Some(0),
            _ if self.cell.is_quoted => memchr(b'"', line),
            _ => memchr2(self.delimiter, b'"', line),
        }
    }

    /// Takes a run of ordinary bytes and the special one after it, and tells if that ends the row.
    #[inline(always)]
    fn take(&mut self, run: &[u8], mark: Option<u8>, lines: &mut LineCounter) -> Result<bool> {
        let shown: &[u8] = match (run.first(), mark) {
            // RFC 4180 forbids this, and lenient readers disagree on what it means.
            (Some(_), _) if self.after_closing_quote => {
                fail!("broken quoting: text follows a closing quote")
            }
            (Some(&first), Some(mark)) => &[first, mark],
            (Some(&byte), None) | (None, Some(byte)) => &[byte],
            (None, None) => return Ok(false),
        };
        shown.iter().for_each(|&byte| lines.see(byte));
        let build = || Box::new(ReaderBuilder::new().delimiter(self.delimiter).build());
        let parser = self.parser.get_or_insert_with(build);
        let (result, _, copied) = parser.read_field(shown, &mut [0; 2]);
        self.cell.range.end += run.len();
        self.after_closing_quote = false;
        if let ReadFieldResult::Field { record_end } = result {
            if self.cells.len() == MAX_CELLS {
                fail!("a row has over {MAX_CELLS} cells");
            }
            let start = if record_end { 0 } else { self.cell.range.end + 1 };
            let next = Bounds { range: start..start, ..Bounds::default() };
            self.cells.push(std::mem::replace(&mut self.cell, next));
            return Ok(record_end);
        }
        // The parser copies all of a cell's value, and nothing else.
        match (mark, copied == shown.len()) {
            (Some(b'"'), true) => self.cell.holds_quotes = true,
            (Some(b'"'), false) if self.cell.range.is_empty() => self.cell.is_quoted = true,
            (Some(b'"'), false) => self.after_closing_quote = true,
            _ => {}
        }
        self.cell.range.end += usize::from(mark.is_some());
        Ok(false)
    }

    /// The row that has just ended, which starts at `start` in `text`.
    pub fn row<'a>(&'a self, text: &'a [u8], start: usize) -> Row<'a> {
        Row { text, start, cells: &self.cells }
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    text: &'a [u8],
    start: usize,
    cells: &'a [Bounds],
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.cells.len()
    }

    /// Each cell without the quotes around it. A quote within is still doubled.
    pub fn texts(self) -> impl ExactSizeIterator<Item = &'a [u8]> {
        self.cells.iter().map(move |bounds| &self.text[self.inside(bounds)])
    }

    /// Whether it has no content, like a spreadsheet's empty row.
    pub fn is_blank(self) -> bool {
        self.texts().all(is_blank)
    }

    /// The value of the cell in this column.
    #[inline]
    pub fn cell(self, column: usize) -> Result<Cell> {
        let bounds = &self.cells[column];
        if !(bounds.is_quoted && bounds.holds_quotes) {
            return Ok(Cell::InText(self.inside(bounds)));
        }
        self.unescape(bounds)
    }

    #[cold]
    fn unescape(self, bounds: &Bounds) -> Result<Cell> {
        let quoted = &self.text[self.start..][bounds.range.clone()];
        let mut value = Vec::new();
        value.try_reserve_exact(quoted.len())?;
        // Cut after each quote, every second piece is the second quote of a pair.
        for piece in quoted[1..quoted.len() - 1].split_inclusive(|&byte| byte == b'"').step_by(2) {
            value.extend_from_slice(piece);
        }
        Ok(Cell::Unescaped(value))
    }

    fn inside(self, bounds: &Bounds) -> Range<usize> {
        let quote = usize::from(bounds.is_quoted);
        self.start + bounds.range.start + quote..self.start + bounds.range.end - quote
    }
}

pub fn is_blank(cell: &[u8]) -> bool {
    cell.iter().all(u8::is_ascii_whitespace)
}
