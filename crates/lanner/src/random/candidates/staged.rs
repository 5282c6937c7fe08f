//! The same stream of candidates, made a little at a time.
//!
//! Between two leaves, a lone signature waits on its own arithmetic, and the vector units have room
//! for a hundred other instructions. So while one batch's candidates are spent, the next batch is
//! turned into candidates and the one after it is generated, in *chores* of that size. Whatever is
//! left when the stream runs out is done then, so the candidates never depend on when chores come.

use bytemuck::{cast_mut, cast_slice_mut};

use super::Supply;
use crate::{
    arch::{Block, Simd, Wide, kernel},
    memory::{blocks_for, cut, total},
    random::{
        base_sampler::{BaseSampler, GROUPS, to_budgets},
        chacha::{Batch, ChaCha, DOUBLE_ROUNDS, Entropy},
    },
};

/// A small step towards later candidates.
#[derive(Clone, Copy)]
pub(crate) enum Chore {
    /// A double round of the generator.
    Mix,
    /// z and v for a pair of groups.
    Land,
    /// The budgets of a pair of groups that has landed.
    Budget,
}

const PAIRS: usize = GROUPS / 2;

/// In place of a count of double rounds, for a batch that came finished.
const WHOLE: usize = usize::MAX;

/// A supply that gives one batch's candidates at a time, in memory that its owner wipes.
pub(crate) struct Staged<'a> {
    generator: ChaCha,
    /// The batch after next, on its way through the generator's rounds.
    state: &'a mut Batch,
    /// The next batch, and what has been made of it: each z, and each v or its budget.
    batch: &'a mut Batch,
    next: &'a mut [Block; GROUPS],
    /// How many of each chore are done.
    mixed: usize,
    landed: usize,
    budgeted: usize,
}

impl<'a> Staged<'a> {
    const LAYOUT: [usize; 2] = [blocks_for::<Batch>(2), GROUPS];
    pub const BLOCKS: usize = total(Self::LAYOUT);

    /// The memory of a stream with this supply.
    pub const STREAM_BLOCKS: usize = 1 + GROUPS;

    pub fn new<S: Simd>(simd: S, mut generator: ChaCha, memory: &'a mut [Block]) -> Self {
        let [pair, next] = cut(memory, Self::LAYOUT);
        let pair = &mut cast_slice_mut(pair)[0];
        generator.next_pair(simd, pair);
        let ([batch, state], next) = (pair, &mut cast_slice_mut(next)[0]);
        Self { generator, state, batch, next, mixed: WHOLE, landed: 0, budgeted: 0 }
    }
}

impl Supply for Staged<'_> {
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        base: &BaseSampler,
        z: &mut [S::F64],
        budgets: &mut [S::F64],
    ) {
        kernel!(simd, {
            while self.landed < PAIRS {
                self.work_ahead(simd, base, Chore::Land);
            }
            while self.budgeted < PAIRS {
                self.work_ahead(simd, base, Chore::Budget);
            }
            let [next_z, next_budgets]: &[[S::F64; GROUPS]; 2] = cast_mut(self.next);
            z.copy_from_slice(next_z);
            budgets.copy_from_slice(next_budgets);

            if self.mixed == WHOLE {
                *self.batch = *self.state;
            } else {
                while self.mixed < DOUBLE_ROUNDS {
                    self.work_ahead(simd, base, Chore::Mix);
                }
                self.generator.end::<S>(self.state, self.batch);
            }
            self.generator.begin::<S>(self.state);
            (self.mixed, self.landed, self.budgeted) = (0, 0, 0);
        })
    }

    #[inline(always)]
    fn work_ahead<S: Simd>(&mut self, _: S, base: &BaseSampler, chore: Chore) {
        let [z, v]: &mut [[S::F64; GROUPS]; 2] = cast_mut(self.next);
        match chore {
            Chore::Mix if self.mixed < DOUBLE_ROUNDS => {
                ChaCha::mix::<S>(self.state);
                self.mixed += 1;
            }
            Chore::Land if self.landed < PAIRS => {
                base.land::<S>(self.batch, self.landed, z, v);
                self.landed += 1;
            }
            Chore::Budget if self.budgeted < self.landed => {
                to_budgets::<Wide<S::F64, 2>>(cast_slice_mut(&mut v[2 * self.budgeted..][..2]));
                self.budgeted += 1;
            }
            Chore::Mix | Chore::Land | Chore::Budget => {}
        }
    }
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use bytemuck::{Zeroable, cast_slice};

    use super::*;
    use crate::{arch::on_every_backend, falcon::BASE_SAMPLER, testing::model::Dice};

    #[test]
    fn the_candidates_are_those_made_in_bulk_whatever_chores_are_done() {
        fn test<S: Simd>(simd: S) {
            let (mut generator, mut dice) = (ChaCha::new(&[7; 32], 0), Dice::new(0));
            let memory = &mut [Block::zeroed(); Staged::BLOCKS];
            let mut staged = Staged::new(simd, generator.clone(), memory);
            for pair in 0..40 {
                let [mut bulk, mut gradual]: [[[S::F64; 2 * GROUPS]; 2]; 2] = Zeroable::zeroed();
                let [z, budgets] = &mut bulk;
                generator.fill(simd, &BASE_SAMPLER, z, budgets);
                let [z, budgets] = &mut gradual;
                for (z, budgets) in z.chunks_mut(GROUPS).zip(budgets.chunks_mut(GROUPS)) {
                    for _ in 0..2 * pair {
                        let chore = [Chore::Mix, Chore::Land, Chore::Budget][dice.below(3)];
                        staged.work_ahead(simd, &BASE_SAMPLER, chore);
                    }
                    staged.fill(simd, &BASE_SAMPLER, z, budgets);
                }
                assert_eq!(cast_slice::<_, u64>(&gradual), cast_slice::<_, u64>(&bulk));
            }
        }
        on_every_backend!(|simd| test(simd));
    }
}
