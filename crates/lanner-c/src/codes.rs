//! Status codes.

use lanner::{Error, ErrorKind};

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

pub fn status_of(error: Error) -> Status {
    status_of_kind(error.kind())
}

pub fn status_of_kind(kind: ErrorKind) -> Status {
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
