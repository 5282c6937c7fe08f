//! Fast Fourier sampling: the walk down Falcon's tree, in the reference's order of operations.

use bytemuck::cast;

use super::tree::{Tree, Twig};
use crate::{
    arch::{Block, Complex, Real, Simd, kernel},
    ntru::Half,
    random::{
        candidates::{Candidates, Width},
        chacha::Entropy,
    },
    ring::{
        complex::Factor,
        fft::{Slots, merge, slots_mut, split},
        roots,
    },
};

/// The source of the two Gaussian integers at each leaf.
pub(crate) trait Leaves<S: Simd> {
    fn sample(&mut self, simd: S, centre: Complex<S::Real>, width: Width) -> Complex<S::Real>;
}

/// The two integers are independent, so each has a stream of its own and neither waits.
impl<S: Simd, E: Entropy> Leaves<S> for [Candidates<'_, E>; 2] {
    #[inline(always)]
    fn sample(&mut self, simd: S, centre: Complex<S::Real>, width: Width) -> Complex<S::Real> {
        Complex {
            re: self[0].sample(simd, centre.re, width),
            im: self[1].sample(simd, centre.im, width),
        }
    }
}

/// One node: replaces the target `t` with a sample near it. `child` does the same for the half of
/// the node at a given offset, and gets what is left of `room`.
#[inline(always)]
fn descend<R: Real>(
    t: &mut [Complex<R>],
    room: &mut [Complex<R>],
    roots: &[impl Factor<R>],
    factor: &[impl Factor<R>],
    mut child: impl FnMut(usize, &mut [Complex<R>], &mut [Complex<R>]),
) {
    let half = t.len() / 2;
    let (t0, t1) = t.split_at_mut(half);
    let (exact_t1, rest) = room.split_at_mut(half);
    let (t1, roots, factor) = (&mut t1[..half], &roots[half..][..half], &factor[..half]);
    for i in 0..half {
        let [even, odd] = split(t0[i], t1[i], roots[i]);
        (t0[i], t1[i], exact_t1[i]) = (even, odd, odd);
    }
    child(half, t1, rest);
    for i in 0..half {
        t0[i] = t0[i] + (exact_t1[i] - t1[i]).mul_conjugate(factor[i].get());
    }
    child(0, t0, rest);
    for i in 0..half {
        [t0[i], t1[i]] = merge(t0[i], t1[i], roots[i]);
    }
}

/// The three lowest levels, unrolled so that they stay in registers.
#[inline(always)]
fn descend_twig<S: Simd>(
    simd: S,
    twig: Twig,
    t: &mut [Complex<S::Real>; 8],
    leaves: &mut impl Leaves<S>,
) {
    let (roots, mut room) = (roots::scalar_table(), *t);
    descend(
        t,
        &mut room,
        roots,
        twig.factors(0),
        #[inline(always)]
        |four, t, room| {
            descend(
                t,
                room,
                roots,
                &twig.factors(1)[four / 2..],
                #[inline(always)]
                |two, t, room| {
                    descend(
                        t,
                        room,
                        roots,
                        &twig.factors(2)[(four + two) / 2..],
                        #[inline(always)]
                        |one, t, _| {
                            t[0] = leaves.sample(simd, t[0], twig.width(four + two + one));
                        },
                    );
                },
            );
        },
    );
}

impl Tree {
    /// Replaces the FFT of one coordinate of the target with that of a Gaussian sample near it.
    pub fn sample<S: Simd>(
        &self,
        simd: S,
        half: Half,
        t: &mut [Block],
        room: &mut [Block],
        leaves: &mut impl Leaves<S>,
    ) {
        self.sample_node(
            simd,
            half as usize * t.len(),
            slots_mut::<S>(t),
            slots_mut::<S>(room),
            leaves,
        );
    }

    #[inline(always)]
    fn sample_node<S: Simd>(
        &self,
        simd: S,
        offset: usize,
        t: &mut [Slots<S>],
        room: &mut [Slots<S>],
        leaves: &mut impl Leaves<S>,
    ) {
        match t {
            [slots] => self.sample_twig(simd, offset, slots, leaves),
            _ => self.sample_branch(simd, offset, t, room, leaves),
        }
    }

    fn sample_branch<S: Simd>(
        &self,
        simd: S,
        offset: usize,
        t: &mut [Slots<S>],
        room: &mut [Slots<S>],
        leaves: &mut impl Leaves<S>,
    ) {
        kernel!(simd, {
            let factor = self.factor::<S>(offset, t.len());
            descend(t, room, roots::vector_table::<S>(), factor, |start, t, room| {
                self.sample_node(simd, offset + start, t, room, leaves);
            });
        })
    }

    fn sample_twig<S: Simd>(
        &self,
        simd: S,
        offset: usize,
        slots: &mut Slots<S>,
        leaves: &mut impl Leaves<S>,
    ) {
        kernel!(simd, {
            let [mut re, mut im]: [[S::Real; 8]; 2] = cast(*slots);
            let mut t = core::array::from_fn(|i| Complex { re: re[i], im: im[i] });
            descend_twig(simd, self.twig(offset), &mut t, leaves);
            for i in 0..8 {
                (re[i], im[i]) = (t[i].re, t[i].im);
            }
            *slots = cast([re, im]);
        })
    }
}
