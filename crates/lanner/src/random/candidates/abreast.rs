//! Up to eight streams of candidates, each tried in its own vector lane against its own centre.

use bytemuck::{cast, cast_ref, cast_slice_mut};

use super::{Candidates, ROLLING, Width, trial};
use crate::{
    arch::{Bits, Block, Integer, Real, Simd, Vector, declassify_trials, kernel, unrolled},
    random::{base_sampler::BaseSampler, chacha::ChaCha},
};

/// The candidates that every stream tries at once. About one in a hundred needs more.
const TRIALS: usize = 4;

/// The candidates that a stream's memory holds.
const HELD: usize = 8 * ROLLING;

/// The fields of eight [`Candidates`], laid out so that one pass reads them all.
pub(crate) struct EightStreams<'a> {
    base: &'static BaseSampler,
    /// One for each stream in use.
    generators: &'a mut [ChaCha],
    cursors: [u64; 8],
    /// In memory that its owner wipes.
    memory: &'a mut [[Block; ROLLING]; 8],
}

impl<'a> EightStreams<'a> {
    pub const BLOCKS: usize = 8 * ROLLING;

    pub fn new(
        base: &'static BaseSampler,
        generators: &'a mut [ChaCha],
        memory: &'a mut [Block],
    ) -> Self {
        Self { base, generators, cursors: [HELD as u64; 8], memory: &mut cast_slice_mut(memory)[0] }
    }

    /// [`Candidates::sampler_z`] of each stream in use. Other lanes mean nothing.
    #[inline(always)]
    pub fn sampler_z<S: Simd>(&mut self, simd: S, mu: S::F64, width: Width) -> S::F64 {
        // From one stream's next candidates in each vector to one candidate of each stream.
        let streams: &[[[f64; HELD]; 2]; 8] = cast_ref(self.memory);
        let mut windows = [S::U64::splat(0); 8];
        unrolled!(lane in [0, 1, 2, 3, 4, 5, 6, 7] {
            let (cursor, [z, budgets]) = ((self.cursors[lane] as usize).min(HELD - TRIALS), &streams[lane]);
            let window = |numbers: &[f64]| core::array::from_fn::<_, TRIALS, _>(|i| numbers[cursor + i]);
            windows[lane] = cast([window(z), window(budgets)]);
        });
        let [z, budgets]: [[S::F64; TRIALS]; 2] = cast(S::transpose(windows));

        // The last trial goes first, so that the earliest success is the one that stays.
        let (floor, mut integers, mut spent) = (mu.floor(), mu.to_bits(), S::U64::splat(0));
        for i in (0..TRIALS).rev() {
            let [integer, square, limit] = trial([mu, floor], [z[i], budgets[i]], width);
            let is_accepted = (square - limit).sign_mask();
            integers = is_accepted.select(integer.to_bits(), integers);
            spent = is_accepted.select(S::U64::splat(i as u64 + 1), spent);
        }
        // A stream with too few candidates left has tried spent ones, and that must count for nothing.
        // So must the trials of a lane with no stream, whose cursor stays at the end.
        let cursors = S::U64::load(&self.cursors);
        let spent =
            declassify_trials(spent & cursors.less_than(S::U64::splat((HELD - TRIALS + 1) as u64)));
        (cursors + spent).store(&mut self.cursors);

        let in_use = ((1u32 << self.generators.len()) - 1) as u8;
        let has_none = S::sign_bits(S::F64::from_bits(spent - S::U64::splat(1))) & in_use;
        let mut integers = [S::F64::from_bits(integers), mu];
        if has_none != 0 {
            self.one_by_one(simd, has_none, &mut integers, width);
        }
        integers[0]
    }

    /// Samples these lanes from the start, each on its own.
    #[cold]
    fn one_by_one<S: Simd>(
        &mut self,
        simd: S,
        mut lanes: u8,
        both: &mut [S::F64; 2],
        width: Width,
    ) {
        kernel!(simd, {
            let (integers, centres) = cast_slice_mut::<_, S::Real>(both).split_at_mut(8);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                // Clears the lowest set bit.
                lanes &= lanes - 1;
                let generator = &mut self.generators[lane];
                let mut stream = Candidates::resume(self.base, generator, &mut self.memory[lane]);
                stream.cursor = self.cursors[lane] as u32;
                integers[lane] = stream.sampler_z(simd, centres[lane], width);
                self.cursors[lane] = stream.cursor.into();
            }
        })
    }
}
