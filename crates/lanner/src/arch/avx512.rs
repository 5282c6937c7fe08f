//! The AVX-512 back end, for Ice Lake, Zen 4 and later.

#![cfg_attr(memory_sanitizer, allow(unused_imports))]

use core::arch::x86_64::*;

use bytemuck::cast;

use super::{Bits, Real, Short, Simd, Site, Vector, Wide, avx2, simd::declassify_trials, unrolled};

/// Proof that the processor has AVX-512 with VBMI2 and IFMA.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

impl Avx512 {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        cpufeatures::new!(
            present,
            "avx512f",
            "avx512bw",
            "avx512cd",
            "avx512dq",
            "avx512vl",
            "avx512vbmi",
            "avx512vbmi2",
            "avx512ifma",
            "fma"
        );
        (avx2::Avx2::detect().is_some() && present::get()).then_some(Self(()))
    }
}

register! {
    F64(__m512d) of f64, splat _mm512_set1_pd;
    Add add _mm512_add_pd, Sub sub _mm512_sub_pd, Mul mul _mm512_mul_pd,
}
register! {
    U64(__m512i) of u64, splat _mm512_set1_epi64;
    Add add _mm512_add_epi64, Sub sub _mm512_sub_epi64, Mul mul _mm512_mullo_epi64,
    BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512,
}
register! {
    U32(__m512i) of u32, splat _mm512_set1_epi32;
    Add add _mm512_add_epi32, Sub sub _mm512_sub_epi32, Mul mul _mm512_mullo_epi32,
    BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512,
}
register! {
    I16(__m512i) of i16, splat _mm512_set1_epi16;
    Add add _mm512_add_epi16, Sub sub _mm512_sub_epi16, Mul mul _mm512_mullo_epi16,
    BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512,
}
// 32 registers hold a whole Keccak state, and the narrowest have the most execution ports.
register! {
    U64x2(__m128i) of u64, splat _mm_set1_epi64x;
    BitAnd bitand _mm_and_si128, BitOr bitor _mm_or_si128, BitXor bitxor _mm_xor_si128,
}

x86_integer! {
    U64, shl _mm512_sll_epi64, shr _mm512_srl_epi64, and_not _mm512_andnot_si512,
    rotate |v, bits| v << bits | v >> (64 - bits),
    less_than |a, b| _mm512_movm_epi64(_mm512_cmplt_epi64_mask(a, b)),
}
x86_integer! {
    U32, shl _mm512_sll_epi32, shr _mm512_srl_epi32, and_not _mm512_andnot_si512,
    rotate |v, bits| v << bits | v >> (32 - bits),
    less_than |a, b| _mm512_movm_epi32(_mm512_cmplt_epi32_mask(a, b)),
}
x86_integer! {
    I16, shl _mm512_sll_epi16, shr _mm512_sra_epi16, and_not _mm512_andnot_si512,
    rotate |v, bits| v << bits | v.shr_unsigned(16 - bits),
    less_than |a, b| _mm512_movm_epi16(_mm512_cmplt_epi16_mask(a, b)),
}

impl Bits for U64x2 {
    intrinsic! {
        fn and_not(self, other: Self) -> Self { Self(_mm_andnot_si128(other.0, self.0)) }
        fn rotate_left(self, bits: usize) -> Self {
            Self(_mm_rolv_epi64(self.0, _mm_set1_epi64x(bits as i64)))
        }
    }
}

impl Short for I16 {
    intrinsic! {
        fn mul_high(self, other: Self) -> Self { Self(_mm512_mulhi_epi16(self.0, other.0)) }
        fn mul_round(self, other: Self) -> Self { Self(_mm512_mulhrs_epi16(self.0, other.0)) }
        fn shr_unsigned(self, bits: usize) -> Self {
            Self(_mm512_srl_epi16(self.0, _mm_cvtsi32_si128(bits as i32)))
        }
        fn power_of_two(self) -> Self { Self(_mm512_sllv_epi16(_mm512_set1_epi16(1), self.0)) }
    }
}

impl Real for F64 {
    type Bits = U64;

