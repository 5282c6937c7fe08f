//! Key and signature files.

use core::str::FromStr;

use lanner::keyfile::{self, Fingerprint, Format};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{
    host::Report,
    names::{position_of, scheme_at},
    signing::PrivateKey,
    verifying::PublicKey,
};

fn parse_or_default<T>(name: Option<String>) -> Option<T>
where
    T: Default + FromStr<Err = keyfile::Error>,
{
    name.map_or(Ok(T::default()), |name| name.parse()).report()
}

#[wasm_bindgen]
impl PrivateKey {
    pub fn decode(
        file: &[u8],
        scheme: Option<usize>,
        password: Option<Vec<u8>>,
    ) -> Option<PrivateKey> {
        keyfile::decode_signing_key(file, scheme.map(scheme_at), password.as_deref())
            .report()
            .map(Self)
    }

    pub fn encode(
        &self,
        password: Option<Vec<u8>>,
        encoding: Option<String>,
        layout: Option<String>,
    ) -> Option<Vec<u8>> {
        let format =
            Format { encoding: parse_or_default(encoding)?, layout: parse_or_default(layout)? };
        let file = match password {
            Some(password) => keyfile::encrypt_signing_key(&self.0, format, &password),
            None => keyfile::encode_signing_key(&self.0, format),
        };
        Some(file.report()?.to_vec())
    }

    #[wasm_bindgen(js_name = publicKey)]
    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().clone())
    }
}

#[wasm_bindgen]
impl PublicKey {
    pub fn decode(file: &[u8], scheme: Option<usize>) -> Option<PublicKey> {
        keyfile::decode_verifying_key(file, scheme.map(scheme_at)).report().map(Self)
    }

    pub fn encode(&self, encoding: Option<String>) -> Option<Vec<u8>> {
        keyfile::encode_verifying_key(&self.0, parse_or_default(encoding)?).report()
    }

    pub fn scheme(&self) -> usize {
        position_of(self.0.scheme())
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.as_bytes().into()
    }

    pub fn fingerprint(&self) -> String {
        Fingerprint::of(&self.0).to_string()
    }
}

#[wasm_bindgen(js_name = armorSignature)]
pub fn armor_signature(signature: &[u8]) -> Option<String> {
    keyfile::armor_signature(signature).report()
}

#[wasm_bindgen(js_name = decodeSignature)]
pub fn decode_signature(file: &[u8]) -> Option<Vec<u8>> {
    keyfile::decode_signature(file).report()
}
