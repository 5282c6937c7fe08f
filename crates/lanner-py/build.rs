//! Leaves Python's symbols for the interpreter to resolve, which macOS must be told to do.

#![forbid(unsafe_code)]

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
