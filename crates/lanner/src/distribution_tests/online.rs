//! The figures of the few-time schemes.

use std::{println, vec::Vec};

use super::{
    sphere::Observation,
    statistics::{assert_caught, assert_figure, mean_and_deviation},
};
use crate::{
    Scheme,
    few_time::Profile,
    lab::{self, Signatures, Source, dice::Dice, specimen::Specimen},
    online::bits_lost_per_use,
};

/// Means and deviations over twelve keys at degree 512, and three at 1024.
struct Published {
    scheme: Scheme,
    preimage: [f64; 2],
    coefficient: f64,
    norm: f64,
    bytes: [f64; 2],
    loss: f64,
    /// The relative sampling error of the preimage's mean. Round-off varies much between keys.
    error: f64,
}

const PUBLISHED: [Published; 3] = [
    Published {
        scheme: Scheme::OnlineFalcon512,
        preimage: [1178.0, 32.0],
        coefficient: 165.1,
        norm: 5283.0,
        bytes: [654.8, 2.2],
        loss: 6.7,
        error: 0.001,
    },
    Published {
        scheme: Scheme::OnlineFalcon1024,
        preimage: [1673.0, 31.0],
        coefficient: 168.1,
        norm: 7607.0,
        bytes: [1270.4, 3.1],
        loss: 7.6,
        error: 0.001,
    },
    Published {
        scheme: Scheme::OnlineFalcon512Roundoff,
        preimage: [5615.0, 301.0],
        coefficient: 277.6,
        norm: 8881.0,
        bytes: [697.7, 4.3],
        loss: 10.38,
        error: 0.008,
    },
];

#[test]
fn masked_signatures_have_the_published_lengths_and_deviations() {
    for Published { scheme, preimage, coefficient, norm, bytes, loss, error } in PUBLISHED {
        println!("{scheme}");
        let keys: Vec<_> = (0..48)
            .map(|i| lab::signatures(scheme, Source::Attempts, &[i], 100).unwrap())
            .collect();
        let over_all =
            |values: fn(&Signatures) -> Vec<f64>| mean_and_deviation(keys.iter().flat_map(values));
        let [mean, deviation] = over_all(|key| key.preimage_lengths.clone());
        assert_figure("preimage", mean, preimage[0], error * preimage[0]);
        assert_figure("its deviation", deviation, preimage[1], 0.7 * error * preimage[0]);
        let [variance, _] = over_all(|key| key.variances.to_vec());
        assert_figure("coefficient", variance.sqrt(), coefficient, 0.4 * error * coefficient);
        let [length, _] =
            over_all(|key| key.squared_norms.iter().map(|&n| (n as f64).sqrt()).collect());
        assert_figure("norm", length, norm, 0.4 * error * norm);
        let lengths = over_all(|key| key.lengths.iter().map(|&length| length as f64).collect());
        assert_figure("bytes", lengths[0], bytes[0], 70.0 * error);
        assert_figure("their deviation", lengths[1], bytes[1], 50.0 * error);

        let &Profile { cap, mask, .. } = scheme.profile().unwrap();
        let mask_sigma = mask.deviation.into();
        let ours = bits_lost_per_use(mean * mean + deviation * deviation, cap, mask_sigma);
        assert_figure("bits lost a use", ours, loss, 0.015);
    }
}

#[test]
fn tokens_release_only_what_is_within_the_cap_and_the_bound() {
    for Published { scheme, .. } in PUBLISHED {
        let seen = lab::signatures(scheme, Source::Presigned, b"token", 1500).unwrap();
        assert_eq!(seen.preimage_lengths.len(), 1500);
        assert!(
            seen.preimage_lengths.iter().all(|&length| length <= scheme.profile().unwrap().cap)
        );
        assert!(seen.squared_norms.iter().all(|&norm| norm <= seen.bound));
    }
}

/// Rounding errors are uniform, so a preimage adds a twelfth of each Gram-Schmidt vector's squared
/// length to the masks' variance. That is the leak which limits a token's uses, and there is no more.
#[test]
fn masked_signatures_show_the_key_only_as_theory_says() {
    let verdict = |scheme| {
        let dice = &mut Dice::new(b"leak").unwrap();
        let specimen = Specimen::new(scheme, Source::Presigned, dice).unwrap();
        let mut seen = Observation::new(&specimen, 4000, || specimen.sample(dice).unwrap());
        assert_caught("a token that is used 4000 times", seen.direction_test());

        let [f, g] = [0, 1].map(|i| specimen.lattice.spectrum(&specimen.lattice.basis[i]));
        for (part, slots) in seen.signatures.directions.iter_mut().enumerate() {
            for (p, mean_square) in slots.iter_mut().enumerate() {
                let first = f[p].norm() + g[p].norm();
                let length = if part < 2 { first } else { 12289f64.powi(2) / first };
                *mean_square /= 1.0 + length / 12.0 / specimen.deviation.powi(2);
            }
        }
        seen.direction_test()
    };
    verdict(Scheme::OnlineFalcon512).unwrap();
    verdict(Scheme::OnlineFalcon1024).unwrap();
    assert_caught("round-off in place of nearest plane", verdict(Scheme::OnlineFalcon512Roundoff));
}

#[test]
fn the_formula_gives_every_row_of_the_papers_table_1() {
    let loss = |sigma| bits_lost_per_use(5584.61 * 5584.61, 6495.62, sigma);
    for (sigma, published) in [
        (16.0, 17.87),
        (32.0, 15.87),
        (64.0, 13.87),
        (128.0, 11.87),
        (174.51, 10.97),
        (215.0, 10.38),
        (256.0, 9.87),
        (987.23, 6.02),
        (5584.61, 1.98),
    ] {
        println!("sigma {sigma}: {:.4}", loss(sigma));
        assert!((loss(sigma) - published).abs() < 0.01);
    }
    assert!([0.0, -1.0, f64::NAN, 1e-200].into_iter().all(|sigma| loss(sigma).is_nan()));
}
