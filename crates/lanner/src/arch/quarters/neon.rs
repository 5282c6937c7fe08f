//! NEON, which is part of every target that this module is compiled for.

use core::{arch::aarch64::*, num::Wrapping};

use bytemuck::cast;

use super::{Processor, integer, unsaturate};
use crate::arch::{Bits, Integer, Real, Short};

/// Any 64-bit Arm processor.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

/// Proof that the processor has the SHA-3 instructions.
#[derive(Clone, Copy)]
pub(crate) struct Sha3(());

impl Processor for Baseline {
    // Without those instructions only the scalar registers rotate in one step.
    type KeccakWord = Wrapping<u64>;

    #[inline(always)]
    fn with_sha3(self) -> Option<Sha3> {
        cpufeatures::new!(present, "sha3");
        present::get().then_some(Sha3(()))
    }
}

impl Processor for Sha3 {
    type KeccakWord = U64;

    /// The compiler fuses Keccak's steps into EOR3, RAX1, XAR and BCAX.
    #[inline(always)]
    fn run<K: crate::arch::Site, T>(self, body: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists, so the feature was found.
        unsafe { K::sha3(body) }
    }
}

register! {
    F64(float64x2_t) of f64, splat vdupq_n_f64;
    Add add vaddq_f64, Sub sub vsubq_f64, Mul mul vmulq_f64,
}
register! {
    U64(uint64x2_t) of u64, splat vdupq_n_u64;
    Add add vaddq_u64, Sub sub vsubq_u64,
    BitAnd bitand vandq_u64, BitOr bitor vorrq_u64, BitXor bitxor veorq_u64,
}
register! {
    U32(uint32x4_t) of u32, splat vdupq_n_u32;
    Add add vaddq_u32, Sub sub vsubq_u32, Mul mul vmulq_u32,
    BitAnd bitand vandq_u32, BitOr bitor vorrq_u32, BitXor bitxor veorq_u32,
}
register! {
    I16(int16x8_t) of i16, splat vdupq_n_s16;
    Add add vaddq_s16, Sub sub vsubq_s16, Mul mul vmulq_s16,
    BitAnd bitand vandq_s16, BitOr bitor vorrq_s16, BitXor bitxor veorq_s16,
}

// A negative count shifts to the right. Constant counts become the immediate forms.
integer! {
    U64, |a, b, bits|
    shl vshlq_u64(a, vdupq_n_s64(bits as i64)), shr vshlq_u64(a, vdupq_n_s64(-(bits as i64))),
    rotate a << bits | a >> (64 - bits), and_not vbicq_u64(a, b),
    less_than vcltq_s64(vreinterpretq_s64_u64(a), vreinterpretq_s64_u64(b)),
}
integer! {
    U32, |a, b, bits|
    shl vshlq_u32(a, vdupq_n_s32(bits as i32)), shr vshlq_u32(a, vdupq_n_s32(-(bits as i32))),
    rotate a.rotate(bits), and_not vbicq_u32(a, b),
    less_than vcltq_s32(vreinterpretq_s32_u32(a), vreinterpretq_s32_u32(b)),
}
integer! {
    I16, |a, b, bits|
    shl vshlq_s16(a, vdupq_n_s16(bits as i16)), shr vshlq_s16(a, vdupq_n_s16(-(bits as i16))),
    rotate a << bits | a.shr_unsigned(16 - bits), and_not vbicq_s16(a, b),
    less_than vreinterpretq_s16_u16(vcltq_s16(a, b)),
}

/// NEON has no 64-bit product.
impl core::ops::Mul for U64 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let [a0, a1, b0, b1]: [u64; 4] = cast([self, other]);
        cast([a0.wrapping_mul(b0), a1.wrapping_mul(b1)])
    }
}

impl U64 {
    intrinsic! {
        pub(super) fn mul_low_halves(self, other: Self) -> Self {
            let (a, b) = (vreinterpretq_s64_u64(self.0), vreinterpretq_s64_u64(other.0));
            Self(vreinterpretq_u64_s64(vmull_s32(vmovn_s64(a), vmovn_s64(b))))
        }
    }
}

impl U32 {
    intrinsic! {
        fn rotate(self, bits: usize) -> Self {
            // ChaCha's counts, in one or two instructions instead of three.
            let a = self.0;
            match bits {
                7 => Self(vsriq_n_u32::<25>(vshlq_n_u32::<7>(a), a)),
                8 => Self(vsriq_n_u32::<24>(vshlq_n_u32::<8>(a), a)),
                12 => Self(vsriq_n_u32::<20>(vshlq_n_u32::<12>(a), a)),
                16 => Self(vreinterpretq_u32_u16(vrev32q_u16(vreinterpretq_u16_u32(a)))),
                _ => self << bits | self >> (32 - bits),
            }
        }
    }
}

impl Short for I16 {
    intrinsic! {
        fn mul_high(self, other: Self) -> Self {
            let low = vmull_s16(vget_low_s16(self.0), vget_low_s16(other.0));
            let high = vmull_high_s16(self.0, other.0);
            Self(vuzp2q_s16(vreinterpretq_s16_s32(low), vreinterpretq_s16_s32(high)))
        }
        fn mul_round(self, other: Self) -> Self {
            unsaturate(Self(vqrdmulhq_s16(self.0, other.0)), self, other)
        }
        fn shr_unsigned(self, bits: usize) -> Self {
            let shifted = vshlq_u16(vreinterpretq_u16_s16(self.0), vdupq_n_s16(-(bits as i16)));
            Self(vreinterpretq_s16_u16(shifted))
        }
        fn power_of_two(self) -> Self { Self(vshlq_s16(vdupq_n_s16(1), self.0)) }
    }
}

impl Real for F64 {
    type Bits = U64;

    intrinsic! { fn floor(self) -> Self { Self(vrndmq_f64(self.0)) } }
}

impl I16 {
    intrinsic! {
        pub(super) fn swizzle(self, indices: Self) -> Self {
            let bytes = vqtbl1q_u8(vreinterpretq_u8_s16(self.0), vreinterpretq_u8_s16(indices.0));
            Self(vreinterpretq_s16_u8(bytes))
        }

        pub(super) fn exchange_bytes(self, other: Self, bytes: usize) -> (Self, Self) {
            match bytes {
                8 => {
                    let [U64(a), U64(b)] = cast([self, other]);
                    (cast(U64(vtrn1q_u64(a, b))), cast(U64(vtrn2q_u64(a, b))))
                }
                4 => {
                    let [U32(a), U32(b)] = cast([self, other]);
                    (cast(U32(vtrn1q_u32(a, b))), cast(U32(vtrn2q_u32(a, b))))
                }
                _ => (Self(vtrn1q_s16(self.0, other.0)), Self(vtrn2q_s16(self.0, other.0))),
            }
        }

        pub(super) fn mask_bits(self) -> u8 {
            vaddvq_s16((self & cast([1i16, 2, 4, 8, 16, 32, 64, 128])).0) as u8
        }

        pub(super) fn square_pairs(self) -> U32 {
            let low = vmull_s16(vget_low_s16(self.0), vget_low_s16(self.0));
            U32(vreinterpretq_u32_s32(vpaddq_s32(low, vmull_high_s16(self.0, self.0))))
        }
    }
}
