//! Kernels: blocks of vector code, each in a function that is compiled for one back end.

/// The functions that one kernel may run in. Each use of [`kernel!`] has its own, so that a profile
/// shows them under the name of the function that holds the kernel.
///
/// # Safety
/// Implement it only with [`site!`], whose functions enable no more than their back end detects.
pub(crate) unsafe trait Site {
    /// For a back end that needs no more than the target's own instructions.
    #[allow(dead_code, reason = "a build may hold no such back end")]
    fn kernel<T>(body: impl FnOnce() -> T) -> T;

    /// # Safety
    /// The processor has the back end of this name.
    #[cfg(backend = "avx512")]
    unsafe fn avx512<T>(body: impl FnOnce() -> T) -> T;

    /// # Safety
    /// The processor has the back end of this name.
    #[cfg(backend = "avx2")]
    unsafe fn avx2<T>(body: impl FnOnce() -> T) -> T;

    /// # Safety
    /// The processor has Arm's SHA-3 instructions.
    #[cfg(backend = "neon")]
    unsafe fn sha3<T>(body: impl FnOnce() -> T) -> T;
}

/// Declares a [`Site`] of this name.
macro_rules! site {
    ($name:ident) => {
        enum $name {}

        #[allow(unsafe_code)]
        // SAFETY: each list of features is the one that its back end's `detect` looks for.
        unsafe impl $crate::arch::Site for $name {
            #[inline(never)]
            fn kernel<T>(body: impl FnOnce() -> T) -> T {
                body()
            }

            #[cfg(backend = "avx512")]
            #[inline(never)]
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq")]
            #[target_feature(enable = "avx512cd,avx512vl,avx512vbmi,avx512vbmi2,avx512ifma")]
            unsafe fn avx512<T>(body: impl FnOnce() -> T) -> T {
                body()
            }

            #[cfg(backend = "avx2")]
            #[inline(never)]
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            unsafe fn avx2<T>(body: impl FnOnce() -> T) -> T {
                use core::{arch::x86_64::__m256i, hint::black_box, mem::MaybeUninit};
                // This aligns the frame, so that no spilled register straddles two cache lines.
                black_box(&mut MaybeUninit::<__m256i>::uninit());
                body()
            }

            #[cfg(backend = "neon")]
            #[inline(never)]
            #[target_feature(enable = "sha3")]
            unsafe fn sha3<T>(body: impl FnOnce() -> T) -> T {
                body()
            }
        }
    };
}
pub(crate) use site;

/// Runs a block of vector code. Only inside one do vector operations compile to single
/// instructions, so every function that it calls with vectors must be `#[inline(always)]`.
macro_rules! kernel {
    ($simd:expr, $body:block) => {{
        $crate::arch::site!(Kernel);
        $crate::arch::Simd::run::<Kernel, _>(
            $simd,
            #[inline(always)]
            move || $body,
        )
    }};
}
pub(crate) use kernel;
