//! The back ends with 128-bit registers, NEON and WebAssembly's simd128: each vector is four.
//!
//! The module of either instruction set exports the same names, and this file builds on those.

#[cfg_attr(backend = "neon", path = "neon.rs")]
#[cfg_attr(backend = "simd128", path = "simd128.rs")]
pub(super) mod isa;

use bytemuck::cast;
use isa::{F64, I16, U32, U64};

use super::{Bits, Simd, Vector, packing::PACK_LANES, simd::first_64, wide::Wide};

/// What differs between processors of one instruction set.
pub(crate) trait Processor: Copy + Send + Sync + 'static {
    /// See [`Simd::KeccakWord`].
    type KeccakWord: Bits<Lane = u64>;

    /// See [`Simd::run`].
    #[inline(always)]
    fn run<K: super::Site, T>(self, body: impl FnOnce() -> T) -> T {
        K::kernel(body)
    }

    /// See [`Simd::with_sha3`].
    #[cfg(backend = "neon")]
    fn with_sha3(self) -> Option<isa::Sha3> {
        None
    }
}

/// The back end of a [`Processor`].
#[derive(Clone, Copy)]
pub(crate) struct Quarters<P>(pub(super) P);

type Shorts = Wide<I16, 4>;

/// Implements the shifts, `Bits` and `Integer` for a register type.
macro_rules! integer {
    (
        $name:ident, |$a:ident, $b:ident, $bits:ident|
        shl $shl:expr, shr $shr:expr, rotate $rotate:expr, and_not $and_not:expr,
        less_than $less_than:expr $(,)?
    ) => {
        impl core::ops::Shl<usize> for $name {
            type Output = Self;
            intrinsic! { fn shl(self, $bits: usize) -> Self { let $a = self.0; Self($shl) } }
        }

        impl core::ops::Shr<usize> for $name {
            type Output = Self;
            intrinsic! { fn shr(self, $bits: usize) -> Self { let $a = self.0; Self($shr) } }
        }

        impl Bits for $name {
            intrinsic! {
                fn and_not(self, other: Self) -> Self { let ($a, $b) = (self.0, other.0); Self($and_not) }
            }

            #[inline(always)]
            fn rotate_left(self, $bits: usize) -> Self {
                let $a = self;
                $rotate
            }
        }

        impl Integer for $name {
            intrinsic! {
                fn less_than(self, other: Self) -> Self { let ($a, $b) = (self.0, other.0); Self($less_than) }
            }
        }
    };
}
use integer;

/// Turns the saturating rounded product of both instruction sets into `Short::mul_round`, which
/// wraps. It costs nothing when either factor is a constant.
#[inline(always)]
fn unsaturate(product: I16, a: I16, b: I16) -> I16 {
    use super::Integer;
    let lowest_but_one = I16::splat(-i16::MAX);
    product ^ (a.less_than(lowest_but_one) & b.less_than(lowest_but_one))
}

/// [`Simd::exchange`] on runs of `bytes` bytes.
#[inline(always)]
fn exchange_bytes(mut a: Shorts, mut b: Shorts, bytes: usize) -> (Shorts, Shorts) {
    let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (a.0, b.0);
    match bytes {
        32 => (a.0, b.0) = ([a0, a1, b0, b1], [a2, a3, b2, b3]),
        16 => (a.0, b.0) = ([a0, b0, a2, b2], [a1, b1, a3, b3]),
        _ => {
            for (a, b) in a.0.iter_mut().zip(&mut b.0) {
                (*a, *b) = a.exchange_bytes(*b, bytes);
            }
        }
    }
    (a, b)
}

impl<P: Processor> Simd for Quarters<P> {
    type F64 = Wide<F64, 4>;
    type U64 = Wide<U64, 4>;
    type U32 = Wide<U32, 4>;
    type I16 = Shorts;
    type Register = F64;
    type Real = f64;
    type Serial = F64;
    type Several = Self::F64;
    type Trials = Wide<F64, 2>;
    type KeccakWord = P::KeccakWord;
    type KeccakLanes = U64;
    type ChaChaLanes = Wide<U32, 2>;

    #[inline(always)]
    fn run<K: super::Site, T>(self, body: impl FnOnce() -> T) -> T {
        self.0.run::<K, T>(body)
    }

    #[cfg(backend = "neon")]
    #[inline(always)]
    fn with_sha3(self) -> Option<impl Simd> {
        self.0.with_sha3().map(Quarters)
    }

    #[inline(always)]
    fn transpose(rows: [Self::U64; 8]) -> [Self::U64; 8] {
        // Each pair of rows and pair of lanes is a square of two registers.
        let mut columns = rows;
        for i in 0..4 {
            for j in 0..4 {
                let [upper, lower]: [I16; 2] = cast([rows[2 * i].0[j], rows[2 * i + 1].0[j]]);
                let (left, right) = upper.exchange_bytes(lower, 8);
                (columns[2 * j].0[i], columns[2 * j + 1].0[i]) = (cast(left), cast(right));
            }
        }
        columns
    }

    #[inline(always)]
    fn exchange(a: Shorts, b: Shorts, span: usize) -> (Shorts, Shorts) {
        exchange_bytes(a, b, 2 * span)
    }

    #[inline(always)]
    fn reverse(Wide([a, b, c, d]): Shorts) -> Shorts {
        let backwards = cast([14u8, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1]);
        Wide([d, c, b, a].map(|part| part.swizzle(backwards)))
    }

    #[inline(always)]
    fn gather_words(bytes: &[u8], stride: usize, offsets: [u8; 8]) -> Shorts {
        let mut spare = [0; 64];
        let bytes = first_64(bytes, &mut spare);
        let indices = cast(offsets.map(|at| [at + 1, at]));
        Wide(core::array::from_fn(|group| {
            bytemuck::pod_read_unaligned::<I16>(&bytes[group * stride..][..16]).swizzle(indices)
        }))
    }

    #[inline(always)]
    fn compress(vector: Shorts, keep: Shorts, out: &mut [i16; 32]) -> usize {
        let (packings, mut count) = (&PACK_LANES.0, 0);
        for (part, keep) in vector.0.into_iter().zip(keep.0) {
            let mask = keep.mask_bits();
            part.swizzle(cast(packings[usize::from(mask)])).store(&mut out[count..]);
            count += mask.count_ones() as usize;
        }
        count
    }

    #[inline(always)]
    fn square_pairs(vector: Shorts) -> Self::U32 {
        Wide(vector.0.map(I16::square_pairs))
    }

    #[inline(always)]
    fn mul_low_halves(a: Self::U64, b: Self::U64) -> Self::U64 {
        Wide(core::array::from_fn(|i| a.0[i].mul_low_halves(b.0[i])))
    }
}
