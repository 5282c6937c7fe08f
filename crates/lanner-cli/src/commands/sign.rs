//! `lanner sign`

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use lanner::keyfile::{self, Kind};
use lanner::{Form, Signer, SigningKey};
use serde_json::json;

use crate::console::Console;
use crate::failure::{At, Result, fail};
use crate::options::{self, RawScheme};
use crate::output::Output;
use crate::parallel::Threads;
use crate::password::PasswordFile;
use crate::pool::{Pool, UnlockedPool};
use crate::{input, keys};

#[derive(clap::Args)]
pub struct Sign {
    /// The private key
    #[arg(short, long, value_name = "NAME.key", required_unless_present = "pool")]
    key: Option<PathBuf>,
    /// Sign with tokens from `lanner presign` instead of a key
    #[arg(long, conflicts_with_all = ["key", "scheme", "form"])]
    pool: Option<PathBuf>,
    /// The files to sign
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where one file's signature goes [default: FILE.sig, or standard output for -]
    #[arg(short, long, value_name = "SIG")]
    output: Option<PathBuf>,
    /// Write signatures as text
    #[arg(short, long)]
    armor: bool,
    /// The signature's form [default: compressed for Falcon, else padded]
    #[arg(long, value_parser = options::form(&Form::ALL))]
    form: Option<Form>,
    /// Let a signature replace a file that is no signature
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    raw: RawScheme,
    #[command(flatten)]
    password: PasswordFile,
    #[command(flatten)]
    threads: Threads,
}

enum Authority {
    Key(SigningKey),
    Pool(Box<UnlockedPool>),
}

impl Sign {
    pub fn run(self, console: &Console) -> Result<()> {
        let outputs: Vec<PathBuf> = self.files.iter().map(|file| self.output_of(file)).collect();
        let to_stdout = outputs.iter().any(|output| input::is_dash(output));
        self.check_usage(to_stdout && console.json)?;
        let authority = self.authority()?;
        let rewritten: HashSet<&PathBuf> = outputs.iter().collect();
        let mut seen = HashSet::new();

        console.expect(|| input::size_of(&self.files));
        self.threads.run(
            (self.files.iter().zip(&outputs)).filter(|&(file, _)| seen.insert(file)),
            |(file, output)| {
                let outcome = (self.check_untouched(file, output, &rewritten).at(file))
                    .and_then(|()| self.sign_file(&authority, file, output, console));
                (file.display(), output.display(), outcome)
            },
            |(file, output, outcome)| {
                let facts = json!({"file": file.to_string(), "signature": output.to_string()});
                match outcome {
                    Ok(()) if to_stdout => Ok(()),
                    Ok(()) => console.success(format_args!("{file}: signed in {output}"), facts),
                    Err(failure) => console.failure(&failure, facts),
                }
            },
        )
    }

    fn output_of(&self, file: &Path) -> PathBuf {
        match &self.output {
            Some(output) => output.clone(),
            None if input::is_dash(file) => file.into(),
            None => input::with_suffix(file, ".sig"),
        }
    }

    fn check_usage(&self, stdout_is_contested: bool) -> Result<()> {
        if self.output.is_some() && self.files.len() > 1 {
            fail!("-o names one signature, so it takes one FILE");
        }
        if stdout_is_contested {
            fail!("--json and the signature cannot share standard output; use -o SIG");
        }
        let secrets = self.key.iter().chain(&self.password.password_file);
        input::stdin_at_most_once(secrets.chain(&self.files))
    }

    fn authority(&self) -> Result<Authority> {
        if let Some(path) = &self.key {
            let unlocked = keys::load_private(path, self.raw.scheme, &self.password)?;
            return Ok(Authority::Key(unlocked.key));
        }
        let path = self.pool.as_ref().expect("clap requires a key or a pool");
        let pool = Pool::open(path)?.unlock(|| self.password.source().existing(path))?;
        Ok(Authority::Pool(Box::new(pool)))
    }

    /// A file that this very command changes would get a signature that never verifies.
    fn check_untouched(
        &self,
        file: &PathBuf,
        output: &Path,
        rewritten: &HashSet<&PathBuf>,
    ) -> Result<()> {
        if input::is_dash(file) {
            return Ok(());
        }
        if rewritten.contains(file) || input::same_file(output, file) {
            fail!("not signed, since this command writes a signature to it");
        }
        // Closing the file would also release SQLite's lock on it.
        if (self.pool.as_ref()).is_some_and(|pool| input::same_file(pool, file)) {
            fail!("not signed, since it is the pool in use");
        }
        Ok(())
    }

    fn sign_file(
        &self,
        authority: &Authority,
        file: &Path,
        output: &Path,
        console: &Console,
    ) -> Result<()> {
        // Both ends are checked first, so that a wrong name spends no token.
        let message = input::open(file)?;
        let output = Output::new(output, Kind::Signature, self.force)?;
        let signature = match authority {
            Authority::Key(key) => self.sign_stream(key.signer()?, message, console),
            Authority::Pool(pool) => {
                let token = pool.take().at(file)?;
                self.sign_stream(token.signer()?, message, console)
            }
        };
        let signature = signature.at(file)?;
        match self.armor {
            true => output.write(keyfile::armor_signature(&signature)?.as_bytes()),
            false => output.write(&signature),
        }
    }

    fn sign_stream(
        &self,
        mut signer: Signer,
        message: impl Read + Send,
        console: &Console,
    ) -> Result<Vec<u8>> {
        input::stream(message, &mut signer, console)?;
        Ok(match self.form {
            Some(form) => signer.finish_as(form)?,
            None => signer.finish()?,
        })
    }
}
