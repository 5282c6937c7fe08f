//! The generator: ChaCha20 (RFC 8439), sixteen blocks at a time.
//!
//! Output is used as it lies in the lanes. Row w of a batch holds word w of its sixteen blocks;
//! lane i of the row is that word of block 2i, plus 2^32 times that word of block 2i + 1.

use bytemuck::{cast, cast_mut};

use crate::arch::{Aligned, Integer, Secret, Simd, Vector, kernel};

/// A generator's seed.
pub(crate) type Seed = [u8; 32];

/// Sixteen rows of eight uniform words.
pub(crate) type Batch = [Aligned<[u64; 8]>; 16];

/// A source of batches. Tests supply their own, to replay another signer's draws.
pub(crate) trait Entropy {
    fn next_batch<S: Simd>(&mut self, simd: S, batch: &mut Batch);
}

/// One ChaCha20 key stream. No operation draws more than a small part of its 2^32 blocks.
pub(crate) struct ChaCha {
    /// The input block, with the counter of the next batch's first block.
    input: Secret<[u32; 16]>,
}

impl ChaCha {
    /// The stream whose nonce is `stream` as a little-endian integer.
    pub fn new(seed: &Seed, stream: u32) -> Self {
        let mut input = Secret::<[u32; 16]>::zeroed();
        let bytes = b"expand 32-byte k".as_chunks().0.iter().chain(seed.as_chunks().0);
        for (word, &bytes) in input.iter_mut().zip(bytes) {
            *word = u32::from_le_bytes(bytes);
        }
        input[13] = stream;
        Self { input }
    }
}

#[inline(always)]
fn quarter_round<V: Integer>(x: &mut [V; 16], [a, b, c, d]: [usize; 4]) {
    x[a] = x[a] + x[b];
    x[d] = (x[d] ^ x[a]).rotate_left(16);
    x[c] = x[c] + x[d];
    x[b] = (x[b] ^ x[c]).rotate_left(12);
    x[a] = x[a] + x[b];
    x[d] = (x[d] ^ x[a]).rotate_left(8);
    x[c] = x[c] + x[d];
    x[b] = (x[b] ^ x[c]).rotate_left(7);
}

impl Entropy for ChaCha {
    fn next_batch<S: Simd>(&mut self, simd: S, batch: &mut Batch) {
        let input = &*self.input;
        kernel!(simd, {
            let lane_numbers = S::U32::load(&core::array::from_fn::<_, 16, _>(|lane| lane as u32));
            let mut x = [lane_numbers; 16];
            for (x, &word) in x.iter_mut().zip(input) {
                *x = S::U32::splat(word);
            }
            x[12] = x[12] + lane_numbers;
            for _ in 0..10 {
                quarter_round(&mut x, [0, 4, 8, 12]);
                quarter_round(&mut x, [1, 5, 9, 13]);
                quarter_round(&mut x, [2, 6, 10, 14]);
                quarter_round(&mut x, [3, 7, 11, 15]);
                quarter_round(&mut x, [0, 5, 10, 15]);
                quarter_round(&mut x, [1, 6, 11, 12]);
                quarter_round(&mut x, [2, 7, 8, 13]);
                quarter_round(&mut x, [3, 4, 9, 14]);
            }
            x[12] = x[12] + lane_numbers;
            let rows: &mut [S::U64; 16] = cast_mut(batch);
            for i in 0..16 {
                rows[i] = S::join_pairs(x[i] + S::U32::splat(input[i]));
            }
        });
        self.input[12] += 16;
    }
}

/// A key stream, read one row at a time.
pub(crate) struct Rows<'a> {
    stream: &'a mut ChaCha,
    batch: Secret<Batch>,
    used: usize,
}

impl<'a> Rows<'a> {
    pub fn new(stream: &'a mut ChaCha) -> Self {
        Self { stream, batch: Secret::zeroed(), used: 16 }
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> S::U64 {
        if self.used >= 16 {
            self.stream.next_batch(simd, &mut self.batch);
            self.used = 0;
        }
        self.used += 1;
        cast(self.batch[self.used - 1])
    }
}
