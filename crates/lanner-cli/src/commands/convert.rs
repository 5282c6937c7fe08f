//! `lanner convert`

use std::path::{Path, PathBuf};

use lanner::keyfile::{self, Encoding, Format, Identity, Kind, Layout};
use lanner::repair::Origin;
use lanner::{Form, Scheme, SigningKey, VerifyingKey, algorand, forms};
use serde_json::json;
use zeroize::Zeroizing;

use crate::console::Console;
use crate::failure::{At, Result, fail};
use crate::options::{self, RawScheme};
use crate::output::Output;
use crate::password::{NewPassword, PasswordFile, protection};
use crate::pool::Pool;
use crate::{input, keys, paths, pool_file};

#[derive(clap::Args)]
pub struct Convert {
    /// A key, a certificate, a signature, a NIST signed message or a token pool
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
    #[arg(long, value_parser = options::encoding(), ignore_case = true)]
    encoding: Option<Encoding>,
    /// A private key's layout [default: oqs]
    #[arg(long, value_parser = options::layout(), ignore_case = true)]
    layout: Option<Layout>,
    /// Give a key its scheme's current object identifier [default: it keeps its own]
    #[arg(long)]
    current_identifier: bool,
    /// Encrypt a private key or a pool under a new password, from LANNER_NEW_PASSWORD or a prompt
    #[arg(long, conflicts_with = "no_password")]
    change_password: bool,
    #[command(flatten)]
    new: NewPassword,
    /// A signature's form [default: unchanged]
    #[arg(long, value_parser = options::form(&Form::ALL))]
    form: Option<Form>,
    /// Where the message of a signed message goes
    #[arg(long, value_name = "FILE")]
    message_output: Option<PathBuf>,
    /// Rewrite a signature of algorand-falcon-1024 as one of falcon-1024, or back
    #[arg(long, value_name = "SCHEME", value_parser = options::scheme(), ignore_case = true)]
    to_scheme: Option<Scheme>,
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
        match identity.kind {
            Kind::PrivateKey => self.private_key(&file, identity, output, console),
            Kind::PublicKey | Kind::Certificate | Kind::Request => {
                self.public_key(&file, identity, output)
            }
            Kind::Signature => self.signature(&file, identity, output, console),
        }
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
        if kind != Kind::Signature && self.to_scheme.is_some() {
            fail!("this is a {kind}; only a signature can change its scheme");
        }
        if kind != Kind::Signature && self.message_output.is_some() {
            fail!("this is a {kind}; only a signed message has a message");
        }
        if kind == Kind::Signature && self.current_identifier {
            fail!("this is a {kind}; only a key has an identifier");
        }
        if self.replaces_input() && (bundled || kind.is_certificate()) {
            fail!("the file holds more than the result would; write to another with -o");
        }
        Ok(())
    }

    fn replaces_input(&self) -> bool {
        self.in_place || self.is_onto_itself()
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
            Some(encoding) => encoding,
            None if self.armor => Encoding::Pem,
            None if self.in_place => identity.encoding,
            None if identity.kind == Kind::Signature => Encoding::Raw,
            None => Encoding::Pem,
        }
    }

    /// A file in hex or base64 that changes in place stays so.
    fn spelled(&self, identity: Identity, converted: Zeroizing<Vec<u8>>) -> Zeroizing<Vec<u8>> {
        match identity.digits {
            Some(digits) if self.in_place && self.encoding.is_none() && !self.armor => {
                digits.encode(&converted)
            }
            _ => converted,
        }
    }

    fn public_key(&self, file: &[u8], identity: Identity, output: Output) -> Result<()> {
        let mut key = keyfile::decode_verifying_key(file, self.raw.scheme).at(&self.file)?;
        if self.current_identifier {
            key = VerifyingKey::from_bytes(key.scheme(), key.as_bytes())?;
        }
        let converted = keyfile::encode_verifying_key(&key, self.encoding(identity))?;
        output.write(&self.spelled(identity, converted.into()))
    }

    /// The key keeps its password, or its lack of one, unless asked otherwise.
    fn private_key(
        &self,
        file: &[u8],
        identity: Identity,
        output: Output,
        console: &Console,
    ) -> Result<()> {
        let mut old = keys::unlock(&self.file, file, self.raw.scheme, &self.password)?;
        self.password.refuse_unused(&self.file)?;
        if self.current_identifier {
            old.key = SigningKey::from_bytes(old.key.scheme(), old.key.as_bytes())?;
        }
        let layout = self.layout.or(old.layout.filter(|_| self.in_place)).unwrap_or_default();
        let format = Format { layout, encoding: self.encoding(identity) };
        // A raw key cannot be encrypted, so a password in the environment is not meant for it.
        let is_plain_raw = format.encoding == Encoding::Raw
            && old.password.is_none()
            && !self.change_password
            && !self.new.names_a_file();
        let password = if is_plain_raw {
            None
        } else {
            self.new.choose(self.change_password, old.password)?
        };
        let converted = match &password {
            Some(password) => keyfile::encrypt_signing_key(&old.key, format, password)?,
            None => keyfile::encode_signing_key(&old.key, format)?,
        };
        let (path, is_stdout) = (output.path(), output.is_stdout());
        output.write(&self.spelled(identity, converted))?;
        if is_stdout {
            console.aside(&format!("the private key is {}", protection(password.is_some())));
            return Ok(());
        }
        report_secret(console, path, "private key", password.is_some())
    }

    /// A pool changes where it is, under its lock, since a copy would repeat its tokens.
    fn pool(&self, console: &Console) -> Result<()> {
        let path = &self.file;
        let reshapes = self.encoding.is_some()
            || self.layout.is_some()
            || self.form.is_some()
            || self.armor
            || self.to_scheme.is_some()
            || self.current_identifier
            || self.message_output.is_some();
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

    /// The signature in the scheme and the form that were asked for.
    fn reshaped(&self, scheme: Scheme, signature: &[u8]) -> Result<Vec<u8>> {
        let new = self.to_scheme.unwrap_or(scheme);
        let signature = match (scheme, new) {
            (algorand::SCHEME, Scheme::Falcon1024) => algorand::to_falcon(signature)?,
            (Scheme::Falcon1024, algorand::SCHEME) => algorand::from_falcon(signature)?,
            _ if new == scheme => signature.to_vec(),
            _ => fail!("a signature of {scheme} cannot become one of {new}"),
        };
        Ok(match self.form {
            Some(form) => forms::convert(new, &signature, form)?,
            None => signature,
        })
    }

    fn signature(
        &self,
        file: &[u8],
        identity: Identity,
        output: Output,
        console: &Console,
    ) -> Result<()> {
        let path = &self.file;
        let bytes = keyfile::decode_signature(file).at(path)?;
        let (scheme, found) = keys::find_signature(&bytes, self.raw.scheme).at(path)?;
        let signature = self.reshaped(scheme, &found.signature).at(path)?;
        let converted = match self.encoding(identity) {
            Encoding::Pem => keyfile::armor_signature(&signature)?.into_bytes(),
            Encoding::Raw => signature,
            other => {
                fail!("{}: a signature has no {other} encoding; choose raw or pem", path.display())
            }
        };
        match &self.message_output {
            Some(to) => {
                // Zeros after a padded signature may be a message as well as padding.
                let message = match found.origin {
                    origin if origin.is_signed_message() => found.message,
                    _ => forms::from_nist(scheme, &bytes).map_or(&[][..], |(_, message)| message),
                };
                if message.is_empty() {
                    fail!("{}: the file holds no message", path.display());
                }
                self.message_output(to, &output)?.write(message)?;
            }
            None if self.replaces_input() && !found.message.is_empty() => fail!(
                "{}: the message in it would be lost; save that with --message-output FILE, \
                 or write to another file with -o",
                path.display()
            ),
            None => {}
        }
        output.write(&self.spelled(identity, converted.into()))?;
        if found.origin != Origin::Detached {
            console.aside(&format!(
                "the input is a {}; the result is a detached signature",
                found.origin
            ));
        }
        Ok(())
    }

    fn message_output<'a>(&self, path: &'a Path, signature: &Output) -> Result<Output<'a>> {
        // Like a public key, a message is no secret and replaces nothing unasked.
        let output = Output::new(path, Kind::PublicKey, self.force)?;
        let is_taken = |other: &Path| path == other || paths::same_file(path, other);
        let is_contested = match output.is_stdout() {
            true => signature.is_stdout(),
            false => is_taken(signature.path()) || is_taken(&self.file),
        };
        if is_contested {
            fail!("{}: the message needs a file of its own", path.display());
        }
        Ok(output)
    }
}

fn report_secret(console: &Console, path: &Path, kind: &str, is_encrypted: bool) -> Result<()> {
    let name = path.display().to_string();
    let text = format!("{name}: {kind}, {}", protection(is_encrypted));
    console.success(text, json!({"file": name, "kind": kind, "encrypted": is_encrypted}))
}
