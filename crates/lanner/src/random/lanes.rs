//! SHAKE256 of several inputs at once, one in each vector lane.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::{
    keccak::{absorb_lanes, permute_lanes},
    shake::{RATE, RateBlock, Shake256, Sideline, Squeezer, padding},
};
use crate::arch::{Simd, Vector};

/// An input, as the concatenation of its parts.
pub(crate) type Input<'a> = [&'a [u8]; 3];

/// The most lanes of any back end.
pub(crate) const MAX_LANES: usize = 8;

/// Fewer short inputs than this are hashed as fast one at a time.
const WORTHWHILE_LANES: usize = 3;

/// From this length on, an input repays the set-up of [`absorb_together`].
const LONG_INPUT: usize = 8 * RATE;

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
    let is_long = inputs.iter().any(|input| length(input) >= LONG_INPUT);
    if inputs.len() < if is_long { 2 } else { WORTHWHILE_LANES.min(lanes.max(2)) } {
        for (lane, input) in inputs.iter().enumerate() {
            consume(lane, &mut Shake256::of(simd, input).finish(), &mut sidelines[lane]);
        }
        return;
    }
    let states = &mut [S::KeccakLanes::zeroed(); 25];
    match is_long {
        true => absorb_long(simd, inputs, states),
        false => absorb_short(simd, inputs, states),
    }
    let blocks = degree / 64 + 1;
    permute_lanes(simd, states, blocks, outputs, sidelines);
    let mut hash = Squeezer { ahead: &[], state: [0; 25] };
    for (lane, ahead) in outputs[..inputs.len()].iter().enumerate() {
        hash.ahead = &ahead[..blocks];
        get_lane(cast_slice(states), lanes, lane, &mut hash.state);
        consume(lane, &mut hash, &mut sidelines[lane]);
    }
}

/// [`Shake256::digest`] of `count` inputs, at most [`MAX_LANES`].
pub(crate) fn digests<'a, S: Simd, const N: usize>(
    simd: S,
    count: usize,
    input: impl Fn(usize) -> Input<'a>,
    room: &mut Outputs,
) -> [[u8; N]; MAX_LANES] {
    let inputs: [_; MAX_LANES] =
        core::array::from_fn(|i| if i < count { input(i) } else { [&[][..]; 3] });
    let groups = inputs[..count].chunks(lane_count::<S>());
    for (inputs, room) in groups.zip(room.chunks_exact_mut(lane_count::<S>())) {
        let states = &mut [S::KeccakLanes::zeroed(); 25];
        absorb_short(simd, inputs, states);
        permute_lanes(simd, states, 1, room, &mut [(); 0]);
    }
    // Past `count`, the room holds what it held before, which may be secret.
    let mut digests = [[0; N]; MAX_LANES];
    for (digest, blocks) in digests[..count].iter_mut().zip(room) {
        digest.copy_from_slice(&blocks[0][..N]);
    }
    digests
}

/// Absorbs and pads each input in its lane. The lanes end together, so shorter inputs start later.
fn absorb_short<S: Simd>(simd: S, inputs: &[Input], states: &mut [S::KeccakLanes; 25]) {
    let lanes = lane_count::<S>();
    let mut whole_blocks = [0; MAX_LANES];
    for (blocks, input) in whole_blocks.iter_mut().zip(inputs) {
        *blocks = length(input) / RATE;
    }
    let most = whole_blocks.into_iter().fold(0, usize::max);

    for left in (0..=most).rev() {
        let words: &mut [u64] = cast_slice_mut(states);
        for (lane, input) in inputs.iter().enumerate() {
            let Some(index) = whole_blocks[lane].checked_sub(left) else { continue };
            // A lane that starts late has been permuted with the others.
            if index == 0 && left < most {
                set_lane(words, lanes, lane, &[0; 25]);
            }
            let mut spare = [0; RATE];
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
            permute_lanes::<S, MAX_AHEAD>(simd, states, 1, &mut [], &mut [(); 0]);
        }
    }
}

