//! Seed files: the bytes themselves, or hex or base64 text.

use alloc::vec::Vec;

use zeroize::Zeroizing;

use super::{Error, MAX_FILE_LEN, Result};
use crate::text::{self, Digits};

const SEED_LEN: usize = 32;

/// The seed in a file: binary, hex or base64. [`SigningKey::from_seed`](crate::SigningKey::from_seed)
/// checks its length.
///
/// 32 printable characters are refused with [`Error::SeedIsText`]. They are a passphrase or half of
/// a seed in hex, and a key made from either is easier to guess. Fewer than one random seed in 10^10
/// looks like that.
pub fn decode_seed(file: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
    if file.len() > MAX_FILE_LEN {
        return Err(Error::TooLarge);
    }
    let text = text::to_utf8(file);
    if file.len() == SEED_LEN {
        // Any bytes after a byte-order mark are UTF-16, but only ASCII halves in becoming UTF-8.
        let is_text = is_printable(file) || (text.len() < SEED_LEN / 2 && !text::is_binary(&text));
        return if is_text { Err(Error::SeedIsText) } else { Ok(Zeroizing::new(file.to_vec())) };
    }
    if text::is_binary(&text) {
        return Ok(Zeroizing::new(file.to_vec()));
    }
    let value = text::below_comments(&text);
    match text::from_digits(value) {
        _ if value.is_empty() => Err(Error::Empty),
        _ if value.len() == SEED_LEN => Err(Error::SeedIsText),
        // Without their spaces, words are base64 too.
        Some((Digits::Base64, _)) if has_words(value) => Err(Error::NoSeed),
        Some((_, seed)) => Ok(seed),
        None => Err(Error::NoSeed),
    }
}

/// Whether the bytes are a line of text in UTF-8, found without a branch on a seed's bytes.
fn is_printable(bytes: &[u8]) -> bool {
    // The first byte of a character tells how many continuation bytes follow it.
    let (mut is_utf8, mut before) = (true, [0; 3]);
    for &byte in bytes {
        let must_continue = (before[0] >= 0xc0) | (before[1] >= 0xe0) | (before[2] >= 0xf0);
        is_utf8 &= must_continue == (byte >> 6 == 0b10);
        before = [byte, before[0], before[1]];
    }
    is_utf8 & !text::is_binary(bytes) & (bytes[0] >= b' ')
}

fn has_words(text: &[u8]) -> bool {
    text.split(|byte| b"\r\n".contains(byte)).any(|line| line.trim_ascii().contains(&b' '))
}
