//! The Keccak-f\[1600\] permutation of FIPS 202, on one state in each lane.

#[cfg(any(microcontroller, all(test, feature = "std")))]
mod interleaved;

use core::mem::take;

use crate::arch::{Bits, Simd, Vector, kernel, unrolled};

/// Bytes that SHAKE256 absorbs or squeezes for each permutation.
pub(crate) const RATE: usize = 136;

/// One permutation's worth of input or output.
pub(crate) type RateBlock = [u8; RATE];

/// The constants of step iota, from the standard's shift register.
const ROUND_CONSTANTS: [u64; 24] = {
    let (mut constants, mut register, mut t) = ([0; 24], 1u8, 0);
    while t < 24 * 7 {
        constants[t / 7] |= (register as u64 & 1) << ((1 << (t % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        t += 1;
    }
    constants
};

/// The rotation of step rho for word x + 5y.
const ROTATIONS: [usize; 25] = {
    let (mut rotations, mut x, mut y, mut t) = ([0; 25], 1, 0, 0);
    while t < 24 {
        rotations[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    rotations
};

/// A word of input as a state holds it.
#[inline(always)]
pub(super) fn state_word(word: u64) -> u64 {
    #[cfg(microcontroller)]
    let word = interleaved::interleave(word);
    word
}

#[cfg_attr(not(microcontroller), inline(always))]
#[cfg_attr(microcontroller, inline(never))]
fn round<S: Simd, W: Bits<Lane = u64>>(a: &[W; 25], constant: u64) -> [W; 25] {
    let mut parities = [a[0]; 5];
    unrolled!(x in [0, 1, 2, 3, 4] {
        parities[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    });
    let mut theta = parities;
    unrolled!(x in [0, 1, 2, 3, 4] {
        theta[x] = parities[(x + 4) % 5] ^ parities[(x + 1) % 5].rotate_left(1);
    });
    let mut rows = [theta; 5];
    unrolled!(y in [0, 1, 2, 3, 4] {
        unrolled!(x in [0, 1, 2, 3, 4] {
            // Step pi brings word (x + 3y, x) here.
            let column = (x + 3 * y) % 5;
            rows[y][x] = a[column + 5 * x] ^ theta[column];
            if column + 5 * x != 0 {
                rows[y][x] = rows[y][x].rotate_left(ROTATIONS[column + 5 * x]);
            }
        });
        if !S::HAS_SPARE_REGISTERS {
            rows[y] = chi(rows[y]);
        }
    });
    // Once theta is spent, the state and chi's temporaries fit 32 registers.
    if S::HAS_SPARE_REGISTERS {
        unrolled!(y in [0, 1, 2, 3, 4] { rows[y] = chi(rows[y]) });
    }
    rows[0][0] = rows[0][0] ^ W::splat(constant);
    bytemuck::cast(rows)
}

#[inline(always)]
fn chi<W: Bits>(row: [W; 5]) -> [W; 5] {
    let mut next = row;
    unrolled!(x in [0, 1, 2, 3, 4] {
        next[x] = row[x] ^ row[(x + 2) % 5].and_not(row[(x + 1) % 5]);
    });
    next
}

/// Scalar work that is done between rounds, where it costs almost nothing: the vector units are
/// full and the others idle.
pub(crate) trait Sideline: Default {
    /// Does about this many cycles' work. A state has room for about three in each round.
    fn advance(&mut self, cycles: usize);
}

impl Sideline for () {
    #[inline(always)]
    fn advance(&mut self, _: usize) {}
}

/// `on_the_side` runs after every round, and learns whether that was the second of a pair.
#[inline(always)]
fn rounds<S: Simd, W: Bits<Lane = u64>>(
    mut state: [W; 25],
    mut on_the_side: impl FnMut(bool),
) -> [W; 25] {
    // A scalar round leaves no unit idle.
    let is_vector = W::LANES > 1;
    // Two rounds a turn save moves between registers. Small processors keep the smaller code.
    if cfg!(target_pointer_width = "64") {
        for &[first, second] in ROUND_CONSTANTS.as_chunks().0 {
            state = round::<S, W>(&state, first);
            if is_vector {
                on_the_side(false);
            }
            state = round::<S, W>(&state, second);
            if is_vector {
                on_the_side(true);
            }
        }
    } else {
        for &constant in &ROUND_CONSTANTS {
            state = round::<S, W>(&state, constant);
        }
    }
    state
}

/// Permutes one state once for each block: after mixing in each of `input`, then before reading
/// out each of `output`. The state stays in registers throughout.
pub(super) fn duplex<S: Simd>(
    simd: S,
    state: &mut [u64; 25],
    input: &[RateBlock],
    output: &mut [RateBlock],
    sideline: &mut impl Sideline,
) {
    #[cfg(backend = "neon")]
    if let Some(simd) = simd.with_sha3() {
        return duplex(simd, state, input, output, sideline);
    }
    #[cfg(microcontroller)]
    if S::KeccakWord::LANES == 1 {
        return interleaved::duplex(state, input, output);
    }
    kernel!(simd, {
        let mut words = [S::KeccakWord::splat(0); 25];
        for (word, &value) in words.iter_mut().zip(&*state) {
            *word = S::KeccakWord::splat(value);
        }
        for turn in 0..input.len() + output.len() {
            if let Some(block) = input.get(turn) {
                for (word, &bytes) in words.iter_mut().zip(block.as_chunks().0) {
                    *word = *word ^ S::KeccakWord::splat(u64::from_le_bytes(bytes));
                }
            }
            words = rounds::<S, _>(
                words,
                #[inline(always)]
                |is_second| {
                    if is_second {
                        sideline.advance(7);
                    }
                },
            );
            if let Some(block) = output.get_mut(turn.wrapping_sub(input.len())) {
                for (bytes, word) in block.as_chunks_mut().0.iter_mut().zip(&words) {
                    *bytes = word.lanes()[0].to_le_bytes();
                }
            }
        }
        for (value, word) in state.iter_mut().zip(&words) {
            *value = word.lanes()[0];
        }
    })
}

/// Permutes one state in each lane `count` times. If there are outputs, each lane's takes a block
/// after each time. The lanes' sidelines take turns, for a whole permutation each.
pub(super) fn permute_lanes<S: Simd, const BLOCKS: usize>(
    simd: S,
    states: &mut [S::KeccakLanes; 25],
    count: usize,
    outputs: &mut [[RateBlock; BLOCKS]],
    sidelines: &mut [impl Sideline],
) {
    #[cfg(backend = "neon")]
    if let Some(simd) = simd.with_sha3() {
        return permute_lanes(simd, bytemuck::cast_mut(states), count, outputs, sidelines);
    }
    kernel!(simd, {
        let (lanes, mut words) = (S::KeccakLanes::LANES, *states);
        // Just enough for a sideline to get through a signature while its point is squeezed.
        let cycles = (27 * lanes).div_ceil(8);
        for turn in 0..count {
            // Out of its slice, a sideline stays in registers.
            let mut sideline = sidelines.get_mut(turn % lanes).map(take).unwrap_or_default();
            words = rounds::<S, _>(
                words,
                #[inline(always)]
                |_| sideline.advance(cycles),
            );
            if let Some(place) = sidelines.get_mut(turn % lanes) {
                *place = sideline;
            }
            if let Some(outputs) = outputs.get_mut(..lanes) {
                read_out::<S, BLOCKS>(&words, outputs, turn);
            }
        }
        *states = words;
    })
}

/// Makes the first 17 words of each lane this block of its output.
#[inline(always)]
fn read_out<S: Simd, const BLOCKS: usize>(
    words: &[S::KeccakLanes; 25],
    outputs: &mut [[RateBlock; BLOCKS]],
    block: usize,
) {
    unrolled!(start in [0, 8] {
        // With fewer than eight lanes, the copies that fill a row are never stored.
        let mut rows = [S::U64::splat(0); 8];
        unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] { rows[i] = S::U64::join(|_| words[start + i]) });
        for (output, lane) in outputs.iter_mut().zip(S::transpose(rows)) {
            let places = &mut output[block].as_chunks_mut().0[start..];
            for (bytes, word) in places.iter_mut().zip(lane.lanes()) {
                *bytes = word.to_le_bytes();
            }
        }
    });
    for (output, word) in outputs.iter_mut().zip(words[16].lanes()) {
        output[block].as_chunks_mut().0[16] = word.to_le_bytes();
    }
}

/// Mixes in and permutes for each block, with one state and its own blocks in each lane. All lanes
/// take as many blocks as the first. The states stay in registers throughout.
pub(super) fn absorb_lanes<S: Simd>(
    simd: S,
    states: &mut [S::KeccakLanes; 25],
    inputs: &[&[RateBlock]],
) {
    #[cfg(backend = "neon")]
    if let Some(simd) = simd.with_sha3() {
        return absorb_lanes(simd, bytemuck::cast_mut(states), inputs);
    }
    kernel!(simd, {
        let (mut words, inputs) = (*states, &inputs[..S::KeccakLanes::LANES]);
        for (turn, _) in inputs[0].iter().enumerate() {
            for (i, word) in words[..RATE / 8].iter_mut().enumerate() {
                *word = *word
                    ^ S::KeccakLanes::from_fn(
                        #[inline(always)]
                        |lane| u64::from_le_bytes(inputs[lane][turn].as_chunks().0[i]),
                    );
            }
            words = rounds::<S, _>(words, |_| ());
        }
        *states = words;
    })
}
