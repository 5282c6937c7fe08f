//! The number-theoretic transform modulo q, on 32 lanes with lazy reduction.
//!
//! The unit of work is 512 values: four layers between vectors, then five within each pair of
//! vectors, with an exchange of lanes before each. The result stays in the order that those
//! exchanges leave, which only this file knows. Degree 1024 is one more layer and two units.

#[cfg(any(microcontroller, all(test, feature = "std")))]
mod compact;
#[cfg(backend = "simd128")]
mod on_demand;

use bytemuck::{cast_slice, cast_slice_mut};
#[cfg(microcontroller)]
use compact::Twiddles;
#[cfg(backend = "simd128")]
use on_demand::Unit;

use super::{
    Q,
    modular::{RADIX, centre, factor, power, product, shrink, times},
};
#[cfg(not(microcontroller))]
use crate::arch::unrolled;
use crate::arch::{Aligned, Short, Shorts, Simd, kernel};

/// 32 values of a polynomial's NTT, each at most 1.53 q in magnitude.
pub(crate) type Residues = Aligned<[i16; 32]>;

const UNIT: usize = 512;

/// Z_q\[x\] / (x^n + 1).
pub(crate) struct Ring {
    units: &'static [Unit],
    /// Undoes the factor n of the inverse transform and the 2^-16 of a product.
    scale: [i16; 2],
}

#[cfg(not(backend = "simd128"))]
type Unit = Twiddles;

static UNITS_512: [Unit; 1] = [Unit::below(1)];
static UNITS_1024: [Unit; 2] = [Unit::below(2), Unit::below(3)];
pub(crate) static RING_512: Ring = Ring::new(&UNITS_512);
pub(crate) static RING_1024: Ring = Ring::new(&UNITS_1024);

/// The factors of one unit's butterflies.
#[cfg(not(microcontroller))]
struct Twiddles {
    /// For the layers between vectors, in heap order from index 1.
    outer: [[i16; 2]; 16],
    /// For each pair of vectors and each layer within it.
    inner: [[[Residues; 2]; 5]; 8],
}

/// The root at a node of the tree of factors of x^1024 + 1. Seven has order 2048.
const fn node_root(node: usize) -> u32 {
    power(7, (node as u32).reverse_bits() >> 22)
}

const fn root(node: usize) -> [i16; 2] {
    factor(node_root(node))
}

#[cfg(not(microcontroller))]
impl Twiddles {
    const fn below(top: usize) -> Self {
        let mut outer = [[0; 2]; 16];
        let mut node = 1usize;
        while node < 16 {
            outer[node] = root(((top - 1) << node.ilog2()) + node);
            node += 1;
        }
        let mut inner = [[[Aligned([0; 32]); 2]; 5]; 8];
        let mut i = 0;
        while i < 8 * 5 * 32 {
            let (pair, layer, lane) = (i / 160, i / 32 % 5, i % 32);
            let [w, quotient] = root((((top << 3) + pair) << (layer + 1)) + (lane >> (4 - layer)));
            inner[pair][layer][0].0[lane] = w;
            inner[pair][layer][1].0[lane] = quotient;
            i += 1;
        }
        Self { outer, inner }
    }
}

#[inline(always)]
fn splat<V: Short>([w, quotient]: [i16; 2]) -> [V; 2] {
    [V::splat(w), V::splat(quotient)]
}

/// (a + bw, a - bw). From inputs of at most q, the layers give at most 1.6, 2.25, then 1.22,
/// 1.84, 2.52, then 1.24, 1.86, 2.54, then 1.53 times q.
#[cfg(not(microcontroller))]
#[inline(always)]
fn forward_butterfly<V: Short>(layer: usize, a: V, b: V, w: [V; 2]) -> (V, V) {
    let a = match layer {
        2 | 5 => centre(a),
        8 => shrink(a),
        _ => a,
    };
    let b = times(b, w);
    (a + b, a - b)
}

/// (a + b, (a - b) w): at most 0.78 q, from inputs of at most 1.33 q.
#[inline(always)]
fn inverse_butterfly<V: Short>(a: V, b: V, w: [V; 2]) -> (V, V) {
    (shrink(a + b), times(a - b, w))
}

