//! Why an SSH signature cannot be made, or is refused.

use alloc::{boxed::Box, string::String};
use core::fmt;

use super::lines::MAX_PRINCIPALS;
use super::{Fingerprint, MAX_LIST_LEN, MAX_NAMESPACE_LEN};
use crate::{VerifyingKey, keyfile};

/// The result of making or checking an SSH signature.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why an SSH signature cannot be made, or is refused.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The signature names a key that is not trusted.
    UnknownKey {
        /// That key.
        key: Box<VerifyingKey>,
        /// The number and fault of a line that was passed over, and may be meant for it.
        passed_over: Option<(usize, LineFault)>,
    },
    /// The key is trusted, but not as this principal.
    OtherPrincipal(String),
    /// The key's `valid-before` has passed.
    ExpiredKey {
        /// The key's principals.
        signer: String,
        /// The time, as the list has it.
        until: String,
    },
    /// The key's `valid-after` has not come.
    NotYetValid {
        /// The key's principals.
        signer: String,
        /// The time, as the list has it.
        from: String,
    },
    /// The key with this fingerprint is in the list of revoked keys.
    RevokedKey(Fingerprint),
    /// The signature was made for another namespace.
    OtherPurpose {
        /// The namespace asked for.
        expected: String,
        /// The signature's.
        found: String,
    },
    /// The key is trusted only for other namespaces.
    PurposeNotAllowed {
        /// The key's principals.
        signer: String,
        /// The namespace asked for.
        namespace: String,
        /// The key's `namespaces`.
        allowed: String,
    },
    /// The key is trusted, and did not sign this message.
    ChangedContent,
    /// The file has no `SSH SIGNATURE` block. It may be a plain signature.
    NotSsh,
    /// The signature is by a key of this type, which is not Falcon.
    OtherAlgorithm(String),
    /// The signature's framing is wrong in the way given.
    Malformed(&'static str),
    /// This is not the name of a [`Hash`](super::Hash).
    UnknownHash(String),
    /// The namespace is empty, is longer than [`MAX_NAMESPACE_LEN`] or holds a zero byte.
    Namespace,
    /// This is not a time that [`parse_time`](super::parse_time) reads.
    Time(String),
    /// The list is longer than [`MAX_LIST_LEN`].
    ListTooLarge,
    /// The list of revoked keys cannot be understood, for the reason given.
    RevocationList(&'static str),
    /// A file cannot be read, a key has no SSH key type, or Falcon itself reports an error.
    File(keyfile::Error),
}

/// Why a line of an allowed-signers file allows nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineFault {
    /// It starts with the key.
    NoPrincipal,
    /// It has more than 1024 principals.
    TooManyPrincipals,
    /// It is not principals, options and a key.
    Syntax,
    /// Its key is damaged.
    Key,
    /// It has this option, which is not implemented.
    UnknownOption(String),
    /// This option's value is not in double quotes.
    Unquoted(String),
    /// It has this option twice.
    Repeated(String),
    /// This is not a time.
    Time(String),
    /// Its `valid-before` is not later than its `valid-after`.
    NeverValid,
}

impl Error {
    pub(super) fn unknown_key(key: &VerifyingKey, passed_over: Option<(usize, LineFault)>) -> Self {
        Self::UnknownKey { key: Box::new(key.clone()), passed_over }
    }

    /// If this is a verdict against a signature, a word for it that programs can rely on:
    /// `unknown-key`, `expired-key`, `not-yet-valid`, `revoked-key`, `other-purpose`,
    /// `changed-content` or `malformed`. Any other error left the signature unjudged.
    pub fn reason(&self) -> Option<&'static str> {
        Some(match self {
            Self::UnknownKey { .. } | Self::OtherPrincipal(_) | Self::OtherAlgorithm(_) => {
                "unknown-key"
            }
            Self::ExpiredKey { .. } => "expired-key",
            Self::NotYetValid { .. } => "not-yet-valid",
            Self::RevokedKey(_) => "revoked-key",
            Self::OtherPurpose { .. } | Self::PurposeNotAllowed { .. } => "other-purpose",
            Self::ChangedContent => "changed-content",
            Self::NotSsh
            | Self::Malformed(_)
            | Self::UnknownHash(_)
            | Self::File(keyfile::Error::Key(crate::Error::InvalidSignature(_))) => "malformed",
            Self::Namespace
            | Self::Time(_)
            | Self::ListTooLarge
            | Self::RevocationList(_)
            | Self::File(_) => return None,
        })
    }
}

