//! NTRUSolve as Falcon's round-3 reference runs it, down to the candidates that it gives up on.
//!
//! Any solver finds the same reduced (F, G). But the reference reduces on a fixed schedule with
//! 53-bit estimates, and so fails on some pairs (f, g) that have a solution. It then draws another
//! pair, which changes the key of one seed in thirteen at degree 1024. Rounding takes part in those
//! failures, so every floating-point operation here is the reference's. The integers between them
//! are exact, and are computed in our own way.
//!
//! The schedule is public, so the work is the same for every pair, up to a drop.

pub(super) mod floats;
mod integers;
mod schedule;
mod tower;

use alloc::vec::Vec;

use floats::{Spectrum, Values};
use integers::{DIGIT_BITS, Pair, digits_for, power_of_two};
use schedule::{DEPTHS, Depth, STEP, Size, WORD_BITS, norm_digits};

use crate::{
    arch::{Complex, Real, Simd, Vector, declassify, kernel},
    encoding::keys::LARGE_LIMIT,
    math::reciprocal,
    ring::Q,
};

/// The reference gives up on this pair.
pub(super) struct Dropped;

pub(super) fn require(holds: bool) -> Result<(), Dropped> {
    let reason = "a pair that fails is dropped, and the next is independent of it";
    if declassify(holds, reason) { Ok(()) } else { Err(Dropped) }
}

/// Sees each quotient before it is rounded. Tests compare these with the reference's, to the bit.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&[f64]);

/// Writes the reduced F with fG - gF = q. The degree is 512 or 1024, f has an inverse modulo q, the
/// sums of f and of g are odd, and their squared norm is below 2^15.
pub(super) fn solve<S: Simd>(
    simd: S,
    [f, g]: [&[i16]; 2],
    spectra: &[Spectrum; 2],
    big_f: &mut [i16],
    observe: Observer,
) -> Result<(), Dropped> {
    let bottom = f.len().ilog2() as usize;
    let mut top = Pair::from_fn(f.len(), 1, |_, i| [f[i].into(), g[i].into()]);
    top.carry(simd);
    let mut tower = Vec::with_capacity(bottom + 1);
    tower.push(top);
    for depth in 0..bottom {
        tower.push(tower::field_norms(simd, &tower[depth], depth)?);
    }

    let mut solution = tower::solve_integers(simd, &tower[bottom], bottom)?;
    for depth in (2..bottom).rev() {
        let Depth { large, low, .. } = DEPTHS[depth];
        let digits = digits_in_pass(depth, large, large.bits() - low);
        solution = tower::lift(simd, &solution, &tower[depth], depth, digits)?;
        reduce(simd, &mut solution, &tower[depth], depth, observe)?;
    }
    let solution = tower::lift(simd, &solution, &tower[1], 1, digits_for(DEPTHS[1].large.bits()))?;
    let solution = reduce_at_depth_1(simd, &solution, &tower[1], observe)?;
    let solution = lift_and_reduce_at_depth_0(simd, &solution, spectra, observe)?;

    require(is_small_solution(simd, &solution, spectra))?;
    let vectors = solution[0].vectors::<S>().iter().zip(big_f.as_chunks_mut().0);
    kernel!(simd, {
        for (vector, integers) in vectors {
            *integers = S::narrow(vector.round_to_integer());
        }
    });
    Ok(())
}

/// Estimates (F f* + G g*)/(f f* + g g*) at one depth, from the top words of all four.
struct Estimator {
    f_g: [Spectrum; 2],
    /// 1/(f f* + g g*), in the real parts.
    inverse: Spectrum,
    /// The FFTs of the last F and G.
    solution: [Spectrum; 2],
    values: [Values; 2],
    room: Spectrum,
}

