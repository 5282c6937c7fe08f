//! The NTT's units for a microcontroller: one value at a time and in place, in 32-bit registers.
//!
//! A pass takes eight values through three layers, with no reduction in between. Values end in the
//! order of the tree's leaves, which [`Ring::multiply`](super::Ring::multiply) may reverse just as
//! it does the other.

use super::{UNIT, node_root};
use crate::{
    arch::{pinned, unrolled},
    ring::Q,
};

/// A public constant made ready for [`times`]: 2^32 times its ratio to q, rounded.
const fn fraction(value: u32) -> i32 {
    ((((value as u64) << 32) + Q as u64 / 2) / Q as u64) as i32
}

/// `a` times a [`fraction`]'s constant, modulo q: at most q/2 + 1 in magnitude, for `a` up to 28 q.
///
/// The wrapping product is the fractional part of that product over q, and q times it is the
/// remainder.
#[inline(always)]
fn times(a: i32, fraction: i32) -> i32 {
    ((i64::from(a.wrapping_mul(fraction)) * i64::from(Q) + (1 << 31)) >> 32) as i32
}

#[inline(always)]
fn reduce(a: i32) -> i32 {
    times(a, const { fraction(1) })
}

/// The factors of one unit's butterflies, in heap order from index 1.
pub(super) struct Twiddles([i32; UNIT]);

impl Twiddles {
    pub const fn below(top: usize) -> Self {
        let (mut factors, mut node) = ([0; UNIT], 1usize);
        while node < UNIT {
            factors[node] = fraction(node_root(((top - 1) << node.ilog2()) + node));
            node += 1;
        }
        Self(factors)
    }

    /// Three layers, on each set of eight values that lie `step` apart. `ADJACENT` gives a step of 1
    /// a body of its own, and the other two share one.
    #[inline(never)]
    fn pass<const FORWARD: bool, const ADJACENT: bool>(&self, unit: &mut [i16; UNIT], step: usize) {
        let step = if ADJACENT { 1 } else { step };
        let log_step = step.trailing_zeros() & 7;
        for set in 0..UNIT / 8 {
            let (group, node) = (set >> log_step, (UNIT / 8 + set) >> log_step);
            let values = &mut unit[set + ((7 * group) << log_step)..][..(7 << log_step) + 1];
            let mut x = [0; 8];
            unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] { x[i] = i32::from(values[i << log_step]) });
            unrolled!(turn in [0, 1, 2] {
                let layer = if FORWARD { turn } else { 2 - turn };
                unrolled!(pair in [0, 1, 2, 3] {
                    let (distance, part) = (4 >> layer, pair >> (2 - layer));
                    let w = self.0[((node % (UNIT / 4)) << layer) + part];
                    let (low, high) = (pair + part * distance, pair + part * distance + distance);
                    let (a, b) = (x[low], x[high]);
                    // The last turn leaves every value within q + 2 in the forward direction, and
                    // within half of that in the other.
                    let settle = |value| if turn == 2 { reduce(value) } else { value };
                    (x[low], x[high]) = if FORWARD {
                        let (a, b) = (settle(a), pinned(times(b, w) as u32) as i32);
                        (a.wrapping_add(b), a.wrapping_sub(b))
                    } else {
                        (settle(a.wrapping_add(b)), times(a.wrapping_sub(b), w))
                    };
                });
            });
            unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] { values[i << log_step] = x[i] as i16 });
        }
    }

    pub fn forward(&self, unit: &mut [i16; UNIT]) {
        self.pass::<true, false>(unit, 64);
        self.pass::<true, false>(unit, 8);
        self.pass::<true, true>(unit, 1);
    }

    pub fn inverse(&self, unit: &mut [i16; UNIT]) {
        self.pass::<false, true>(unit, 1);
        self.pass::<false, false>(unit, 8);
        self.pass::<false, false>(unit, 64);
    }
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::*;
    use crate::{
        ring::modular::power,
        testing::model::{Dice, modulo_q},
    };

    /// Leaf p of the tree is the factor x - r, where r is its parent's root or that root's negative.
    #[test]
    fn each_value_is_the_polynomial_at_its_root_and_the_inverse_undoes_that() {
        let (mut dice, twiddles) = (Dice::new(0), Twiddles::below(1));
        for coefficients in [dice.polynomial(UNIT, Q), [Q; UNIT].into(), [-Q; UNIT].into()] {
            let mut values: [i16; UNIT] = coefficients.clone().try_into().unwrap();
            twiddles.forward(&mut values);
            for (leaf, &value) in values.iter().enumerate() {
                let root =
                    node_root(UNIT / 2 + leaf / 2) * power(Q as u32 - 1, leaf as u32) % Q as u32;
                let horner =
                    |sum: i16, &c: &i16| modulo_q(i64::from(sum) * i64::from(root) + i64::from(c));
                assert_eq!(modulo_q(value), coefficients.iter().rfold(0, horner));
                assert!(value.abs() <= Q + 2);
            }
            values.reverse();
            twiddles.inverse(&mut values);
            for (value, c) in values.into_iter().zip(coefficients) {
                assert_eq!(modulo_q(value), modulo_q(UNIT as i64 * i64::from(c)));
                assert!(value.abs() <= Q / 2 + 1);
            }
        }
    }
}
