"""Each check passes the production sampler, and fails a planted bug."""

from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("matplotlib", reason="needs the extra 'lab'")
from scipy import stats

from lanner import lab
from lanner.lab import pvalues

SEED = b"checks"


def test_the_production_samplers_pass():
    checks = [check for group in lab.standard_checks(SEED).values() for check in group]
    assert [check.title for check in checks if not check.passed] == [
        "online-falcon-512: directions",
        "online-falcon-1024: directions",
        "online-falcon-512-roundoff: directions",
    ]
    assert len({check.title for check in checks}) == len(checks)
    assert all(check.passed != check.leaks_by_design for check in checks)


@pytest.mark.parametrize(
    ("check", "bug"),
    [
        (lab.check_scatter, lambda points: points * [1, 0]),
        (lab.check_scatter, lambda points: np.abs(points) * np.sign(points[:, :1])),
        (lab.check_quantiles, lambda points: points * 1.05),
    ],
)
def test_wrong_normals_fail(check, bug):
    sample = lab.normals("solmae-512", seed=SEED)
    assert check(sample).passed
    assert not check(replace(sample, points=bug(sample.points))).passed


def test_a_crown_uniform_in_radius_or_with_a_stray_point_fails():
    sample, random = lab.crown("solmae-1024", seed=SEED), np.random.default_rng(1)
    units = sample.points / np.hypot(*sample.points.T)[:, None]
    for points in (
        units * random.uniform(*sample.radii, (len(units), 1)),
        np.vstack([sample.points, [1, 1]]),
    ):
        assert not lab.check_crown(replace(sample, points=points)).passed


def test_exact_probabilities_are_the_specifications():
    support, _, exact = pvalues.histogram(lab.integers("solmae-512", 0.25, count=1))
    assert exact[support >= 0][:3] == pytest.approx([0.293004, 0.254815, 0.126762], abs=1e-6)


def test_a_shifted_widened_or_stray_integer_fails():
    sample = lab.integers("falcon-512", -1000.3, 1.5, seed=SEED)
    assert lab.check_integers(sample).passed
    for change in ({"centre": -1000.28}, {"width": 1.51}, {"values": np.append(sample.values, 0)}):
        assert not lab.check_integers(replace(sample, **change)).passed


@pytest.mark.parametrize("scheme", ["falcon-512", "online-falcon-512"])
@pytest.mark.parametrize("source", ["attempts", "signed", "presigned"])
def test_norms_one_percent_too_short_fail(scheme, source):
    sample = lab.signatures(scheme, 2000, source=source, seed=SEED)
    assert lab.check_norms(sample).passed
    assert not lab.check_norms(replace(sample, squared_norms=sample.squared_norms * 0.99)).passed


def test_a_leak_fails_the_direction_test_though_the_total_is_right():
    sample = lab.signatures("solmae-512", seed=SEED)
    one_slot = np.ones((4, 256))
    one_slot[2, 77] = 1.2
    for factors in ([[1.01], [0.99], [1.01], [0.99]], [1.01, 0.99] * 128, one_slot):
        leaky = replace(sample, directions=sample.directions * factors)
        assert not lab.check_directions(leaky).passed


def test_p_values_of_a_right_sampler_are_uniform():
    random, real = np.random.default_rng(2), lab.signatures("falcon-512", 50, seed=SEED)
    ideal = [replace(real, directions=random.chisquare(50, (4, 256)) / 50) for _ in range(100)]
    drawn = [lab.masks("online-falcon-512", 2000, seed=bytes([i])) for i in range(100)]
    for p_values in (map(pvalues.directions, ideal), map(pvalues.integers, drawn)):
        assert stats.kstest([*p_values], "uniform").pvalue > 1e-3


def test_a_plot_shows_its_p_value():
    check = lab.check_crown(lab.crown("solmae-512", seed=SEED))
    assert lab.plot(check).axes[0].get_title().endswith(f"p = {check.p_value:.2g}: passes")
