//! Algorand's native accounts, and its signatures as ordinary Falcon ones.
//!
//! The scheme itself is [`Scheme::AlgorandFalcon1024`], and signs and verifies like any other.
//!
//! ```
//! use lanner::algorand;
//!
//! let key = algorand::key_from_mnemonic("abandon ".repeat(24) + "invest")?;
//! let address = algorand::address(key.verifying_key())?;
//! assert!(address.to_string().starts_with("UGEDBJQD4LZF6OMF"));
//! assert_eq!(key.sign(b"TX...")?, key.sign(b"TX...")?);
//! # Ok::<(), lanner::Error>(())
//! ```
//!
//! Signing one message twice repeats the same computation, which opens this scheme to fault attacks
//! that Lanner's others resist better.

mod address;
#[cfg(feature = "alloc")]
mod mnemonic;

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

pub use address::Address;

use crate::{Error, KeyFault, Result, Scheme, SignatureFault, VerifyingKey, rules::CONSTANT_TIME};
#[cfg(feature = "alloc")]
use crate::{
    Form, SigningKey,
    arch::{SecretBuffer, try_and_scrub_stack},
    forms,
    rules::{BODY_START, SIGNATURE},
};

/// The scheme of Algorand's accounts and state proofs.
pub const SCHEME: Scheme = Scheme::AlgorandFalcon1024;

/// The key of a native account, from its 25 words. They may be in any letter case, with spaces, line
/// ends or commas between them.
///
/// # Errors
/// [`Error::InvalidMnemonic`], which names a wrong word by its position alone.
#[cfg(feature = "alloc")]
pub fn key_from_mnemonic(words: impl AsRef<[u8]>) -> Result<SigningKey> {
    /// Stack that reading a mnemonic may touch.
    const FRAMES: usize = 8 * 1024;
    let seed = try_and_scrub_stack::<FRAMES, _, _>(|| {
        mnemonic::seed(words.as_ref()).map(|seed| SecretBuffer::joined(&[&seed]))
    });
    SigningKey::from_seed(SCHEME, &seed.map_err(Error::InvalidMnemonic)?)
}

/// The address of a key's native account, with the address salt that Algorand's tools choose.
///
/// # Errors
/// [`Error::InvalidPublicKey`] for a key of another scheme, whose signatures the chain would refuse.
pub fn address(key: &VerifyingKey) -> Result<Address> {
    match key.scheme() {
        SCHEME => Address::of(key.as_bytes()),
        found => Err(Error::InvalidPublicKey(KeyFault::Scheme { expected: SCHEME, found })),
    }
}

/// The salt version of a signature in either form. Signers write 0, and state proofs insist on it,
/// but accounts take any, and so does verification here.
///
/// # Errors
/// [`Error::InvalidSignature`], if the header or the length is wrong.
pub fn salt_version(signature: &[u8]) -> Result<u8> {
    let rules = SCHEME.message_rules();
    if signature.first() != Some(&rules.header(CONSTANT_TIME)) {
        rules.check_frame(signature)?;
    } else if signature.len() != rules.constant_time_len() {
        return Err(SignatureFault::Length(signature.len()).into());
    }
    Ok(signature[1])
}

/// A signature as one of `falcon-1024` in the same form, which any Falcon verifier takes under the
/// same raw public key. It is 39 bytes longer.
///
/// # Errors
/// [`Error::InvalidSignature`].
#[cfg(feature = "alloc")]
pub fn to_falcon(signature: &[u8]) -> Result<Vec<u8>> {
    let (rules, form) = (SCHEME.message_rules(), forms::detect(SCHEME, signature)?);
    let header = Scheme::Falcon1024.message_rules().header(kind(form));
    Ok([&[header][..], &rules.salt_of(signature), &signature[rules.body_start()..]].concat())
}

/// The reverse of [`to_falcon`]. A padded signature becomes a compressed one.
///
/// # Errors
/// [`Error::InvalidSignature`], also if its salt is not one of Algorand's.
#[cfg(feature = "alloc")]
pub fn from_falcon(signature: &[u8]) -> Result<Vec<u8>> {
    let form = match forms::detect(Scheme::Falcon1024, signature)? {
        Form::Compressed | Form::Padded => Form::Compressed,
        Form::ConstantTime => Form::ConstantTime,
    };
    let (rules, signature) =
        (SCHEME.message_rules(), forms::convert(Scheme::Falcon1024, signature, form)?);
    let (start, body) = signature.split_at(BODY_START);
    let version = start[1..].strip_suffix(rules.implied_salt()).ok_or(SignatureFault::Salt)?;
    Ok([&[rules.header(kind(form))], version, body].concat())
}

#[cfg(feature = "alloc")]
fn kind(form: Form) -> u8 {
    if form == Form::ConstantTime { CONSTANT_TIME } else { SIGNATURE }
}
