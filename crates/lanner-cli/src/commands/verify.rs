//! `lanner verify`

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use lanner::batch::Stream;
use lanner::keyfile::{self, Kind};
use lanner::repair::{Origin, repair};
use lanner::ssh::{self, AllowedSigners, Identity};
use lanner::{Form, SignatureFault, Verifier, VerifyingKey, forms};
use serde_json::json;
use zeroize::Zeroizing;

use crate::console::Console;
use crate::failure::{At, Failure, Result, Status, fail};
use crate::message::{self, Message};
use crate::options::{self, RawScheme};
use crate::parallel::Threads;
use crate::sums::{self, Release};
use crate::trust::{self, Trust};
use crate::{folder, hashing, input, paths, wildcards};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("purpose").args(["namespace", "sums"]).multiple(true))]
pub struct Verify {
    #[command(flatten)]
    trust: Trust,
    /// The files to verify
    #[arg(required_unless_present = "sums", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Verify DIR/SHA256SUMS, by default for the namespace "file", and then all files of DIR
    #[arg(long, value_name = "DIR", conflicts_with_all = ["files", "form"])]
    sums: Option<PathBuf>,
    /// Verify SSH signatures, which must be for this purpose
    #[arg(short, long, conflicts_with = "form")]
    namespace: Option<String>,
    /// One file's signature: binary, hex, base64 or armored [default: FILE.sig]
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

/// A message and the contents of its signature's file, each with the name to report it by.
struct Signed<'a, R> {
    file: &'a Path,
    message: R,
    signature_path: &'a Path,
    signature: &'a [u8],
}

impl Verify {
    pub fn run(mut self, console: &Console) -> Result<()> {
        wildcards::expand(&mut self.files)?;
        if self.signature.is_some() && self.files.len() > 1 {
            fail!("-s names one signature, so it takes one FILE");
        }
        let keys = self.trust.public_key.iter().chain(&self.trust.signers);
        input::stdin_at_most_once(self.files.iter().chain(&self.signature).chain(keys))?;
        let signers = self.trust.load(self.raw.scheme)?;
        match &self.sums {
            Some(folder) => self.verify_release(&signers, folder, console),
            None => self.verify_files(&signers, console),
        }
    }

    fn verify_files(&self, signers: &AllowedSigners, console: &Console) -> Result<()> {
        // With one key and a plain signature, there is no asking who signed.
        let names_signer = self.namespace.is_some() || self.trust.public_key.len() > 1;
        let files = folder::without_signatures(&self.files);
        console.expect(|| input::size_of(&files));
        let report = |(file, outcome): (&Path, Result<Identity>)| {
            let file = file.display();
            let mut facts = json!({"file": file.to_string()});
            match outcome {
                Ok(signer) if names_signer => {
                    let signer = trust::describe(&signer, &mut facts);
                    console.success(format_args!("{file}: OK, {signer}"), facts)
                }
                Ok(_) => console.success(format_args!("{file}: OK"), facts),
                Err(failure) => console.failure(&failure, facts),
            }
        };
        if let Some(namespace) = &self.namespace {
            let verify = |file| {
                let (message, signature_path, signature) = &mut self.open(file)?;
                let signed = Signed { file, message, signature_path, signature };
                self.verify_ssh(signers, namespace, signed, console)
            };
            return self.threads.run(files.into_iter(), |file| (file, verify(file)), report);
        }
        hashing::run(
            self.threads,
            console,
            files.into_iter().map(|file| (file, ())),
            |file, ()| {
                let (message, signature_path, signature) = self.open(file)?;
                let signed = Signed {
                    file,
                    message,
                    signature_path: &signature_path,
                    signature: &signature,
                };
                let candidates = self.candidates(signers, &signed)?;
                Ok((signed.message, candidates, signature))
            },
            |file, candidates, signature| {
                self.verdict(signers, candidates.at(file)?, file, &signature)
            },
            report,
        )
    }

    /// The message, and the path and contents of its signature.
    fn open(&self, file: &Path) -> Result<(Message, PathBuf, Zeroizing<Vec<u8>>)> {
        let message = Message::open(file)?;
        let signature_path = match &self.signature {
            Some(path) => path.clone(),
            None if paths::is_dash(file) => fail!("name standard input's signature with -s SIG"),
            None => folder::signature_of(file),
        };
        let signature = input::read_small(&signature_path).or_else(|failure| {
            if self.signature.is_none() {
                folder::refuse_orphan(file)?;
            }
            Err(suspect_swap(failure, file))
        })?;
        Ok((message, signature_path, signature))
    }

    fn verify_release(
        &self,
        signers: &AllowedSigners,
        folder: &Path,
        console: &Console,
    ) -> Result<()> {
        let release = Release::open(folder, self.signature.as_deref(), self.threads, console)?;
        let (list, signature) = (release.read_list()?, &release.read_signature()?);
        let (file, signature_path) = (&release.list_path, &release.signature_path);
        let signed = Signed { file, message: &list[..], signature_path, signature };
        let is_plain = || matches!(ssh::Signature::decode(signature), Err(ssh::Error::NotSsh));
        let outcome = match self.namespace.as_deref() {
            None if is_plain() => self.verify_plain(signers, signed, console),
            named => self.verify_ssh(signers, named.unwrap_or(sums::NAMESPACE), signed, console),
        };
        let mut facts = json!({"folder": folder.display().to_string()});
        match outcome {
            Ok(signer) => release.verify(&list, trust::describe(&signer, &mut facts), facts),
            Err(failure) => console.failure(&failure, facts),
        }
    }

