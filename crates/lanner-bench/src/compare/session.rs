//! Races with a warm-up, a time budget and a progress bar, and their statistics.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::measure::{Case, Times, race};

/// Lanner's name among the libraries.
pub const LANNER: &str = concat!("lanner ", env!("CARGO_PKG_VERSION"));

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Keygen,
    /// With nothing made ahead.
    Sign,
    Verify,
    /// Making a presignature or a token, under `no_snapshots`.
    Offline,
    /// Signing with one.
    Online,
    /// Verifying an online signature whose certificate has been checked before.
    VerifyCertified,
}

/// What was timed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Subject {
    pub scheme: &'static str,
    pub operation: Operation,
    pub library: &'static str,
}

impl Subject {
    pub fn ours(scheme: lanner::Scheme, operation: Operation) -> Self {
        Self { scheme: scheme.name(), operation, library: LANNER }
    }
}

pub type Trial<'a> = (Subject, Case<'a>);

/// Statistics of single calls, in microseconds.
#[derive(Clone, Debug, Serialize)]
pub struct Timing {
    #[serde(flatten)]
    pub subject: Subject,
    pub calls: usize,
    pub median: f64,
    pub lower_quartile: f64,
    pub upper_quartile: f64,
    pub percentile_99: f64,
    /// The median of the rounds' means, which one disturbed round cannot move.
    pub mean: f64,
}

impl Timing {
    pub fn new(subject: Subject, times: &Times) -> Self {
        let mean = |round: &Vec<f64>| round.iter().sum::<f64>() / round.len() as f64;
        let means = Times { rounds: vec![times.rounds.iter().map(mean).collect()] };
        Self {
            subject,
            calls: times.rounds.iter().map(Vec::len).sum(),
            median: times.quantile(0.5),
            lower_quartile: times.quantile(0.25),
            upper_quartile: times.quantile(0.75),
            percentile_99: times.quantile(0.99),
            mean: means.quantile(0.5),
        }
    }
}

/// For each scheme and operation, the library with the lowest median.
pub fn fastest(timings: Vec<Timing>) -> Vec<Timing> {
    let task = |timing: &Timing| (timing.subject.scheme, timing.subject.operation);
    let mut best: Vec<Timing> = Vec::new();
    for timing in timings {
        match best.iter_mut().find(|best| task(best) == task(&timing)) {
            Some(best) if timing.median < best.median => *best = timing,
            Some(_) => {}
            None => best.push(timing),
        }
    }
    best
}

pub struct Session {
    /// Rounds after the one that warms up.
    pub rounds: usize,
    /// In each round a case repeats until this has passed, so a slow machine takes no longer.
    pub turn: Duration,
}

impl Session {
    pub fn time<'a>(
        &self,
        title: &'static str,
        trials: impl IntoIterator<Item = Trial<'a>>,
    ) -> Vec<Timing> {
        let (subjects, cases): (Vec<_>, Vec<_>) = trials.into_iter().unzip();
        let times = self.race(title, cases);
        subjects
            .into_iter()
            .zip(&times)
            .map(|(subject, times)| Timing::new(subject, times))
            .collect()
    }

    pub fn race(&self, title: &'static str, cases: Vec<Case>) -> Vec<Times> {
        let bar = &progress(title, cases.len() * (1 + self.rounds));
        let turns = cases.into_iter().map(|mut case| {
            Case(Box::new(move || {
                let start = Instant::now();
                let mut times = case.0();
                while start.elapsed() < self.turn {
                    times.extend(case.0());
                }
                bar.inc(1);
                times
            }))
        });
        let mut results = race(turns, 1 + self.rounds);
        results.iter_mut().for_each(|times| drop(times.rounds.remove(0)));
        results
    }
}

/// A bar on standard error, if that is a terminal.
pub fn progress(title: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:12} {wide_bar} {eta:>3}").unwrap();
    let bar = ProgressBar::new(steps as u64).with_style(style);
    bar.with_message(title).with_finish(ProgressFinish::AndClear)
}
