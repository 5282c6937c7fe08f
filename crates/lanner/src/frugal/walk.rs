//! ffLDL* (algorithm 9) and ffSampling (algorithm 11) in one recursion, so that only the nodes on the
//! way to the current leaf exist.

use bytemuck::{Zeroable, cast, cast_slice_mut};

use crate::{
    KeyFault,
    arch::{Bits, Block, Complex, Inlined, Simd, Vector},
    falcon::{BASE_SAMPLER, Parameters, build_level, check_leaves, sample_node},
    memory::blocks_for,
    pinning::observe,
    random::{
        candidates::{OneByOne, Width},
        chacha::{Batch, ChaCha, Seed},
    },
    ring::{complex::Factor, fft::flat::Slot, roots},
};

/// The slots of a twig.
pub(super) const TWIG: usize = 8;

/// One signature's source of integers, and what it has found of the key.
pub(super) struct Walker<'a> {
    parameters: &'static Parameters,
    /// Those of [`TwoStreams`](crate::falcon::TwoStreams).
    streams: [OneByOne<'a>; 2],
    /// An error once a leaf is out of range. Nothing is sampled after that.
    pub verdict: Result<(), KeyFault>,
}

impl<'a> Walker<'a> {
    pub const BLOCKS: usize = blocks_for::<Batch>(2);

    pub fn new(parameters: &'static Parameters, seed: &Seed, memory: &'a mut [Block]) -> Self {
        let [re, im] = &mut cast_slice_mut(memory).as_chunks_mut().0[0];
        let stream = |number, batch| OneByOne::new(&BASE_SAMPLER, ChaCha::new(seed, number), batch);
        Self { parameters, streams: [stream(0, re), stream(1, im)], verdict: Ok(()) }
    }

    /// Replaces `t` with a sample, at the node whose D is `d`. It overwrites `d`. `l10s` and `room`
    /// are each as long as `t`, and hold the L10 and the t1 of the nodes on the way down.
    pub fn build_and_sample<S: Simd>(
        &mut self,
        simd: S,
        t: &mut [Slot<S>],
        d: &mut [Slot<S>],
        l10s: &mut [Slot<S>],
        room: &mut [Slot<S>],
    ) {
        let m = t.len() / 2;
        if m == 0 {
            return self.sample_leaf::<S>(&mut t[0], &d[0]);
        }
        let (l10_conjugate, l10s) = l10s.split_at_mut(m);
        build::<S>(d, 2 * m, l10_conjugate);
        sample::<S>(
            simd,
            t,
            room,
            l10_conjugate,
            #[inline(always)]
            |child, t, room| {
                self.build_and_sample(simd, t, &mut d[child * m..][..m], l10s, room);
            },
        );
    }

    /// [`Self::build_and_sample`], at the node that covers `t.len()` slots from `offset`, in a tree
    /// that is stored down to its twigs. `levels` starts with this node's level.
    pub fn sample_stored<S: Simd>(
        &mut self,
        simd: S,
        t: &mut [Slot<S>],
        offset: usize,
        (levels, twigs): (&[Slot<S>], &[Slot<S>]),
        room: &mut [Slot<S>],
    ) {
        let m = t.len() / 2;
        if t.len() == TWIG {
            return self.sample_twig(simd, t, &twigs[offset..][..TWIG], room);
        }
        let (level, levels) = levels.split_at(twigs.len() / 2);
        sample::<S>(
            simd,
            t,
            room,
            &level[offset / 2..][..m],
            #[inline(always)]
            |child, t, room| {
                self.sample_stored(simd, t, offset + child * m, (levels, twigs), room);
            },
        );
    }

    #[inline(never)]
    fn sample_twig<S: Simd>(
        &mut self,
        simd: S,
        t: &mut [Slot<S>],
        d: &[Slot<S>],
        room: &mut [Slot<S>],
    ) {
        let [copy, l10s] = &mut [[Slot::<S>::zeroed(); TWIG]; 2];
        copy.copy_from_slice(d);
        self.build_and_sample(simd, t, copy, l10s, room);
    }

    /// A leaf is checked before it is used: SamplerZ may never end at a width that is out of range.
    #[inline(never)]
    fn sample_leaf<S: Simd>(&mut self, t: &mut Slot<S>, d: &Slot<S>) {
        self.verdict = self.verdict.and(check_leaves(self.parameters.is_out_of_range(d.re).any()));
        if self.verdict.is_ok() {
            let [two_sigma_squared, ln_ccs] = width::<S>(self.parameters, d.re);
            observe(&[t.re.lanes()[0], t.im.lanes()[0], two_sigma_squared, ln_ccs]);
            let (width, [re, im]) = (Width { two_sigma_squared, ln_ccs }, &mut self.streams);
            *t = Complex { re: re.sampler_z::<S>(t.re, width), im: im.sampler_z::<S>(t.im, width) };
        }
    }
}

/// Out of line, so that its frame is free again for the sampler.
#[inline(never)]
fn width<S: Simd>(parameters: &Parameters, d: S::Real) -> [f64; 2] {
    parameters.width(parameters.inverse_sigma_of(d)).map(|number| number.lanes()[0])
}

#[inline(always)]
fn inlined<S: Simd>(slots: &mut [Slot<S>]) -> &mut [Complex<Inlined<S>>] {
    cast_slice_mut(slots)
}

/// [`build_level`], out of line.
#[inline(never)]
pub(super) fn build<S: Simd>(
    diagonal: &mut [Slot<S>],
    size: usize,
    l10_conjugates: &mut [Slot<S>],
) {
    build_level::<_, Inlined<S>>(
        inlined::<S>(diagonal),
        size,
        roots::flat_table(),
        inlined::<S>(l10_conjugates),
    );
}

/// [`sample_node`] on single slots. `recurse` gets the number of a child, 0 or 1.
#[inline(always)]
fn sample<S: Simd>(
    simd: S,
    t: &mut [Slot<S>],
    room: &mut [Slot<S>],
    l10_conjugate: &[Slot<S>],
    mut recurse: impl FnMut(usize, &mut [Slot<S>], &mut [Slot<S>]),
) {
    let m = t.len() / 2;
    let (roots, l10_conjugate) = (&roots::flat_table()[m..][..m], &l10_conjugate[..m]);
    sample_node(
        simd,
        inlined::<S>(t),
        inlined::<S>(room),
        #[inline(always)]
        |i| roots[i].get(),
        #[inline(always)]
        |i| cast(l10_conjugate[i]),
        #[inline(always)]
        |child, t, room| {
            recurse(child as usize, cast_slice_mut(t), cast_slice_mut(room));
        },
    );
}

/// Fails unless every leaf below the nodes of `size` slots in `diagonal` is in range. It overwrites
/// them, and `room` is half as long.
pub(super) fn check_tree<S: Simd>(
    parameters: &Parameters,
    diagonal: &mut [Slot<S>],
    size: usize,
    room: &mut [Slot<S>],
) -> Result<(), KeyFault> {
    for depth in 0..size.trailing_zeros() {
        build::<S>(diagonal, size >> depth, room);
    }
    check_leaves(diagonal.iter().fold(false, |any, d| any | parameters.is_out_of_range(d.re).any()))
}
