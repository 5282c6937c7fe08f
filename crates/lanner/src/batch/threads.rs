//! Sharing a batch between cores.

use crate::Result;

/// How many threads a batch may use, the caller's included. Without the `rayon` feature it uses
/// the caller's alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Threads(usize);

impl Threads {
    /// One for each core, or as many as `RAYON_NUM_THREADS` says.
    pub const ALL: Self = Self(0);
    /// Only the caller's.
    pub const ONE: Self = Self(1);

    /// At most this many, and never more than [`Self::ALL`]. Zero means all.
    pub const fn at_most(count: usize) -> Self {
        Self(count)
    }

    /// How many threads a long batch gets.
    pub(super) fn count(self) -> Result<usize> {
        #[cfg(feature = "rayon")]
        if self != Self::ONE
            && let Some(pool) = pool::current()?
        {
            return Ok(self.within(pool.current_num_threads()));
        }
        Ok(1)
    }

    #[cfg(feature = "rayon")]
    fn within(self, available: usize) -> usize {
        if self == Self::ALL { available } else { self.0.min(available) }
    }

    /// Gives `work` each run of `run_len` outputs, with the index of its first. A run should take
    /// at least 0.1 ms, which is what makes waking a thread worthwhile.
    pub(super) fn share<T: Send>(
        self,
        outputs: &mut [T],
        run_len: usize,
        work: &(dyn Fn(usize, &mut [T]) -> Result<()> + Sync),
    ) -> Result<()> {
        let runs = outputs.chunks_mut(run_len).enumerate();
        #[cfg(feature = "rayon")]
        if self != Self::ONE
            && runs.len() > 1
            && let Some(pool) = pool::current()?
        {
            let threads = self.within(pool.current_num_threads()).min(runs.len());
            return pool::share(&pool, threads, runs, &|(i, run)| work(i * run_len, run));
        }
        runs.into_iter().try_for_each(|(i, run)| work(i * run_len, run))
    }
}

#[cfg(feature = "rayon")]
mod pool {
    use std::sync::{Arc, Mutex, OnceLock, PoisonError};

    use rayon::{ThreadPool, ThreadPoolBuilder};

    use crate::{
        Error, Result,
        arch::{Engine, Process},
    };

    struct Started {
        pool: Arc<ThreadPool>,
        process: Process,
        /// A thread inherits the rounding mode of the one that starts it, and keeps it. Under a
        /// changed mode it can verify, but never sign.
        can_sign: bool,
    }

    /// This process's pool. Rayon's global one would hang a forked child, which inherits it
    /// without its threads. `None` if the lock is held, as a fork could leave it for ever.
    pub fn current() -> Result<Option<Arc<ThreadPool>>> {
        static POOL: Mutex<Option<Started>> = Mutex::new(None);
        let Ok(mut slot) = POOL.try_lock() else { return Ok(None) };
        let (process, can_sign) = (Process::current(), Engine::for_signing().is_ok());
        // Dropping a parent's pool would take locks that the fork may have left held.
        core::mem::forget(slot.take_if(|started| started.process != process));
        if slot.as_ref().is_none_or(|started| can_sign && !started.can_sign) {
            let builder = ThreadPoolBuilder::new().thread_name(|i| std::format!("lanner-{i}"));
            let pool = Arc::new(builder.build().map_err(|_| Error::Threads)?);
            *slot = Some(Started { pool, process, can_sign });
        }
        Ok(slot.as_ref().map(|started| Arc::clone(&started.pool)))
    }

    /// The caller and `threads - 1` of the pool each take the next job until none is left.
    pub fn share<J>(
        pool: &ThreadPool,
        threads: usize,
        jobs: impl Iterator<Item = J> + Send,
        work: &(dyn Fn(J) -> Result<()> + Sync),
    ) -> Result<()> {
        let (jobs, failure) = (Mutex::new(jobs), OnceLock::new());
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || {
            while failure.get().is_none()
                && let Some(job) = next()
            {
                if let Err(error) = work(job) {
                    failure.get_or_init(|| error);
                }
            }
        };
        pool.in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| drain()));
            drain();
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}