    #[cfg(not(memory_sanitizer))]
    intrinsic! {
        fn floor(self) -> Self { Self(_mm512_roundscale_pd::<{ avx2::ROUND_DOWN }>(self.0)) }
        fn round(self) -> Self { Self(_mm512_roundscale_pd::<{ avx2::ROUND_NEAREST }>(self.0)) }
        fn in_step(self) -> Self { Self(in_order(self.0)) }
        fn from_integer(integer: U64) -> Self { Self(_mm512_cvtepi64_pd(integer.0)) }
        fn own_unit_fraction(bits: U64, adds_half: bool) -> Option<Self> {
            let whole = Self(_mm512_cvtepu64_pd(bits.0));
            if adds_half { None } else { Some(whole * Self::splat(crate::math::TWO_TO_MINUS_64)) }
        }
    }
}

/// The same value. Empty assembly that is not marked pure keeps its place among others like it.
#[cfg(not(memory_sanitizer))]
#[inline]
#[target_feature(enable = "avx512f")]
unsafe fn in_order(mut value: __m512d) -> __m512d {
    // SAFETY: the template holds no instruction.
    unsafe {
        core::arch::asm!("/* {} */", inout(zmm_reg) value, options(nomem, nostack, preserves_flags))
    };
    value
}

/// [`Simd::exchange`] on runs of `bytes` bytes.
#[inline(always)]
unsafe fn exchange_bytes(a: __m512i, b: __m512i, bytes: usize) -> (__m512i, __m512i) {
    // SAFETY: the caller has AVX-512.
    unsafe {
        match bytes {
            32 => (_mm512_shuffle_i64x2::<0x44>(a, b), _mm512_shuffle_i64x2::<0xee>(a, b)),
            16 => (
                _mm512_permutex2var_epi64(a, _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13), b),
                _mm512_permutex2var_epi64(a, _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15), b),
            ),
            8 => (_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)),
            4 => (
                _mm512_mask_shuffle_epi32::<0xa0>(a, 0xaaaa, b),
                _mm512_mask_shuffle_epi32::<0xf5>(b, 0x5555, a),
            ),
            _ => (
                _mm512_shldi_epi32::<16>(b, _mm512_slli_epi32::<16>(a)),
                _mm512_shrdi_epi32::<16>(a, _mm512_srli_epi32::<16>(b)),
            ),
        }
    }
}

/// The entries at these places below 32, picked from registers and not from memory.
#[inline(always)]
#[cfg(not(memory_sanitizer))]
unsafe fn look_up(table: &[u64; 32], places: __m512i) -> U64 {
    let [a, b, c, d] = cast(*table);
    // SAFETY: the caller has AVX-512.
    unsafe {
        U64(_mm512_mask_blend_epi64(
            _mm512_test_epi64_mask(places, U64::splat(16).0),
            _mm512_permutex2var_epi64(a, places, b),
            _mm512_permutex2var_epi64(c, places, d),
        ))
    }
}

impl Simd for Avx512 {
    type F64 = F64;
    type U64 = U64;
    type U32 = U32;
    type I16 = I16;
    type Register = F64;
    type Real = f64;
    type Serial = F64;
    type Several = Wide<F64, 4>;
    type Trials = F64;
    type KeccakWord = U64x2;
    type KeccakLanes = U64;
    type ChaChaLanes = Wide<U32, 2>;

    const HAS_SPARE_REGISTERS: bool = true;
    const WORKS_AHEAD: bool = true;

    #[inline(always)]
    fn run<K: Site, T>(self, body: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists, so `detect` found each of the features that it enables.
        unsafe { K::avx512(body) }
    }

    #[inline(always)]
    fn gather_words(bytes: &[u8], stride: usize, offsets: [u8; 8]) -> I16 {
        // SAFETY: the processor has AVX-512, as in `intrinsic!`. The mask covers only bytes of the
        // slice, and a masked load neither reads nor faults on the others.
        unsafe {
            let bytes = match bytes.first_chunk::<64>() {
                Some(&all) => cast(all),
                None => _mm512_maskz_loadu_epi8((1 << bytes.len()) - 1, bytes.as_ptr().cast()),
            };
            let groups = I16(cast([[0i16; 8], [1; 8], [2; 8], [3; 8]]));
            let offsets = I16(_mm512_cvtepu8_epi16(cast([offsets; 4])));
            // The low byte of a lane comes from one place further on than its high byte.
            let at = groups * I16::splat(stride as i16) + offsets;
            I16(_mm512_permutexvar_epi8((at * I16::splat(0x101) + I16::splat(1)).0, bytes))
        }
    }

