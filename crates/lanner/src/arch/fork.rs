//! Telling a process from its forked children.

/// The identity of the running process. A child of `fork` or `clone` has another.
///
/// No one sign suffices. A process id can repeat, by reuse or in a new namespace. Fork handlers miss
/// a raw `clone`. A page that the kernel wipes for the child sees both, but needs Linux 4.14.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Process {
    id: isize,
    forks: usize,
    generation: usize,
}

impl Process {
    #[cfg(test)]
    pub const ANOTHER: Self = Self { id: -1, forks: 0, generation: 0 };

    pub fn current() -> Self {
        Self { id: id() as isize, forks: forks(), generation: generation() }
    }

    /// Whether the running process descends from this one, as far as that can be told without a
    /// system call.
    pub fn has_forked(self) -> bool {
        (self.forks, self.generation) != (forks(), generation())
    }
}

/// A number that no ancestor of this process had. It is kept on a page that a child finds zeroed,
/// and the child then takes the next value of a counter that it has inherited.
#[cfg(any(target_os = "linux", target_os = "android"))]
fn generation() -> usize {
    use core::sync::atomic::{
        AtomicPtr, AtomicUsize,
        Ordering::{AcqRel, Acquire},
    };

    static PAGE: AtomicPtr<AtomicUsize> = AtomicPtr::new(core::ptr::null_mut());
    static LATEST: AtomicUsize = AtomicUsize::new(0);

    // No lock, which a fork could leave held. Of racing threads' pages, the first is kept.
    let mut page = PAGE.load(Acquire);
    if page.is_null() {
        let (len, access) = (size_of::<AtomicUsize>(), libc::PROT_READ | libc::PROT_WRITE);
        let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a new anonymous mapping touches no memory that is in use.
        let fresh = unsafe { libc::mmap(core::ptr::null_mut(), len, access, kind, -1, 0) };
        if fresh == libc::MAP_FAILED {
            return 0;
        }
        // SAFETY: the page is ours. A kernel that refuses the advice leaves an ordinary page.
        unsafe { libc::madvise(fresh, len, libc::MADV_WIPEONFORK) };
        page = PAGE.compare_exchange(page, fresh.cast(), AcqRel, Acquire).map_or_else(
            |first| {
                // SAFETY: no other thread has seen this page.
                unsafe { libc::munmap(fresh, len) };
                first
            },
            |_| fresh.cast(),
        );
    }
    // SAFETY: the page is aligned, starts as zeros, is never unmapped and is used only atomically.
    let own = unsafe { &*page };
    if own.load(Acquire) == 0 {
        _ = own.compare_exchange(0, LATEST.fetch_add(1, AcqRel) + 1, AcqRel, Acquire);
    }
    own.load(Acquire)
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
fn generation() -> usize {
    0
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
