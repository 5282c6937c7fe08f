//! Tells from its first lines how a ledger is laid out. Nothing is decided again later, so no
//! record's content can change how another is read.

use std::cmp::Reverse;

use super::csv::{self, Row, is_blank};
use super::lines::{LineCounter, line_end};
use super::names::{Found, Name, Names};
use super::table::{self, Header, Table};
use super::{MAX_FOREIGN_ROWS, MAX_RECORD_LEN, json};
use crate::failure::{Failure, Result, fail};

const DELIMITERS: [u8; 4] = *b",;\t|";

pub enum Layout {
    Csv(csv::Splitter, Table),
    JsonLines,
    /// An array, or objects that span lines.
    Json(json::Splitter),
}

/// What a report needs to know of a [`Layout`].
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    NamedColumns,
    PositionalColumns,
    JsonLines,
    Json,
}

impl Layout {
    pub fn shape(&self) -> Shape {
        match self {
            Self::Csv(_, Table::Named(_)) => Shape::NamedColumns,
            Self::Csv(_, Table::Positional { .. }) => Shape::PositionalColumns,
            Self::JsonLines => Shape::JsonLines,
            Self::Json(_) => Shape::Json,
        }
    }
}

/// Reads the start of the input as JSON and as CSV of each delimiter, line by line, until one of
/// these readings comes to a header or a record.
pub struct Survey<'a> {
    names: &'a Names,
    readings: Vec<Reading<'a>>,
    /// Where the unfinished line starts, where its indent ends, and how far it has been searched.
    line_start: usize,
    indent_end: usize,
    searched: usize,
}

/// The input read as CSV of one delimiter.
struct Reading<'a> {
    splitter: csv::Splitter,
    lines: LineCounter,
    row_start: usize,
    row_line: u64,
    rows: usize,
    broken: Option<Failure>,
    /// The row so far that is most like a header, though of other names.
    other_header: Option<OtherHeader<'a>>,
}

struct OtherHeader<'a> {
    line: u64,
    found: Found,
    missing: Vec<&'a Name>,
}

/// A row that settles the layout. The greater prevails.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Record { width: usize },
    Header,
}

impl<'a> Survey<'a> {
    pub fn new(names: &'a Names) -> Self {
        let readings = DELIMITERS.into_iter().map(Reading::new).collect();
        Self { names, readings, line_start: 0, indent_end: 0, searched: 0 }
    }

    /// Goes on through `text`, which is all the input so far. `None` asks for more.
    pub fn resume(&mut self, text: &[u8], is_whole: bool) -> Result<Option<Layout>> {
        refuse_binary(text)?;
        loop {
            let is_indent = |byte: &&u8| matches!(byte, b' ' | b'\t');
            self.indent_end += text[self.indent_end..].iter().take_while(is_indent).count();
            let Some(length) = line_end(&text[self.searched..]) else { break };
            let end = self.searched + length + 1;
            if let Some(layout) = self.json_layout(&text[..end], true) {
                return Ok(Some(layout));
            }
            if let Some(layout) = self.take_line(&text[..end])? {
                return Ok(Some(layout));
            }
            (self.line_start, self.indent_end, self.searched) = (end, end, end);
        }
        self.searched = text.len();
        let is_over = is_whole || text.len() > MAX_RECORD_LEN;
        match self.json_layout(text, is_over) {
            None if is_whole && text.trim_ascii().is_empty() => Ok(Some(Layout::JsonLines)),
            None if is_over => Err(self.no_ledger(!is_whole)),
            layout => Ok(layout),
        }
    }

    /// The layout, if JSON starts on the last line of `text`, and that is within no quoted cell.
    fn json_layout(&self, text: &[u8], is_whole: bool) -> Option<Layout> {
        let is_in_row =
            |reading: &Reading| reading.is_open() && reading.row_start < self.line_start;
        json_layout(&text[self.indent_end..], is_whole)
            .filter(|_| !self.readings.iter().any(is_in_row))
    }

    /// Gives each reading the last line of `text`.
    fn take_line(&mut self, text: &[u8]) -> Result<Option<Layout>> {
        // The earlier delimiter prevails in a tie, so the first header ends the search.
        let mut best = None;
        for (index, reading) in self.readings.iter_mut().enumerate().filter(|(_, it)| it.is_open())
        {
            let sign = reading.take_line(text, self.line_start, self.names);
            best = best.max(sign.map(|sign| (sign, Reverse(index))));
            if matches!(best, Some((Sign::Header, _))) {
                break;
            }
        }
        if let Some((sign, Reverse(index))) = best {
            let reading = self.readings.swap_remove(index);
            let table = reading.table(sign, text, self.names)?;
            // It is between two rows, and so as good as new.
            return Ok(Some(Layout::Csv(reading.splitter, table)));
        }
        match self.readings.iter().any(Reading::is_open) {
            true => Ok(None),
            false => Err(self.no_ledger(false)),
        }
    }

    /// The likeliest reason why no reading has found a header or a record.
    fn no_ledger(&mut self, is_past_limit: bool) -> Failure {
        let headers = self.readings.iter().filter_map(|reading| reading.other_header.as_ref());
        if let Some(header) = headers.rev().max_by_key(|header| header.likeness()) {
            return header.refusal();
        }
        let broken = self.readings.iter_mut().find_map(|reading| reading.broken.take());
        let limit = if is_past_limit { " within the limit of 64 MiB" } else { "" };
        let failure = Failure::new(format_args!(
            "this is no ledger: it starts with no CSV header, CSV record or JSON object{limit}"
        ));
        broken.into_iter().fold(failure, |failure, broken| failure.advise(broken.message))
    }
}

