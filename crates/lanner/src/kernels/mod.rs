//! Checking the kernels of a microcontroller on that processor, where no unit test and no Valgrind
//! runs. For Lanner's own checks; no stable interface.

mod binary64;

use core::{hint::black_box, num::Wrapping};

use bytemuck::Zeroable;

use crate::{
    arch::{Aligned, Engine, dispatch, dot_product, plain_dot_product},
    falcon::BASE_SAMPLER,
    random::{chacha::ChaCha, shake::Shake256},
    ring::{
        RING_512,
        modular::{exceeds, squared_norm},
    },
};

/// A faster body that differs from its definition.
#[derive(Debug)]
pub struct Mismatch {
    /// Its place among the operations of binary64, or 100 for the dot product.
    pub operation: usize,
    /// The operands.
    pub x: u64,
    /// See `x`.
    pub y: u64,
}

/// Compares the bodies that are in assembly on some processor, on edge cases and on this many sets of
/// random operands.
///
/// # Errors
/// One that differs.
pub fn compare(rounds: usize) -> Result<(), Mismatch> {
    let (mut state, mut verdict) = (0u64, Ok(()));
    // SplitMix64.
    let random = &mut || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    };
    binary64::operands(rounds, random, &mut |x, y| {
        if let Some(operation) = binary64::mismatch(x, y) {
            verdict = Err(Mismatch { operation, x, y });
        }
    });
    for run in [core::array::from_fn(|_| random() as i16), [i16::MIN; 80], [i16::MAX; 80]] {
        for offset in 0..16 {
            let (a, b) = (&run[..64], &run[offset..][..64]);
            if dot_product(a, b) != plain_dot_product(a, b) {
                verdict = Err(Mismatch { operation: 100, x: 0, y: offset as u64 });
            }
        }
    }
    verdict
}

/// Runs each kernel that meets secrets once, on values made from two big-endian words. The
/// instructions that it executes must not depend on them.
pub fn run(secret: &[u8; 16]) {
    let Ok(engine) = Engine::active() else { unreachable!() };
    let (x, y) = (u128::from_be_bytes(*secret) >> 64, u128::from_be_bytes(*secret));
    binary64::run(x as u64, y as u64);
    black_box(black_box(&BASE_SAMPLER).step(Wrapping(x as u32)));
    dispatch!(engine, |simd| {
        let batch = &mut Zeroable::zeroed();
        ChaCha::new(&Shake256::digest(simd, &[secret]), 0).next_batch(batch);
        black_box(batch);

        let words: [i16; 8] = bytemuck::cast(*secret);
        let [Aligned(a), Aligned(b)] = &mut [0, 3].map(|shift| {
            Aligned(core::array::from_fn::<_, 512, _>(|i| words[(i >> shift) % 8] >> 2))
        });
        black_box((dot_product(a, b), squared_norm(simd, a), exceeds(simd, a, 127)));
        black_box(RING_512.multiply(simd, RING_512.forward(simd, a), RING_512.forward(simd, b)));
    });
}

#[cfg(test)]
#[test]
fn the_faster_bodies_match_their_definitions() {
    compare(20_000).unwrap();
}
