//! Why a key or signature file cannot be read or written. No error holds a secret.

use alloc::string::String;
use core::fmt;

use pkcs8::der;

use super::{Encoding, Kind, Layout, MAX_PBKDF2_ITERATIONS, MAX_SCRYPT_WORK};
use crate::{ErrorKind, Scheme, repair::Origin, text::Digits};

/// The result of reading or writing a key or signature file.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a key or signature file cannot be read or written.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The file is longer than [`MAX_FILE_LEN`](super::MAX_FILE_LEN).
    TooLarge,
    /// The file has nothing in it.
    Empty,
    /// The file is binary, and in none of the known formats.
    Unrecognized,
    /// The file is text, but neither PEM nor one value in hex or base64.
    Text,
    /// The file is text that spells out this many bytes, which are in none of the known formats.
    Digits(Digits, usize),
    /// The file's bytes, this many, are no signature of any scheme.
    NoSignature(usize),
    /// The signature must go through [`repair`](crate::repair) before it is verified.
    NeedsRepair(Origin),
    /// The seed is 32 printable characters.
    SeedIsText,
    /// The seed is text, but not one value in hex or base64.
    NoSeed,
    /// The file is a PKCS#12 key store.
    Pkcs12,
    /// The private key is in oqs-provider's short-lived QSC encoding.
    QscLayout,
    /// A PEM block is damaged in the way given.
    Pem(&'static str),
    /// The only PEM blocks are of other types. This is the first one's label.
    PemLabel(String),
    /// The DER encoding is damaged.
    Der(der::Error),
    /// The DER encoding is sound, but is not the structure named.
    Structure(&'static str),
    /// The file holds something else than was asked for.
    WrongKind {
        /// What was asked for.
        expected: Kind,
        /// What the file holds.
        found: Kind,
    },
    /// The file holds different things of the kind asked for.
    Ambiguous(Kind),
    /// The key is raw bytes, and no scheme was named.
    SchemeNeeded,
    /// The key is of another scheme than the one named.
    WrongScheme {
        /// The scheme named.
        expected: Scheme,
        /// The file's scheme.
        found: Scheme,
    },
    /// The key's object identifier is not that of a scheme of Lanner's.
    UnknownAlgorithm {
        /// The identifier, in dotted form where it has one.
        identifier: String,
        /// What it stands for, where that can be told.
        name: Option<&'static str>,
    },
    /// The private key has FN-DSA's header and length.
    FnDsa,
    /// The signature has FN-DSA's order of bits.
    FnDsaSignature,
    /// The public key stored with a private key is not that key's.
    PublicKeyMismatch,
    /// The name is not that of an [`Encoding`].
    UnknownEncoding,
    /// The name is not that of a [`Layout`].
    UnknownLayout,
    /// Bouncy Castle's layout was asked for, and Bouncy Castle lacks this scheme.
    UnsupportedLayout(Scheme),
    /// SSH has key types for Falcon alone, and not for this scheme.
    NoSshKeyType(Scheme),
    /// The SSH encoding was asked for, and is for public keys alone.
    SshPrivate,
    /// An SSH public key is damaged in the way given.
    SshKey(&'static str),
    /// The key is encrypted, and no password was given.
    PasswordNeeded,
    /// The password is wrong, or the encrypted bytes are damaged.
    WrongPassword,
    /// An empty password would protect nothing.
    EmptyPassword,
    /// A raw key has no room for encryption.
    RawEncrypted,
    /// The key is encrypted by a method or with parameters that are not supported.
    UnsupportedEncryption,
    /// The file asks for more than [`MAX_SCRYPT_WORK`] or [`MAX_PBKDF2_ITERATIONS`].
    CostTooHigh,
    /// Stretching the password takes this many bytes, which cannot be allocated.
    OutOfMemory(u64),
    /// The file is sound, but the key inside it is not, or the random source failed.
    Key(crate::Error),
    /// The operating system refused to read or write the file.
    #[cfg(feature = "std")]
    Io(std::io::Error),
}

impl Error {
    /// The class of the error, which is the same in every interface.
    pub const fn kind(&self) -> ErrorKind {
        match self {
            Self::TooLarge
            | Self::Empty
            | Self::Unrecognized
            | Self::Text
            | Self::Digits(..)
            | Self::NoSignature(_)
            | Self::NeedsRepair(_)
            | Self::SeedIsText
            | Self::NoSeed
            | Self::Pkcs12
            | Self::QscLayout
            | Self::Pem(_)
            | Self::PemLabel(_)
            | Self::Der(_)
            | Self::Structure(_)
            | Self::WrongKind { .. }
            | Self::Ambiguous(_)
            | Self::SchemeNeeded
            | Self::WrongScheme { .. }
            | Self::UnknownAlgorithm { .. }
            | Self::FnDsa
            | Self::SshKey(_)
            | Self::FnDsaSignature
            | Self::PublicKeyMismatch
            | Self::UnsupportedEncryption
            | Self::CostTooHigh => ErrorKind::KeyFile,
            Self::UnknownEncoding
            | Self::UnknownLayout
            | Self::UnsupportedLayout(_)
            | Self::NoSshKeyType(_)
            | Self::SshPrivate
            | Self::RawEncrypted => ErrorKind::InvalidArgument,
            Self::PasswordNeeded | Self::WrongPassword | Self::EmptyPassword => ErrorKind::Password,
            Self::OutOfMemory(_) => ErrorKind::OutOfMemory,
            Self::Key(error) => error.kind(),
            #[cfg(feature = "std")]
            Self::Io(_) => ErrorKind::System,
        }
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Key(error)
    }
}

impl From<der::Error> for Error {
    fn from(error: der::Error) -> Self {
        Self::Der(error)
    }
}

#[cfg(feature = "std")]
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

impl core::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => f.write_str("the file is over 1 MiB, so it is no key or signature"),
            Self::Empty => f.write_str("the file is empty"),
            Self::Unrecognized => f.write_str(
                "the file is no key or signature: it has no -----BEGIN line, is not DER, \
                 and has the length of no raw key (text must be UTF-8, or UTF-16 with a byte-order mark)",
            ),
            Self::Text => f.write_str(
                "the text has no -----BEGIN line, and is not one whole value in hex or base64; \
                 remove anything else, or start a title with #",
            ),
            Self::Digits(digits, len) => write!(
                f,
                "the text has no -----BEGIN line, and as {digits} it is {len} bytes, which are no \
                 key or signature; it may be cut short, or have other text with it"
            ),
            Self::NoSignature(len) => write!(f, "its {len} bytes are no signature of any scheme"),
            Self::NeedsRepair(origin) => write!(f, "this is a {origin}, so it is not verified as it is"),
            Self::SeedIsText => f.write_str(
                "the seed is 32 printable characters, so a passphrase or half of a seed in hex; \
                 a seed is 32 random bytes, or their 64 hex digits. If these characters were meant, \
                 the same key comes from their bytes in hex: head -c 32 FILE | od -An -v -tx1",
            ),
            Self::NoSeed => f.write_str(
                "the text is not one whole value in hex or base64; \
                 a seed is 32 random bytes, or their 64 hex digits",
            ),
            Self::Pkcs12 => f.write_str(
                "the file is a PKCS#12 key store (.p12 or .pfx), which Lanner does not read; \
                 take the key or certificate out with `openssl pkcs12 -in FILE`",
            ),
            Self::QscLayout => f.write_str(
                "the private key is in oqs-provider's QSC encoding of 2023, whose inner length is \
                 wrong; export it again without that encoding",
            ),
            Self::Pem(fault) => write!(f, "the PEM block is damaged: {fault}"),
            Self::PemLabel(label) => write!(
                f,
                "the PEM block is labelled {label:?}, which is no key or signature of Lanner's"
            ),
            Self::Der(error) => write!(f, "the DER encoding is damaged: {error}"),
            Self::Structure(expected) => write!(f, "the DER structure is not {expected}"),
            Self::WrongKind { expected, found } => {
                write!(f, "this is a {found}, where a {expected} belongs")
            }
            Self::Ambiguous(kind) => {
                write!(f, "the file holds more than one {kind}; keep the one meant")
            }
            Self::SchemeNeeded => f.write_str("a raw key does not tell its scheme; name it"),
            Self::WrongScheme { expected, found } => {
                write!(f, "the key's scheme is {found}, not {expected}")
            }
            Self::UnknownAlgorithm { identifier, name } => match name {
                Some(name) => write!(f, "the key is {name} ({identifier}), which Lanner lacks"),
                None => write!(f, "the key's algorithm identifier {identifier} is unknown"),
            },
            Self::FnDsa => f.write_str("the key is likely FN-DSA, which is not round-3 Falcon"),
            Self::FnDsaSignature => {
                f.write_str("the signature is likely FN-DSA, which is not round-3 Falcon")
            }
            Self::UnknownEncoding => unknown(f, "encoding", Encoding::ALL),
            Self::UnknownLayout => unknown(f, "layout", Layout::ALL),
            Self::PublicKeyMismatch => {
                f.write_str("the public key stored in the file does not belong to its private key")
            }
            Self::UnsupportedLayout(scheme) => {
                write!(f, "Bouncy Castle's layout is for Falcon keys, not {scheme}")
            }
            Self::NoSshKeyType(scheme) => {
                write!(f, "SSH has no key type for {scheme}, only for falcon-512 and falcon-1024")
            }
            Self::SshPrivate => f.write_str("the ssh encoding is for public keys only"),
            Self::SshKey(fault) => write!(f, "the SSH public key is damaged: {fault}"),
            Self::PasswordNeeded => f.write_str("the key is encrypted and needs its password"),
            Self::WrongPassword => f.write_str("wrong password, or the file is damaged"),
            Self::EmptyPassword => f.write_str("the password is empty"),
            Self::RawEncrypted => f.write_str("a raw key cannot be encrypted"),
            Self::UnsupportedEncryption => f.write_str(
                "the key's encryption is not PBES2 with AES-CBC or 3DES and valid scrypt or PBKDF2 \
                 parameters; `openssl pkcs8 -topk8 -in FILE` encrypts it again",
            ),
            Self::CostTooHigh => write!(
                f,
                "the file's password cost is past the limit (scrypt: N * r * p up to \
                 {MAX_SCRYPT_WORK}; PBKDF2: up to {MAX_PBKDF2_ITERATIONS} iterations)"
            ),
            Self::OutOfMemory(bytes) => write!(
                f,
                "stretching the password takes {} MiB of memory, which is not available",
                bytes >> 20
            ),
            Self::Key(error) => error.fmt(f),
            #[cfg(feature = "std")]
            Self::Io(error) => error.fmt(f),
        }
    }
}

fn unknown(f: &mut fmt::Formatter<'_>, what: &str, choices: &[impl fmt::Display]) -> fmt::Result {
    write!(f, "unknown {what}; the {what}s are {}", choices[0])?;
    choices[1..].iter().try_for_each(|choice| write!(f, ", {choice}"))
}
