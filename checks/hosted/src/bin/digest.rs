//! Usage: `digest BACKEND`. Fails unless that is the back end in use and it gives the frozen digests
//! of outputs and of centres, and Algorand's vectors.

#![forbid(unsafe_code)]

#[path = "../algorand.rs"]
mod algorand;
#[path = "../../../../crates/lanner/tests/api/digest.rs"]
mod digest;

fn main() {
    // WebAssembly has no arguments.
    let built_in = if cfg!(target_feature = "simd128") { "simd128" } else { "portable" };
    let expected = std::env::args().nth(1).unwrap_or(built_in.into());
    assert_eq!(lanner::backend().unwrap().name(), expected);
    assert_eq!(digest::digest().map(|byte| format!("{byte:02x}")).concat(), digest::FROZEN);
    lanner::pinning::check().unwrap();
    let is_quick = std::env::var("LANNER_CHECKS_LONG").is_ok_and(|long| long == "false");
    algorand::check(if is_quick { 16 } else { 1 }, |line| print!("{line}"));
}
