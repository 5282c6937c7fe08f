//! Falcon's pairs (f, g): the draws and the test of lengths in NTRUGen (algorithm 5).
//!
//! The specification makes a coefficient as a sum of outputs of SamplerZ. Lanner reads it from a
//! table of the Gaussian that this sum stands for. Like the reference, it also gives f and g odd
//! sums, which the solver needs, and drops a pair that the key's encoding cannot hold.

use super::parameters::{LENGTH_BOUND, Parameters};
use crate::{
    arch::{Block, LOW_63, Real, SearchTree, Simd, Vector, declassify, kernel},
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

/// Draws eight coefficients from each row, and the last eight again until the sum is odd.
fn draw_odd<S: Simd>(simd: S, rows: &mut Rows, tails: &SearchTree, polynomial: &mut [i16]) {
    kernel!(simd, {
        let groups = polynomial.as_chunks_mut().0;
        for groups in groups.as_chunks_mut::<ROWS_AT_ONCE>().0 {
            *groups = coefficients::<S, _>(tails, rows.next_rows(simd));
        }
        let Some((last, others)) = groups.split_last_mut() else { return };
        let parity = |values: &[i16]| values.iter().fold(0, |all, value| all ^ value) & 1;
        let others = parity(others.as_flattened());
        // Each round is odd with probability 1/2, whatever the other coefficients are.
        while declassify(others ^ parity(last), "it tells only how many rounds there were") == 0 {
            [*last] = coefficients::<S, _>(tails, [rows.next(simd)]);
        }
    })
}

/// Several hide a search's latency. A microcontroller and WebAssembly keep the smaller code.
const ROWS_AT_ONCE: usize = if cfg!(any(microcontroller, backend = "simd128")) { 1 } else { 8 };

/// A word's top bit is the sign, and the magnitude is the number of entries above its other bits.
#[inline(always)]
fn coefficients<S: Simd, const N: usize>(tails: &SearchTree, rows: [S::U64; N]) -> [[i16; 8]; N] {
    let (mut uniforms, mut groups) = (rows, [[0; 8]; N]);
    for uniform in &mut uniforms {
        *uniform = *uniform & S::U64::splat(LOW_63);
    }
    for (i, magnitude) in S::rank(tails, uniforms).into_iter().enumerate() {
        // With a mask of all ones, (x ^ mask) - mask is -x.
        let negative = S::F64::from_bits(rows[i]).sign_mask();
        groups[i] = S::narrow((magnitude ^ negative) - negative);
    }
    groups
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
