//! Passwords come from a file, the environment or a prompt. Never from an argument, which other
//! users can see.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use zeroize::Zeroizing;

use crate::failure::{At, Failure, Result, fail};
use crate::input;

pub type Password = Zeroizing<Vec<u8>>;

const VARIABLE: &str = "LANNER_PASSWORD";
const NEW_VARIABLE: &str = "LANNER_NEW_PASSWORD";

/// The password of what a command reads, or of the key that `keygen` makes.
#[derive(clap::Args, Default)]
pub struct PasswordFile {
    /// Read the password from the first line of FILE [default: LANNER_PASSWORD, else a prompt]
    #[arg(long, value_name = "FILE")]
    pub password_file: Option<PathBuf>,
    #[arg(skip)]
    read: OnceLock<Password>,
    #[arg(skip)]
    has_hidden_terminal: bool,
}

impl PasswordFile {
    /// For a run by git, which may put pipes on all standard streams while a user is waiting.
    pub fn behind_pipes() -> Self {
        let terminal = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };
        Self { has_hidden_terminal: std::fs::File::open(terminal).is_ok(), ..Self::default() }
    }

    pub fn source(&self) -> Source<'_> {
        let file = self.password_file.as_deref();
        let can_prompt = self.has_hidden_terminal || has_terminal();
        Source { file, read: &self.read, option: "--password-file", variable: VARIABLE, can_prompt }
    }

    /// Fails if `--password-file` was given and has not been needed for the file at `path`. The
    /// user then believes that something is encrypted, or will be, which is not.
    pub fn refuse_unused(&self, path: &Path) -> Result<()> {
        if self.password_file.is_some() && self.read.get().is_none() {
            fail!(
                "{}: it is not encrypted, so --password-file would go unused; leave that out. \
                 The option that makes `convert` or `presign` encrypt is --new-password-file",
                path.display()
            );
        }
        Ok(())
    }
}

/// The password of the key or pool that `convert` or `presign` writes.
#[derive(clap::Args)]
pub struct NewPassword {
    /// Encrypt what is written under the first line of FILE
    #[arg(long, value_name = "FILE")]
    pub new_password_file: Option<PathBuf>,
    /// Leave what is written unencrypted
    #[arg(long, conflicts_with = "new_password_file")]
    pub no_password: bool,
    #[arg(skip)]
    read: OnceLock<Password>,
}

impl NewPassword {
    pub fn source(&self) -> Source<'_> {
        let file = self.new_password_file.as_deref();
        Source {
            file,
            read: &self.read,
            option: "--new-password-file",
            variable: NEW_VARIABLE,
            can_prompt: has_terminal(),
        }
    }

    /// The password to write under: a fresh one if `change` or `--new-password-file` asks for
    /// it, none for `--no-password`, and otherwise the `old` one.
    pub fn choose(&self, change: bool, old: Option<Password>) -> Result<Option<Password>> {
        if self.no_password {
            Ok(None)
        } else if change || self.new_password_file.is_some() {
            self.source().fresh().map(Some)
        } else {
            old.map_or_else(|| self.allow_cleartext().map(|()| None), |old| Ok(Some(old)))
        }
    }

    /// Whether `--new-password-file` is given.
    pub fn names_a_file(&self) -> bool {
        self.new_password_file.is_some()
    }

    /// Call this before writing a secret in the clear. It fails if a password in the environment
    /// suggests that the user expects encryption, and `--no-password` does not say otherwise.
    pub fn allow_cleartext(&self) -> Result<()> {
        let unused = [NEW_VARIABLE, VARIABLE].into_iter().find(|it| in_environment(it).is_some());
        match unused.filter(|_| !self.no_password) {
            Some(variable) => fail!(
                "{variable} is set but would go unused, and the secret would be written in the \
                 clear; encrypt it with --new-password-file FILE (or, in `convert`, \
                 --change-password and {NEW_VARIABLE}), or pass --no-password"
            ),
            None => Ok(()),
        }
    }
}

/// How a result line says whether a secret that was written is encrypted.
pub fn protection(is_encrypted: bool) -> &'static str {
    if is_encrypted { "encrypted" } else { "not encrypted" }
}

/// One password's file and variable.
pub struct Source<'a> {
    file: Option<&'a Path>,
    /// The file's password, once it has been needed. A pipe gives it only once.
    read: &'a OnceLock<Password>,
    option: &'static str,
    variable: &'static str,
    can_prompt: bool,
}

impl Source<'_> {
    /// The password of the file at `path`.
    pub fn existing(&self, path: &Path) -> Result<Password> {
        match self.given()? {
            Some(password) => Ok(password),
            None if self.can_prompt => prompt("Password: "),
            None => fail!("{}: it is encrypted; {}", path.display(), self.advice()),
        }
    }

    /// A password to encrypt under. One that is typed is asked for twice.
    pub fn fresh(&self) -> Result<Password> {
        if let Some(password) = self.given()? {
            return Ok(password);
        }
        if !self.can_prompt {
            fail!("{}, or pass --no-password for no encryption", self.advice());
        }
        let password = prompt("New password: ")?;
        if password.is_empty() {
            fail!("the password is empty; pass --no-password for no encryption");
        }
        if password != prompt("New password again: ")? {
            fail!("the passwords differ; nothing was written");
        }
        Ok(password)
    }

    /// The password in the file or the variable.
    pub fn given(&self) -> Result<Option<Password>> {
        let Some(path) = self.file else {
            return Ok(in_environment(self.variable));
        };
        if self.read.get().is_none() {
            let _ = self.read.set(first_line(&input::read_small(path)?).at(path)?);
        }
        Ok(self.read.get().cloned())
    }

    /// Whether there is any way to get the password.
    pub fn is_available(&self) -> bool {
        self.file.is_some() || in_environment(self.variable).is_some() || self.can_prompt
    }

    fn advice(&self) -> String {
        let Self { option, variable, .. } = self;
        format!("with no terminal to ask on, give a password with {option} FILE or in {variable}")
    }
}

/// An empty variable counts as unset, which is how a missing secret reaches a CI job.
fn in_environment(variable: &str) -> Option<Password> {
    let value = env::var_os(variable).filter(|value| !value.is_empty())?;
    Some(Zeroizing::new(value.into_encoded_bytes()))
}

/// Spaces belong to the password; a byte-order mark and the line's end do not.
fn first_line(file: &[u8]) -> Result<Password> {
    let text = lanner::text::to_utf8(file);
    match text.split(|byte| b"\r\n".contains(byte)).next() {
        None | Some([]) => fail!("the first line should be the password, but is empty"),
        Some(line) => Ok(Zeroizing::new(line.to_vec())),
    }
}

/// Points out spaces around a password that failed, since editors and `echo` add them unseen.
pub fn suspect_spaces(failure: Failure, password: Option<&Password>) -> Failure {
    match password {
        Some(password) if password.trim_ascii().len() != password.len() => {
            failure.advise("the password starts or ends with white space, which counts")
        }
        _ => failure,
    }
}

/// The prompt goes through the controlling terminal, so standard input may be a pipe.
pub fn has_terminal() -> bool {
    io::stdin().is_terminal() || io::stderr().is_terminal()
}

fn prompt(text: &str) -> Result<Password> {
    ask(text, "--password-file")
}

/// Reads a secret without echo. `option` is the other way to give it.
pub fn ask(text: &str, option: &str) -> Result<Password> {
    match rpassword::prompt_password(text) {
        Ok(password) => Ok(Zeroizing::new(password.into_bytes())),
        Err(error) => fail!("cannot ask on the terminal ({error}); use {option} FILE"),
    }
}
