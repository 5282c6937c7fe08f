//! Binary64 in integer instructions, for processors whose own is absent or cannot be trusted.
//!
//! [`binary64`] defines a sum and a product, for all of IEEE-754. Lanner never meets an infinity, a
//! NaN or a subnormal, except in a key that it goes on to refuse. So the faster bodies beside it
//! give the same bits for operands and results that are zero, of either sign, or from 2^-950 to
//! 2^1023 in magnitude. For others they give some value, in the same time.

#[allow(dead_code, reason = "where there is a faster body, only its tests run the definition")]
mod binary64;
#[cfg(any(test, feature = "kernels"))]
pub(super) mod defined;
mod encoding;
mod horner;
#[cfg(target_pointer_width = "64")]
mod long_words;
#[cfg(test)]
mod tests;
#[cfg(thumb_dsp)]
mod thumb;

use core::{
    mem::MaybeUninit,
    num::Wrapping,
    ops::{Add, Mul, Sub},
};

use binary64::SIGN;
use bytemuck::{Pod, Zeroable, cast, cast_ref};

use super::{Chains, Complex, Real, Vector, portable::Portable, wide::Wide};

/// The portable back end, without floating-point instructions. A trial in a spare lane is not free
/// here, so a sampler makes one at a time.
pub(crate) type Emulated = Portable<Soft, SoftVector, Soft>;

/// The fastest bodies for this processor.
mod fastest {
    #[cfg(target_pointer_width = "64")]
    pub(super) use super::long_words::{add, multiply};
    #[cfg(thumb_dsp)]
    pub(super) use super::thumb::{add, multiply, sum_and_difference};

    #[cfg(not(any(thumb_dsp, target_pointer_width = "64")))]
    pub(super) fn add(x: u64, y: u64) -> u64 {
        super::binary64::add(super::Wrapping(x), super::Wrapping(y)).0
    }

    #[cfg(not(any(thumb_dsp, target_pointer_width = "64")))]
    pub(super) fn multiply(x: u64, y: u64) -> u64 {
        super::binary64::multiply(super::Wrapping(x), super::Wrapping(y)).0
    }

    #[cfg(not(thumb_dsp))]
    #[inline(always)]
    pub(super) fn sum_and_difference(x: u64, y: u64) -> [u64; 2] {
        [add(x, y), add(x, y ^ super::SIGN)]
    }
}

/// The encoding of one binary64 value. Its sums and products are calls, unless `INLINED`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Soft<const INLINED: bool = false>(u64);

/// Eight values, with one call for each operation. A call for each lane would swell the kernels.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct SoftVector([u64; 8]);

// SAFETY: a transparent wrapper of a `Pod` type.
unsafe impl<const INLINED: bool> Zeroable for Soft<INLINED> {}
// SAFETY: as above.
unsafe impl<const INLINED: bool> Pod for Soft<INLINED> {}
// SAFETY: as above.
unsafe impl Zeroable for SoftVector {}
// SAFETY: as above.
unsafe impl Pod for SoftVector {}

impl SoftVector {
    /// `N` vectors whose lanes i are `lane` of those of `a` and `b`. The loop is out of line and works
    /// through references, so that no vector is copied or cleared on the way.
    #[inline(always)]
    fn zip<const N: usize>(a: &Self, b: &Self, lane: impl Fn(u64, u64) -> [u64; N]) -> [Self; N] {
        #[inline(never)]
        fn fill<const N: usize>(
            results: &mut [[MaybeUninit<u64>; 8]; N],
            a: &[u64; 8],
            b: &[u64; 8],
            lane: impl Fn(u64, u64) -> [u64; N],
        ) {
            for i in 0..8 {
                let values = lane(a[i], b[i]);
                results[0][i].write(values[0]);
                results[N - 1][i].write(values[N - 1]);
            }
        }
        const { assert!(N == 1 || N == 2) };
        let mut results = [[MaybeUninit::uninit(); 8]; N];
        fill(&mut results, &a.0, &b.0, lane);
        // SAFETY: `fill` wrote all eight lanes of the one or two results, and a vector is its lanes.
        unsafe { (&raw const results).cast::<[Self; N]>().read() }
    }

    #[inline(always)]
    fn map(&self, lane: impl Fn(u64) -> u64) -> Self {
        Self::zip(self, self, move |x, _| [lane(x)])[0]
    }
}

