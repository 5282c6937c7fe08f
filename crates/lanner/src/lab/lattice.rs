//! A key's lattice as plain vectors, and what follows from a signature in it.

use alloc::{vec, vec::Vec};

use bytemuck::{cast_slice, cast_slice_mut, zeroed_vec};

use crate::{
    Result,
    arch::{Aligned, Block, Complex, Engine, dispatch},
    few_time::Mask,
    ntru::{Basis, Workspace},
    random::{point::hash_to_point, shake::Shake256},
    ring::{Q, Residues, fft},
    rules::{BODY_START, Rules},
};

pub(crate) type Polynomial = Vec<i16>;

/// A polynomial's FFT: slot p is its value at exp(i pi (1 + 4p) / n).
pub(crate) type Spectrum = Vec<Complex<f64>>;

/// A solution of the verifier's equation, whether or not it is short enough.
pub(crate) struct Solution {
    /// s1 and s2, as the scheme's specification names them.
    pub s: [Polynomial; 2],
    /// The bytes that it takes before padding, with header and salt.
    pub length: usize,
}

pub(crate) struct Lattice {
    pub engine: Engine,
    pub rules: &'static Rules,
    /// f, g, F and G.
    pub basis: [Polynomial; 4],
    h: Vec<Residues>,
}

/// The representative in [-6144, 6144].
pub(crate) fn centred(value: i16) -> i16 {
    (value + Q / 2).rem_euclid(Q) - Q / 2
}

pub(crate) fn combine(a: &[i16], b: &[i16], operation: impl Fn(i16, i16) -> i16) -> Polynomial {
    a.iter().zip(b).map(|(&a, &b)| operation(a, b)).collect()
}

pub(crate) fn squared_norm(polynomials: &[Polynomial]) -> u64 {
    polynomials.iter().flatten().map(|&value| u64::from(value.unsigned_abs()).pow(2)).sum()
}

pub(crate) fn unpack(blocks: &[Block]) -> Spectrum {
    let slots = blocks.iter().flat_map(|block| block.re.0.into_iter().zip(block.im.0));
    slots.map(|(re, im)| Complex { re, im }).collect()
}

fn aligned(polynomial: &[i16]) -> Vec<Residues> {
    let mut copy = zeroed_vec(polynomial.len() / 32);
    cast_slice_mut(&mut copy).copy_from_slice(polynomial);
    copy
}

impl Lattice {
    pub fn new(engine: Engine, rules: &'static Rules, basis: &Basis) -> Self {
        // A token keeps no coefficients, but the lattice points (1, 0) and (0, 1) are its basis.
        let [f, big_f] = [[1.0, 0.0], [0.0, 1.0]].map(|[z0, z1]| {
            let constant = |value| Block { re: Aligned([value; 8]), im: Aligned([0.0; 8]) };
            Workspace::with(rules.degree, |work| {
                let z = &mut work.scratch.coordinates();
                z.z0.fill(constant(z0));
                z.z1.fill(constant(z1));
                dispatch!(engine, |simd| basis.s2(simd, z, work.s2));
                work.s2.to_vec()
            })
        });
        let public = Self { engine, rules, basis: Default::default(), h: basis.h.to_vec() };
        let (g, big_g) = (public.times_h(&f), public.times_h(&big_f));
        Self { basis: [f, g, big_f, big_g], ..public }
    }

    /// The public key, in [0, q).
    pub fn h(&self) -> Polynomial {
        let mut one = vec![0; self.rules.n()];
        one[0] = 1;
        self.times_h(&one).iter().map(|value| value.rem_euclid(Q)).collect()
    }

    fn times_h(&self, polynomial: &[i16]) -> Polynomial {
        let (ring, mut room) = (self.rules.ring, aligned(polynomial));
        let room = cast_slice_mut(&mut room);
        let product =
            dispatch!(self.engine, |simd| ring.multiply(simd, ring.forward(simd, room), &self.h));
        product.iter().map(|&value| centred(value)).collect()
    }

    pub fn spectrum(&self, polynomial: &[i16]) -> Spectrum {
        let mut blocks = zeroed_vec(polynomial.len() / 16);
        dispatch!(self.engine, |simd| fft::forward(simd, polynomial, &mut blocks));
        unpack(&blocks)
    }

    /// Hashes to `work.c`.
    pub fn hash(&self, parts: &[&[u8]], work: &mut Workspace) {
        dispatch!(self.engine, |simd| {
            hash_to_point(simd, &mut Shake256::of(simd, parts).finish(), work.c)
        });
    }

    /// Completes the polynomial that is sent.
    pub fn solution(&self, point: &[i16], sent: &[i16]) -> Solution {
        let sign = if self.rules.adds_product { 1 } else { -1 };
        let other = combine(point, &self.times_h(sent), |c, product| centred(c + sign * product));
        let length = dispatch!(self.engine, |simd| self
            .rules
            .unpadded_len(simd, cast_slice(&aligned(sent))));
        let mut s = [other, sent.to_vec()];
        if self.rules.adds_product {
            s.reverse();
        }
        Solution { s, length }
    }

    /// The point and the solution of a header, salt and body that sign these parts of a message.
    pub fn open(&self, signature: &[u8], message: [&[u8]; 2]) -> Result<(Polynomial, Solution)> {
        Workspace::with(self.rules.degree, |work| {
            // Only the point's buffer has the slack that decoding needs.
            dispatch!(self.engine, |simd| self.rules.decode(simd, signature, work.c))?;
            work.s2.copy_from_slice(&work.c[..self.rules.n()]);
            self.hash(&[&signature[1..BODY_START], message[0], message[1]], work);
            Ok((work.c[..work.s2.len()].to_vec(), self.solution(work.c, work.s2)))
        })
    }

    /// u1 and u2.
    pub fn u1_and_u2(&self, mask: &Mask) -> [Polynomial; 2] {
        let u1 = combine(mask.image, &self.times_h(mask.u2), |image, u2_h| centred(image - u2_h));
        [u1, mask.u2.to_vec()]
    }
}
