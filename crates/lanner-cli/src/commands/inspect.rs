//! `lanner inspect`

use std::path::{Path, PathBuf};

use lanner::keyfile::{self, Encoding, Identity, Kind, Statement};
use lanner::repair::Origin;
use lanner::ssh;
use serde_json::{Value, json};
use x509_cert::{der::Decode, name::Name, time::Validity};

use crate::console::Console;
use crate::failure::{At, Failure, Result, Status};
use crate::options::RawScheme;
use crate::password::PasswordFile;
use crate::pool::Pool;
use crate::{input, keys, pool_file, trust, wildcards};

#[derive(clap::Args)]
pub struct Inspect {
    /// Keys, certificates, requests, signatures, signed messages or token pools
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    raw: RawScheme,
    #[command(flatten)]
    password: PasswordFile,
}

impl Inspect {
    pub fn run(mut self, console: &Console) -> Result<()> {
        wildcards::expand(&mut self.files)?;
        input::stdin_at_most_once(self.files.iter().chain(&self.password.password_file))?;
        for path in &self.files {
            let name = path.display().to_string();
            match self.describe(path) {
                Ok(facts) => print(console, name, facts)?,
                Err(failure) => console.failure(&failure, json!({"file": name}))?,
            }
        }
        match console.status() {
            Status::Ok => self.password.refuse_unused(&self.files[0]),
            _ => Ok(()),
        }
    }

    fn describe(&self, path: &Path) -> Result<Value> {
        if pool_file::is_pool(path) {
            let pool = Pool::open(path)?;
            // A pool's facts need no password, but one that is given is checked.
            return match self.password.password_file {
                Some(_) => pool.unlock(|| self.password.source().existing(path))?.describe(),
                None => pool.describe(),
            };
        }
        let file = input::read_small(path)?;
        let identity = match keyfile::identify(&file) {
            Err(keyfile::Error::PemLabel(label)) if label == "SSH SIGNATURE" => {
                return Ok(describe_ssh_signature(
                    &ssh::Signature::decode(&file).map_err(Failure::new).at(path)?,
                ));
            }
            identity => identity.at(path)?,
        };
        let mut facts = match identity.kind {
            Kind::PrivateKey => self.describe_private(path, &file, identity)?,
            Kind::PublicKey | Kind::Certificate | Kind::Request => {
                let key = keyfile::decode_verifying_key(&file, self.raw.scheme).at(path)?;
                let mut facts = keys::describe(&key);
                if identity.encoding == Encoding::Ssh {
                    trust::name_as_ssh_does(&key, &mut facts);
                }
                facts
            }
            Kind::Signature => self.describe_signature(&file).at(path)?,
        };
        facts["kind"] = identity.kind.to_string().into();
        facts["encoding"] = identity.encoding.name().into();
        if let Some(digits) = identity.digits {
            facts["text"] = digits.to_string().into();
        }
        if identity.kind.is_certificate() {
            add_statement(&mut facts, &keyfile::decode_statement(&file).at(path)?);
        }
        Ok(facts)
    }

    /// PKCS#8 encrypts even the scheme, so without a password there is little to tell.
    fn describe_private(&self, path: &Path, file: &[u8], identity: Identity) -> Result<Value> {
        if identity.encrypted && !self.password.source().is_available() {
            let note = "give the password to see the scheme and fingerprint";
            return Ok(json!({"encrypted": true, "note": note}));
        }
        let unlocked = keys::unlock(path, file, self.raw.scheme, &self.password)?;
        let mut facts = keys::describe(unlocked.key.verifying_key());
        facts["encrypted"] = identity.encrypted.into();
        if let Some(layout) = unlocked.layout {
            facts["layout"] = layout.name().into();
        }
        Ok(facts)
    }

    /// A signature does not name its scheme, so every scheme that it fits is listed.
    fn describe_signature(&self, file: &[u8]) -> Result<Value> {
        let bytes = keyfile::decode_signature(file)?;
        let (scheme, found) = keys::find_signature(&bytes, self.raw.scheme)?;
        let schemes = match (self.raw.scheme, found.origin) {
            (None, Origin::Detached) => {
                keyfile::signature_schemes(&bytes).map(|(it, _)| it.name()).collect()
            }
            _ => vec![scheme.name()],
        };
        let mut facts =
            json!({"schemes": schemes, "form": found.form.name(), "bytes": found.signature.len()});
        if found.origin != Origin::Detached {
            facts["shape"] = found.origin.to_string().into();
            facts["note"] = "`lanner convert` gives the signature that `verify` takes".into();
        }
        if found.origin.is_signed_message() {
            facts["message_bytes"] = found.message.len().into();
        }
        if let Ok(version) = lanner::algorand::salt_version(&found.signature) {
            facts["salt_version"] = version.into();
        }
        Ok(facts)
    }
}

fn describe_ssh_signature(signature: &ssh::Signature) -> Value {
    let mut facts = keys::describe(signature.claimed_key());
    trust::name_as_ssh_does(signature.claimed_key(), &mut facts);
    facts["kind"] = Kind::Signature.to_string().into();
    facts["encoding"] = Encoding::Ssh.name().into();
    facts["namespace"] = signature.namespace().into();
    facts["hash"] = signature.hash().name().into();
    facts["note"] = "this is what it claims; `lanner verify -n` checks it".into();
    facts
}

/// Adds a certificate's names and dates. One that cannot be read does not hide the key.
fn add_statement(facts: &mut Value, statement: &Statement) {
    const UNREADABLE: &str = "unreadable";
    let name = |der: &[u8]| Name::from_der(der).map_or(UNREADABLE.into(), |name| name.to_string());
    facts["subject"] = name(&statement.subject).into();
    if let Some(issuer) = &statement.issuer {
        facts["issuer"] = name(issuer).into();
    }
    if let Some(validity) = &statement.validity {
        let dates = <Validity>::from_der(validity).map(|it| [it.not_before, it.not_after]);
        for (index, label) in ["valid_from", "valid_until"].into_iter().enumerate() {
            facts[label] = dates.map_or(UNREADABLE.into(), |dates| dates[index].to_string()).into();
        }
    }
    facts["note"] = "Lanner checks neither its names, its dates nor its signature".into();
}

fn print(console: &Console, name: String, mut facts: Value) -> Result<()> {
    if console.json {
        facts["file"] = name.into();
        return console.success("", facts);
    }
    console.line(format_args!("{name}: {}", plain(&facts["kind"])))?;
    let facts = facts.as_object().into_iter().flatten();
    (facts.filter(|(label, _)| *label != "kind")).try_for_each(|(label, value)| {
        let label = label.replace('_', " ") + ":";
        console.line(format_args!("  {label:15} {}", plain(value)))
    })
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.into(),
        Value::Array(values) => values.iter().map(plain).collect::<Vec<_>>().join(" or "),
        other => other.to_string(),
    }
}
