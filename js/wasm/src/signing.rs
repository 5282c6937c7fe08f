//! Private keys, stored tokens and presignatures. Each signs by starting a [`Signing`].

use alloc::vec::Vec;

use lanner::{
    Error, ErrorKind, Form, KeySpec, Result, Scheme, Signer, SigningKey,
    batch::Stream,
    online::{Presignature, StoredToken},
};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{
    heap::bytes_in_use,
    host::{Report, WebCrypto, fail},
    names::{form_at, position_of, scheme_at},
};

/// The heap that presignatures and open streams may fill. Running out would trap the module.
const MAX_HEAP: usize = 1 << 28;

fn check_room() -> Option<()> {
    if bytes_in_use() < MAX_HEAP {
        return Some(());
    }
    fail(ErrorKind::OutOfMemory, "presignatures and open streams fill 256 MiB; use or free some")
}

fn spec(scheme: usize, uses: i32) -> Option<KeySpec> {
    scheme_at(scheme).with_uses(uses).report()
}

#[wasm_bindgen]
pub struct PrivateKey(pub(crate) SigningKey);

#[wasm_bindgen]
impl PrivateKey {
    pub fn generate(scheme: usize, uses: i32) -> Option<PrivateKey> {
        SigningKey::generate_with_rng(spec(scheme, uses)?, &mut WebCrypto).report().map(Self)
    }

    pub fn derive(scheme: usize, uses: i32, seed: &[u8]) -> Option<PrivateKey> {
        SigningKey::from_seed(spec(scheme, uses)?, seed).report().map(Self)
    }

    pub fn load(scheme: usize, bytes: &[u8]) -> Option<PrivateKey> {
        SigningKey::from_bytes(scheme_at(scheme), bytes).report().map(Self)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.as_bytes().into()
    }

    #[wasm_bindgen(js_name = publicBytes)]
    pub fn public_bytes(&self) -> Vec<u8> {
        self.0.verifying_key().as_bytes().into()
    }

    pub fn scheme(&self) -> usize {
        position_of(self.0.scheme())
    }

    pub fn uses(&self) -> u8 {
        self.0.uses()
    }

    pub fn start(&self, form: i32) -> Option<Signing> {
        check_room()?;
        Signing::new(self.0.scheme(), form, || self.0.signer_with_rng(&mut WebCrypto))
    }

    pub fn sign(&self, form: i32, message: &[u8]) -> Option<Vec<u8>> {
        self.start(form)?.sign(message)
    }

    pub fn presign(&self, no_snapshots: bool) -> Option<Ahead> {
        check_room()?;
        let presignature = if no_snapshots {
            self.0.presign_no_snapshots_with_rng(&mut WebCrypto)
        } else {
            self.0.presign_with_rng(&mut WebCrypto)
        };
        presignature.report().map(Ahead)
    }

    pub fn token(&self) -> Option<Token> {
        StoredToken::generate_with_rng(&self.0, &mut WebCrypto).report().map(Token)
    }
}

#[wasm_bindgen]
pub struct Token(StoredToken);

#[wasm_bindgen]
impl Token {
    pub fn load(scheme: usize, bytes: &[u8]) -> Option<Token> {
        StoredToken::from_bytes(scheme_at(scheme), bytes).report().map(Self)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.to_bytes().to_vec()
    }

    pub fn start(&self, form: i32) -> Option<Signing> {
        check_room()?;
        Signing::new(self.0.scheme(), form, || self.0.signer_with_rng(&mut WebCrypto))
    }

    pub fn sign(&self, form: i32, message: &[u8]) -> Option<Vec<u8>> {
        self.start(form)?.sign(message)
    }
}

#[wasm_bindgen]
pub struct Ahead(Presignature);

#[wasm_bindgen]
impl Ahead {
    #[wasm_bindgen(js_name = usesLeft)]
    pub fn uses_left(&self) -> usize {
        self.0.uses_left()
    }

    pub fn start(&mut self, form: i32) -> Option<Signing> {
        Signing::new(self.0.scheme(), form, || self.0.signer())
    }

    pub fn sign(&mut self, form: i32, message: &[u8]) -> Option<Vec<u8>> {
        self.start(form)?.sign(message)
    }
}

/// One signature in progress.
#[wasm_bindgen]
pub struct Signing {
    signer: Signer,
    form: Option<Form>,
}

impl Signing {
    /// Checks the form first, so that a wrong one spends neither a stream nor a presignature.
    fn new(scheme: Scheme, form: i32, start: impl FnOnce() -> Result<Signer>) -> Option<Self> {
        let form = form_at(form);
        if form.is_some_and(|form| !scheme.has_form(form)) {
            return Err(Error::UnsupportedForm(scheme)).report();
        }
        Some(Self { signer: start().report()?, form })
    }

    /// Spares a short message the cost of an object in JavaScript.
    fn sign(mut self, message: &[u8]) -> Option<Vec<u8>> {
        self.update(message);
        self.finish()
    }
}

#[wasm_bindgen]
impl Signing {
    pub fn update(&mut self, piece: &[u8]) {
        self.signer.update(piece);
    }

    #[wasm_bindgen(js_name = updateWith)]
    pub fn update_with(&mut self, other: &mut Signing, piece: &[u8], other_piece: &[u8]) {
        Signer::update_together(&mut [(&mut self.signer, piece), (&mut other.signer, other_piece)]);
    }

    pub fn finish(self) -> Option<Vec<u8>> {
        match self.form {
            Some(form) => self.signer.finish_as(form),
            None => self.signer.finish(),
        }
        .report()
    }
}
