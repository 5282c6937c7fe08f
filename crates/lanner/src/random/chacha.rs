//! The generator: ChaCha20 (RFC 8439), in pairs of batches of sixteen blocks. It is not the generator
//! of Falcon's reference: the seed, the layout and the order of reading all differ.
//!
//! Output is used as it lies in the lanes. Row w of a batch holds word w of its sixteen blocks;
//! lane i of the row is that word of block 2i, plus 2^32 times that word of block 2i + 1.

use core::{num::Wrapping, ops::DerefMut, slice};

use bytemuck::{Zeroable, cast, cast_mut, cast_slice, cast_slice_mut};

use crate::arch::{Aligned, Integer, Real, Secret, Simd, Vector, Wide, kernel, unrolled};

/// The first four words of every input block.
pub(crate) const CONSTANTS: &[[u8; 4]] = b"expand 32-byte k".as_chunks().0;

/// A generator's seed.
pub(crate) type Seed = [u8; 32];

/// Sixteen rows of eight uniform words.
pub(crate) type Batch = [Aligned<[u64; 8]>; 16];

/// The low and the high halves of a row's words, after work on them as 32-bit lanes.
#[inline(always)]
pub(super) fn halves<S: Simd>(lanes: S::U32) -> Wide<S::U64, 2> {
    let words: S::U64 = cast(lanes);
    Wide([words & S::U64::splat(u32::MAX.into()), words >> 32])
}

/// A source of batches. Tests supply their own, to replay another signer's draws.
pub(crate) trait Entropy {
    fn next_pair<S: Simd>(&mut self, simd: S, pair: &mut [Batch; 2]);
}

impl<E: Entropy> Entropy for &mut E {
    fn next_pair<S: Simd>(&mut self, simd: S, pair: &mut [Batch; 2]) {
        E::next_pair(self, simd, pair);
    }
}

/// One ChaCha20 key stream. No operation draws more than a small part of its 2^32 blocks.
#[derive(Clone)]
pub(crate) struct ChaCha {
    /// The input block, with the counter of the next batch's first block.
    input: Secret<[u32; 16]>,
}

impl ChaCha {
    /// All zeros, for a place that will hold a stream.
    #[allow(dead_code, reason = "only tokens with no allocator need it")]
    pub const BLANK: Self = Self { input: Secret::blank([0; 16]) };

    /// The stream whose nonce is `stream` as a little-endian integer.
    pub fn new(seed: &Seed, stream: u32) -> Self {
        let mut input = Secret::<[u32; 16]>::zeroed();
        let bytes = CONSTANTS.iter().chain(seed.as_chunks().0);
        for (word, &bytes) in input.iter_mut().zip(bytes) {
            *word = u32::from_le_bytes(bytes);
        }
        input[13] = stream;
        Self { input }
    }

    /// Streams 0 and 1 of a seed, which are independent.
    pub fn two(seed: &Seed) -> [Self; 2] {
        [0, 1].map(|stream| Self::new(seed, stream))
    }
}

/// Two quarter rounds in step, which keeps more chains of operations in flight.
#[inline(always)]
fn quarter_rounds<V: Integer>(x: &mut [V; 16], both: [[usize; 4]; 2]) {
    unrolled!(step in [0, 1, 2, 3] {
        unrolled!(which in [0, 1] {
            let [a, b, c, d] = both[which];
            let [sum, addend, turned] = if step.is_multiple_of(2) { [a, b, d] } else { [c, d, b] };
            x[sum] = x[sum] + x[addend];
            x[turned] = (x[turned] ^ x[sum]).rotate_left([16, 12, 8, 7][step]);
        });
    });
}

/// The double rounds of ChaCha20.
pub(super) const DOUBLE_ROUNDS: usize = 10;

/// A column round and a diagonal round, of one block in each lane.
#[inline(always)]
fn double_round<V: Integer>(x: &mut [V; 16]) {
    quarter_rounds(x, [[0, 4, 8, 12], [1, 5, 9, 13]]);
    quarter_rounds(x, [[2, 6, 10, 14], [3, 7, 11, 15]]);
    quarter_rounds(x, [[0, 5, 10, 15], [1, 6, 11, 12]]);
    quarter_rounds(x, [[2, 7, 8, 13], [3, 4, 9, 14]]);
}

/// ChaCha20's permutation.
#[inline(always)]
pub(crate) fn twenty_rounds<V: Integer>(x: &mut [V; 16]) {
    for _ in 0..DOUBLE_ROUNDS {
        double_round(x);
    }
}

/// The block of a pair of batches that each 32-bit half of a row belongs to, in the order of memory.
const BLOCK_NUMBERS: [u32; 32] = {
    let (mut numbers, mut half) = ([0; 32], 0);
    while half < 32 {
        numbers[half] = half as u32 ^ cfg!(target_endian = "big") as u32;
        half += 1;
    }
    numbers
};

/// The key stream's blocks with these numbers past the input's counter, one in each lane.
#[inline(always)]
fn blocks<V: Integer<Lane = u32>>(input: &[u32; 16], numbers: V, mut output: impl FnMut(usize, V)) {
    let mut x = [numbers; 16];
    unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
        x[i] = V::splat(input[i]);
    });
    x[12] = x[12] + numbers;
    twenty_rounds(&mut x);
    x[12] = x[12] + numbers;
    // Reading the input again keeps it out of the registers during the rounds.
    let input = core::hint::black_box(input);
    unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
        output(i, x[i] + V::splat(input[i]));
    });
}

