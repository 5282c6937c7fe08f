//! The AVX2 back end: each vector is a pair of registers.

use core::{arch::x86_64::*, num::Wrapping};

use bytemuck::cast;

use super::{
    Bits, Integer, Real, SearchTree, Short, Simd, Site, Vector,
    packing::PACK_LANES,
    secret::opaque,
    simd::{declassify_trials, first_64},
    unrolled,
    wide::Wide,
};

/// Proof that the processor has AVX2 and the bit-manipulation instructions.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        cpufeatures::new!(present, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
        present::get().then_some(Self(()))
    }
}

register! {
    F64(__m256d) of f64, splat _mm256_set1_pd;
    Add add _mm256_add_pd, Sub sub _mm256_sub_pd, Mul mul _mm256_mul_pd,
}
register! {
    U64(__m256i) of u64, splat _mm256_set1_epi64x;
    Add add _mm256_add_epi64, Sub sub _mm256_sub_epi64, Mul mul mullo_epi64,
    BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256,
}
register! {
    U32(__m256i) of u32, splat _mm256_set1_epi32;
    Add add _mm256_add_epi32, Sub sub _mm256_sub_epi32, Mul mul _mm256_mullo_epi32,
    BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256,
}
register! {
    I16(__m256i) of i16, splat _mm256_set1_epi16;
    Add add _mm256_add_epi16, Sub sub _mm256_sub_epi16, Mul mul _mm256_mullo_epi16,
    BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256,
}

x86_integer! {
    U64, shl _mm256_sll_epi64, shr _mm256_srl_epi64, and_not _mm256_andnot_si256,
    rotate |v, bits| v << bits | v >> (64 - bits),
    less_than |a, b| _mm256_cmpgt_epi64(b, a),
}
x86_integer! {
    U32, shl _mm256_sll_epi32, shr _mm256_srl_epi32, and_not _mm256_andnot_si256,
    rotate |v, bits| match bits % 8 { 0 => v.rotate_bytes(bits / 8), _ => v << bits | v >> (32 - bits) },
    less_than |a, b| _mm256_cmpgt_epi32(b, a),
}
x86_integer! {
    I16, shl _mm256_sll_epi16, shr _mm256_sra_epi16, and_not _mm256_andnot_si256,
    rotate |v, bits| v << bits | v.shr_unsigned(16 - bits),
    less_than |a, b| _mm256_cmpgt_epi16(b, a),
}

impl U32 {
    intrinsic! {
        fn rotate_bytes(self, count: usize) -> Self {
            // Were the pattern known, the compiler would shuffle both operands of a preceding xor.
            let pattern = _mm256_set1_epi32(opaque(0x0302_0100i32.rotate_left(8 * count as u32)));
            let starts = cast([[0u32, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c]; 2]);
            Self(_mm256_shuffle_epi8(self.0, _mm256_or_si256(starts, pattern)))
        }
    }
}

/// The low halves of 64-bit products, from three 32-bit ones.
#[inline(always)]
unsafe fn mullo_epi64(a: __m256i, b: __m256i) -> __m256i {
    // SAFETY: the caller has AVX2.
    unsafe {
        let cross = _mm256_add_epi64(
            _mm256_mul_epu32(_mm256_srli_epi64::<32>(a), b),
            _mm256_mul_epu32(a, _mm256_srli_epi64::<32>(b)),
        );
        _mm256_add_epi64(_mm256_mul_epu32(a, b), _mm256_slli_epi64::<32>(cross))
    }
}

impl Short for I16 {
    intrinsic! {
        fn mul_high(self, other: Self) -> Self { Self(_mm256_mulhi_epi16(self.0, other.0)) }
        fn mul_round(self, other: Self) -> Self { Self(_mm256_mulhrs_epi16(self.0, other.0)) }
        fn shr_unsigned(self, bits: usize) -> Self {
            Self(_mm256_srl_epi16(self.0, _mm_cvtsi32_si128(bits as i32)))
        }
        fn power_of_two(self) -> Self {
            // The low byte looks up k, the high byte k xor 8, in a table that is zero from 8 on.
            let table = cast([0x8040_2010_0804_0201u64, 0, 0x8040_2010_0804_0201, 0]);
            let both = _mm256_or_si256(self.0, _mm256_slli_epi16::<8>(self.0));
            Self(_mm256_shuffle_epi8(table, _mm256_xor_si256(both, _mm256_set1_epi16(0x800))))
        }
    }
}

pub(super) const ROUND_DOWN: i32 = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;
pub(super) const ROUND_NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;

impl Real for F64 {
    type Bits = U64;

    intrinsic! {
        fn floor(self) -> Self { Self(_mm256_round_pd::<ROUND_DOWN>(self.0)) }
        fn round(self) -> Self { Self(_mm256_round_pd::<ROUND_NEAREST>(self.0)) }
    }

    // MemorySanitizer would report the operand.
    #[cfg(not(memory_sanitizer))]
    intrinsic! { fn in_step(self) -> Self { Self(in_order(self.0)) } }
}

