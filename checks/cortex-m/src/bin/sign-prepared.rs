//! Signing from each key once it is prepared, which must give the signatures of the input.

#![no_std]
#![no_main]

use lanner_cortex_m::{
    Meter, program,
    records::{self, Counter, falcon},
    statically,
};

program!({
    let ([mut loading, mut signing], rng) = ([(); 2].map(|()| Meter::default()), &mut Counter(0));
    let (key, scratch) = (statically!(falcon::PreparedKey), statically!(falcon::PreparedScratch));
    for (record, message) in records::read() {
        let mut signature = [0; _];
        assert!(loading.measure(|| key.load(&record.private_key, scratch).is_ok()));
        assert!(signing.measure(|| key.sign(rng, &message, &mut signature, scratch).is_ok()));
        assert!(signature == record.signature);
    }
    signing.report();
    loading.report();
});
