//! The deterministic signer, written plainly, in which two known mistakes can be planted.

use std::vec::Vec;

use super::SCHEME;
use crate::{
    SigningKey,
    arch::Complex,
    falcon::{FALCON_1024, tests::reference::Generator},
    forms,
    ring::roots::root,
    testing::model::{compress, hash_to_point, shake256},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Plant {
    Nothing,
    /// The shortcut of the reference's expanded-key signer, at nodes of two slots.
    Tree,
    /// A fused multiply-add in each complex product.
    Fused,
}

type Slot = Complex<f64>;

fn conjugate(Slot { re, im }: Slot) -> Slot {
    Slot { re, im: -im }
}

fn each(len: usize, slot: impl Fn(usize) -> Slot) -> Vec<Slot> {
    (0..len).map(slot).collect()
}

impl Plant {
    fn times(self, a: Slot, b: Slot) -> Slot {
        match self {
            Self::Fused => {
                Slot { re: a.re.mul_add(b.re, -(a.im * b.im)), im: a.re.mul_add(b.im, a.im * b.re) }
            }
            Self::Nothing | Self::Tree => a * b,
        }
    }

    /// A slot times one of the roots for merging two runs of `half`, or times its conjugate.
    fn turn(self, x: Slot, half: usize, index: usize, sign: f64) -> Slot {
        let [re, im] = root(half + index);
        if self == Self::Tree && half == 1 {
            return Slot { re: (x.re - sign * x.im) * re, im: (x.im + sign * x.re) * re };
        }
        self.times(x, Slot { re, im: sign * im })
    }

    fn split(self, x: &[Slot]) -> [Vec<Slot>; 2] {
        let half = x.len() / 2;
        let odd = each(half, |i| self.turn(x[i] - x[half + i], half, i, -1.0).scale(0.5));
        [each(half, |i| (x[i] + x[half + i]).scale(0.5)), odd]
    }

    fn merge(self, [even, odd]: [Vec<Slot>; 2]) -> Vec<Slot> {
        let half = even.len();
        let turned = each(half, |i| self.turn(odd[i], half, i, 1.0));
        [each(half, |i| even[i] + turned[i]), each(half, |i| even[i] - turned[i])].concat()
    }

    /// The tree signer's shortcut is in its walk alone.
    fn outside_the_walk(self) -> Self {
        if self == Self::Tree { Self::Nothing } else { self }
    }

    fn fft(self, p: &[i16]) -> Vec<Slot> {
        if let &[re, im] = p {
            return [Slot { re: re.into(), im: im.into() }].into();
        }
        let part = |first| p[first..].iter().copied().step_by(2).collect::<Vec<_>>();
        self.outside_the_walk().merge([self.fft(&part(0)), self.fft(&part(1))])
    }

    fn inverse_fft(self, x: &[Slot]) -> Vec<f64> {
        if let &[Slot { re, im }] = x {
            return [re, im].into();
        }
        let [even, odd] = self.outside_the_walk().split(x).map(|part| self.inverse_fft(&part));
        even.into_iter().zip(odd).flat_map(<[f64; 2]>::from).collect()
    }
}

struct Walk {
    plant: Plant,
    generator: Generator,
    centres: Vec<f64>,
}

impl Walk {
    fn sample(
        &mut self,
        [t0, t1]: [Vec<Slot>; 2],
        [g00, g01, g11]: [&[Slot]; 3],
    ) -> [Vec<Slot>; 2] {
        let (plant, len) = (self.plant, t0.len());
        let m = each(len, |i| plant.times(g01[i], conjugate(g00[i]).scale(1.0 / g00[i].norm())));
        let z1 = self.descend(&t1, &each(len, |i| g11[i] - plant.times(m[i], conjugate(g01[i]))));
        let t0 = each(len, |i| t0[i] + plant.times(t1[i] - z1[i], conjugate(m[i])));
        [self.descend(&t0, g00), z1]
    }

    fn descend(&mut self, t: &[Slot], d: &[Slot]) -> Vec<Slot> {
        if let (&[t], &[d]) = (t, d) {
            let inverse_sigma = d.re.sqrt() * FALCON_1024.inverse_sigma;
            let [re, im] = [t.re, t.im].map(|mu| {
                self.centres.extend([mu, inverse_sigma]);
                self.generator.sample(mu, inverse_sigma, FALCON_1024.sigma_min, &mut Vec::new())
            });
            return [Slot { re, im }].into();
        }
        let [d0, d1] = self.plant.outside_the_walk().split(d);
        let z = self.sample(self.plant.split(t), [&d0, &d1, &d0]);
        self.plant.merge(z)
    }
}

/// The first attempt's signature, and the centre and 1/sigma of each call of SamplerZ.
pub fn sign(plant: Plant, key: &[u8], message: &[u8]) -> (Vec<u8>, Vec<f64>) {
    let basis = forms::private_coefficients(&SigningKey::from_bytes(SCHEME, key).unwrap()).unwrap();
    let [f, g, big_f, big_g] = basis.map(|polynomial| plant.fft(&polynomial));
    let salt = [&b"\0\x0aFALCON_DET"[..], &[0; 28]].concat();
    let c = plant.fft(&hash_to_point(&[&salt, message].concat(), 1024));
    let (len, times) = (c.len(), |a, b| plant.times(a, b));

    let g00 = each(len, |i| Slot::real(g[i].norm() + f[i].norm()));
    let g01 = each(len, |i| times(g[i], conjugate(big_g[i])) + times(f[i], conjugate(big_f[i])));
    let g11 = each(len, |i| Slot::real(big_g[i].norm() + big_f[i].norm()));
    let t0 = each(len, |i| times(c[i], big_f[i]).scale(-1.0 / 12289.0));
    let t1 = each(len, |i| times(c[i], f[i]).scale(1.0 / 12289.0));

    let generator = Generator::new(&shake256(&[&[10], key, message].concat(), 56));
    let mut walk = Walk { plant, generator, centres: Vec::new() };
    let [z0, z1] = walk.sample([t0, t1], [&g00, &g01, &g11]);
    let s2 = plant.inverse_fft(&each(len, |i| times(z0[i], f[i]) + times(z1[i], big_f[i])));
    let s2: Vec<_> = s2.iter().map(|value| value.round_ties_even() as i16).collect();
    ([&[0xba, 0], &compress(&s2)[..]].concat(), walk.centres)
}
