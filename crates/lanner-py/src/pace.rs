//! Cutting a batch into blocks, each done without the GIL and followed by a look for Ctrl-C.

use std::{num::NonZero, sync::LazyLock, thread};

use lanner::batch::{Item, Rules, Threads};
use pyo3::prelude::*;

use crate::error::{Failure, Result};

// What each thread gets in one block: some tens of milliseconds of work, or a fifth of a second
// of hashing. Less would lose time in getting the GIL back.
pub const VERIFICATIONS: usize = 1 << 14;
pub const SIGNATURES: usize = 1 << 11;
pub const KEYS: usize = 32;
const MESSAGE_BYTES: usize = 128 << 20;

/// Asking takes several system calls. The thread stays attached to Python, so no fork interrupts.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

pub struct Pace {
    threads: Threads,
    pub items: usize,
    message_bytes: usize,
    /// The vector lanes of all threads, and of one.
    lanes: [usize; 2],
}

impl Pace {
    pub fn new(threads: Option<i64>, items_per_thread: usize) -> Result<Self> {
        let count = match threads.map(usize::try_from) {
            None => *CORES,
            Some(Ok(count @ 1..)) => count.min(*CORES),
            Some(_) => return Err(Failure::value("threads must be at least 1, or None for all")),
        };
        let lanes = lanner::batch::lanes()?;
        Ok(Self {
            threads: Threads::at_most(count),
            items: count * items_per_thread,
            message_bytes: count.saturating_mul(MESSAGE_BYTES),
            lanes: [count * lanes, lanes],
        })
    }

    /// Whether a block that holds this much takes another item.
    pub fn has_room(&self, items: usize, message_bytes: usize) -> bool {
        // A few very long messages fill the lanes, which hash them all in the time of one.
        let [all_lanes, lanes] = self.lanes;
        let factor = if items < all_lanes { lanes } else { 1 };
        items < self.items && message_bytes < self.message_bytes.saturating_mul(factor)
    }

    /// Does the work of one block.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Threads) -> lanner::Result<T> + Send,
    ) -> Result<T> {
        let output = py.detach(|| work(self.threads))?;
        py.check_signals()?;
        Ok(output)
    }

    /// Verifies a block of `count` items, and appends their verdicts.
    pub fn verify<'a>(
        &self,
        py: Python<'_>,
        rules: &Rules,
        verdicts: &mut Vec<bool>,
        count: usize,
        item: impl Fn(usize) -> Item<'a> + Sync,
    ) -> Result<()> {
        let done = verdicts.len();
        verdicts.resize(done + count, false);
        let block = &mut verdicts[done..];
        self.run(py, |threads| rules.verify_each(block, threads, &item, |verdict| verdict.is_ok()))
    }
}
