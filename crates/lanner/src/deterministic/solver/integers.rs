//! Pairs of polynomials with large integer coefficients, in vector lanes.
//!
//! The solver always treats f and g, or F and G, alike, so it holds them side by side: lane 2i has
//! coefficient i of the first and lane 2i + 1 that of the second. Row j has digit j of every
//! coefficient. Only sizes and positions, which are public, steer the work.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{
    floats::Values,
    schedule::{Size, WORD_BITS},
};
use crate::arch::{Aligned, Bits, Integer, Real, SecretBuffer, Simd, Vector, kernel, unrolled};

/// The widest digit for which 256 products with a 31-bit quotient still sum to less than 2^63.
pub(super) const DIGIT_BITS: usize = 24;
const DIGIT_MASK: u64 = (1 << DIGIT_BITS) - 1;
const WORD_MASK: u64 = (1 << WORD_BITS) - 1;
const SIGN: u64 = 1 << 63;

/// Two polynomials modulo x^len + 1.
///
/// After [`Self::carry`], the digits are unsigned and spell each coefficient in two's complement.
/// Before it, and in a factor, they are signed numbers of any size.
pub(super) struct Pair {
    pub len: usize,
    digits: usize,
    /// The vectors in a row. Lanes past the last coefficient hold any values.
    columns: usize,
    /// Two more rows than `digits`, so that a word can always be read from three.
    rows: SecretBuffer<Aligned<[u64; 8]>>,
}

/// A factor p as the coefficients of -p and then of p, so that p times a power of x is a window.
pub(super) struct Unrolled(Pair);

impl Pair {
    pub fn zero(len: usize, digits: usize) -> Self {
        let columns = len.div_ceil(4);
        Self { len, digits, columns, rows: SecretBuffer::zeroed((digits + 2) * columns) }
    }

    /// The pair with `value(digit, coefficient)` in each place.
    #[inline(always)]
    pub fn from_fn(len: usize, digits: usize, value: impl Fn(usize, usize) -> [i64; 2]) -> Self {
        let mut pair = Self::zero(len, digits);
        for digit in 0..digits {
            for (i, place) in pair.row_mut(digit)[..len].iter_mut().enumerate() {
                *place = value(digit, i);
            }
        }
        pair
    }

    #[inline(always)]
    pub fn row(&self, digit: usize) -> &[[i64; 2]] {
        cast_slice(&self.rows[digit * self.columns..][..self.columns])
    }

    #[inline(always)]
    pub fn row_mut(&mut self, digit: usize) -> &mut [[i64; 2]] {
        cast_slice_mut(&mut self.rows[digit * self.columns..][..self.columns])
    }

    /// Coefficients `first`, `first + step` and so on as a factor, given that they fit `digits`.
    pub fn factor(&self, digits: usize, first: usize, step: usize) -> Self {
        let mut factor = Self::from_fn(self.len >> step.ilog2(), digits, |digit, i| {
            self.row(digit)[first + step * i]
        });
        for top in factor.row_mut(digits - 1).as_flattened_mut() {
            *top = *top << (64 - DIGIT_BITS) >> (64 - DIGIT_BITS);
        }
        factor
    }

    /// This factor with `change` applied to each of its places, ready to be multiplied.
    #[inline(always)]
    pub fn unrolled(&self, change: impl Fn([i64; 2]) -> [i64; 2]) -> Unrolled {
        let len = self.len;
        let mut unrolled = Self::zero(len + len.max(4), self.digits);
        for digit in 0..self.digits {
            let (wrapped, plain) = unrolled.row_mut(digit).split_at_mut(len);
            for ((wrapped, plain), &place) in wrapped.iter_mut().zip(plain).zip(self.row(digit)) {
                (*wrapped, *plain) = (negated(change(place)), change(place));
            }
        }
        Unrolled(unrolled)
    }

