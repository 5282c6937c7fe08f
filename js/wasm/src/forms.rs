//! The encodings of a signature.

use alloc::vec::Vec;

use lanner::{Error, Form, forms};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{
    host::Report,
    names::{form_at, scheme_at},
};

#[wasm_bindgen]
pub fn detect(scheme: usize, signature: &[u8]) -> Option<usize> {
    let found = forms::detect(scheme_at(scheme), signature).report()?;
    Form::ALL.iter().position(|&form| form == found)
}

#[wasm_bindgen]
pub fn convert(scheme: usize, signature: &[u8], form: i32) -> Option<Vec<u8>> {
    let form = form_at(form).ok_or(Error::UnknownForm).report()?;
    forms::convert(scheme_at(scheme), signature, form).report()
}

#[wasm_bindgen(js_name = toNist)]
pub fn to_nist(scheme: usize, signature: &[u8], message: &[u8]) -> Option<Vec<u8>> {
    forms::to_nist(scheme_at(scheme), signature, message).report()
}

#[wasm_bindgen(getter_with_clone)]
pub struct Parts {
    #[wasm_bindgen(readonly)]
    pub signature: Vec<u8>,
    #[wasm_bindgen(readonly)]
    pub message: Vec<u8>,
}

#[wasm_bindgen(js_name = fromNist)]
pub fn from_nist(scheme: usize, signed: &[u8]) -> Option<Parts> {
    let (signature, message) = forms::from_nist(scheme_at(scheme), signed).report()?;
    Some(Parts { signature, message: message.into() })
}
