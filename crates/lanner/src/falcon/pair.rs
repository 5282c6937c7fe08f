//! Falcon's pairs (f, g): the draws and the test of lengths in NTRUGen (algorithm 5).
//!
//! The specification makes a coefficient as a sum of outputs of SamplerZ. Lanner reads it from a
//! table of the Gaussian that this sum stands for. Like the reference, it also gives f and g odd
//! sums, which the solver needs, and drops a pair that the key's encoding cannot hold.

use super::parameters::{LENGTH_BOUND, Parameters};
use crate::{
    arch::{Block, Integer, LOW_63, Real, Simd, Vector, declassify, each_word, kernel},
    encoding::keys::small_limit,
    math::reciprocal,
    memory::{cut, fft_blocks},
    ntru::Pairs,
    random::chacha::Rows,
    ring::{
        Degree,
        fft::{self, slots},
        modular::{exceeds, squared_norm},
    },
};

impl Pairs for Parameters {
    fn degree(&self) -> Degree {
        self.rules.degree
    }

    fn draw<S: Simd>(&self, simd: S, rows: &mut Rows, f_g: &mut [i16], room: &mut [Block]) -> bool {
        const DROPPED: &str = "a pair that fails is dropped, and the next is independent of it";
        let (f, g) = f_g.split_at_mut(self.rules.n());
        draw_odd(simd, rows, self.tails, f);
        draw_odd(simd, rows, self.tails, g);
        let too_long = squared_norm(simd, f_g) > LENGTH_BOUND as u32;
        if declassify(too_long | exceeds(simd, f_g, small_limit(self.degree())), DROPPED) {
            return false;
        }
        declassify(self.is_second_vector_short(simd, f_g, room), DROPPED)
    }
}

/// The number of entries above the word's low 63 bits.
#[inline(always)]
fn magnitude<V: Integer<Lane = u64>>(word: V, tails: &[[u64; 16]]) -> V {
    let (uniform, mut size) = (word & V::splat(LOW_63), V::splat(0));
    for run in tails {
        for &tail in run {
            // A mask of all ones is -1, so subtracting it counts one entry.
            size = size - uniform.less_than(V::splat(tail));
        }
    }
    size
}

/// Draws eight coefficients from each row, and the last eight again until the sum is odd.
fn draw_odd<S: Simd>(simd: S, rows: &mut Rows, tails: &[[u64; 16]], polynomial: &mut [i16]) {
    kernel!(simd, {
        let groups = polynomial.as_chunks_mut().0;
        let (mut first, last) = (0, groups.len() - 1);
        // Each round is odd with probability 1/2, whatever the other coefficients are.
        loop {
            for group in &mut groups[first..] {
                let word = rows.next(simd);
                let size = each_word::<S>(
                    word,
                    #[inline(always)]
                    |word| magnitude(word, tails),
                );
                // The word's top bit is the sign. With a mask of all ones, (x ^ mask) - mask is -x.
                let negative = S::F64::from_bits(word).sign_mask();
                *group = S::narrow((size ^ negative) - negative);
            }
            let parity = groups.as_flattened().iter().fold(0, |all, value| all ^ value) & 1;
            if declassify(parity, "it tells only how many rounds there were") == 1 {
                break;
            }
            first = last;
        }
    })
}

impl Parameters {
    /// Whether the second Gram-Schmidt vector, (q f*, q g*) / (f f* + g g*), is short enough. Its
    /// squared length is q^2 times the mean over the slots of 1 / (|f|^2 + |g|^2).
    fn is_second_vector_short<S: Simd>(&self, simd: S, f_g: &[i16], room: &mut [Block]) -> bool {
        let (n, bound) = (self.rules.n(), self.reciprocal_sum_bound);
        let [f, g] = cut(room, [fft_blocks(n); 2]);
        fft::forward(simd, &f_g[..n], f);
        fft::forward(simd, &f_g[n..], g);
        kernel!(simd, {
            let mut sums = S::F64::splat(0.0);
            let (f, g) = (slots::<S>(f), slots::<S>(g));
            for first in (0..f.len()).step_by(S::Several::LANES / 8) {
                let norms = S::Several::join(
                    #[inline(always)]
                    |k| f[first + k].norm() + g[first + k].norm(),
                );
                for &part in reciprocal(norms).parts() {
                    sums = sums + part;
                }
            }
            let mut excess = S::Real::splat(-bound);
            for &sum in sums.lanes() {
                excess = excess + S::Real::splat(sum);
            }
            excess.sign_mask().lanes()[0] != 0
        })
    }
}
