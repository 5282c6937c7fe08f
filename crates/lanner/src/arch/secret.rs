//! Keeping secrets: wiping them, and marking where something derived from one is released.

use core::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use zeroize::optimization_barrier;

/// Marks a value derived from a secret as public, for the given reason.
#[inline(always)]
pub(crate) fn declassify<T: Copy>(value: T, reason: &'static str) -> T {
    let mut value = [value];
    declassify_slice(&mut value, reason);
    value[0]
}

/// [`declassify`] for values in memory.
#[inline(always)]
pub(crate) fn declassify_slice<T: Copy>(_values: &mut [T], _reason: &'static str) {
    #[cfg(feature = "taint")]
    super::taint::mark_public(_values);
}

/// The same value, but unknown to the compiler, which otherwise may turn a mask back into a branch.
#[inline(always)]
#[allow(dead_code, unreachable_code, unused_mut, reason = "each target takes one path")]
pub(crate) fn opaque(mut value: i32) -> i32 {
    // MemorySanitizer would report the operand.
    #[cfg(all(
        not(memory_sanitizer),
        any(
            target_arch = "aarch64",
            target_arch = "arm",
            target_arch = "riscv32",
            target_arch = "x86",
            target_arch = "x86_64"
        )
    ))]
    #[allow(asm_sub_register, reason = "the template is a comment")]
    // SAFETY: the template holds no instruction.
    return unsafe {
        core::arch::asm!("/* {} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags));
        value
    };
    core::hint::black_box(value)
}

/// The same value, computed by this point of the program and not later.
#[cfg(any(microcontroller, all(test, feature = "std")))]
#[inline(always)]
#[allow(unused_mut, reason = "only Arm needs the hint")]
pub(crate) fn pinned(mut value: u32) -> u32 {
    #[cfg(target_arch = "arm")]
    // SAFETY: the template holds no instruction.
    unsafe {
        core::arch::asm!("/* {} */", inout(reg) value, options(nostack, preserves_flags));
    }
    value
}

/// Overwrites values with zeros at the speed of `memset`, in a way that the compiler must keep.
#[inline]
pub(crate) fn wipe<T: Zeroable>(values: &mut [T]) {
    bytemuck::fill_zeroes(values);
    optimization_barrier(values);
}

/// Runs `work` on stack that is free again afterwards.
#[inline(never)]
pub(crate) fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Runs `work`, then overwrites the `BYTES` of stack below the caller, where the compiler may have
/// left copies of secrets that no destructor sees. It does so also if `work` panics.
#[inline(always)]
pub(crate) fn scrub_stack_after<const BYTES: usize, T>(work: impl FnOnce() -> T) -> T {
    struct Scrub<const BYTES: usize>;
    impl<const BYTES: usize> Drop for Scrub<BYTES> {
        #[inline(never)]
        fn drop(&mut self) {
            // Named, or it would be promoted to a static.
            let zeros = [0u8; BYTES];
            optimization_barrier(&zeros);
        }
    }
    let _scrub = Scrub::<BYTES>;
    in_own_frame(work)
}

/// [`scrub_stack_after`], for work that may fail. The bytes of a `Result` that its variant leaves unused
/// are whatever lay on the stack, and returning it whole would carry them past the scrub. So only its
/// content leaves.
#[inline(always)]
pub(crate) fn try_and_scrub_stack<const BYTES: usize, T, E>(
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    let (mut value, mut error) = (None, None);
    scrub_stack_after::<BYTES, ()>(|| match work() {
        Ok(it) => value = Some(it),
        Err(it) => error = Some(it),
    });
    match (value, error) {
        (Some(value), _) => Ok(value),
        (_, Some(error)) => Err(error),
        (None, None) => unreachable!(),
    }
}

/// A value that is wiped when dropped. Moving it leaves a copy, so fill it where it stays, or move
/// it only within [`scrub_stack_after`].
#[derive(Clone)]
pub(crate) struct Secret<T: Zeroable>(T);

impl<T: Zeroable> Secret<T> {
    #[inline(always)]
    pub fn zeroed() -> Self {
        Self(T::zeroed())
    }