    #[cfg(not(memory_sanitizer))]
    #[inline(always)]
    fn rank<const N: usize>(tree: &super::SearchTree, numbers: [U64; N]) -> [U64; N] {
        let ([a, b, c, d], mut nodes) = (cast(tree.nodes), [U64::splat(1); N]);
        unrolled!(level in [0, 1, 2, 3, 4] {
            if level < 4 || tree.depth == 5 {
                for (node, number) in nodes.iter_mut().zip(numbers) {
                    // SAFETY: the processor has AVX-512, as in `intrinsic!`.
                    let entry = U64(unsafe {
                        match level {
                            0 => U64::splat(tree.nodes[1]).0,
                            4 => _mm512_permutex2var_epi64(c, node.0, d),
                            _ => _mm512_permutex2var_epi64(a, node.0, b),
                        }
                    });
                    *node = *node + *node + ((number - entry) >> 63);
                }
            }
        });
        for (node, number) in nodes.iter_mut().zip(numbers) {
            *node =
                *node - U64::splat(1 << tree.depth) + ((number - U64::splat(tree.nodes[0])) >> 63);
        }
        nodes
    }

    intrinsic! {
        fn transpose(rows: [U64; 8]) -> [U64; 8] {
            let mut rows = rows;
            unrolled!(span in [1, 2, 4] {
                unrolled!(pair in [0, 1, 2, 3] {
                    let i = pair / span * 2 * span + pair % span;
                    (rows[i].0, rows[i + span].0) =
                        exchange_bytes(rows[i].0, rows[i + span].0, 8 * span);
                });
            });
            rows
        }

        fn exchange(a: I16, b: I16, span: usize) -> (I16, I16) {
            let (a, b) = exchange_bytes(a.0, b.0, 2 * span);
            (I16(a), I16(b))
        }

        fn reverse(vector: I16) -> I16 {
            let indices: [i16; 32] = core::array::from_fn(|lane| 31 - lane as i16);
            I16(_mm512_permutexvar_epi16(cast(indices), vector.0))
        }

        fn mul_low_halves(a: U64, b: U64) -> U64 { U64(_mm512_mul_epi32(a.0, b.0)) }

        fn widen(integers: &[i16; 8]) -> F64 {
            F64(_mm512_cvtepi32_pd(_mm256_cvtepi16_epi32(cast(*integers))))
        }

        fn narrow(integers: U64) -> [i16; 8] { cast(_mm512_cvtepi64_epi16(integers.0)) }

        fn sign_bits(vector: F64) -> u8 { _mm512_movepi64_mask(cast(vector)) }
    }

    // MemorySanitizer reports any secret operand of these instructions, so it gets the definitions.
    #[cfg(not(memory_sanitizer))]
    intrinsic! {
        fn compress(vector: I16, keep: I16, out: &mut [i16; 32]) -> usize {
            let keep = _mm512_movepi16_mask(keep.0);
            *out = cast(_mm512_mask_compress_epi16(vector.0, keep, vector.0));
            keep.count_ones() as usize
        }

        fn square_pairs(vector: I16) -> U32 { U32(_mm512_madd_epi16(vector.0, vector.0)) }

        fn first_below(a: F64, b: F64, values: F64) -> (usize, f64) {
            let below = _mm512_cmp_pd_mask::<_CMP_LT_OQ>(a.0, b.0);
            let first = _mm512_mask_compress_pd(values.0, below, values.0);
            let index = (u32::from(below) | 256).trailing_zeros() as usize;
            (declassify_trials(index), _mm512_cvtsd_f64(first))
        }
    }

    #[cfg(not(memory_sanitizer))]
    intrinsic! {
        fn count_above(table: &super::Thresholds, high: U64, low: U64) -> U64 {
            let is_long = _mm512_test_epi64_mask(high.0, high.0);
            let zeros = _mm512_lzcnt_epi64(_mm512_mask_blend_epi64(is_long, low.0, high.0));
            let place = _mm512_mask_add_epi64(zeros, is_long, zeros, U64::splat(64).0);
            let [first, second] = cast(table.longer);
            let longer = _mm512_maskz_permutex2var_epi8(u64::MAX / 255, first, place, second);
            // Only the next entry can have the number's own length.
            let (entry_high, entry_low) = (look_up(&table.high, longer), look_up(&table.low, longer));
            U64(longer) + ((high - entry_high - ((low - entry_low) >> 63)) >> 63)
        }
    }
}
