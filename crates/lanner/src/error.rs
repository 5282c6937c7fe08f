//! The library's errors. Each names its cause and none holds a secret.

use core::fmt;

#[cfg(feature = "cells")]
use crate::encoding::cells::{Encoding, Field};
use crate::{ErrorKind, Scheme};

/// The result of a Lanner operation.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why an operation failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The signature is malformed, or is not this key's signature of this message.
    InvalidSignature(SignatureFault),
    /// The bytes are not a public key of the scheme.
    InvalidPublicKey(KeyFault),
    /// The bytes are not a private key of the scheme.
    InvalidPrivateKey(KeyFault),
    /// A seed has this length instead of 32 bytes.
    SeedLength(usize),
    /// The text is not the mnemonic of an Algorand account.
    #[cfg(feature = "algorand")]
    InvalidMnemonic(MnemonicFault),
    /// This build or processor does not give the deterministic signer's known answer. A signature
    /// that differs from another library's would reveal the key, so none is made.
    #[cfg(feature = "algorand")]
    SelfTest,
    /// The name is not that of a [`Scheme`].
    UnknownScheme,
    /// The name is not that of a [`Form`](crate::Form).
    UnknownForm,
    /// The operation is for online schemes only.
    NotOnline(Scheme),
    /// The scheme has no such signature form.
    UnsupportedForm(Scheme),
    /// The signature is valid in its own form but does not fit the one asked for.
    DoesNotFit,
    /// The number of uses is outside 1 to 8, or is not 1 for a scheme without tokens.
    InvalidUses(Scheme),
    /// The presignature or token has no use left.
    Exhausted,
    /// The presignature or token was made by another process, before a fork.
    Forked,
    /// A pool's capacity is outside 1 to 65536.
    PoolCapacity,
    /// Other code has set this thread to round floating point otherwise than to nearest.
    RoundingMode,
    /// The random source reported a failure.
    Randomness,
    /// Far more attempts failed than chance allows, which points to faulty hardware.
    TooManyAttempts,
    /// The name is not that of a back end.
    UnknownBackend,
    /// This processor or build lacks the named back end.
    UnavailableBackend(&'static str),
    /// The operating system refused to start a thread.
    Threads,
    /// The field of a batch's item is not in the encoding that the rules name.
    #[cfg(feature = "cells")]
    Undecodable(Field, Encoding),
    /// The name is not that of a field's [`Encoding`].
    #[cfg(feature = "cells")]
    UnknownEncoding,
    /// There is no memory for the decoded fields of a batch.
    #[cfg(feature = "cells")]
    OutOfMemory,
}

impl Error {
    /// The class of the error, which is the same in every interface.
    pub const fn kind(&self) -> ErrorKind {
        match self {
            Self::InvalidSignature(_) => ErrorKind::InvalidSignature,
            Self::InvalidPublicKey(_) => ErrorKind::InvalidPublicKey,
            Self::InvalidPrivateKey(_) => ErrorKind::InvalidPrivateKey,
            Self::SeedLength(_) => ErrorKind::InvalidArgument,
            #[cfg(feature = "algorand")]
            Self::InvalidMnemonic(_) => ErrorKind::InvalidPrivateKey,
            #[cfg(feature = "algorand")]
            Self::SelfTest => ErrorKind::Internal,
            Self::UnknownScheme => ErrorKind::UnknownScheme,
            Self::UnknownForm | Self::UnsupportedForm(_) | Self::DoesNotFit => ErrorKind::Form,
            Self::NotOnline(_) | Self::InvalidUses(_) => ErrorKind::InvalidArgument,
            Self::Exhausted => ErrorKind::Exhausted,
            Self::Forked => ErrorKind::Forked,
            Self::PoolCapacity => ErrorKind::InvalidArgument,
            Self::Randomness => ErrorKind::Randomness,
            Self::TooManyAttempts => ErrorKind::Internal,
            Self::RoundingMode | Self::UnknownBackend | Self::UnavailableBackend(_) => {
                ErrorKind::Backend
            }
            Self::Threads => ErrorKind::System,
            #[cfg(feature = "cells")]
            Self::Undecodable(..) | Self::UnknownEncoding => ErrorKind::InvalidArgument,
            #[cfg(feature = "cells")]
            Self::OutOfMemory => ErrorKind::OutOfMemory,
        }
    }
}

