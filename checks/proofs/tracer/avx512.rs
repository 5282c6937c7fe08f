//! AVX-512's own table search, whose text `build.py` takes from the back end, over tracing
//! stand-ins for its instructions.

#![allow(non_camel_case_types, non_snake_case, unused_unsafe, reason = "Intel's names and rules")]

use core::array::from_fn;
use std::vec::Vec;

use bytemuck::cast;

use super::{
    graph::constant,
    vectors::{Lane, Traced},
};
use crate::arch::{Bits, Vector, Wide};

type U64 = Wide<Lane<u64>, 8>;
type __m512i = [Lane<u64>; 8];
/// All ones in each lane that is set.
type Mask = __m512i;

fn U64(lanes: __m512i) -> U64 {
    Wide(lanes)
}

fn _mm512_test_epi64_mask(a: __m512i, b: __m512i) -> Mask {
    from_fn(|i| Lane::apply("nonzero", &[(a[i] & b[i]).id()]))
}

fn _mm512_lzcnt_epi64(a: __m512i) -> __m512i {
    a.map(|lane| Lane::apply("leading_zeros", &[lane.id()]))
}

fn _mm512_mask_blend_epi64(mask: Mask, a: __m512i, b: __m512i) -> __m512i {
    U64(mask).select(U64(b), U64(a)).0
}

fn _mm512_mask_add_epi64(source: __m512i, mask: Mask, a: __m512i, b: __m512i) -> __m512i {
    U64(mask).select(U64(a) + U64(b), U64(source)).0
}

fn _mm512_permutex2var_epi64(a: __m512i, indices: __m512i, b: __m512i) -> __m512i {
    permute(indices, &cast::<_, [u64; 16]>([a, b]))
}

fn _mm512_maskz_permutex2var_epi8(mask: u64, a: __m512i, indices: __m512i, b: __m512i) -> __m512i {
    assert_eq!(mask, 0x0101_0101_0101_0101, "only the lowest byte of each word is modelled");
    permute(indices, &cast::<_, [u8; 128]>([a, b]).map(u64::from))
}

/// The low bits of each index pick an entry.
fn permute(indices: __m512i, entries: &[u64]) -> __m512i {
    indices.map(|index| {
        let index = (index & Lane::splat(entries.len() as u64 - 1)).id();
        let entries = entries.iter().map(|&entry| constant(64, &[entry]));
        Lane::apply("look_up", &[index].into_iter().chain(entries).collect::<Vec<_>>())
    })
}

include!(env!("AVX512_SEARCH"));
