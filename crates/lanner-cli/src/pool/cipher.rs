//! Tokens are stored under AES-256-GCM, with one random data key for each pool.
//!
//! A password encrypts the data key, so it is stretched once however many tokens are taken. A
//! pool with no password stores its data key in the clear, and GCM then only detects damage.

use aes_gcm::Aes256Gcm;
use aes_gcm::aead::{AeadInOut, KeyInit};
use lanner::{VerifyingKey, keyfile};
use zeroize::Zeroizing;

use super::damaged;
use crate::failure::{Failure, Result};
use crate::password::Password;

const KEY_LEN: usize = 32;
const NONCE_LEN: usize = 12;
const TAG_LEN: usize = 16;

/// The data key as the pool stores it.
pub struct DataKey {
    pub bytes: Zeroizing<Vec<u8>>,
    pub encrypted: bool,
}

pub struct Cipher {
    aes: Aes256Gcm,
    /// The long-term public key, so that a token opens only in a pool that names its key.
    associated_data: Vec<u8>,
}

impl Cipher {
    /// A cipher under a fresh data key, and that key as it is stored.
    pub fn generate(password: Option<&Password>, key: &VerifyingKey) -> Result<(Self, DataKey)> {
        let mut bytes = Zeroizing::new(vec![0; KEY_LEN]);
        fill_random(&mut bytes)?;
        let mut stored = DataKey { bytes, encrypted: false };
        let cipher = Self::new(&stored, None, key)?;
        if let Some(password) = password {
            let bytes = keyfile::internal::seal(&stored.bytes, password)?.into();
            stored = DataKey { bytes, encrypted: true };
        }
        Ok((cipher, stored))
    }

    pub fn new(stored: &DataKey, password: Option<&Password>, key: &VerifyingKey) -> Result<Self> {
        // Under a wrong password, 32 bytes come out only if a whole block of padding is right.
        let aes = match password {
            Some(password) => Aes256Gcm::new_from_slice(&keyfile::internal::unseal(
                &stored.bytes,
                Some(password),
            )?)
            .map_err(|_| Failure::from(keyfile::Error::WrongPassword)),
            None => Aes256Gcm::new_from_slice(&stored.bytes)
                .map_err(|_| damaged("its data key has the wrong length")),
        }?;
        let associated_data = key.as_bytes().into();
        Ok(Self { aes, associated_data })
    }

    /// Nonce, ciphertext, tag. The nonce is random because a counter would repeat in a copy
    /// of the pool.
    pub fn seal(&self, token: &[u8]) -> Result<Vec<u8>> {
        let mut nonce = [0; NONCE_LEN];
        fill_random(&mut nonce)?;
        let mut body = Zeroizing::new(token.to_vec());
        let tag = (self.aes)
            .encrypt_inout_detached(&nonce.into(), &self.associated_data, body[..].as_mut().into())
            .expect("a token is far shorter than GCM's limit");
        Ok([&nonce[..], &body, &tag].concat())
    }

    /// The token, unless it is damaged.
    pub fn open(&self, sealed: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        let (nonce, rest) = sealed.split_first_chunk::<NONCE_LEN>()?;
        let (body, tag) = rest.split_last_chunk::<TAG_LEN>()?;
        let mut token = Zeroizing::new(body.to_vec());
        let buffer = token[..].as_mut().into();
        (self.aes.decrypt_inout_detached(nonce.into(), &self.associated_data, buffer, tag.into()))
            .ok()?;
        Some(token)
    }
}

fn fill_random(bytes: &mut [u8]) -> Result<()> {
    getrandom::fill(bytes).map_err(|_| lanner::Error::Randomness.into())
}
