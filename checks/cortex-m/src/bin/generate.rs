//! Falcon-512 key generation.

#![no_std]
#![no_main]

use lanner::{Scheme::Falcon512, SigningKey};
use lanner_cortex_m::{fixture, measure, program};

program!({
    let seed = b"the seed of Lanner's v1 fixtures";
    let key = measure("generate", || SigningKey::from_seed(Falcon512, seed));
    assert!(key.is_ok_and(|key| key.as_bytes() == fixture!("falcon-512.private")));
});
