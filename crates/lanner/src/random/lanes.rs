//! SHAKE256 of several inputs at once, one in each vector lane.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::{
    keccak::permute_lanes,
    shake::{RATE, RateBlock, Shake256, Sideline, Squeezer, padding},
};
use crate::arch::{Simd, Vector};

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

/// Each lane's output, enough for a hashed point.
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
        for (lane, ahead) in outputs[..lanes].iter_mut().enumerate() {
            for (bytes, word) in ahead[block].as_chunks_mut().0.iter_mut().zip(&*states) {
                *bytes = word.lanes()[lane].to_le_bytes();
            }
        }
    }
    let words: &[u64] = cast_slice(states);
    for (lane, ahead) in outputs[..inputs.len()].iter().enumerate() {
        let state = core::array::from_fn(|word| words[word * lanes + lane]);
        consume(lane, &mut Squeezer { ahead: &ahead[..blocks], state }, &mut sidelines[lane]);
    }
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
