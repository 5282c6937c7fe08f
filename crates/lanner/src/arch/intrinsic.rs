//! Macros that turn intrinsics into vector types.

/// Defines methods whose bodies call intrinsics that work on registers alone.
macro_rules! intrinsic {
    ($($visibility:vis fn $name:ident($($parameters:tt)*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        $visibility fn $name($($parameters)*) -> $result {
            // SAFETY: the intrinsics touch no memory, so all they need is their instruction set.
            // The back end's module is private, and the crate takes this type only from a value of
            // the back end, which exists only once the processor has been checked.
            unsafe { $body }
        }
    )*};
}

/// Defines a vector type over a register type, with the intrinsic behind each operator.
macro_rules! register {
    (
        $name:ident($register:ty) of $lane:ty, splat $splat:ident;
        $($operator:ident $method:ident $intrinsic:ident,)*
    ) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub(crate) struct $name($register);

        // SAFETY: a register type has no padding, and every bit pattern is a value of it.
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl bytemuck::Pod for $name {}

        impl $crate::arch::Vector for $name {
            type Lane = $lane;
            intrinsic! { fn splat(lane: $lane) -> Self { Self($splat(lane as _)) } }
        }

        $(impl core::ops::$operator for $name {
            type Output = Self;
            intrinsic! { fn $method(self, other: Self) -> Self { Self($intrinsic(self.0, other.0)) } }
        })*
    };
}

/// Implements `<<`, `>>`, `Bits` and `Integer` for an x86 register type. Shift counts are
/// constants after inlining, so the compiler emits the immediate forms.
#[cfg(backend = "avx2")]
macro_rules! x86_integer {
    (
        $name:ident, shl $shl:ident, shr $shr:ident, and_not $and_not:ident,
        rotate |$value:ident, $bits:ident| $rotate:expr,
        less_than |$a:ident, $b:ident| $less_than:expr $(,)?
    ) => {
        impl core::ops::Shl<usize> for $name {
            type Output = Self;
            intrinsic! { fn shl(self, bits: usize) -> Self { Self($shl(self.0, _mm_cvtsi32_si128(bits as i32))) } }
        }

        impl core::ops::Shr<usize> for $name {
            type Output = Self;
            intrinsic! { fn shr(self, bits: usize) -> Self { Self($shr(self.0, _mm_cvtsi32_si128(bits as i32))) } }
        }

        impl super::Bits for $name {
            intrinsic! { fn and_not(self, other: Self) -> Self { Self($and_not(other.0, self.0)) } }

            #[inline(always)]
            fn rotate_left(self, $bits: usize) -> Self {
                // The compiler makes this one instruction wherever there is one.
                let $value = self;
                $rotate
            }
        }

        impl super::Integer for $name {
            intrinsic! {
                fn less_than(self, other: Self) -> Self {
                    let ($a, $b) = (self.0, other.0);
                    Self($less_than)
                }
            }
        }
    };
}
