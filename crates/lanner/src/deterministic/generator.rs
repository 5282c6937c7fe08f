//! The reference's ChaCha20 generator, and its rules for reading bytes.
//!
//! The specification leaves the generator open, but a deterministic signature depends on every byte.
//! A buffer holds eight blocks, interleaved word by word. Their counter goes into the last two words
//! of the input, by exclusive or.

use bytemuck::cast_slice;

use crate::{
    arch::{Simd, Vector, kernel, unrolled},
    random::chacha::{CONSTANTS, twenty_rounds},
};

/// Twelve words of the input block, and the first value of the counter.
pub(crate) type Seed = [u8; 56];

const BUFFER: usize = 512;

/// From this position on, a 64-bit read skips to the next buffer, though up to nine bytes remain.
const LAST_WORD: usize = 503;

/// Buffers are made several at a time, to fill every back end's lanes.
const BLOCKS: usize = 32;
const AHEAD: usize = BLOCKS / 8 * BUFFER;

/// Bytes that a vector may load past the end of a buffer.
const OVERRUN: usize = 96;

/// It lives on a stack that its owner scrubs.
pub(super) struct Generator {
    input: [u32; 16],
    counter: u64,
    /// Row 16 i + v has word v of the eight blocks of buffer i.
    rows: [[u32; 8]; (AHEAD + OVERRUN) / 32],
    /// The next byte. It reveals only how many were read.
    at: usize,
}

impl Generator {
    #[inline(always)]
    pub fn new(seed: &Seed) -> Self {
        let mut input = [0; 16];
        for (word, &bytes) in input.iter_mut().zip(CONSTANTS.iter().chain(seed.as_chunks().0)) {
            *word = u32::from_le_bytes(bytes);
        }
        let counter = u64::from_le_bytes(seed.as_chunks().0[6]);
        Self { input, counter, rows: [[0; 8]; _], at: AHEAD }
    }

    /// The bytes from where a 64-bit read would start, and how many of them are in that buffer.
    #[inline(always)]
    pub fn peek<S: Simd>(&mut self, simd: S) -> (&[u8], usize) {
        if self.at % BUFFER >= LAST_WORD {
            self.at = self.at.next_multiple_of(BUFFER);
        }
        self.make_ready(simd);
        (&cast_slice(&self.rows)[self.at..], BUFFER - self.at % BUFFER)
    }

    /// Passes over bytes of the buffer that [`Self::peek`] showed.
    #[inline(always)]
    pub fn skip(&mut self, bytes: usize) {
        self.at += bytes;
    }

    pub fn word<S: Simd>(&mut self, simd: S) -> u64 {
        let word = u64::from_le_bytes(self.peek(simd).0.as_chunks().0[0]);
        self.skip(8);
        word
    }

    pub fn byte<S: Simd>(&mut self, simd: S) -> u8 {
        self.make_ready(simd);
        self.skip(1);
        cast_slice(&self.rows)[self.at - 1]
    }

    #[inline(always)]
    fn make_ready<S: Simd>(&mut self, simd: S) {
        if self.at >= AHEAD {
            self.refill(simd);
        }
    }

    #[inline(never)]
    fn refill<S: Simd>(&mut self, simd: S) {
        kernel!(simd, {
            let mut last_words = [[self.input[14]; BLOCKS], [self.input[15]; BLOCKS]];
            let [low, high] = &mut last_words;
            for (block, (low, high)) in low.iter_mut().zip(high).enumerate() {
                let counter = self.counter.wrapping_add(block as u64);
                *low ^= counter as u32;
                *high ^= (counter >> 32) as u32;
            }
            for first in (0..BLOCKS).step_by(S::ChaChaLanes::LANES) {
                let mut x = [S::ChaChaLanes::splat(0); 16];
                unrolled!(word in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
                    x[word] = input_word(&self.input, &last_words, word, first);
                });
                twenty_rounds(&mut x);
                // Reading the input again keeps it out of the registers during the rounds.
                let (input, last_words) = core::hint::black_box((&self.input, &last_words));
                unrolled!(word in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
                    let sums = x[word] + input_word(input, last_words, word, first);
                    for (i, run) in sums.lanes().chunks(8).enumerate() {
                        let row = &mut self.rows[16 * (first / 8 + i) + word];
                        row[first % 8..][..run.len()].copy_from_slice(run);
                    }
                });
            }
            self.rows.as_flattened_mut().iter_mut().for_each(|word| *word = word.to_le());
            (self.counter, self.at) = (self.counter.wrapping_add(BLOCKS as u64), 0);
        })
    }
}

/// One word of the input of the blocks from `first` on.
#[inline(always)]
fn input_word<V: Vector<Lane = u32>>(
    input: &[u32; 16],
    last_words: &[[u32; BLOCKS]; 2],
    word: usize,
    first: usize,
) -> V {
    if word < 14 { V::splat(input[word]) } else { V::load(&last_words[word - 14][first..]) }
}
