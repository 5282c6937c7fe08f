//! PairGen (algorithm 2): a pair (f, g) whose every slot lies in an annulus.
//!
//! Unlike the specification, it gives f and g odd sums, which the solver needs, and drops a pair that
//! the key's encoding cannot hold.

use bytemuck::cast_slice_mut;

use super::Parameters;
use crate::{
    arch::{Bits, Block, Complex, Integer, Real, Simd, Vector, declassify, kernel},
    encoding::keys::small_limit,
    math::{outside, square_root, uniform_phase, unit_fraction},
    memory::{cut, fft_blocks},
    ntru::Pairs,
    random::chacha::Rows,
    ring::{
        Degree,
        fft::{self, slots, slots_mut},
        modular::exceeds,
    },
};

impl Pairs for Parameters {
    fn degree(&self) -> Degree {
        self.rules.degree
    }

    fn draw<S: Simd>(&self, simd: S, rows: &mut Rows, f_g: &mut [i16], room: &mut [Block]) -> bool {
        let n = self.rules.n();
        let [f_hat, g_hat, reals] = cut(room, [fft_blocks(n); 3]);
        draw_slots(simd, self, rows, f_hat, g_hat);
        let (f, g) = f_g.split_at_mut(n);
        for (spectrum, polynomial) in [(&mut *f_hat, f), (&mut *g_hat, g)] {
            let reals: &mut [f64] = cast_slice_mut(reals);
            fft::inverse(simd, spectrum, reals);
            round_to_odd_sum(simd, reals, polynomial);
            fft::forward(simd, &*polynomial, spectrum);
        }
        let [least, greatest] = self.annulus;
        let outside = kernel!(simd, {
            let mut mask = S::U64::splat(0);
            for (f, g) in slots::<S>(f_hat).iter().zip(slots::<S>(g_hat)) {
                mask = mask | outside(g.norm() + f.norm(), least, greatest);
            }
            mask.any()
        });
        let dropped = outside | exceeds(simd, f_g, small_limit(self.degree()));
        !declassify(dropped, "a pair that fails is dropped, and the next is independent of it")
    }
}

/// UnifCrown (algorithm 9), but over all four quadrants: a uniform point between the crown's two
/// circles, from two uniform words.
#[inline(always)]
pub(crate) fn unif_crown<R: Real>(
    parameters: &Parameters,
    [radius, angle]: [R::Bits; 2],
) -> Complex<R> {
    let [inner, outer] = [R::splat(parameters.crown[0]), R::splat(parameters.crown[1])];
    let squared_radius = inner + unit_fraction::<R>(radius, 0.5) * (outer - inner);
    uniform_phase::<R>(angle).scale(square_root(squared_radius))
}

/// A point of the crown gives the moduli of f and g in a slot. Their phases are uniform, so its
/// signs do not matter.
fn draw_slots<S: Simd>(
    simd: S,
    parameters: &Parameters,
    rows: &mut Rows,
    f: &mut [Block],
    g: &mut [Block],
) {
    kernel!(simd, {
        let [f, g] = [f, g].map(slots_mut::<S>);
        for first in (0..f.len()).step_by(S::Several::LANES / 8) {
            let [radius, angle, f_phase, g_phase] = rows.next_several(simd);
            let moduli = unif_crown::<S::Several>(parameters, [radius, angle]);
            uniform_phase::<S::Several>(f_phase).scale(moduli.re).store_parts(&mut f[first..]);
            uniform_phase::<S::Several>(g_phase).scale(moduli.im).store_parts(&mut g[first..]);
        }
    })
}

/// Rounds to the nearest integers. If their sum is even, which the solver cannot take, the value
/// farthest from an integer is rounded the other way, as in Antrag.
fn round_to_odd_sum<S: Simd>(simd: S, reals: &[f64], integers: &mut [i16]) {
    /// A rounding error's magnitude as an integer, with the position in place of its last bits so
    /// that no two are equal.
    #[inline(always)]
    fn rank<R: Real>(value: R, position: R::Bits) -> R::Bits {
        (value - value.round()).to_bits() & R::Bits::splat((u64::MAX >> 1) & !1023) | position
    }
    kernel!(simd, {
        let reals: &[S::F64] = bytemuck::cast_slice(reals);
        let lane_numbers = S::U64::load(&[0, 1, 2, 3, 4, 5, 6, 7]);
        let (mut parities, mut farthest) = (S::U64::splat(0), S::U64::splat(0));
        for (i, &value) in reals.iter().enumerate() {
            let rank = rank(value, lane_numbers + S::U64::splat(8 * i as u64));
            farthest = farthest.less_than(rank).select(rank, farthest);
            parities = parities ^ value.round_to_integer();
        }
        // The same across the lanes: the sum's parity, and the greatest rank of all.
        let (mut is_even, mut top) = (S::U64::splat(1), S::U64::splat(0));
        for (&parity, &rank) in parities.lanes().iter().zip(farthest.lanes()) {
            is_even = is_even ^ S::U64::splat(parity & 1);
            top = top.less_than(S::U64::splat(rank)).select(S::U64::splat(rank), top);
        }
        for (i, (&value, integers)) in reals.iter().zip(integers.as_chunks_mut().0).enumerate() {
            let rank = rank(value, lane_numbers + S::U64::splat(8 * i as u64));
            // 1 only if the sum is even and this value has that rank. It is negated, by the mask, for
            // a value below its nearest integer.
            let step = is_even.and_not(rank.less_than(top));
            let downward = (value - value.round()).sign_mask();
            *integers = S::narrow(value.round_to_integer() + ((step ^ downward) - downward));
        }
    })
}
