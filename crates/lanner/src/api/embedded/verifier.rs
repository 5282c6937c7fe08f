//! Verifying a message that arrives in pieces, with the key and the signature left where they are.

use core::fmt;

use crate::{
    Result, Scheme,
    arch::{Engine, dispatch},
    random::shake::Shake256,
    verification::{Claim, Claims},
};

/// A verification in progress. It borrows the key and the signature, which may lie in flash.
#[must_use = "nothing is verified until `finish` is called"]
pub struct Verifier<'a> {
    engine: Engine,
    claim: Claim<'a>,
    hash: Shake256,
    /// Whether the hash has the salt. `new` leaves it blank, so that it is built in place.
    is_salted: bool,
}

impl<'a> Verifier<'a> {
    /// Starts verifying a compressed or padded signature with a raw public key. Where `scheme` is a
    /// constant, no other scheme is linked.
    ///
    /// # Errors
    /// If the key's length is wrong, or the signature's length, header or certificate.
    #[inline(always)]
    pub fn new(scheme: Scheme, public_key: &'a [u8], signature: &'a [u8]) -> Result<Self> {
        let engine = Engine::active()?;
        let Claims { certificate, message } = Claims::of(scheme, public_key, None, &[], signature)?;
        if let Some(certificate) = certificate {
            dispatch!(engine, |simd| certificate.check(simd, None))?;
        }
        Ok(Self { engine, claim: message, hash: Shake256::new(), is_salted: false })
    }

    /// Takes the next piece of the message.
    pub fn update(&mut self, piece: &[u8]) {
        dispatch!(self.engine, |simd| {
            if !core::mem::replace(&mut self.is_salted, true) {
                self.claim.input().iter().for_each(|part| self.hash.absorb(simd, part));
            }
            self.hash.absorb(simd, piece);
        });
    }

    /// Gives the verdict that [`verify`](crate::verify) would on the pieces so far.
    ///
    /// # Errors
    /// [`Error::InvalidSignature`](crate::Error::InvalidSignature) or
    /// [`Error::InvalidPublicKey`](crate::Error::InvalidPublicKey).
    #[inline]
    pub fn finish(&mut self) -> Result<()> {
        self.update(&[]);
        dispatch!(self.engine, |simd| self.claim.check_absorbed(simd, &self.hash, None))
    }
}

impl fmt::Debug for Verifier<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").finish_non_exhaustive()
    }
}