/// [`absorb_short`], for inputs of any lengths.
#[inline(never)]
fn absorb_long<S: Simd>(simd: S, inputs: &[Input], states: &mut [S::KeccakLanes; 25]) {
    let mut sponges: [_; MAX_LANES] = core::array::from_fn(|lane| {
        Shake256::of(simd, inputs.get(lane).map_or(&[], |input| &input[..2]))
    });
    absorb_together(simd, &mut sponges.iter_mut().zip(inputs.iter().map(|input| input[2])));
    for (lane, sponge) in sponges[..inputs.len()].iter().enumerate() {
        set_lane(cast_slice_mut(states), lane_count::<S>(), lane, &sponge.finish().state);
    }
}

#[inline(always)]
fn set_lane(words: &mut [u64], lanes: usize, lane: usize, state: &[u64; 25]) {
    for (word, &value) in words.chunks_exact_mut(lanes).zip(state) {
        word[lane] = value;
    }
}

#[inline(always)]
fn get_lane(words: &[u64], lanes: usize, lane: usize, state: &mut [u64; 25]) {
    for (word, value) in words.chunks_exact(lanes).zip(state) {
        *value = word[lane];
    }
}

/// A sponge, and the input that it has yet to absorb.
pub(crate) type Feed<'a> = (&'a mut Shake256, &'a [u8]);

/// Gives each sponge its input, as [`Shake256::absorb`] would. Any number may come, of any
/// lengths: when one lane's input ends, the next sponge takes its place.
pub(crate) fn absorb_together<S: Simd>(simd: S, feeds: &mut dyn Iterator<Item = Feed<'_>>) {
    let lanes = lane_count::<S>();
    if lanes == 1 {
        return feeds.for_each(|(sponge, input)| sponge.absorb(simd, input));
    }
    // An input that does not complete a block needs no permutation, and so no lane.
    let mut waiting = feeds.filter_map(|(sponge, input)| {
        let rest = sponge.top_up(input);
        sponge.full_block().is_some().then_some((sponge, rest))
    });
    let busy = &mut [const { None }; MAX_LANES][..lanes];
    loop {
        for place in busy.iter_mut().filter(|place| place.is_none()) {
            *place = waiting.next();
        }
        if busy.iter().flatten().count() < 2 {
            break;
        }
        advance(simd, busy);
    }
    for (sponge, rest) in busy.iter_mut().flatten() {
        sponge.flush(simd);
        sponge.absorb(simd, rest);
    }
}

/// Absorbs as many blocks as every busy lane has in one piece, and frees the lanes that run out.
fn advance<S: Simd>(simd: S, busy: &mut [Option<Feed>]) {
    /// The pending block comes first, if it is full.
    fn next_blocks<'a>((sponge, rest): &'a Feed) -> &'a [RateBlock] {
        sponge.full_block().unwrap_or(rest.as_chunks().0)
    }

    let (lanes, states) = (lane_count::<S>(), &mut [S::KeccakLanes::zeroed(); 25]);
    let shortest = busy.iter().flatten().map(next_blocks).min_by_key(|blocks| blocks.len());
    // An idle lane hashes another's blocks, and is ignored.
    let mut inputs = [shortest.unwrap_or_default(); MAX_LANES];
    let count = inputs[0].len();
    for (lane, feed) in busy.iter().enumerate() {
        let Some(feed) = feed else { continue };
        inputs[lane] = &next_blocks(feed)[..count];
        set_lane(cast_slice_mut(states), lanes, lane, &feed.0.state);
    }
    absorb_lanes(simd, states, &inputs);
    for (lane, place) in busy.iter_mut().enumerate() {
        let Some((sponge, rest)) = place else { continue };
        get_lane(cast_slice(states), lanes, lane, &mut sponge.state);
        match sponge.full_block() {
            Some(_) => sponge.clear_pending(),
            None => *rest = &rest[count * RATE..],
        }
        if rest.len() < RATE {
            sponge.top_up(rest);
            *place = None;
        }
    }
}
