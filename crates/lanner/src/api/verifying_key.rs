//! Public keys and verification. Nothing here allocates.

use core::{
    fmt,
    hash::{Hash, Hasher},
};

use bytemuck::cast_slice;

use super::alias::Alias;
use crate::{
    Error, Family, Form, Result, Scheme,
    arch::{Aligned, Engine, Simd, dispatch},
    encoding::keys::decode_public,
    random::shake::Shake256,
    ring::{MAX_DEGREE, Residues},
    verification::{Claim, Claims, Key, Role, check_prefix},
};

const MAX_KEY_LEN: usize = Scheme::OnlineFalcon1024.public_key_len();
pub(crate) const MAX_SIGNATURE_LEN: usize = Scheme::Falcon1024.max_signature_len();

/// Up to `N` bytes, without an allocation.
#[derive(Clone)]
pub(crate) struct Bytes<const N: usize> {
    bytes: [u8; N],
    len: usize,
}

impl<const N: usize> Bytes<N> {
    pub fn new(source: &[u8]) -> Self {
        let mut bytes = [0; N];
        bytes[..source.len()].copy_from_slice(source);
        Self { bytes, len: source.len() }
    }

    pub fn as_slice(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

/// Verifies one signature with a raw public key. Falcon signatures may be compressed or padded.
///
/// # Errors
/// [`Error::InvalidSignature`] or [`Error::InvalidPublicKey`].
#[inline]
pub fn verify(scheme: Scheme, public_key: &[u8], message: &[u8], signature: &[u8]) -> Result<()> {
    check(Claims::of(scheme, public_key, None, message, signature)?, None)
}

/// [`verify`], taking one form alone. That makes a signature's bytes unique.
///
/// # Errors
/// As [`verify`], or [`Error::UnsupportedForm`].
pub fn verify_as(
    form: Form,
    scheme: Scheme,
    public_key: &[u8],
    message: &[u8],
    signature: &[u8],
) -> Result<()> {
    let form = verifiable(scheme, form)?;
    check(Claims::of(scheme, public_key, None, message, signature)?, form)
}

pub(crate) fn verifiable(scheme: Scheme, form: Form) -> Result<Option<Form>> {
    match form {
        Form::Padded | Form::Compressed => scheme.check_form(form).map(|()| Some(form)),
        Form::ConstantTime => Err(Error::UnsupportedForm(scheme)),
    }
}

#[inline]
pub(crate) fn check(claims: Claims, form: Option<Form>) -> Result<()> {
    dispatch!(Engine::active()?, |simd| {
        if let Some(certificate) = &claims.certificate {
            certificate.check(simd, None)?;
        }
        claims.message.check(simd, form)
    })
}

/// A public key, checked and prepared for verifying many signatures.
#[derive(Clone)]
pub struct VerifyingKey {
    scheme: Scheme,
    pub(crate) alias: Option<Alias>,
    encoded: Bytes<MAX_KEY_LEN>,
    /// The NTT of h.
    transformed: Aligned<[i16; MAX_DEGREE]>,
}

impl VerifyingKey {
    /// Reads a raw public key.
    ///
    /// # Errors
    /// [`Error::InvalidPublicKey`].
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self> {
        dispatch!(Engine::active()?, |simd| Self::load(simd, scheme, bytes))
    }

    pub(crate) fn load<S: Simd>(simd: S, scheme: Scheme, bytes: &[u8]) -> Result<Self> {
        let (_, encoded) = check_prefix(scheme, bytes, scheme.public_key_len())
            .map_err(Error::InvalidPublicKey)?;
        let mut key =
            Self { scheme, alias: None, encoded: Bytes::new(bytes), transformed: Aligned([0; _]) };
        let h = &mut key.transformed.0[..scheme.degree()];
        decode_public(simd, encoded, h).map_err(Error::InvalidPublicKey)?;
        scheme.key_rules().ring.forward(simd, h);
        Ok(key)
    }

    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The uses of each token, for an online scheme; otherwise 1.
    pub fn uses(&self) -> u8 {
        if self.scheme.family() == Family::Online { self.as_bytes()[1] } else { 1 }
    }

    /// The raw public key.
    pub fn as_bytes(&self) -> &[u8] {
        self.encoded.as_slice()
    }

    pub(crate) fn transformed(&self) -> &[Residues] {
        cast_slice(&self.transformed.0[..self.scheme.degree()])
    }

    #[inline]
    pub(crate) fn claims<'a>(
        &'a self,
        message: &'a [u8],
        signature: &'a [u8],
    ) -> Result<Claims<'a>> {
        Claims::of(self.scheme, self.as_bytes(), Some(self.transformed()), message, signature)
    }

