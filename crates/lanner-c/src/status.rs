//! Status codes and error messages.

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
};

use lanner::{Error, ErrorKind, keyfile};

/// `LANNER_OK`, or a negative `LANNER_ERR_` code. Later releases may add codes.
pub type Status = i32;

/// Success.
pub const LANNER_OK: Status = 0;
/// The signature is malformed, or is not this key's signature of this message.
pub const LANNER_ERR_INVALID_SIGNATURE: Status = -1;
/// The bytes are not a public key of the scheme.
pub const LANNER_ERR_INVALID_PUBLIC_KEY: Status = -2;
/// The bytes are not a private key of the scheme.
pub const LANNER_ERR_INVALID_PRIVATE_KEY: Status = -3;
/// A pointer that is needed is NULL.
pub const LANNER_ERR_NULL_POINTER: Status = -4;
/// An output's capacity is too small. Nothing was written to it, and nothing was spent.
pub const LANNER_ERR_BUFFER_TOO_SMALL: Status = -5;
/// A length, a capacity, a number of uses or a flag is out of range.
pub const LANNER_ERR_INVALID_ARGUMENT: Status = -6;
/// There is no such scheme.
pub const LANNER_ERR_UNKNOWN_SCHEME: Status = -7;
/// There is no such form for this scheme and operation, or the signature does not fit it.
pub const LANNER_ERR_FORM: Status = -8;
/// The presignature or token is used up, or the stream is finished.
pub const LANNER_ERR_EXHAUSTED: Status = -9;
/// The presignature or token was made before this process forked.
pub const LANNER_ERR_FORKED: Status = -10;
/// Another thread is using the stream or presignature.
pub const LANNER_ERR_BUSY: Status = -11;
/// The random source failed.
pub const LANNER_ERR_RANDOMNESS: Status = -12;
/// `LANNER_BACKEND` names no back end that this processor can run, or the thread's floating-point
/// rounding mode is not `FE_TONEAREST`.
pub const LANNER_ERR_BACKEND: Status = -13;
/// The file is damaged, or does not hold what was asked for.
pub const LANNER_ERR_KEY_FILE: Status = -14;
/// The password is missing or wrong.
pub const LANNER_ERR_PASSWORD: Status = -15;
/// The operating system refused a file, a thread or the memory to stretch a password.
pub const LANNER_ERR_SYSTEM: Status = -16;
/// A bug in Lanner, or faulty hardware.
pub const LANNER_ERR_INTERNAL: Status = -17;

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

pub fn status_of(error: Error) -> Status {
    status_of_kind(error.kind())
}

fn status_of_kind(kind: ErrorKind) -> Status {
    match kind {
        ErrorKind::InvalidSignature => LANNER_ERR_INVALID_SIGNATURE,
        ErrorKind::InvalidPublicKey => LANNER_ERR_INVALID_PUBLIC_KEY,
        ErrorKind::InvalidPrivateKey => LANNER_ERR_INVALID_PRIVATE_KEY,
        ErrorKind::InvalidArgument => LANNER_ERR_INVALID_ARGUMENT,
        ErrorKind::UnknownScheme => LANNER_ERR_UNKNOWN_SCHEME,
        ErrorKind::Form => LANNER_ERR_FORM,
        ErrorKind::Exhausted => LANNER_ERR_EXHAUSTED,
        ErrorKind::Forked => LANNER_ERR_FORKED,
        ErrorKind::Randomness => LANNER_ERR_RANDOMNESS,
        ErrorKind::Backend => LANNER_ERR_BACKEND,
        ErrorKind::KeyFile => LANNER_ERR_KEY_FILE,
        ErrorKind::Password => LANNER_ERR_PASSWORD,
        ErrorKind::System | ErrorKind::OutOfMemory => LANNER_ERR_SYSTEM,
        ErrorKind::Internal => LANNER_ERR_INTERNAL,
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
