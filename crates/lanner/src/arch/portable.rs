//! The portable back end: arrays of scalars, which the compiler vectorises where it can.

use core::{marker::PhantomData, num::Wrapping};

use super::{Bits, Integer, Real, Short, Simd, Site, Vector, wide::Wide};

/// Plain Rust, with `R` for one binary64 value, `F` for eight and `T` for a sampler's trials.
#[derive(Clone, Copy)]
#[cfg_attr(not(any(backend = "portable", backend = "emulated")), allow(dead_code))]
pub(crate) struct Portable<R, F = Wide<R, 8>, T = Wide<R, 4>>(
    pub(super) PhantomData<fn(R, T) -> F>,
);

impl<R, F, Trials: Real> Simd for Portable<R, F, Trials>
where
    R: Real<Bits = Wrapping<u64>>,
    F: Real<Bits = Wide<Wrapping<u64>, 8>>,
{
    type F64 = F;
    type U64 = Wide<Wrapping<u64>, 8>;
    type U32 = Wide<Wrapping<u32>, 16>;
    type I16 = Wide<Wrapping<i16>, 32>;
    type Register = F;
    type Real = R;
    type Serial = R;
    type Several = F;
    type Trials = Trials;
    type KeccakWord = Wrapping<u64>;
    type KeccakLanes = Wrapping<u64>;
    type ChaChaLanes = Wrapping<u32>;

    #[inline(always)]
    fn run<K: Site, T>(self, body: impl FnOnce() -> T) -> T {
        K::kernel(body)
    }
}

macro_rules! scalar_integer {
    ($($lane:ty, $signed:ty, $difference:ty;)*) => {$(
        impl Vector for Wrapping<$lane> {
            type Lane = $lane;

            #[inline(always)]
            fn splat(lane: $lane) -> Self {
                Self(lane)
            }
        }

        impl Bits for Wrapping<$lane> {
            #[inline(always)]
            fn and_not(self, other: Self) -> Self {
                self & !other
            }

            #[inline(always)]
            fn rotate_left(self, bits: usize) -> Self {
                Self(self.0.rotate_left(bits as u32))
            }

            #[inline(always)]
            fn any(self) -> bool {
                self.0 != 0
            }
        }

        impl Integer for Wrapping<$lane> {
            #[inline(always)]
            fn less_than(self, other: Self) -> Self {
                let a = <$difference>::from(self.0 as $signed);
                let b = <$difference>::from(other.0 as $signed);
                Self((a.wrapping_sub(b) >> (<$difference>::BITS - 1)) as $lane)
            }
        }
    )*};
}

scalar_integer! {
    u64, i64, i64;
    u32, i32, i32;
    i16, i16, i32;
}

impl Short for Wrapping<i16> {
    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        Self(((i32::from(self.0) * i32::from(other.0)) >> 16) as i16)
    }

    #[inline(always)]
    fn mul_round(self, other: Self) -> Self {
        Self(((i32::from(self.0) * i32::from(other.0) + (1 << 14)) >> 15) as i16)
    }

    #[inline(always)]
    fn shr_unsigned(self, bits: usize) -> Self {
        Self((self.0 as u16 >> bits) as i16)
    }

    #[inline(always)]
    fn power_of_two(self) -> Self {
        Self(1) << self.0 as usize
    }
}

impl Vector for f64 {
    type Lane = f64;

    #[inline(always)]
    fn splat(lane: f64) -> Self {
        lane
    }
}

impl Real for f64 {
    type Bits = Wrapping<u64>;

    /// The mask is hidden from the compiler. x86 has no conditional move for doubles, so a choice
    /// between two of them would become a branch.
    #[inline(always)]
    fn sign_mask(self) -> Wrapping<u64> {
        let mask = (f64::to_bits(self) as i64 >> 63) as i32;
        Wrapping(i64::from(super::secret::opaque(mask)) as u64)
    }
}
