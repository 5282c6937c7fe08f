//! PairGen: a pair (f, g) whose every slot lies in an annulus.

use bytemuck::cast_slice_mut;

use super::Parameters;
use crate::{
    arch::{Bits, Block, Complex, Integer, Real, Simd, Vector, declassify, kernel},
    encoding::keys::small_limit,
    math::{outside, square_root, uniform_phase, unit_fraction},
    random::chacha::Rows,
    ring::{
        fft::{self, slots, slots_mut},
        modular::exceeds,
    },
};

/// Draws f and g, and tells whether they fit the encoding and pass the annulus test.
pub(crate) fn draw_pair<S: Simd>(
    simd: S,
    rows: &mut Rows,
    f_g: &mut [i16],
    room: &mut [Block],
) -> bool {
    let degree = f_g.len() / 2;
    let (spectra, reals) = room.split_at_mut(degree / 8);
    let (f, g) = spectra.split_at_mut(degree / 16);
    draw_slots(simd, rows, f, g);
    for (spectrum, polynomial) in [&mut *f, &mut *g].into_iter().zip(f_g.chunks_exact_mut(degree)) {
        let reals: &mut [f64] = cast_slice_mut(reals);
        fft::inverse(simd, spectrum, reals);
        round_to_odd_sum(simd, reals, polynomial);
        fft::forward(simd, &*polynomial, spectrum);
    }
    let [low, high] = Parameters::of(degree).annulus;
    let outside = kernel!(simd, {
        let mut mask = S::U64::splat(0);
        for (f, g) in slots::<S>(f).iter().zip(slots::<S>(g)) {
            mask = mask | outside(g.norm() + f.norm(), low, high);
        }
        mask.any()
    });
    let dropped = outside | exceeds(simd, f_g, small_limit(degree));
    !declassify(dropped, "a pair that fails is dropped, and the next is independent of it")
}

/// UnifCrown, over all four quadrants: a uniform point between the crown's two circles.
#[inline(always)]
pub(crate) fn uniform_crown<S: Simd>(
    [radius, angle]: [S::U64; 2],
    degree: usize,
) -> Complex<S::F64> {
    let [inner, outer] = Parameters::of(degree).crown.map(S::F64::splat);
    let squared_radius = inner + unit_fraction::<S::F64>(radius, 0.5) * (outer - inner);
    uniform_phase::<S::F64>(angle).scale(square_root(squared_radius))
}

/// A point of the crown gives the moduli of f and g in a slot. Their phases are uniform, so its
/// signs do not matter.
fn draw_slots<S: Simd>(simd: S, rows: &mut Rows, f: &mut [Block], g: &mut [Block]) {
    let degree = 16 * f.len();
    kernel!(simd, {
        for (f, g) in slots_mut::<S>(f).iter_mut().zip(slots_mut::<S>(g)) {
            let moduli = uniform_crown::<S>([rows.next(simd), rows.next(simd)], degree);
            *f = uniform_phase::<S::F64>(rows.next(simd)).scale(moduli.re);
            *g = uniform_phase::<S::F64>(rows.next(simd)).scale(moduli.im);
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
        let (mut is_even, mut top) = (S::U64::splat(1), S::U64::splat(0));
        for (&parity, &rank) in parities.lanes().iter().zip(farthest.lanes()) {
            is_even = is_even ^ S::U64::splat(parity & 1);
            top = top.less_than(S::U64::splat(rank)).select(S::U64::splat(rank), top);
        }
        for (i, (&value, integers)) in reals.iter().zip(integers.as_chunks_mut().0).enumerate() {
            let rank = rank(value, lane_numbers + S::U64::splat(8 * i as u64));
            let step = is_even.and_not(rank.less_than(top));
            let downward = (value - value.round()).sign_mask();
            *integers = S::narrow(value.round_to_integer() + ((step ^ downward) - downward));
        }
    })
}