/// The same value. Empty assembly that is not marked pure keeps its place among others like it.
#[cfg(not(memory_sanitizer))]
#[inline]
#[target_feature(enable = "avx")]
unsafe fn in_order(mut value: __m256d) -> __m256d {
    // SAFETY: the template holds no instruction.
    unsafe {
        core::arch::asm!("/* {} */", inout(ymm_reg) value, options(nomem, nostack, preserves_flags))
    };
    value
}

/// [`Simd::exchange`] within one register, on runs of `bytes` bytes.
#[inline(always)]
unsafe fn exchange_bytes(a: __m256i, b: __m256i, bytes: usize) -> (__m256i, __m256i) {
    // SAFETY: the caller has AVX2.
    unsafe {
        match bytes {
            16 => {
                (_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b))
            }
            8 => (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)),
            4 => (
                _mm256_blend_epi32::<0xaa>(a, _mm256_slli_epi64::<32>(b)),
                _mm256_blend_epi32::<0xaa>(_mm256_srli_epi64::<32>(a), b),
            ),
            _ => (
                _mm256_blend_epi16::<0xaa>(a, _mm256_slli_epi32::<16>(b)),
                _mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<16>(a), b),
            ),
        }
    }
}

/// [`Simd::exchange`] on pairs of registers, on runs of `bytes` bytes.
#[inline(always)]
unsafe fn exchange_pairs<V: bytemuck::Pod>(a: V, b: V, bytes: usize) -> (V, V) {
    let ([a0, a1], [b0, b1]): ([__m256i; 2], [__m256i; 2]) = (cast(a), cast(b));
    if bytes == 32 {
        return (cast([a0, b0]), cast([a1, b1]));
    }
    // SAFETY: the caller has AVX2.
    let (low, high) = unsafe { (exchange_bytes(a0, b0, bytes), exchange_bytes(a1, b1, bytes)) };
    (cast([low.0, high.0]), cast([low.1, high.1]))
}

/// All ones where the first number is below the second. Both are as in [`SearchTree::halves`].
#[inline(always)]
fn is_below([low, high]: [U32; 2], [other_low, other_high]: [U32; 2]) -> U32 {
    // This back end's `less_than` is a true comparison, which needs no limit on the difference.
    (high + low.less_than(other_low)).less_than(other_high)
}

/// The entries at these nodes of one level of a tree, picked from registers and not from memory.
#[inline(always)]
unsafe fn look_up(table: &[u32; 32], level: usize, nodes: U32) -> U32 {
    let eights: [__m256i; 4] = cast(*table);
    // SAFETY: the caller has AVX2.
    unsafe {
        match level {
            0 => U32::splat(table[1]),
            1 | 2 => U32(_mm256_permutevar8x32_epi32(eights[0], nodes.0)),
            3 => U32(_mm256_permutevar8x32_epi32(eights[1], nodes.0)),
            _ => U32::splat(23).less_than(nodes).select(
                U32(_mm256_permutevar8x32_epi32(eights[3], nodes.0)),
                U32(_mm256_permutevar8x32_epi32(eights[2], nodes.0)),
            ),
        }
    }
}

type Shorts = Wide<I16, 2>;

impl Simd for Avx2 {
    type F64 = Wide<F64, 2>;
    type U64 = Wide<U64, 2>;
    type U32 = Wide<U32, 2>;
    type I16 = Shorts;
    type Register = F64;
    type Real = f64;
    type Serial = F64;
    type Several = Wide<Self::F64, 2>;
    type Trials = F64;
    type KeccakWord = Wrapping<u64>;
    type KeccakLanes = U64;
    type ChaChaLanes = Wide<U32, 2>;

    const WORKS_AHEAD: bool = true;

    #[inline(always)]
    fn run<K: Site, T>(self, body: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists, so `detect` found each of the features that it enables.
        unsafe { K::avx2(body) }
    }

    #[inline(always)]
    fn rank<const N: usize>(tree: &SearchTree, numbers: [Self::U64; N]) -> [Self::U64; N] {
        // SAFETY: the processor has AVX2, as in `intrinsic!`.
        unsafe {
            // A lookup in registers takes 32-bit lanes, so the search is on the numbers' halves.
            let (mut halves, mut nodes) = ([[U32::splat(0); 2]; N], [U32::splat(1); N]);
            for (halves, Wide([a, b])) in halves.iter_mut().zip(numbers) {
                let (low, high) = exchange_bytes(a.0, b.0, 4);
                *halves = [U32(low) ^ U32::splat(1 << 31), U32(high)];
            }
            unrolled!(level in [0, 1, 2, 3, 4] {
                if level < 4 || tree.depth == 5 {
                    for (node, &number) in nodes.iter_mut().zip(&halves) {
                        let entry = [look_up(&tree.halves[0], level, *node), look_up(&tree.halves[1], level, *node)];
                        *node = *node + *node - is_below(number, entry);
                    }
                }
            });
            let least = [U32::splat(tree.halves[0][0]), U32::splat(tree.halves[1][0])];
            let mut counts = numbers;
            for (i, counts) in counts.iter_mut().enumerate() {
                let count = nodes[i] - U32::splat(1 << tree.depth) - is_below(halves[i], least);
                let (a, b) = exchange_bytes(count.0, U32::splat(0).0, 4);
                *counts = Wide([U64(a), U64(b)]);
            }
            counts
        }
    }

