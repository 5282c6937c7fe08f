//! Keys, messages and signatures as the text of a ledger's cells.
//!
//! All three are public, so the decoders are the fastest ones, which take variable time.

use alloc::vec::Vec;
use core::{fmt, str::FromStr};

use crate::{Error, Result};

/// One of the three parts of a batch's item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// The signer's public key.
    Key,
    /// The signed bytes.
    Message,
    /// The signature.
    Signature,
}

impl Field {
    /// Every field, in the usual order of a ledger's columns.
    pub const ALL: [Self; 3] = [Self::Key, Self::Message, Self::Signature];

    /// The usual name of its column.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Key => "public_key",
            Self::Message => "message",
            Self::Signature => "signature",
        }
    }
}

/// How a field's bytes are written. Hex and base64 may be wrapped over lines, or hold spaces.
///
/// It is never guessed, since a message such as `cafe` is sound in all four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    /// As they are. Text stands for its own bytes, so the name of this encoding is `text`.
    #[default]
    Bytes,
    /// In either letter case, with or without `0x` or PostgreSQL's `\x`.
    Hex,
    /// With `+` and `/`, padded or not.
    Base64,
    /// With `-` and `_`, padded or not.
    Base64Url,
}

impl Encoding {
    /// Every encoding.
    pub const ALL: [Self; 4] = [Self::Hex, Self::Base64, Self::Base64Url, Self::Bytes];

    /// The name that every interface uses.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bytes => "text",
            Self::Hex => "hex",
            Self::Base64 => "base64",
            Self::Base64Url => "base64url",
        }
    }

    /// The most bytes that a cell of this length stands for.
    pub(crate) const fn max_decoded_len(self, cell_len: usize) -> usize {
        match self {
            Self::Bytes => cell_len,
            Self::Hex => cell_len / 2,
            Self::Base64 | Self::Base64Url => cell_len - cell_len / 4,
        }
    }

    /// Appends the bytes that `cell` stands for, and tells whether it is in this encoding. If it
    /// is not, nothing is appended.
    #[must_use]
    pub fn decode(self, cell: &[u8], bytes: &mut Vec<u8>) -> bool {
        let digits = match (self, cell.trim_ascii()) {
            (Self::Bytes, _) => cell,
            // PostgreSQL's COPY doubles the backslash.
            (
                Self::Hex,
                [b'0', b'x' | b'X', digits @ ..]
                | [b'\\', b'x', digits @ ..]
                | [b'\\', b'\\', b'x', digits @ ..],
            )
            | (_, digits) => digits,
        };
        self.decode_digits(digits, bytes) || self.decode_wrapped(digits, bytes)
    }

    #[inline(always)]
    fn decode_digits(self, digits: &[u8], bytes: &mut Vec<u8>) -> bool {
        use base64_simd::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};

        let base64 = match (self, digits.ends_with(b"=")) {
            (Self::Bytes, _) => {
                bytes.extend_from_slice(digits);
                return true;
            }
            (Self::Hex, _) => return hex_simd::decode_append(digits, bytes).is_ok(),
            (Self::Base64, true) => STANDARD,
            (Self::Base64, false) => STANDARD_NO_PAD,
            (Self::Base64Url, true) => URL_SAFE,
            (Self::Base64Url, false) => URL_SAFE_NO_PAD,
        };
        base64.decode_append(digits, bytes).is_ok()
    }

    /// Decodes digits that have white space among them, a piece at a time, so that a long cell
    /// needs no copy.
    #[cold]
    fn decode_wrapped(self, text: &[u8], bytes: &mut Vec<u8>) -> bool {
        /// Whole groups of both encodings, of two and of four digits.
        const PIECE_LEN: usize = 1024;

        let (start, mut piece, mut len) = (bytes.len(), [0; PIECE_LEN], 0);
        let is_sound = text.iter().filter(|byte| !byte.is_ascii_whitespace()).all(|&digit| {
            if len == PIECE_LEN {
                // Padding belongs in the last piece alone.
                if piece.ends_with(b"=") || !self.decode_digits(&piece, bytes) {
                    return false;
                }
                len = 0;
            }
            piece[len] = digit;
            len += 1;
            true
        }) && self.decode_digits(&piece[..len], bytes);
        if !is_sound {
            bytes.truncate(start);
        }
        is_sound
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Encoding {
    type Err = Error;

    /// Parses [`Encoding::name`] in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        let is_named = |encoding: &Self| encoding.name().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(is_named).ok_or(Error::UnknownEncoding)
    }
}
