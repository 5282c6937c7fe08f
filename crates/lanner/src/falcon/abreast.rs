//! One attempt at each of several signatures under one key, with the results that each gives alone.
//!
//! One signature's walk down the tree is a chain in which each step waits for the last. Here up to
//! eight walk together, and each lane of a twig's arithmetic serves another of them.

use bytemuck::{cast_mut, cast_slice_mut};

use super::{
    Key, Leaf, SamplerZ,
    ff_ldl::Twig,
    ff_sampling::{Walker, walk_from_root},
    node::Child,
    twig::sample_twig,
};
use crate::{
    arch::{Block, Complex, Real, Simd, kernel},
    memory::fft_blocks,
    ntru::Workspace,
    ring::fft::{Slots, slots_mut},
};

/// The most signatures that walk the tree together.
pub(crate) const ABREAST: usize = 8;

/// The memory of [`Key::sample_abreast`]: a coordinate and its room, for each signature.
pub(crate) const fn abreast_blocks(n: usize) -> usize {
    2 * ABREAST * fft_blocks(n)
}

impl Key<'_> {
    /// [`Attempts::sample`](super::Attempts) for each workspace, from its own source of integers.
    pub fn sample_abreast<S: Simd>(
        &self,
        simd: S,
        works: &mut [Workspace],
        samplers: &mut [impl SamplerZ<S>],
        memory: &mut [Block],
    ) {
        let (t, room) = memory.split_at_mut(memory.len() / 2);
        let mut sample = |child, works: &mut [Workspace]| {
            exchange::<S, true>(simd, child, works, t);
            walk_from_root(simd, &self.tree, child, t, room, &mut Abreast(&mut *samplers));
            exchange::<S, false>(simd, child, works, t);
        };
        for work in &mut *works {
            self.basis.target(simd, work.c, &mut work.scratch.coordinates());
        }
        sample(Child::Right, works);
        for work in &mut *works {
            self.basis.adjust_t0(simd, &mut work.scratch.coordinates());
        }
        sample(Child::Left, works);
        for work in works {
            self.basis.s2(simd, &mut work.scratch.coordinates(), work.s2);
        }
    }
}

/// Copies a child's coordinate in each workspace to that workspace's place in `interleaved`, or back.
fn exchange<S: Simd, const IN: bool>(
    simd: S,
    child: Child,
    works: &mut [Workspace],
    interleaved: &mut [Block],
) {
    for (place, work) in works.iter_mut().enumerate() {
        let t = work.scratch.coordinates();
        let own = slots_mut::<S>(match child {
            Child::Left => t.z0,
            Child::Right => t.z1,
        });
        let all: &mut [[Slots<S>; ABREAST]] = cast_slice_mut(interleaved);
        kernel!(simd, {
            for (all, own) in all.iter_mut().zip(own) {
                if IN { all[place] = *own } else { *own = all[place] }
            }
        });
    }
}

/// The sources of integers of up to [`ABREAST`] signatures.
struct Abreast<'a, Z>(&'a mut [Z]);

impl<S: Simd, Z: SamplerZ<S>> Walker<S> for Abreast<'_, Z> {
    const SIGNATURES: usize = ABREAST;

    fn sample_twig(&mut self, simd: S, twig: Twig, t: &mut [Slots<S>]) {
        let (samplers, t) = (&mut *self.0, &mut t[..ABREAST]);
        kernel!(simd, {
            // From one signature in each vector to one in each lane, and back.
            let mut rows = [[t[0].re.to_bits(); 8]; 2];
            for (i, t) in t.iter().enumerate() {
                (rows[0][i], rows[1][i]) = (t.re.to_bits(), t.im.to_bits());
            }
            let mut columns = [S::transpose(rows[0]), S::transpose(rows[1])];
            sample_twig(
                simd,
                twig,
                cast_slice_mut(&mut columns),
                #[inline(always)]
                |mut mu, place| {
                    sample_lanes(simd, &mut mu, twig.leaf(place), samplers);
                    mu
                },
            );
            let [re, im] = [S::transpose(columns[0]), S::transpose(columns[1])];
            for (i, t) in t.iter_mut().enumerate() {
                *t = Complex { re: Real::from_bits(re[i]), im: Real::from_bits(im[i]) };
            }
        })
    }
}

/// One leaf: replaces each signature's two centres with its integers.
#[inline(always)]
fn sample_lanes<S: Simd>(
    simd: S,
    mu: &mut Slots<S>,
    leaf: Leaf,
    samplers: &mut [impl SamplerZ<S>],
) {
    kernel!(simd, {
        let [re, im]: &mut [[S::Real; ABREAST]; 2] = cast_mut(mu);
        for ((re, im), sampler_z) in re.iter_mut().zip(im).zip(samplers) {
            Complex { re: *re, im: *im } =
                sampler_z.sample(simd, Complex { re: *re, im: *im }, leaf);
        }
    })
}
