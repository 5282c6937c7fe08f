//! Cutting borrowed memory into its parts.
//!
//! No algorithm allocates. Each states its needs as a *layout*, a list of lengths in [`Block`]s, and
//! cuts what it is lent by that list. The owner may be a heap buffer, a stack frame or a static.

use crate::arch::Block;

/// The blocks that hold `count` values.
pub(crate) const fn blocks_for<T>(count: usize) -> usize {
    (count * size_of::<T>()).div_ceil(size_of::<Block>())
}

/// The blocks of one FFT of degree n.
pub(crate) const fn fft_blocks(n: usize) -> usize {
    blocks_for::<f64>(n)
}

/// The blocks of a whole layout.
pub(crate) const fn total<const PARTS: usize>(layout: [usize; PARTS]) -> usize {
    let (mut sum, mut i) = (0, 0);
    while i < PARTS {
        (sum, i) = (sum + layout[i], i + 1);
    }
    sum
}

/// Shared or exclusive blocks, so that one layout serves both writing and reading.
pub(crate) trait Memory: Default {
    fn divide(self, len: usize) -> (Self, Self);
}

impl Memory for &[Block] {
    #[inline(always)]
    fn divide(self, len: usize) -> (Self, Self) {
        self.split_at(len)
    }
}

impl Memory for &mut [Block] {
    #[inline(always)]
    fn divide(self, len: usize) -> (Self, Self) {
        self.split_at_mut(len)
    }
}

/// The parts of a layout, from the start of at least its [`total`] of memory.
#[inline(always)]
pub(crate) fn cut<M: Memory, const PARTS: usize>(
    mut memory: M,
    layout: [usize; PARTS],
) -> [M; PARTS] {
    layout.map(|len| {
        let part;
        (part, memory) = core::mem::take(&mut memory).divide(len);
        part
    })
}