/// The index of the first vector of a butterfly in an outer layer, the distance to the second,
/// and the node of its factor.
#[cfg(not(microcontroller))]
#[inline(always)]
const fn outer_position(layer: usize, butterfly: usize) -> (usize, usize, usize) {
    let distance = 8 >> layer;
    let group = butterfly >> (3 - layer);
    (butterfly + group * distance, distance, (1 << layer) + group)
}

/// Works on a copy of a unit if the registers hold one. Otherwise each layer is stored, since the
/// compiler cannot tell that the factors lie elsewhere.
#[cfg(not(microcontroller))]
#[inline(always)]
fn in_registers<S: Simd>(unit: &mut [S::I16; 16], work: impl FnOnce(&mut [S::I16; 16])) {
    if S::HAS_SPARE_REGISTERS {
        let mut copy = *unit;
        work(&mut copy);
        *unit = copy;
    } else {
        work(unit);
    }
}

#[cfg(not(microcontroller))]
fn forward_unit<S: Simd>(simd: S, x: &mut [S::I16; 16], twiddles: &Twiddles) {
    kernel!(simd, {
        in_registers::<S>(
            x,
            #[inline(always)]
            |x| {
                unrolled!(layer in [0, 1, 2, 3] {
                    for butterfly in 0..8 {
                        let (i, distance, node) = outer_position(layer, butterfly);
                        (x[i], x[i + distance]) =
                            forward_butterfly(layer, x[i], x[i + distance], splat(twiddles.outer[node]));
                    }
                });
                unrolled!(layer in [0, 1, 2, 3, 4] {
                    for pair in 0..8 {
                        let (a, b) = S::exchange(x[2 * pair], x[2 * pair + 1], 16 >> layer);
                        let w = bytemuck::cast(twiddles.inner[pair][layer]);
                        (x[2 * pair], x[2 * pair + 1]) = forward_butterfly(4 + layer, a, b, w);
                    }
                });
            },
        )
    })
}

#[cfg(not(microcontroller))]
fn inverse_unit<S: Simd>(simd: S, x: &mut [S::I16; 16], twiddles: &Twiddles) {
    kernel!(simd, {
        in_registers::<S>(
            x,
            #[inline(always)]
            |x| {
                unrolled!(layer in [4, 3, 2, 1, 0] {
                    for pair in 0..8 {
                        let w = bytemuck::cast(twiddles.inner[pair][layer]);
                        let (a, b) = inverse_butterfly(x[2 * pair], x[2 * pair + 1], w);
                        (x[2 * pair], x[2 * pair + 1]) = S::exchange(a, b, 16 >> layer);
                    }
                });
                unrolled!(layer in [3, 2, 1, 0] {
                    for butterfly in 0..8 {
                        let (i, distance, node) = outer_position(layer, butterfly);
                        (x[i], x[i + distance]) =
                            inverse_butterfly(x[i], x[i + distance], splat(twiddles.outer[node]));
                    }
                });
            },
        )
    })
}

#[cfg(microcontroller)]
fn forward_unit<S: Simd>(_: S, unit: &mut [S::I16; 16], twiddles: &Twiddles) {
    twiddles.forward(bytemuck::cast_mut(unit));
}

#[cfg(microcontroller)]
fn inverse_unit<S: Simd>(_: S, unit: &mut [S::I16; 16], twiddles: &Twiddles) {
    twiddles.inverse(bytemuck::cast_mut(unit));
}

/// The lanes of a unit, for work in which no lane meets another.
#[inline(always)]
fn lanes<S: Simd>(unit: &mut [S::I16]) -> &mut [Shorts<S>] {
    cast_slice_mut(unit)
}

#[inline(always)]
fn reverse<S: Simd>(lanes: Shorts<S>) -> Shorts<S> {
    #[cfg(not(microcontroller))]
    let lanes = S::reverse(lanes);
    lanes
}

impl Ring {
    const fn new(units: &'static [Unit]) -> Self {
        let degree = (units.len() * UNIT) as u32;
        Self { units, scale: factor(power(degree, Q as u32 - 2) * RADIX) }
    }

    #[inline(always)]
    #[cfg(all(test, feature = "std"))]
    pub const fn degree(&self) -> usize {
        self.units.len() * UNIT
    }

