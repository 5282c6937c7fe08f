//! Failures and their messages.

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
};

use lanner::{Error, keyfile};

pub use crate::codes::*;

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a call failed. It is put into words only on request, so refusing a signature stays cheap.
#[derive(Debug)]
pub enum Failure {
    Library(Error),
    File(Box<keyfile::Error>),
    TooSmall { needed: usize, capacity: usize },
    Other(Status, &'static str),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<keyfile::Error> for Failure {
    fn from(error: keyfile::Error) -> Self {
        Self::File(Box::new(error))
    }
}

impl Failure {
    pub fn status(&self) -> Status {
        match self {
            Self::Library(error) => status_of(*error),
            Self::File(error) => status_of_kind(error.kind()),
            Self::TooSmall { .. } => LANNER_ERR_BUFFER_TOO_SMALL,
            Self::Other(status, _) => *status,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Library(error) => error.fmt(f),
            Self::File(error) => error.fmt(f),
            Self::TooSmall { needed, capacity } => {
                write!(f, "an output needs a capacity of {needed}, and has {capacity}")
            }
            Self::Other(_, message) => f.write_str(message),
        }
    }
}

pub const PANICKED: Failure = Failure::Other(LANNER_ERR_INTERNAL, "Lanner panicked; this is a bug");

#[derive(Default)]
struct LastError {
    /// A failure that `message` does not describe yet.
    pending: Option<Failure>,
    message: CString,
}

thread_local! {
    static LAST_ERROR: RefCell<LastError> = RefCell::default();
}

/// Runs the body of an entry point, so that no panic leaves it and its failure is remembered.
#[inline]
pub fn guard(body: impl FnOnce() -> Result) -> Status {
    // All that a body can leave half changed is behind a lock, which the panic poisons.
    match catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(PANICKED)) {
        Ok(()) => LANNER_OK,
        Err(failure) => {
            let status = failure.status();
            // A thread that is exiting has nowhere to keep the cause.
            let _ = LAST_ERROR.try_with(|last| last.borrow_mut().pending = Some(failure));
            status
        }
    }
}

/// What a status means, as a string that is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_status_string(status: Status) -> *const c_char {
    let meaning = match status {
        LANNER_OK => c"success",
        LANNER_ERR_INVALID_SIGNATURE => c"invalid signature",
        LANNER_ERR_INVALID_PUBLIC_KEY => c"invalid public key",
        LANNER_ERR_INVALID_PRIVATE_KEY => c"invalid private key",
        LANNER_ERR_NULL_POINTER => c"null pointer",
        LANNER_ERR_BUFFER_TOO_SMALL => c"buffer too small",
        LANNER_ERR_INVALID_ARGUMENT => c"argument out of range",
        LANNER_ERR_UNKNOWN_SCHEME => c"unknown scheme",
        LANNER_ERR_FORM => c"unsuitable signature form",
        LANNER_ERR_EXHAUSTED => c"used up",
        LANNER_ERR_FORKED => c"made before a fork",
        LANNER_ERR_BUSY => c"in use by another thread",
        LANNER_ERR_RANDOMNESS => c"the random source failed",
        LANNER_ERR_BACKEND => c"unusable back end",
        LANNER_ERR_KEY_FILE => c"invalid key file",
        LANNER_ERR_PASSWORD => c"missing or wrong password",
        LANNER_ERR_SYSTEM => c"refused by the operating system",
        LANNER_ERR_INTERNAL => c"internal error",
        _ => c"unknown status",
    };
    meaning.as_ptr()
}

/// The cause of this thread's latest failure, in UTF-8, or "" if it had none. The string holds no
/// secret, and lasts until the thread exits or has another failure.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_last_error() -> *const c_char {
    let message = LAST_ERROR.try_with(|last| {
        let mut last = last.borrow_mut();
        if let Some(failure) = last.pending.take() {
            last.message = CString::new(failure.to_string()).unwrap_or_default();
        }
        last.message.as_ptr()
    });
    message.unwrap_or(c"".as_ptr())
}
