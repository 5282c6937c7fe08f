//! Cuts a stream into blocks of records, in memory that does not grow with the stream.

use std::io::{ErrorKind, Read};
use std::mem;
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;
use lanner::batch::Rules;

use super::block::{Block, Content, Fault, Record, Spares};
use super::layout::{Layout, Survey};
use super::lines::{LineCounter, line_end};
use super::{MAX_FOREIGN_ROWS, MAX_RECORD_LEN, Names, json};
use crate::failure::{Failure, Result, fail};

/// A block and its decoded bytes fit a core's second-level cache.
const READ_LEN: usize = 256 << 10;

/// Bounds what a block of very short lines takes. Real records fill [`READ_LEN`] sooner.
const MAX_RECORDS: usize = MAX_FOREIGN_ROWS;

/// Messages are hashed side by side in vector lanes. So a block of long records grows to hold this
/// many, within [`MAX_GATHERED_LEN`], where reading on cannot keep a verdict waiting.
const LANES: usize = 8;
pub(super) const MAX_GATHERED_LEN: usize = 32 << 20;

/// An oversize record fails alone if it ends within this many bytes. Beyond that the input is no
/// stream of records, and may be endless.
const MAX_SKIPPED: usize = 1 << 30;

/// The blocks of a ledger. Each holds the records that have arrived whole: a slow pipe's are never
/// kept back to fill one.
pub struct Reader<'a> {
    source: Box<dyn Read + Send>,
    may_stall: bool,
    names: &'a Names,
    rules: Rules,
    spares: &'a Spares,
    layout: Option<Layout>,
    /// What was read after the last block's last record.
    carried: Vec<u8>,
    /// The bytes of the unfinished record that the layout has seen and that are kept, and those
    /// dropped because it is oversize.
    scanned: usize,
    skipped: usize,
    lines: LineCounter,
    /// The line on which the unfinished record starts.
    line: u64,
    records: u64,
    /// The mean length of the last block's records.
    record_len: usize,
    is_at_end: bool,
    is_finished: bool,
}

impl<'a> Reader<'a> {
    /// `may_stall` is whether a read can wait for a writer, as a pipe's does.
    pub fn new(
        source: impl Read + Send + 'static,
        may_stall: bool,
        names: &'a Names,
        rules: Rules,
        spares: &'a Spares,
    ) -> Self {
        // UTF-16 with a byte-order mark becomes UTF-8. Anything else passes as it is.
        let text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self {
            source: Box::new(text),
            may_stall,
            names,
            rules,
            spares,
            layout: None,
            carried: Vec::new(),
            scanned: 0,
            skipped: 0,
            lines: LineCounter::default(),
            line: 1,
            records: 0,
            record_len: READ_LEN,
            is_at_end: false,
            is_finished: false,
        }
    }

    fn fill(&mut self, block: &mut Block) -> Result<()> {
        // The text not yet made into records.
        let mut pending = 0..self.carried.len();
        make_room(&mut block.text, pending.end)?;
        block.text[pending.clone()].copy_from_slice(&self.carried);
        let mut layout = match self.layout.take() {
            Some(layout) => layout,
            None => self.survey(block, &mut pending)?,
        };
        block.shape = layout.shape();
        loop {
            self.take_records(&mut layout, block, &mut pending)?;
            let count = block.records.len();
            if self.is_at_end && count < MAX_RECORDS {
                return self.finish(&layout, pending.len());
            }
            if count == 0 {
                self.drop_spent_text(block, &mut pending)?;
            } else if self.may_stall || count >= LANES || pending.end >= MAX_GATHERED_LEN {
                break;
            }
            self.read_more(block, &mut pending)?;
        }
        self.layout = Some(layout);
        self.record_len = pending.start.div_ceil(block.records.len());
        self.carried.clear();
        self.carried.try_reserve(pending.len())?;
        self.carried.extend_from_slice(&block.text[pending]);
        Ok(())
    }

    fn survey(&mut self, block: &mut Block, pending: &mut Range<usize>) -> Result<Layout> {
        let mut survey = Survey::new(self.names);
        loop {
            self.read_more(block, pending)?;
            if let Some(layout) = survey.resume(&block.text[pending.clone()], self.is_at_end)? {
                return Ok(layout);
            }
        }
    }

    /// Adds the whole records at the start of `pending` to the block.
    fn take_records(
        &mut self,
        layout: &mut Layout,
        block: &mut Block,
        pending: &mut Range<usize>,
    ) -> Result<()> {
        while block.records.len() < MAX_RECORDS {
            let fresh = &block.text[pending.start + self.scanned..pending.end];
            let Some(taken) = self.find_end(layout, fresh)? else {
                self.scanned = pending.len();
                break;
            };
            let place = pending.start..pending.start + mem::take(&mut self.scanned) + taken;
            pending.start = place.end;
            let line = mem::replace(&mut self.line, self.lines.line());
            let content = self.content(layout, &block.text, place, line);
            if let Some(content) = content.map_err(|failure| failure.on_line(line))? {
                self.records += 1;
                block.records.push(Record { line, number: self.records, content });
            }
        }
        Ok(())
    }

