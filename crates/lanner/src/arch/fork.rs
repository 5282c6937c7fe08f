//! Telling a process from its forked children.

/// The identity of the running process. A child of `fork` has another.
///
/// The process id alone can repeat, by reuse or in a new namespace, and fork handlers alone miss a
/// raw `clone`, so both are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Process {
    id: i32,
    forks: usize,
}

impl Process {
    #[cfg(test)]
    pub const ANOTHER: Self = Self { id: -1, forks: 0 };

    #[cfg(unix)]
    pub fn current() -> Self {
        use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

        static FORKS: AtomicUsize = AtomicUsize::new(0);
        static WATCHING: AtomicBool = AtomicBool::new(false);
        extern "C" fn count_fork() {
            FORKS.fetch_add(1, Relaxed);
        }
        // No lock, which a fork could leave held. Racing threads may each register: harmless.
        if !WATCHING.load(Relaxed) {
            // SAFETY: the handler only adds to an atomic, which is async-signal-safe.
            let status = unsafe { libc::pthread_atfork(None, None, Some(count_fork)) };
            WATCHING.store(status == 0, Relaxed);
        }
        // SAFETY: `getpid` has no precondition.
        Self { id: unsafe { libc::getpid() }, forks: FORKS.load(Relaxed) }
    }

    /// Without a Unix operating system there is no fork to detect.
    #[cfg(not(unix))]
    pub fn current() -> Self {
        Self { id: 0, forks: 0 }
    }
}
