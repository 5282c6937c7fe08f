//! `lanner convert`

use std::path::{Path, PathBuf};

use lanner::keyfile::{self, Encoding, Format, Identity, Kind};
use lanner::{Form, forms};
use serde_json::json;

use crate::console::Console;
use crate::failure::{At, Result, fail};
use crate::options::{self, EncodingName, LayoutName, RawScheme};
use crate::output::Output;
use crate::password::{NewPassword, PasswordFile, protection};
use crate::pool::Pool;
use crate::{input, keys, paths, pool_file};

#[derive(clap::Args)]
pub struct Convert {
    /// A key, a certificate, a signature or a token pool
    file: PathBuf,
    /// Where the result goes [default: standard output, except for a private key]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace FILE atomically, keeping whatever is not asked to change
    #[arg(short, long, conflicts_with = "output")]
    in_place: bool,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    /// The wrapping [default: pem for a key, raw for a signature]
    #[arg(long)]
    encoding: Option<EncodingName>,
    /// A private key's layout [default: oqs]
    #[arg(long)]
    layout: Option<LayoutName>,
    /// Encrypt a private key or a pool under a new password, from LANNER_NEW_PASSWORD or a prompt
    #[arg(long, conflicts_with = "no_password")]
    change_password: bool,
    #[command(flatten)]
    new: NewPassword,
    /// A signature's form [default: unchanged]
    #[arg(long, value_parser = options::form(&Form::ALL))]
    form: Option<Form>,
    /// Write a signature as text; the same as --encoding pem
    #[arg(short, long, conflicts_with = "encoding")]
    armor: bool,
    #[command(flatten)]
    raw: RawScheme,
    #[command(flatten)]
    password: PasswordFile,
}

impl Convert {
    pub fn run(self, console: &Console) -> Result<()> {
        let path = &self.file;
        let passwords = (self.password.password_file.iter()).chain(&self.new.new_password_file);
        input::stdin_at_most_once(passwords.chain([path]))?;
        if pool_file::is_pool(path) {
            return self.pool(console);
        }
        let file = input::read_small(path)?;
        let identity = keyfile::identify(&file).at(path)?;
        self.check_options(identity).at(path)?;
        let output = self.output(identity.kind)?;
        let encoding = self.encoding(identity);
        let converted = match identity.kind {
            Kind::PrivateKey => return self.private_key(&file, encoding, output, console),
            Kind::PublicKey | Kind::Certificate => {
                let key = keyfile::decode_verifying_key(&file, self.raw.scheme).at(path)?;
                keyfile::encode_verifying_key(&key, encoding)?
            }
            Kind::Signature => self.signature(&file, encoding).at(path)?,
        };
        output.write(&converted)
    }

    fn wants_new_password(&self) -> bool {
        self.change_password || self.new.new_password_file.is_some()
    }

    fn check_options(&self, Identity { kind, bundled, .. }: Identity) -> Result<()> {
        let names_password = self.wants_new_password() || self.password.password_file.is_some();
        if kind != Kind::PrivateKey && (self.layout.is_some() || names_password) {
            fail!("this is a {kind}; only a private key has a layout and a password");
        }
        if kind != Kind::Signature && self.form.is_some() {
            fail!("this is a {kind}; only a signature has a form");
        }
        if (self.in_place || self.is_onto_itself()) && (bundled || kind == Kind::Certificate) {
            fail!("the file holds more than the result would; write to another with -o");
        }
        Ok(())
    }

    fn is_onto_itself(&self) -> bool {
        (self.output.as_ref())
            .is_some_and(|it| !paths::is_stdout(it) && paths::same_file(it, &self.file))
    }

    fn output(&self, kind: Kind) -> Result<Output<'_>> {
        let path = match &self.output {
            Some(path) if self.force && self.is_onto_itself() => {
                return Output::in_place(path, kind);
            }
            Some(path) => path,
            None if self.in_place && !paths::is_stdin(&self.file) => {
                return Output::in_place(&self.file, kind);
            }
            None if kind != Kind::PrivateKey => Path::new("-"),
            None => fail!("say where the private key goes: -o FILE, or --in-place"),
        };
        Output::new(path, kind, self.force)
    }

    fn encoding(&self, identity: Identity) -> Encoding {
        match self.encoding {
            Some(encoding) => encoding.into(),
            None if self.armor => Encoding::Pem,
            None if self.in_place => identity.encoding,
            None if identity.kind == Kind::Signature => Encoding::Raw,
            None => Encoding::Pem,
        }
    }

    /// The key keeps its password, or its lack of one, unless asked otherwise.
    fn private_key(
        &self,
        file: &[u8],
        encoding: Encoding,
        output: Output,
        console: &Console,
    ) -> Result<()> {
        let old = keys::unlock(&self.file, file, self.raw.scheme, &self.password)?;
        self.password.refuse_unused(&self.file)?;
        let layout = (self.layout.map(Into::into))
            .or(old.layout.filter(|_| self.in_place))
            .unwrap_or_default();
        let password = self.new.choose(self.change_password, old.password)?;
        let format = Format { layout, encoding };
        let converted = match &password {
            Some(password) => keyfile::encrypt_signing_key(&old.key, format, password)?,
            None => keyfile::encode_signing_key(&old.key, format)?,
        };
        let (path, is_stdout) = (output.path(), output.is_stdout());
        output.write(&converted)?;
        if is_stdout {
            console.aside(&format!("the private key is {}", protection(password.is_some())));
            return Ok(());
        }
        report_secret(console, path, "private key", password.is_some())
    }

    /// A pool changes where it is, under its lock, since a copy would repeat its tokens.
    fn pool(&self, console: &Console) -> Result<()> {
        let path = &self.file;
        let reshapes =
            self.encoding.is_some() || self.layout.is_some() || self.form.is_some() || self.armor;
        if reshapes || !self.in_place || !(self.wants_new_password() || self.new.no_password) {
            fail!(
                "{}: only the password of a token pool can change; give --in-place, \
                 and --change-password, --new-password-file or --no-password",
                path.display()
            );
        }
        let mut pool = Pool::open(path)?.unlock(|| self.password.source().existing(path))?;
        self.password.refuse_unused(path)?;
        let password = self.new.choose(self.change_password, None)?;
        pool.change_password(password.as_ref())?;
        report_secret(console, path, "token pool", password.is_some())
    }

    fn signature(&self, file: &[u8], encoding: Encoding) -> Result<Vec<u8>> {
        let signature = keyfile::decode_signature(file)?;
        let first_fit = || Some(keyfile::signature_schemes(&signature).next()?.0);
        let Some(scheme) = self.raw.scheme.or_else(first_fit) else {
            fail!("the signature is malformed");
        };
        let form = match self.form {
            Some(form) => form,
            None => forms::detect(scheme, &signature)?,
        };
        let signature = forms::convert(scheme, &signature, form)?;
        match encoding {
            Encoding::Pem => Ok(keyfile::armor_signature(&signature)?.into_bytes()),
            Encoding::Raw => Ok(signature),
            Encoding::Der => fail!("a signature has no DER encoding; choose raw or pem"),
        }
    }
}

fn report_secret(console: &Console, path: &Path, kind: &str, is_encrypted: bool) -> Result<()> {
    let name = path.display().to_string();
    let text = format!("{name}: {kind}, {}", protection(is_encrypted));
    console.success(text, json!({"file": name, "kind": kind, "encrypted": is_encrypted}))
}
