//! Loads keys and signatures for the commands, and says what they are.

use std::path::Path;

use lanner::keyfile::{self, Fingerprint, Layout};
use lanner::repair::Repaired;
use lanner::{Family, Scheme, SigningKey, VerifyingKey};
use serde_json::{Value, json};

use crate::failure::{At, Failure, Result};
use crate::input;
use crate::password::{Password, PasswordFile, suspect_spaces};

pub const HEURISTIC: &str = "the security of few-time tokens is heuristic: it has no proof";

/// A private key, with how it was stored.
pub struct Unlocked {
    pub key: SigningKey,
    pub layout: Option<Layout>,
    /// The password, if the file was encrypted.
    pub password: Option<Password>,
}

pub fn load_private(path: &Path, scheme: Option<Scheme>, from: &PasswordFile) -> Result<Unlocked> {
    unlock(path, &input::read_small(path)?, scheme, from)
}

/// Decodes the private key in `file`, and fetches a password only if it needs one.
pub fn unlock(
    path: &Path,
    file: &[u8],
    scheme: Option<Scheme>,
    from: &PasswordFile,
) -> Result<Unlocked> {
    let mut password = None;
    let mut decoded = keyfile::decode_signing_key_and_layout(file, scheme, None);
    if let Err(keyfile::Error::PasswordNeeded) = decoded {
        let password = password.insert(from.source().existing(path)?);
        decoded = keyfile::decode_signing_key_and_layout(file, scheme, Some(password));
    }
    let (key, layout) = decoded.at(path).map_err(|it| suspect_spaces(it, password.as_ref()))?;
    Ok(Unlocked { key, layout, password })
}

/// The signature in bytes of any shape. Nothing is verified, so a fault is an error and no verdict.
pub fn find_signature(bytes: &[u8], scheme: Option<Scheme>) -> Result<(Scheme, Repaired<'_>)> {
    keyfile::repair_signature(bytes, scheme).map_err(Failure::new)
}

/// The facts that name a key, none of them secret.
pub fn describe(key: &VerifyingKey) -> Value {
    let mut facts = json!({
        "scheme": key.scheme().name(),
        "fingerprint": Fingerprint::of(key).to_string(),
    });
    let identifier = keyfile::identifier_of(key);
    if identifier != keyfile::identifier(key.scheme()) {
        facts["identifier"] = identifier.to_string().into();
    }
    if key.scheme().family() == Family::Online {
        facts["uses_per_token"] = key.uses().into();
        facts["security"] = "heuristic".into();
    }
    if let Ok(address) = lanner::algorand::address(key) {
        facts["address"] = address.to_string().into();
        facts["address_salt"] = address.salt().into();
    }
    facts
}
