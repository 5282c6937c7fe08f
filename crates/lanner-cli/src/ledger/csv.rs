//! Splits CSV into rows and cells, as `csv-core`, the parser of the `csv` crate, decides.
//!
//! That parser is a state machine, and a step for each of a record's 3000 bytes would take several
//! times as long as verifying it. But only a delimiter, a quote or a line end is special to it:
//! after the first of a run of other bytes, the rest leave its state as it is. So it is shown the
//! special bytes, which `memchr` finds, and the first byte of each run between them.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::memchr2_iter;

use super::block::Cell;
use super::lines::{LineCounter, line_end};
use crate::failure::{Result, fail};

/// Four times a spreadsheet's width. It bounds the memory that a line of commas takes.
const MAX_CELLS: usize = 1 << 16;

/// Finds one row after another, in text that arrives in pieces.
pub struct Splitter {
    parser: Box<csv_core::Reader>,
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
            parser: Box::new(ReaderBuilder::new().delimiter(delimiter).build()),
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
        let mut taken = 0;
        while taken < text.len() {
            let start = taken;
            let end = line_end(&text[start..]).map(|length| start + length);
            let line = &text[start..end.unwrap_or(text.len())];
            let marks = memchr2_iter(self.delimiter, b'"', line).map(|mark| start + mark);
            for mark in marks.chain(end) {
                self.take_run(&text[taken..mark], lines)?;
                taken = mark + 1;
                if self.take_mark(text[mark], lines)? {
                    return Ok(Some(taken));
                }
            }
            if end.is_none() {
                self.take_run(&text[taken..], lines)?;
                break;
            }
        }
        Ok(None)
    }

    fn take_run(&mut self, run: &[u8], lines: &mut LineCounter) -> Result<()> {
        let Some(&first) = run.first() else { return Ok(()) };
        // RFC 4180 forbids this, and lenient readers disagree on what it means.
        if self.after_closing_quote {
            fail!("broken quoting: text follows a closing quote");
        }
        lines.see(first);
        self.parser.read_field(&[first], &mut [0]);
        self.cell.range.end += run.len();
        Ok(())
    }

    /// Takes a special byte, and tells whether it ends the row.
    fn take_mark(&mut self, byte: u8, lines: &mut LineCounter) -> Result<bool> {
        lines.see(byte);
        let (result, _, copied) = self.parser.read_field(&[byte], &mut [0]);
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
        match (byte, copied) {
            (b'"', 0) if self.cell.range.is_empty() => self.cell.is_quoted = true,
            (b'"', 0) => self.after_closing_quote = true,
            (b'"', _) => self.cell.holds_quotes = true,
            _ => {}
        }
        self.cell.range.end += 1;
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
    pub fn cell(self, column: usize) -> Result<Cell> {
        let bounds = &self.cells[column];
        if !(bounds.is_quoted && bounds.holds_quotes) {
            return Ok(Cell::InText(self.inside(bounds)));
        }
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
