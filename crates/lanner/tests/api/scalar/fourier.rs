//! Polynomials as their values at the roots of x^n + 1, in the order of Falcon's specification.

use std::{
    f64::consts::PI,
    ops::{Add, Mul, Sub},
};

#[derive(Clone, Copy)]
pub struct Complex {
    pub re: f64,
    pub im: f64,
}

impl Complex {
    pub fn polar(radius: f64, angle: f64) -> Self {
        Self { re: radius * angle.cos(), im: radius * angle.sin() }
    }

    pub fn conj(self) -> Self {
        Self { im: -self.im, ..self }
    }

    pub fn scale(self, factor: f64) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }

    pub fn over(self, divisor: Self) -> Self {
        self * divisor.conj().scale(1.0 / (divisor * divisor.conj()).re)
    }
}

impl From<f64> for Complex {
    fn from(re: f64) -> Self {
        Self { re, im: 0.0 }
    }
}

impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Complex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl Mul for Complex {
    type Output = Self;

    fn mul(self, Self { re, im }: Self) -> Self {
        Self { re: self.re * re - self.im * im, im: self.re * im + self.im * re }
    }
}

/// The value of `slot` at each of as many slots as `like` has.
pub fn slotwise(like: &[Complex], slot: impl Fn(usize) -> Complex) -> Vec<Complex> {
    (0..like.len()).map(slot).collect()
}

/// `index` with the bits below `count`, a power of two, in the opposite order.
pub fn reversed(index: usize, count: usize) -> usize {
    index.reverse_bits() >> (usize::BITS - count.ilog2())
}

fn root(index: usize) -> Complex {
    Complex::polar(1.0, PI * reversed(index, 1024) as f64 / 1024.0)
}

/// mergefft.
pub fn merge(even: &[Complex], odd: &[Complex]) -> Vec<Complex> {
    let pair = |u: usize| {
        let turned = odd[u] * root(2 * even.len() + u);
        [even[u] + turned, even[u] - turned]
    };
    (0..even.len()).flat_map(pair).collect()
}

/// splitfft.
pub fn split(values: &[Complex]) -> (Vec<Complex>, Vec<Complex>) {
    let halves = |(u, &[a, b]): (usize, &[Complex; 2])| {
        ((a + b).scale(0.5), ((a - b) * root(values.len() + u).conj()).scale(0.5))
    };
    values.as_chunks().0.iter().enumerate().map(halves).unzip()
}

pub fn fft<T: Copy + Into<f64>>(coefficients: &[T]) -> Vec<Complex> {
    if let &[re, im] = coefficients {
        return vec![Complex { re: re.into(), im: im.into() }];
    }
    let (even, odd): (Vec<T>, Vec<T>) =
        coefficients.as_chunks().0.iter().map(|&[even, odd]| (even, odd)).unzip();
    merge(&fft(&even), &fft(&odd))
}

pub fn inverse_fft(values: &[Complex]) -> Vec<f64> {
    if let &[Complex { re, im }] = values {
        return vec![re, im];
    }
    let (even, odd) = split(values);
    inverse_fft(&even).into_iter().zip(inverse_fft(&odd)).flat_map(<[f64; 2]>::from).collect()
}

/// The coefficients of a polynomial that has integer ones.
pub fn integers(values: &[Complex]) -> Vec<i32> {
    inverse_fft(values).into_iter().map(|value| value.round() as i32).collect()
}
