//! The shortcut in SamplerZ never departs from the reference.

use std::vec::Vec;

use crate::{
    arch::{Complex, Real, Simd, Vector, on_every_backend},
    deterministic::{
        ber_exp::threshold,
        sampler_z::{MARGIN, SamplerZ, budgets, excess, exponent_and_scale},
    },
    falcon::{self, FALCON_1024, Leaf, parameters::SIGMA_MAX, tests::reference::Generator},
    math::{logarithm, reciprocal},
    random::candidates::Width,
    testing::model::Dice,
};

const SIGMA_MIN: f64 = FALCON_1024.sigma_min;

fn uniform(dice: &mut Dice) -> f64 {
    (u64::from_le_bytes(dice.bytes(8).try_into().unwrap()) >> 11) as f64 / (1u64 << 53) as f64
}

fn random_leaf(dice: &mut Dice) -> Leaf {
    let inverse_sigma = 1.0 / (SIGMA_MIN + uniform(dice) * (SIGMA_MAX - SIGMA_MIN));
    let two_sigma_squared = reciprocal(inverse_sigma * inverse_sigma * 0.5);
    Leaf {
        width: Width { two_sigma_squared, ln_ccs: logarithm(inverse_sigma * SIGMA_MIN) },
        inverse_sigma,
    }
}

fn sample<S: Simd>(simd: S, sampler: &mut SamplerZ, mu: [f64; 2], leaf: Leaf) -> [f64; 2] {
    let [re, im] = mu.map(S::Real::splat);
    let Complex { re, im } = falcon::SamplerZ::sample(sampler, simd, Complex { re, im }, leaf);
    [re.lanes()[0], im.lanes()[0]]
}

/// Enough rounds for about a thousand ties, and for every way in which a buffer can end.
#[test]
fn long_streams_give_the_model_s_integers() {
    let dice = &mut Dice::new(20);
    // The second seed's counter carries into its high word, and then wraps.
    for seed in [dice.bytes(56), [dice.bytes(48), (u64::MAX - 100).to_le_bytes().into()].concat()] {
        let mut model = Generator::new(&seed);
        let mut draw = |i: usize| {
            let (leaf, near) = (random_leaf(dice), 2000.0 * uniform(dice) - 1000.0);
            let edges = [near.round(), near.round().next_down(), -0.0, -1e-300, near];
            let mu = [near, edges[i % 5]];
            (
                mu,
                leaf,
                mu.map(|mu| model.sample(mu, leaf.inverse_sigma, SIGMA_MIN, &mut Vec::new())),
            )
        };
        let calls: Vec<_> = (0..40_000).map(&mut draw).collect();
        on_every_backend!(|simd| {
            let sampler = &mut SamplerZ::new(seed[..].try_into().unwrap(), SIGMA_MIN);
            for &(mu, leaf, expected) in &calls {
                assert_eq!(sample(simd, sampler, mu, leaf), expected);
            }
        });
    }
}

/// Chance never puts a threshold beside the end of a byte's interval, so this looks for one: it
/// bisects on the centre, down to neighbouring values on the two sides of that end.
#[test]
fn the_margin_is_far_wider_than_the_errors_at_the_edge_of_a_tie() {
    let (dice, mut worst, mut edges) = (&mut Dice::new(21), 0f64, 0);
    for _ in 0..20_000 {
        let (leaf, z0) = (random_leaf(dice), dice.below(6) as f64);
        let (z, base) = (-z0, z0 * z0 / (2.0 * SIGMA_MAX * SIGMA_MAX));
        let top_byte = |mu| {
            let [x, ccs] = exponent_and_scale([mu, z, base, leaf.inverse_sigma, SIGMA_MIN]);
            threshold(x, ccs) >> 56
        };
        let (mut inside, mut outside, byte) = (0.0, 1f64.next_down(), top_byte(uniform(dice)));
        if top_byte(outside) >= byte {
            continue;
        }
        for _ in 0..60 {
            let middle = (inside + outside) / 2.0;
            *(if top_byte(middle) >= byte { &mut inside } else { &mut outside }) = middle;
        }
        // This byte ties at the one centre, and the byte below it at the other.
        let (maybe, surely) = (budgets(base, byte as f64)[0], budgets(base, byte as f64 - 1.0)[1]);
        let slack = |mu, budget| excess(mu, z, budget, leaf) / leaf.width.two_sigma_squared;
        for error in [slack(inside, maybe) + MARGIN, slack(outside, surely) - MARGIN] {
            worst = worst.max(error.abs());
        }
        edges += 1;
    }
    assert!(edges > 10_000 && worst < MARGIN / 16.0, "{edges} edges, 2^{}", worst.log2());
}

/// ApproxExp is wrong for a negative argument, which the shortcut would not imitate. From eight
/// halvings on, the threshold's top byte is zero in any case.
#[test]
fn no_rounding_takes_the_reduced_exponent_below_zero() {
    use core::f64::consts::{LN_2, LOG2_E};
    for halvings in (1..=8).map(f64::from) {
        assert!(Real::floor((halvings * LN_2).next_down() * LOG2_E) < halvings);
    }
}
