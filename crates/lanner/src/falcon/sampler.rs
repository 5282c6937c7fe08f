//! Fast Fourier sampling: the walk down Falcon's tree.

use core::slice;

use bytemuck::{cast_mut, cast_slice_mut};

use super::{
    descent::{descend, descend_twig},
    tree::{Tree, Twig},
};
use crate::{
    arch::{Block, Complex, Real, Simd, Wide, kernel},
    ntru::{Half, Workspace},
    random::{
        candidates::{Candidates, Width},
        chacha::Entropy,
    },
    ring::{
        complex::Factor,
        fft::{Slots, slots_mut},
        roots,
    },
};

/// The source of the two Gaussian integers at each leaf.
pub(crate) trait Leaves<S: Simd> {
    /// The centre and the result each have one value in all their lanes.
    fn sample<V: Real>(&mut self, simd: S, centre: Complex<V>, width: Width) -> Complex<V>;
}

/// The two integers are independent, so each has a stream of its own and neither waits.
impl<S: Simd, E: Entropy> Leaves<S> for [Candidates<'_, E>; 2] {
    #[inline(always)]
    fn sample<V: Real>(&mut self, simd: S, centre: Complex<V>, width: Width) -> Complex<V> {
        Complex {
            re: self[0].sample(simd, centre.re, width),
            im: self[1].sample(simd, centre.im, width),
        }
    }
}

/// The most signatures that walk the tree together.
pub(crate) const ABREAST: usize = 8;

/// The same eight slots of `N` signatures.
type Abreast<S, const N: usize> = Complex<Wide<<S as Simd>::F64, N>>;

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
        let offset = half as usize * t.len();
        self.walk::<S, 1>(
            simd,
            offset,
            cast_slice_mut(t),
            cast_slice_mut(room),
            &mut |twig, slots| {
                let leaves = &mut *leaves;
                kernel!(simd, {
                    descend_twig(
                        simd,
                        twig,
                        cast_slice_mut::<_, S::Serial>(slice::from_mut(slots)),
                        #[inline(always)]
                        |centre, width| leaves.sample(simd, centre, width),
                    );
                })
            },
        );
    }

    /// [`Self::sample`] for up to [`ABREAST`] signatures, with the same results. One signature's
    /// walk is a chain in which each step waits for the last; here each lane of a twig's
    /// arithmetic serves another signature. `room` holds two FFTs for each of [`ABREAST`].
    pub fn sample_abreast<S: Simd>(
        &self,
        simd: S,
        half: Half,
        works: &mut [Workspace],
        room: &mut [Block],
        leaves: &mut [impl Leaves<S>],
    ) {
        let room: &mut [Abreast<S, ABREAST>] = cast_slice_mut(room);
        let (t, room) = room.split_at_mut(room.len() / 2);
        let mut swap_with_works = |t: &mut [Abreast<S, ABREAST>]| {
            for (lane, work) in works.iter_mut().enumerate() {
                let (t, own) = (&mut *t, slots_mut::<S>(work.coordinate(half).0));
                kernel!(simd, {
                    for (t, own) in t.iter_mut().zip(own) {
                        (t.re.0[lane], t.im.0[lane], own.re, own.im) =
                            (own.re, own.im, t.re.0[lane], t.im.0[lane]);
                    }
                });
            }
        };
        swap_with_works(t);
        self.walk(simd, half as usize * t.len(), t, room, &mut |twig, slots| {
            let leaves = &mut *leaves;
            kernel!(simd, {
                let rows: &mut [[S::U64; 8]; 2] = cast_mut(slots);
                let mut columns = [S::transpose(rows[0]), S::transpose(rows[1])];
                descend_twig(
                    simd,
                    twig,
                    cast_slice_mut(&mut columns),
                    #[inline(always)]
                    |mut centres, width| {
                        sample_lanes(simd, &mut centres, width, leaves);
                        centres
                    },
                );
                *rows = [S::transpose(columns[0]), S::transpose(columns[1])];
            })
        });
        swap_with_works(t);
    }

    /// Samples the node that covers `t`, which starts `offset` vectors into the diagonal.
    fn walk<S: Simd, const N: usize>(
        &self,
        simd: S,
        offset: usize,
        t: &mut [Abreast<S, N>],
        room: &mut [Abreast<S, N>],
        sample_twig: &mut dyn FnMut(Twig, &mut Abreast<S, N>),
    ) {
        kernel!(simd, {
            let half = t.len() / 2;
            let roots = &roots::vector_table::<S>()[half..][..half];
            let factor = &self.factor::<S>(offset, t.len())[..half];
            descend(
                simd,
                t,
                room,
                #[inline(always)]
                |i| roots[i].get(),
                #[inline(always)]
                |i| factor[i].get(),
                #[inline(always)]
                |start, t, room| match t {
                    [slots] => sample_twig(self.twig(offset + start), slots),
                    _ => self.walk(simd, offset + start, t, room, sample_twig),
                },
            );
        })
    }
}

/// One leaf for each signature, from that signature's own candidates.
fn sample_lanes<S: Simd>(
    simd: S,
    centres: &mut Slots<S>,
    width: Width,
    leaves: &mut [impl Leaves<S>],
) {
    kernel!(simd, {
        let [re, im]: &mut [[S::Real; ABREAST]; 2] = cast_mut(centres);
        for ((re, im), leaves) in re.iter_mut().zip(im).zip(leaves) {
            Complex { re: *re, im: *im } = leaves.sample(simd, Complex { re: *re, im: *im }, width);
        }
    })
}
