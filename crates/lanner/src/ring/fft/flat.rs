//! The FFT one slot at a time and in place: the same butterflies, in little code and no other memory.
//!
//! A *flat* FFT is a plain slice of complex numbers, in the order of its slots. Before the first
//! layer, coefficients j and j + n/2 are the parts of the number whose index is j with its bits
//! reversed.

use bytemuck::{cast_mut, cast_slice_mut};

use super::{Sink, Source, butterfly};
use crate::{
    arch::{Block, Complex, Inlined, Real, Simd, Vector},
    ring::roots,
};

/// One slot.
pub(crate) type Slot<S> = Complex<<S as Simd>::Real>;

/// Memory, as the slots of a flat FFT.
#[inline(always)]
pub(crate) fn view<S: Simd>(memory: &mut [Block]) -> &mut [Slot<S>] {
    cast_slice_mut(memory)
}

#[inline(always)]
fn place(j: usize, slots: usize) -> usize {
    j.reverse_bits() >> (slots.leading_zeros() + 1)
}

#[inline(never)]
fn layers<S: Simd, const MERGE: bool>(x: &mut [Slot<S>]) {
    let x: &mut [Complex<Inlined<S>>] = cast_slice_mut(x);
    let count = x.len().trailing_zeros();
    for layer in 0..count {
        let span = 1 << if MERGE { layer } else { count - 1 - layer };
        let (roots, mut rest) = (&roots::flat_table()[span..][..span], &mut *x);
        while let Some(run) = rest.split_off_mut(..2 * span) {
            let (low, high) = run.split_at_mut(span);
            for ((a, b), &root) in low.iter_mut().zip(high).zip(roots) {
                [*a, *b] = butterfly::<_, MERGE>(*a, *b, root);
            }
        }
    }
}

/// 2^`exponent`.
#[inline(always)]
fn power_of_two<R: Real>(exponent: i32) -> R {
    R::splat(f64::from_bits(((1023 + exponent) as u64) << 52))
}

/// Writes the FFT of these coefficients.
pub(crate) fn forward<S: Simd>(coefficients: &mut dyn Iterator<Item = i16>, x: &mut [Slot<S>]) {
    let slots = x.len();
    let parts: &mut [[S::Real; 2]] = cast_slice_mut(x);
    for (j, coefficient) in coefficients.take(2 * slots).enumerate() {
        parts[place(j & (slots - 1), slots)][usize::from(j >= slots)] =
            S::Real::from_integer(Vector::splat(coefficient as u64));
    }
    layers::<S, true>(x);
}

/// Writes the low 16 bits of the integer nearest to each coefficient of the polynomial with this FFT,
/// which it overwrites. It also gives the coefficients themselves, each computed if it is read.
pub(crate) fn round<'x, S: Simd>(
    x: &'x mut [Slot<S>],
    integers: &mut [i16],
) -> impl Iterator<Item = S::Real> + use<'x, S> {
    layers::<S, false>(x);
    let (slots, parts) = (x.len(), &*cast_slice_mut::<_, [S::Real; 2]>(x));
    let scaled = move |j: usize| parts[place(j & (slots - 1), slots)][usize::from(j >= slots)];
    // Each layer has doubled the coefficients. Near 1.5 * 2^52 times that factor, binary64 numbers are
    // its multiples, and the low bits of their encodings count them.
    let doublings = slots.trailing_zeros() as i32;
    let rounder = S::Real::splat(1.5) * power_of_two(52 + doublings);
    for (j, integer) in integers.iter_mut().enumerate() {
        *integer = (scaled(j) + rounder).to_bits().lanes()[0] as i16;
    }
    (0..2 * slots).map(move |j| scaled(j) * power_of_two(-doublings))
}

/// [`super::forward`], by way of the flat FFT.
pub(super) fn forward_blocks<S: Simd>(source: &(impl Source<S> + ?Sized), spectrum: &mut [Block]) {
    let (len, x) = (spectrum.len(), view::<S>(spectrum));
    for index in 0..len {
        let Complex { re, im } = source.get(index, len);
        for (lane, (&re, &im)) in re.lanes().iter().zip(im.lanes()).enumerate() {
            x[place(8 * index + lane, 8 * len)] =
                Complex { re: S::Real::splat(re), im: S::Real::splat(im) };
        }
    }
    layers::<S, true>(x);
    for block in spectrum {
        let pairs: [[f64; 2]; 8] = bytemuck::cast(*block);
        for (lane, [re, im]) in pairs.into_iter().enumerate() {
            (block.re.0[lane], block.im.0[lane]) = (re, im);
        }
    }
}

/// [`super::inverse`], by way of the flat FFT.
pub(super) fn inverse_blocks<S: Simd>(spectrum: &mut [Block], sink: &mut (impl Sink<S> + ?Sized)) {
    for block in &mut *spectrum {
        let Complex { re, im } = *block;
        *cast_mut(block) = core::array::from_fn::<_, 8, _>(|lane| [re.0[lane], im.0[lane]]);
    }
    let (len, x) = (spectrum.len(), view::<S>(spectrum));
    layers::<S, false>(x);
    let scale = power_of_two(-(x.len().trailing_zeros() as i32));
    x.iter_mut().for_each(|value| *value = value.scale(scale));
    for index in 0..len {
        let at = |lane| x[place(8 * index + lane, 8 * len)];
        let re = S::F64::from_fn(|lane| at(lane).re.lanes()[0]);
        sink.put(index, len, Complex { re, im: S::F64::from_fn(|lane| at(lane).im.lanes()[0]) });
    }
}

#[cfg(all(test, feature = "std"))]
#[test]
fn gives_the_bits_of_the_vector_transform() {
    use std::vec;

    use bytemuck::{Zeroable, cast_slice};

    fn compare<S: Simd>(simd: S, coefficients: &[i16]) {
        let blocks = || vec![Block::zeroed(); coefficients.len() / 16];
        let [mut expected, mut found, mut expected_back, mut found_back] =
            [(); 4].map(|()| blocks());
        super::forward(simd, coefficients, &mut expected);
        forward_blocks::<S>(coefficients, &mut found);
        assert_eq!(cast_slice::<_, u64>(&found), cast_slice::<_, u64>(&expected));
        super::inverse(simd, &mut expected, cast_slice_mut::<_, f64>(&mut expected_back));
        inverse_blocks::<S>(&mut found, cast_slice_mut::<_, f64>(&mut found_back));
        assert_eq!(cast_slice::<_, u64>(&found_back), cast_slice::<_, u64>(&expected_back));
    }
    for n in [256, 512, 1024] {
        let coefficients = crate::testing::model::Dice::new(0).polynomial(n, 12289);
        crate::arch::on_every_backend!(|simd| compare(simd, &coefficients));
    }
}
