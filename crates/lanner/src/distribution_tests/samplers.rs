//! The distributions of the integer samplers, the normals, the crown and the masks.

use core::f64::consts::TAU;
use std::vec::Vec;

use super::statistics::{Verdict, assert_caught, assert_figure, check_cells, check_gaussian};
use crate::{
    Scheme,
    arch::Simd,
    lab::{self, dice::Dice, samplers::integers_from},
    random::chacha::{Batch, ChaCha, Entropy},
};

const COUNT: usize = 200_000;
const SOLMAE: [Scheme; 2] = [Scheme::Solmae512, Scheme::Solmae1024];

fn check_integers(count: usize) {
    let centres = [0.0, 1e-9, 0.1, 0.25, 0.5, 0.75, -1e-18, -0.3, 17.0, -4321.875];
    for scheme in [Scheme::Falcon512, Scheme::Falcon1024].into_iter().chain(SOLMAE) {
        let (narrowest, widest) = lab::widths(scheme).into_inner();
        let mut widths = [narrowest, 1.4, 1.55, 1.7, widest].map(|w| w.min(widest)).to_vec();
        widths.dedup();
        for (width, centre) in widths.into_iter().flat_map(|w| centres.map(|centre| (w, centre))) {
            let seed = std::format!("{scheme} at {centre} with width {width}");
            let values = lab::integers(scheme, centre, width, seed.as_bytes(), count).unwrap();
            check_gaussian(&values, centre, width).expect(&seed);
        }
    }
}

#[test]
fn integers_are_gaussian_at_every_centre_and_width() {
    check_integers(COUNT);
}

#[test]
#[ignore = "takes minutes"]
fn many_integers_are_gaussian_at_every_centre_and_width() {
    check_integers(4_000_000);
}

#[test]
fn the_z_sampler_has_the_published_probabilities() {
    for (scheme, centre, chances) in [
        (Scheme::Solmae512, 0.0, [0.298163, 0.225507, 0.097561]),
        (Scheme::Solmae512, 0.5, [0.278055, 0.278055, 0.159053]),
        (Scheme::Solmae1024, 0.25, [0.290281, 0.253124, 0.127616]),
    ] {
        let values = lab::integers(scheme, centre, *lab::widths(scheme).end(), b"", COUNT).unwrap();
        for (z, chance) in (0..).zip(chances) {
            let share = values.iter().filter(|&&value| value == z).count() as f64 / COUNT as f64;
            assert_figure("a Z-sampler's value", share, chance, (chance / COUNT as f64).sqrt());
        }
    }
}

type Fault = fn(&mut Batch);

/// The real generator, with a fault in every batch.
struct Faulty(ChaCha, Fault);

impl Entropy for Faulty {
    fn next_pair<S: Simd>(&mut self, simd: S, pair: &mut [Batch; 2]) {
        self.0.next_pair(simd, pair);
        pair.iter_mut().for_each(self.1);
    }
}

#[test]
fn planted_bugs_in_the_integer_samplers_are_caught() {
    let dice = &mut Dice::new(b"bugs").unwrap();
    for scheme in [Scheme::Falcon512, Scheme::Solmae512] {
        let (centre, width) = (0.3, *lab::widths(scheme).start());
        let mut verdict = |fault: Fault, given_centre| {
            let source = &mut Faulty(dice.generator(), fault);
            let values = integers_from(dice.engine, source, scheme, given_centre, width, COUNT);
            check_gaussian(&values, centre, width)
        };
        verdict(|_| (), centre).unwrap();
        assert_caught("a centre off by 0.03", verdict(|_| (), centre + 0.03));
        let faults: [(_, Fault); 4] = [
            ("one lane with a bit of its number stuck", |batch| {
                (0..5).for_each(|i| batch[3 * i].0[3] &= !(1 << 62 | 1 << 30));
            }),
            ("one group always upward", |batch| batch[0].0 = batch[0].0.map(|w| w | 1 << 63)),
            ("a bit used for both the number and the side", |batch| {
                batch[0].0 = batch[0].0.map(|w| w << 1 & 1 << 63 | w & u64::MAX >> 1);
            }),
            ("neighbours that share their words", |batch| {
                batch.iter_mut().for_each(|row| row.0[1] = row.0[0]);
            }),
        ];
        for (bug, fault) in faults {
            assert_caught(bug, verdict(fault, centre));
        }
    }
    let too_wide = lab::integers(Scheme::Falcon512, 0.3, 1.53, b"", COUNT).unwrap();
    assert_caught("a width 2% too great", check_gaussian(&too_wide, 0.3, 1.5));
}

