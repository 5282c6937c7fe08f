//! Signatures as other libraries wrap or miswrite them.
//!
//! Verifiers take none of these, so that a signature has few encodings. Like conversion, repair
//! needs no key and checks the encoding but not the signature.
//!
//! Key files are told apart by trying this on them, so a copy of bytes that prove to be no signature
//! is wiped.

use alloc::vec::Vec;
use core::fmt;

use zeroize::Zeroizing;

use crate::{
    Family, Form, Result, Scheme, SignatureFault,
    encoding::keys::header,
    forms,
    rules::{BODY_START, CONSTANT_TIME, SIGNATURE},
};

/// FN-DSA's coefficients are at most 840. Read as Falcon's, they keep their bits above the seventh.
const FN_DSA_LIMIT: i16 = 840 | 0x7f;

/// What a signature was taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A detached signature, with nothing to repair.
    Detached,
    /// The NIST submission's signed message, whose message may be left out.
    SignedMessage,
    /// PQClean's padded signed message: the signature, then the message.
    PaddedSignedMessage,
    /// A signature with zeros up to this length, which is not the padded form's.
    Padding(usize),
    /// A signature under the constant-time form's header, as `falcon-rust` writes it.
    FalconRustHeader,
}

impl Origin {
    /// Whether a message came with the signature.
    pub const fn is_signed_message(self) -> bool {
        matches!(self, Self::SignedMessage | Self::PaddedSignedMessage)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Detached => f.write_str("detached signature"),
            Self::SignedMessage => f.write_str("NIST signed message"),
            Self::PaddedSignedMessage => f.write_str("padded NIST signed message"),
            Self::Padding(len) => {
                write!(
                    f,
                    "signature padded with zeros to {len} bytes, which is not the padded length"
                )
            }
            Self::FalconRustHeader => f.write_str("signature with falcon-rust's header byte"),
        }
    }
}

/// A well-formed detached signature, and what it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repaired<'a> {
    /// The signature.
    pub signature: Vec<u8>,
    /// Its form.
    pub form: Form,
    /// The message of a signed message; otherwise empty.
    pub message: &'a [u8],
    /// What the bytes were.
    pub origin: Origin,
}

/// The detached signature in `bytes`, which are one already or are any [`Origin`] of a Falcon
/// signature.
///
/// # Errors
/// As [`forms::detect`], with [`SignatureFault::FnDsa`] where that is the likely cause.
pub fn repair(scheme: Scheme, bytes: &[u8]) -> Result<Repaired<'_>> {
    let error = match forms::detect(scheme, bytes) {
        Ok(form) => {
            let signature = bytes.to_vec();
            return Ok(Repaired { signature, form, message: &[], origin: Origin::Detached });
        }
        Err(error) if scheme.family() == Family::Falcon => error,
        Err(error) => return Err(error),
    };
    let checked = |signature: &[u8], message, origin| {
        let form = compressed_or_padded(scheme, signature)?;
        Some(Repaired { signature: signature.to_vec(), form, message, origin })
    };
    // Compressed coefficients end in a one bit, so every zero byte after them is padding.
    let unpadded = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let split = |form, signed, origin| {
        let (signature, message) = forms::from_signed_message(scheme, form, signed).ok()?;
        checked(&signature, message, origin)
    };
    checked(unpadded, &[], Origin::Padding(bytes.len()))
        .or_else(|| checked(&with_falcon_header(scheme, bytes)?, &[], Origin::FalconRustHeader))
        .or_else(|| split(Form::Compressed, unpadded, Origin::SignedMessage))
        .or_else(|| split(Form::Padded, bytes, Origin::PaddedSignedMessage))
        .ok_or_else(|| if is_fn_dsa(scheme, bytes) { SignatureFault::FnDsa.into() } else { error })
}

fn compressed_or_padded(scheme: Scheme, signature: &[u8]) -> Option<Form> {
    forms::detect(scheme, signature).ok().filter(|&form| form != Form::ConstantTime)
}

fn with_falcon_header(scheme: Scheme, signature: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let body = signature.strip_prefix(&[header(CONSTANT_TIME, scheme.degree())])?;
    Some(Zeroizing::new([&[header(SIGNATURE, scheme.degree())], body].concat()))
}

/// An FN-DSA signature has the header and length of Falcon's padded form, but fills each byte from
/// its lowest bit. A damaged Falcon signature, read that way, has a coefficient far too large.
fn is_fn_dsa(scheme: Scheme, signature: &[u8]) -> bool {
    if signature.len() != scheme.signature_len() {
        return false;
    }
    let mut mirrored = Zeroizing::new(signature.to_vec());
    mirrored[BODY_START..].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
    forms::signature_coefficients(scheme, &mirrored)
        .is_ok_and(|s2| s2.iter().all(|value| value.abs() <= FN_DSA_LIMIT))
}
