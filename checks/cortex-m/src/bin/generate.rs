//! Key generation. It writes the records that the other programs read.

#![no_std]
#![no_main]

use lanner_cortex_m::{
    Meter, program,
    records::{self, KEYS, falcon},
    statically,
};

program!({
    let (mut meter, scratch) = (Meter::default(), statically!(falcon::KeygenScratch));
    for index in 0..KEYS {
        let (mut private, mut public) = ([0; _], [0; _]);
        assert!(meter.measure(|| {
            falcon::from_seed(&[index; 32], &mut private, &mut public, scratch).is_ok()
        }));
        records::write([&private, &public, &[0; falcon::SIGNATURE_LEN]]);
    }
    meter.report();
});
