//! The same stream of candidates in a quarter of the memory: each is made when its trial comes.

use core::num::Wrapping;

use bytemuck::cast;

use super::{Width, trial};
use crate::{
    arch::{Inlined, Real, Simd, Vector, declassify_trials},
    random::{
        base_sampler::{BaseSampler, GROUPS, budget},
        chacha::{Batch, ChaCha},
    },
};

pub(crate) struct OneByOne<'a> {
    base: &'static BaseSampler,
    generator: ChaCha,
    /// In memory that its owner wipes.
    batch: &'a mut Batch,
    /// The batch's candidates that are spent. It reveals only the number of trials.
    spent: usize,
}

impl<'a> OneByOne<'a> {
    pub fn new(base: &'static BaseSampler, generator: ChaCha, batch: &'a mut Batch) -> Self {
        Self { base, generator, batch, spent: 8 * GROUPS }
    }

    /// The next z and its budget, from the words that [`BaseSampler::propose`] takes for them.
    #[inline(never)]
    fn next<S: Simd>(&mut self) -> [Inlined<S>; 2] {
        if self.spent >= 8 * GROUPS {
            self.generator.next_batch(self.batch);
            self.spent = 0;
        }
        let (row, half, lane) = (self.spent / 16 * 3, self.spent / 8 % 2, self.spent % 8);
        self.spent += 1;
        let (choices, fraction) = (self.batch[row].0[lane], self.batch[row + 1 + half].0[lane]);
        let choice = (if half == 1 { choices >> 32 } else { choices }) as u32;
        let splat = <Inlined<S> as Real>::Bits::splat;
        let landing = self.base.step(Wrapping(choice)).map(|number| splat(number.0.into()));
        let [z, v] = self.base.z_and_v(landing, splat(fraction));
        [z, budget(v)]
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

#[cfg(all(test, feature = "std"))]
mod tests {
    use bytemuck::{Zeroable, cast_slice};

    use super::*;
    use crate::{arch::on_every_backend, falcon::BASE_SAMPLER};

    /// The fraction decides one trial in 2^30, so no signature would show a wrong one.
    #[test]
    fn each_candidate_has_the_bits_of_one_that_is_made_in_bulk() {
        fn test<S: Simd>(simd: S) {
            let (mut generator, [mut batch, mut room]) =
                (ChaCha::new(&[7; 32], 0), Zeroable::zeroed());
            let mut stream = OneByOne::new(&BASE_SAMPLER, generator.clone(), &mut room);
            for _ in 0..3 {
                let [mut z, mut budgets] = Zeroable::zeroed();
                generator.next_batch(&mut batch);
                BASE_SAMPLER.propose(simd, &batch, &mut z, &mut budgets);
                for (&z, &budget) in cast_slice::<_, u64>(&z).iter().zip(cast_slice(&budgets)) {
                    assert_eq!(cast::<_, [u64; 2]>(stream.next::<S>()), [z, budget]);
                }
            }
        }
        on_every_backend!(|simd| test(simd));
    }
}
