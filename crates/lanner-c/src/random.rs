//! The caller's random source.

use core::ffi::{c_int, c_void};

use lanner::{
    Error,
    rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill},
};

#[cfg(not(target_os = "none"))]
use crate::{boundary::NULL, status::Result};

/// A cryptographic random source. Wherever one is taken, NULL means the operating system's.
#[repr(C)]
pub struct Random {
    /// Writes `len` random bytes to `out` and returns zero, or returns anything else for failure.
    /// It runs on the calling thread, and must return: no exception, no `longjmp`.
    pub fill: Option<unsafe extern "C" fn(context: *mut c_void, out: *mut u8, len: usize) -> c_int>,
    /// Passed to `fill`.
    pub context: *mut c_void,
}

/// A [`Random`] that was vouched for.
pub struct Source {
    fill: unsafe extern "C" fn(*mut c_void, *mut u8, usize) -> c_int,
    context: *mut c_void,
}

impl Source {
    /// `None` if there is no function.
    ///
    /// # Safety
    /// While this lives, `fill` may be called with `context`, and behaves as [`Random`] says.
    #[inline]
    pub unsafe fn of(random: &Random) -> Option<Self> {
        Some(Self { fill: random.fill?, context: random.context })
    }

    /// `None` stands for the operating system's source.
    ///
    /// # Safety
    /// As [`Self::of`].
    #[cfg(not(target_os = "none"))]
    #[inline]
    pub unsafe fn new(random: Option<&Random>) -> Result<Option<Self>> {
        // SAFETY: passed on.
        random.map(|random| unsafe { Self::of(random) }.ok_or(NULL)).transpose()
    }
}

impl TryRng for Source {
    type Error = Error;

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> lanner::Result<()> {
        // SAFETY: `new`'s caller vouched for the function, and `out` is writable for its length.
        match unsafe { (self.fill)(self.context, out.as_mut_ptr(), out.len()) } {
            0 => Ok(()),
            _ => Err(Error::Randomness),
        }
    }

    fn try_next_u32(&mut self) -> lanner::Result<u32> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> lanner::Result<u64> {
        next_word_via_fill(self)
    }
}

impl TryCryptoRng for Source {}