/// Checks that angles, and the values of `share` at the squared radii, are uniform and independent,
/// both within a point and from one point to the next.
fn check_polar(points: &[[f64; 2]], share: impl Fn(f64) -> f64) -> Verdict {
    const SIDE: usize = 16;
    let cell = |uniform: f64| (uniform * SIDE as f64).floor() as isize as usize;
    let shares: Vec<_> = points.iter().map(|[x, y]| share(x * x + y * y)).collect();
    // Cells that halve towards zero resolve the normals' tail.
    let halvings: Vec<_> = (0..64).map(|k| 0.5f64.powi(k)).collect();
    check_cells("radius", shares.iter().map(|u| (-u.log2()).floor() as isize as usize), &halvings)?;
    let radii: Vec<_> = shares.into_iter().map(cell).collect();
    let angles: Vec<_> = points.iter().map(|&[x, y]| cell(y.atan2(x) / TAU + 0.5)).collect();
    let pairs = [(&radii[..], &angles[..]), (&radii, &radii[1..]), (&angles, &angles[1..])];
    pairs.into_iter().try_for_each(|(a, b)| {
        let cells = a.iter().zip(b).step_by(2).map(|(a, b)| a * SIDE + b);
        check_cells("radii and angles", cells, &[1.0; SIDE * SIDE])
    })
}

#[test]
fn the_n_sampler_gives_independent_normals() {
    for scheme in SOLMAE {
        let points = lab::normals(scheme, b"normals", COUNT).unwrap().points;
        let verdict = |bug: fn([f64; 2]) -> [f64; 2]| {
            let points: Vec<_> = points.iter().copied().map(bug).collect();
            check_polar(&points, |square| (-square / scheme.degree() as f64).exp())
        };
        verdict(|point| point).unwrap();
        assert_caught("a radius 2% too great", verdict(|point| point.map(|x| 1.02 * x)));
        assert_caught("half of the circle", verdict(|[x, y]| [x.abs(), y]));
        assert_caught("no imaginary part", verdict(|[x, y]| [x.hypot(y), 0.0]));
    }
}

#[test]
fn unif_crown_is_uniform_between_its_circles() {
    for scheme in SOLMAE {
        let lab::Crown { radii: [inner, outer], points } = lab::crown(scheme, b"", COUNT).unwrap();
        let share = |square| (square - inner * inner) / (outer * outer - inner * inner);
        check_polar(&points, share).unwrap();
        let skewed = points.iter().map(|&[x, y]| {
            let radius = inner + share(x * x + y * y) * (outer - inner);
            [x, y].map(|part| part * radius / x.hypot(y))
        });
        assert_caught("a uniform radius", check_polar(&skewed.collect::<Vec<_>>(), share));
    }
}

#[test]
fn masks_are_independent_wide_gaussians() {
    for (scheme, sigma) in [
        (Scheme::OnlineFalcon512, 161.0),
        (Scheme::OnlineFalcon1024, 164.0),
        (Scheme::OnlineFalcon512Roundoff, 215.0),
    ] {
        let lab::Masks { deviation, coefficients } = lab::masks(scheme, b"", 1 << 20).unwrap();
        assert_eq!(deviation, sigma);
        let verdict = |bug: &dyn Fn(usize) -> i16| {
            check_gaussian(&(0..coefficients.len()).map(bug).collect::<Vec<_>>(), 0.0, sigma)
        };
        verdict(&|i| coefficients[i]).unwrap();
        assert_caught("masks cut to 8 bits", verdict(&|i| (coefficients[i] as i8).into()));
        assert_caught("u2 equal to u1", verdict(&|i| coefficients[i & !scheme.degree()]));
        assert_caught("a tail cut off", verdict(&|i| coefficients[i].clamp(-550, 550)));
        assert_caught("a deviation 1% off", check_gaussian(&coefficients, 0.0, 1.01 * sigma));
    }
}