macro_rules! operators {
    ($($operator:ident $name:ident |$x:ident, $y:ident| $body:expr;)*) => {$(
        impl<const INLINED: bool> $operator for Soft<INLINED> {
            type Output = Self;

            #[inline(always)]
            #[allow(clippy::suspicious_arithmetic_impl, reason = "a difference flips a sign bit")]
            fn $name(self, other: Self) -> Self {
                #[inline(never)]
                fn $name($x: u64, $y: u64) -> u64 {
                    $body
                }
                let ($x, $y) = (self.0, other.0);
                Self(if INLINED { $body } else { $name($x, $y) })
            }
        }

        impl $operator for SoftVector {
            type Output = Self;

            #[inline(always)]
            #[allow(clippy::suspicious_arithmetic_impl, reason = "a difference flips a sign bit")]
            fn $name(self, other: Self) -> Self {
                Self::zip(&self, &other, #[inline(always)] |$x, $y| [$body])[0]
            }
        }
    )*};
}

operators! {
    Add add |x, y| fastest::add(x, y);
    Sub sub |x, y| fastest::add(x, y ^ SIGN);
    Mul mul |x, y| fastest::multiply(x, y);
}

/// The methods of [`Real`] that apply a function of [`encoding`] to each lane.
macro_rules! by_encoding {
    () => {
        #[inline(always)]
        fn half(self) -> Self {
            self.map(encoding::half)
        }

        #[inline(always)]
        fn floor(self) -> Self {
            self.map(encoding::floor)
        }

        #[inline(always)]
        fn round(self) -> Self {
            self.map(encoding::round)
        }

        #[inline(always)]
        fn from_integer(integer: Self::Bits) -> Self {
            Self::from_bits(integer).map(encoding::from_integer)
        }

        /// Opaque, or the compiler turns a choice between two results into a choice of address.
        #[inline(always)]
        fn sign_mask(self) -> Self::Bits {
            self.map(encoding::mask_if_negative).to_bits()
        }

        #[inline(always)]
        fn own_reciprocal(self) -> Option<Self> {
            Some(self.map(encoding::reciprocal))
        }

        #[inline(always)]
        fn own_square_root(self) -> Option<Self> {
            Some(self.map(encoding::square_root))
        }

        #[inline(always)]
        fn own_unit_fraction(bits: Self::Bits, adds_half: bool) -> Option<Self> {
            Some(Self::from_bits(bits).map(move |x| encoding::unit_fraction(x, adds_half.into())))
        }
    };
}

impl<const INLINED: bool> Soft<INLINED> {
    #[inline(always)]
    fn map(self, lane: impl Fn(u64) -> u64) -> Self {
        Self(lane(self.0))
    }
}

impl<const INLINED: bool> Vector for Soft<INLINED> {
    type Lane = f64;

    #[inline(always)]
    fn splat(lane: f64) -> Self {
        Self(lane.to_bits())
    }
}

impl<const INLINED: bool> Real for Soft<INLINED> {
    type Bits = Wrapping<u64>;

    const IS_BULKY: bool = INLINED;

    by_encoding!();

    #[inline(always)]
    fn sum_and_difference(self, other: Self) -> [Self; 2] {
        #[inline(never)]
        fn called(x: u64, y: u64) -> [u64; 2] {
            fastest::sum_and_difference(x, y)
        }
        let (x, y) = (self.0, other.0);
        cast(if INLINED { fastest::sum_and_difference(x, y) } else { called(x, y) })
    }

    #[inline(always)]
    fn own_product(
        a: Complex<Self>,
        b: Complex<Self>,
        conjugates_b: bool,
    ) -> Option<Complex<Self>> {
        /// One call in place of six.
        #[inline(never)]
        fn product<const SIGN_OF_D: u64>([a, b]: &[u64; 2], [c, d]: &[u64; 2]) -> [u64; 2] {
            let (add, multiply, d) = (fastest::add, fastest::multiply, *d ^ SIGN_OF_D);
            let re = add(multiply(*a, *c), multiply(*b, d) ^ SIGN);
            [re, add(multiply(*a, d), multiply(*b, *c))]
        }
        let product = if conjugates_b { product::<SIGN> } else { product::<0> };
        if INLINED { None } else { Some(cast(product(cast_ref(&a), cast_ref(&b)))) }
    }

    #[inline(always)]
    fn own_chains(self, chains: &Chains) -> Option<[Self; 4]> {
        Some(cast(horner::evaluate(chains, self.0)))
    }
}

impl Vector for SoftVector {
    type Lane = f64;

    #[inline(always)]
    fn splat(lane: f64) -> Self {
        Self([lane.to_bits(); 8])
    }
}

impl Real for SoftVector {
    type Bits = Wide<Wrapping<u64>, 8>;

    const IS_BULKY: bool = true;

    by_encoding!();

    #[inline(always)]
    fn sum_and_difference(self, other: Self) -> [Self; 2] {
        Self::zip(&self, &other, fastest::sum_and_difference)
    }

    #[inline(never)]
    fn own_chains(self, chains: &Chains) -> Option<[Self; 4]> {
        let mut parts = [self; 4];
        for (lane, &stride) in cast_ref::<_, [u64; 8]>(&self).iter().enumerate() {
            for (part, value) in parts.iter_mut().zip(horner::evaluate(chains, stride)) {
                part.0[lane] = value;
            }
        }
        Some(parts)
    }
}
