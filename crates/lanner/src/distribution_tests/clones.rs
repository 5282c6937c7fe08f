//! What two copies of one machine give away, when each signs other messages with the work that was
//! done ahead. A copy is a forked child with its guard against forks removed, as a snapshot has none.

#![cfg(unix)]
#![allow(unsafe_code, reason = "only `fork` copies a process")]

use std::{
    io::{Read, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    thread,
    vec::Vec,
};

use super::statistics::{Verdict, assert_caught, plausible};
use crate::{
    Result, Scheme, Signer, SigningKey, forms,
    online::{Pool, Presignature},
};

const PAIRS: usize = 100;

/// The correlation of two samples' powers, scaled to be a standard normal if they are independent.
fn correlation(samples: &[Vec<i16>; 2], power: i32) -> f64 {
    let count = samples[0].len() as f64;
    let [a, b] = samples.each_ref().map(|values| {
        let powers = values.iter().map(|&value| f64::from(value).powi(power));
        let mean = powers.clone().sum::<f64>() / count;
        powers.map(|value| value - mean).collect::<Vec<_>>()
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&a, &b) * (count / dot(&a, &a) / dot(&b, &b)).sqrt()
}

/// The padded signatures that each of two copies makes with these signers.
fn sign_in_two_copies(signers: Vec<Signer>) -> [Vec<u8>; 2] {
    let sign_all = |copy: u8| {
        let sign = |(mut signer, i): (Signer, u8)| {
            signer.origin = None;
            signer.chain(&[copy, i]).finish_as(crate::Form::Padded).unwrap()
        };
        signers.into_iter().zip(0..).flat_map(sign).collect::<Vec<u8>>()
    };
    let (mut reader, mut writer) = std::io::pipe().unwrap();
    // SAFETY: the child only allocates, signs and writes, and never returns from here.
    let child = unsafe { libc::fork() };
    assert!(child >= 0);
    if child == 0 {
        _ = catch_unwind(AssertUnwindSafe(|| writer.write_all(&sign_all(1))));
        // SAFETY: it ends the child without running the parent's exit handlers.
        unsafe { libc::_exit(0) }
    }
    drop(writer);
    let (ours, mut theirs) = (sign_all(0), Vec::new());
    reader.read_to_end(&mut theirs).unwrap();
    // SAFETY: the status may be null.
    unsafe { libc::waitpid(child, core::ptr::null_mut(), 0) };
    assert_eq!(ours.len(), theirs.len());
    [ours, theirs]
}

fn verdict(scheme: Scheme, signers: Vec<Signer>) -> Verdict {
    let copies = sign_in_two_copies(signers);
    let [ours, theirs] = copies.each_ref().map(|all| all.chunks(scheme.signature_len()));
    // They are true copies: both have the same salt, and any few-time key and certificate.
    let body =
        scheme.signature_len() - scheme.message_rules().padded_len + crate::rules::BODY_START;
    assert!(ours.clone().zip(theirs.clone()).all(|(a, b)| a[..body] == b[..body] && a != b));
    let samples = [ours, theirs].map(|signatures| {
        signatures.flat_map(|it| forms::signature_coefficients(scheme, it).unwrap()).collect()
    });
    plausible("correlation of the coefficients", correlation(&samples, 1))?;
    plausible("correlation of their squares", correlation(&samples, 2))
}

/// The verdicts on single presignatures or tokens, and on a pool's stock.
fn verdicts(
    scheme: Scheme,
    presign: fn(&SigningKey) -> Result<Presignature>,
    new_pool: fn(&SigningKey, usize) -> Result<Pool>,
) -> [Verdict; 2] {
    let key = SigningKey::from_seed(scheme, &[0; 32]).unwrap();
    let singles = (0..PAIRS).map(|_| presign(&key).unwrap().signer().unwrap()).collect();
    let pool = new_pool(&key, PAIRS).unwrap();
    while pool.ready() < PAIRS {
        thread::sleep(core::time::Duration::from_millis(1));
    }
    let stock = (0..PAIRS).map(|_| pool.signer().unwrap()).collect();
    drop(pool);
    [singles, stock].map(|signers| verdict(scheme, signers))
}

/// One test, so that no child inherits the pipe of another.
#[test]
fn copies_sign_independently_by_default_and_not_under_no_snapshots() {
    for scheme in Scheme::ALL.into_iter().filter(|scheme| scheme.id() <= 7) {
        assert_eq!(verdicts(scheme, SigningKey::presign, Pool::new), [Ok(()), Ok(())], "{scheme}");
        for verdict in verdicts(scheme, SigningKey::presign_no_snapshots, Pool::new_no_snapshots) {
            assert_caught(scheme.name(), verdict);
        }
    }
}
