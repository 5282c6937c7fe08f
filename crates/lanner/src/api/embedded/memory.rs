//! The memory that the caller lends, and leaving no secret in it or on the stack.

use core::fmt;

use crate::arch::{Aligned, Block, Complex, try_and_scrub_stack, wipe};

/// Stack that each kind of work may touch, and that is scrubbed. `checks/run quick cortex_m` checks
/// the figures for a microcontroller.
pub(super) const SIGNING_FRAMES: usize = if cfg!(microcontroller) { 3008 } else { 14 << 10 };
pub(super) const KEYGEN_FRAMES: usize = if cfg!(microcontroller) { 5888 } else { 36 << 10 };

pub(super) const ZEROS: Block = Complex { re: Aligned([0.0; 8]), im: Aligned([0.0; 8]) };

/// Memory for one call to work in. Each scheme names the sizes that it needs.
///
/// The call wipes it before it returns, and keeps nothing in it. So its bytes are free for other uses
/// between calls.
#[repr(transparent)]
pub struct Scratch<const BLOCKS: usize>([Block; BLOCKS]);

impl<const BLOCKS: usize> Scratch<BLOCKS> {
    /// All zeros.
    #[must_use]
    pub const fn new() -> Self {
        Self([ZEROS; BLOCKS])
    }

    /// Runs `work` in this memory, then wipes it and `FRAMES` bytes of stack, even after a panic.
    #[inline(always)]
    pub(super) fn lend<const FRAMES: usize, T>(
        &mut self,
        work: impl FnOnce(&mut [Block]) -> crate::Result<T>,
    ) -> crate::Result<T> {
        let memory = WipedAfter(&mut self.0);
        try_and_scrub_stack::<FRAMES, _, _>(|| work(memory.0))
    }

    #[cfg(test)]
    pub(super) fn is_zero(&self) -> bool {
        bytemuck::cast_slice::<_, u64>(&self.0).iter().all(|&word| word == 0)
    }
}

/// Borrowed memory that is wiped when the borrow ends.
pub(super) struct WipedAfter<'a>(pub &'a mut [Block]);

impl Drop for WipedAfter<'_> {
    fn drop(&mut self) {
        wipe(self.0);
    }
}

impl<const BLOCKS: usize> Default for Scratch<BLOCKS> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BLOCKS: usize> fmt::Debug for Scratch<BLOCKS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}
