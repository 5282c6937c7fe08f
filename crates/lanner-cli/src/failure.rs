//! What went wrong, and the exit status that it earns.

use std::collections::TryReserveError;
use std::fmt::Display;
use std::io;
use std::path::Path;

use lanner::{ErrorKind, keyfile, ssh};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// An outcome, as an exit status. Greater is worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok = 0,
    Invalid = 1,
    Error = 2,
}

#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
    /// For `--json`: which verdict it is, where there are several.
    pub reason: Option<&'static str>,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self { status: Status::Error, message: message.to_string(), reason: None }
    }

    /// An error of the library's, whose kind decides the status.
    fn of_kind(kind: ErrorKind, message: impl Display) -> Self {
        let status =
            if kind == ErrorKind::InvalidSignature { Status::Invalid } else { Status::Error };
        Self { status, ..Self::new(message) }
    }

    /// Adds what the user can do about it.
    pub fn advise(mut self, advice: impl Display) -> Self {
        self.message = format!("{}; {advice}", self.message);
        self
    }

    /// Names the line that it concerns.
    pub fn on_line(mut self, line: u64) -> Self {
        self.message = format!("line {line}: {}", self.message);
        self
    }

    /// Names the file that it concerns.
    pub fn at(mut self, path: &Path) -> Self {
        self.message = format!("{}: {}", path.display(), self.message);
        self
    }
}

/// Returns a [`Failure`] with a formatted message.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::failure::Failure::new(format_args!($($message)*)))
    };
}
pub(crate) use fail;

/// [`Failure::at`] for results.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Failure>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().at(path))
    }
}

impl From<lanner::Error> for Failure {
    fn from(error: lanner::Error) -> Self {
        Self::of_kind(error.kind(), error)
    }
}

impl From<keyfile::Error> for Failure {
    fn from(error: keyfile::Error) -> Self {
        use keyfile::{Error::*, Kind::*};
        let advice = match error {
            SchemeNeeded => return Self::new(format_args!("{error} with --scheme")),
            NeedsRepair(_) => "make a plain signature of it with `lanner convert SIG -o NEW.sig`",
            RawEncrypted => "add --no-password to write it in the clear",
            WrongKind { expected, found } => match (expected, found) {
                (PublicKey, PrivateKey) => "give the .pub file, or make it with `lanner pubkey`",
                (PrivateKey, PublicKey | Certificate | Request) => "give the .key file",
                _ => "are the arguments swapped?",
            },
            _ => return Self::of_kind(error.kind(), error),
        };
        Self::new(error).advise(advice)
    }
}

impl From<TryReserveError> for Failure {
    fn from(_: TryReserveError) -> Self {
        Self::new("there is not enough memory to read it")
    }
}

impl From<ssh::Error> for Failure {
    fn from(error: ssh::Error) -> Self {
        match (error.reason(), error) {
            (None, ssh::Error::File(error)) => error.into(),
            (None, error) => Self::new(error),
            (reason, error) => Self { status: Status::Invalid, reason, ..Self::new(error) },
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}
