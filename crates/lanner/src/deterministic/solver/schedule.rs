//! The reference's fixed sizes, which decide what its solver gives up on.

use super::integers::{DIGIT_BITS, power_of_two};

/// The reference counts sizes in words of 31 bits, or in primes just below 2^31.
pub(super) const WORD_BITS: usize = 31;

/// The bits of the quotient that each pass of a reduction aims to remove.
pub(super) const STEP: usize = 25;

/// A number of words.
#[derive(Clone, Copy)]
pub(super) struct Size(pub usize);

impl Size {
    pub const fn bits(self) -> usize {
        WORD_BITS * self.0
    }

    /// The words that a floating-point estimate reads.
    pub fn top_words(self) -> usize {
        self.0.min(10)
    }

    /// The bits below those.
    pub fn cut(self) -> usize {
        self.bits() - WORD_BITS * self.top_words()
    }

    /// Half the product of this many primes, over 2^cut. It is exact for one prime, and otherwise
    /// within a relative 2^-44.
    pub fn half_product_of_primes(self) -> f64 {
        // The scaling is exact, and on the encoding needs no floating-point instruction.
        let exponent = (WORD_BITS * self.top_words() - 1) as u64;
        f64::from_bits(PRIME_PRODUCTS[self.0].to_bits() + (exponent << 52))
    }
}

/// Entry l is the product of the l largest primes below 2^31 that are 1 modulo 2048, over 2^(31 l).
static PRIME_PRODUCTS: [f64; 309] = {
    let (mut products, mut count, mut candidate) = ([1.0; _], 1, (1u64 << WORD_BITS) + 1);
    while count < products.len() {
        candidate -= 2048;
        // Fermat's test to base 3, which no composite in this range passes.
        let (mut power, mut bit) = (1, WORD_BITS);
        while bit > 0 {
            bit -= 1;
            power = power * power * (1 + 2 * ((candidate - 1) >> bit & 1)) % candidate;
        }
        if power == 1 {
            products[count] = products[count - 1] * candidate as f64 * power_of_two(-31);
            count += 1;
        }
    }
    products
};

/// The sizes at one depth of the tower, the same for every degree.
pub(super) struct Depth {
    /// For f and g, and for F and G once they are reduced.
    pub small: Size,
    /// For F and G as they are lifted.
    pub large: Size,
    /// The least and the most bits that the reference expects of f and g.
    pub low: usize,
    pub high: usize,
}

pub(super) static DEPTHS: [Depth; 11] = {
    const fn row(small: usize, large: usize, low: usize, high: usize) -> Depth {
        Depth { small: Size(small), large: Size(large), low, high }
    }
    [
        row(1, 1, 0, 0),
        row(1, 2, 0, 0),
        row(2, 5, 18, 30),
        row(2, 7, 44, 56),
        row(4, 12, 96, 108),
        row(7, 21, 190, 214),
        row(14, 40, 377, 425),
        row(27, 78, 764, 824),
        row(53, 157, 1529, 1625),
        row(106, 308, 3060, 3216),
        row(209, 0, 0, 0),
    ]
};

/// The digits that the small size holds.
pub(super) fn small_digits(depth: usize) -> usize {
    DEPTHS[depth].small.bits().div_ceil(DIGIT_BITS)
}

/// The digits that f and g need. A squared norm below 2^15 keeps their coefficients below 2^15 at
/// depth 1 and below 2^40 at depth 2, which is less than the small size allows.
pub(super) fn norm_digits(depth: usize) -> usize {
    if depth <= 2 { depth.max(1) } else { small_digits(depth) }
}

#[cfg(test)]
#[test]
fn the_primes_are_the_reference_s() {
    let prime = |l: usize| (PRIME_PRODUCTS[l] / PRIME_PRODUCTS[l - 1] * power_of_two(31)).round();
    assert_eq!([1, 2, 3, 308].map(prime), [2147473409.0, 2147389441.0, 2147387393.0, 2140653569.0]);
    assert_eq!(Size(1).half_product_of_primes(), 2147473409.0 / 2.0);
}
