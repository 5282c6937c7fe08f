//! PEM as people have it: the lax grammar of RFC 7468, anywhere in a file.
//!
//! The strict reader behind `der` refuses blank lines and trailing spaces, and lax readers
//! neither wipe nor decode in constant time. So the framing is found here and `base64ct` decodes.
//! The scans branch only on whether a byte is a dash or white space, which no base64 digit is.

use alloc::{string::String, vec::Vec};

use base64ct::{Base64, Encoding as _};
use pkcs8::der::pem::{self, LineEnding};
use zeroize::Zeroizing;

use super::{Error, Result};
use crate::text;

pub(super) const SIGNATURE_LABEL: &str = "LANNER SIGNATURE";

const BEGIN: &[u8] = b"-----BEGIN ";
const END: &[u8] = b"-----END ";
const DASHES: &[u8] = b"-----";

/// No real label is longer, so a longer one is a BEGIN line that lost its closing dashes.
const MAX_LABEL_LEN: usize = 48;

pub(super) struct Block<'a> {
    pub(super) label: &'a str,
    body: &'a [u8],
}

impl Block<'_> {
    pub(super) fn decode(&self) -> Result<Zeroizing<Vec<u8>>> {
        let mut buffer = text::kept(self.body, |byte| byte > b' ');
        let decoded = Base64::decode_in_place(&mut buffer);
        let len = (decoded.map_err(|_| Error::Pem("its text is not base64"))?).len();
        buffer.truncate(len);
        Ok(buffer)
    }
}

/// The file's blocks, in order. Whatever lies around them is ignored.
pub(super) fn blocks(mut file: &[u8]) -> Result<Vec<Block<'_>>> {
    let mut blocks = Vec::new();
    while let Some((_, rest)) = split_at_first(file, BEGIN) {
        let (label, rest) = split_at_first(rest, DASHES)
            .filter(|(label, _)| label.len() <= MAX_LABEL_LEN)
            .and_then(|(label, rest)| Some((str::from_utf8(label).ok()?, rest)))
            .ok_or(Error::Pem("its BEGIN line does not end in five dashes"))?;
        let (body, rest) = split_at_first(rest, END).ok_or(Error::Pem("it has no END line"))?;
        file = (rest.strip_prefix(label.as_bytes()))
            .ok_or(Error::Pem("its END line does not match its BEGIN line"))?;
        blocks.push(Block { label, body });
    }
    Ok(blocks)
}

pub(super) fn encode(label: &str, bytes: &[u8]) -> Result<String> {
    pem::encode_string(label, LineEnding::LF, bytes).map_err(|error| Error::Der(error.into()))
}

pub(super) fn contains(text: &[u8], needle: &[u8]) -> bool {
    split_at_first(text, needle).is_some()
}

fn split_at_first<'a>(text: &'a [u8], needle: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at =
        (text.windows(needle.len())).position(|here| here[0] == needle[0] && here == needle)?;
    Some((&text[..at], &text[at + needle.len()..]))
}