impl Estimator {
    fn new<S: Simd>(simd: S, f_g: &Pair, size: Size) -> Self {
        let [mut inverse, big_f, big_g, room] = [f_g.len; 4].map(Spectrum::zero);
        let mut values = [f_g.len; 2].map(Values::zero);
        f_g.top(simd, size, &mut values);
        let [f, g] = values.each_ref().map(|values| Spectrum::of(simd, values));
        inverse.update(
            simd,
            #[inline(always)]
            |i, _| Complex::real(reciprocal(f.at::<S>(i).norm() + g.at::<S>(i).norm())),
        );
        Self { f_g: [f, g], inverse, solution: [big_f, big_g], values, room }
    }

    fn quotient<S: Simd>(&mut self, simd: S, solution: &Pair, size: Size) -> &mut Values {
        solution.top(simd, size, &mut self.values);
        for (spectrum, values) in self.solution.iter_mut().zip(&self.values) {
            spectrum.forward(simd, values);
        }
        let (f_g, solution, inverse) = (&self.f_g, &self.solution, &self.inverse);
        self.room.update(
            simd,
            #[inline(always)]
            |i, _| inner_product::<S>(solution, f_g, i).scale(inverse.at::<S>(i).re),
        );
        self.room.inverse(simd, &mut self.values[0]);
        &mut self.values[0]
    }
}

/// One vector of the slots of a0 b0* + a1 b1*.
#[inline(always)]
fn inner_product<S: Simd>(a: &[Spectrum; 2], b: &[Spectrum; 2], i: usize) -> Complex<S::F64> {
    a[0].at::<S>(i).mul_conjugate(b[0].at::<S>(i)) + a[1].at::<S>(i).mul_conjugate(b[1].at::<S>(i))
}

/// The digits that hold F of this size less 2^`exponent` k f, whatever the quotient k: a product
/// has at most 256 terms.
fn digits_in_pass(depth: usize, size: Size, exponent: usize) -> usize {
    digits_for(size.bits().max(exponent + DIGIT_BITS * norm_digits(depth) + WORD_BITS + 8) + 1)
}

/// Babai's reduction from depth 2 down: each pass subtracts 2^exponent k (f, g), for a k of one word.
fn reduce<S: Simd>(
    simd: S,
    solution: &mut Pair,
    f_g: &Pair,
    depth: usize,
    observe: Observer,
) -> Result<(), Dropped> {
    let Depth { small, large, low, high } = DEPTHS[depth];
    let mut estimator = Estimator::new(simd, f_g, small);
    let factor = f_g.factor(norm_digits(depth), 0, 1).unrolled(|same| same);
    let mut k = Pair::zero(f_g.len, 1);
    let mut product = Pair::zero(f_g.len, digits_for(small.bits() + WORD_BITS + 8));
    let (mut size, mut exponent) = (large, large.bits() - low);
    loop {
        solution.narrow(digits_in_pass(depth, size, exponent));
        let quotient = estimator.quotient(simd, solution, size);
        let scale = power_of_two(size.cut() as i32 - (small.cut() + exponent) as i32);
        quotient.update(
            simd,
            #[inline(always)]
            |r| r * S::F64::splat(scale),
        );
        observe(quotient.as_slice());
        // The usual cause of a drop: the last pass removed less than the schedule counts on.
        require(quotient.is_below(simd, i32::MAX.into()))?;
        for (k, &r) in k.row_mut(0).iter_mut().zip(quotient.as_slice()) {
            *k = [S::Real::splat(r).round_to_integer().lanes()[0] as i64; 2];
        }

        product.clear();
        product.add_product(simd, &k, &factor);
        solution.subtract(simd, &product, exponent);
        if depth <= 4 {
            // Here the reference multiplies by the NTT, modulo one more prime than f needs.
            product.carry(simd);
            require(product.is_under_primes(simd, Size(small.0 + 1)))?;
        }
        if exponent + high + 41 <= size.bits() {
            size.0 -= 1;
        }
        require(solution.fits(simd, size))?;
        if exponent == 0 {
            return require(solution.fits(simd, small));
        }
        exponent = exponent.saturating_sub(STEP);
    }
}

