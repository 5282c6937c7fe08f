//! Falcon-512 verification, which needs no allocator.

#![no_std]
#![no_main]

use lanner::Scheme::Falcon512;
use lanner_cortex_m::{fixture, measure, program};

program!({
    let (key, signature) = (fixture!("falcon-512.public"), fixture!("falcon-512.signature"));
    let verdicts = measure("verify", || {
        [&b"Lanner fixture"[..], b"other"].map(|message| {
            lanner::verify(Falcon512, key, core::hint::black_box(message), signature).is_ok()
        })
    });
    assert!(verdicts == [true, false]);
});
