//! Verification, with key and signature left in flash.

#![no_std]
#![no_main]

use lanner::embedded::Verifier;
use lanner_cortex_m::{
    Meter, program,
    records::{self, Record, falcon},
};

#[inline(never)]
fn is_valid(record: &Record, message: &[u8]) -> bool {
    // Of unknown lengths, as a firmware's may be.
    let (key, signature) = core::hint::black_box((&record.public_key[..], &record.signature[..]));
    let Ok(verifier) = &mut Verifier::new(falcon::SCHEME, key, signature) else { return false };
    verifier.update(message);
    verifier.finish().is_ok()
}

program!({
    let mut meter = Meter::default();
    for (record, message) in records::read() {
        assert!(meter.measure(|| is_valid(record, &message)));
        assert!(!is_valid(record, &message[1..]));
    }
    meter.report();
});
