//! Making a token of online Falcon-512, and signing with it.

#![no_std]
#![no_main]

use chacha20::ChaCha20Rng;
use lanner::{Scheme::OnlineFalcon512, SigningKey, rand_core::SeedableRng};
use lanner_cortex_m::{fixture, measure, program};

program!({
    let rng = &mut ChaCha20Rng::from_seed([0; 32]);
    let signature = SigningKey::from_bytes(OnlineFalcon512, fixture!("online-falcon-512.private"))
        .and_then(|key| measure("token", || key.presign_no_snapshots_with_rng(rng)))
        .and_then(|mut token| measure("online", || token.sign(b"message")));
    assert!(signature.is_ok());
});
