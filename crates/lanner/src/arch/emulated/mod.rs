//! Binary64 in integer instructions, for processors whose own is absent or cannot be trusted.

mod binary64;
#[cfg(test)]
mod tests;

use core::{
    num::Wrapping,
    ops::{Add, Mul, Sub},
};

use bytemuck::{Pod, Zeroable};

use super::{Real, Vector, portable::Portable, wide::Wide};

/// The portable back end, without floating-point instructions.
pub(crate) type Emulated = Portable<Soft, OutOfLine<Wide<Soft, 8>>>;

/// The encoding of one binary64 value.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Soft(u64);

/// A vector with one call for each operation. A call for each lane would swell the unrolled kernels.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct OutOfLine<V>(V);

// SAFETY: a transparent wrapper of a `Pod` type.
unsafe impl Zeroable for Soft {}
// SAFETY: as above.
unsafe impl Pod for Soft {}
// SAFETY: as above.
unsafe impl<V: Pod> Zeroable for OutOfLine<V> {}
// SAFETY: as above.
unsafe impl<V: Pod> Pod for OutOfLine<V> {}

macro_rules! operators {
    ($($operator:ident $name:ident |$x:ident, $y:ident| $body:expr;)*) => {$(
        impl $operator for Soft {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                let ($x, $y) = (Wrapping(self.0), Wrapping(other.0));
                Self($body.0)
            }
        }

        impl<V: Real> $operator for OutOfLine<V> {
            type Output = Self;

            #[inline(never)]
            fn $name(self, other: Self) -> Self {
                Self(self.0.$name(other.0))
            }
        }
    )*};
}

operators! {
    Add add |x, y| binary64::add(x, y);
    Sub sub |x, y| binary64::subtract(x, y);
    Mul mul |x, y| binary64::multiply(x, y);
}

impl Vector for Soft {
    type Lane = f64;

    #[inline(always)]
    fn splat(lane: f64) -> Self {
        Self(lane.to_bits())
    }
}

impl Real for Soft {
    type Bits = Wrapping<u64>;

    /// Opaque, or the compiler turns a choice between two results into a choice of address.
    #[inline(always)]
    fn sign_mask(self) -> Self::Bits {
        binary64::sign_mask(Wrapping(self.0))
    }
}

impl<V: Real> Vector for OutOfLine<V> {
    type Lane = f64;

    #[inline(always)]
    fn splat(lane: f64) -> Self {
        Self(V::splat(lane))
    }
}

impl<V: Real> Real for OutOfLine<V> {
    type Bits = V::Bits;

    const IS_BULKY: bool = true;

    /// Out of line, for the reason that [`Soft`]'s is opaque.
    #[inline(never)]
    fn sign_mask(self) -> Self::Bits {
        self.0.sign_mask()
    }
}
