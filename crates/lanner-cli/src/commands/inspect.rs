//! `lanner inspect`

use std::path::{Path, PathBuf};

use lanner::keyfile::{self, Identity, Kind};
use serde_json::{Value, json};

use crate::console::Console;
use crate::failure::{At, Result, Status, fail};
use crate::options::{EncodingName, LayoutName, RawScheme, name_of};
use crate::password::PasswordFile;
use crate::pool::Pool;
use crate::{input, keys, pool_file};

#[derive(clap::Args)]
pub struct Inspect {
    /// Keys, certificates, signatures or token pools
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    raw: RawScheme,
    #[command(flatten)]
    password: PasswordFile,
}

impl Inspect {
    pub fn run(self, console: &Console) -> Result<()> {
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
        let identity = keyfile::identify(&file).at(path)?;
        let mut facts = match identity.kind {
            Kind::PrivateKey => self.describe_private(path, &file, identity)?,
            Kind::PublicKey | Kind::Certificate => {
                keys::describe(&keyfile::decode_verifying_key(&file, self.raw.scheme).at(path)?)
            }
            Kind::Signature => self.describe_signature(&file).at(path)?,
        };
        facts["kind"] = identity.kind.to_string().into();
        facts["encoding"] = name_of::<EncodingName, _>(identity.encoding).into();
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
            facts["layout"] = name_of::<LayoutName, _>(layout).into();
        }
        Ok(facts)
    }

    /// A signature does not name its scheme, so every scheme that it fits is listed.
    fn describe_signature(&self, file: &[u8]) -> Result<Value> {
        let signature = keyfile::decode_signature(file)?;
        let fitting: Vec<_> = keyfile::signature_schemes(&signature)
            .filter(|&(scheme, _)| self.raw.scheme.is_none_or(|named| named == scheme))
            .collect();
        let Some(&(_, form)) = fitting.first() else {
            fail!("the signature is malformed, or of another scheme than the one named");
        };
        Ok(json!({
            "schemes": fitting.iter().map(|(scheme, _)| scheme.name()).collect::<Vec<_>>(),
            "form": form.name(),
            "bytes": signature.len(),
        }))
    }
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
        console.line(format_args!("  {label:16}{}", plain(value)))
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
