//! Usage: `lanner-bindgen MODULE FOLDER`. The `wasm-bindgen` command with this package's options.
//!
//! It builds in a fraction of that command's time, and the lock file keeps its version in step.

#![forbid(unsafe_code)]

use std::{env::args, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &args().collect::<Vec<_>>()[..] else {
        return Err("usage: lanner-bindgen MODULE FOLDER".into());
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate_output()?;
    // Only tools read this section.
    output.wasm_mut().customs.remove_raw("target_features");
    Ok(output.emit(folder)?)
}
