//! The direction test: a signature's coordinates along the two Gram-Schmidt vectors, slot by slot.

use super::lattice::{Lattice, Solution, Spectrum};

/// The FFTs of f and g, scaled so that a right sampler's coordinates are standard normals.
pub(crate) struct Compass<'a> {
    lattice: &'a Lattice,
    f: Spectrum,
    g: Spectrum,
}

impl<'a> Compass<'a> {
    pub fn new(lattice: &'a Lattice, deviation: f64) -> Self {
        let [mut f, mut g] = [0, 1].map(|i| lattice.spectrum(&lattice.basis[i]));
        let slots = f.len() as f64;
        for (f, g) in f.iter_mut().zip(&mut g) {
            let scale = 1.0 / (deviation * (slots * (f.norm() + g.norm())).sqrt());
            (*f, *g) = (f.scale(scale), g.scale(scale));
        }
        Self { lattice, f, g }
    }

    /// A, along (f, g), and B, across it.
    pub fn coordinates(&self, solution: &Solution) -> [Spectrum; 2] {
        let [s1, s2] = solution.s.each_ref().map(|s| self.lattice.spectrum(s));
        let coordinates = (0..s1.len()).map(|p| {
            // Falcon's first basis vector is (g, -f) where SOLMAE's is (f, g).
            let (a, b) = match self.lattice.rules.adds_product {
                true => (s1[p], s2[p]),
                false => (s2[p].scale(-1.0), s1[p]),
            };
            let (f, g) = (self.f[p], self.g[p]);
            (a.mul_conjugate(f) + b.mul_conjugate(g), f * b - g * a)
        });
        <(Spectrum, Spectrum)>::into(coordinates.unzip())
    }
}
