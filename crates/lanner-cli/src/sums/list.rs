//! The text of a `SHA256SUMS` file.
//!
//! | Style | Line | Written by |
//! |---|---|---|
//! | text | `DIGEST  NAME` | `sha256sum`, `shasum`, Lanner |
//! | binary | `DIGEST *NAME` | `sha256sum -b`, and most tools on Windows |
//! | BSD | `SHA256 (NAME) = DIGEST` | `sha256sum --tag`, `sha256`, and, spaced otherwise, OpenSSL |
//! | reversed BSD | `DIGEST NAME` | `sha256 -r` |
//!
//! A line that starts with a backslash has `\\`, `\n` and `\r` for those characters in its name.

use std::borrow::Cow;

use hex_simd::{AsOut, AsciiCase};

use crate::failure::{Result, fail};

pub type Digest = [u8; 32];

const HEX_LEN: usize = 2 * size_of::<Digest>();

/// The characters that are escaped in a name, each with the letter that stands for it.
const ESCAPES: [(u8, u8); 3] = [(b'\\', b'\\'), (b'\n', b'n'), (b'\r', b'r')];

pub struct Entry<'a> {
    /// With a slash between folders, on every system.
    pub name: Cow<'a, [u8]>,
    pub digest: Digest,
}

/// Appends a line in text style.
pub fn write_line(list: &mut Vec<u8>, name: &[u8], digest: &Digest) {
    let letter_for = |byte| ESCAPES.iter().find(|escape| escape.0 == byte).map(|escape| escape.1);
    if name.iter().any(|&byte| letter_for(byte).is_some()) {
        list.push(b'\\');
    }
    hex_simd::encode_append(digest, list, AsciiCase::Lower);
    // `sha256sum -c` would read standard input for a bare dash.
    list.extend(if name == b"-" { &b"  ./"[..] } else { b"  " });
    for &byte in name {
        match letter_for(byte) {
            Some(letter) => list.extend([b'\\', letter]),
            None => list.push(byte),
        }
    }
    list.push(b'\n');
}

/// Reads a list, and returns its entries sorted by name, each name once.
///
/// `sha256sum` skips a line that it cannot read. Here that is an error, since the line may name a
/// file that the signer wanted checked.
pub fn parse(list: &[u8]) -> Result<Vec<Entry<'_>>> {
    let (mut entries, mut is_reversed, mut start) = (Vec::new(), None, 0);
    for (end, number) in memchr::memchr_iter(b'\n', list).chain([list.len()]).zip(1..) {
        let line = list[start..end].trim_ascii_start();
        start = end + 1;
        if !matches!(line, [] | [b'#', ..]) {
            match parse_line(line.strip_suffix(b"\r").unwrap_or(line), &mut is_reversed) {
                Some(entry) => entries.push(entry),
                None => fail!("line {number} is not a SHA-256 digest and a file name"),
            }
        }
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    entries.dedup_by(|a, b| a.name == b.name && a.digest == b.digest);
    if let Some(pair) = entries.windows(2).find(|pair| pair[0].name == pair[1].name) {
        fail!("it gives two different digests for {}", String::from_utf8_lossy(&pair[0].name));
    }
    if entries.is_empty() {
        fail!("it lists no files");
    }
    Ok(entries)
}

fn parse_line<'a>(line: &'a [u8], is_reversed: &mut Option<bool>) -> Option<Entry<'a>> {
    let after_backslash = line.strip_prefix(b"\\");
    let line = after_backslash.unwrap_or(line);
    let (hex, name) = match line.strip_prefix(b"SHA256").or(line.strip_prefix(b"SHA2-256")) {
        Some(rest) => split_bsd(rest)?,
        None => split_digest_first(line, is_reversed)?,
    };
    let mut digest = Digest::default();
    if hex.len() != HEX_LEN || name.is_empty() || name.contains(&0) {
        return None;
    }
    hex_simd::decode(hex, digest[..].as_out()).ok()?;
    let name = if after_backslash.is_some() { unescape(name)?.into() } else { name.into() };
    Some(Entry { name: normalize(name), digest })
}

/// The name may hold brackets, so it ends at the last one.
fn split_bsd(rest: &[u8]) -> Option<(&[u8], &[u8])> {
    let rest = rest.trim_ascii_start().strip_prefix(b"(")?;
    let (name, rest) = rest.split_at(memchr::memrchr(b')', rest)?);
    Some((rest[1..].trim_ascii_start().strip_prefix(b"=")?.trim_ascii(), name))
}

/// A space or star before the name marks the style, except in a reversed list, where it is part of
/// the name. As in `sha256sum`, the first line tells whether the list is one.
fn split_digest_first<'a>(
    line: &'a [u8],
    is_reversed: &mut Option<bool>,
) -> Option<(&'a [u8], &'a [u8])> {
    let (hex, [b' ' | b'\t', rest @ ..]) = line.split_at_checked(HEX_LEN)? else {
        return None;
    };
    let has_mark = matches!(rest, [b' ' | b'*', _, ..]);
    let is_reversed = *is_reversed.get_or_insert(!has_mark);
    Some((hex, &rest[usize::from(has_mark && !is_reversed)..]))
}

fn unescape(name: &[u8]) -> Option<Vec<u8>> {
    let (mut plain, mut bytes) = (Vec::with_capacity(name.len()), name.iter());
    while let Some(&byte) = bytes.next() {
        plain.push(match byte {
            b'\\' => bytes.next().and_then(|&letter| ESCAPES.iter().find(|it| it.1 == letter))?.0,
            _ => byte,
        });
    }
    Some(plain)
}

/// Spells `./a//b` as `a/b`, which is how the folder's walk names it. The last part stays, since
/// `a/` and `a/.` are not names of the file `a`, and so does a slash at the start.
fn normalize(name: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    let is_idle = |part: &[u8]| matches!(part, b"/" | b"./");
    let parts = || name.split_inclusive(|&byte| byte == b'/');
    if name.starts_with(b"/") || !parts().any(is_idle) {
        return name;
    }
    parts().filter(|part| !is_idle(part)).flatten().copied().collect::<Vec<u8>>().into()
}
