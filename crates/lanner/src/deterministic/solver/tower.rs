//! The solver's exact steps: field norms, the equation between integers, and lifting.

use super::{
    Dropped,
    integers::{DIGIT_BITS, Pair, digits_for, negated},
    require,
    schedule::{DEPTHS, norm_digits, small_digits},
};
use crate::{
    arch::{SecretBuffer, Simd},
    memory::total,
    ntru::solver::{bezout, digits::DIGIT_BITS as BEZOUT_DIGIT_BITS},
    ring::Q,
};

/// The even and the odd part of f and g at a depth, as factors.
fn parts(f_g: &Pair, depth: usize) -> [Pair; 2] {
    [0, 1].map(|first| f_g.factor(norm_digits(depth), first, 2))
}

/// From f and g at `depth`, those of the next: f(x) f(-x) = even^2 - x^2 odd^2.
pub(super) fn field_norms<S: Simd>(simd: S, f_g: &Pair, depth: usize) -> Result<Pair, Dropped> {
    let (digits, len, size) = (norm_digits(depth), f_g.len / 2, DEPTHS[depth + 1].small);
    let [even, odd] = parts(f_g, depth);
    let minus_x_odd = Pair::from_fn(len, digits, |digit, i| match i {
        0 => odd.row(digit)[len - 1],
        _ => negated(odd.row(digit)[i - 1]),
    });
    let mut norms = Pair::zero(len, digits_for(size.bits()).max(2 * digits + 1));
    norms.add_product(simd, &even, &even.unrolled(|same| same));
    norms.add_product(simd, &minus_x_odd, &odd.unrolled(|same| same));
    norms.carry(simd);
    require(norms.is_under_primes(simd, size))?;
    Ok(norms)
}

/// From the integers x and y at the bottom, (F, G) = q (v, u), where xu - yv = 1 and 0 <= u < y.
///
/// Lanner's own solver finds the fraction F/f modulo 1 for fG - gF = q. With f = x and g = qy that
/// fraction is v/x, which is within 1/xy of u/y. So v and u are its multiples, rounded. And x is
/// coprime to q, because f has an inverse modulo q.
pub(super) fn solve_integers<S: Simd>(simd: S, x_y: &Pair, depth: usize) -> Result<Pair, Dropped> {
    let (degree, digits) = (1 << depth, norm_digits(depth));
    let x_y_factor = x_y.factor(digits, 0, 1);
    let mut product = Pair::zero(1, 2 * digits);
    product.add_product(simd, &x_y_factor, &x_y_factor.unrolled(|[x, y]| [y, x]));
    product.carry(simd);
    let product = times_q(simd, &product, 0..2 * digits);

    let mut buffer = SecretBuffer::<i64>::zeroed(degree / 2 + degree);
    let (x, fraction) = buffer.split_at_mut(degree / 2);
    for (out, integer, digits) in
        [(&mut *x, x_y, digits), (&mut *fraction, &product, 2 * digits + 1)]
    {
        let digit = |j| if j < digits { integer.row(j)[0][0] } else { 0 };
        for (i, out) in out.iter_mut().enumerate() {
            *out = field::<DIGIT_BITS>(digit, BEZOUT_DIGIT_BITS * i, BEZOUT_DIGIT_BITS);
        }
    }
    let memory = &mut SecretBuffer::zeroed(total(bezout::layout(degree)));
    require(bezout::quotient(simd, x, fraction, memory))?;

    // One more digit of the fraction than x and y have makes the rounding certain.
    let places = digits + 1;
    let start = BEZOUT_DIGIT_BITS * degree - DIGIT_BITS * places;
    let digit = |j| fraction.get(j).copied().unwrap_or(0);
    let fraction = Pair::from_fn(1, places, |j, _| {
        [field::<BEZOUT_DIGIT_BITS>(digit, start + DIGIT_BITS * j, DIGIT_BITS); 2]
    });
    let mut v_u = Pair::zero(1, places + digits);
    v_u.row_mut(places - 1)[0] = [1 << (DIGIT_BITS - 1); 2];
    v_u.add_product(simd, &fraction, &x_y_factor.unrolled(|same| same));
    v_u.carry(simd);
    let solution = times_q(simd, &v_u, places..places + digits);
    require(solution.fits(simd, DEPTHS[depth].small))?;
    Ok(solution)
}

/// q times the positive integers with these digits.
fn times_q<S: Simd>(simd: S, integers: &Pair, digits: core::ops::Range<usize>) -> Pair {
    let mut multiple = Pair::zero(1, digits.len() + 1);
    for (place, digit) in digits.enumerate() {
        multiple.row_mut(place)[0] = integers.row(digit)[0].map(|x| x.wrapping_mul(Q.into()));
    }
    multiple.carry(simd);
    multiple
}

/// `count` bits from bit `start` of a number with digits of `BITS` bits. They span at most three.
fn field<const BITS: usize>(digit: impl Fn(usize) -> i64, start: usize, count: usize) -> i64 {
    let (lowest, shift) = (start / BITS, start % BITS);
    let joined = digit(lowest) | digit(lowest + 1) << BITS | digit(lowest + 2) << (2 * BITS);
    joined >> shift & ((1 << count) - 1)
}

/// From the solution one depth below, F(x^2) g(-x) and G(x^2) f(-x), with at least `digits`.
pub(super) fn lift<S: Simd>(
    simd: S,
    below: &Pair,
    f_g: &Pair,
    depth: usize,
    digits: usize,
) -> Result<Pair, Dropped> {
    let product_digits = small_digits(depth + 1) + norm_digits(depth);
    let below = below.factor(small_digits(depth + 1), 0, 1);
    let [even, odd] = parts(f_g, depth);
    let factors = [even.unrolled(|[f, g]| [g, f]), odd.unrolled(|[f, g]| negated([g, f]))];
    let halves = factors.map(|factor| {
        let mut half = Pair::zero(below.len, product_digits);
        half.add_product(simd, &below, &factor);
        half
    });
    let mut lifted = Pair::zero(f_g.len, digits.max(product_digits + 1));
    for digit in 0..product_digits {
        let places = lifted.row_mut(digit).as_chunks_mut().0;
        for ((place, &even), &odd) in
            places.iter_mut().zip(halves[0].row(digit)).zip(halves[1].row(digit))
        {
            *place = [even, odd];
        }
    }
    lifted.carry(simd);
    require(lifted.is_under_primes(simd, DEPTHS[depth].large))?;
    Ok(lifted)
}
