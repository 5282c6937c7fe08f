//! The NTT's units for a microcontroller: the same butterflies, one value at a time and in place.
//!
//! That takes a small part of the code, tables and stack. Values end in the order of the tree's
//! leaves, which [`Ring::multiply`](super::Ring::multiply) may reverse just as it does the other.

use core::num::Wrapping;

use bytemuck::cast_slice_mut;

use super::{UNIT, forward_butterfly, inverse_butterfly, root};
use crate::{
    arch::Simd,
    ring::{MAX_DEGREE, modular::Q_INVERSE},
};

type Value = Wrapping<i16>;

/// The first number of each node's factor.
static ROOTS: [i16; MAX_DEGREE] = {
    let (mut roots, mut node) = ([0; MAX_DEGREE], 1);
    while node < MAX_DEGREE {
        roots[node] = root(node)[0];
        node += 1;
    }
    roots
};

pub(super) struct Twiddles {
    top: usize,
}

impl Twiddles {
    pub const fn below(top: usize) -> Self {
        Self { top }
    }

    #[inline(always)]
    fn apply(
        &self,
        layer: usize,
        values: &mut [Value],
        butterfly: impl Fn(Value, Value, [Value; 2]) -> (Value, Value),
    ) {
        let (mut rest, distance) = (values, (UNIT / 2) >> layer);
        for &w in &ROOTS[self.top << layer..][..1 << layer] {
            let (low, high);
            (low, rest) = rest.split_at_mut(distance);
            (high, rest) = rest.split_at_mut(distance);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = butterfly(*a, *b, [Wrapping(w), Wrapping(w.wrapping_mul(Q_INVERSE))]);
            }
        }
    }
}

pub(super) fn forward_unit<S: Simd>(_: S, unit: &mut [S::I16; 16], twiddles: &Twiddles) {
    for layer in 0..UNIT.ilog2() as usize {
        twiddles.apply(layer, cast_slice_mut(unit), |a, b, w| forward_butterfly(layer, a, b, w));
    }
}

pub(super) fn inverse_unit<S: Simd>(_: S, unit: &mut [S::I16; 16], twiddles: &Twiddles) {
    for layer in (0..UNIT.ilog2() as usize).rev() {
        twiddles.apply(layer, cast_slice_mut(unit), inverse_butterfly);
    }
}
