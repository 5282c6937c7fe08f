//! The one classification of errors, from which each front end takes its status or exception.

use core::fmt;

/// What a caller can do about an error, without its details.
///
/// The list is exhaustive so that a front end matches every kind, and a new one cannot fall
/// silently into the wrong class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// The signature is malformed, or is not this key's signature of this message.
    InvalidSignature,
    /// The bytes are not a public key of the scheme.
    InvalidPublicKey,
    /// The bytes are not a private key of the scheme.
    InvalidPrivateKey,
    /// An argument is out of range, or does not go with another.
    InvalidArgument,
    /// There is no such scheme.
    UnknownScheme,
    /// There is no such form for this scheme and operation, or the signature does not fit it.
    Form,
    /// The presignature or token is used up.
    Exhausted,
    /// The presignature or token was made before this process forked.
    Forked,
    /// The random source failed.
    Randomness,
    /// The back end or the floating-point rounding mode is unusable.
    Backend,
    /// The file is damaged, or does not hold what was asked for.
    KeyFile,
    /// The password is missing, empty or wrong.
    Password,
    /// The operating system refused a file, a thread or another service.
    System,
    /// The memory to stretch a password is not available.
    OutOfMemory,
    /// A bug in Lanner, or faulty hardware.
    Internal,
}

impl ErrorKind {
    /// A name for programs to compare, such as `invalid-signature`. It never changes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::InvalidSignature => "invalid-signature",
            Self::InvalidPublicKey => "invalid-public-key",
            Self::InvalidPrivateKey => "invalid-private-key",
            Self::InvalidArgument => "invalid-argument",
            Self::UnknownScheme => "unknown-scheme",
            Self::Form => "form",
            Self::Exhausted => "exhausted",
            Self::Forked => "forked",
            Self::Randomness => "randomness",
            Self::Backend => "backend",
            Self::KeyFile => "key-file",
            Self::Password => "password",
            Self::System => "system",
            Self::OutOfMemory => "out-of-memory",
            Self::Internal => "internal",
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
