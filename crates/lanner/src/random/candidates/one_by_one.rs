//! The same stream of candidates in a quarter of the memory: each is made when its trial comes.

use bytemuck::cast;

use super::{Width, trial};
use crate::{
    arch::{Inlined, LOW_63, Real, Simd, Vector, declassify_trials},
    random::{
        chacha::{Batch, ChaCha},
        half_gaussian::{GROUPS, HalfGaussian},
    },
};

pub(crate) struct OneByOne<'a> {
    base: &'static HalfGaussian,
    generator: ChaCha,
    /// In memory that its owner wipes.
    batch: &'a mut Batch,
    /// The batch's candidates that are spent. It reveals only the number of trials.
    spent: usize,
}

impl<'a> OneByOne<'a> {
    pub fn new(base: &'static HalfGaussian, generator: ChaCha, batch: &'a mut Batch) -> Self {
        Self { base, generator, batch, spent: 8 * GROUPS }
    }

    /// The next z and its budget, from the words that [`HalfGaussian::propose`] takes for them.
    #[inline(never)]
    fn next<S: Simd>(&mut self) -> [Inlined<S>; 2] {
        if self.spent >= 8 * GROUPS {
            self.generator.next_batch(self.batch);
            self.spent = 0;
        }
        let (group, lane) = (self.spent / 8, self.spent % 8);
        self.spent += 1;
        let (row, splat) =
            (|row: usize| self.batch[row].0[lane], <Inlined<S> as Real>::Bits::splat);
        let (word, u) = (row(2 * group), row(2 * group + 1));
        let high = self
            .base
            .recipe()
            .index_high(splat(row(14) >> (9 * group)), splat(row(15) >> (9 * group)));
        let z0 = self.base.rcdt.count_above_one(high.lanes()[0], word & LOW_63);
        self.base.recipe().candidate(splat(z0.into()), splat(word), splat(u))
    }

    /// [`Candidates::sampler_z`](super::Candidates::sampler_z).
    #[inline(never)]
    pub fn sampler_z<S: Simd>(&mut self, mu: S::Real, width: Width) -> S::Real {
        let mu: Inlined<S> = cast(mu);
        let floor = mu.floor();
        loop {
            let [z, budget] = self.next::<S>();
            let [integer, square, limit] = trial([mu, floor], [z, budget], width);
            if declassify_trials((square - limit).to_bits().lanes()[0] >> 63) == 1 {
                return cast(integer);
            }
        }
    }
}