    /// Forgets all but the low `digits`, which the coefficients must fit.
    pub fn narrow(&mut self, digits: usize) {
        self.digits = self.digits.min(digits);
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.rows);
    }

    /// Adds a times b, first by first and second by second, and carries nothing.
    pub fn add_product<S: Simd>(&mut self, simd: S, a: &Self, b: &Unrolled) {
        match self.len {
            1 => kernel!(simd, { self.add_terms::<S, 1>(a, b) }),
            2 => kernel!(simd, { self.add_terms::<S, 2>(a, b) }),
            4 => kernel!(simd, { self.add_terms::<S, 4>(a, b) }),
            _ => kernel!(simd, { self.add_terms::<S, 8>(a, b) }),
        }
    }

    /// [`Self::add_product`], with `TERMS` of a's coefficients in registers at a time.
    #[inline(always)]
    fn add_terms<S: Simd, const TERMS: usize>(&mut self, a: &Self, Unrolled(b): &Unrolled) {
        let (len, columns) = (self.len, self.columns);
        let (sums, windows): (&mut [S::U64], &[u64]) =
            (cast_slice_mut(&mut self.rows), cast_slice(&b.rows));
        for a_digit in 0..a.digits {
            for (group, terms) in a.row(a_digit)[..len].as_chunks::<TERMS>().0.iter().enumerate() {
                let mut factors = [S::U64::splat(0); TERMS];
                for (factor, term) in factors.iter_mut().zip(terms) {
                    *factor = S::U64::from_fn(|lane| term[lane % 2] as u64);
                }
                // Where b times the group's highest power of x starts.
                let start = 2 * (len + 1 - TERMS * (group + 1));
                for column in 0..columns {
                    for b_digit in 0..b.digits {
                        let at = 8 * (b_digit * b.columns + column) + start;
                        let window = &windows[at..at + 2 * TERMS + 6];
                        let sum = &mut sums[(a_digit + b_digit) * columns + column];
                        let mut total = *sum;
                        unrolled!(term in [0, 1, 2, 3, 4, 5, 6, 7] {
                            if let Some(&factor) = factors.get(term) {
                                let shifted = S::U64::load(&window[2 * (TERMS - 1 - term)..]);
                                total = total + S::mul_low_halves(factor, shifted);
                            }
                        });
                        *sum = total;
                    }
                }
            }
        }
    }

    /// Brings every digit into its range.
    pub fn carry<S: Simd>(&mut self, simd: S) {
        kernel!(simd, {
            let rows: &mut [S::U64] = cast_slice_mut(&mut self.rows);
            for column in 0..self.columns {
                let mut carry = Carry::new();
                for digit in 0..self.digits {
                    let place = &mut rows[digit * self.columns + column];
                    *place = carry.digit_of(*place);
                }
            }
        })
    }

    /// Subtracts 2^`exponent` times a product that has not been carried, and carries.
    pub fn subtract<S: Simd>(&mut self, simd: S, product: &Self, exponent: usize) {
        let (lowest, up) = (exponent / DIGIT_BITS, exponent % DIGIT_BITS);
        let (columns, digits, down) = (self.columns, self.digits, DIGIT_BITS - up);
        kernel!(simd, {
            let rows: &mut [S::U64] = cast_slice_mut(&mut self.rows[lowest * columns..]);
            let terms: &[S::U64] = cast_slice(&product.rows);
            let (zero, sign) = (S::U64::splat(0), S::U64::splat(SIGN));
            for column in 0..columns {
                // The shift splits each term between two digits.
                let (mut carry, mut from_below) = (Carry::new(), zero);
                for digit in 0..digits - lowest {
                    let at = digit * columns + column;
                    let term = if at < terms.len() { terms[at] } else { zero };
                    let share = ((term << up) & S::U64::splat(DIGIT_MASK)) + from_below;
                    rows[at] = carry.digit_of(rows[at] - share);
                    from_below = ((term ^ sign) >> down) - (sign >> down);
                }
            }
        })
    }

    /// Word-sized fields from bit `start` of the coefficients in one column.
    #[inline(always)]
    fn word<S: Simd>(&self, column: usize, start: usize) -> S::U64 {
        let (digit, shift) = (start / DIGIT_BITS, start % DIGIT_BITS);
        let rows: &[S::U64] = cast_slice(&self.rows[digit * self.columns + column..]);
        let low = (rows[0] | rows[self.columns] << DIGIT_BITS) >> shift;
        (low | rows[2 * self.columns] << (2 * DIGIT_BITS - shift)) & S::U64::splat(WORD_MASK)
    }

    /// The coefficients of one column over 2^cut, as binary64. The reference adds the magnitude's
    /// words from the lowest up and rounds each time, which one conversion would not reproduce.
    #[inline(always)]
    fn estimate<S: Simd>(&self, column: usize, size: Size) -> S::F64 {
        let negative = self.word::<S>(column, size.bits() - 1) & S::U64::splat(1);
        let flip = (S::U64::splat(0) - negative) & S::U64::splat(WORD_MASK);
        let (mut sum, mut carry) = (S::F64::splat(0.0), negative);
        for word in 0..size.top_words() {
            let magnitude = (self.word::<S>(column, size.cut() + WORD_BITS * word) ^ flip) + carry;
            carry = magnitude >> WORD_BITS;
            let weight = S::F64::splat(power_of_two((WORD_BITS * word) as i32));
            sum = sum + S::F64::from_integer(magnitude & S::U64::splat(WORD_MASK)) * weight;
        }
        S::F64::from_bits(sum.to_bits() | negative << 63)
    }

    /// Writes estimates of both polynomials, which must fit `size`.
    pub fn top<S: Simd>(&self, simd: S, size: Size, [first, second]: &mut [Values; 2]) {
        kernel!(simd, {
            let places =
                first.padded().chunks_exact_mut(4).zip(second.padded().chunks_exact_mut(4));
            for (column, (first, second)) in places.take(self.columns).enumerate() {
                let estimate = self.estimate::<S>(column, size);
                for i in 0..4 {
                    (first[i], second[i]) = (estimate.lanes()[2 * i], estimate.lanes()[2 * i + 1]);
                }
            }
        })
    }

    /// Whether every coefficient is a two's complement number of that size. The answer is secret.
    pub fn fits<S: Simd>(&self, simd: S, size: Size) -> bool {
        let (lowest, shift) = ((size.bits() - 1) / DIGIT_BITS, (size.bits() - 1) % DIGIT_BITS);
        kernel!(simd, {
            let rows: &[S::U64] = cast_slice(&self.rows);
            let mut wrong = S::U64::splat(0);
            for column in 0..self.columns {
                let negative = rows[(self.digits - 1) * self.columns + column] >> (DIGIT_BITS - 1);
                let sign = (S::U64::splat(0) - negative) & S::U64::splat(DIGIT_MASK);
                wrong = wrong | (rows[lowest * self.columns + column] ^ sign) >> shift;
                for digit in lowest + 1..self.digits {
                    wrong = wrong | (rows[digit * self.columns + column] ^ sign);
                }
            }
            !self.any_in_use::<S>(wrong)
        })
    }

    /// Whether the reference can hold every coefficient as that many residues, which is a little
    /// less than [`Self::fits`] allows. The answer is secret.
    pub fn is_under_primes<S: Simd>(&self, simd: S, size: Size) -> bool {
        let limit = size.half_product_of_primes().to_bits();
        let too_large = kernel!(simd, {
            let mut too_large = S::U64::splat(0);
            for column in 0..self.columns {
                let magnitude =
                    self.estimate::<S>(column, size).to_bits().and_not(S::U64::splat(SIGN));
                too_large = too_large | S::U64::splat(limit).less_than(magnitude);
            }
            self.any_in_use::<S>(too_large)
        });
        self.fits(simd, size) & !too_large
    }

    #[inline(always)]
    fn any_in_use<S: Simd>(&self, lanes: S::U64) -> bool {
        let index = S::U64::load(&[0, 1, 2, 3, 4, 5, 6, 7]);
        (lanes & index.less_than(S::U64::splat(2 * self.len as u64))).any()
    }
}

/// A signed carry, plus 2^39 so that an unsigned shift serves.
struct Carry<V>(V);

impl<V: Integer<Lane = u64>> Carry<V> {
    const BIAS: u64 = SIGN >> DIGIT_BITS;

    #[inline(always)]
    fn new() -> Self {
        Self(V::splat(Self::BIAS))
    }

    /// Adds the carry to a signed value, and keeps all but the low digit as the next carry.
    #[inline(always)]
    fn digit_of(&mut self, value: V) -> V {
        let sum = value + V::splat(SIGN - Self::BIAS) + self.0;
        self.0 = sum >> DIGIT_BITS;
        sum & V::splat(DIGIT_MASK)
    }
}

#[inline(always)]
pub(super) fn negated(place: [i64; 2]) -> [i64; 2] {
    place.map(i64::wrapping_neg)
}

#[inline(always)]
pub(super) const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// The digits that hold this many bits, and at least one more.
pub(super) const fn digits_for(bits: usize) -> usize {
    bits / DIGIT_BITS + 1
}
