//! The syntax of an allowed-signers file, from "ALLOWED SIGNERS" in `ssh-keygen(1)`.
//!
//! A line is principals, perhaps options, a key and perhaps a comment:
//!
//! ```text
//! alice@example.org namespaces="file,git",valid-before="20300101Z" ssh-falcon512 AAAA... laptop
//! ```
//!
//! Each line stands alone and can only add trust. So a line that is not understood in full is
//! passed over, which is the safe reading, and is what `ssh-keygen` does.

use alloc::{string::String, vec::Vec};
use std::{fs::File, io::Read, path::Path, time::SystemTime};

use super::{Error, LineFault, Result, parse_time};
use crate::{VerifyingKey, keyfile::openssh, text};

/// Bytes in the longest list of signers or of revoked keys that is read: 64 MiB.
pub const MAX_LIST_LEN: usize = 64 << 20;

/// Naming a line's signers matches each of its principals against all the others.
pub(super) const MAX_PRINCIPALS: usize = 1024;

const BLANKS: [char; 3] = [' ', '\t', '\r'];

/// What a line's options restrict.
#[derive(Clone, Debug, Default)]
pub(super) struct Limits {
    pub namespaces: Option<String>,
    pub valid_after: Option<Bound>,
    pub valid_before: Option<Bound>,
}

/// An end of the time in which a key is valid.
#[derive(Clone, Debug)]
pub(super) struct Bound {
    pub time: SystemTime,
    pub as_written: String,
}

/// Reads a list of signers or of revoked keys.
///
/// # Errors
/// If the file cannot be read, or is longer than [`MAX_LIST_LEN`].
pub fn read_list(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let mut list = Vec::new();
    File::open(path)?.take(MAX_LIST_LEN as u64 + 1).read_to_end(&mut list)?;
    if list.len() > MAX_LIST_LEN { Err(Error::ListTooLarge) } else { Ok(list) }
}

/// A list as UTF-8, less any byte-order mark.
pub(super) fn text_of(list: &[u8]) -> Result<String> {
    if list.len() > MAX_LIST_LEN {
        return Err(Error::ListTooLarge);
    }
    Ok(String::from_utf8_lossy(&text::to_utf8(list)).into())
}

/// The lines that are neither blank nor comments, each with its number.
pub(super) fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Only a line feed ends a line. What follows a lone carriage return in a comment is comment.
    let lines = text.split('\n').map(|line| line.trim_start_matches([' ', '\t']).trim_ascii_end());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// The Falcon key among a line's words, wherever it stands.
pub(super) fn key_among_words(line: &str) -> Option<Result<VerifyingKey, LineFault>> {
    let starts = line.match_indices(BLANKS).map(|(at, _)| &line[at + 1..]);
    [line].into_iter().chain(starts).filter(|rest| !rest.starts_with(BLANKS)).find_map(leading_key)
}

/// A list of signers or of revoked keys, with the lines for Falcon keys made comments. Stock
/// `ssh-keygen` takes those for damage: it complains of a signer, and gives up at a revoked key.
pub fn without_falcon(list: &[u8]) -> Vec<u8> {
    if list.starts_with(super::revocation::KRL_MAGIC) {
        return list.to_vec();
    }
    let lines = list.split(|&byte| byte == b'\n').map(|line| {
        let text = String::from_utf8_lossy(line);
        let is_falcon = leading_key(&text).is_some() || parse(&text).is_ok();
        if is_falcon { b"#" } else { line }
    });
    lines.collect::<Vec<_>>().join(&b'\n')
}

/// Reads a line for a Falcon key: its principals, its limits and the key.
pub(super) fn parse(line: &str) -> Result<(String, Limits, VerifyingKey), LineFault> {
    let (principals, options, key) = fields(line)?;
    if principals.split(',').count() > MAX_PRINCIPALS {
        return Err(LineFault::TooManyPrincipals);
    }
    Ok((principals, limits(options)?, key))
}

