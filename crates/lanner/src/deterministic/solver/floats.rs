//! Real polynomials of any degree from 2 to 1024, and their FFTs.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{
    arch::{Aligned, Bits, Block, Complex, Integer, Real, SecretBuffer, Simd, Vector, kernel},
    ring::{
        fft::{self, Slots, merge, slots, slots_mut, split},
        roots,
    },
};

/// The fewest coefficients that the vector FFT takes.
const VECTOR_FFT: usize = 256;

/// A polynomial's coefficients.
pub(crate) struct Values {
    len: usize,
    vectors: SecretBuffer<Aligned<[f64; 8]>>,
}

impl Values {
    pub fn zero(len: usize) -> Self {
        Self { len, vectors: SecretBuffer::zeroed(len.div_ceil(8)) }
    }

    pub fn as_slice(&self) -> &[f64] {
        &cast_slice(&self.vectors)[..self.len]
    }

    /// The coefficients, and any values up to a whole vector.
    #[inline(always)]
    pub fn padded(&mut self) -> &mut [f64] {
        cast_slice_mut(&mut self.vectors)
    }

    #[inline(always)]
    pub fn vectors<S: Simd>(&self) -> &[S::F64] {
        cast_slice(&self.vectors)
    }

    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, change: impl Fn(S::F64) -> S::F64) {
        kernel!(simd, {
            for vector in cast_slice_mut(&mut self.vectors) {
                *vector = change(*vector);
            }
        })
    }

    /// Rounds magnitudes below 2^51 to the nearest integers.
    pub fn round<S: Simd>(&mut self, simd: S) {
        self.update(
            simd,
            #[inline(always)]
            |vector| vector.round(),
        );
    }

    /// Whether every magnitude is below `limit`. The answer is secret.
    pub fn is_below<S: Simd>(&self, simd: S, limit: f64) -> bool {
        kernel!(simd, {
            // Magnitudes are ordered as their encodings are, with NaN above all.
            let (largest, mut above) = (S::U64::splat(limit.to_bits() - 1), S::U64::splat(0));
            for vector in self.vectors::<S>() {
                above = above | largest.less_than(vector.to_bits() << 1 >> 1);
            }
            !above.any()
        })
    }
}

/// A polynomial's FFT, in the layout of [`fft`]. Slots past the last hold any values.
pub(crate) struct Spectrum(SecretBuffer<Block>);

impl Spectrum {
    pub fn zero(len: usize) -> Self {
        Self(SecretBuffer::zeroed(len.div_ceil(16)))
    }

    pub fn of<S: Simd>(simd: S, values: &Values) -> Self {
        let mut spectrum = Self::zero(values.len);
        spectrum.forward(simd, values);
        spectrum
    }

    /// For at least [`VECTOR_FFT`] coefficients.
    pub fn of_integers<S: Simd>(simd: S, coefficients: &[i16]) -> Self {
        let mut spectrum = Self::zero(coefficients.len());
        fft::forward(simd, coefficients, &mut spectrum.0);
        spectrum
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, index: usize) -> Slots<S> {
        slots::<S>(&self.0)[index]
    }

    /// Replaces each vector of slots with a function of its index and its value.
    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, change: impl Fn(usize, Slots<S>) -> Slots<S>) {
        kernel!(simd, {
            for (index, slots) in slots_mut::<S>(&mut self.0).iter_mut().enumerate() {
                *slots = change(index, *slots);
            }
        })
    }

    pub fn forward<S: Simd>(&mut self, simd: S, values: &Values) {
        if values.len >= VECTOR_FFT {
            return fft::forward(simd, values.as_slice(), &mut self.0);
        }
        let mut slots = OneByOne::<S::Real>(cast_slice_mut(&mut self.0));
        let (re, im) = cast_slice(values.as_slice()).split_at(values.len / 2);
        for (index, (&re, &im)) in re.iter().zip(im).enumerate() {
            slots.set(reversed(index, values.len / 2), Complex { re, im });
        }
        for layer in 0..re.len().ilog2() {
            slots.butterflies(re.len(), 1 << layer, merge);
        }
    }

    /// The inverse of [`Self::forward`]. It overwrites the spectrum.
    pub fn inverse<S: Simd>(&mut self, simd: S, values: &mut Values) {
        let len = values.len;
        if len >= VECTOR_FFT {
            return fft::inverse(simd, &mut self.0, values.padded());
        }
        let mut slots = OneByOne::<S::Real>(cast_slice_mut(&mut self.0));
        for layer in (0..(len / 2).ilog2()).rev() {
            slots.butterflies(len / 2, 1 << layer, split);
        }
        let (coefficients, padding) = values.padded().split_at_mut(len);
        padding.fill(0.0);
        let (re, im) = cast_slice_mut(coefficients).split_at_mut(len / 2);
        for (index, (re, im)) in re.iter_mut().zip(im).enumerate() {
            Complex { re: *re, im: *im } = slots.get(reversed(index, len / 2));
        }
    }

    /// [`Self::inverse`] for at least 16 coefficients, rounded to integers.
    pub fn round_inverse<S: Simd>(&mut self, simd: S) -> Values {
        let mut values = Values::zero(16 * self.0.len());
        self.inverse(simd, &mut values);
        values.round(simd);
        values
    }
}

/// The slots of a spectrum that is too short for the vector FFT.
struct OneByOne<'a, R>(&'a mut [[[R; 8]; 2]]);

impl<R: Real> OneByOne<'_, R> {
    #[inline(always)]
    fn get(&self, slot: usize) -> Complex<R> {
        let [re, im] = &self.0[slot / 8];
        Complex { re: re[slot % 8], im: im[slot % 8] }
    }

    #[inline(always)]
    fn set(&mut self, slot: usize, value: Complex<R>) {
        let [re, im] = &mut self.0[slot / 8];
        (re[slot % 8], im[slot % 8]) = (value.re, value.im);
    }

    /// One layer: `butterfly` on each two of `count` slots that are `span` apart.
    #[inline(always)]
    fn butterflies(
        &mut self,
        count: usize,
        span: usize,
        butterfly: impl Fn(Complex<R>, Complex<R>, [f64; 2]) -> [Complex<R>; 2],
    ) {
        for pair in 0..count / 2 {
            let position = pair & (span - 1);
            let (slot, root) = (2 * pair - position, roots::scalar_table()[span + position]);
            let [low, high] = butterfly(self.get(slot), self.get(slot + span), root);
            self.set(slot, low);
            self.set(slot + span, high);
        }
    }
}

/// The bits of an index below `count`, a power of two up to 64, in the opposite order.
#[inline(always)]
fn reversed(index: usize, count: usize) -> usize {
    usize::from((index as u8).reverse_bits()) >> (8 - count.ilog2())
}
