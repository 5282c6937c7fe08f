//! The calls of `overhead.cpp`, made from Rust. A failure panics, which ends the benchmark.

use std::{hint::black_box, time::Instant};

use lanner::{
    Form::Padded,
    Scheme, SigningKey, VerifyingKey,
    batch::{self, Item, Key, Threads},
};
use lanner_c as _;

const SEED: [u8; 32] = [7; 32];
const MESSAGE: &[u8] = &[1; 32];
const BATCH: usize = 64;

/// A key, and its signature of the message.
pub struct Baseline(SigningKey, Vec<u8>);

/// The baseline for the scheme that C numbers so.
#[unsafe(no_mangle)]
pub extern "C" fn baseline_new(scheme: usize) -> Box<Baseline> {
    let key = SigningKey::from_seed(Scheme::ALL[scheme - 1], &SEED).unwrap();
    let signature = key.sign_as(Padded, MESSAGE).unwrap();
    Box::new(Baseline(key, signature))
}

/// Its signature, which all sides verify: another might need one more block of the hash.
#[unsafe(no_mangle)]
pub extern "C" fn baseline_signature(baseline: &Baseline) -> *const u8 {
    baseline.1.as_ptr()
}

/// Frees a baseline.
#[unsafe(no_mangle)]
pub extern "C" fn baseline_free(_: Box<Baseline>) {}

fn time<T>(repeats: usize, mut call: impl FnMut(usize) -> lanner::Result<T>) -> f64 {
    let start = Instant::now();
    (0..repeats).for_each(|i| drop(black_box(call(i).unwrap())));
    start.elapsed().as_secs_f64()
}

/// Seconds for `repeats` of the call in the given row of `overhead.cpp`.
#[unsafe(no_mangle)]
pub extern "C" fn baseline_time(baseline: &Baseline, row: usize, repeats: usize) -> f64 {
    let Baseline(key, signature) = baseline;
    let (scheme, public) = (key.scheme(), key.verifying_key());
    let load = || SigningKey::from_bytes(scheme, key.as_bytes());
    match row {
        0 => time(repeats, |_| SigningKey::from_seed(scheme, &SEED)),
        1 => time(repeats, |_| load()?.sign_as(Padded, MESSAGE)),
        2 => time(repeats, |_| lanner::verify(scheme, public.as_bytes(), MESSAGE, signature)),
        3 => time(repeats, |_| load()),
        // A handle is on the heap, and here the allocation is much of the cost.
        4 => time(repeats, |_| VerifyingKey::from_bytes(scheme, public.as_bytes()).map(Box::new)),
        5 => time(repeats, |_| key.sign_as(Padded, MESSAGE)),
        6 => time(repeats, |_| public.verify(MESSAGE, signature)),
        7 => time(repeats, |_| key.signer()?.chain(MESSAGE).finish_as(Padded)),
        8 => time(repeats, |_| {
            let mut stream = public.verifier(signature)?;
            stream.update(MESSAGE);
            stream.finish()
        }),
        9 => time(repeats, |_| key.presign_no_snapshots()),
        10 => {
            let mut ahead: Vec<_> =
                (0..repeats).map(|_| key.presign_no_snapshots().unwrap()).collect();
            time(repeats, |i| ahead[i].sign_as(Padded, MESSAGE))
        }
        11 => time(repeats, |_| batch::sign_as(Padded, key, &[MESSAGE; BATCH], Threads::ONE)),
        12 => {
            let items = [Item { key: Key::Prepared(public), message: MESSAGE, signature }; BATCH];
            time(repeats, |_| batch::verify(&items, Threads::ONE))
        }
        _ => unreachable!("no row {row}"),
    }
}
