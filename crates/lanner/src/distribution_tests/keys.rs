//! The distribution of the pairs (f, g), and of SOLMAE's keys.

use core::f64::consts::TAU;
use std::{println, vec::Vec};

use bytemuck::{cast_slice_mut, zeroed_vec};

use super::statistics::{
    assert_caught, assert_figure, check_cells, check_gaussian, mean_and_deviation,
};
use crate::{
    Scheme, SigningKey,
    arch::dispatch,
    forms,
    lab::{
        Source,
        dice::Dice,
        lattice::{Polynomial, squared_norm},
        samplers::Sampler,
        specimen::Specimen,
    },
    ntru::Pairs,
    random::chacha::Rows,
    ring::{Residues, Ring},
};

struct Pair {
    f_g: [Polynomial; 2],
    is_kept: bool,
    is_invertible: bool,
}

fn pairs(scheme: Scheme, count: usize) -> Vec<Pair> {
    let (mut dice, degree) = (Dice::new(b"pairs").unwrap(), scheme.degree());
    let mut source = dice.generator();
    let (rows, mut room) = (&mut Rows::new(&mut source), zeroed_vec(3 * degree / 16));
    let mut memory: Vec<Residues> = zeroed_vec(degree / 16);
    let values: &mut [i16] = cast_slice_mut(&mut memory);
    let mut draw = || {
        dispatch!(dice.engine, |simd| {
            let is_kept = match Sampler::of(scheme) {
                Sampler::Solmae(pairs) => pairs.draw(simd, rows, values, &mut room),
                Sampler::Falcon(pairs) => pairs.draw(simd, rows, values, &mut room),
            };
            let f_g = [0, degree].map(|start| values[start..][..degree].to_vec());
            let f = scheme.key_rules().ring.forward(simd, &mut values[..degree]);
            Pair { f_g, is_kept, is_invertible: Ring::is_invertible(simd, f) }
        })
    };
    let pairs: Vec<_> = (0..count).map(|_| draw()).collect();
    assert!(pairs.iter().flat_map(|pair| &pair.f_g).all(|p| p.iter().sum::<i16>() & 1 == 1));
    // The search's limit on its tries counts on this.
    let usable = pairs.iter().filter(|pair| pair.is_kept && pair.is_invertible).count();
    println!("{scheme}: {usable} of {count} pairs reach the solver");
    assert!(32 * usable > count);
    pairs
}

#[test]
fn falcons_pairs_are_gaussian_with_odd_sums() {
    for scheme in [Scheme::Falcon512, Scheme::Falcon1024] {
        let values: Vec<_> =
            pairs(scheme, 2000).into_iter().flat_map(|p| p.f_g).flatten().collect();
        let sigma = 1.17 * (12289.0 / (2 * scheme.degree()) as f64).sqrt();
        check_gaussian(&values, 0.0, sigma).unwrap();
        assert_caught("a deviation 1% off", check_gaussian(&values, 0.0, 1.01 * sigma));
    }
}

#[test]
fn pair_gen_has_the_published_figures() {
    for (scheme, count, acceptance, invertible, [length, spread]) in [
        (Scheme::Solmae512, 20_000, 0.051, 0.959, [12773.0, 101.0]),
        (Scheme::Solmae1024, 4000, 0.99995, 0.920, [16291.0, 169.0]),
    ] {
        let pairs = pairs(scheme, count);
        let check_rate = |what, test: fn(&&Pair) -> bool, rate: f64| {
            let seen = pairs.iter().filter(test).count() as f64 / count as f64;
            assert_figure(
                what,
                seen,
                rate,
                ((rate * (1.0 - rate)).max(1e-3) / count as f64).sqrt(),
            );
        };
        check_rate("pairs kept", |pair| pair.is_kept, acceptance);
        check_rate("f invertible", |pair| pair.is_invertible, invertible);
        let kept = || pairs.iter().filter(|pair| pair.is_kept);
        let [mean, deviation] = mean_and_deviation(kept().map(|p| squared_norm(&p.f_g) as f64));
        let error = 1.2 * spread / (kept().count() as f64).sqrt();
        assert_figure("squared length of (f, g)", mean, length, error);
        assert_figure("its deviation", deviation, spread, error);
    }
}

#[test]
fn the_phases_of_solmaes_f_and_g_are_uniform_and_independent() {
    const SIDE: usize = 16;
    for scheme in [Scheme::Solmae512, Scheme::Solmae1024] {
        let specimen = Specimen::new(scheme, Source::Signed, &mut Dice::new(b"").unwrap()).unwrap();
        let cells = |polynomial: &Polynomial| {
            let slots = specimen.lattice.spectrum(polynomial).into_iter();
            slots.map(|z| ((z.im.atan2(z.re) / TAU + 0.5) * SIDE as f64) as usize)
        };
        let pairs = pairs(scheme, 1000);
        let verdict = |other: usize| {
            let both =
                pairs.iter().flat_map(|pair| cells(&pair.f_g[0]).zip(cells(&pair.f_g[other])));
            check_cells("phases", both.map(|(f, g)| f * SIDE + g), &[1.0; SIDE * SIDE])
        };
        verdict(1).unwrap();
        assert_caught("one phase for both", verdict(0));
    }
}

/// Generates, encodes, loads and signs with the keys of `count` seeds.
fn check_solmae_keys(count: u32) {
    for (scheme, published) in
        [(Scheme::Solmae512, [3.53, 23.4]), (Scheme::Solmae1024, [2.82, 26.1])]
    {
        let (dice, mut squares) = (&mut Dice::new(b"keys").unwrap(), [0; 2]);
        for _ in 0..count {
            let key = SigningKey::from_seed(scheme, &dice.throw::<32>()).unwrap();
            let loaded = SigningKey::from_bytes(scheme, key.as_bytes()).unwrap();
            let signature = loaded.sign_with_rng(dice, b"message").unwrap();
            crate::verify(scheme, key.verifying_key().as_bytes(), b"message", &signature).unwrap();
            let basis = forms::private_coefficients(&loaded).unwrap().map(|p| p.to_vec());
            squares
                .iter_mut()
                .zip(basis.chunks(2))
                .for_each(|(sum, row)| *sum += squared_norm(row));
        }
        for ((squares, published), error) in squares.into_iter().zip(published).zip([0.003, 0.1]) {
            let variance = squares as f64 / f64::from(count) / (2 * scheme.degree()) as f64;
            assert_figure("deviation of a key's coefficients", variance.sqrt(), published, error);
        }
    }
}

#[test]
fn seeded_solmae_keys_load_and_sign() {
    check_solmae_keys(100);
}

#[test]
#[ignore = "takes minutes"]
fn twenty_thousand_seeded_solmae_keys_load_and_sign() {
    check_solmae_keys(20_000);
}
