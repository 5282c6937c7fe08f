//! ffSampling (algorithm 11): the walk down the Falcon tree, from a target t to a lattice point z.
//!
//! The recursion has three stages. [`ff_sampling`] is the root. [`walk`] is a node of more than
//! eight slots, and [`sample_twig`] all that lies below. The last two share the arithmetic of
//! [`sample_node`]. Every operation is in the order of the reference's dynamic signer.

use bytemuck::cast_slice_mut;

use super::{
    Key, SamplerZ, Tree,
    ff_ldl::Twig,
    node::{Child, sample_node},
    twig::sample_twig,
};
use crate::{
    arch::{Block, Simd, kernel},
    ntru::Coordinates,
    ring::{fft::Slots, roots},
};

/// Replaces t with z = ffSampling(t, T).
pub(super) fn ff_sampling<S: Simd>(
    simd: S,
    key: &Key,
    t: &mut Coordinates,
    sampler_z: &mut impl SamplerZ<S>,
) {
    let walker = &mut Alone(sampler_z);
    // z1 = ffSampling(t1, T1)
    walk_from_root(simd, &key.tree, Child::Right, t.z1, t.room, walker);
    // t0' = t0 + (t1 - z1) L10
    key.basis.adjust_t0(simd, t);
    // z0 = ffSampling(t0', T0)
    walk_from_root(simd, &key.tree, Child::Left, t.z0, t.room, walker);
}

/// Who walks the tree: one signature, or [several abreast](super::abreast).
pub(super) trait Walker<S: Simd> {
    /// How many signatures walk. Their vectors of t lie interleaved.
    const SIGNATURES: usize;

    /// Replaces a twig's slots of t with those of z. `t` has a vector for each signature.
    fn sample_twig(&mut self, simd: S, twig: Twig, t: &mut [Slots<S>]);
}

/// Samples at a child of the root. `room` is as long as `t`.
pub(super) fn walk_from_root<S: Simd, W: Walker<S>>(
    simd: S,
    tree: &Tree,
    child: Child,
    t: &mut [Block],
    room: &mut [Block],
    walker: &mut W,
) {
    let (t, room) = (cast_slice_mut(t), cast_slice_mut(room));
    walk(simd, tree, child as usize * t.len() / W::SIGNATURES, t, room, walker);
}

/// Samples at the node that covers the vectors of t, from `offset`.
fn walk<S: Simd, W: Walker<S>>(
    simd: S,
    tree: &Tree,
    offset: usize,
    t: &mut [Slots<S>],
    room: &mut [Slots<S>],
    walker: &mut W,
) {
    kernel!(simd, {
        let m = t.len() / W::SIGNATURES / 2;
        let roots = &roots::vector_table::<S>()[m..][..m];
        let l10_conjugate = &tree.l10_conjugate::<S>(offset, 2 * m)[..m];
        sample_node(
            simd,
            t,
            room,
            #[inline(always)]
            |i| roots[i / W::SIGNATURES],
            #[inline(always)]
            |i| l10_conjugate[i / W::SIGNATURES],
            #[inline(always)]
            |child, t, room| {
                let offset = offset + child as usize * m;
                match m {
                    1 => walker.sample_twig(simd, tree.twig(offset), t),
                    _ => walk(simd, tree, offset, t, room, walker),
                }
            },
        );
    })
}

/// One signature, with its source of integers.
struct Alone<'a, Z>(&'a mut Z);

impl<S: Simd, Z: SamplerZ<S>> Walker<S> for Alone<'_, Z> {
    const SIGNATURES: usize = 1;

    fn sample_twig(&mut self, simd: S, twig: Twig, t: &mut [Slots<S>]) {
        let sampler_z = &mut *self.0;
        kernel!(simd, {
            sample_twig(
                simd,
                twig,
                cast_slice_mut::<_, S::Serial>(&mut t[..1]),
                #[inline(always)]
                |mu, place| {
                    let z = sampler_z.sample(simd, mu, twig.leaf(place));
                    sampler_z.work_ahead(simd, place);
                    z
                },
            );
        })
    }
}
