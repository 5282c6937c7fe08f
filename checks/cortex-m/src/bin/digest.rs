//! The frozen digests of all schemes: of their outputs, and of their centres. And Algorand's vectors.

#![forbid(unsafe_code)]
#![no_std]
#![no_main]

#[path = "../../../hosted/src/algorand.rs"]
mod algorand;
#[path = "../../../../crates/lanner/tests/api/digest.rs"]
mod digest;

lanner_cortex_m::program!({
    assert!(lanner::backend() == Ok(lanner::Backend::Emulated));
    for (i, byte) in digest::digest().into_iter().enumerate() {
        assert!(u8::from_str_radix(&digest::FROZEN[2 * i..][..2], 16) == Ok(byte));
    }
    assert!(lanner::pinning::check().is_ok());
    let is_quick = option_env!("LANNER_CHECKS_LONG") == Some("false");
    algorand::check(if is_quick { 32 } else { 1 }, |line| lanner_cortex_m::print(line.as_bytes()));
});
