//! `lanner pubkey`

use std::path::PathBuf;

use lanner::keyfile::{self, Encoding, Kind};

use crate::failure::{At, Result};
use crate::options::{self, RawScheme};
use crate::output::Output;
use crate::password::PasswordFile;
use crate::{input, keys};

#[derive(clap::Args)]
pub struct Pubkey {
    /// A private key, a public key, a certificate or a request
    #[arg(short, long, value_name = "NAME.key", required_unless_present = "file")]
    key: Option<PathBuf>,
    /// The same as --key
    #[arg(conflicts_with = "key")]
    file: Option<PathBuf>,
    /// Where the public key goes
    #[arg(short, long, value_name = "NAME.pub", default_value = "-")]
    output: PathBuf,
    /// The public key's wrapping
    #[arg(long, value_parser = options::encoding(), ignore_case = true, default_value_t)]
    encoding: Encoding,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    raw: RawScheme,
    #[command(flatten)]
    password: PasswordFile,
}

impl Pubkey {
    pub fn run(self) -> Result<()> {
        let path = &self.key.or(self.file).expect("clap requires one of them");
        input::stdin_at_most_once(self.password.password_file.iter().chain([path]))?;
        let output = Output::new(&self.output, Kind::PublicKey, self.force)?;
        let file = input::read_small(path)?;
        let (scheme, encoding) = (self.raw.scheme, self.encoding);
        let public = if keyfile::identify(&file).at(path)?.kind == Kind::PrivateKey {
            let private = keys::unlock(path, &file, scheme, &self.password)?.key;
            keyfile::encode_verifying_key(private.verifying_key(), encoding)
        } else {
            let key = keyfile::decode_verifying_key(&file, scheme).at(path)?;
            keyfile::encode_verifying_key(&key, encoding)
        };
        self.password.refuse_unused(path)?;
        output.write(&public?)
    }
}
