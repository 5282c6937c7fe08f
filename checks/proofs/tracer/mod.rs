//! Runs the library's generic functions over vectors that record each operation, and prints the
//! records for the provers. `build.py` compiles this as a module of a copy of the library.

#![allow(unsafe_code, reason = "the tracing types must be `Pod`")]

mod avx512;
mod graph;
mod programs;
mod simd;
mod thumb;
mod vectors;

use crate::arch::Thresholds;

/// The arguments are the [tag](graph::TAG) of handles, and the names of the proofs to serve.
pub(crate) fn main() {
    graph::TAG.set(std::env::args().nth(1).and_then(|tag| tag.parse().ok()).expect("a tag"));
    programs::binary64();
    thumb::programs();
    programs::elementary();
    programs::table_search();
    programs::falcon_samplers();
    programs::solmae_samplers();
    programs::masks();
    programs::automaton();
    // It takes longer than all the rest.
    if std::env::args().any(|name| name == "endings") {
        programs::endings();
    }
    programs::verifiers();
}
