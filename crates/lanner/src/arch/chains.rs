//! Coefficients for Horner's rule with a small argument, in the form that emulation takes.

/// Four polynomials of degree four, each with coefficients of one sign from 2^-6 to 1 in magnitude.
///
/// At an argument from 0 to 2^-5, every partial sum of Horner's rule then has a known sign and lies
/// between 2^-6 and 2. A 64-bit number with 63 bits after the point holds any such binary64 exactly.
#[cfg_attr(not(backend = "emulated"), allow(dead_code))]
pub(crate) struct Chains {
    /// For each polynomial, the magnitudes of its coefficients times 2^63, the highest first.
    pub(super) magnitudes: [[u64; 5]; 4],
    pub(super) is_negative: [bool; 4],
}

impl Chains {
    /// For constants: it panics unless the columns are such polynomials, the lowest coefficient first.
    pub const fn new(rows: &[[f64; 4]; 5]) -> Self {
        let mut chains = Self { magnitudes: [[0; 5]; 4], is_negative: [false; 4] };
        let mut i = 0;
        while i < 20 {
            let (row, chain) = (i / 4, i % 4);
            let (magnitude, is_negative) = (rows[row][chain].abs(), rows[row][chain] < 0.0);
            assert!(1.0 / 64.0 <= magnitude && magnitude <= 1.0);
            assert!(row == 0 || is_negative == chains.is_negative[chain]);
            chains.is_negative[chain] = is_negative;
            chains.magnitudes[chain][4 - row] = (magnitude * (1u64 << 63) as f64) as u64;
            i += 1;
        }
        chains
    }
}