    fn verify_ssh<'a>(
        &self,
        signers: &'a AllowedSigners,
        namespace: &str,
        signed: Signed<impl Read + Send>,
        console: &Console,
    ) -> Result<Identity<'a>> {
        let signature = match ssh::Signature::decode(signed.signature) {
            Err(error @ ssh::Error::NotSsh) => {
                Err(Failure::from(error).advise("verify a plain signature without -n"))
            }
            decoded => decoded.map_err(Failure::from),
        };
        let (signature, demand) =
            (signature.at(signed.signature_path)?, self.trust.demand(namespace));
        let (mut verifier, signer) = signers.verifier(&signature, &demand).at(signed.file)?;
        message::stream(signed.message, &mut verifier, console).at(signed.file)?;
        verifier.finish().map(|()| signer).at(signed.file)
    }

    fn verify_plain<'a>(
        &self,
        signers: &'a AllowedSigners,
        signed: Signed<impl Read + Send>,
        console: &Console,
    ) -> Result<Identity<'a>> {
        let mut candidates = self.candidates(signers, &signed)?;
        message::stream(signed.message, &mut candidates, console).at(signed.file)?;
        self.verdict(signers, candidates, signed.file, signed.signature)
    }

    /// A plain signature names no key, so each that it fits is tried, in one reading of the message.
    fn candidates<'a, R>(
        &self,
        signers: &'a AllowedSigners,
        signed: &Signed<R>,
    ) -> Result<Candidates<'a>> {
        let (mut candidates, mut refusal) = (Vec::new(), None);
        for key in signers.keys() {
            match self.start_plain(key, signed) {
                Ok(verifier) => candidates.push((key, verifier)),
                Err(failure) => refusal = refusal.or(Some(failure)),
            }
        }
        refusal.filter(|_| candidates.is_empty()).map_or(Ok(Candidates(candidates)), Err)
    }

    /// Who signed, once the candidates have had the whole message.
    fn verdict<'a>(
        &self,
        signers: &'a AllowedSigners,
        candidates: Candidates<'a>,
        file: &Path,
        signature: &[u8],
    ) -> Result<Identity<'a>> {
        let mut refusal = None;
        for (key, verifier) in candidates.0 {
            let verdict = match self.form {
                None | Some(Form::ConstantTime) => verifier.finish(),
                Some(form) => verifier.finish_as(form),
            };
            let demand = self.trust.demand(sums::NAMESPACE);
            refusal = Some(match verdict {
                // Nor does it name a purpose. It is taken for the signature of a file, which it is.
                Ok(()) => return signers.authorize(key, &demand).at(file),
                Err(error) => self.explain(error, key, signature, file),
            });
        }
        Err(refusal.unwrap_or_else(|| Failure::new("the list of signers has no Falcon key")))
    }

    fn start_plain<R>(&self, key: &VerifyingKey, signed: &Signed<R>) -> Result<Verifier> {
        let signature = keyfile::decode_signature_for(signed.signature, key).map_err(|error| {
            let failure = match ssh::Signature::decode(signed.signature) {
                Ok(ssh) => Failure::new(format_args!(
                    "this is an SSH signature; name the purpose that you expect of it with -n. \
                     It claims to be for -n {}",
                    ssh.namespace()
                )),
                Err(_) => error.into(),
            };
            suspect_swap(failure.at(signed.signature_path), signed.file)
        })?;
        let verifier = match self.form {
            Some(Form::ConstantTime) => compress(key, &signature).and_then(|it| key.verifier(&it)),
            _ => key.verifier(&signature),
        };
        verifier.map_err(|error| self.explain(error, key, signed.signature, signed.file))
    }

    /// Adds advice where the bytes are no signature of the key's scheme at all.
    fn explain(
        &self,
        error: lanner::Error,
        key: &VerifyingKey,
        signature: &[u8],
        file: &Path,
    ) -> Failure {
        let (failure, scheme) = (Failure::from(error).at(file), key.scheme());
        let signature = keyfile::decode_signature(signature).unwrap_or_default();
        let fitting: Vec<_> = keyfile::signature_schemes(&signature).collect();
        match (fitting.first(), &self.trust.public_key[..]) {
            _ if failure.status != Status::Invalid => failure,
            (None, _) => match repair(scheme, &signature).map(|found| found.origin) {
                Ok(origin @ Origin::Padding(_)) => failure
                    .advise(format_args!("this is a {origin}; `lanner convert` repairs that")),
                _ => suspect_swap(failure, file),
            },
            (Some(_), [] | [_, _, ..]) => failure.advise("nor does it match any other trusted key"),
            _ if fitting.iter().any(|&(fit, _)| fit == scheme) => failure,
            (Some((other, _)), [path]) => failure.advise(format_args!(
                "it looks like a {other} signature, and {} is a {scheme} key: use the signer's key",
                path.display()
            )),
        }
    }
}

/// The keys that may have made a plain signature, each with its verifier.
struct Candidates<'a>(Vec<(&'a VerifyingKey, Verifier)>);

impl Stream for Candidates<'_> {
    fn update_together(pieces: &mut [(&mut Self, &[u8])]) {
        let each_key = pieces.iter_mut().flat_map(|(candidates, piece)| {
            candidates.0.iter_mut().map(|(_, verifier)| (verifier, *piece))
        });
        Verifier::update_together(&mut Vec::from_iter(each_key));
    }
}

impl Write for Candidates<'_> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        Self::update_together(&mut [(self, piece)]);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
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
