//! `lanner -Y`: the part of `ssh-keygen` that git calls as its `gpg.ssh.program`.
//!
//! To verify, git first asks whose key made the signature (`find-principals`), then has it verified
//! as each of them (`verify`). If the key is nobody's, it only asks whether the signature is sound
//! (`check-novalidate`), and shows it as untrusted. It reads the words that `ssh-keygen` prints.
//!
//! A key or signature of another algorithm goes to the real `ssh-keygen`.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use clap::{Parser, ValueEnum};
use lanner::VerifyingKey;
use lanner::keyfile::{self, Kind};
use lanner::ssh::{self, AllowedSigners, Demand, Fingerprint, Hash, Signature, Signer, Verifier};
use tempfile::NamedTempFile;

use crate::console::{self, Console};
use crate::failure::{At, Failure, Result, Status, fail};
use crate::message::{self, Message};
use crate::output::Output;
use crate::password::PasswordFile;
use crate::{folder, input, keys, paths};

/// Sign and verify for git, with the arguments of `ssh-keygen -Y`
#[derive(Parser)]
#[command(name = "lanner", bin_name = "lanner")]
pub struct Git {
    #[arg(short = 'Y')]
    operation: Operation,
    /// The purpose of the signature
    #[arg(short = 'n', required_if_eq_any = [SIGN, VERIFY, CHECK])]
    namespace: Option<String>,
    /// The private key, or the allowed signers
    #[arg(short = 'f', value_name = "FILE", required_if_eq_any = [SIGN, FIND, VERIFY])]
    key_or_signers: Option<PathBuf>,
    /// The signature, of standard input
    #[arg(short = 's', required_if_eq_any = [FIND, VERIFY, CHECK])]
    signature: Option<PathBuf>,
    /// Who must have signed
    #[arg(short = 'I', allow_hyphen_values = true, required_if_eq_any = [VERIFY])]
    principal: Option<OsString>,
    /// Revoked keys
    #[arg(short = 'r', value_name = "FILE")]
    revoked: Option<PathBuf>,
    /// verify-time=TIME or hashalg=NAME
    #[arg(short = 'O', value_name = "OPTION")]
    options: Vec<String>,
    /// The key is in ssh-agent, which only ssh-keygen can use
    #[arg(short = 'U')]
    in_agent: bool,
    /// The files to sign, each into FILE.sig [default: standard input, to standard output]
    // Not paths, which clap wants non-empty: git passes an empty argument if it has no time to give.
    #[arg(value_name = "FILE")]
    files: Vec<OsString>,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Operation {
    Sign,
    FindPrincipals,
    Verify,
    CheckNovalidate,
}

const SIGN: (&str, &str) = ("operation", "sign");
const FIND: (&str, &str) = ("operation", "find-principals");
const VERIFY: (&str, &str) = ("operation", "verify");
const CHECK: (&str, &str) = ("operation", "check-novalidate");

const REQUIRED: &str = "clap requires it for this operation";

impl Git {
    /// Whether these arguments, the program's name first, are meant for `ssh-keygen`.
    pub fn is_called(args: &[OsString]) -> bool {
        args.get(1).is_some_and(|first| first.as_encoded_bytes().starts_with(b"-Y"))
    }

    /// Does what the arguments ask, and returns the exit status.
    pub fn main(args: &[OsString]) -> u8 {
        let console = Console::new(false, false);
        match Self::try_parse_from(args).map(|git| git.run(args, &console)) {
            Ok(Ok(delegated)) => delegated.unwrap_or(Status::Ok as u8),
            Ok(Err(failure)) => {
                console.complain(&failure);
                failure.status as u8
            }
            Err(usage) => console::usage(&usage) as u8,
        }
    }

    /// Returns `ssh-keygen`'s exit status, if the work was left to it.
    fn run(&self, args: &[OsString], console: &Console) -> Result<Option<u8>> {
        if self.operation == Operation::Sign {
            let path = self.key_or_signers.as_ref().expect(REQUIRED);
            let key = input::read_small(path)?;
            if is_for_ssh_keygen(&key) {
                return self.delegate(args).map(Some);
            }
            self.sign(path, &key, console)?;
        } else {
            match Signature::decode(&input::read_small(self.signature.as_ref().expect(REQUIRED))?) {
                Err(ssh::Error::OtherAlgorithm(_)) => return self.delegate(args).map(Some),
                signature => self.check(&signature?, console)?,
            }
        }
        Ok(None)
    }

    fn sign(&self, path: &Path, key: &[u8], console: &Console) -> Result<()> {
        let hash = self.only_option("hashalg")?.map(str::parse).transpose()?;
        let key = keys::unlock(path, key, None, &PasswordFile::behind_pipes())?.key;
        let (hash, stdin) = (hash.unwrap_or(Hash::for_scheme(key.scheme())), [OsString::from("-")]);
        for file in if self.files.is_empty() { &stdin[..] } else { &self.files } {
            let file = Path::new(file);
            let output =
                if paths::is_dash(file) { file.into() } else { folder::signature_of(file) };
            let output = Output::new(&output, Kind::Signature, false)?;
            let mut signer = Signer::with_hash(&key, self.namespace(), hash)?;
            message::stream(Message::open(file)?, &mut signer, console).at(file)?;
            output.write(signer.finish()?.as_bytes())?;
        }
        Ok(())
    }

