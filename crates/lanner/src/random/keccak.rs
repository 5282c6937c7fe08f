//! The Keccak-f\[1600\] permutation of FIPS 202, on one state in each lane.

use crate::arch::{Bits, Simd, kernel, unrolled};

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

#[inline(always)]
fn round<W: Bits<Lane = u64>>(a: &[W; 25], constant: u64) -> [W; 25] {
    let mut parities = [a[0]; 5];
    unrolled!(x in [0, 1, 2, 3, 4] {
        parities[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    });
    let mut theta = parities;
    unrolled!(x in [0, 1, 2, 3, 4] {
        theta[x] = parities[(x + 4) % 5] ^ parities[(x + 1) % 5].rotate_left(1);
    });
    let mut next = *a;
    unrolled!(y in [0, 1, 2, 3, 4] {
        let mut row = theta;
        unrolled!(x in [0, 1, 2, 3, 4] {
            // Step pi brings word (x + 3y, x) here.
            let column = (x + 3 * y) % 5;
            row[x] = a[column + 5 * x] ^ theta[column];
            if column + 5 * x != 0 {
                row[x] = row[x].rotate_left(ROTATIONS[column + 5 * x]);
            }
        });
        unrolled!(x in [0, 1, 2, 3, 4] {
            next[x + 5 * y] = row[x] ^ row[(x + 2) % 5].and_not(row[(x + 1) % 5]);
        });
    });
    next[0] = next[0] ^ W::splat(constant);
    next
}

#[inline(always)]
fn rounds<W: Bits<Lane = u64>>(mut state: [W; 25]) -> [W; 25] {
    // Two rounds a turn save moves between registers. Small processors keep the smaller code.
    if cfg!(target_pointer_width = "64") {
        for &[first, second] in ROUND_CONSTANTS.as_chunks().0 {
            state = round(&round(&state, first), second);
        }
    } else {
        for &constant in &ROUND_CONSTANTS {
            state = round(&state, constant);
        }
    }
    state
}

/// Permutes one state.
pub(super) fn permute<S: Simd>(simd: S, state: &mut [u64; 25]) {
    use crate::arch::Vector;
    #[cfg(backend = "neon")]
    if let Some(simd) = simd.with_sha3() {
        return permute(simd, state);
    }
    kernel!(simd, {
        let mut words = [S::KeccakWord::splat(0); 25];
        for (word, &value) in words.iter_mut().zip(&*state) {
            *word = S::KeccakWord::splat(value);
        }
        for (value, word) in state.iter_mut().zip(&rounds(words)) {
            *value = word.lanes()[0];
        }
    })
}

/// Permutes one state in each lane.
#[cfg(feature = "alloc")]
pub(super) fn permute_lanes<S: Simd>(simd: S, states: &mut [S::KeccakLanes; 25]) {
    #[cfg(backend = "neon")]
    if let Some(simd) = simd.with_sha3() {
        return permute_lanes(simd, bytemuck::cast_mut(states));
    }
    kernel!(simd, { *states = rounds(*states) })
}
