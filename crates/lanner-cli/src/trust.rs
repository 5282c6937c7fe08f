//! Whom `verify` trusts, and how it says who signed.

use std::path::PathBuf;
use std::time::SystemTime;

use lanner::keyfile::{self, Fingerprint};
use lanner::ssh::{self, AllowedSigners, Demand, Identity};
use lanner::{Scheme, VerifyingKey};
use serde_json::Value;

use crate::failure::{At, Result};
use crate::{input, keys, paths};

#[derive(clap::Args)]
pub struct Trust {
    /// A public key, or a certificate that holds it. Repeat it to trust several
    #[arg(short, long, value_name = "NAME.pub", required_unless_present = "signers")]
    pub public_key: Vec<PathBuf>,
    /// Trust the keys in an allowed-signers file, as ssh-keygen(1) defines it
    #[arg(long, value_name = "FILE", requires = "purpose", conflicts_with_all = ["public_key", "scheme"])]
    pub signers: Option<PathBuf>,
    /// Accept only this one of the signers
    #[arg(short = 'I', long, conflicts_with = "public_key")]
    principal: Option<String>,
    /// When the signer's key must be valid: YYYYMMDD[HHMM[SS]][Z] [default: now]
    #[arg(long, value_name = "TIME", value_parser = ssh::parse_time, conflicts_with = "public_key")]
    verify_time: Option<SystemTime>,
}

impl Trust {
    /// The trusted keys. One that is given by itself goes by the name of its file.
    pub fn load(&self, scheme: Option<Scheme>) -> Result<AllowedSigners> {
        let mut signers = match &self.signers {
            Some(path) if paths::is_dash(path) => {
                AllowedSigners::decode(&input::read_small(path)?).at(path)?
            }
            Some(path) => AllowedSigners::load(path).at(path)?,
            None => AllowedSigners::default(),
        };
        for path in &self.public_key {
            let key = keyfile::decode_verifying_key(&input::read_small(path)?, scheme).at(path)?;
            signers.allow(path.to_string_lossy(), key);
        }
        Ok(signers)
    }

    pub fn demand<'a>(&'a self, namespace: &'a str) -> Demand<'a> {
        let time = self.verify_time.unwrap_or_else(SystemTime::now);
        Demand { namespace, principal: self.principal.as_deref(), time }
    }
}

/// Adds who signed to `facts`, and says it in words.
pub fn describe(signer: &Identity, facts: &mut Value) -> String {
    if let (Some(facts), Value::Object(key)) = (facts.as_object_mut(), keys::describe(signer.key)) {
        facts.extend(key);
    }
    name_as_ssh_does(signer.key, facts);
    facts["principals"] = signer.principals.clone().into();
    let (names, key) = (signer.principals.join(","), signer.key);
    format!("signed by {names} ({} key {})", key.scheme(), Fingerprint::of(key))
}

/// Adds the fingerprint that git shows, if the key has one.
pub fn name_as_ssh_does(key: &VerifyingKey, facts: &mut Value) {
    if let Ok(fingerprint) = ssh::Fingerprint::of(key) {
        facts["ssh_fingerprint"] = fingerprint.to_string().into();
    }
}