    /// Turns coefficients of at most q in magnitude into their NTT, in place.
    pub fn forward<'a, S: Simd>(&self, simd: S, coefficients: &'a mut [i16]) -> &'a mut [Residues] {
        let units: &mut [[S::I16; 16]] = cast_slice_mut(coefficients);
        if let [low, high] = units {
            kernel!(simd, {
                for (a, b) in lanes::<S>(low).iter_mut().zip(lanes::<S>(high)) {
                    let (even, odd) = (centre(*a), centre(times(*b, splat(const { root(1) }))));
                    (*a, *b) = (even + odd, even - odd);
                }
            });
        }
        for (unit, twiddles) in units.iter_mut().zip(self.units) {
            forward_unit(simd, unit, twiddles);
        }
        cast_slice_mut(coefficients)
    }

    /// Replaces `a` with the coefficients of the product ab, each at most 0.58 q in magnitude.
    pub fn multiply<'a, S: Simd>(
        &self,
        simd: S,
        a: &'a mut [Residues],
        b: &[Residues],
    ) -> &'a mut [i16] {
        let (x, y): (&mut [Shorts<S>], &[Shorts<S>]) = (cast_slice_mut(a), cast_slice(b));
        // In reverse order, the values are those at the inverse roots. So the inverse transform
        // needs the forward factors, not a second table.
        kernel!(simd, {
            let (x_low, x_high) = x.split_at_mut(x.len() / 2);
            let (y_low, y_high) = y.split_at(y.len() / 2);
            let high = x_high.iter_mut().zip(y_high).rev();
            for ((low, &y_low), (high, &y_high)) in x_low.iter_mut().zip(y_low).zip(high) {
                (*low, *high) =
                    (reverse::<S>(product(*high, y_high)), reverse::<S>(product(*low, y_low)));
            }
        });
        let units: &mut [[S::I16; 16]] = cast_slice_mut(a);
        for (unit, twiddles) in units.iter_mut().zip(self.units) {
            inverse_unit(simd, unit, twiddles);
        }
        let scale = self.scale;
        kernel!(simd, {
            if let [low, high] = units {
                for (a, b) in lanes::<S>(low).iter_mut().zip(lanes::<S>(high)) {
                    (*a, *b) = inverse_butterfly(*a, *b, splat(const { root(1) }));
                }
            }
            for x in lanes::<S>(units.as_flattened_mut()) {
                *x = times(*x, splat(scale));
            }
        });
        cast_slice_mut(a)
    }

    /// Whether a polynomial has an inverse. The answer is as secret as the polynomial.
    pub fn is_invertible<S: Simd>(simd: S, a: &[Residues]) -> bool {
        use crate::arch::{Bits, Integer, Vector};
        kernel!(simd, {
            let (zero, one) = (Shorts::<S>::splat(0), Shorts::<S>::splat(1));
            let mut zeros = zero;
            for &value in cast_slice::<_, Shorts<S>>(a) {
                let value = centre(value);
                zeros = zeros | value.less_than(one).and_not(value.less_than(zero));
            }
            !zeros.any()
        })
    }

    /// Replaces each value with its (q - 2)th power: its inverse, or zero for zero.
    pub fn invert<S: Simd>(simd: S, a: &mut [Residues]) {
        const EXPONENT: u32 = Q as u32 - 2;
        /// Montgomery products leave 2^32 / a.
        const UNDO: [i16; 2] = factor(power(RADIX * RADIX % Q as u32, EXPONENT));
        kernel!(simd, {
            // Eight chains at once hide the latency of a product.
            for bases in cast_slice_mut::<_, [Shorts<S>; 8]>(a) {
                let mut powers = *bases;
                for bit in (0..EXPONENT.ilog2()).rev() {
                    for (power, &base) in powers.iter_mut().zip(&*bases) {
                        *power = product(*power, *power);
                        if EXPONENT >> bit & 1 == 1 {
                            *power = product(*power, base);
                        }
                    }
                }
                for (base, &power) in bases.iter_mut().zip(&powers) {
                    *base = times(power, splat(UNDO));
                }
            }
        })
    }
}
