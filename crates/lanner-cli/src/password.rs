//! Passwords come from a file, the environment or a prompt. Never from an argument, which other
//! users can see.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use crate::failure::{At, Failure, Result, fail};
use crate::input;

pub type Password = Zeroizing<Vec<u8>>;

#[derive(clap::Args)]
pub struct PasswordFile {
    /// Read the password from the first line of FILE [default: LANNER_PASSWORD, else a prompt]
    #[arg(long, value_name = "FILE")]
    pub password_file: Option<PathBuf>,
}

impl PasswordFile {
    pub fn source(&self) -> Source<'_> {
        Source {
            file: self.password_file.as_deref(),
            option: "--password-file",
            variable: "LANNER_PASSWORD",
        }
    }
}

/// One password's file and variable.
pub struct Source<'a> {
    file: Option<&'a Path>,
    option: &'static str,
    variable: &'static str,
}

impl<'a> Source<'a> {
    /// The source of a second password, for what the command writes.
    pub fn second(file: Option<&'a Path>) -> Self {
        Self { file, option: "--new-password-file", variable: "LANNER_NEW_PASSWORD" }
    }

    /// The password of the file at `path`.
    pub fn existing(&self, path: &Path) -> Result<Password> {
        match self.given()? {
            Some(password) => Ok(password),
            None if has_terminal() => prompt("Password: "),
            None => fail!("{}: it is encrypted; {}", path.display(), self.advice()),
        }
    }

    /// A password to encrypt under. One that is typed is asked for twice.
    pub fn fresh(&self) -> Result<Password> {
        if let Some(password) = self.given()? {
            return Ok(password);
        }
        if !has_terminal() {
            fail!("{}, or pass --no-password for an unencrypted key", self.advice());
        }
        let password = prompt("New password: ")?;
        if password.is_empty() {
            fail!("the password is empty; pass --no-password for an unencrypted key");
        }
        if password != prompt("New password again: ")? {
            fail!("the passwords differ; nothing was written");
        }
        Ok(password)
    }

    /// The password in the file or the variable.
    pub fn given(&self) -> Result<Option<Password>> {
        match self.file {
            Some(path) => first_line(&input::read_small(path)?).map(Some).at(path),
            None => Ok(self.in_environment()),
        }
    }

    /// Whether there is any way to get the password.
    pub fn is_available(&self) -> bool {
        self.file.is_some() || self.in_environment().is_some() || has_terminal()
    }

    /// An empty variable counts as unset, which is how a missing secret reaches a CI job.
    fn in_environment(&self) -> Option<Password> {
        let value = env::var_os(self.variable).filter(|value| !value.is_empty())?;
        Some(Zeroizing::new(value.into_encoded_bytes()))
    }

    fn advice(&self) -> String {
        let Self { option, variable, .. } = self;
        format!("with no terminal to ask on, give a password with {option} FILE or in {variable}")
    }
}

/// Spaces belong to the password; a byte-order mark and the line's end do not.
fn first_line(file: &[u8]) -> Result<Password> {
    input::refuse_utf16(file)?;
    let text = input::without_bom(file);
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
fn has_terminal() -> bool {
    io::stdin().is_terminal() || io::stderr().is_terminal()
}

fn prompt(text: &str) -> Result<Password> {
    match rpassword::prompt_password(text) {
        Ok(password) => Ok(Zeroizing::new(password.into_bytes())),
        Err(error) => fail!("cannot ask for a password ({error}); use --password-file FILE"),
    }
}
