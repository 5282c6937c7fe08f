//! Telling a taint checker which bytes are secret. For Lanner's own checks; no stable interface.
//!
//! Valgrind and MemorySanitizer both report a branch or an address that depends on memory which they
//! hold to be undefined. Outside them these functions do nothing.

/// From here on, whatever is computed from `values` is secret.
#[inline]
pub fn mark_secret<T>(values: &mut [T]) {
    mark(values.as_mut_ptr().cast(), size_of_val(values), true);
}

/// From here on, `values` are public.
#[inline]
pub fn mark_public<T>(values: &mut [T]) {
    mark(values.as_mut_ptr().cast(), size_of_val(values), false);
}

#[cfg(memory_sanitizer)]
fn mark(start: *mut u8, len: usize, is_secret: bool) {
    unsafe extern "C" {
        fn __msan_poison(start: *mut u8, len: usize);
        fn __msan_unpoison(start: *mut u8, len: usize);
    }
    // SAFETY: both change only the sanitizer's record of these bytes, which the caller borrows.
    unsafe { if is_secret { __msan_poison(start, len) } else { __msan_unpoison(start, len) } }
}

#[cfg(not(memory_sanitizer))]
#[inline]
fn mark(start: *mut u8, len: usize, is_secret: bool) {
    // Memcheck's client requests MAKE_MEM_UNDEFINED and MAKE_MEM_DEFINED.
    let request = [if is_secret { 0x4d43_0001 } else { 0x4d43_0002 }, start as usize, len, 0, 0, 0];
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the rotations total 128 bits and the exchange is with itself, so only the flags
    // change. Valgrind knows the sequence, reads the request, and answers in rdx.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") &request, inout("rdx") 0u64 => _, options(nostack),
        );
    }
    core::hint::black_box(request);
}
