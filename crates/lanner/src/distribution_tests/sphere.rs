//! Whether signatures are spherical Gaussians, seen along the secret basis.

use core::f64::consts::PI;
use std::{vec, vec::Vec};

use super::statistics::{Verdict, check_scores, chi_square_below, chi_square_score};
use crate::{
    arch::Complex,
    lab::{
        Signatures,
        directions::Compass,
        lattice::{Lattice, Spectrum},
        specimen::{Sample, Specimen},
    },
};

/// The Gram-Schmidt basis of all 2n dimensions, in the order of Falcon's tree but without its code.
pub struct GramSchmidt {
    /// In each slot, the squared lengths of the two vectors over the ring.
    lengths: [Vec<f64>; 2],
    /// Entries m/2 to m are the roots for splitting m slots.
    roots: Spectrum,
}

impl GramSchmidt {
    pub fn new(lattice: &Lattice) -> Self {
        let [f, g] = [0, 1].map(|i| lattice.spectrum(&lattice.basis[i]));
        let first: Vec<_> = f.iter().zip(g).map(|(f, g)| f.norm() + g.norm()).collect();
        let second = first.iter().map(|length| 12289f64.powi(2) / length).collect();
        let roots = (0..f.len()).map(|index| {
            let half = 1 << index.max(1).ilog2();
            let (im, re) = (PI * (1 + 4 * (index % half)) as f64 / (4 * half) as f64).sin_cos();
            Complex { re, im }
        });
        Self { lengths: [first, second], roots: roots.collect() }
    }

    /// Turns the direction test's A and B into coordinates along the leaves, two for each, and gives
    /// the leaves' squared lengths too.
    pub fn leaves(&self, coordinates: [Spectrum; 2]) -> (Spectrum, Vec<f64>) {
        let (mut t, mut d) = (coordinates.concat(), self.lengths.concat());
        let mut size = self.roots.len();
        t.iter_mut().zip(&d).for_each(|(t, d)| *t = t.scale((size as f64 / d).sqrt()));
        while size > 1 {
            size /= 2;
            for low in (0..t.len()).filter(|i| i & size == 0) {
                let (high, root) = (low + size, self.roots[size + low % size]);
                let (mean, tilt) = (0.5 * (d[low] + d[high]), 0.5 * (d[low] - d[high]));
                let odd = (t[low] - t[high]).mul_conjugate(root).scale(0.5);
                t[low] = (t[low] + t[high]).scale(0.5) + (odd * root).scale(tilt / mean);
                (t[high], d[low], d[high]) = (odd, mean, mean - tilt * tilt / mean);
            }
        }
        (t.iter().zip(&d).map(|(t, d)| t.scale(d.sqrt())).collect(), d)
    }
}

/// The lab's statistics, and moments that they leave out.
pub struct Observation {
    pub signatures: Signatures,
    /// For each leaf, the sums of x, y, x^2, y^2 and xy.
    leaves: Vec<[f64; 5]>,
    /// For each slot, the sum of A times the conjugate of B.
    crossed: Spectrum,
}

impl Observation {
    pub fn new(specimen: &Specimen, count: usize, mut next: impl FnMut() -> Sample) -> Self {
        let (lattice, degree) = (&specimen.lattice, specimen.lattice.rules.n());
        let (compass, basis) =
            (Compass::new(lattice, specimen.deviation), GramSchmidt::new(lattice));
        let (mut leaves, mut crossed) =
            (vec![[0.0; 5]; degree], vec![Complex::real(0.0); degree / 2]);
        let signatures = Signatures::measure(specimen, count, &mut || {
            let sample = next();
            let [a, b] = compass.coordinates(&sample.solution);
            for (p, sum) in crossed.iter_mut().enumerate() {
                *sum = *sum + a[p].mul_conjugate(b[p]);
            }
            for (sums, Complex { re: x, im: y }) in leaves.iter_mut().zip(basis.leaves([a, b]).0) {
                sums.iter_mut()
                    .zip([x, y, x * x, y * y, x * y])
                    .for_each(|(sum, term)| *sum += term);
            }
            Ok(sample)
        });
        Self { signatures: signatures.unwrap(), leaves, crossed }
    }

    fn count(&self) -> usize {
        self.signatures.squared_norms.len()
    }

    /// The mean square of any one coordinate, which cutting off at the bound lowers a little.
    fn mean_square(&self) -> f64 {
        let Signatures { bound, deviation, squared_norms, .. } = &self.signatures;
        if squared_norms.iter().any(|norm| norm > bound) {
            return 1.0;
        }
        let (cut, freedom) = (*bound as f64 / (deviation * deviation), 2 * self.leaves.len());
        chi_square_below(cut, freedom + 2) / chi_square_below(cut, freedom)
    }

    fn square_scores(&self, sums: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
        let (mean_square, count) = (self.mean_square(), self.count());
        sums.map(move |sum| chi_square_score(sum / mean_square, count))
    }

    pub fn direction_test(&self) -> Verdict {
        let parts = ["Re A", "Im A", "Re B", "Im B"].into_iter().zip(&self.signatures.directions);
        parts.into_iter().try_for_each(|(part, slots)| {
            check_scores(part, self.square_scores(slots.iter().map(|m| m * self.count() as f64)))
        })
    }

    pub fn leaf_test(&self) -> Verdict {
        let sums = |moments: core::ops::Range<usize>| {
            self.leaves.iter().flat_map(move |sums| sums[moments.clone()].iter().copied())
        };
        let root = (self.count() as f64).sqrt();
        check_scores("variance along the leaves", self.square_scores(sums(2..4)))?;
        check_scores("mean along the leaves", sums(0..2).map(|sum| sum / root))?;
        check_scores("correlation within a leaf", sums(4..5).map(|sum| sum / root))?;
        let crossed = self.crossed.iter().flat_map(|sum| [sum.re, sum.im]);
        check_scores("correlation of A and B", crossed.map(|sum| sum / root / 2f64.sqrt()))
    }

    pub fn verdict(&self) -> Verdict {
        self.direction_test().and_then(|()| self.leaf_test())
    }
}
