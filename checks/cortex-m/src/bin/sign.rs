//! Falcon-512 signing. The signer verifies what it releases.

#![no_std]
#![no_main]

use chacha20::ChaCha20Rng;
use lanner::{Scheme::Falcon512, SigningKey, rand_core::SeedableRng};
use lanner_cortex_m::{fixture, measure, program};

program!({
    let rng = &mut ChaCha20Rng::from_seed([0; 32]);
    let key = measure("load", || SigningKey::from_bytes(Falcon512, fixture!("falcon-512.private")));
    assert!(key.is_ok_and(|key| measure("sign", || key.sign_with_rng(rng, b"message")).is_ok()));
});
