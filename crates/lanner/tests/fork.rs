//! What a forked child may and may not use. It is one test in a process of its own, because a
//! child inherits the locks that other tests' threads hold.

#![cfg(all(unix, feature = "std"))]

#[path = "api/support.rs"]
mod support;

use std::{
    io::{Read, Write},
    panic::{AssertUnwindSafe, catch_unwind},
};

use chacha20::ChaCha20Rng;
use lanner::{
    Error, Scheme, SigningKey,
    batch::{self, Item, Key, Threads},
    online::{StoredToken, few_time_part},
    rand_core::SeedableRng,
};
use support::{MODES, NewPool, Presign, key_of, wait_for};

const MESSAGE: &[u8] = b"message";

/// Runs `work` in a forked child, and gives its result. A panic or a hang there fails the test.
fn in_child(work: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    // SAFETY: this process's other threads are idle, and the child never returns to the caller.
    in_child_of(|| unsafe { libc::fork() }, work)
}

/// [`in_child`], with another way to make the child.
fn in_child_of(fork: impl FnOnce() -> i32, work: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let (mut reader, mut writer) = std::io::pipe().unwrap();
    let child = fork();
    assert!(child >= 0);
    if child == 0 {
        // SAFETY: it only sets a timer, whose signal ends the child.
        unsafe { libc::alarm(60) };
        let outcome = catch_unwind(AssertUnwindSafe(|| writer.write_all(&work()).unwrap()));
        // SAFETY: it ends the child without running the parent's exit handlers.
        unsafe { libc::_exit(outcome.is_err().into()) }
    }
    drop(writer);
    let (mut output, mut status) = (Vec::new(), -1);
    reader.read_to_end(&mut output).unwrap();
    // SAFETY: `status` is a valid place for the answer.
    assert_eq!(unsafe { libc::waitpid(child, &mut status, 0) }, child);
    assert_eq!(status, 0, "the child panicked or hung");
    output
}

fn work_done_ahead_stays_with_the_parent(key: &SigningKey, presign: Presign) {
    let mut ahead = presign(key).unwrap();
    let mut started = Some(presign(key).unwrap().signer().unwrap());
    let own = in_child(|| {
        assert_eq!(ahead.sign(MESSAGE), Err(Error::Forked));
        assert_eq!(ahead.signer().err(), Some(Error::Forked));
        assert_eq!(started.take().unwrap().chain(MESSAGE).finish(), Err(Error::Forked));
        presign(key).unwrap().sign(MESSAGE).unwrap()
    });
    for signature in [Ok(own), ahead.sign(MESSAGE), started.unwrap().chain(MESSAGE).finish()] {
        key.verifying_key().verify(MESSAGE, &signature.unwrap()).unwrap();
    }
}

fn a_child_never_touches_the_pools_stock(key: &SigningKey, new_pool: NewPool) {
    let mut pool = Some(new_pool(key, 4).unwrap());
    wait_for(pool.as_ref().unwrap(), 4);
    let theirs = in_child(|| {
        let inherited = pool.take().unwrap();
        assert_eq!(inherited.ready(), 0);
        let signature = inherited.sign(MESSAGE).unwrap();
        drop(inherited);
        wait_for(&new_pool(key, 1).unwrap(), 1);
        signature
    });
    key.verifying_key().verify(MESSAGE, &theirs).unwrap();
    let salt = |signature: &[u8]| {
        few_time_part(key.scheme(), signature).unwrap_or(signature)[1..41].to_vec()
    };
    let pool = pool.unwrap();
    assert!((0..4).all(|_| salt(&pool.sign(MESSAGE).unwrap()) != salt(&theirs)));
}

/// A key that is loaded once, a well seeded generator in user space, and then a fork.
fn children_draw_apart_though_their_generators_agree(key: &SigningKey) {
    let rng = &mut ChaCha20Rng::from_seed([1; 32]);
    let [first, second] = [(); 2].map(|()| {
        in_child(|| key.presign_no_snapshots_with_rng(rng).unwrap().sign(MESSAGE).unwrap())
    });
    // The salt, or the few-time key, comes from the seed of all that is drawn ahead.
    assert_ne!(first[..41], second[..41]);
}