/// At depth 1 the reference reduces once, wholly in floating point.
fn reduce_at_depth_1<S: Simd>(
    simd: S,
    solution: &Pair,
    f_g: &Pair,
    observe: Observer,
) -> Result<[Values; 2], Dropped> {
    let mut estimator = Estimator::new(simd, f_g, DEPTHS[1].small);
    let quotient = estimator.quotient(simd, solution, DEPTHS[1].large);
    observe(quotient.as_slice());
    // The reference allows 2^63, but from 2^51 on its products lose digits and its equation fails.
    require(quotient.is_below(simd, power_of_two(51)))?;
    quotient.round(simd);
    let k = Spectrum::of(simd, quotient);
    let reduced = subtract_multiple(simd, estimator.solution, &k, &estimator.f_g);
    require(are_below(simd, &reduced, power_of_two(30)))?;
    Ok(reduced)
}

/// At depth 0 the integers have one word, so products by the FFT round to the exact ones.
fn lift_and_reduce_at_depth_0<S: Simd>(
    simd: S,
    below: &[Values; 2],
    f_g: &[Spectrum; 2],
    observe: Observer,
) -> Result<[Values; 2], Dropped> {
    let degree = 2 * below[0].as_slice().len();
    let (limit, half) = (Size(1).half_product_of_primes(), degree / 32);
    let mut lifted = [degree; 2].map(Spectrum::zero);
    for ((lifted, below), other) in lifted.iter_mut().zip(below).zip(f_g.iter().rev()) {
        // The halves of an FFT are the values at opposite roots, which have one square.
        let below = Spectrum::of(simd, below);
        lifted.update(
            simd,
            #[inline(always)]
            |i, _| below.at::<S>(i & (half - 1)) * other.at::<S>(i ^ half),
        );
    }
    let values = lifted.each_mut().map(|lifted| lifted.round_inverse(simd));
    require(are_below(simd, &values, limit))?;
    let lifted = values.each_ref().map(|values| Spectrum::of(simd, values));

    let mut room = Spectrum::zero(degree);
    let [numerator, denominator] = [&lifted, f_g].map(|pair| {
        room.update(
            simd,
            #[inline(always)]
            |i, _| inner_product::<S>(pair, f_g, i),
        );
        room.round_inverse(simd)
    });
    require(numerator.is_below(simd, limit))?;
    let (mut quotient, denominator) = (numerator, Spectrum::of(simd, &denominator));
    room.forward(simd, &quotient);
    room.update(
        simd,
        #[inline(always)]
        |i, numerator| numerator.scale(reciprocal(denominator.at::<S>(i).re)),
    );
    room.inverse(simd, &mut quotient);
    observe(quotient.as_slice());
    quotient.round(simd);
    room.forward(simd, &quotient);
    Ok(subtract_multiple(simd, lifted, &room, f_g))
}

/// (F, G) - k (f, g), rounded.
fn subtract_multiple<S: Simd>(
    simd: S,
    mut solution: [Spectrum; 2],
    k: &Spectrum,
    f_g: &[Spectrum; 2],
) -> [Values; 2] {
    [0, 1].map(|side| {
        solution[side].update(
            simd,
            #[inline(always)]
            |i, big| big - f_g[side].at::<S>(i) * k.at::<S>(i),
        );
        solution[side].round_inverse(simd)
    })
}

fn are_below<S: Simd>(simd: S, [first, second]: &[Values; 2], limit: f64) -> bool {
    first.is_below(simd, limit) & second.is_below(simd, limit)
}

/// Whether F and G fit a private key, and fG - gF = q.
fn is_small_solution<S: Simd>(simd: S, solution: &[Values; 2], [f, g]: &[Spectrum; 2]) -> bool {
    let [big_f, mut residue] = solution.each_ref().map(|values| Spectrum::of(simd, values));
    residue.update(
        simd,
        #[inline(always)]
        |i, big_g| {
            let q = Complex::real(S::F64::splat(Q.into()));
            f.at::<S>(i) * big_g - g.at::<S>(i) * big_f.at::<S>(i) - q
        },
    );
    let is_exact = residue.round_inverse(simd).is_below(simd, 1.0);
    is_exact & are_below(simd, solution, (LARGE_LIMIT + 1).into())
}
