//! Verifying several signatures of one token while checking its certificate once.

use alloc::vec::Vec;

use super::require_online;
use crate::{
    Result, Scheme, SignatureFault, Verifier, VerifyingKey,
    api::verifying_key::check,
    few_time::ONLINE_PREFIX_LEN,
    verification::{Claim, Claims, Key},
};

/// The end of an online signature, which is all that a [`CertifiedKey`] needs.
///
/// # Errors
/// [`Error::NotOnline`](crate::Error::NotOnline), or an invalid signature if the length is wrong.
pub fn few_time_part(scheme: Scheme, signature: &[u8]) -> Result<&[u8]> {
    require_online(scheme)?;
    if signature.len() != scheme.signature_len() {
        return Err(SignatureFault::Length(signature.len()).into());
    }
    Ok(&signature[signature.len() - scheme.message_rules().padded_len..])
}

/// A token's few-time public key, whose certificate has been checked.
#[derive(Clone, Debug)]
pub struct CertifiedKey {
    /// With the long-term key's scheme and prefix, but never verifying as such a key.
    few_time: VerifyingKey,
    /// What comes before the few-time part in each of the token's signatures.
    head: Vec<u8>,
}

impl CertifiedKey {
    /// Checks the certificate in a whole signature, but not that signature's message.
    ///
    /// # Errors
    /// [`Error::NotOnline`](crate::Error::NotOnline), or an invalid signature.
    pub fn new(long_term: &VerifyingKey, signature: &[u8]) -> Result<Self> {
        let scheme = long_term.scheme();
        let head = &signature[..signature.len() - few_time_part(scheme, signature)?.len()];
        drop(long_term.verifier(signature)?);
        let few_time = VerifyingKey::from_bytes(scheme, &head[..scheme.public_key_len()]);
        Ok(Self { few_time: few_time.map_err(|_| SignatureFault::Encoding)?, head: head.to_vec() })
    }

    /// Whether a whole signature comes from this token.
    pub fn matches(&self, signature: &[u8]) -> bool {
        signature.starts_with(&self.head)
    }

    /// Verifies a signature of this token: its few-time part alone, or the whole.
    ///
    /// # Errors
    /// [`Error::InvalidSignature`](crate::Error::InvalidSignature), also for another token's.
    pub fn verify(&self, message: &[u8], signature: &[u8]) -> Result<()> {
        check(self.claims(message, signature)?, None)
    }

    /// Starts verifying a message that arrives in pieces.
    ///
    /// # Errors
    /// As [`Self::verify`].
    pub fn verifier(&self, signature: &[u8]) -> Result<Verifier> {
        Verifier::new(self.few_time.scheme(), self.claims(&[], signature)?)
    }

    fn claims<'a>(&'a self, message: &'a [u8], signature: &'a [u8]) -> Result<Claims<'a>> {
        let scheme = self.few_time.scheme();
        let part = match signature.strip_prefix(&*self.head) {
            Some(part) => part,
            None if signature.len() == scheme.signature_len() => {
                return Err(SignatureFault::Certificate.into());
            }
            None => signature,
        };
        let encoded = &self.few_time.as_bytes()[ONLINE_PREFIX_LEN..];
        let key = Key { encoded, transformed: Some(self.few_time.transformed()) };
        Ok(Claims { certificate: None, message: Claim::few_time(scheme, key, message, part)? })
    }
}
