//! The calls of `overhead.cpp`, made from Rust. A failure panics, which ends the benchmark.

use std::{hint::black_box, time::Instant};

use lanner::{
    Form, Scheme, SigningKey, VerifyingKey,
    batch::{self, Item, Key, Threads},
};
use lanner_c as _;

const SEED: [u8; 32] = [7; 32];
const BATCH: usize = 64;

/// A key, a message and its signature.
pub struct Baseline {
    key: SigningKey,
    message: Vec<u8>,
    signature: Vec<u8>,
}

/// The one of fixed length, where the scheme has it.
fn form(scheme: Scheme) -> Form {
    if scheme.has_form(Form::Padded) { Form::Padded } else { Form::Compressed }
}

/// The baseline for the scheme that C numbers so.
#[unsafe(no_mangle)]
pub extern "C" fn baseline_new(scheme: usize, message_len: usize) -> Box<Baseline> {
    let key = SigningKey::from_seed(Scheme::ALL[scheme - 1], &SEED).unwrap();
    let message = vec![1; message_len];
    let signature = key.sign_as(form(key.scheme()), &message).unwrap();
    Box::new(Baseline { key, message, signature })
}

/// Its signature, which all sides verify: another might need one more block of the hash.
#[unsafe(no_mangle)]
pub extern "C" fn baseline_signature(baseline: &Baseline, len: &mut usize) -> *const u8 {
    *len = baseline.signature.len();
    baseline.signature.as_ptr()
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
    let Baseline { key, message, signature } = baseline;
    let form = form(key.scheme());
    let (scheme, public) = (key.scheme(), key.verifying_key());
    let load = || SigningKey::from_bytes(scheme, key.as_bytes());
    match row {
        0 => time(repeats, |_| SigningKey::from_seed(scheme, &SEED)),
        1 => time(repeats, |_| load()?.sign_as(form, message)),
        2 => time(repeats, |_| lanner::verify(scheme, public.as_bytes(), message, signature)),
        3 => time(repeats, |_| load()),
        // A handle is on the heap, and here the allocation is much of the cost.
        4 => time(repeats, |_| VerifyingKey::from_bytes(scheme, public.as_bytes()).map(Box::new)),
        5 => time(repeats, |_| key.sign_as(form, message)),
        6 => time(repeats, |_| public.verify(message, signature)),
        7 => time(repeats, |_| key.signer()?.chain(message).finish_as(form)),
        8 => time(repeats, |_| {
            let mut stream = public.verifier(signature)?;
            stream.update(message);
            stream.finish()
        }),
        9 => time(repeats, |_| key.presign_no_snapshots()),
        10 => {
            let mut ahead: Vec<_> =
                (0..repeats).map(|_| key.presign_no_snapshots().unwrap()).collect();
            time(repeats, |i| ahead[i].sign_as(form, message))
        }
        11 => time(repeats, |_| batch::sign_as(form, key, &[message; BATCH], Threads::ONE)),
        12 => {
            let items = [Item { key: Key::Prepared(public), message, signature }; BATCH];
            time(repeats, |_| batch::verify(&items, Threads::ONE))
        }
        _ => unreachable!("no row {row}"),
    }
}
