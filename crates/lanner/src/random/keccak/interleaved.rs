//! Keccak's words for a 32-bit processor: the even bits in one half and the odd bits in the other.
//!
//! A rotation of the word is then a rotation of each half, and a round can make one half of a row at
//! a time, in few registers.

use core::{
    hint::black_box,
    sync::atomic::{Ordering::SeqCst, compiler_fence},
};

use super::{ROTATIONS, ROUND_CONSTANTS, RateBlock};
use crate::arch::{pinned, unrolled};

/// A state, or one row of it, as the halves of each word in the order of memory.
type Halves<const WORDS: usize> = [[u32; 2]; WORDS];

/// Where the even bits (0) or the odd bits (1) of a word lie.
const fn place(parity: usize) -> usize {
    parity ^ cfg!(target_endian = "big") as usize
}

/// Swaps the bits that `mask` selects with those `distance` above them.
#[inline(always)]
const fn swap_bits(word: u32, mask: u32, distance: u32) -> u32 {
    let difference = (word ^ word >> distance) & mask;
    word ^ difference ^ difference << distance
}

/// The even bits of a word in the low half, and the odd bits in the high half.
#[inline(never)]
pub(super) const fn interleave(word: u64) -> u64 {
    #[inline(always)]
    const fn gather(half: u32) -> u32 {
        let half = swap_bits(swap_bits(half, 0x2222_2222, 1), 0x0c0c_0c0c, 2);
        swap_bits(swap_bits(half, 0x00f0_00f0, 4), 0x0000_ff00, 8)
    }
    cross(gather(word as u32), gather((word >> 32) as u32))
}

/// The inverse of [`interleave`].
fn deinterleave(word: u64) -> u64 {
    #[inline(always)]
    fn scatter(half: u32) -> u64 {
        let half = swap_bits(swap_bits(half, 0x0000_ff00, 8), 0x00f0_00f0, 4);
        swap_bits(swap_bits(half, 0x0c0c_0c0c, 2), 0x2222_2222, 1).into()
    }
    let word = cross(word as u32, (word >> 32) as u32);
    scatter(word as u32) | scatter((word >> 32) as u32) << 32
}

/// The word of two halves, with its two middle quarters swapped.
#[inline(always)]
const fn cross(low: u32, high: u32) -> u64 {
    (low & 0xffff | high << 16) as u64 | ((low >> 16 | high & 0xffff_0000) as u64) << 32
}

/// For the even or odd bits of a word after a rotation, the half that they come from and its rotation.
const fn source(parity: usize, rotation: usize) -> (usize, u32) {
    (place((parity + rotation) % 2), (rotation + 1 - parity) as u32 / 2)
}

/// [`super::round`].
#[inline(never)]
fn round(a: &Halves<25>, next: &mut Halves<25>, constant: &[u32; 2]) {
    // The fences keep the compiler from loading more words at once than the registers hold.
    let mut parities: Halves<5> = [[0; 2]; 5];
    let mut theta: Halves<5> = [[0; 2]; 5];
    unrolled!(x in [0, 1, 2, 3, 4] {
        unrolled!(half in [0, 1] {
            let column = a[x][half] ^ a[x + 5][half] ^ a[x + 10][half];
            parities[x][half] = pinned(column ^ a[x + 15][half] ^ a[x + 20][half]);
        });
        compiler_fence(SeqCst);
    });
    unrolled!(x in [0, 1, 2, 3, 4] {
        unrolled!(parity in [0, 1] {
            let (half, rotation) = source(parity, 1);
            theta[x][place(parity)] =
                parities[(x + 4) % 5][place(parity)] ^ parities[(x + 1) % 5][half].rotate_left(rotation);
        });
    });
    // Reading a word again is cheaper than keeping it, for which no register is left.
    let (a, theta) = (black_box(a), black_box(&theta));
    unrolled!(y in [0, 1, 2, 3, 4] {
        unrolled!(parity in [0, 1] {
            let mut row = [0; 5];
            unrolled!(x in [0, 1, 2, 3, 4] {
                // Step pi brings word (x + 3y, x) here.
                let column = (x + 3 * y) % 5;
                let (half, rotation) = source(parity, ROTATIONS[column + 5 * x]);
                row[x] = (a[column + 5 * x][half] ^ theta[column][half]).rotate_left(rotation);
            });
            unrolled!(x in [0, 1, 2, 3, 4] {
                let iota = if x + y == 0 { constant[place(parity)] } else { 0 };
                next[x + 5 * y][place(parity)] = row[x] ^ row[(x + 2) % 5] & !row[(x + 1) % 5] ^ iota;
            });
            compiler_fence(SeqCst);
        });
    });
}

static CONSTANTS: [u64; 24] = {
    let (mut constants, mut i) = (ROUND_CONSTANTS, 0);
    while i < 24 {
        constants[i] = interleave(constants[i]);
        i += 1;
    }
    constants
};

/// [`super::duplex`], on a state of interleaved words.
#[inline(never)]
pub(super) fn duplex(state: &mut [u64; 25], input: &[RateBlock], output: &mut [RateBlock]) {
    let mut other = [[0; 2]; 25];
    for turn in 0..input.len() + output.len() {
        if let Some(block) = input.get(turn) {
            for (word, &bytes) in state.iter_mut().zip(block.as_chunks().0) {
                *word ^= interleave(u64::from_le_bytes(bytes));
            }
        }
        for [first, second] in bytemuck::cast_ref::<_, [Halves<2>; 12]>(&CONSTANTS) {
            round(bytemuck::cast_ref(state), &mut other, first);
            round(&other, bytemuck::cast_mut(state), second);
        }
        if let Some(block) = output.get_mut(turn.wrapping_sub(input.len())) {
            for (bytes, &word) in block.as_chunks_mut().0.iter_mut().zip(&*state) {
                *bytes = deinterleave(word).to_le_bytes();
            }
        }
    }
}

#[cfg(all(test, feature = "std"))]
#[test]
fn interleaved_words_give_the_same_sponge() {
    fn compare<S: crate::arch::Simd>(simd: S) {
        let input: [RateBlock; 3] =
            core::array::from_fn(|i| core::array::from_fn(|j| (i + j * j) as u8));
        let mut plain: [u64; 25] =
            core::array::from_fn(|i| 0x9e37_79b9_7f4a_7c15u64.wrapping_pow(i as u32));
        let mut state = plain.map(interleave);
        let [mut expected, mut found] = [input; 2];
        super::duplex(simd, &mut plain, &input, &mut expected, &mut ());
        duplex(&mut state, &input, &mut found);
        assert_eq!((found, state.map(deinterleave)), (expected, plain));
    }
    crate::arch::on_every_backend!(|simd| compare(simd));
}
