//! Throughput on one to all cores, with every thread making single calls under one shared key.

use std::{
    iter,
    sync::{Barrier, OnceLock},
    thread,
    time::{Duration, Instant},
};

use serde::Serialize;

use super::{
    MESSAGE_LEN,
    contender::Contender,
    machine,
    session::{Operation, Session, Subject, Timing},
};
use crate::measure::{Case, message};

#[derive(Serialize)]
pub struct Curve {
    #[serde(flatten)]
    subject: Subject,
    points: Vec<Point>,
}

#[derive(Serialize)]
struct Point {
    threads: usize,
    /// In the best round: other load on the machine can only lower it.
    per_second: f64,
}

/// One to four, then powers of two, and all.
pub fn thread_counts(cores: usize) -> Vec<usize> {
    let next = |&count: &usize| Some(if count < 4 { count + 1 } else { 2 * count });
    iter::successors(Some(1), next).take_while(|&count| count < cores).chain([cores]).collect()
}

/// Times the libraries that won in `speed`.
pub fn measure(
    session: &Session,
    title: &'static str,
    contenders: &[Contender],
    speed: &[Timing],
) -> Vec<Curve> {
    let counts = thread_counts(machine::cores());
    let (mut subjects, mut cases) = (Vec::new(), Vec::new());
    for contender in contenders {
        for operation in [Operation::Sign, Operation::Verify] {
            let subject = contender.subject(operation);
            if speed.iter().any(|timing| timing.subject == subject) {
                subjects.push(subject);
                let case = |&threads| throughput(contender, operation, threads, session.turn);
                cases.extend(counts.iter().map(case));
            }
        }
    }
    let times = session.race(title, cases);
    let curves = iter::zip(subjects, times.chunks(counts.len())).map(|(subject, times)| {
        let points = iter::zip(&counts, times)
            .map(|(&threads, times)| Point { threads, per_second: 1e6 / times.median() });
        Curve { subject, points: points.collect() }
    });
    curves.collect()
}

fn throughput(
    contender: &Contender,
    operation: Operation,
    threads: usize,
    turn: Duration,
) -> Case<'_> {
    let (key, signed) = (&*contender.key, &contender.signed);
    let signing = move |i| key.sign(&message(i, MESSAGE_LEN));
    let signs = move |i, signature: Vec<u8>| key.verify(&message(i, MESSAGE_LEN), &signature);
    let verifying = move |i: usize| {
        let (message, signature) = &signed[i % signed.len()];
        key.verify(message, signature)
    };
    Case(Box::new(move || {
        let rate = match operation {
            Operation::Sign => calls_a_second(threads, turn, signing, signs),
            _ => calls_a_second(threads, turn, verifying, |_, valid| valid),
        };
        vec![1e6 / rate]
    }))
}

fn calls_a_second<T>(
    threads: usize,
    turn: Duration,
    call: impl Fn(usize) -> T + Sync,
    check: impl Fn(usize, T) -> bool + Sync,
) -> f64 {
    // One clock for all, so that threads which only take turns on a core show no speed-up.
    let (gate, start) = (Barrier::new(threads), OnceLock::new());
    let work = || {
        gate.wait();
        let (start, mut outputs) = (start.get_or_init(Instant::now), vec![call(0)]);
        while start.elapsed() < turn {
            outputs.push(call(outputs.len()));
        }
        let rate = outputs.len() as f64 / start.elapsed().as_secs_f64();
        gate.wait();
        let right = outputs.into_iter().enumerate().all(|(i, output)| check(i, output));
        assert!(right, "a timed call gave a wrong result");
        rate
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    })
}
