//! WebAssembly's simd128. A module that uses it loads only in an engine that has it.

// These intrinsics are safe, unlike the others that `intrinsic!` wraps.
#![allow(unused_unsafe)]

use core::{arch::wasm32::*, num::Wrapping};

use super::{Processor, integer, unsaturate};
use crate::arch::{Bits, Integer, Real, Short, Vector};

/// Any engine that has loaded the module.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

impl Processor for Baseline {
    type KeccakWord = Wrapping<u64>;
}

register! {
    F64(v128) of f64, splat f64x2_splat;
    Add add f64x2_add, Sub sub f64x2_sub, Mul mul f64x2_mul,
}
register! {
    U64(v128) of u64, splat u64x2_splat;
    Add add u64x2_add, Sub sub u64x2_sub, Mul mul u64x2_mul,
    BitAnd bitand v128_and, BitOr bitor v128_or, BitXor bitxor v128_xor,
}
register! {
    U32(v128) of u32, splat u32x4_splat;
    Add add u32x4_add, Sub sub u32x4_sub, Mul mul u32x4_mul,
    BitAnd bitand v128_and, BitOr bitor v128_or, BitXor bitxor v128_xor,
}
register! {
    I16(v128) of i16, splat i16x8_splat;
    Add add i16x8_add, Sub sub i16x8_sub, Mul mul i16x8_mul,
    BitAnd bitand v128_and, BitOr bitor v128_or, BitXor bitxor v128_xor,
}

integer! {
    U64, |a, b, bits|
    shl u64x2_shl(a, bits as u32), shr u64x2_shr(a, bits as u32),
    rotate a << bits | a >> (64 - bits), and_not v128_andnot(a, b), less_than i64x2_lt(a, b),
}
integer! {
    U32, |a, b, bits|
    shl u32x4_shl(a, bits as u32), shr u32x4_shr(a, bits as u32),
    rotate a << bits | a >> (32 - bits), and_not v128_andnot(a, b), less_than i32x4_lt(a, b),
}
integer! {
    I16, |a, b, bits|
    shl i16x8_shl(a, bits as u32), shr i16x8_shr(a, bits as u32),
    rotate a << bits | a.shr_unsigned(16 - bits), and_not v128_andnot(a, b),
    less_than i16x8_lt(a, b),
}

impl Short for I16 {
    intrinsic! {
        fn mul_high(self, other: Self) -> Self {
            let low = i32x4_extmul_low_i16x8(self.0, other.0);
            let high = i32x4_extmul_high_i16x8(self.0, other.0);
            Self(i16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(low, high))
        }
        fn mul_round(self, other: Self) -> Self {
            unsaturate(Self(i16x8_q15mulr_sat(self.0, other.0)), self, other)
        }
        fn shr_unsigned(self, bits: usize) -> Self { Self(u16x8_shr(self.0, bits as u32)) }
        fn power_of_two(self) -> Self {
            // The low byte looks up k, the high byte k xor 8, in a table that is zero from 8 on.
            Self(u64x2(0x8040_2010_0804_0201, 0)).swizzle((self | self << 8) ^ Self::splat(0x800))
        }
    }
}

impl Real for F64 {
    type Bits = U64;

    intrinsic! { fn floor(self) -> Self { Self(f64x2_floor(self.0)) } }
}

impl U64 {
    intrinsic! {
        pub(super) fn mul_low_halves(self, other: Self) -> Self {
            let lows = |words| i32x4_shuffle::<0, 2, 0, 2>(words, words);
            Self(i64x2_extmul_low_i32x4(lows(self.0), lows(other.0)))
        }
    }
}

impl I16 {
    intrinsic! {
        pub(super) fn swizzle(self, indices: Self) -> Self { Self(u8x16_swizzle(self.0, indices.0)) }

        pub(super) fn exchange_bytes(self, other: Self, bytes: usize) -> (Self, Self) {
            let (a, b) = (self.0, other.0);
            let (even, odd) = match bytes {
                8 => (i64x2_shuffle::<0, 2>(a, b), i64x2_shuffle::<1, 3>(a, b)),
                4 => (i32x4_shuffle::<0, 4, 2, 6>(a, b), i32x4_shuffle::<1, 5, 3, 7>(a, b)),
                _ => (
                    i16x8_shuffle::<0, 8, 2, 10, 4, 12, 6, 14>(a, b),
                    i16x8_shuffle::<1, 9, 3, 11, 5, 13, 7, 15>(a, b),
                ),
            };
            (Self(even), Self(odd))
        }

        pub(super) fn mask_bits(self) -> u8 { i16x8_bitmask(self.0) }

        pub(super) fn square_pairs(self) -> U32 { U32(i32x4_dot_i16x8(self.0, self.0)) }
    }
}
