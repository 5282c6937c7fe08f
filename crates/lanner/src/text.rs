//! Small text files as people have them: UTF-8 or UTF-16, and bytes written in hex or base64.
//!
//! The text may be a secret. So every copy is wiped, and the only branches on its characters ask
//! whether one is white space or punctuation, which no digit is.

use alloc::{vec, vec::Vec};
use core::fmt;

use base64ct::{Base64, Base64Unpadded, Encoding as _};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use zeroize::Zeroizing;

/// A file's text without its byte-order mark, and in UTF-8 if the mark says UTF-16, as
/// PowerShell's does. A file without a mark comes back byte for byte, UTF-8 or not.
pub fn to_utf8(file: &[u8]) -> Zeroizing<Vec<u8>> {
    let (encoding, mark_len) = Encoding::for_bom(file).unwrap_or((UTF_8, 0));
    let body = &file[mark_len..];
    if encoding == UTF_8 {
        return Zeroizing::new(body.to_vec());
    }
    // `Encoding::decode` would leave unwiped copies, and link the tables of every other encoding.
    let unit = if encoding == UTF_16BE { u16::from_be_bytes } else { u16::from_le_bytes };
    let units: Zeroizing<Vec<u16>> =
        Zeroizing::new(body.as_chunks().0.iter().map(|&pair| unit(pair)).collect());
    let mut text = Zeroizing::new(vec![0; 3 * units.len()]);
    let len = encoding_rs::mem::convert_utf16_to_utf8(&units, &mut text);
    text.truncate(len);
    text
}

/// A way to write bytes as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digits {
    /// Hexadecimal.
    Hex,
    /// Base64.
    Base64,
}

impl Digits {
    /// The bytes as one line of text.
    pub fn encode(self, bytes: &[u8]) -> Zeroizing<Vec<u8>> {
        let mut line = Zeroizing::new(vec![b'\n'; 2 * bytes.len() + 4]);
        let written = match self {
            Self::Hex => base16ct::lower::encode(bytes, &mut line).ok().map(<[u8]>::len),
            Self::Base64 => Base64::encode(bytes, &mut line).ok().map(str::len),
        };
        line.truncate(written.expect("the line has room for either") + 1);
        line
    }
}

impl fmt::Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hex => "hex",
            Self::Base64 => "base64",
        })
    }
}

/// The bytes that `text` spells out, if it is one value in hex or base64 and nothing else.
///
/// White space, quotes around the value and `#` comment lines above it are ignored. Hex may be in
/// either case, start with `0x` or `\x`, and have colons between its bytes. Base64 may be URL-safe
/// or lack its padding. Text that could be either is hex.
pub fn from_digits(text: &[u8]) -> Option<(Digits, Zeroizing<Vec<u8>>)> {
    if is_binary(text) {
        return None;
    }
    let text = unquoted(below_comments(text));
    let prefixes = [b"0x", b"0X", b"\\x"];
    let unprefixed = prefixes.iter().find_map(|prefix| text.strip_prefix(*prefix)).unwrap_or(text);
    let mut hex = kept(unprefixed, |byte| (byte > b' ') & (byte != b':'));
    // With a digit added, hex that lost one is still known for hex, and is not read as base64.
    let is_whole = hex.len().is_multiple_of(2);
    if !is_whole {
        hex.push(b'0');
    }
    let mut bytes = Zeroizing::new(vec![0; hex.len() / 2]);
    if base16ct::mixed::decode(&hex[..], &mut bytes).is_ok() {
        return (is_whole && !bytes.is_empty()).then_some((Digits::Hex, bytes));
    }
    from_base64(text).map(|bytes| (Digits::Base64, bytes))
}

fn from_base64(text: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let mut digits = kept(text, |byte| byte > b' ');
    for digit in digits.iter_mut() {
        // The URL-safe alphabet's two digits become the standard one's, without a branch.
        *digit -=
            u8::from(*digit == b'-') * (b'-' - b'+') + u8::from(*digit == b'_') * (b'_' - b'/');
    }
    let decoded = match digits.ends_with(b"=") {
        true => Base64::decode_in_place(&mut digits),
        false => Base64Unpadded::decode_in_place(&mut digits),
    };
    let len = decoded.ok()?.len();
    digits.truncate(len);
    Some(digits)
}

/// Whether any byte is a control character other than white space. It reads them all.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    bytes
        .iter()
        .fold(false, |found, &byte| found | ((byte < b' ') & (byte.wrapping_sub(b'\t') > 4)))
}

/// The chosen bytes, with room for one more so that growth leaves no copy behind.
pub(crate) fn kept(text: &[u8], keep: impl Fn(u8) -> bool) -> Zeroizing<Vec<u8>> {
    let mut kept = Zeroizing::new(Vec::with_capacity(text.len() + 1));
    kept.extend(text.iter().filter(|&&byte| keep(byte)));
    kept
}

/// The text without the white space around it and the `#` lines above it.
pub(crate) fn below_comments(text: &[u8]) -> &[u8] {
    let mut text = text.trim_ascii();
    while text.starts_with(b"#") {
        let end = text.iter().position(|byte| b"\r\n".contains(byte));
        text = text[end.unwrap_or(text.len())..].trim_ascii_start();
    }
    text
}

fn unquoted(text: &[u8]) -> &[u8] {
    match text {
        [b'"', inside @ .., b'"'] | [b'\'', inside @ .., b'\''] => inside,
        _ => text,
    }
}
