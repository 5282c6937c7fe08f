//! Spreads a stream of jobs over threads, and reports their results in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock};
use std::thread;

use crate::failure::Result;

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
        let threads = self.count(jobs.size_hint().1.unwrap_or(usize::MAX));
        let is_stream = jobs.size_hint().1.is_none();
        let jobs = Mutex::new(jobs.fuse().enumerate());
        let reporter = Mutex::new((report, 0, BTreeMap::new()));
        let (stop, reported) = (OnceLock::new(), Condvar::new());
        let serve = || {
            while stop.get().is_none() {
                let Some((index, job)) = lock(&jobs).next() else {
                    break;
                };
                let outcome = work(job);
                let mut state = lock(&reporter);
                let (report, next, early) = &mut *state;
                early.insert(index, outcome);
                while let Some(outcome) = early.remove(next) {
                    match report(outcome) {
                        Ok(()) => *next += 1,
                        Err(failure) => drop(stop.set(failure)),
                    }
                }
                if is_stream && threads > 1 {
                    reported.notify_all();
                    drop(reported.wait_while(state, |(_, _, early)| {
                        early.len() > MAX_EARLY + threads && stop.get().is_none()
                    }));
                }
            }
        };
        thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, serve)));
            serve();
        });
        stop.into_inner().map_or(Ok(()), Err)
    }

    fn count(self, jobs: usize) -> usize {
        if jobs <= 1 {
            return 1;
        }
        let asked = self.threads.or_else(|| thread::available_parallelism().ok());
        asked.map_or(1, NonZeroUsize::get).min(jobs).min(MAX_THREADS)
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no other thread has panicked")
}
