//! IEEE-754 sums and products on encodings, without a branch.
//!
//! Results are the standard's, with subnormals, signed zeros and infinities; a NaN's sign and
//! payload are unspecified. Shifts and products work on 32-bit halves, because on a 32-bit processor
//! the compiler's own 64-bit forms may branch.

use core::num::Wrapping;

use crate::arch::{Bits, Integer, Vector, secret::opaque};

pub(super) const SIGN: u64 = 1 << 63;
const INFINITY: u64 = f64::INFINITY.to_bits();
const QUIET: u64 = 1 << 51;

/// A 64-bit word. The arithmetic is generic over it so that `checks/proofs` can trace this code.
pub(super) trait Word: Integer<Lane = u64> {
    /// Exponents and counts, in two's complement.
    type Half: Integer<Lane = u32>;

    fn low(self) -> Self::Half;

    /// The word with zeros above this half.
    fn from_low(half: Self::Half) -> Self;

    /// All ones if `half` is negative, else zero.
    fn negative(half: Self::Half) -> Self;

    fn leading_zeros(half: Self::Half) -> Self::Half;

    /// `self << (count % 32)`.
    fn short_shift_left(self, count: Self::Half) -> Self;

    /// `self >> (count % 32)`.
    fn short_shift_right(self, count: Self::Half) -> Self;
}

impl Word for Wrapping<u64> {
    type Half = Wrapping<u32>;

    #[inline(always)]
    fn low(self) -> Self::Half {
        Wrapping(self.0 as u32)
    }

    #[inline(always)]
    fn from_low(half: Self::Half) -> Self {
        Self(half.0.into())
    }

    #[inline(always)]
    fn negative(half: Self::Half) -> Self {
        Self(i64::from(opaque(half.0 as i32 >> 31)) as u64)
    }

    #[inline(always)]
    fn leading_zeros(half: Self::Half) -> Self::Half {
        Wrapping(half.0.leading_zeros())
    }

    #[inline(always)]
    fn short_shift_left(self, count: Self::Half) -> Self {
        Self(self.0 << (count.0 & 31))
    }

    #[inline(always)]
    fn short_shift_right(self, count: Self::Half) -> Self {
        Self(self.0 >> (count.0 & 31))
    }
}

#[inline(always)]
fn half<W: Word>(value: u32) -> W::Half {
    W::Half::splat(value)
}

/// All ones if the top bit is set, else zero.
#[inline(always)]
pub(super) fn sign_mask<W: Word>(value: W) -> W {
    W::negative((value >> 32).low())
}

/// All ones if `a < b`, for numbers less than 2^63 apart.
#[inline(always)]
fn below<W: Word>(a: W, b: W) -> W {
    sign_mask(a - b)
}

#[inline(always)]
fn select<W: Word>(mask: W, yes: W, no: W) -> W {
    no ^ (mask & (yes ^ no))
}

#[inline(always)]
fn minimum<W: Word>(a: W::Half, b: W::Half) -> W::Half {
    let excess = a - b;
    b + (excess & W::negative(excess).low())
}

/// `value << count`, for a count below 64.
#[inline(always)]
fn shift_left<W: Word>(value: W, count: W::Half) -> W {
    select(W::negative(count << 26), value << 32, value).short_shift_left(count)
}

/// `value >> count` for a value below 2^63, with the last bit set if any one bit was lost.
#[inline(always)]
fn shift_right_sticky<W: Word>(value: W, count: W::Half) -> W {
    let count = minimum::<W>(count, half::<W>(63));
    let kept = select(W::negative(count << 26), value >> 32, value).short_shift_right(count);
    kept | (below(shift_left(kept, count), value) & W::splat(1))
}

/// The leading zeros of a value from 1 to 2^63 - 1; for zero, 63.
#[inline(always)]
fn leading_zeros<W: Word>(value: W) -> W::Half {
    let is_small = below(value, W::splat(1 << 32));
    let word = select(is_small, value, value >> 32).low();
    W::leading_zeros(word | half::<W>(1)) | (is_small.low() & half::<W>(32))
}