    /// How many of these bytes complete a record, or what stands between two.
    fn find_end(&mut self, layout: &mut Layout, fresh: &[u8]) -> Result<Option<usize>> {
        let lines = &mut self.lines;
        let found = match layout {
            Layout::Csv(splitter, _) => splitter.feed(fresh, lines),
            Layout::Json(splitter) => splitter.feed(fresh, lines),
            Layout::JsonLines => {
                let end = line_end(fresh);
                fresh.first().filter(|_| end != Some(0)).into_iter().for_each(|&it| lines.see(it));
                Ok(end.inspect(|&end| lines.see(fresh[end])).map(|end| end + 1))
            }
        };
        found.map_err(|failure| match self.lines.line() {
            line if line == self.line => failure.on_line(line),
            line => {
                failure.advise(format_args!("the row starts on line {}", self.line)).on_line(line)
            }
        })
    }

    fn content(
        &mut self,
        layout: &Layout,
        text: &[u8],
        place: Range<usize>,
        line: u64,
    ) -> Result<Option<Content>> {
        // The line's end does not count.
        if mem::take(&mut self.skipped) + place.len() > MAX_RECORD_LEN + 1 {
            return Ok(Some(Fault::Value("the record is over the limit of 64 MiB".into()).into()));
        }
        match layout {
            Layout::Csv(splitter, table) => {
                table.read(splitter.row(text, place.start), line, self.rules.message)
            }
            Layout::Json(_) if text[place.start] != b'{' => Ok(None),
            Layout::Json(_) | Layout::JsonLines => json::read(text, place, self.names, &self.rules),
        }
    }

    /// Moves the unfinished record to the start of an empty block, or drops it if it is oversize.
    fn drop_spent_text(&mut self, block: &mut Block, pending: &mut Range<usize>) -> Result<()> {
        if self.skipped + pending.len() > MAX_RECORD_LEN + 1 {
            self.skipped += mem::take(&mut self.scanned);
            pending.start = pending.end;
        }
        if self.skipped > MAX_SKIPPED {
            fail!("line {}: the record goes on for over 1 GiB, so this is no ledger", self.line);
        }
        if pending.start > 0 {
            block.text.copy_within(pending.clone(), 0);
            *pending = 0..pending.len();
        }
        Ok(())
    }

    /// How much to read after `filled` bytes. A ledger's records are mostly of one length, so a
    /// block can be aimed to end halfway through the record after its last full group of lanes.
    fn read_len(&self, filled: usize) -> usize {
        let records = READ_LEN / self.record_len / LANES * LANES;
        match (records * self.record_len + self.record_len / 2).checked_sub(filled) {
            Some(len @ 1..) if records > 0 => len,
            _ => READ_LEN,
        }
    }

    /// Reads once. The input's end is given a line end, so the last line needs no rule of its own.
    fn read_more(&mut self, block: &mut Block, pending: &mut Range<usize>) -> Result<()> {
        let len = self.read_len(pending.end);
        make_room(&mut block.text, pending.end + len)
            .map_err(|failure| failure.on_line(self.line))?;
        let room = &mut block.text[pending.end..][..len];
        let count = loop {
            match self.source.read(room) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                count => break count?,
            }
        };
        if count == 0 {
            (room[0], self.is_at_end) = (b'\n', true);
        }
        pending.end += count.max(1);
        block.bytes_read += count;
        Ok(())
    }

    fn finish(&mut self, layout: &Layout, bytes_left: usize) -> Result<()> {
        self.is_finished = true;
        let cause = match layout {
            Layout::Csv(..) if bytes_left > 0 => "broken quoting: a quote is never closed",
            Layout::Json(_) if bytes_left > 0 => "bad JSON: the record is never closed",
            Layout::Json(splitter) if splitter.is_in_array() => {
                fail!("bad JSON: the array is never closed, so the file may be cut short")
            }
            _ => return Ok(()),
        };
        Err(Failure::new(cause).on_line(self.line))
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Block<'a>;

    fn next(&mut self) -> Option<Block<'a>> {
        if self.is_finished {
            return None;
        }
        let mut block = Block::new(self.spares);
        block.stop = self.fill(&mut block).err();
        self.is_finished |= block.stop.is_some();
        Some(block)
    }
}

/// Lengthens a buffer to at least `len`. Its capacity doubles, but not past what a record may need.
fn make_room(text: &mut Vec<u8>, len: usize) -> Result<()> {
    if len > text.capacity() {
        let capacity = len.next_power_of_two().min(MAX_RECORD_LEN + 2 * READ_LEN).max(len);
        text.try_reserve_exact(capacity - text.len())?;
    }
    text.resize(len.max(text.len()), 0);
    Ok(())
}
