//! Cuts a stream into blocks of whole lines, in memory that does not grow with the stream.

use std::io::Read;
use std::{iter, mem};

use memchr::{memchr2, memrchr2};

use super::csv::{self, Header};
use crate::failure::{Result, fail};
use crate::input;

/// A block and its decoded bytes fit a core's second-level cache.
const READ_LEN: usize = 256 << 10;

const MAX_RECORD_LEN: usize = 64 << 20;

/// An oversize record fails alone if it ends within this many bytes. Beyond that the input is
/// no stream of records, and may be endless.
const MAX_SKIPPED: usize = 1 << 30;

pub enum Block {
    Lines {
        text: Vec<u8>,
        /// The stream's CSV header, if it has one.
        header: Option<Header>,
        /// How many lines at the start of `text` stand above that header.
        title_lines: usize,
    },
    /// One line past the limit.
    Oversize,
}

pub struct Blocks<R> {
    source: R,
    /// Bytes read and not yet handed out.
    pending: Vec<u8>,
    header: Option<Header>,
    state: State,
    /// The last line ended in CR, so an LF that follows is part of that ending.
    after_cr: bool,
}

#[derive(PartialEq)]
enum State {
    Start,
    Reading,
    InOversize,
    Ended,
}

impl<R: Read> Blocks<R> {
    pub fn new(source: R) -> Self {
        Self { source, pending: Vec::new(), header: None, state: State::Start, after_cr: false }
    }

    fn next_block(&mut self) -> Result<Option<Block>> {
        let state = mem::replace(&mut self.state, State::Reading);
        match state {
            State::Ended => return Ok(None),
            State::InOversize => self.skip_line()?,
            State::Start | State::Reading => {}
        }
        let Some(text) = self.whole_lines()? else {
            self.state = State::InOversize;
            return Ok(Some(Block::Oversize));
        };
        let mut title_lines = 0;
        if state == State::Start {
            input::refuse_utf16(&text)?;
            if let Some((line, header)) = csv::find_header(lines(&text))? {
                (title_lines, self.header) = (line, Some(header));
            }
        }
        let header = self.header;
        Ok((!text.is_empty()).then_some(Block::Lines { text, header, title_lines }))
    }

    /// The next run of whole lines: empty at the end, and none if its first line is oversize.
    fn whole_lines(&mut self) -> Result<Option<Vec<u8>>> {
        let mut searched = 0;
        loop {
            let ended = self.read_more()? == 0;
            if mem::take(&mut self.after_cr) && self.pending.first() == Some(&b'\n') {
                self.pending.remove(0);
            }
            let fresh = &self.pending[searched..];
            if searched + memchr2(b'\n', b'\r', fresh).unwrap_or(fresh.len()) > MAX_RECORD_LEN {
                return Ok(None);
            }
            if ended {
                self.state = State::Ended;
                return Ok(Some(mem::take(&mut self.pending)));
            }
            if let Some(last) = memrchr2(b'\n', b'\r', fresh) {
                return Ok(Some(self.cut_after(searched + last)));
            }
            searched = self.pending.len();
        }
    }

    fn skip_line(&mut self) -> Result<()> {
        for _ in 0..MAX_SKIPPED / READ_LEN {
            if let Some(end) = memchr2(b'\n', b'\r', &self.pending) {
                self.cut_after(end);
                return Ok(());
            }
            self.pending.clear();
            if self.read_more()? == 0 {
                return Ok(());
            }
        }
        fail!("a line goes on for over 1 GiB, so this is no file of records")
    }

    /// Takes the pending bytes up to and including the line ending at `end`.
    fn cut_after(&mut self, end: usize) -> Vec<u8> {
        self.after_cr = self.pending[end] == b'\r';
        let rest = self.pending.split_off(end + 1);
        mem::replace(&mut self.pending, rest)
    }

    fn read_more(&mut self) -> Result<usize> {
        self.pending.reserve(READ_LEN);
        Ok((self.source.by_ref().take(READ_LEN as u64)).read_to_end(&mut self.pending)?)
    }
}

impl<R: Read> Iterator for Blocks<R> {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        let next = self.next_block();
        if !matches!(next, Ok(Some(_))) {
            self.state = State::Ended;
        }
        next.transpose()
    }
}

/// The lines of a block, ended by LF, CRLF or CR. Any may start with a byte-order mark, since
/// files get joined.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = text.split_at(memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        text = match rest {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] | rest => rest,
        };
        Some(input::without_bom(line))
    })
}