    fn check(&self, signature: &Signature, console: &Console) -> Result<()> {
        if let Some(file) = self.files.iter().find(|file| !file.is_empty()) {
            fail!("{}: the signed data is read from standard input", file.display());
        }
        let time = self.only_option("verify-time")?.map(ssh::parse_time).transpose()?;
        let (time, key) = (time.unwrap_or_else(SystemTime::now), signature.claimed_key());
        let signers = || {
            let path = self.key_or_signers.as_ref().expect(REQUIRED);
            AllowedSigners::load(path).at(path)
        };
        let (mut verifier, signer) = match self.operation {
            Operation::FindPrincipals => {
                // Git hands these back to `verify`, so they are printed as they are.
                let principals = signers()?.find_principals(key, time)?;
                return console::to_stdout((principals.join("\n") + "\n").as_bytes());
            }
            Operation::Verify => {
                let principal = self.principal.as_ref().expect(REQUIRED).to_string_lossy();
                let demand =
                    Demand { namespace: self.namespace(), principal: Some(&principal), time };
                (signers()?.verifier(signature, &demand)?.0, format!(" for {principal}"))
            }
            // Without "for" and a name, git reads this as a key that nobody vouches for.
            _ => (Verifier::new(key, signature, self.namespace())?, String::new()),
        };
        if let Some(path) = &self.revoked {
            ssh::check_not_revoked(&ssh::read_list(path).at(path)?, key).at(path)?;
        }
        message::stream(Message::open(Path::new("-"))?, &mut verifier, console)?;
        verifier.finish()?;
        let (namespace, key) = (self.namespace(), describe(key)?);
        console.line(format_args!("Good \"{namespace}\" signature{signer} with {key}"))
    }

    fn namespace(&self) -> &str {
        self.namespace.as_ref().expect(REQUIRED)
    }

    /// The value of `-O name=value`. Any other option might be a restriction, so it is an error.
    fn only_option(&self, name: &str) -> Result<Option<&str>> {
        self.options.iter().try_fold(None, |_, option| match option.split_once('=') {
            Some((found, value)) if found.eq_ignore_ascii_case(name) => Ok(Some(value)),
            _ => fail!("the option -O {option} is not implemented for this operation"),
        })
    }

    /// Runs `ssh-keygen` with the same arguments, on copies of any lists that have Falcon keys.
    fn delegate(&self, args: &[OsString]) -> Result<u8> {
        let mut command = Command::new("ssh-keygen");
        let mut copies = Vec::new();
        for (flag, list) in [("-f", &self.key_or_signers), ("-r", &self.revoked)] {
            if let Some(path) = list.as_ref().filter(|_| self.operation != Operation::Sign)
                && let Some(copy) = copy_without_falcon(path)?
            {
                copies.push((flag, path, copy));
            }
        }
        // Of an option that is given twice, `ssh-keygen` takes the last. None may follow a FILE.
        command.args(args[1..].iter().filter(|arg| copies.is_empty() || !arg.is_empty()));
        for (flag, _, copy) in &copies {
            command.arg(flag).arg(copy.path()).stderr(Stdio::piped());
        }
        let ended =
            (command.spawn().and_then(|child| child.wait_with_output())).map_err(|error| {
                Failure::new(format_args!(
                    "the key is not Falcon, and ssh-keygen cannot run: {error}"
                ))
            })?;
        let mut said = String::from_utf8_lossy(&ended.stderr).into_owned();
        for (_, path, copy) in &copies {
            said = said.replace(&*copy.path().to_string_lossy(), &path.to_string_lossy());
        }
        let _ = std::io::stderr().write_all(said.as_bytes());
        let status = ended.status.code().and_then(|status| u8::try_from(status).ok());
        Ok(status.unwrap_or(Status::Error as u8))
    }
}

/// Whether a key file is of no scheme of Lanner's. A private key in PKCS#8 that is encrypted does
/// not show its algorithm, and counts as Lanner's.
fn is_for_ssh_keygen(key: &[u8]) -> bool {
    use keyfile::Error::{PemLabel, UnknownAlgorithm};
    let decoded = keyfile::decode_signing_key(key, None, None);
    matches!(decoded, Err(PemLabel(_) | UnknownAlgorithm { .. }))
}

/// `None` if there is nothing to leave out, or `ssh-keygen` had better say what is wrong.
fn copy_without_falcon(path: &Path) -> Result<Option<NamedTempFile>> {
    // A pipe cannot be read twice.
    let is_file = fs::metadata(path).is_ok_and(|metadata| metadata.is_file());
    let Some(Ok(list)) = is_file.then(|| ssh::read_list(path)) else {
        return Ok(None);
    };
    let rest = ssh::without_falcon(&list);
    if rest == list {
        return Ok(None);
    }
    let mut copy = NamedTempFile::new()?;
    copy.write_all(&rest)?;
    Ok(Some(copy))
}

/// As in `FALCON512 key SHA256:...`.
fn describe(key: &VerifyingKey) -> Result<String> {
    let key_type = ssh::key_type(key.scheme()).unwrap_or_default().trim_start_matches("ssh-");
    Ok(format!("{} key {}", key_type.to_uppercase(), Fingerprint::of(key)?))
}
