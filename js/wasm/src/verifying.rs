//! Public keys and verification.

use lanner::{Error, Result, Verifier, VerifyingKey, batch};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{
    host::Report,
    names::{form_at, scheme_at},
};

/// A bad signature is an answer; anything else is the caller's mistake.
fn verdict(result: Result<()>) -> Option<bool> {
    match result {
        Err(Error::InvalidSignature(_)) => Some(false),
        other => other.map(|()| true).report(),
    }
}

#[wasm_bindgen]
pub struct PublicKey(pub(crate) VerifyingKey);

#[wasm_bindgen]
impl PublicKey {
    /// With `for_batch`, it takes whatever a batch takes for a key.
    pub fn load(scheme: usize, bytes: &[u8], for_batch: bool) -> Option<PublicKey> {
        let scheme = scheme_at(scheme);
        let raw = if for_batch { batch::raw_key(scheme, bytes).report()? } else { bytes.into() };
        VerifyingKey::from_bytes(scheme, &raw).report().map(Self)
    }

    pub fn verify(&self, signature: &[u8], message: &[u8], form: i32) -> Option<bool> {
        verdict(match form_at(form) {
            Some(form) => self.0.verify_as(form, message, signature),
            None => self.0.verify(message, signature),
        })
    }

    /// `None` if no message can make the signature valid.
    pub fn start(&self, signature: &[u8]) -> Option<Verification> {
        self.0.verifier(signature).ok().map(Verification)
    }
}

#[wasm_bindgen]
pub struct Verification(Verifier);

#[wasm_bindgen]
impl Verification {
    pub fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    pub fn finish(self, form: i32) -> bool {
        match form_at(form) {
            Some(form) => self.0.finish_as(form),
            None => self.0.finish(),
        }
        .is_ok()
    }
}

/// The code for lanes would take the module for verification alone past its size.
#[cfg(feature = "sign")]
#[wasm_bindgen]
impl Verification {
    #[wasm_bindgen(js_name = updateWith)]
    pub fn update_with(&mut self, other: &mut Verification, piece: &[u8], other_piece: &[u8]) {
        batch::Stream::update_together(&mut [(&mut self.0, piece), (&mut other.0, other_piece)]);
    }
}
