//! Signing with a token of each key. The scratch for making one is not among the statics.

#![no_std]
#![no_main]

use lanner_cortex_m::{
    Meter, program,
    records::{self, Counter, online},
    statically,
};

program!({
    let ([mut making, mut signing], rng) = ([(); 2].map(|()| Meter::default()), &mut Counter(0));
    let (token, scratch) = (statically!(online::Token), statically!(online::TokenScratch));
    for (record, message) in records::read() {
        // Any Falcon key is an online key, after its profile and the uses of a token.
        let mut key = [1; online::PRIVATE_KEY_LEN];
        key[0] = if cfg!(feature = "degree-1024") { 2 } else { 1 };
        key[2..].copy_from_slice(&record.private_key);
        let (room, mut signature) = (&mut online::PresignScratch::new(), [0; _]);
        assert!(making.measure(|| token.presign_no_snapshots(rng, &key, room).is_ok()));
        assert!(signing.measure(|| token.sign(&message, &mut signature, scratch).is_ok()));
    }
    signing.report();
    making.report();
});
