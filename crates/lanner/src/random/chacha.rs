//! The generator: ChaCha20 (RFC 8439), sixteen blocks at a time.
//!
//! Output is used as it lies in the lanes. Row w of a batch holds word w of its sixteen blocks;
//! lane i of the row is that word of block 2i, plus 2^32 times that word of block 2i + 1.

use bytemuck::cast;

use crate::arch::{Aligned, Integer, Secret, Simd, Vector, Wide, kernel, unrolled};

/// A generator's seed.
pub(crate) type Seed = [u8; 32];

/// Sixteen rows of eight uniform words.
pub(crate) type Batch = [Aligned<[u64; 8]>; 16];

/// A source of batches. Tests supply their own, to replay another signer's draws.
pub(crate) trait Entropy {
    fn next_batch<S: Simd>(&mut self, simd: S, batch: &mut Batch);

    /// The next two batches, which may be faster together.
    fn next_pair<S: Simd>(&mut self, simd: S, pair: &mut [Batch; 2]) {
        pair.iter_mut().for_each(|batch| self.next_batch(simd, batch));
    }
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

impl ChaCha {
    /// `N` batches side by side.
    fn next_batches<S: Simd, const N: usize>(&mut self, simd: S, batches: &mut [Batch; N]) {
        const BLOCK_NUMBERS: [u32; 32] = {
            let (mut numbers, mut block) = ([0; 32], 0);
            while block < 32 {
                numbers[block] = block as u32;
                block += 1;
            }
            numbers
        };
        let input = &*self.input;
        kernel!(simd, {
            let block_numbers = Wide::<S::U32, N>::load(&BLOCK_NUMBERS);
            let mut x = [block_numbers; 16];
            unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
                x[i] = Wide::splat(input[i]);
            });
            x[12] = x[12] + block_numbers;
            for _ in 0..10 {
                quarter_rounds(&mut x, [[0, 4, 8, 12], [1, 5, 9, 13]]);
                quarter_rounds(&mut x, [[2, 6, 10, 14], [3, 7, 11, 15]]);
                quarter_rounds(&mut x, [[0, 5, 10, 15], [1, 6, 11, 12]]);
                quarter_rounds(&mut x, [[2, 7, 8, 13], [3, 4, 9, 14]]);
            }
            x[12] = x[12] + block_numbers;
            // Reading the input again keeps it out of the registers during the rounds.
            let input = core::hint::black_box(input);
            unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
                let words = x[i] + Wide::splat(input[i]);
                for (batch, &words) in batches.iter_mut().zip(&words.0) {
                    batch[i] = cast(S::join_pairs(words));
                }
            });
        });
        self.input[12] += 16 * N as u32;
    }
}

impl Entropy for ChaCha {
    fn next_batch<S: Simd>(&mut self, simd: S, batch: &mut Batch) {
        self.next_batches(simd, core::array::from_mut(batch));
    }

    fn next_pair<S: Simd>(&mut self, simd: S, pair: &mut [Batch; 2]) {
        if S::HAS_SPARE_REGISTERS {
            self.next_batches(simd, pair);
        } else {
            pair.iter_mut().for_each(|batch| self.next_batch(simd, batch));
        }
    }
}

/// A key stream, read one row at a time. Dropping it skips the rest of a pair of batches.
pub(crate) struct Rows<'a> {
    stream: &'a mut ChaCha,
    pair: Secret<[Batch; 2]>,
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

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> S::U64 {
        if self.used >= 32 {
            self.stream.next_pair(simd, &mut self.pair);
            self.used = 0;
        }
        self.used += 1;
        cast(self.pair.as_flattened()[self.used - 1])
    }
}
