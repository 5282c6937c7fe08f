//! Key generation, signing and verification on raw keys.

use lanner::{Form, Scheme, SigningKey, forms};

use crate::{
    boundary::{Buffer, Output, input},
    scheme::{FormId, SchemeId, form_of, scheme_of, verifiable_form},
    signer::SignatureOutput,
    status::{Result, Status, guard},
};

/// The NIST layout adds the signature's length to it, in two bytes.
const NIST_OVERHEAD: usize = 2;

/// Buffers for public and for private keys, each holding its halves end to end.
pub struct PairOutput(pub Buffer<u8>, pub Buffer<u8>);

impl PairOutput {
    /// The scheme, if `count` of its key pairs fit.
    pub fn require(&self, scheme: SchemeId, count: usize) -> Result<Scheme> {
        let scheme = scheme_of(scheme)?;
        self.0.require_records(count, scheme.public_key_len())?;
        self.1.require_records(count, scheme.private_key_len())?;
        Ok(scheme)
    }

    pub fn write(&self, keys: &[SigningKey]) -> Result {
        keys.iter().enumerate().try_for_each(|(i, key)| {
            let (public, private) = (key.verifying_key().as_bytes(), key.as_bytes());
            self.0.write_at(i * public.len(), public)?;
            self.1.write_at(i * private.len(), private)
        })
    }
}

/// Makes a key pair of `lanner_public_key_size()` and `lanner_private_key_size()` bytes, from the
/// operating system's randomness. An online scheme's tokens get one use.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_keygen(
    scheme: SchemeId,
    public_key: *mut u8,
    public_key_capacity: usize,
    private_key: *mut u8,
    private_key_capacity: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let output = unsafe {
            PairOutput(
                Buffer::new(public_key, public_key_capacity)?,
                Buffer::new(private_key, private_key_capacity)?,
            )
        };
        output.write(&[SigningKey::generate(output.require(scheme, 1)?)?])
    })
}

/// `lanner_keygen()` from a secret seed of `LANNER_SEED_SIZE` bytes. A seed gives the same key on
/// every platform and in every release, and unrelated keys for different schemes.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_keygen_from_seed(
    scheme: SchemeId,
    seed: *const u8,
    seed_len: usize,
    public_key: *mut u8,
    public_key_capacity: usize,
    private_key: *mut u8,
    private_key_capacity: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (seed, public, private) = unsafe {
            (
                input(seed, seed_len)?,
                Buffer::new(public_key, public_key_capacity)?,
                Buffer::new(private_key, private_key_capacity)?,
            )
        };
        let output = PairOutput(public, private);
        output.write(&[SigningKey::from_seed(output.require(scheme, 1)?, seed)?])
    })
}

/// Signs one message. To sign several, a `lanner_signer` is faster.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_sign(
    scheme: SchemeId,
    form: FormId,
    private_key: *const u8,
    private_key_len: usize,
    message: *const u8,
    message_len: usize,
    signature: *mut u8,
    signature_capacity: usize,
    signature_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, key, message) = unsafe {
            (
                Output::new(signature, signature_capacity, signature_len)?,
                input(private_key, private_key_len)?,
                input(message, message_len)?,
            )
        };
        let scheme = scheme_of(scheme)?;
        let output = SignatureOutput::new(output, scheme, form)?;
        output.finish(SigningKey::from_bytes(scheme, key)?.signer()?.chain(message))
    })
}

/// Verifies one signature. Only `LANNER_OK` accepts it.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_verify(
    scheme: SchemeId,
    form: FormId,
    public_key: *const u8,
    public_key_len: usize,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (key, message, signature) = unsafe {
            (
                input(public_key, public_key_len)?,
                input(message, message_len)?,
                input(signature, signature_len)?,
            )
        };
        let scheme = scheme_of(scheme)?;
        Ok(match form_of(form)? {
            None => lanner::verify(scheme, key, message, signature),
            Some(form) => lanner::verify_as(form, scheme, key, message, signature),
        }?)
    })
}

/// Signs a message and joins the two, as PQClean's `crypto_sign` does: in the NIST submission's
/// layout for the compressed form, and with the signature in front for the padded one. It needs a
/// capacity of `message_len + lanner_signature_size()`, and 2 more for the compressed form.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_sign_attached(
    scheme: SchemeId,
    form: FormId,
    private_key: *const u8,
    private_key_len: usize,
    message: *const u8,
    message_len: usize,
    signed_message: *mut u8,
    signed_message_capacity: usize,
    signed_message_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, key, message) = unsafe {
            (
                Output::new(signed_message, signed_message_capacity, signed_message_len)?,
                input(private_key, private_key_len)?,
                input(message, message_len)?,
            )
        };
        let scheme = scheme_of(scheme)?;
        let form = verifiable_form(scheme, form)?;
        let overhead = if form == Form::Padded { 0 } else { NIST_OVERHEAD };
        output.require(message.len() + scheme.signature_len() + overhead)?;
        let signature = SigningKey::from_bytes(scheme, key)?.sign_as(form, message)?;
        output.write(&match form {
            Form::Padded => [&signature, message].concat(),
            _ => forms::to_nist(scheme, &signature, message)?,
        })
    })
}

/// Verifies what `lanner_sign_attached()` wrote in the same form, and only then writes the
/// message. A capacity of `signed_message_len` is always enough.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_open_attached(
    scheme: SchemeId,
    form: FormId,
    public_key: *const u8,
    public_key_len: usize,
    signed_message: *const u8,
    signed_message_len: usize,
    message: *mut u8,
    message_capacity: usize,
    message_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract. The message is copied before it is written.
        let (output, key, signed) = unsafe {
            (
                Output::new(message, message_capacity, message_len)?,
                input(public_key, public_key_len)?,
                input(signed_message, signed_message_len)?,
            )
        };
        let scheme = scheme_of(scheme)?;
        let form = verifiable_form(scheme, form)?;
        let (signature, message) = forms::from_signed_message(scheme, form, signed)?;
        lanner::verify(scheme, key, message, &signature)?;
        let copy = message.to_vec();
        output.write(&copy)
    })
}
