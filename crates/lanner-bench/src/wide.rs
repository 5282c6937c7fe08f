//! Every scheme and operation, and the inputs that the headline figures leave out.

use std::slice;

use lanner::{
    Scheme, SigningKey,
    batch::{self, Threads},
};
use shake::{ExtendableOutput, Shake256};

use crate::{
    Options,
    measure::{Case, Times, message, race},
    ours::{self, Corpus},
};

type Section = fn(usize);

pub fn run(options: &Options) {
    let sections: [(&str, Section); 6] = [
        ("Every scheme: median / 99th percentile, µs", schemes),
        ("Message lengths: Falcon-512, µs", lengths),
        ("Batch sizes: Falcon-512, µs for each item", batches),
        ("Cold keys and invalid signatures: Falcon-512, µs", cold_and_invalid),
        ("Signing keys in turn: Falcon-512, median / 99th percentile, µs for each item", many_keys),
        ("Threads: Falcon-512, µs for each item", threads),
    ];
    for (title, section) in sections.into_iter().filter(|(title, _)| options.wants(title)) {
        println!("\n### {title}\n");
        section(options.rounds);
    }
}

fn header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn row(name: impl std::fmt::Display, times: &[Times], cell: impl Fn(&Times) -> String) {
    println!("| {name} | {} |", times.iter().map(cell).collect::<Vec<_>>().join(" | "));
}

/// Three significant digits, or all before the point.
fn figure(time: f64) -> String {
    format!("{time:.*}", (2 - time.log10().floor() as i32).clamp(0, 2) as usize)
}

fn median(times: &Times) -> String {
    figure(times.median())
}

fn median_and_tail(times: &Times) -> String {
    format!("{} / {}", figure(times.quantile(0.5)), figure(times.quantile(0.99)))
}

fn schemes(rounds: usize) {
    header(&[
        "Scheme",
        "keygen",
        "sign",
        "presign, default",
        "sign after that",
        "presign, no_snapshots",
        "sign after that",
        "verify",
        "verify, encoded",
        "batch verify",
    ]);
    for scheme in crate::SCHEMES {
        let (key, corpus) =
            (SigningKey::generate(scheme).unwrap(), Corpus::new(scheme, 1, 256, |_| 32));
        let cases = [
            ours::generate(scheme, 64),
            ours::sign_prepared(&key, 64, 32),
            ours::presign(&key, SigningKey::presign, 64),
            ours::sign_presigned(&key, SigningKey::presign, 64),
            ours::presign(&key, SigningKey::presign_no_snapshots, 64),
            ours::sign_presigned(&key, SigningKey::presign_no_snapshots, 64),
            corpus.verify(256, true, true),
            corpus.verify(256, false, true),
            corpus.verify_batch(8, 256, Threads::ONE),
        ];
        row(scheme, &race(cases, rounds), median_and_tail);
    }
}

fn lengths(rounds: usize) {
    header(&["Bytes", "sign", "verify", "`shake` hash alone", "`libcrux-sha3` hash alone"]);
    let key = SigningKey::generate(Scheme::Falcon512).unwrap();
    for length in [0, 32, 1 << 10, 1 << 20, 1 << 30] {
        let calls = ((1 << 22) / (length + 1)).clamp(1, 256);
        let corpus = Corpus::new(Scheme::Falcon512, 1, calls, |_| length);
        let hashing = |hash: fn(&[u8], &mut [u8])| {
            let digest = move |message: &Vec<u8>| {
                let mut digest = [0; 32];
                hash(message, &mut digest);
                digest
            };
            Case::new(calls, |i| &corpus.messages[i % calls], digest, |_, digest| digest != [0; 32])
        };
        let cases = [
            ours::sign_prepared(&key, calls, length),
            corpus.verify(calls, true, true),
            hashing(|message, digest| Shake256::digest_xof(message, digest)),
            hashing(|message, digest| libcrux_sha3::shake256_ema(digest, message)),
        ];
        row(length, &race(cases, if length > 1 << 20 { 1 } else { rounds }), median);
    }
}

fn batches(rounds: usize) {
    header(&["Items", "verify, 32 bytes", "verify, 0 to 2 KiB", "sign, 32 bytes"]);
    let key = SigningKey::generate(Scheme::Falcon512).unwrap();
    let equal = Corpus::new(Scheme::Falcon512, 1024, 4096, |_| 32);
    let mixed = Corpus::new(Scheme::Falcon512, 1024, 4096, |i| i * 769 % 2049);
    let singles = [
        equal.verify(1024, false, true),
        mixed.verify(1024, false, true),
        ours::sign_prepared(&key, 1024, 32),
    ];
    row("single calls", &race(singles, rounds), median);
    for size in [1, 2, 3, 7, 100, 100_000, 1_000_000] {
        let calls = (1024 / size).max(1);
        let cases = [
            equal.verify_batch(calls, size, Threads::ONE),
            mixed.verify_batch(calls, size, Threads::ONE),
            ours::sign_batch(slice::from_ref(&key), calls, size, Threads::ONE),
        ];
        row(size, &race(cases, if size > 100 { 1 } else { rounds }), median);
    }
}

fn cold_and_invalid(rounds: usize) {
    header(&["Input", "verify, prepared", "verify, encoded"]);
    let time = |name, corpus: &Corpus, valid| {
        let calls = corpus.messages.len();
        row(
            name,
            &race([true, false].map(|prepared| corpus.verify(calls, prepared, valid)), rounds),
            median,
        );
    };
    time("10 000 keys in turn", &Corpus::new(Scheme::Falcon512, 10_000, 10_000, |_| 32), true);
    let mut corpus = Corpus::new(Scheme::Falcon512, 1, 1024, |_| 32);
    time("one key", &corpus, true);
    corpus.messages = (0..1024).map(|i| message(i + 1, 32)).collect();
    time("wrong message", &corpus, false);
    corpus.signatures.iter_mut().for_each(|signature| signature[300] ^= 0x55);
    time("damaged signature", &corpus, false);
}

/// Each batch has the next key. Many prepared keys do not fit the caches.
fn many_keys(rounds: usize) {
    header(&["Keys", "batches of 1", "batches of 8", "batches of 100"]);
    let keys = batch::generate(Scheme::Falcon512, 10_000, Threads::ONE).unwrap();
    for count in [1, 100, keys.len()] {
        let cases = [1, 8, 100]
            .map(|size| ours::sign_batch(&keys[..count], 800 / size, size, Threads::ONE));
        row(count, &race(cases, rounds), median_and_tail);
    }
}

fn threads(rounds: usize) {
    header(&["Operation", "one thread", "two threads", "speed-up"]);
    let key = SigningKey::generate(Scheme::Falcon512).unwrap();
    let corpus = Corpus::new(Scheme::Falcon512, 1024, 4096, |_| 32);
    let counts = [1, 2].map(Threads::at_most);
    for (name, cases) in [
        ("verify", counts.map(|threads| corpus.verify_batch(1, 100_000, threads))),
        ("sign", counts.map(|threads| ours::sign_batch(slice::from_ref(&key), 1, 4096, threads))),
        ("keygen", counts.map(|threads| ours::generate_batch(Scheme::Falcon512, 1, 512, threads))),
    ] {
        let times = race(cases, rounds);
        let speed_up = times[0].median() / times[1].median();
        println!("| {name} | {} | {} | {speed_up:.2}x |", median(&times[0]), median(&times[1]));
    }
}
