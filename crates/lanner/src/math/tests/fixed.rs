//! Fixed-point numbers with 256 fractional bits: the yardstick for binary64 code.

use core::ops::{Add, Div, Mul, Neg, Sub};

use num_bigint::{BigInt, Sign};

const POINT: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fixed(BigInt);

/// Exactly, unless the value has bits below the last place.
impl From<f64> for Fixed {
    fn from(value: f64) -> Self {
        let exponent = (value.to_bits() >> 52 & 0x7ff) as usize;
        let mantissa = BigInt::from(value.to_bits() & ((1 << 52) - 1) | 1 << 52);
        let magnitude = Self(mantissa << (exponent + POINT) >> 1075);
        if value < 0.0 { -magnitude } else { magnitude }
    }
}

impl From<&Fixed> for Fixed {
    fn from(value: &Fixed) -> Self {
        value.clone()
    }
}

macro_rules! operators {
    ($($name:ident $method:ident |$a:ident, $b:ident| $value:expr;)*) => {$(
        impl<T: Into<Fixed>> $name<T> for Fixed {
            type Output = Fixed;

            fn $method(self, other: T) -> Fixed {
                let ($a, $b) = (self.0, other.into().0);
                Fixed($value)
            }
        }
    )*};
}

operators! {
    Add add |a, b| a + b;
    Sub sub |a, b| a - b;
    Mul mul |a, b| product(a, &b);
    Div div |a, b| quotient(a, &b);
}

fn product(a: BigInt, b: &BigInt) -> BigInt {
    (a * b) >> POINT
}

fn quotient(a: BigInt, b: &BigInt) -> BigInt {
    (a << POINT) / b
}

impl Neg for Fixed {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl core::iter::Sum for Fixed {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        Self(terms.map(|term| term.0).sum())
    }
}

impl Fixed {
    /// numerator / 2^bits.
    pub fn fraction(numerator: u128, bits: u32) -> Self {
        Self(BigInt::from(numerator) << POINT >> bits)
    }

    /// The floor of 2^bits times this.
    pub fn floor_at(&self, bits: u32) -> u128 {
        (&self.0 << bits >> POINT).try_into().unwrap()
    }

    /// The nearest binary64 value.
    pub fn to_f64(&self) -> f64 {
        let dropped = self.0.bits().saturating_sub(120);
        let top = i128::try_from(&self.0 >> dropped).unwrap();
        top as f64 * 2f64.powi(dropped as i32 - POINT as i32)
    }

    pub fn distance(&self, other: impl Into<Self>) -> f64 {
        (self.clone() - other).to_f64().abs()
    }

    pub fn square(self) -> Self {
        self.clone() * self
    }

    pub fn sqrt(self) -> Self {
        Self((self.0 << POINT).sqrt())
    }

    /// The terms x^k / k! that reach the last place, summed by k modulo 4.
    fn taylor(self) -> [Self; 4] {
        let (mut term, mut sums) = (Self::from(1.0).0, [BigInt::ZERO; 4]);
        for k in 0usize.. {
            sums[k % 4] += &term;
            term = product(term, &self.0) / (k + 1);
            if term.sign() == Sign::NoSign {
                break;
            }
        }
        sums.map(Self)
    }

    pub fn exp(self) -> Self {
        const HALVINGS: usize = 16;
        let root = Self(self.0 >> HALVINGS).taylor().into_iter().sum();
        (0..HALVINGS).fold(root, |power: Self, _| power.square())
    }

    /// Within 2^-120, for a value within a factor of 2^130 of one.
    pub fn ln(self) -> Self {
        let guess = Self::from(self.to_f64().ln());
        let excess = self * (-guess.clone()).exp() - 1.0;
        guess + &excess - excess.square() * 0.5
    }

    pub fn cos_sin(self) -> [Self; 2] {
        let [a, b, c, d] = self.taylor();
        [a - c, b - d]
    }

    pub fn pi() -> Self {
        // Near pi, x + sin x has three times as many right bits as x.
        let step = |x: Self| x.clone() + &x.cos_sin()[1];
        step(step(core::f64::consts::PI.into()))
    }
}

#[test]
fn the_yardstick_has_the_published_digits() {
    let one = || Fixed::from(1.0);
    assert_eq!(Fixed::pi().floor_at(124), 0x3243_f6a8_885a_308d_3131_98a2_e037_0734);
    assert_eq!(one().exp().floor_at(124), 0x2b7e_1516_28ae_d2a6_abf7_1588_09cf_4f3c);
    assert_eq!(Fixed::from(2.0).ln().floor_at(112), 0xb172_17f7_d1cf_79ab_c9e3_b398_03f2);
    let [cosine, sine] = (Fixed::pi() / 3.0).cos_sin();
    assert!(cosine.distance(0.5) + sine.distance(Fixed::from(0.75).sqrt()) < 1e-70);
    assert_eq!((-one() / 3.0).to_f64(), -1.0 / 3.0);
    assert_eq!(Fixed::from(0.0), Fixed::fraction(0, 0));
}
