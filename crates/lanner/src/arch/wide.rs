//! A vector made of several narrower ones.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable};

use super::{Bits, Integer, Real, Short, Vector};

/// `N` vectors side by side.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Wide<V, const N: usize>(pub [V; N]);

// SAFETY: a transparent wrapper of an array of `Pod` elements.
unsafe impl<V: Pod, const N: usize> Zeroable for Wide<V, N> {}
// SAFETY: as above.
unsafe impl<V: Pod, const N: usize> Pod for Wide<V, N> {}

/// Defines methods that apply the method of the same name to each part. These are plain loops
/// because a closure would not inherit the kernel's instruction set. A microcontroller has no
/// register for a vector, so there a call costs little and saves much code.
macro_rules! for_each_part {
    ($(fn $name:ident(self $(, $other:ident)? $(; $bits:ident)?);)*) => {$(
        #[cfg_attr(not(microcontroller), inline(always))]
        #[cfg_attr(microcontroller, inline(never))]
        fn $name(mut self $(, $other: Self)? $(, $bits: usize)?) -> Self {
            let mut i = 0;
            while i < N {
                self.0[i] = self.0[i].$name($($other.0[i])? $($bits)?);
                i += 1;
            }
            self
        }
    )*};
}

macro_rules! operator {
    ($($operator:ident $(<$count:ty>)? $name:ident $arguments:tt;)*) => {$(
        impl<V: Copy + $operator<$($count,)? Output = V>, const N: usize> $operator$(<$count>)?
            for Wide<V, N>
        {
            type Output = Self;
            for_each_part! { fn $name $arguments; }
        }
    )*};
}

operator! {
    Add add(self, other);
    Sub sub(self, other);
    Mul mul(self, other);
    BitAnd bitand(self, other);
    BitOr bitor(self, other);
    BitXor bitxor(self, other);
    Shl<usize> shl(self; bits);
    Shr<usize> shr(self; bits);
}

impl<V: Vector, const N: usize> Vector for Wide<V, N> {
    type Lane = V::Lane;

    #[cfg_attr(not(microcontroller), inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn splat(lane: V::Lane) -> Self {
        Self([V::splat(lane); N])
    }
}

impl<V: Bits, const N: usize> Bits for Wide<V, N> {
    for_each_part! {
        fn and_not(self, other);
        fn rotate_left(self; bits);
    }
}

impl<V: Integer, const N: usize> Integer for Wide<V, N> {
    for_each_part! { fn less_than(self, other); }
}

impl<V: Short, const N: usize> Short for Wide<V, N> {
    for_each_part! {
        fn mul_high(self, other);
        fn mul_round(self, other);
        fn shr_unsigned(self; bits);
        fn power_of_two(self);
    }
}

impl<V: Real, const N: usize> Real for Wide<V, N> {
    type Bits = Wide<V::Bits, N>;

    const IS_BULKY: bool = V::IS_BULKY || size_of::<Self>() > 64;

    for_each_part! {
        fn floor(self);
        fn round(self);
        fn in_step(self);
    }

    // Only AVX-512 gains by its own conversions. Small builds keep the smaller code.
    #[cfg(backend = "avx512")]
    #[inline(always)]
    fn from_integer(integer: Self::Bits) -> Self {
        Self::join(
            #[inline(always)]
            |i| V::from_integer(integer.0[i]),
        )
    }

    #[cfg(backend = "avx512")]
    #[inline(always)]
    fn own_unit_fraction(bits: Self::Bits, adds_half: bool) -> Option<Self> {
        let mut fractions = Self::zeroed();
        for (fraction, bits) in fractions.0.iter_mut().zip(bits.0) {
            *fraction = V::own_unit_fraction(bits, adds_half)?;
        }
        Some(fractions)
    }
}
