//! Lane-by-lane arithmetic. A scalar is a vector of one lane.
//!
//! No operation here branches on, or computes an address from, the value of a lane.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::Pod;

use super::{Chains, Complex};

/// A fixed number of lanes, laid out in memory as an array of them.
pub(crate) trait Vector: Pod {
    type Lane: Pod;
    const LANES: usize = size_of::<Self>() / size_of::<Self::Lane>();

    fn splat(lane: Self::Lane) -> Self;

    /// The vector whose lane i is `lane(i)`. The compiler finds the shuffle or load for that.
    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> Self::Lane) -> Self {
        let mut vector = [Self::zeroed()];
        for (i, slot) in bytemuck::cast_slice_mut(&mut vector).iter_mut().enumerate() {
            *slot = lane(i);
        }
        vector[0]
    }

    /// The vector whose ith part is `part(i)`.
    #[inline(always)]
    fn join<V: Vector>(mut part: impl FnMut(usize) -> V) -> Self {
        let mut vector = [Self::zeroed()];
        for (i, slot) in bytemuck::cast_slice_mut(&mut vector).iter_mut().enumerate() {
            *slot = part(i);
        }
        vector[0]
    }

    /// The inverse of [`Vector::join`].
    #[inline(always)]
    fn parts<V: Vector>(&self) -> &[V] {
        bytemuck::cast_slice(core::slice::from_ref(self))
    }

    /// The first `LANES` of `lanes`, which need no alignment.
    #[inline(always)]
    fn load(lanes: &[Self::Lane]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&lanes[..Self::LANES]))
    }

    #[inline(always)]
    fn store(self, lanes: &mut [Self::Lane]) {
        lanes[..Self::LANES].copy_from_slice(self.lanes());
    }

    #[inline(always)]
    fn lanes(&self) -> &[Self::Lane] {
        bytemuck::cast_slice(core::slice::from_ref(self))
    }
}

/// Bitwise operations.
pub(crate) trait Bits:
    Vector + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    fn rotate_left(self, bits: usize) -> Self;

    /// Whether any bit is set.
    #[inline(always)]
    fn any(self) -> bool {
        let mut words = [0u64; 8];
        bytemuck::bytes_of_mut(&mut words)[..size_of::<Self>()]
            .copy_from_slice(bytemuck::bytes_of(&self));
        words.iter().fold(0, |all, word| all | word) != 0
    }

    /// `yes` where `self` has a one bit, `no` elsewhere.
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        (self & yes) | no.and_not(self)
    }
}

/// Wrapping integer arithmetic. `>>` extends the sign of signed lanes only.
pub(crate) trait Integer:
    Bits
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// All ones where `self < other` as signed numbers, else zero. In lanes wider than 16 bits
    /// their difference must not overflow.
    fn less_than(self, other: Self) -> Self;
}

/// The extra operations of 16-bit lanes.
pub(crate) trait Short: Integer<Lane = i16> {
    /// `(self * other) >> 16`.
    fn mul_high(self, other: Self) -> Self;

    /// `(self * other + 2^14) >> 15`.
    fn mul_round(self, other: Self) -> Self;

    /// A right shift that brings in zeros.
    fn shr_unsigned(self, bits: usize) -> Self;

    /// `1 << self`, for lanes from 0 to 15.
    fn power_of_two(self) -> Self;
}

/// IEEE-754 binary64, rounded to nearest once for each operation.
///
/// There is no fused multiply-add, which some back ends lack, and no division or square root,
/// whose time may depend on their operands: `math` builds those.
pub(crate) trait Real:
    Vector<Lane = f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    type Bits: Integer<Lane = u64>;

    /// Whether temporaries fill the stack, so that a recursion should not keep them at every level.
    const IS_BULKY: bool = false;

    #[inline(always)]
    fn half(self) -> Self {
        self * Self::splat(0.5)
    }

    #[inline(always)]
    fn sum_and_difference(self, other: Self) -> [Self; 2] {
        [self + other, self - other]
    }

    /// The same value, with every register of it computed before any goes on. To save registers, the
    /// compiler would run their chains one after another, each waiting on itself.
    #[inline(always)]
    fn in_step(self) -> Self {
        self
    }

    /// The bits of `math::reciprocal`, if this type has a faster way to them.
    #[inline(always)]
    fn own_reciprocal(self) -> Option<Self> {
        None
    }

    /// The same for `math::square_root`.
    #[inline(always)]
    fn own_square_root(self) -> Option<Self> {
        None
    }

    /// The same for `math::unit_fraction`.
    #[inline(always)]
    fn own_unit_fraction(_bits: Self::Bits, _adds_half: bool) -> Option<Self> {
        None
    }

    /// The same for the product of `a` and `b`, or the conjugate of `b`.
    #[inline(always)]
    fn own_product(
        _a: Complex<Self>,
        _b: Complex<Self>,
        _conjugates_b: bool,
    ) -> Option<Complex<Self>> {
        None
    }

    /// The same for Horner's rule on each of four polynomials, at this argument.
    #[inline(always)]
    fn own_chains(self, _: &Chains) -> Option<[Self; 4]> {
        None
    }

    /// The greatest integer not above a value of magnitude below 2^51. A zero has either sign.
    #[inline(always)]
    fn floor(self) -> Self {
        let nearest = self.round();
        // Adding zero turns -0 into +0, so that the sign bit means "below".
        let rounded_up = (self - nearest + Self::splat(0.0)).sign_mask();
        nearest - Self::from_bits(rounded_up & Self::splat(1.0).to_bits())
    }

    /// The nearest integer, ties to even, of a value of magnitude below 2^51. A zero has either sign.
    #[inline(always)]
    fn round(self) -> Self {
        (self + Self::splat(ROUNDER)) - Self::splat(ROUNDER)
    }

    /// [`Real::round`] as a two's complement integer.
    #[inline(always)]
    fn round_to_integer(self) -> Self::Bits {
        (self + Self::splat(ROUNDER)).to_bits() - Self::splat(ROUNDER).to_bits()
    }

    /// A two's complement integer of magnitude below 2^51, exactly.
    #[inline(always)]
    fn from_integer(integer: Self::Bits) -> Self {
        Self::from_bits(integer + Self::splat(ROUNDER).to_bits()) - Self::splat(ROUNDER)
    }

    /// All ones where the sign bit is set, else zero.
    #[inline(always)]
    fn sign_mask(self) -> Self::Bits {
        self.to_bits().less_than(Self::Bits::splat(0))
    }

    #[inline(always)]
    fn to_bits(self) -> Self::Bits {
        bytemuck::cast(self)
    }

    #[inline(always)]
    fn from_bits(bits: Self::Bits) -> Self {
        bytemuck::cast(bits)
    }
}

/// 1.5 * 2^52. Near this value binary64 numbers are exactly the integers, and their encodings are
/// consecutive.
const ROUNDER: f64 = (3u64 << 51) as f64;