impl Entropy for ChaCha {
    fn next_pair<S: Simd>(&mut self, simd: S, pair: &mut [Batch; 2]) {
        let input = &*self.input;
        kernel!(simd, {
            let halves: &mut [[[u32; 16]; 16]; 2] = cast_mut(pair);
            for first in (0..32).step_by(S::ChaChaLanes::LANES) {
                let numbers = S::ChaChaLanes::load(&BLOCK_NUMBERS[first..]);
                blocks(
                    input,
                    numbers,
                    #[inline(always)]
                    |row, words| {
                        for (i, run) in words.lanes().chunks(16).enumerate() {
                            halves[first / 16 + i][row][first % 16..][..run.len()]
                                .copy_from_slice(run);
                        }
                    },
                );
            }
        });
        self.input[12] += 32;
    }
}

impl ChaCha {
    /// Half of [`Entropy::next_pair`], one block at a time.
    #[inline(never)]
    pub fn next_batch(&mut self, batch: &mut Batch) {
        let halves: &mut [[u32; 16]; 16] = cast_mut(batch);
        for (half, &number) in BLOCK_NUMBERS[..16].iter().enumerate() {
            blocks(
                &self.input,
                Wrapping(number),
                #[inline(always)]
                |row, word| halves[row][half] = word.0,
            );
        }
        self.input[12] += 16;
    }
}

/// A batch in steps: [`Self::begin`], [`DOUBLE_ROUNDS`] calls of [`Self::mix`], and [`Self::end`].
impl ChaCha {
    /// Writes the input blocks of the next batch.
    #[inline(always)]
    pub(super) fn begin<S: Simd>(&self, state: &mut Batch) {
        let state: &mut [S::U32; 16] = cast_mut(state);
        for (row, &word) in state.iter_mut().zip(&*self.input) {
            *row = S::U32::splat(word);
        }
        state[12] = state[12] + S::U32::load(&BLOCK_NUMBERS);
    }

    #[inline(always)]
    pub(super) fn mix<S: Simd>(state: &mut Batch) {
        let rows: &mut [S::U32; 16] = cast_mut(state);
        let mut x = *rows;
        double_round(&mut x);
        *rows = x;
    }

    /// Writes the batch, which is the state plus the input blocks, and moves on.
    #[inline(always)]
    pub(super) fn end<S: Simd>(&mut self, state: &Batch, batch: &mut Batch) {
        self.begin::<S>(batch);
        for (row, &mixed) in cast_slice_mut::<_, S::U32>(batch).iter_mut().zip(cast_slice(state)) {
            *row = *row + mixed;
        }
        self.input[12] += 16;
    }
}

/// A key stream, read one row at a time. Dropping it skips the rest of a pair of batches.
pub(crate) struct Rows<'a, P = Secret<[Batch; 2]>> {
    stream: &'a mut ChaCha,
    pair: P,
    used: usize,
}

impl<'a> Rows<'a> {
    pub fn new(stream: &'a mut ChaCha) -> Self {
        Self { stream, pair: Secret::zeroed(), used: 32 }
    }

    /// Gives these rows, at most 32, before those of the stream.
    #[cfg(all(test, feature = "std"))]
    pub fn after(first: &[[u64; 8]], stream: &'a mut ChaCha) -> Self {
        let mut rows = Self { used: 32 - first.len(), ..Self::new(stream) };
        bytemuck::cast_slice_mut(&mut *rows.pair)[rows.used..].copy_from_slice(first);
        rows
    }
}

impl<'a, P: DerefMut<Target = [Batch; 2]>> Rows<'a, P> {
    /// [`Rows::new`], with the batches in memory that its owner wipes.
    pub fn within(stream: &'a mut ChaCha, pair: P) -> Self {
        Self { stream, pair, used: 32 }
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> S::U64 {
        if self.used >= 32 {
            self.stream.next_pair(simd, &mut self.pair);
            self.used = 0;
        }
        self.used += 1;
        cast(self.pair.as_flattened()[self.used - 1])
    }

    /// The next `N` rows.
    #[inline(always)]
    pub fn next_rows<S: Simd, const N: usize>(&mut self, simd: S) -> [S::U64; N] {
        let mut rows = [Zeroable::zeroed(); N];
        if let Some(ready) = self.pair.as_flattened().get(self.used..self.used + N) {
            rows.copy_from_slice(cast_slice(ready));
            self.used += N;
        } else {
            rows.iter_mut().for_each(|row| *row = self.next(simd));
        }
        rows
    }

    /// `N` rows for the first part of each result, then `N` for the second, and so on.
    #[inline(always)]
    pub fn next_several<S: Simd, const N: usize>(
        &mut self,
        simd: S,
    ) -> [<S::Several as Real>::Bits; N] {
        let mut words = [Zeroable::zeroed(); N];
        for part in 0..S::Several::LANES / 8 {
            for word in &mut words {
                cast_slice_mut(slice::from_mut(word))[part] = self.next(simd);
            }
        }
        words
    }
}