    /// Verifies a signature. Falcon signatures may be compressed or padded.
    ///
    /// # Errors
    /// [`Error::InvalidSignature`].
    pub fn verify(&self, message: &[u8], signature: &[u8]) -> Result<()> {
        check(self.claims(message, signature)?, None)
    }

    /// [`Self::verify`], taking one form alone. That makes a signature's bytes unique.
    ///
    /// # Errors
    /// [`Error::InvalidSignature`] or [`Error::UnsupportedForm`].
    pub fn verify_as(&self, form: Form, message: &[u8], signature: &[u8]) -> Result<()> {
        let form = verifiable(self.scheme, form)?;
        check(self.claims(message, signature)?, form)
    }

    /// Starts verifying a message that arrives in pieces.
    ///
    /// # Errors
    /// [`Error::InvalidSignature`], if its length, header or certificate is wrong.
    pub fn verifier(&self, signature: &[u8]) -> Result<Verifier> {
        Verifier::new(self.scheme, self.claims(&[], signature)?)
    }
}

impl PartialEq for VerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        (self.scheme, self.as_bytes()) == (other.scheme, other.as_bytes())
    }
}

impl Eq for VerifyingKey {}

impl Hash for VerifyingKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.scheme, self.as_bytes()).hash(state);
    }
}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VerifyingKey").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}

/// A verification in progress, in constant memory. It keeps its own copy of key and signature.
#[must_use = "nothing is verified until `finish` is called"]
pub struct Verifier {
    pub(crate) engine: Engine,
    scheme: Scheme,
    role: Role,
    key: Bytes<MAX_KEY_LEN>,
    signature: Bytes<MAX_SIGNATURE_LEN>,
    pub(crate) hash: Shake256,
}

impl Verifier {
    pub(crate) fn new(scheme: Scheme, claims: Claims) -> Result<Self> {
        let (engine, claim) = (Engine::active()?, claims.message);
        let hash = dispatch!(engine, |simd| {
            if let Some(certificate) = claims.certificate {
                certificate.check(simd, None)?;
            }
            Shake256::of(simd, &claim.input())
        });
        let (key, signature) = (Bytes::new(claim.key.encoded), Bytes::new(claim.signature));
        Ok(Self { engine, scheme, role: claim.role, key, signature, hash })
    }

    /// Takes the next piece of the message.
    pub fn update(&mut self, piece: &[u8]) {
        dispatch!(self.engine, |simd| self.hash.absorb(simd, piece));
    }

    /// Gives the verdict that [`VerifyingKey::verify`] would on the whole message.
    ///
    /// # Errors
    /// [`Error::InvalidSignature`].
    pub fn finish(self) -> Result<()> {
        self.verdict(None)
    }

    /// Gives the verdict that [`VerifyingKey::verify_as`] would on the whole message.
    ///
    /// # Errors
    /// [`Error::InvalidSignature`] or [`Error::UnsupportedForm`].
    pub fn finish_as(self, form: Form) -> Result<()> {
        self.verdict(verifiable(self.scheme, form)?)
    }

    fn verdict(&self, form: Option<Form>) -> Result<()> {
        let claim = Claim {
            rules: self.scheme.message_rules(),
            key: Key { encoded: self.key.as_slice(), transformed: None },
            signature: self.signature.as_slice(),
            message: &[],
            role: self.role,
        };
        dispatch!(self.engine, |simd| claim.check_absorbed(simd, &self.hash, form))
    }
}

super::write_by_update!(Verifier);

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}
