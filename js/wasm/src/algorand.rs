//! Algorand's accounts, and its signatures as ordinary Falcon ones.

use lanner::algorand;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{host::Report, signing::PrivateKey, verifying::PublicKey};

#[wasm_bindgen(js_name = keyFromMnemonic)]
pub fn key_from_mnemonic(words: &[u8]) -> Option<PrivateKey> {
    algorand::key_from_mnemonic(words).report().map(PrivateKey)
}

#[wasm_bindgen]
pub fn address(key: &PublicKey) -> Option<String> {
    Some(algorand::address(&key.0).report()?.to_string())
}

#[wasm_bindgen(js_name = saltVersion)]
pub fn salt_version(signature: &[u8]) -> Option<u8> {
    algorand::salt_version(signature).report()
}

#[wasm_bindgen(js_name = toFalcon)]
pub fn to_falcon(signature: &[u8]) -> Option<Vec<u8>> {
    algorand::to_falcon(signature).report()
}

#[wasm_bindgen(js_name = fromFalcon)]
pub fn from_falcon(signature: &[u8]) -> Option<Vec<u8>> {
    algorand::from_falcon(signature).report()
}
