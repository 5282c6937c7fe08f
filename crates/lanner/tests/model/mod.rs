//! The specifications, written for plainness, and inputs for tests. Nothing here uses Lanner.

// Each test binary uses a part.
#![allow(dead_code)]

pub mod vectors;

use std::{convert::Infallible, vec, vec::Vec};

use chacha20::ChaCha20Rng;
use rand_core::{Rng, SeedableRng, TryCryptoRng, TryRng};
use shake::digest::{ExtendableOutput, Update, XofReader};

pub const Q: i64 = 12289;

/// Seeded inputs.
pub struct Dice(pub ChaCha20Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha20Rng::seed_from_u64(seed))
    }

    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.0.fill_bytes(&mut bytes);
        bytes
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Coefficients of at most `limit` in magnitude.
    pub fn polynomial(&mut self, degree: usize, limit: i16) -> Vec<i16> {
        let choices = 2 * limit as usize + 1;
        (0..degree).map(|_| (self.below(choices) as i16).wrapping_sub(limit)).collect()
    }
}

/// A broken random source: it answers every request with the bytes of one number, over and over.
pub struct Stuck(pub u64);

impl TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0 as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes
            .iter_mut()
            .zip(self.0.to_le_bytes().iter().cycle())
            .for_each(|(to, from)| *to = *from);
        Ok(())
    }
}

impl TryCryptoRng for Stuck {}

pub fn flipped(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[bit / 8] ^= 0x80 >> (bit % 8);
    bytes
}

/// The bytes, cut short or followed by zeros.
pub fn resized(bytes: &[u8], length: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.resize(length, 0);
    bytes
}

/// The representative in [0, q).
pub fn modulo_q(value: impl Into<i64>) -> i16 {
    value.into().rem_euclid(Q) as i16
}

pub fn power(base: i64, exponent: i64) -> i64 {
    (0..exponent).fold(1, |result, _| (result * base).rem_euclid(Q))
}

/// The product modulo x^n + 1 and q, in [0, q).
pub fn multiply(a: &[i16], b: &[i16]) -> Vec<i16> {
    let mut product = vec![0; 2 * a.len()];
    for (i, &a) in a.iter().enumerate() {
        for (sum, &b) in product[i..].iter_mut().zip(b) {
            *sum += i64::from(a) * i64::from(b);
        }
    }
    let (low, high) = product.split_at(a.len());
    low.iter().zip(high).map(|(low, high)| modulo_q(low - high)).collect()
}

/// Whether no root of x^n + 1 modulo q is a root of f. Seven has order 2048.
pub fn is_invertible(f: &[i16]) -> bool {
    let first = power(7, 1024 / f.len() as i64);
    let roots = std::iter::successors(Some(first), |root| Some(root * first * first % Q));
    let at = |x: i64| f.iter().rev().fold(0, |sum, &f| (sum * x + i64::from(f)) % Q);
    roots.take(f.len()).all(|root| at(root) != 0)
}

/// A polynomial with this squared norm, whose few large coefficients are `stride` apart.
pub fn with_squared_norm(degree: usize, stride: usize, mut squared_norm: u64) -> Vec<i16> {
    let mut values = vec![0; degree];
    for i in (0..stride).flat_map(|start| (start..degree).step_by(stride)) {
        let value = squared_norm.isqrt().min(Q as u64 / 2);
        values[i] = if i % 3 == 0 { -(value as i16) } else { value as i16 };
        squared_norm -= value * value;
    }
    assert_eq!(squared_norm, 0);
    values
}

pub fn shake256(input: &[u8], length: usize) -> Vec<u8> {
    let mut output = vec![0; length];
    shake::Shake256::default().chain(input).finalize_xof().read(&mut output);
    output
}

pub fn hash_to_point(input: &[u8], degree: usize) -> Vec<i16> {
    let output = shake256(input, 3 * degree);
    let words = output.as_chunks().0.iter().map(|&pair| i64::from(u16::from_be_bytes(pair)));
    words.filter(|&word| word < 5 * Q).map(modulo_q).collect::<Vec<_>>()[..degree].to_vec()
}

fn field(value: i32, width: usize) -> impl Iterator<Item = bool> {
    (0..width).rev().map(move |bit| value >> bit & 1 == 1)
}

fn to_bytes(bits: impl Iterator<Item = bool>) -> Vec<u8> {
    let byte = |bits: &[bool]| bits.iter().zip(0..).map(|(&bit, i)| u8::from(bit) << (7 - i)).sum();
    bits.collect::<Vec<_>>().chunks(8).map(byte).collect()
}

pub fn pack(values: &[i16], width: usize) -> Vec<u8> {
    to_bytes(values.iter().flat_map(|&value| field(value.into(), width)))
}

/// Compress, for magnitudes of any size.
pub fn compress<T: Copy + Into<i32>>(values: &[T]) -> Vec<u8> {
    to_bytes(values.iter().map(|&value| value.into()).flat_map(|value: i32| {
        let run = (0..value.abs() / 128).map(|_| false);
        [value < 0].into_iter().chain(field(value.abs(), 7)).chain(run).chain([true])
    }))
}

/// The coefficients of a body that may end in zeros.
pub fn decompress(body: &[u8], degree: usize, limit: i16) -> Option<Vec<i16>> {
    let mut bits = body.iter().flat_map(|&byte| field(byte.into(), 8));
    let mut values = Vec::new();
    for _ in 0..degree {
        let is_negative = bits.next()?;
        let low = (0..7).try_fold(0, |low, _| Some(2 * low + usize::from(bits.next()?)))?;
        let magnitude = low + 128 * bits.position(|bit| bit)?;
        if magnitude > limit as usize || (is_negative && magnitude == 0) {
            return None;
        }
        values.push(if is_negative { -(magnitude as i16) } else { magnitude as i16 });
    }
    bits.all(|bit| !bit).then_some(values)
}

fn with_header(kind: u8, degree: usize, parts: &[&[u8]]) -> Vec<u8> {
    [vec![kind + degree.ilog2() as u8], parts.concat()].concat()
}

pub fn public_key(h: &[i16]) -> Vec<u8> {
    with_header(0x00, h.len(), &[&pack(h, 14)])
}

pub fn private_key(f: &[i16], g: &[i16], big_f: &[i16]) -> Vec<u8> {
    let width = if f.len() == 512 { 6 } else { 5 };
    with_header(0x50, f.len(), &[&pack(f, width), &pack(g, width), &pack(big_f, 8)])
}

/// A signature in the compressed form.
pub fn signature<T: Copy + Into<i32>>(salt: &[u8], values: &[T]) -> Vec<u8> {
    with_header(0x30, values.len(), &[salt, &compress(values)])
}

pub fn constant_time_signature(salt: &[u8], values: &[i16]) -> Vec<u8> {
    with_header(0x50, values.len(), &[salt, &pack(values, 12)])
}
