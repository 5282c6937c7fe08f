//! Limits on the heap and the stack. It has its own allocator, and an overflow ends the process.

#![cfg(feature = "std")]

#[path = "api/support.rs"]
mod support;

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    thread,
};

use lanner::{
    Form, Scheme, SigningKey, VerifyingKey,
    batch::{self, Item, Key, Threads},
    forms,
    online::{CertifiedKey, Pool, StoredToken},
};
use support::{in_each_mode, is_online, key_of, keys, on_every_backend, plain_keys};

const KIB: usize = 1024;
const MESSAGE: &[u8] = &[0xab; 300];

#[derive(Clone, Copy)]
struct Usage {
    allocations: usize,
    /// Bytes allocated less bytes freed.
    bytes: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, bytes: 0 }) };
}

/// The system's allocator, with a count for each thread.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn record(allocations: usize, bytes: isize) {
    let before = USAGE.get();
    USAGE.set(Usage { allocations: before.allocations + allocations, bytes: before.bytes + bytes });
}

// SAFETY: every request goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size() as isize);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record(0, -(layout.size() as isize));
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// How often `work` allocates, and the bytes that its result holds, its own included.
fn measure<T>(work: impl FnOnce() -> T) -> (usize, usize) {
    let before = USAGE.get();
    let _result = std::hint::black_box(work());
    let after = USAGE.get();
    (
        after.allocations - before.allocations,
        size_of::<T>().saturating_add_signed(after.bytes - before.bytes),
    )
}

#[test]
fn verifying_allocates_nothing() {
    on_every_backend(|| {
        for key in keys() {
            let (scheme, public) = (key.scheme(), key.verifying_key().as_bytes());
            let signature = key.sign_as(Form::Padded, MESSAGE).unwrap();
            let certified = CertifiedKey::new(key.verifying_key(), &signature);
            let (allocations, _) = measure(|| {
                let prepared = VerifyingKey::from_bytes(scheme, public).unwrap();
                lanner::verify(scheme, public, MESSAGE, &signature).unwrap();
                prepared.verify_as(Form::Padded, MESSAGE, &signature).unwrap();
                prepared.verify(b"another", &signature).unwrap_err();
                prepared.verify(MESSAGE, &signature[1..]).unwrap_err();
                let mut verifier = prepared.verifier(&signature).unwrap();
                verifier.update(MESSAGE);
                verifier.finish().unwrap();
                certified.iter().for_each(|key| key.verify(MESSAGE, &signature).unwrap());
            });
            assert_eq!(allocations, 0, "{scheme}");
        }
    });
}

#[test]
fn signing_allocates_only_the_signature() {
    on_every_backend(|| {
        for key in plain_keys() {
            for form in [key.scheme().default_form(), Form::Padded] {
                assert_eq!(
                    measure(|| key.sign_as(form, MESSAGE).unwrap()).0,
                    1,
                    "{}",
                    key.scheme()
                );
            }
        }
        for (key, presign) in in_each_mode(keys()) {
            let mut ahead = presign(key).unwrap();
            assert_eq!(measure(|| ahead.sign(MESSAGE).unwrap()).0, 1, "{}", key.scheme());
            if let Ok(token) = StoredToken::generate(key) {
                assert_eq!(
                    measure(|| token.signer().unwrap().chain(MESSAGE).finish().unwrap()).0,
                    1
                );
            }
        }
    });
}

#[test]
fn prepared_keys_and_tokens_are_small() {
    for key in keys() {
        let (_, bytes) = measure(|| SigningKey::from_bytes(key.scheme(), key.as_bytes()).unwrap());
        println!("a prepared key of {} takes {bytes} bytes", key.scheme());
        let (_, ahead) = measure(|| key.presign().unwrap());
        assert!(ahead <= 128 * KIB, "the limit that a pool states: {ahead}");
        let limit = if key.scheme().degree() == 512 { 72 * KIB } else { 152 * KIB };
        assert!((key.as_bytes().len()..=limit).contains(&bytes));
    }
    for key in [Scheme::OnlineFalcon512, Scheme::OnlineFalcon512Roundoff].map(key_of) {
        let (_, bytes) = measure(|| key.presign_no_snapshots().unwrap());
        println!("a masked token of {} takes {bytes} bytes", key.scheme());
        assert!((key.as_bytes().len()..=32 * KIB).contains(&bytes));
    }
}

/// Runs one operation on a thread of 64 KiB, whose name an overflow reports.
fn on_small_stack<T: Send>(
    name: &str,
    scheme: Scheme,
    work: impl FnOnce() -> lanner::Result<T> + Send,
) -> T {
    let name = format!("{name} of {scheme} on {}", lanner::backend().unwrap());
    let builder = thread::Builder::new().name(name).stack_size(64 * KIB);
    // Boxed, or the thread's own entry would hold several copies of a large result.
    let work = || work().map(Box::new);
    *thread::scope(|scope| builder.spawn_scoped(scope, work).unwrap().join().unwrap().unwrap())
}

#[test]
fn every_operation_runs_on_a_small_stack() {
    on_every_backend(|| {
        for scheme in Scheme::ALL {
            macro_rules! run {
                ($operation:expr) => {
                    on_small_stack(stringify!($operation), scheme, || $operation)
                };
            }
            let key = &run!(SigningKey::generate(scheme));
            run!(SigningKey::from_seed(scheme, &[0; 32]));
            run!(SigningKey::from_bytes(scheme, key.as_bytes()));
            run!(forms::private_coefficients(key));
            run!(lanner::sign(scheme, key.as_bytes(), MESSAGE));
            run!(key.presign()?.sign(MESSAGE));
            run!(key.presign_no_snapshots()?.sign(MESSAGE));
            run!(Pool::new(key, 1)?.sign(MESSAGE));
            let signature = &run!(key.sign(MESSAGE));
            let form =
                if scheme.has_form(Form::Padded) { Form::Padded } else { Form::ConstantTime };
            run!(forms::convert(scheme, signature, form));

            let public = &run!(VerifyingKey::from_bytes(scheme, key.verifying_key().as_bytes()));
            run!(forms::public_coefficients(public));
            run!(public.verify(MESSAGE, signature));
            run!(lanner::verify(scheme, public.as_bytes(), MESSAGE, signature));
            run!(public.verifier(signature).and_then(|mut verifier| {
                verifier.update(MESSAGE);
                verifier.finish()
            }));

            let item =
                Item { key: Key::Encoded(scheme, public.as_bytes()), message: MESSAGE, signature };
            let items = &vec![item; 130];
            assert_eq!(run!(batch::verify(items, Threads::ALL)), [Ok(()); 130]);
            run!(batch::sign(key, &[MESSAGE; 9], Threads::ALL));
            run!(batch::generate(scheme, 2, Threads::ALL));

            if is_online(scheme) {
                let stored = run!(StoredToken::generate(key)).to_bytes();
                run!(StoredToken::from_bytes(scheme, &stored)?.signer()?.finish());
                run!(CertifiedKey::new(public, signature)?.verify(MESSAGE, signature));
            }
        }
    });
}