    /// For a constant, which is no secret yet.
    pub const fn blank(zeros: T) -> Self {
        Self(zeros)
    }
}

impl<T: Zeroable> Drop for Secret<T> {
    #[inline]
    fn drop(&mut self) {
        wipe(core::slice::from_mut(&mut self.0));
    }
}

impl<T: Zeroable> Deref for Secret<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Zeroable> DerefMut for Secret<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A slice on the heap that is wiped when dropped.
#[cfg(feature = "alloc")]
pub(crate) struct SecretBuffer<T: Zeroable>(alloc::boxed::Box<[T]>);

#[cfg(feature = "alloc")]
impl<T: Zeroable> SecretBuffer<T> {
    pub fn zeroed(len: usize) -> Self {
        Self(bytemuck::zeroed_slice_box(len))
    }
}

#[cfg(feature = "alloc")]
impl SecretBuffer<u8> {
    /// A copy of the parts, one after the other.
    pub fn joined(parts: &[&[u8]]) -> Self {
        // `concat` allocates once, at the exact size.
        Self(parts.concat().into())
    }
}

#[cfg(feature = "alloc")]
impl<T: Zeroable> Drop for SecretBuffer<T> {
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

#[cfg(feature = "alloc")]
impl<T: Zeroable> Deref for SecretBuffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

#[cfg(feature = "alloc")]
impl<T: Zeroable> DerefMut for SecretBuffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// A value on the heap whose own bytes are wiped after it is dropped. One that was built amid
/// secrets needs this, because its padding is copied from the stack.
///
/// Give such a value no field narrower than a word. The compiler may load that field with the
/// padding beside it, and spill both to a frame that is never scrubbed.
#[cfg(feature = "alloc")]
pub(crate) struct Wiped<T>(core::mem::MaybeUninit<T>);

#[cfg(feature = "alloc")]
impl<T> Wiped<T> {
    #[inline(always)]
    pub fn new(value: T) -> Self {
        Self(core::mem::MaybeUninit::new(value))
    }
}

#[cfg(feature = "alloc")]
impl<T> Drop for Wiped<T> {
    fn drop(&mut self) {
        // SAFETY: `new` initialised the value, and nothing reads it after this. The pointer covers
        // one `T`, and a `MaybeUninit` may hold any bytes.
        unsafe {
            self.0.assume_init_drop();
            self.0.as_mut_ptr().write_bytes(0, 1);
        }
        optimization_barrier(&self.0);
    }
}

#[cfg(feature = "alloc")]
impl<T> Deref for Wiped<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: `new` initialised the value, and only `drop` ends it.
        unsafe { self.0.assume_init_ref() }
    }
}

#[cfg(feature = "alloc")]
impl<T> DerefMut for Wiped<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`.
        unsafe { self.0.assume_init_mut() }
    }
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use core::{cell::Cell, hint::black_box, ptr};
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

    /// How many words of a secret are left on the stack by work that panics.
    fn words_left<const SCRUBBED: usize>() -> usize {
        const WORDS: usize = 4096;
        let place = Cell::new(0);
        let work = || {
            let secret = [black_box(u64::MAX); WORDS];
            place.set(black_box(&secret).as_ptr().expose_provenance());
            resume_unwind(std::boxed::Box::new(()))
        };
        catch_unwind(AssertUnwindSafe(|| super::scrub_stack_after::<SCRUBBED, ()>(work)))
            .unwrap_err();
        let start: *const u64 = ptr::with_exposed_provenance(place.get());
        // SAFETY: Rust gives a dead frame no meaning, so this relies on the machine alone: this
        // thread's stack stays mapped, and a volatile read makes the compiler assume nothing of it.
        (0..WORDS).filter(|&i| unsafe { start.add(i).read_volatile() } == u64::MAX).count()
    }

    #[test]
    fn the_stack_is_scrubbed_when_a_panic_unwinds() {
        assert!(words_left::<0>() > 1000);
        assert!(words_left::<{ 40 * 1024 }>() < 8);
    }
}
