//! ffSampling on a twig: the three lowest levels of the tree, unrolled so that they stay in registers.
//!
//! The steps are those of [`sample_node`]. What this file adds is how nodes of eight, four and two
//! slots fit vectors that may have more lanes than that.

use super::{
    ff_ldl::Twig,
    node::{Child, sample_node},
};
use crate::{
    arch::{Complex, Real, Simd},
    ring::roots,
};

/// Replaces a twig's eight slots of t with those of z. `parts` has their real parts, then their
/// imaginary ones. A vector holds neighbouring slots, or else one slot of several signatures.
///
/// A single slot is the FFT of t0 + t1 x modulo x^2 + 1, and equals t0 + i t1. So `sample_leaf` gets
/// the two centres of the specification's case n = 1, as a real and an imaginary part, with the same
/// value in all lanes of one signature. It also gets the leaf's place in the twig.
#[inline(always)]
pub(super) fn sample_twig<R: Real>(
    simd: impl Simd,
    twig: Twig,
    parts: &mut [R],
    mut sample_leaf: impl FnMut(Complex<R>, usize) -> Complex<R>,
) {
    let vectors = parts.len() / 2;
    let mut t = [Complex { re: parts[0], im: parts[0] }; 8];
    for i in 0..vectors {
        t[i] = Complex { re: parts[i], im: parts[vectors + i] };
    }
    let (eight, mut room) = (Node { twig, offset: 0, m: 4, slots: 8 >> vectors.ilog2() }, t);
    // A recursive function could not be inlined, so the three levels are written out.
    eight.sample(
        simd,
        &mut t[..vectors],
        &mut room,
        #[inline(always)]
        |four, t, room| {
            four.sample(
                simd,
                t,
                room,
                #[inline(always)]
                |two, t, room| {
                    two.sample(
                        simd,
                        t,
                        room,
                        #[inline(always)]
                        |one, t, _| t[0] = sample_leaf(t[0], one.offset),
                    );
                },
            );
        },
    );
    for i in 0..vectors {
        (parts[i], parts[vectors + i]) = (t[i].re, t[i].im);
    }
}

/// A node of a twig. All but the twig is a constant after inlining.
#[derive(Clone, Copy)]
struct Node<'a> {
    twig: Twig<'a>,
    /// Its first slot, and the slots of each of its children.
    offset: usize,
    m: usize,
    /// The slots that one vector has room for.
    slots: usize,
}

impl Node<'_> {
    /// [`sample_node`], also for a node that is no larger than one vector, and repeats along it.
    ///
    /// Splitting pairs slot i with slot m + i, which then lie in the same vector. So the vector (a, b)
    /// is paired with a copy (b, a), and the lanes of b take the root's negative. In both, splitting
    /// then gives (a + b)/2 and (a - b)/(2w): each child's slots, repeated as it needs them. Merging
    /// gives z0 + w z1 in the lanes of a and z0 - w z1 in those of b, so its first result is the whole
    /// node. Negating is exact, so these are the bits that separate slots would give.
    #[inline(always)]
    fn sample<R: Real>(
        self,
        simd: impl Simd,
        t: &mut [Complex<R>],
        room: &mut [Complex<R>],
        mut recurse: impl FnMut(Self, &mut [Complex<R>], &mut [Complex<R>]),
    ) {
        let Self { twig, offset, m, slots } = self;
        let is_repeated = m < slots;
        let mut pair = [t[0]; 2];
        if is_repeated {
            let Complex { re, im } = t[0];
            pair[1] = gather(|lane| [re.lanes()[lane ^ m], im.lanes()[lane ^ m]]);
        }
        // The slot of a child that a lane of vector i holds. Both sizes are powers of two, so `&`
        // takes remainders; a `%` could leave a division among the secrets.
        let slot = |i: usize, lane: usize| (i * slots + (lane & (slots - 1))) & (m - 1);
        let root = |i, lane| {
            let [re, im] = roots::scalar_table()[m + slot(i, lane)];
            if lane & (slots - 1) & m == 0 { [re, im] } else { [-re, -im] }
        };
        sample_node(
            simd,
            if is_repeated { &mut pair } else { t },
            room,
            #[inline(always)]
            |i| gather(|lane| root(i, lane)),
            #[inline(always)]
            |i| gather(|lane| twig.l10_conjugate(m, offset / 2 + slot(i, lane))),
            #[inline(always)]
            |child: Child, t, room| {
                recurse(Self { offset: offset + child as usize * m, m: m / 2, ..self }, t, room);
            },
        );
        if is_repeated {
            t[0] = pair[0];
        }
    }
}

/// The vector with these real and imaginary parts in each lane.
#[inline(always)]
fn gather<R: Real>(parts: impl Fn(usize) -> [f64; 2]) -> Complex<R> {
    Complex { re: R::from_fn(|lane| parts(lane)[0]), im: R::from_fn(|lane| parts(lane)[1]) }
}
