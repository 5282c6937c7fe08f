//! Schemes and forms cross the boundary as positions in the library's tables, which is quicker and
//! smaller than passing their names. `scripts/build.js` takes the names from the full module.

use lanner::{Form, Scheme};
#[cfg(feature = "sign")]
use wasm_bindgen::prelude::wasm_bindgen;

#[cfg(feature = "full")]
#[wasm_bindgen(js_name = schemeNames)]
pub fn scheme_names() -> Vec<String> {
    Scheme::ALL.iter().map(ToString::to_string).collect()
}

#[cfg(feature = "full")]
#[wasm_bindgen(js_name = formNames)]
pub fn form_names() -> Vec<String> {
    Form::ALL.iter().map(ToString::to_string).collect()
}

/// A module that lacks some schemes lacks the last ones.
#[cfg(feature = "sign")]
#[wasm_bindgen(js_name = schemeCount)]
pub fn scheme_count() -> usize {
    const { assert!(Scheme::ALL[Scheme::ALL.len() - 1].id() as usize == Scheme::ALL.len()) };
    Scheme::ALL.len()
}

pub fn scheme_at(position: usize) -> Scheme {
    Scheme::ALL[position]
}

#[cfg(feature = "sign")]
pub fn position_of(scheme: Scheme) -> usize {
    Scheme::ALL.iter().take_while(|&&other| other != scheme).count()
}

/// The position -1 is that of no form.
pub fn form_at(position: i32) -> Option<Form> {
    Form::ALL.get(position as usize).copied()
}
