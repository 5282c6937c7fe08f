//! Signing from each encoded key. It writes the records with their signatures.

#![no_std]
#![no_main]

use lanner_cortex_m::{
    Meter, program,
    records::{self, Counter, falcon},
    statically,
};

program!({
    let (mut meter, rng, scratch) =
        (Meter::default(), &mut Counter(0), statically!(falcon::SignScratch));
    for (record, message) in records::read() {
        let mut signature = [0; _];
        assert!(meter.measure(|| {
            falcon::sign(rng, &record.private_key, &message, &mut signature, scratch).is_ok()
        }));
        records::write([&record.private_key, &record.public_key, &signature]);
    }
    meter.report();
});