impl<E: Into<keyfile::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        Self::File(error.into())
    }
}

impl core::error::Error for Error {}

const TIME_FORMAT: &str = "write YYYYMMDD or YYYYMMDDHHMM[SS], with a Z after it for UTC";

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownKey { key, passed_over } => {
                write!(f, "unknown key: {} {}", key.scheme(), keyfile::Fingerprint::of(key))?;
                if let Ok(fingerprint) = Fingerprint::of(key) {
                    write!(f, " ({fingerprint})")?;
                }
                f.write_str(" is not among the trusted keys")?;
                passed_over.iter().try_for_each(|(number, fault)| {
                    write!(f, "; line {number} of the list was passed over: {fault}")
                })
            }
            Self::OtherPrincipal(principal) => {
                write!(f, "unknown key for {principal:?}: it is listed only for other principals")
            }
            Self::ExpiredKey { signer, until } => {
                write!(f, "expired key: the key of {signer} was valid until {until}")
            }
            Self::NotYetValid { signer, from } => {
                write!(f, "key not yet valid: the key of {signer} is valid from {from}")
            }
            Self::RevokedKey(fingerprint) => write!(f, "revoked key: {fingerprint}"),
            Self::OtherPurpose { expected, found } => {
                write!(
                    f,
                    "another purpose: it was signed for namespace {found:?}, not {expected:?}"
                )
            }
            Self::PurposeNotAllowed { signer, namespace, allowed } => write!(
                f,
                "another purpose: the key of {signer} is trusted for namespaces {allowed:?}, \
                 not for {namespace:?}"
            ),
            Self::ChangedContent => {
                f.write_str("changed content: the signature does not match these bytes")
            }
            Self::NotSsh => f.write_str("this is not an SSH signature"),
            Self::OtherAlgorithm(key_type) => write!(
                f,
                "unknown key: it is of type {key_type:?}, which Lanner lacks; use ssh-keygen -Y"
            ),
            Self::Malformed(fault) => write!(f, "the SSH signature is damaged: {fault}"),
            Self::UnknownHash(name) => write!(f, "the hash {name:?} is neither sha256 nor sha512"),
            Self::Namespace => {
                write!(f, "a namespace has 1 to {MAX_NAMESPACE_LEN} bytes, none of them zero")
            }
            Self::Time(text) => write!(f, "{text:?} is not a time; {TIME_FORMAT}"),
            Self::ListTooLarge => write!(f, "the list is over {} MiB", MAX_LIST_LEN >> 20),
            Self::RevocationList(fault) => {
                write!(f, "the list of revoked keys cannot be used: {fault}")
            }
            Self::File(error) => error.fmt(f),
        }
    }
}

impl fmt::Display for LineFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPrincipal => f.write_str("it needs a name before the key"),
            Self::TooManyPrincipals => write!(f, "it has more than {MAX_PRINCIPALS} principals"),
            Self::Syntax => f.write_str(
                "it is not principals, options and a key, with commas and no spaces inside each",
            ),
            Self::Key => f.write_str("its key is damaged"),
            Self::UnknownOption(name) => write!(f, "the option {name:?} is not implemented"),
            Self::Unquoted(name) => write!(f, "{name} needs a value in double quotes"),
            Self::Repeated(name) => write!(f, "it has {name} twice"),
            Self::Time(text) => write!(f, "{text:?} is not a time; {TIME_FORMAT}"),
            Self::NeverValid => f.write_str("its valid-before is not after its valid-after"),
        }
    }
}
