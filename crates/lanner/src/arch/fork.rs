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

    pub fn current() -> Self {
        Self { id: id(), forks: forks() }
    }

    /// Whether a call of `fork` led from this process to the running one. It needs no system call,
    /// and misses a raw `clone`.
    pub fn has_forked(self) -> bool {
        self.forks != forks()
    }
}

#[cfg(unix)]
fn id() -> i32 {
    // SAFETY: `getpid` has no precondition.
    unsafe { libc::getpid() }
}

#[cfg(unix)]
fn forks() -> usize {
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
    FORKS.load(Relaxed)
}

// Without a Unix operating system there is no fork to detect.
#[cfg(not(unix))]
fn id() -> i32 {
    0
}

#[cfg(not(unix))]
fn forks() -> usize {
    0
}
