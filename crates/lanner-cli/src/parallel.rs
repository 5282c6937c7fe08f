//! Spreads a stream of jobs over threads, and reports their results in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock};
use std::thread;

use crate::failure::{Failure, Result};

#[derive(clap::Args, Clone, Copy)]
pub struct Threads {
    /// Use at most N threads [default: one for each core]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// No option asks for more threads than this.
const MAX_THREADS: usize = 1024;

/// The results of a stream that may wait for an earlier one, beyond one for each thread.
const MAX_EARLY: usize = 16;

/// Where the threads fetch their jobs and hand in their results.
pub trait Desk<Job, Outcome> {
    /// The next job, and its number.
    fn next(&self) -> Option<(usize, Job)>;

    /// Reports the outcome of a job once all earlier ones are reported.
    fn deliver(&self, number: usize, outcome: Outcome);

    fn threads(&self) -> usize;

    /// Whether every job has been handed out.
    fn is_drained(&self) -> bool;

    /// Whether the run has failed, so that no more work is wanted.
    fn is_stopped(&self) -> bool;
}

impl Threads {
    /// Calls `work` on each job, and `report` on each result in the order of the jobs.
    ///
    /// A thread takes a job only when it is free, so a stream is never read far ahead, nor
    /// do its results pile up behind one slow job. An error from `report` ends the run.
    pub fn run<Job, Outcome: Send>(
        self,
        jobs: impl Iterator<Item = Job> + Send,
        work: impl Fn(Job) -> Outcome + Sync,
        report: impl FnMut(Outcome) -> Result<()> + Send,
    ) -> Result<()> {
        self.serve(jobs, report, |desk| {
            while let Some((number, job)) = desk.next() {
                desk.deliver(number, work(job));
            }
        })
    }

    /// [`Self::run`], with each thread in `worker`. If the number of jobs has a known bound, a
    /// worker may hold several at once.
    pub fn serve<Job, Outcome: Send>(
        self,
        jobs: impl Iterator<Item = Job> + Send,
        report: impl FnMut(Outcome) -> Result<()> + Send,
        worker: impl Fn(&dyn Desk<Job, Outcome>) + Sync,
    ) -> Result<()> {
        let most = jobs.size_hint().1;
        let shared = Shared {
            threads: self.count(most.unwrap_or(usize::MAX)),
            is_stream: most.is_none(),
            jobs: Mutex::new(jobs.fuse().enumerate()),
            is_drained: AtomicBool::new(false),
            reporter: Mutex::new(Reporter { report, next: 0, early: BTreeMap::new() }),
            reported: Condvar::new(),
            stop: OnceLock::new(),
        };
        let serve = || worker(&shared);
        thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            (1..shared.threads)
                .for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, serve)));
            serve();
        });
        shared.stop.into_inner().map_or(Ok(()), Err)
    }

    fn count(self, jobs: usize) -> usize {
        if jobs <= 1 {
            return 1;
        }
        let asked = self.threads.or_else(|| thread::available_parallelism().ok());
        asked.map_or(1, NonZeroUsize::get).min(jobs).min(MAX_THREADS)
    }
}

struct Shared<Jobs, Report, Outcome> {
    threads: usize,
    is_stream: bool,
    jobs: Mutex<Jobs>,
    is_drained: AtomicBool,
    reporter: Mutex<Reporter<Report, Outcome>>,
    reported: Condvar,
    stop: OnceLock<Failure>,
}

struct Reporter<Report, Outcome> {
    report: Report,
    next: usize,
    /// Outcomes that wait for an earlier one.
    early: BTreeMap<usize, Outcome>,
}

impl<Job, Outcome, Jobs, Report> Desk<Job, Outcome> for Shared<Jobs, Report, Outcome>
where
    Jobs: Iterator<Item = (usize, Job)>,
    Report: FnMut(Outcome) -> Result<()>,
{
    fn next(&self) -> Option<(usize, Job)> {
        let job = if self.is_stopped() { None } else { lock(&self.jobs).next() };
        if job.is_none() {
            self.is_drained.store(true, Relaxed);
        }
        job
    }

    fn deliver(&self, number: usize, outcome: Outcome) {
        let mut reporter = lock(&self.reporter);
        let Reporter { report, next, early } = &mut *reporter;
        early.insert(number, outcome);
        while let Some(outcome) = early.remove(next) {
            match report(outcome) {
                Ok(()) => *next += 1,
                Err(failure) => drop(self.stop.set(failure)),
            }
        }
        if self.is_stream && self.threads > 1 {
            self.reported.notify_all();
            drop(self.reported.wait_while(reporter, |reporter| {
                reporter.early.len() > MAX_EARLY + self.threads && !self.is_stopped()
            }));
        }
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn is_drained(&self) -> bool {
        self.is_drained.load(Relaxed)
    }

    fn is_stopped(&self) -> bool {
        self.stop.get().is_some()
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no other thread has panicked")
}