    intrinsic! {
        fn transpose(rows: [Self::U64; 8]) -> [Self::U64; 8] {
            let mut rows = rows;
            unrolled!(span in [1, 2, 4] {
                unrolled!(pair in [0, 1, 2, 3] {
                    let i = pair / span * 2 * span + pair % span;
                    (rows[i], rows[i + span]) = exchange_pairs(rows[i], rows[i + span], 8 * span);
                });
            });
            rows
        }

        fn exchange(a: Shorts, b: Shorts, span: usize) -> (Shorts, Shorts) {
            exchange_pairs(a, b, 2 * span)
        }

        fn reverse(vector: Shorts) -> Shorts {
            let indices: [[u8; 2]; 16] =
                core::array::from_fn(|lane| [0, 1].map(|byte| 14 - 2 * (lane as u8 % 8) + byte));
            let mut reversed = Wide([vector.0[1], vector.0[0]]);
            for half in &mut reversed.0 {
                half.0 = _mm256_permute4x64_epi64::<0x4e>(_mm256_shuffle_epi8(half.0, cast(indices)));
            }
            reversed
        }

        fn gather_words(bytes: &[u8], stride: usize, offsets: [u8; 8]) -> Shorts {
            let mut spare = [0; 64];
            let bytes = first_64(bytes, &mut spare);
            let indices = cast([offsets.map(|at| [at + 1, at]); 2]);
            let group = |g: usize| bytemuck::pod_read_unaligned(&bytes[g * stride..][..16]);
            Wide([
                I16(_mm256_shuffle_epi8(_mm256_setr_m128i(group(0), group(1)), indices)),
                I16(_mm256_shuffle_epi8(_mm256_setr_m128i(group(2), group(3)), indices)),
            ])
        }

        fn compress(vector: Shorts, keep: Shorts, out: &mut [i16; 32]) -> usize {
            // Packing interleaves the halves of its operands.
            let [m0, m2, m1, m3] =
                _mm256_movemask_epi8(_mm256_packs_epi16(keep.0[0].0, keep.0[1].0)).to_le_bytes();
            let mut count = 0;
            for (group, mask) in cast::<_, [__m128i; 4]>(vector).into_iter().zip([m0, m1, m2, m3]) {
                let packed = _mm_shuffle_epi8(group, cast(PACK_LANES.0[usize::from(mask)]));
                out[count..][..8].copy_from_slice(&cast::<_, [i16; 8]>(packed));
                count += mask.count_ones() as usize;
            }
            count
        }

        fn square_pairs(vector: Shorts) -> Self::U32 {
            let [I16(low), I16(high)] = vector.0;
            Wide([U32(_mm256_madd_epi16(low, low)), U32(_mm256_madd_epi16(high, high))])
        }

        fn mul_low_halves(a: Self::U64, b: Self::U64) -> Self::U64 {
            let (Wide([a0, a1]), Wide([b0, b1])) = (a, b);
            Wide([U64(_mm256_mul_epi32(a0.0, b0.0)), U64(_mm256_mul_epi32(a1.0, b1.0))])
        }

        fn widen(integers: &[i16; 8]) -> Self::F64 {
            let [low, high]: [__m128i; 2] = cast(_mm256_cvtepi16_epi32(cast(*integers)));
            Wide([F64(_mm256_cvtepi32_pd(low)), F64(_mm256_cvtepi32_pd(high))])
        }

        fn narrow(integers: Self::U64) -> [i16; 8] {
            // With the upper bits cleared, the saturating packs only move lanes.
            let Wide([low, high]) = integers & Wide([U64(_mm256_set1_epi64x(0xffff)); 2]);
            let [even, odd]: [__m128i; 2] = cast(_mm256_packus_epi32(low.0, high.0));
            cast(_mm_shuffle_epi32::<0xd8>(_mm_packus_epi32(even, odd)))
        }

        fn sign_bits(vector: Self::F64) -> u8 {
            (_mm256_movemask_pd(vector.0[0].0) | _mm256_movemask_pd(vector.0[1].0) << 4) as u8
        }

        fn first_below(a: F64, b: F64, values: F64) -> (usize, f64) {
            let below = _mm256_cmp_pd::<_CMP_LT_OQ>(a.0, b.0);
            let index = (_mm256_movemask_pd(below) | 16).trailing_zeros() as usize;
            // Choose within each half, then between the halves.
            let firsts = _mm256_blendv_pd(_mm256_permute_pd::<0b0101>(values.0), values.0, below);
            let in_half = _mm256_or_pd(below, _mm256_permute_pd::<0b0101>(below));
            let [low, high]: [__m128d; 2] = cast(firsts);
            let first = _mm_blendv_pd(high, low, _mm256_castpd256_pd128(in_half));
            (declassify_trials(index), _mm_cvtsd_f64(first))
        }
    }
}