impl<'a> Reading<'a> {
    fn new(delimiter: u8) -> Self {
        Self {
            splitter: csv::Splitter::new(delimiter),
            lines: LineCounter::default(),
            row_start: 0,
            row_line: 1,
            rows: 0,
            broken: None,
            other_header: None,
        }
    }

    fn is_open(&self) -> bool {
        self.broken.is_none() && self.rows < MAX_FOREIGN_ROWS
    }

    /// Takes the line from `start` to the end of `text`.
    fn take_line(&mut self, text: &[u8], start: usize, names: &'a Names) -> Option<Sign> {
        match self.splitter.feed(&text[start..], &mut self.lines) {
            Ok(row_end) => row_end?,
            Err(failure) => {
                self.broken = Some(failure.on_line(self.lines.line()));
                return None;
            }
        };
        let row = self.splitter.row(text, self.row_start);
        if !row.is_blank() {
            let missing = table::missing_from(row, names);
            if missing.is_empty() {
                return Some(Sign::Header);
            }
            if table::looks_like_record(row) {
                return Some(Sign::Record { width: row.width() });
            }
            let candidates =
                [self.other_header.take(), OtherHeader::of(row, self.row_line, names, missing)];
            self.other_header = candidates.into_iter().flatten().max_by_key(OtherHeader::likeness);
            self.rows += 1;
        }
        (self.row_start, self.row_line) = (text.len(), self.lines.line());
        None
    }

    /// The table that the row which has just ended is the sign of.
    fn table(&self, sign: Sign, text: &[u8], names: &Names) -> Result<Table> {
        let row = self.splitter.row(text, self.row_start);
        if sign == Sign::Header {
            return Header::new(row, self.row_line, names).map(Table::Named);
        }
        if let Some(header) = &self.other_header {
            return Err(header.refusal());
        }
        if let Some(name) = names.all().find(|name| name.is_given) {
            fail!("{} names a column, but no header stands above the records", name.option);
        }
        let [key, ..] = &names.fields;
        let lacks_keys = key.is_none() && row.texts().skip(2).all(is_blank);
        Ok(Table::Positional { width: if lacks_keys { 2 } else { 3 } })
    }
}

impl<'a> OtherHeader<'a> {
    /// A row with one cell filled is a title or junk, unless that is one of the names.
    fn of(row: Row, line: u64, names: &Names, missing: Vec<&'a Name>) -> Option<Self> {
        let mut found = Found::default();
        row.texts().filter(|cell| !is_blank(cell)).for_each(|cell| found.push(cell));
        (found.count > 1 || missing.len() < names.all().count()).then_some(Self {
            line,
            found,
            missing,
        })
    }

    fn likeness(&self) -> (isize, usize) {
        (-self.missing.len().cast_signed(), self.found.count)
    }

    fn refusal(&self) -> Failure {
        Failure::new(self.found.lacks("column", &self.missing)).on_line(self.line)
    }
}

/// The layout, if JSON starts on this line, which has no indent. An array may be one endless line,
/// so it is known by its start. A title such as `[draft]` is no JSON.
fn json_layout(line: &[u8], is_whole: bool) -> Option<Layout> {
    const MAX_GAP: usize = 256;
    let (&bracket, rest) = line.split_first()?;
    let next = rest.iter().take(MAX_GAP).find(|byte| !byte.is_ascii_whitespace());
    let spans_lines = || matches!(line.trim_ascii_end(), [.., b'{' | b'[' | b',']);
    match (bracket, next) {
        (b'[', Some(b'{' | b']')) => Some(Layout::Json(json::Splitter::default())),
        _ if !is_whole => None,
        (b'[', None) => Some(Layout::Json(json::Splitter::default())),
        (b'{', None | Some(b'"')) if spans_lines() => Some(Layout::Json(json::Splitter::default())),
        (b'{', None | Some(b'"' | b'}')) => Some(Layout::JsonLines),
        _ => None,
    }
}

/// Names the binary files that ledgers come in, each with the way to verify it.
fn refuse_binary(text: &[u8]) -> Result<()> {
    let (format, unpack) = match text {
        [0x1f, 0x8b, ..] => ("gzip", "gzip -dc"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => ("Zstandard", "zstd -dc"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => ("xz", "xz -dc"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => ("bzip2", "bzip2 -dc"),
        [b'P', b'K', 3, 4, ..] => {
            fail!("this is a ZIP archive or a workbook; unpack it, or save it as CSV")
        }
        [b'P', b'A', b'R', b'1', ..] => fail!(
            "this is Parquet, which Lanner's Python package verifies: python -c 'import sys, \
             lanner.arrow; print(sum(batch[\"valid\"].false_count for batch in \
             lanner.arrow.verify_parquet(sys.argv[1])), \"failed\")' FILE"
        ),
        [0, ..] | [_, 0, ..] => {
            fail!("this is binary, or UTF-16 with no byte-order mark; save it as UTF-8")
        }
        _ => return Ok(()),
    };
    fail!(
        "this is compressed with {format}; unpack it in a pipe: {unpack} FILE | lanner verify-batch OPTIONS -"
    )
}
