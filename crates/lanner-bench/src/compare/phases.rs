//! What can be done before the message is known under `no_snapshots`, and what is left.

use std::iter;

use lanner::{
    Backend, Family, Scheme, SigningKey,
    online::{CertifiedKey, few_time_part},
};
use serde::Serialize;

use super::{
    MESSAGE_LEN, rivals,
    session::{Operation, Session, Subject, Timing, Trial, fastest},
};
use crate::{
    measure::Case,
    ours::{self, Corpus},
};

#[derive(Serialize)]
pub struct Phases {
    backend: &'static str,
    timings: Vec<Timing>,
}

fn keys() -> [SigningKey; crate::SCHEMES.len()] {
    crate::SCHEMES.map(|scheme| SigningKey::generate(scheme).unwrap())
}

pub fn online(key: &SigningKey, calls: usize, length: usize) -> Trial<'_> {
    let prepare = || key.presign_no_snapshots().unwrap();
    let case = ours::signing(key, calls, length, prepare, |mut ahead, message| ahead.sign(message));
    (Subject::ours(key.scheme(), Operation::Online), case)
}

/// Signing in one step, and in two.
fn signing(key: &SigningKey, calls: usize, length: usize) -> [Trial<'_>; 3] {
    let subject = |operation| Subject::ours(key.scheme(), operation);
    [
        (subject(Operation::Sign), ours::sign_prepared(key, calls, length)),
        (subject(Operation::Offline), ours::presign(key, SigningKey::presign_no_snapshots, calls)),
        online(key, calls, length),
    ]
}

fn verify_certified(corpus: &Corpus) -> Case<'_> {
    let prepare = |i: usize| {
        let item = corpus.item(i, true);
        let key = CertifiedKey::new(&corpus.keys[0], item.signature).unwrap();
        (key, item.message, few_time_part(corpus.scheme, item.signature).unwrap())
    };
    let verify = |(key, message, part): (CertifiedKey, _, _)| (key.verify(message, part), key);
    Case::new(16, prepare, verify, |_, (verdict, _)| verdict.is_ok())
}

fn trials<'a>(key: &'a SigningKey, corpus: &'a Corpus) -> Vec<Trial<'a>> {
    let scheme = key.scheme();
    let mut cases = vec![
        (Operation::Keygen, ours::generate(scheme, 2)),
        (Operation::Verify, corpus.verify(16, true, true)),
    ];
    if scheme.family() == Family::Online {
        cases.push((Operation::VerifyCertified, verify_certified(corpus)));
    }
    let others =
        cases.into_iter().map(|(operation, case)| (Subject::ours(scheme, operation), case));
    others.chain(signing(key, 4, MESSAGE_LEN)).collect()
}

/// The case on another back end.
fn on(backend: Backend, mut case: Case) -> Case {
    Case(Box::new(move || {
        let before = lanner::backend().unwrap();
        lanner::set_backend(backend).unwrap();
        let times = case.0();
        lanner::set_backend(before).unwrap();
        times
    }))
}

/// Times the back end in use, and plain Rust with native and with emulated floating point. The
/// last two differ in nothing else, whereas the first has vector instructions too.
pub fn measure(session: &Session, title: &'static str) -> Vec<Phases> {
    let active = lanner::backend().unwrap();
    let backends: Vec<_> = Backend::available()
        .filter(|&backend| {
            backend == active || matches!(backend, Backend::Portable | Backend::Emulated)
        })
        .collect();
    let keys = keys();
    let corpora = crate::SCHEMES.map(|scheme| Corpus::new(scheme, 1, 256, |_| MESSAGE_LEN));
    let all = backends.iter().flat_map(|&backend| {
        let trials = iter::zip(&keys, &corpora).flat_map(|(key, corpus)| trials(key, corpus));
        trials.map(move |(subject, case)| (subject, on(backend, case)))
    });
    let timings = session.time(title, all);
    iter::zip(&backends, timings.chunks(timings.len() / backends.len()))
        .map(|(backend, timings)| Phases { backend: backend.name(), timings: timings.to_vec() })
        .collect()
}

/// A Markdown table, for 32-byte messages as in the other benchmarks.
pub fn latency_table(session: &Session) -> String {
    const CALLS: usize = 128;
    let (keys, rivals) = (keys(), rivals::all());
    let names = [rivals::ML_DSA_44.name, rivals::ED25519.name];
    let theirs = rivals.iter().filter(|rival| names.contains(&rival.scheme.name));
    let trials = (keys.iter().flat_map(|key| signing(key, CALLS, 32)))
        .chain(theirs.map(|rival| rival.signing(CALLS, 32)));
    let timings = fastest(session.time("Latency", trials));

    let row = |timings: &[Timing]| {
        let Subject { scheme, library, .. } = timings[0].subject;
        let ahead = match scheme.parse().map(Scheme::family) {
            Ok(Family::Online) => "token, no_snapshots",
            Ok(_) => "presignature, no_snapshots",
            Err(_) => "nothing",
        };
        let cells = [Operation::Offline, Operation::Online, Operation::Sign].map(|operation| {
            let timing = timings.iter().find(|timing| timing.subject.operation == operation);
            timing.map_or("|".into(), |it| format!("{:.2} | {:.2}", it.median, it.percentile_99))
        });
        format!("\n| {scheme} | {library} | {ahead} | {} |", cells.join(" | "))
    };
    let rows: String =
        timings.chunk_by(|a, b| a.subject.scheme == b.subject.scheme).map(row).collect();
    let header = "| Scheme | Library | Made ahead | Offline µs | 99% | Online µs | 99% | In one step µs | 99% |";
    format!("{header}\n|---|---|---|{}{rows}", "---:|".repeat(6))
}