/// The two magnitudes, the larger first, and a mask that tells whether that is `y`'s.
#[inline(always)]
fn by_magnitude<W: Word>(x: W, y: W) -> (W, W, W) {
    let (x, y) = (x & W::splat(!SIGN), y & W::splat(!SIGN));
    let swapped = below(x, y);
    (select(swapped, y, x), select(swapped, x, y), swapped)
}

/// A magnitude as (e, m), worth m 2^(e - 1075), with e at least 1.
#[inline(always)]
fn unpack<W: Word>(magnitude: W) -> (W::Half, W) {
    let field = (magnitude >> 52).low() - half::<W>(1);
    let steps = field.and_not(W::negative(field).low());
    (steps + half::<W>(1), magnitude - (W::from_low(steps) << 52))
}

/// The nearest magnitude to m 2^(e - 1085), ties to even. Bit 62 of m is set, unless e is 1.
#[inline(always)]
fn pack<W: Word>(e: W::Half, m: W) -> W {
    // The leading bit adds one to the exponent's field, and so does a carry out of the rounding.
    let rounded = (m + W::splat(0x1ff) + (m >> 10 & W::splat(1))) >> 10;
    let magnitude = (W::from_low(e - half::<W>(1)) << 52) + rounded;
    select(below(magnitude, W::splat(INFINITY)), magnitude, W::splat(INFINITY))
}

#[inline(never)]
pub(super) fn add<W: Word>(x: W, y: W) -> W {
    let (large, small, swapped) = by_magnitude(x, y);
    let ((e, m), (e_small, m_small)) = (unpack(large), unpack(small));
    let subtracts = sign_mask(x ^ y);
    let aligned = shift_right_sticky(m_small << 9, e - e_small);
    let sum = (m << 9) + ((aligned ^ subtracts) - subtracts);

    let shift = minimum::<W>(leading_zeros(sum) - half::<W>(1), e);
    let is_zero = below(sum, W::splat(1));
    let finite = pack(e - shift + half::<W>(1), shift_left(sum, shift)).and_not(is_zero);
    // Opposites cancel to +0, or to a NaN if they are infinite.
    let cancels = is_zero & subtracts;
    let sign = (select(swapped, y, x) & W::splat(SIGN)).and_not(cancels);
    sign | select(below(large, W::splat(INFINITY)), finite, large | (cancels & W::splat(QUIET)))
}

#[inline(always)]
pub(super) fn subtract<W: Word>(x: W, y: W) -> W {
    add(x, y ^ W::splat(SIGN))
}

#[inline(never)]
pub(super) fn multiply<W: Word>(x: W, y: W) -> W {
    let (large, small, _) = by_magnitude(x, y);
    let ((e_large, a), (e_small, b)) = (unpack(large), unpack(small));
    // If the larger is subnormal too, the product is zero however it is scaled.
    let shift = leading_zeros(b) - half::<W>(11);
    let b = shift_left(b, shift);

    let times = |a: W, b: W| W::from_low(a.low()) * W::from_low(b.low());
    let low = times(a, b);
    let middle = times(a, b >> 32) + times(a >> 32, b) + (low >> 32);
    let high = times(a >> 32, b >> 32) + (middle >> 32);
    let lost = W::from_low(low.low() | (middle.low() & half::<W>(0x7ff)));
    let m = high << 21 | W::from_low(middle.low() >> 11) | (below(W::splat(0), lost) & W::splat(1));

    let is_short = below(m, W::splat(1 << 62));
    let m = m + (m & is_short);
    let e = e_large + e_small - shift + is_short.low();
    // Below the normal range, the exponent stays at 1 and the mantissa gives way.
    let underflow = half::<W>(0) - minimum::<W>(e - half::<W>(1023), half::<W>(0));
    let finite = pack(e + underflow - half::<W>(1022), shift_right_sticky(m, underflow));
    let is_zero = below(small, W::splat(1));
    let special = large | (is_zero & W::splat(QUIET));
    (x ^ y) & W::splat(SIGN)
        | select(below(large, W::splat(INFINITY)), finite.and_not(is_zero), special)
}
