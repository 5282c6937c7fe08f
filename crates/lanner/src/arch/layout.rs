//! Memory layouts that every back end can view as its own vectors.

use bytemuck::{Pod, Zeroable};

/// A value on a cache line boundary, which suits every vector type. A microcontroller has neither.
#[derive(Clone, Copy)]
#[cfg_attr(not(microcontroller), repr(C, align(64)))]
#[cfg_attr(microcontroller, repr(C, align(8)))]
pub(crate) struct Aligned<T: ?Sized>(pub T);

// SAFETY: all zeros is a value of the only field.
unsafe impl<T: Zeroable> Zeroable for Aligned<T> {}
// SAFETY: 64 bytes of plain numbers fill the alignment, so there is no padding.
unsafe impl Pod for Aligned<[f64; 8]> {}
// SAFETY: as above.
unsafe impl Pod for Aligned<[u64; 8]> {}
// SAFETY: as above.
unsafe impl Pod for Aligned<[i16; 32]> {}

/// A complex number, or a vector of them.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Complex<T> {
    pub re: T,
    pub im: T,
}

// SAFETY: two `Pod` fields of one type leave no padding.
unsafe impl<T: Pod> Zeroable for Complex<T> {}
// SAFETY: as above.
unsafe impl<T: Pod> Pod for Complex<T> {}

/// Eight complex numbers at rest.
pub(crate) type Block = Complex<Aligned<[f64; 8]>>;

/// Starts bringing public bytes into the cache, where the processor has a way.
#[inline]
pub(crate) fn prefetch(_bytes: &[u8]) {
    #[cfg(backend = "avx2")]
    for line in 0..=_bytes.len().div_ceil(64) {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has this hint, and it neither reads nor faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(_bytes.as_ptr().wrapping_add(64 * line).cast()) };
    }
}
