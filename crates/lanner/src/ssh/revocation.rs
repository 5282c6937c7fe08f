//! Lists of revoked keys, as git's `gpg.ssh.revocationFile` names them: public keys, one on each
//! line, or a binary key revocation list (OpenSSH's `PROTOCOL.krl`).
//!
//! Each entry takes trust away. So, unlike in a list of signers, one that might concern the key and
//! is not understood is an error.

use super::{Error, Fingerprint, Result, lines};
use crate::VerifyingKey;
use crate::keyfile::openssh::{self, take_string};

pub(super) const KRL_MAGIC: &[u8] = b"SSHKRL\n\0";

/// Follows the magic.
const KRL_FORMAT: [u8; 4] = 1u32.to_be_bytes();

/// Then come the list's own version, its date and its flags, which no reader needs.
const KRL_NUMBERS_LEN: usize = 3 * 8;

// The types of section.
const CERTIFICATES: u8 = 1;
const KEYS: u8 = 2;
const SHA256_FINGERPRINTS: u8 = 5;

/// Fails unless `list`, the contents of a file of revoked keys, is known not to name `key`.
///
/// # Errors
/// [`Error::RevokedKey`], or [`Error::RevocationList`] if the list cannot be understood.
pub fn check_not_revoked(list: &[u8], key: &VerifyingKey) -> Result<()> {
    let is_revoked = match list.strip_prefix(KRL_MAGIC) {
        Some(krl) if list.len() <= lines::MAX_LIST_LEN => krl_names(krl, key)?,
        _ => text_names(list, key)?,
    };
    if is_revoked { Err(Error::RevokedKey(Fingerprint::of(key)?)) } else { Ok(()) }
}

fn text_names(list: &[u8], key: &VerifyingKey) -> Result<bool> {
    for (_, line) in lines::numbered(&lines::text_of(list)?) {
        // A lone carriage return must not hide the key after it.
        for line in line.split('\r') {
            match lines::key_among_words(line) {
                Some(Ok(listed)) if listed == *key => return Ok(true),
                Some(Ok(_)) => {}
                Some(Err(_)) => return Err(Error::RevocationList("a Falcon key in it is damaged")),
                None if openssh::leading_type(line.as_bytes()).is_some() => {}
                None => return Err(Error::RevocationList("a line is not an SSH public key")),
            }
        }
    }
    Ok(false)
}

fn krl_names(krl: &[u8], key: &VerifyingKey) -> Result<bool> {
    let damaged = || Error::RevocationList("it is damaged");
    let rest = krl.strip_prefix(&KRL_FORMAT).ok_or(Error::RevocationList("its format is not 1"))?;
    let mut rest = rest.get(KRL_NUMBERS_LEN..).ok_or_else(damaged)?;
    for _reserved_and_comment in 0..2 {
        take_string(&mut rest).ok_or_else(damaged)?;
    }
    let (blob, fingerprint) = (openssh::encode_blob(key)?, Fingerprint::of(key)?);
    while let Some(&section_type) = rest.split_off_first() {
        let mut section = take_string(&mut rest).ok_or_else(damaged)?;
        let wanted = match section_type {
            CERTIFICATES => continue,
            KEYS => &blob[..],
            SHA256_FINGERPRINTS => &fingerprint.0,
            _ => return Err(Error::RevocationList("it has SHA-1 digests or unknown sections")),
        };
        while !section.is_empty() {
            if take_string(&mut section).ok_or_else(damaged)? == wanted {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
