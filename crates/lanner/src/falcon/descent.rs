//! The arithmetic of one node of Falcon's tree, in the reference's order of operations, and of a
//! twig's seven nodes in registers.

use super::tree::Twig;
use crate::{
    arch::{Complex, Real, Simd},
    random::candidates::Width,
    ring::{
        fft::{merge, split},
        roots,
    },
};

/// One node: replaces the target `t` with a sample near it. `child` does the same for the half of
/// the node at a given offset, and gets what is left of `room`. `root` and `factor` give what
/// belongs to each element of a half.
#[inline(always)]
pub(super) fn descend<R: Real>(
    simd: impl Simd,
    t: &mut [Complex<R>],
    room: &mut [Complex<R>],
    root: impl Fn(usize) -> Complex<R>,
    factor: impl Fn(usize) -> Complex<R>,
    mut child: impl FnMut(usize, &mut [Complex<R>], &mut [Complex<R>]),
) {
    let half = t.len() / 2;
    let (t0, t1) = t.split_at_mut(half);
    let (t1, (exact_t1, rest)) = (&mut t1[..half], room.split_at_mut(half));
    macro_rules! step {
        ($body:block) => {
            if R::IS_BULKY {
                simd.run(
                    #[inline(always)]
                    || $body,
                )
            } else {
                $body
            }
        };
    }
    step!({
        for i in 0..half {
            let [even, odd] = split(t0[i], t1[i], root(i));
            (t0[i], t1[i], exact_t1[i]) = (even, odd, odd);
        }
    });
    child(half, t1, rest);
    step!({
        for i in 0..half {
            t0[i] = t0[i] + (exact_t1[i] - t1[i]).mul_conjugate(factor(i));
        }
    });
    child(0, t0, rest);
    step!({
        for i in 0..half {
            [t0[i], t1[i]] = merge(t0[i], t1[i], root(i));
        }
    });
}

/// The three lowest levels, unrolled so that they stay in registers. `parts` has the real parts of
/// the eight slots, then the imaginary ones. A vector holds neighbouring slots, or else one slot
/// of several signatures. All lanes of one signature have the same value at a leaf.
#[inline(always)]
pub(super) fn descend_twig<R: Real>(
    simd: impl Simd,
    twig: Twig,
    parts: &mut [R],
    mut leaf: impl FnMut(Complex<R>, Width) -> Complex<R>,
) {
    let vectors = parts.len() / 2;
    let mut t = [Complex { re: parts[0], im: parts[0] }; 8];
    for i in 0..vectors {
        t[i] = Complex { re: parts[i], im: parts[vectors + i] };
    }
    let (top, mut room) = (Node { twig, offset: 0, half: 4, slots: 8 >> vectors.ilog2() }, t);
    top.descend(
        simd,
        &mut t[..vectors],
        &mut room,
        #[inline(always)]
        |four, t, room| {
            four.descend(
                simd,
                t,
                room,
                #[inline(always)]
                |two, t, room| {
                    two.descend(
                        simd,
                        t,
                        room,
                        #[inline(always)]
                        |one, t, _| t[0] = leaf(t[0], twig.width(one.offset)),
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
    /// Its first slot, and the slots in each of its halves.
    offset: usize,
    half: usize,
    /// The slots that one vector has room for.
    slots: usize,
}

impl Node<'_> {
    /// [`descend`], where a node too small for its vector repeats along it.
    ///
    /// Such a node meets a copy with its halves swapped, and the lanes of its second half take the
    /// root's negative. Splitting then gives both halves equal values, as its children need, and
    /// the sum in merging gives the difference too. So one shuffle serves the whole node.
    #[inline(always)]
    fn descend<R: Real>(
        self,
        simd: impl Simd,
        t: &mut [Complex<R>],
        room: &mut [Complex<R>],
        mut child: impl FnMut(Self, &mut [Complex<R>], &mut [Complex<R>]),
    ) {
        let Self { twig, offset, half, slots } = self;
        let is_repeated = half < slots;
        let mut pair = [t[0]; 2];
        if is_repeated {
            let Complex { re, im } = t[0];
            pair[1] = gather(|lane| [re.lanes()[lane ^ half], im.lanes()[lane ^ half]]);
        }
        // Both sizes are powers of two. A `%` could leave a division among the secrets.
        let slot = |i: usize, lane: usize| (i * slots + (lane & (slots - 1))) & (half - 1);
        let root = |i, lane| {
            let [re, im] = roots::scalar_table()[half + slot(i, lane)];
            if lane & (slots - 1) & half == 0 { [re, im] } else { [-re, -im] }
        };
        descend(
            simd,
            if is_repeated { &mut pair } else { t },
            room,
            #[inline(always)]
            |i| gather(|lane| root(i, lane)),
            #[inline(always)]
            |i| gather(|lane| twig.factor(half, offset / 2 + slot(i, lane))),
            #[inline(always)]
            |start, t, room| {
                let offset = if start == 0 { offset } else { offset + half };
                child(Self { offset, half: half / 2, ..self }, t, room);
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
