//! The exact sum of many products of 16 bits.

/// The definition of [`dot_product`].
#[cfg(any(not(thumb_dsp), test, feature = "kernels"))]
pub(crate) fn plain_dot_product(a: &[i16], b: &[i16]) -> i64 {
    a.iter().zip(b).fold(0, |sum: i64, (&a, &b)| sum.wrapping_add(i64::from(a) * i64::from(b)))
}

/// The sum of the products of two runs of one length, which is a multiple of 32.
#[cfg(not(thumb_dsp))]
pub(crate) fn dot_product(a: &[i16], b: &[i16]) -> i64 {
    plain_dot_product(a, b)
}

/// The sum of the products of two runs of one length, which is a multiple of 32. `smlald` takes two
/// at a time.
#[cfg(thumb_dsp)]
pub(crate) fn dot_product(a: &[i16], b: &[i16]) -> i64 {
    // The assembler's `.rept` would hide the block's size from the compiler.
    macro_rules! times_four {
        ($lines:expr) => {
            concat!($lines, $lines, $lines, $lines)
        };
    }
    let (mut low, mut high) = (0u32, 0u32);
    for (a, b) in a.as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0) {
        // SAFETY: it reads the 64 bytes of each chunk, by words, which Armv7-M loads from any
        // address of normal memory unless told to trap; the manual asks for both. It changes only the registers that it names.
        unsafe {
            core::arch::asm!(
                times_four!(times_four!("ldr {x}, [{a}], #4\nldr {y}, [{b}], #4\nsmlald {low}, {high}, {x}, {y}\n")),
                a = inout(reg) a.as_ptr() => _,
                b = inout(reg) b.as_ptr() => _,
                low = inout(reg) low,
                high = inout(reg) high,
                x = out(reg) _,
                y = out(reg) _,
                options(pure, readonly, nostack, preserves_flags),
            );
        }
    }
    (u64::from(high) << 32 | u64::from(low)) as i64
}