fn fields(line: &str) -> Result<(String, &str, VerifyingKey), LineFault> {
    let line = line.trim_start_matches([' ', '\t']);
    if leading_key(line).is_some() {
        return Err(LineFault::NoPrincipal);
    }
    // `ssh-keygen` would see nothing after it.
    if line.contains('\0') {
        return Err(LineFault::Syntax);
    }
    let (principals, rest) = split_principals(line).ok_or(LineFault::Syntax)?;
    let rest = rest.trim_start_matches(BLANKS);
    if let Some(key) = leading_key(rest) {
        return Ok((principals, "", key?));
    }
    let (options, rest) = split_options(rest);
    Ok((principals, options, leading_key(rest).ok_or(LineFault::Syntax)??))
}

fn leading_key(text: &str) -> Option<Result<VerifyingKey, LineFault>> {
    Some(openssh::decode_line(text.as_bytes())?.map_err(|_| LineFault::Key))
}

/// The principals end at a blank or, if a quote comes first, at the quote that closes it.
fn split_principals(line: &str) -> Option<(String, &str)> {
    let (bare, rest) = line.split_at(line.find(|it| it == '"' || BLANKS.contains(&it))?);
    let (quoted, rest) =
        rest.strip_prefix('"').map_or(Some(("", rest)), |it| it.split_once('"'))?;
    Some(([bare, quoted].concat(), rest))
}

/// The options end at the first space or tab outside quotes.
fn split_options(text: &str) -> (&str, &str) {
    let mut is_quoted = false;
    let end = unescaped(text).find(|&(_, character)| {
        is_quoted ^= character == '"';
        !is_quoted && matches!(character, ' ' | '\t')
    });
    text.split_at(end.map_or(text.len(), |(at, _)| at))
}

/// The characters of `text` with their places, less each quote that follows a backslash.
fn unescaped(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|&(at, it)| !(it == '"' && text[..at].ends_with('\\')))
}

fn limits(mut options: &str) -> Result<Limits, LineFault> {
    let mut limits = Limits::default();
    while !options.is_empty() {
        let (name, rest) = options.split_at(options.find(['=', ',']).unwrap_or(options.len()));
        options = rest;
        let mut value = || take_value(&mut options).ok_or_else(|| LineFault::Unquoted(name.into()));
        let is_repeated = match name.to_ascii_lowercase().as_str() {
            "namespaces" => limits.namespaces.replace(value()?).is_some(),
            "valid-after" => limits.valid_after.replace(bound(value()?)?).is_some(),
            "valid-before" => limits.valid_before.replace(bound(value()?)?).is_some(),
            "" => false,
            // Among them is `cert-authority`, whose key may certify signers and is not one itself.
            _ => return Err(LineFault::UnknownOption(name.into())),
        };
        if is_repeated {
            return Err(LineFault::Repeated(name.into()));
        }
        if !options.is_empty() {
            let next = options.strip_prefix(',').filter(|next| !next.is_empty());
            options = next.ok_or(LineFault::Syntax)?;
        }
    }
    match (&limits.valid_after, &limits.valid_before) {
        (Some(after), Some(before)) if before.time <= after.time => Err(LineFault::NeverValid),
        _ => Ok(limits),
    }
}

/// Takes `="value"` off the front of `options`.
fn take_value(options: &mut &str) -> Option<String> {
    let rest = options.strip_prefix("=\"")?;
    let (end, _) = unescaped(rest).find(|&(_, character)| character == '"')?;
    *options = &rest[end + 1..];
    Some(rest[..end].replace("\\\"", "\""))
}

fn bound(as_written: String) -> Result<Bound, LineFault> {
    match parse_time(&as_written) {
        Ok(time) => Ok(Bound { time, as_written }),
        Err(_) => Err(LineFault::Time(as_written)),
    }
}
