//! Falcon's fast Fourier sampler and SOLMAE's hybrid sampler, as their specifications state them.

use super::{
    draws::{Candidate, Stream},
    fourier::{Complex, fft, inverse_fft, merge, reversed, slotwise, split},
};
use crate::model::Q;

/// The staircase from which integers are proposed, as docs/samplers.md gives it.
struct BaseSampler {
    areas: Vec<u128>,
    /// The area of a weight of 1.
    scale: f64,
}

impl BaseSampler {
    fn new(sigma_min: f64, sigma_max: f64) -> Self {
        let height = |k: i32| {
            let sigma = f64::from(k).clamp(sigma_min, sigma_max);
            sigma_min / sigma * (-0.5 * (f64::from(k) / sigma).powi(2)).exp()
        };
        let scale = (f64::from((255 << 23) - 14) / (0..7).map(height).sum::<f64>()).floor();
        let mut areas: Vec<_> = (1..7).map(|k| (scale * height(k)) as u128 + 2).collect();
        areas.extend([1 << 19; 16]);
        areas.insert(0, (1 << 31) - areas.iter().sum::<u128>());
        Self { areas, scale }
    }

    /// One round of SamplerZ: the integer, if the exponential test accepts it.
    fn round(&self, stream: &mut Stream, centre: f64, sigma: f64, ccs: f64) -> Option<f64> {
        let Candidate { b, number: mut depth } = stream.candidate();
        let mut k = 0;
        while depth >> 64 >= self.areas[k] {
            (depth, k) = (depth - (self.areas[k] << 64), k + 1);
        }
        let z = centre.floor() + if b { k as f64 + 1.0 } else { -(k as f64) };
        let weight = ccs * (-0.5 * ((z - centre) / sigma).powi(2)).exp();
        ((depth + 1) as f64 * 0.5f64.powi(64) < self.scale * weight).then_some(z)
    }

    fn sample(&self, stream: &mut Stream, centre: f64, sigma: f64, ccs: f64) -> f64 {
        std::iter::repeat_with(|| self.round(stream, centre, sigma, ccs)).flatten().next().unwrap()
    }
}

/// The FFTs of f, g, F and G.
pub struct Basis {
    pub f: Vec<Complex>,
    pub g: Vec<Complex>,
    pub big_f: Vec<Complex>,
    pub big_g: Vec<Complex>,
}

impl Basis {
    /// The inner products of (f, g) with itself, of it with (F, G), and of that with itself.
    fn gram(&self) -> [Vec<Complex>; 3] {
        let (short, long) = ([&self.f, &self.g], [&self.big_f, &self.big_g]);
        [(short, short), (short, long), (long, long)].map(|([a0, a1], [b0, b1])| {
            slotwise(a0, |i| a0[i] * b0[i].conj() + a1[i] * b1[i].conj())
        })
    }

    /// The coordinates (-cF/q, cf/q) of the point, which both schemes share.
    fn target(&self, c: &[Complex]) -> [Vec<Complex>; 2] {
        [(&self.big_f, -1.0), (&self.f, 1.0)]
            .map(|(part, sign)| slotwise(c, |i| (c[i] * part[i]).scale(sign / Q as f64)))
    }
}

/// The coordinates of a lattice point near c, in Falcon's way. A leaf's first integer comes from
/// the first stream, and its second from the second.
pub fn falcon(basis: &Basis, c: &[Complex], streams: &mut [Stream; 2]) -> [Vec<Complex>; 2] {
    let (sigma, sigma_min) = match 2 * c.len() {
        512 => (1.0 / 0.006033669668157724, 1.2778336969128337),
        _ => (1.0 / 0.005938645309533116, 1.298280334344292),
    };
    let base = BaseSampler::new(1.2983, 1.8205);
    let leaf = &mut |centre: Complex, diagonal: f64| {
        let sigma = sigma / diagonal.sqrt();
        let re = base.sample(&mut streams[0], centre.re, sigma, sigma_min / sigma);
        Complex { re, im: base.sample(&mut streams[1], centre.im, sigma, sigma_min / sigma) }
    };
    let ([t0, t1], [g00, g01, g11]) = (basis.target(c), basis.gram());
    ff_sampling([&t0, &t1], [&g00, &g01, &g11], leaf)
}

/// ffSampling, which takes the LDL* decomposition of the Gram matrix as it goes.
fn ff_sampling(
    [t0, t1]: [&[Complex]; 2],
    [g00, g01, g11]: [&[Complex]; 3],
    leaf: &mut dyn FnMut(Complex, f64) -> Complex,
) -> [Vec<Complex>; 2] {
    let mut descend = |t: &[Complex], diagonal: &[Complex]| {
        if let &[centre] = t {
            return vec![leaf(centre, diagonal[0].re)];
        }
        let ((t0, t1), (d0, d1)) = (split(t), split(diagonal));
        let [z0, z1] = ff_sampling([&t0, &t1], [&d0, &d1, &d0], leaf);
        merge(&z0, &z1)
    };
    let m = slotwise(t0, |i| g01[i].over(g00[i]));
    let z1 = descend(t1, &slotwise(t1, |i| g11[i] - m[i] * g01[i].conj()));
    let z0 = descend(&slotwise(t0, |i| t0[i] + (t1[i] - z1[i]) * m[i].conj()), g00);
    [z0, z1]
}

/// The same in SOLMAE's way, with integers from the first stream and normals from the second.
pub fn solmae(basis: &Basis, c: &[Complex], streams: &mut [Stream; 2]) -> [Vec<Complex>; 2] {
    let (eta, sigma) = if 2 * c.len() == 512 { (1.338, 173.54f64) } else { (1.351, 245.62) };
    let ([t1, t2], [n, product, _]) = (basis.target(c), basis.gram());
    let z2 = peikert(&t2, |i| (sigma / Q as f64).powi(2) * n[i].re, eta, streams);
    let t1 = slotwise(c, |i| t1[i] + product[i].conj().over(n[i]) * (t2[i] - z2[i]));
    [peikert(&t1, |i| sigma.powi(2) / n[i].re, eta, streams), z2]
}

/// Peikert's sampler, for this variance in each slot.
fn peikert(
    t: &[Complex],
    variance: impl Fn(usize) -> f64,
    eta: f64,
    [integers, normals]: &mut [Stream; 2],
) -> Vec<Complex> {
    let noise: Vec<_> = (0..t.len() / 8).flat_map(|_| normals.normals(2 * t.len())).collect();
    let centres = inverse_fft(&slotwise(t, |i| {
        t[i] - noise[reversed(i, t.len())].scale((variance(i) - eta * eta).max(0.0).sqrt())
    }));
    // Of 64 centres, each has one round before any has its second.
    let (base, mut z) = (BaseSampler::new(eta, eta), Vec::new());
    for run in centres.chunks(64) {
        let firsts: Vec<_> = run.iter().map(|&mu| base.round(integers, mu, eta, 1.0)).collect();
        for (first, &mu) in firsts.into_iter().zip(run) {
            z.push(first.unwrap_or_else(|| base.sample(integers, mu, eta, 1.0)));
        }
    }
    fft(&z)
}
