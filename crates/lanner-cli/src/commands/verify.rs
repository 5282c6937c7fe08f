//! `lanner verify`

use std::path::{Path, PathBuf};

use lanner::keyfile::{self, Kind};
use lanner::{Form, SignatureFault, VerifyingKey, forms};
use serde_json::json;

use crate::console::Console;
use crate::failure::{At, Failure, Result, Status, fail};
use crate::message::{self, Message};
use crate::options::{self, RawScheme};
use crate::parallel::Threads;
use crate::{folder, input, paths};

#[derive(clap::Args)]
pub struct Verify {
    /// The public key, or a certificate that holds it
    #[arg(short, long, value_name = "NAME.pub")]
    public_key: PathBuf,
    /// The files to verify
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// One file's signature, binary or armored [default: FILE.sig]
    #[arg(short, long, value_name = "SIG")]
    signature: Option<PathBuf>,
    /// Accept this form alone [default: compressed or padded]
    #[arg(long, value_parser = options::form(&Form::ALL))]
    form: Option<Form>,
    #[command(flatten)]
    raw: RawScheme,
    #[command(flatten)]
    threads: Threads,
}

impl Verify {
    pub fn run(self, console: &Console) -> Result<()> {
        if self.signature.is_some() && self.files.len() > 1 {
            fail!("-s names one signature, so it takes one FILE");
        }
        let path = &self.public_key;
        input::stdin_at_most_once(self.files.iter().chain(&self.signature).chain([path]))?;
        let key = keyfile::decode_verifying_key(&input::read_small(path)?, self.raw.scheme);
        let key = key.at(path)?;

        let files = folder::without_signatures(&self.files);
        console.expect(|| input::size_of(&files));
        self.threads.run(
            files.into_iter(),
            |file| (file.display(), self.verify_file(&key, file, console)),
            |(file, outcome)| {
                let facts = json!({"file": file.to_string()});
                match outcome {
                    Ok(()) => console.success(format_args!("{file}: OK"), facts),
                    Err(failure) => console.failure(&failure, facts),
                }
            },
        )
    }

    fn verify_file(&self, key: &VerifyingKey, file: &Path, console: &Console) -> Result<()> {
        let message = Message::open(file)?;
        let signature = self.signature_of(file).or_else(|failure| {
            if self.signature.is_none() {
                folder::refuse_orphan(file)?;
            }
            Err(suspect_swap(failure, file))
        })?;
        match self.verify_stream(key, message, &signature, console).at(file) {
            Err(failure) if failure.status == Status::Invalid => {
                Err(self.explain_malformed(failure, key, &signature, file))
            }
            outcome => outcome,
        }
    }

    fn verify_stream(
        &self,
        key: &VerifyingKey,
        message: Message,
        signature: &[u8],
        console: &Console,
    ) -> Result<()> {
        let (mut verifier, form) = match self.form {
            Some(Form::ConstantTime) => (key.verifier(&compress(key, signature)?)?, None),
            form => (key.verifier(signature)?, form),
        };
        message::stream(message, &mut verifier, console)?;
        Ok(match form {
            Some(form) => verifier.finish_as(form),
            None => verifier.finish(),
        }?)
    }

    fn signature_of(&self, file: &Path) -> Result<Vec<u8>> {
        let path = match &self.signature {
            Some(path) => path.clone(),
            None if paths::is_dash(file) => fail!("name standard input's signature with -s SIG"),
            None => folder::signature_of(file),
        };
        keyfile::decode_signature(&input::read_small(&path)?).at(&path)
    }

    /// Adds advice where the bytes are no signature of the key's scheme at all.
    fn explain_malformed(
        &self,
        failure: Failure,
        key: &VerifyingKey,
        signature: &[u8],
        file: &Path,
    ) -> Failure {
        let scheme = key.scheme();
        let fitting: Vec<_> = keyfile::signature_schemes(signature).collect();
        match fitting.first() {
            None => suspect_swap(failure, file),
            Some(_) if fitting.iter().any(|&(fit, _)| fit == scheme) => failure,
            Some((other, _)) => failure.advise(format_args!(
                "it looks like a {other} signature, and {} is a {scheme} key: use the signer's key",
                self.public_key.display()
            )),
        }
    }
}

/// Says so if the supposed message is itself a signature.
fn suspect_swap(failure: Failure, file: &Path) -> Failure {
    // A pipe is not read a second time.
    let contents = (!paths::is_dash(file) && file.is_file()).then(|| keyfile::read(file));
    match contents.and_then(|contents| keyfile::identify(&contents.ok()?).ok()) {
        Some(found) if found.kind == Kind::Signature => failure.advise(format_args!(
            "{} is itself a signature, so are the arguments swapped? \
             Use: lanner verify -p NAME.pub [-s SIG] FILE",
            file.display()
        )),
        _ => failure,
    }
}

/// The library verifies the constant-time form only by way of another.
fn compress(key: &VerifyingKey, signature: &[u8]) -> lanner::Result<Vec<u8>> {
    if forms::detect(key.scheme(), signature)? != Form::ConstantTime {
        return Err(SignatureFault::Form.into());
    }
    // Only coefficients far past the norm bound fail to fit.
    forms::convert(key.scheme(), signature, Form::Compressed)
        .map_err(|_| SignatureFault::Mismatch.into())
}
