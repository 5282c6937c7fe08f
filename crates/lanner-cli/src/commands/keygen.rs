//! `lanner keygen`

use std::path::{self, PathBuf};

use lanner::keyfile::{self, Encoding, Fingerprint, Format, Kind, Layout};
use lanner::{Family, Scheme, SigningKey, algorand};

use crate::console::Console;
use crate::failure::{At, Result, fail};
use crate::mnemonic::Mnemonic;
use crate::options;
use crate::output::{self, Output};
use crate::password::{PasswordFile, protection};
use crate::{input, keys, paths};

#[derive(clap::Args)]
pub struct Keygen {
    /// Write NAME.key and NAME.pub
    #[arg(short, long, value_name = "NAME")]
    output: PathBuf,
    /// The signature scheme [default: falcon-512, or Algorand's for a mnemonic]
    #[arg(long, value_parser = options::scheme(), ignore_case = true)]
    scheme: Option<Scheme>,
    /// How many times each token of an online scheme signs, 1 to 8
    #[arg(long, value_name = "Q")]
    uses: Option<u8>,
    /// Derive the key from the 32 secret bytes in FILE: binary, hex or base64
    #[arg(long, value_name = "FILE")]
    seed_file: Option<PathBuf>,
    #[command(flatten)]
    mnemonic: Mnemonic,
    /// The private key's layout
    #[arg(long, value_parser = options::layout(), ignore_case = true, default_value_t)]
    layout: Layout,
    #[command(flatten)]
    password: PasswordFile,
    /// Leave the private key unencrypted
    #[arg(long, conflicts_with = "password_file")]
    no_password: bool,
    /// Replace the files if they exist. The old key is lost
    #[arg(long)]
    force: bool,
}

impl Keygen {
    pub fn run(self, console: &Console) -> Result<()> {
        let is_restoring = self.mnemonic.is_wanted()?;
        let secrets = self.seed_file.iter().chain(&self.mnemonic.mnemonic_file);
        input::stdin_at_most_once(secrets.chain(&self.password.password_file))?;
        let name = &self.output;
        if paths::is_dash(name) || name.to_string_lossy().ends_with(path::is_separator) {
            fail!("-o takes a name to add .key and .pub to, such as keys/alice");
        }
        let [private_path, public_path] = [".key", ".pub"].map(|end| paths::with_suffix(name, end));
        let private = Output::new(&private_path, Kind::PrivateKey, self.force)?;
        let public = Output::new(&public_path, Kind::PublicKey, self.force)?;

        let key = if is_restoring { self.restore()? } else { self.generate()? };
        let public_key = key.verifying_key();
        let private_file = self.encode(&key)?;
        let public_file = keyfile::encode_verifying_key(public_key, Encoding::Pem)?;
        // The private key goes first, since the public one can be made from it.
        output::write_together([(private, &private_file), (public, &public_file)])?;

        if key.scheme().family() == Family::Online {
            console.note(keys::HEURISTIC);
        }
        let [private_path, public_path] = [&private_path, &public_path].map(|path| path.display());
        let mut facts = keys::describe(public_key);
        facts["private_key"] = private_path.to_string().into();
        facts["public_key"] = public_path.to_string().into();
        facts["encrypted"] = (!self.no_password).into();
        let (scheme, fingerprint) = (key.scheme(), Fingerprint::of(public_key));
        let protection = protection(!self.no_password);
        let mut text = format!(
            "{private_path}, {public_path}: {scheme}, {protection}, fingerprint {fingerprint}"
        );
        if let Some(address) = facts["address"].as_str() {
            text += &format!(", address {address}");
        }
        console.success(text, facts)
    }

    fn restore(&self) -> Result<SigningKey> {
        match self.scheme {
            None | Some(algorand::SCHEME) => self.mnemonic.key(),
            Some(other) => fail!("a mnemonic gives a key of {}, not {other}", algorand::SCHEME),
        }
    }

    fn generate(&self) -> Result<SigningKey> {
        let spec = self.scheme.unwrap_or_default().with_uses(self.uses.unwrap_or(1))?;
        match &self.seed_file {
            Some(path) => {
                let seed = keyfile::decode_seed(&input::read_small(path)?).at(path)?;
                // Algorand's derivation takes any seed, even one that is easy to guess.
                if seed.len() < 32 {
                    return Err(lanner::Error::SeedLength(seed.len())).at(path);
                }
                SigningKey::from_seed(spec, &seed).at(path)
            }
            None => Ok(SigningKey::generate(spec)?),
        }
    }

    fn encode(&self, key: &SigningKey) -> Result<zeroize::Zeroizing<Vec<u8>>> {
        let format = Format { layout: self.layout, encoding: Encoding::Pem };
        Ok(match self.no_password {
            true => keyfile::encode_signing_key(key, format)?,
            false => keyfile::encrypt_signing_key(key, format, &self.password.source().fresh()?)?,
        })
    }
}
