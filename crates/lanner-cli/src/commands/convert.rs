//! `lanner convert`

use std::path::{Path, PathBuf};

use lanner::keyfile::{self, Encoding, Format, Identity, Kind};
use lanner::{Form, forms};
use zeroize::Zeroizing;

use crate::failure::{At, Result, fail};
use crate::options::{self, EncodingName, LayoutName, RawScheme};
use crate::output::Output;
use crate::password::{PasswordFile, Source};
use crate::{input, keys};

#[derive(clap::Args)]
pub struct Convert {
    /// A key, a certificate or a signature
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
    /// Encrypt a private key under a new password, from LANNER_NEW_PASSWORD or a prompt
    #[arg(long)]
    change_password: bool,
    /// Encrypt a private key under the first line of FILE
    #[arg(long, value_name = "FILE")]
    new_password_file: Option<PathBuf>,
    /// Write a private key unencrypted
    #[arg(long, conflicts_with_all = ["change_password", "new_password_file"])]
    no_password: bool,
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
    pub fn run(self) -> Result<()> {
        let path = &self.file;
        let passwords = (self.password.password_file.iter()).chain(&self.new_password_file);
        input::stdin_at_most_once(passwords.chain([path]))?;
        let file = input::read_small(path)?;
        let identity = keyfile::identify(&file).at(path)?;
        self.check_options(identity).at(path)?;
        let output = self.output(identity.kind)?;
        let encoding = self.encoding(identity);
        let converted = match identity.kind {
            Kind::PrivateKey => self.private_key(&file, encoding)?,
            Kind::PublicKey | Kind::Certificate => {
                let key = keyfile::decode_verifying_key(&file, self.raw.scheme).at(path)?;
                keyfile::encode_verifying_key(&key, encoding)?.into()
            }
            Kind::Signature => self.signature(&file, encoding).at(path)?.into(),
        };
        output.write(&converted)
    }

    fn wants_new_password(&self) -> bool {
        self.change_password || self.new_password_file.is_some()
    }

    fn check_options(&self, Identity { kind, bundled, .. }: Identity) -> Result<()> {
        if kind != Kind::PrivateKey && (self.layout.is_some() || self.wants_new_password()) {
            fail!("this is a {kind}; only a private key has a layout and a password");
        }
        if kind != Kind::Signature && self.form.is_some() {
            fail!("this is a {kind}; only a signature has a form");
        }
        let onto_itself = |output: &PathBuf| input::same_file(output, &self.file);
        let replaced = self.in_place || self.output.as_ref().is_some_and(onto_itself);
        if replaced && (bundled || kind == Kind::Certificate) {
            fail!("the file holds more than the result would; write to another with -o");
        }
        Ok(())
    }

    fn output(&self, kind: Kind) -> Result<Output<'_>> {
        let path = match &self.output {
            Some(path) => path,
            None if self.in_place && !input::is_dash(&self.file) => &self.file,
            None if kind != Kind::PrivateKey => Path::new("-"),
            None => fail!("say where the private key goes: -o FILE, or --in-place"),
        };
        Output::new(path, kind, self.force || self.in_place)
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
    fn private_key(&self, file: &[u8], encoding: Encoding) -> Result<Zeroizing<Vec<u8>>> {
        let old = keys::unlock(&self.file, file, self.raw.scheme, &self.password)?;
        let layout = (self.layout.map(Into::into))
            .or(old.layout.filter(|_| self.in_place))
            .unwrap_or_default();
        let password = match self.wants_new_password() {
            true => Some(Source::second(self.new_password_file.as_deref()).fresh()?),
            false => old.password.filter(|_| !self.no_password),
        };
        let format = Format { layout, encoding };
        Ok(match password {
            Some(password) => keyfile::encrypt_signing_key(&old.key, format, &password)?,
            None => keyfile::encode_signing_key(&old.key, format)?,
        })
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