/// What is wrong with a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyFault {
    /// The length is wrong.
    Length {
        /// The scheme's length in bytes.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A header byte is wrong.
    Header {
        /// The scheme's byte.
        expected: u8,
        /// The byte given.
        found: u8,
    },
    /// The key is of another scheme.
    Scheme {
        /// The scheme asked for.
        expected: Scheme,
        /// The key's scheme.
        found: Scheme,
    },
    /// The number of uses of an online key is outside 1 to 8.
    Uses(u8),
    /// A coefficient is outside its range.
    Coefficient,
    /// The public key is out of range as Falcon's, and in range in FN-DSA's order of bits.
    FnDsa,
    /// A stored public key is not that of the private key beside it.
    Mismatch,
    /// f has no inverse modulo q.
    NotInvertible,
    /// No short G satisfies fG - gF = q.
    NtruEquation,
    /// The basis is too long or too skewed for the scheme's sampler.
    Quality,
}

/// Why a signature was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignatureFault {
    /// The scheme has no signature of this length.
    Length(usize),
    /// A header byte is wrong.
    Header {
        /// The scheme's byte.
        expected: u8,
        /// The byte given.
        found: u8,
    },
    /// The coefficients end early, are out of range or include a minus zero.
    Encoding,
    /// The bits after the last coefficient are not the padding of any form.
    Padding,
    /// The signature is malformed as Falcon's, and well formed in FN-DSA's order of bits. Only
    /// [`repair`](crate::repair) looks for this.
    FnDsa,
    /// The signature is not in the form that the caller insists on.
    Form,
    /// The salt of a Falcon-1024 signature is none of those that Algorand's scheme can name.
    #[cfg(feature = "algorand")]
    Salt,
    /// The signature is well formed, but not for this key and message.
    Mismatch,
    /// The few-time key of an online signature is not certified by this key.
    Certificate,
}

/// What is wrong with a mnemonic. Positions count from 1, and no word is ever held.
#[cfg(feature = "algorand")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MnemonicFault {
    /// It has this many words instead of 25.
    Count(usize),
    /// The word at this position is not in the list.
    Word(usize),
    /// The word at this position is in the list, but no mnemonic has it there.
    Misplaced(usize),
    /// The last word is not the checksum of the others.
    Checksum,
}

#[cfg(feature = "algorand")]
impl fmt::Display for MnemonicFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Count(found) => write!(f, "its word count is {found}, not 25"),
            Self::Word(position) => write!(f, "word {position} is not in the English word list"),
            Self::Misplaced(position) => write!(f, "word {position} cannot stand in that place"),
            Self::Checksum => f.write_str(
                "word 25, the checksum, does not match: a word is wrong or out of order",
            ),
        }
    }
}

impl From<SignatureFault> for Error {
    fn from(fault: SignatureFault) -> Self {
        Self::InvalidSignature(fault)
    }
}

impl core::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidSignature(fault) => write!(f, "invalid signature: {fault}"),
            Self::InvalidPublicKey(fault) => write!(f, "invalid public key: {fault}"),
            Self::InvalidPrivateKey(fault) => write!(f, "invalid private key: {fault}"),
            Self::SeedLength(found) => {
                write!(f, "a seed has 32 bytes, not {found}")?;
                if *found > 32 {
                    f.write_str(" (derive 32 from a longer one, as with HMAC-SHA-256)")?;
                }
                Ok(())
            }
            #[cfg(feature = "algorand")]
            Self::InvalidMnemonic(fault) => write!(f, "invalid mnemonic: {fault}"),
            #[cfg(feature = "algorand")]
            Self::SelfTest => f.write_str(
                "the deterministic signer failed its self-test, so it signs nothing; \
                 suspect the compiler's floating-point options or the hardware",
            ),
            Self::UnknownScheme => {
                f.write_str("unknown scheme; the schemes are")?;
                let mut separators = [" "].into_iter().chain(core::iter::repeat(", "));
                (Scheme::ALL.iter().zip(&mut separators))
                    .try_for_each(|(scheme, separator)| write!(f, "{separator}{scheme}"))
            }
            Self::UnknownForm => {
                f.write_str("unknown form; the forms are compressed, padded and constant-time")
            }
            Self::NotOnline(scheme) => {
                write!(f, "{scheme} has no tokens; only the online schemes do")
            }
            Self::UnsupportedForm(scheme) => {
                write!(f, "{scheme} has no such signature form for this operation")
            }
            Self::DoesNotFit => f.write_str("the signature is too long for the form asked for"),
            Self::InvalidUses(scheme) if scheme.key_prefix_len() == 0 => {
                write!(f, "{scheme} has no tokens, so it takes no number of uses")
            }
            Self::InvalidUses(scheme) => write!(f, "a token of {scheme} has 1 to 8 uses"),
            Self::Exhausted => f.write_str("the presignature or token is used up"),
            Self::Forked => f.write_str(
                "the presignature or token was made before this process forked; make a new one",
            ),
            Self::PoolCapacity => f.write_str("a pool's capacity must be from 1 to 65536"),
            Self::RoundingMode => {
                f.write_str("this thread's floating-point rounding mode is not to nearest")
            }
            Self::Randomness => f.write_str("the random source failed"),
            Self::TooManyAttempts => {
                f.write_str("far more attempts failed than chance allows; suspect the hardware")
            }
            Self::UnknownBackend => f.write_str(
                "unknown back end; LANNER_BACKEND takes portable, emulated, avx2, avx512 or neon",
            ),
            Self::UnavailableBackend(name) => {
                write!(f, "this processor cannot run the {name} back end")
            }
            Self::Threads => f.write_str("the operating system refused to start a thread"),
            #[cfg(feature = "cells")]
            Self::Undecodable(field, encoding) => write!(f, "{} is not {encoding}", field.name()),
            #[cfg(feature = "cells")]
            Self::UnknownEncoding => {
                f.write_str("unknown encoding; the encodings are hex, base64, base64url and text")
            }
            #[cfg(feature = "cells")]
            Self::OutOfMemory => f.write_str("there is not enough memory to decode the batch"),
        }
    }
}

