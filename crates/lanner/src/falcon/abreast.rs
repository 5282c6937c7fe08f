//! One attempt at each of several signatures under one key, with the results that each gives alone.
//!
//! One signature's walk down the tree is a chain in which each step waits for the last. Here up to
//! eight walk together, and each lane of a twig's arithmetic serves another of them.

use bytemuck::cast_slice_mut;

use super::{
    BASE_SAMPLER, Key, Leaf,
    ff_ldl::Twig,
    ff_sampling::{Walker, walk_from_root},
    node::Child,
    twig::sample_twig,
};
use crate::{
    arch::{Block, Complex, Real, Simd, Vector, kernel},
    memory::{cut, fft_blocks, total},
    ntru::Workspace,
    pinning::observe,
    random::{
        candidates::EightStreams,
        chacha::{ChaCha, Seed},
    },
    ring::fft::{Slots, slots_mut},
};

/// The most signatures that walk the tree together.
pub(crate) const ABREAST: usize = 8;

/// A coordinate of each signature, their room, and their candidates.
const fn layout(n: usize) -> [usize; 4] {
    let coordinates = ABREAST * fft_blocks(n);
    [coordinates, coordinates, EightStreams::BLOCKS, EightStreams::BLOCKS]
}

/// The memory of [`Key::sample_abreast`].
pub(crate) const fn abreast_blocks(n: usize) -> usize {
    total(layout(n))
}

impl Key<'_> {
    /// [`Attempts::sample`](super::Attempts) for each workspace, from the generators of its own seed.
    pub fn sample_abreast<S: Simd>(
        &self,
        simd: S,
        works: &mut [Workspace],
        seeds: &[Seed; ABREAST],
        memory: &mut [Block],
    ) {
        let [t, room, re_memory, im_memory] = cut(memory, layout(self.rules.n()));
        // These stay on the stack, which the caller scrubs.
        let [re, im] =
            &mut [0, 1].map(|stream| seeds.each_ref().map(|seed| ChaCha::new(seed, stream)));
        let walker = &mut Abreast {
            count: works.len(),
            re: EightStreams::new(&BASE_SAMPLER, &mut re[..works.len()], re_memory),
            im: EightStreams::new(&BASE_SAMPLER, &mut im[..works.len()], im_memory),
        };
        let mut sample = |child, works: &mut [Workspace]| {
            exchange::<S, true>(simd, child, works, t);
            walk_from_root(simd, &self.tree, child, t, room, walker);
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

/// The [`TwoStreams`](super::TwoStreams) of up to [`ABREAST`] signatures.
struct Abreast<'a> {
    count: usize,
    re: EightStreams<'a>,
    im: EightStreams<'a>,
}

impl<S: Simd> Walker<S> for Abreast<'_> {
    const SIGNATURES: usize = ABREAST;

    fn sample_twig(&mut self, simd: S, twig: Twig, t: &mut [Slots<S>]) {
        let t = &mut t[..ABREAST];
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
                    self.sample_leaf(simd, &mut mu, twig.leaf(place));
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

impl Abreast<'_> {
    /// Replaces each signature's two centres with its integers.
    #[inline(always)]
    fn sample_leaf<S: Simd>(&mut self, simd: S, mu: &mut Slots<S>, Leaf { width, .. }: Leaf) {
        kernel!(simd, {
            for (&re, &im) in mu.re.lanes().iter().zip(mu.im.lanes()).take(self.count) {
                observe(&[re, im, width.two_sigma_squared, width.ln_ccs]);
            }
            mu.re = self.re.sampler_z(simd, mu.re, width);
            mu.im = self.im.sampler_z(simd, mu.im, width);
        })
    }
}
