//! Lines, which end in LF, CRLF or CR.

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Where the first line of `text` ends.
#[inline]
pub fn line_end(text: &[u8]) -> Option<usize> {
    memchr::memchr2(b'\n', b'\r', text)
}

/// Files get joined, so a byte-order mark may start any line.
pub fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line)
}

/// Counts lines as a stream goes by.
#[derive(Default)]
pub struct LineCounter {
    ended: u64,
    after_cr: bool,
}

impl LineCounter {
    /// Takes the next byte. Of a run without CR or LF, the first is enough.
    pub fn see(&mut self, byte: u8) {
        self.ended += u64::from(byte == b'\r' || (byte == b'\n' && !self.after_cr));
        self.after_cr = byte == b'\r';
    }

    /// The number of the current line, from 1.
    pub fn line(&self) -> u64 {
        self.ended + 1
    }
}
