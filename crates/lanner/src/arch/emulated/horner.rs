//! Horner's rule on [`Chains`], with every rounding of binary64 but in fixed point.
//!
//! Most of an emulated sum goes to ordering, unpacking and normalising its operands. Here signs and
//! sizes are known, so a step is a product, a shift that is the same for all steps, and two roundings.

use super::encoding::{FRACTION, exponent, mask_if_negative};
use crate::arch::Chains;

#[cfg(thumb_dsp)]
use super::thumb::horner_steps as steps;

#[cfg(not(thumb_dsp))]
mod portable {
    use crate::arch::emulated::encoding::select;

    #[inline(always)]
    fn times(a: u32, b: u32) -> u64 {
        u64::from(a) * u64::from(b)
    }

    /// The top 64 bits of a product, and a word that is nonzero if any other bit is.
    #[inline(always)]
    fn product(a: u64, b: u64) -> (u64, u32) {
        let ([a0, a1], [b0, b1]) = ([a as u32, (a >> 32) as u32], [b as u32, (b >> 32) as u32]);
        let (low, across) = (times(a0, b0), times(a1, b0));
        let middle = times(a0, b1).wrapping_add(low >> 32).wrapping_add((across as u32).into());
        let high = times(a1, b1).wrapping_add(middle >> 32).wrapping_add(across >> 32);
        (high, low as u32 | middle as u32)
    }

    /// Rounds a number of at least 2^56 to 53 bits, ties to even. `sticky` is nonzero if the true
    /// number is a little larger.
    #[inline(always)]
    fn round(value: u64, sticky: u32) -> u64 {
        let last_place = 0x800u32.wrapping_shr(((value >> 32) as u32).leading_zeros());
        let breaks_tie = value as u32 & last_place | sticky;
        let breaks_tie = (breaks_tie | breaks_tie.wrapping_neg()) >> 31;
        let dropped = last_place.wrapping_sub(1);
        value.wrapping_add((dropped >> 1).wrapping_add(breaks_tie).into()) & !u64::from(dropped)
    }

    /// Horner's four steps. Each product with `mantissa` loses its low 64 bits, one more word if the
    /// mask `is_far` is set, and then one more after a product with `factor`.
    #[inline(always)]
    pub(super) fn steps(coefficients: &[u64; 5], mantissa: u64, is_far: u64, factor: u32) -> u64 {
        coefficients[1..].iter().fold(coefficients[0], |sum, &coefficient| {
            let (term, sticky) = product(sum, mantissa);
            let term = round(term, sticky);
            let (near, lost) = (select(is_far, term >> 32, term), (term & is_far) as u32);
            let low = times(near as u32, factor);
            let shifted = times((near >> 32) as u32, factor).wrapping_add(low >> 32);
            round(coefficient.wrapping_add(shifted), lost | low as u32)
        })
    }
}
#[cfg(not(thumb_dsp))]
use portable::steps;

/// The four polynomials at x, which is from 0 to 2^-5.
#[inline(never)]
pub(super) fn evaluate(chains: &Chains, x: u64) -> [u64; 4] {
    let mantissa = (x & FRACTION | 1 << 52) << 11;
    // A product's top half goes right by this much. Past 63, as for zero, it no longer matters.
    let shift = 1022u64.wrapping_sub(exponent(x));
    let shift = ((shift | mask_if_negative(63u64.wrapping_sub(shift))) & 63) as u32;
    // That is one word if the shift passes 32, and a product with a power of two for the rest.
    let is_far = mask_if_negative(32u64.wrapping_sub(shift.into()));
    let factor = crate::arch::secret::opaque(1i32.rotate_right(shift)) as u32;

    core::array::from_fn(|chain| {
        let sum = steps(&chains.magnitudes[chain], mantissa, is_far, factor);
        let zeros = ((sum >> 32) as u32).leading_zeros() & 7;
        let top = u32::from(chains.is_negative[chain]) << 11 | (1022 - zeros);
        (u64::from(top) << 52).wrapping_add(sum >> (11 - zeros))
    })
}
