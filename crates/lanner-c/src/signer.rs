//! Prepared private keys.

use lanner::{Form, Scheme, SigningKey};

use crate::{
    boundary::{Output, Slot, free, handle, input},
    constants::LANNER_ANY_SCHEME,
    random::{Random, Source},
    scheme::{FormId, SchemeId, form_of, id_of, scheme_of, signing_capacity},
    status::{Result, Status, guard},
};

/// A private key, checked and prepared for signing many messages. Threads may share it.
pub struct Signer(pub SigningKey);

impl Signer {
    #[inline]
    pub fn start(&self, random: Option<Source>) -> lanner::Result<lanner::Signer> {
        match random {
            None => self.0.signer(),
            Some(mut random) => self.0.signer_with_rng(&mut random),
        }
    }
}

/// Room for a signature, found sufficient before any work is done or spent.
pub struct SignatureOutput {
    output: Output,
    /// `None` stands for the key's default.
    form: Option<Form>,
}

impl SignatureOutput {
    #[inline]
    pub fn new(output: Output, scheme: Scheme, form: FormId) -> Result<Self> {
        let form = form_of(form)?;
        output.require(signing_capacity(scheme, form)?)?;
        Ok(Self { output, form })
    }

    #[inline]
    pub fn finish(self, signer: lanner::Signer) -> Result {
        self.output.write(&match self.form {
            Some(form) => signer.finish_as(form),
            None => signer.finish(),
        }?)
    }
}

/// Makes a key. `uses` is 1, or for an online scheme the uses of each token, up to 8; security
/// falls with every use.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signer_generate(
    scheme: SchemeId,
    uses: u32,
    random: Option<&Random>,
    signer: *mut *mut Signer,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (signer, random) = unsafe { (Slot::for_handle(signer)?, Source::new(random)?) };
        let spec = scheme_of(scheme)?.with_uses(uses)?;
        signer.give(Signer(match random {
            None => SigningKey::generate(spec),
            Some(mut random) => SigningKey::generate_with_rng(spec, &mut random),
        }?))
    })
}

/// `lanner_signer_generate()` from a seed. With one use it gives `lanner_keygen_from_seed()`'s key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signer_from_seed(
    scheme: SchemeId,
    uses: u32,
    seed: *const u8,
    seed_len: usize,
    signer: *mut *mut Signer,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (signer, seed) = unsafe { (Slot::for_handle(signer)?, input(seed, seed_len)?) };
        signer.give(Signer(SigningKey::from_seed(scheme_of(scheme)?.with_uses(uses)?, seed)?))
    })
}

/// Reads a raw private key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signer_from_bytes(
    scheme: SchemeId,
    private_key: *const u8,
    private_key_len: usize,
    signer: *mut *mut Signer,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (signer, key) =
            unsafe { (Slot::for_handle(signer)?, input(private_key, private_key_len)?) };
        signer.give(Signer(SigningKey::from_bytes(scheme_of(scheme)?, key)?))
    })
}

/// Writes the raw private key. For the public key, see `lanner_verifier_from_signer()`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signer_to_bytes(
    signer: *const Signer,
    private_key: *mut u8,
    private_key_capacity: usize,
    private_key_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, signer) = unsafe {
            (Output::new(private_key, private_key_capacity, private_key_len)?, handle(signer)?)
        };
        output.write(signer.0.as_bytes())
    })
}

/// The key's scheme, or zero for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_signer_scheme(signer: Option<&Signer>) -> SchemeId {
    signer.map_or(LANNER_ANY_SCHEME, |signer| id_of(signer.0.scheme()))
}

/// Signs a message. A random source that repeats does not endanger the key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn lanner_signer_sign(
    signer: *const Signer,
    form: FormId,
    random: Option<&Random>,
    message: *const u8,
    message_len: usize,
    signature: *mut u8,
    signature_capacity: usize,
    signature_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (output, signer, random, message) = unsafe {
            (
                Output::new(signature, signature_capacity, signature_len)?,
                handle(signer)?,
                Source::new(random)?,
                input(message, message_len)?,
            )
        };
        let output = SignatureOutput::new(output, signer.0.scheme(), form)?;
        output.finish(signer.start(random)?.chain(message))
    })
}

/// Frees a signer. Its key is wiped once the streams, presignatures and pools made from it are
/// freed too.
#[unsafe(no_mangle)]
pub extern "C" fn lanner_signer_free(signer: Option<Box<Signer>>) {
    free(signer);
}