impl fmt::Display for KeyFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Length { expected, found } => {
                write!(f, "it has {found} bytes, not {expected}")?;
                if found == expected - 1 {
                    f.write_str(" (it may lack its header byte, as Bouncy Castle's raw keys do)")?;
                }
                Ok(())
            }
            Self::Header { expected, found } => wrong_header(f, expected, found),
            Self::Scheme { expected, found } => write!(f, "it is a {found} key, not {expected}"),
            Self::Uses(found) => write!(f, "its tokens would have {found} uses, not 1 to 8"),
            Self::Coefficient => f.write_str("a coefficient is out of range"),
            Self::FnDsa => f.write_str(LIKELY_FN_DSA),
            Self::Mismatch => f.write_str("the public key stored with it is another key's"),
            Self::NotInvertible => f.write_str("f has no inverse modulo q"),
            Self::NtruEquation => f.write_str("f, g and F do not satisfy the NTRU equation"),
            Self::Quality => f.write_str(
                "the basis is outside the sampler's range; it may be another scheme's key",
            ),
        }
    }
}

impl fmt::Display for SignatureFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Length(found) => write!(f, "the scheme has no signature of {found} bytes"),
            Self::Header { expected, found } => {
                wrong_header(f, expected, found)?;
                match (expected, found) {
                    (0x39, 0x3a) => f.write_str(" (it is of degree 1024, the key of degree 512)"),
                    (0x3a, 0x39) => f.write_str(" (it is of degree 512, the key of degree 1024)"),
                    (0x39, 0x59) | (0x3a, 0x5a) => f.write_str(
                        " (convert a constant-time signature to another form first; \
                         at any other length, this is falcon-rust's header, and needs repair)",
                    ),
                    // The high byte of the length that starts one.
                    (0x39, 2) | (0x3a, 4 | 5) => f.write_str(" (it may be a NIST signed message)"),
                    (0xba, 0x39 | 0x3a | 0x59 | 0x5a) => {
                        f.write_str(" (it is an ordinary signature, not of algorand-falcon-1024)")
                    }
                    (0xba, 0xda) => f.write_str(" (convert it to the compressed form first)"),
                    (_, 0xba | 0xda) => f.write_str(" (it is a signature of algorand-falcon-1024)"),
                    _ => Ok(()),
                }
            }
            Self::Encoding => f.write_str("its coefficients are cut short or wrongly encoded"),
            Self::Padding => {
                f.write_str("it has stray bits or bytes at its end, or padding of a wrong length")
            }
            Self::FnDsa => f.write_str(LIKELY_FN_DSA),
            Self::Form => f.write_str("it is not in the required form"),
            #[cfg(feature = "algorand")]
            Self::Salt => {
                f.write_str("its salt is not Algorand's fixed one, so it has no deterministic form")
            }
            Self::Mismatch => f.write_str("it does not match this key and message"),
            Self::Certificate => f.write_str("its few-time key is not certified by this key"),
        }
    }
}

const LIKELY_FN_DSA: &str = "it is likely FN-DSA, which is not round-3 Falcon";

fn wrong_header(f: &mut fmt::Formatter<'_>, expected: u8, found: u8) -> fmt::Result {
    write!(f, "a header byte is {found:#04x}, not {expected:#04x}")
}
