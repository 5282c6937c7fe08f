//! Complex arithmetic, with the roundings that the traces of Falcon's reference fix.

use core::ops::{Add, Mul, Sub};

use crate::arch::{Complex, Real};

impl<R: Real> Add for Complex<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl<R: Real> Sub for Complex<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl<R: Real> Mul for Complex<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        if let Some(product) = R::own_product(self, other, false) {
            return product;
        }
        Self {
            re: self.re * other.re - self.im * other.im,
            im: self.re * other.im + self.im * other.re,
        }
    }
}

impl<R: Real> Complex<R> {
    #[inline(always)]
    pub fn real(re: R) -> Self {
        Self { re, im: R::splat(0.0) }
    }

    /// The vector whose ith part is `part(i)`.
    #[inline(always)]
    pub fn join<V: Real>(part: impl Fn(usize) -> Complex<V>) -> Self {
        Self {
            re: R::join(
                #[inline(always)]
                |i| part(i).re,
            ),
            im: R::join(
                #[inline(always)]
                |i| part(i).im,
            ),
        }
    }

    /// The inverse of [`Self::join`].
    #[inline(always)]
    pub fn part<V: Real>(&self, i: usize) -> Complex<V> {
        Complex { re: self.re.parts()[i], im: self.im.parts()[i] }
    }

    /// Writes every part, at the start of `parts`.
    #[inline(always)]
    pub fn store_parts<V: Real>(&self, parts: &mut [Complex<V>]) {
        for (i, part) in parts[..R::LANES / V::LANES].iter_mut().enumerate() {
            *part = self.part(i);
        }
    }

    #[inline(always)]
    pub fn sum_and_difference(self, other: Self) -> [Self; 2] {
        let (re, im) = (self.re.sum_and_difference(other.re), self.im.sum_and_difference(other.im));
        [Self { re: re[0], im: im[0] }, Self { re: re[1], im: im[1] }]
    }

    #[inline(always)]
    pub fn half(self) -> Self {
        Self { re: self.re.half(), im: self.im.half() }
    }

    /// `self` times the conjugate of `other`.
    #[inline(always)]
    pub fn mul_conjugate(self, other: Self) -> Self {
        if let Some(product) = R::own_product(self, other, true) {
            return product;
        }
        Self {
            re: self.re * other.re + self.im * other.im,
            im: self.im * other.re - self.re * other.im,
        }
    }

    #[inline(always)]
    pub fn scale(self, factor: R) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }

    /// The squared modulus.
    #[inline(always)]
    pub fn norm(self) -> R {
        self.re * self.re + self.im * self.im
    }
}

/// A stored factor that can meet values of type `Complex<R>`: either one for each lane, or one
/// for all lanes.
pub(crate) trait Factor<R>: Copy {
    fn get(self) -> Complex<R>;
}

impl<R: Real> Factor<R> for Complex<R> {
    #[inline(always)]
    fn get(self) -> Self {
        self
    }
}

impl<R: Real> Factor<R> for [f64; 2] {
    #[inline(always)]
    fn get(self) -> Complex<R> {
        Complex { re: R::splat(self[0]), im: R::splat(self[1]) }
    }
}
