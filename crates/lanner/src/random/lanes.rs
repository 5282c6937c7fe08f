//! SHAKE256 of several inputs at once, one in each vector lane.

use core::slice;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::{
    keccak::permute_lanes,
    shake::{RATE, RateBlock, Shake256, Sideline, Squeezer, padding},
};
use crate::arch::{Simd, Vector, kernel};

/// An input, as the concatenation of its parts.
pub(crate) type Input<'a> = [&'a [u8]; 3];

/// The most lanes of any back end.
pub(crate) const MAX_LANES: usize = 8;

/// With fewer lanes than this at work, one sponge at a time is as fast.
const WORTHWHILE_LANES: usize = 3;

/// The blocks that nearly always suffice for a hashed point of degree 1024.
const MAX_AHEAD: usize = 17;

/// How many inputs [`hash_each`] takes.
pub(crate) const fn lane_count<S: Simd>() -> usize {
    S::KeccakLanes::LANES
}

fn length(input: &Input) -> usize {
    input.iter().map(|part| part.len()).sum()
}

/// Block `index` of an input, with zeros past its end.
#[inline]
fn block_of<'a>(input: &Input<'a>, index: usize, spare: &'a mut RateBlock) -> &'a RateBlock {
    let (mut skip, mut filled) = (index * RATE, 0);
    *spare = [0; RATE];
    for part in input {
        let rest = part.get(skip..).unwrap_or_default();
        skip = skip.saturating_sub(part.len());
        if let (0, Some(block)) = (filled, rest.first_chunk()) {
            return block;
        }
        let taken = rest.len().min(RATE - filled);
        spare[filled..][..taken].copy_from_slice(&rest[..taken]);
        filled += taken;
    }
    spare
}

/// Each lane's output, enough for a hashed point. It is public.
pub(crate) type Outputs = [[RateBlock; MAX_AHEAD]; MAX_LANES];

/// Hashes up to [`lane_count`] inputs, and gives each one's index and output to `consume`, with
/// enough squeezed ahead for a hashed point of this degree, and with its own sideline.
pub(crate) fn hash_each<S: Simd, T: Sideline>(
    simd: S,
    inputs: &[Input],
    degree: usize,
    outputs: &mut Outputs,
    sidelines: &mut [T],
    consume: &mut dyn FnMut(usize, &mut Squeezer, &mut T),
) {
    let lanes = lane_count::<S>();
    if inputs.len() < WORTHWHILE_LANES.min(lanes.max(2)) {
        for (lane, input) in inputs.iter().enumerate() {
            consume(lane, &mut Shake256::of(simd, input).finish(), &mut sidelines[lane]);
        }
        return;
    }
    let states = &mut [S::KeccakLanes::zeroed(); 25];
    absorb_all(simd, inputs, states);
    let blocks = degree / 64 + 1;
    for block in 0..blocks {
        permute_lanes(simd, states, sidelines);
        read_out(simd, states, outputs, block);
    }
    let words: &[u64] = cast_slice(states);
    for (lane, ahead) in outputs[..inputs.len()].iter().enumerate() {
        let state = core::array::from_fn(|word| words[word * lanes + lane]);
        consume(lane, &mut Squeezer { ahead: &ahead[..blocks], state }, &mut sidelines[lane]);
    }
}

/// Copies each lane's rate to this block of its output.
fn read_out<S: Simd>(simd: S, states: &[S::KeccakLanes; 25], outputs: &mut Outputs, block: usize) {
    let lanes = lane_count::<S>();
    // A transposition turns 64 / lanes words of every lane. The rest go one by one.
    let transposed = if lanes >= 4 { 16 } else { 0 };
    kernel!(simd, {
        for start in (0..transposed).step_by(64 / lanes) {
            let mut rows = [S::U64::zeroed(); 8];
            for (i, row) in rows.iter_mut().enumerate() {
                for (j, part) in cast_slice_mut(slice::from_mut(row)).iter_mut().enumerate() {
                    *part = states[start + i + 8 * j];
                }
            }
            for (i, column) in S::transpose(rows).iter().enumerate() {
                let words =
                    &mut outputs[i % lanes][block].as_chunks_mut().0[start + i / lanes * 8..];
                for (bytes, word) in words[..8].iter_mut().zip(column.lanes()) {
                    *bytes = word.to_le_bytes();
                }
            }
        }
        for (lane, ahead) in outputs[..lanes].iter_mut().enumerate() {
            let words = ahead[block].as_chunks_mut().0[transposed..].iter_mut();
            for (bytes, word) in words.zip(&states[transposed..]) {
                *bytes = word.lanes()[lane].to_le_bytes();
            }
        }
    })
}

/// Absorbs and pads each input in its lane. The lanes end together, so shorter inputs start later,
/// and the few longest take their lead one at a time.
fn absorb_all<S: Simd>(simd: S, inputs: &[Input], states: &mut [S::KeccakLanes; 25]) {
    let lanes = lane_count::<S>();
    let mut whole_blocks = [0; MAX_LANES];
    for (blocks, input) in whole_blocks.iter_mut().zip(inputs) {
        *blocks = length(input) / RATE;
    }
    let mut sorted = whole_blocks;
    sorted.sort_unstable();
    let shared = sorted[MAX_LANES - WORTHWHILE_LANES.min(lanes)];

    for left in (0..=shared).rev() {
        let words: &mut [u64] = cast_slice_mut(states);
        for (lane, input) in inputs.iter().enumerate() {
            let Some(index) = whole_blocks[lane].checked_sub(left) else { continue };
            let mut spare = [0; RATE];
            // A lane starts from its lead, unless it has none and is still untouched.
            if left == whole_blocks[lane].min(shared) && (left, index) != (shared, 0) {
                let mut lead = Shake256::new();
                (0..index).for_each(|block| lead.absorb(simd, block_of(input, block, &mut spare)));
                for (word, value) in words.chunks_exact_mut(lanes).zip(lead.state) {
                    word[lane] = value;
                }
            }
            let block = block_of(input, index, &mut spare);
            for (word, &bytes) in words.chunks_exact_mut(lanes).zip(block.as_chunks().0) {
                word[lane] ^= u64::from_le_bytes(bytes);
            }
            if left == 0 {
                for (word, bits) in padding(length(input) % RATE) {
                    words[word * lanes + lane] ^= bits;
                }
            }
        }
        if left > 0 {
            permute_lanes(simd, states, &mut [(); 0]);
        }
    }
}