/// Process 1 of a new PID namespace clones itself into another. The child is process 1 too, and no
/// fork handler runs.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_raw_clone_with_the_same_process_id_is_caught() {
    let clone = || {
        let flags = libc::CLONE_NEWPID | libc::SIGCHLD;
        // SAFETY: without a stack of its own, the child is a copy, as after `fork`. The callers
        // have one thread.
        unsafe { libc::syscall(libc::SYS_clone, flags, 0, 0, 0, 0) as i32 }
    };
    let key = key_of(Scheme::Falcon512);
    let outcome = in_child(|| {
        // SAFETY: this changes only the namespace of a child that is about to end.
        if unsafe { libc::geteuid() != 0 && libc::unshare(libc::CLONE_NEWUSER) != 0 } {
            return b"no namespaces".into();
        }
        // SAFETY: as above. It asks whether a namespace can be had, in a child that then ends.
        if in_child(|| vec![unsafe { libc::unshare(libc::CLONE_NEWPID) } as u8]) != [0] {
            return b"no namespaces".into();
        }
        in_child_of(clone, || {
            let mut ahead = key.presign_no_snapshots().unwrap();
            let mut started = Some(key.presign_no_snapshots().unwrap().signer().unwrap());
            assert_eq!(std::process::id(), 1);
            in_child_of(clone, || {
                assert_eq!(std::process::id(), 1);
                assert_eq!(ahead.sign(MESSAGE), Err(Error::Forked));
                assert_eq!(started.take().unwrap().finish(), Err(Error::Forked));
                Vec::new()
            });
            ahead.sign(MESSAGE).unwrap()
        })
    });
    if outcome == b"no namespaces" && std::env::var_os("CI").is_none() {
        // Not `eprintln!`, which the harness hides when a test passes.
        return std::io::stderr().write_all(b"skipped: no PID namespaces here\n").unwrap();
    }
    key.verifying_key().verify(MESSAGE, &outcome).unwrap();
}

/// The same salt and message must never get two answers.
fn an_ordinary_signer_gives_one_answer_on_both_sides() {
    let online = key_of(Scheme::OnlineFalcon512);
    for signer in
        [key_of(Scheme::Falcon512).signer(), StoredToken::generate(online).unwrap().signer()]
    {
        let mut signer = Some(signer.unwrap().chain(MESSAGE));
        let theirs = in_child(|| signer.take().unwrap().finish().unwrap());
        assert_eq!(signer.unwrap().finish().unwrap(), theirs);
    }
}

fn batches_run_in_a_child_whose_parent_has_threads() {
    let key = key_of(Scheme::Falcon512);
    let count_valid = || {
        let signatures = batch::sign(key, &[MESSAGE; 300], Threads::ALL).unwrap();
        let key = Key::Prepared(key.verifying_key());
        let items: Vec<_> =
            signatures.iter().map(|signature| Item { key, message: MESSAGE, signature }).collect();
        let valid = batch::verify(&items, Threads::ALL).unwrap().iter().flatten().count();
        let made = batch::generate(Scheme::Falcon512, 2, Threads::ALL).unwrap().len();
        format!("{valid} {made}").into_bytes()
    };
    assert_eq!(count_valid(), b"300 2");
    assert_eq!(in_child(|| [count_valid(), in_child(count_valid)].join(&b' ')), b"300 2 300 2");
    assert_eq!(count_valid(), b"300 2");
}

#[test]
fn forks() {
    for key in support::keys() {
        for (presign, new_pool) in MODES {
            work_done_ahead_stays_with_the_parent(key, presign);
            a_child_never_touches_the_pools_stock(key, new_pool);
        }
        children_draw_apart_though_their_generators_agree(key);
    }
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    a_raw_clone_with_the_same_process_id_is_caught();
    an_ordinary_signer_gives_one_answer_on_both_sides();
    batches_run_in_a_child_whose_parent_has_threads();
}
