//! The definitions as a type, to compare the faster bodies with.

use core::{
    num::Wrapping,
    ops::{Add, Mul, Sub},
};

use bytemuck::{Pod, Zeroable};

use super::binary64;
use crate::arch::{Real, Vector};

/// A number with the sum and product of [`binary64`], and the default body of everything else.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Defined(pub Wrapping<u64>);

// SAFETY: a transparent wrapper of a `Pod` type.
unsafe impl Zeroable for Defined {}
// SAFETY: as above.
unsafe impl Pod for Defined {}

macro_rules! defined {
    ($($operator:ident $name:ident $definition:ident;)*) => {$(
        impl $operator for Defined {
            type Output = Self;

            fn $name(self, other: Self) -> Self {
                Self(binary64::$definition(self.0, other.0))
            }
        }
    )*};
}

defined! {
    Add add add;
    Sub sub subtract;
    Mul mul multiply;
}

impl Vector for Defined {
    type Lane = f64;

    fn splat(lane: f64) -> Self {
        Self(Wrapping(lane.to_bits()))
    }
}

impl Real for Defined {
    type Bits = Wrapping<u64>;
}
