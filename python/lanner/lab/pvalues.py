"""The statistical tests. Each gives the chance of a result so extreme from a right sampler."""

import numpy as np
from scipy import stats

from lanner.lab.samples import Crown, Integers, Ints, Normals, Reals, Signatures

# Pearson's test needs about this many in each cell.
_LEAST_EXPECTED = 10


def _require(count: int, least: int) -> None:
    if count < least:
        raise ValueError(f"this test needs at least {least} samples, not {count}")


def _uniform_in_square(x: Reals, y: Reals) -> float:
    _require(len(x), 4 * _LEAST_EXPECTED)
    side = min(16, int(np.sqrt(len(x) / _LEAST_EXPECTED)))
    counts, _, _ = np.histogram2d(x, y, side, [(0, 1), (0, 1)])
    return float(stats.chisquare(counts.ravel()).pvalue) if counts.sum() == len(x) else 0.0


def scatter(sample: Normals) -> float:
    return _uniform_in_square(*stats.norm.cdf(sample.points.T / np.sqrt(sample.variance)))


def squared_lengths(sample: Normals) -> Reals:
    """Chi-square with two degrees of freedom, from a right sampler."""
    return np.asarray((sample.points**2).sum(axis=1) / sample.variance)


def quantiles(sample: Normals) -> float:
    return float(stats.kstest(squared_lengths(sample), stats.chi2(2).cdf).pvalue)


def crown(sample: Crown) -> float:
    (x, y), (inner, outer) = sample.points.T, np.square(sample.radii)
    area = (x**2 + y**2 - inner) / (outer - inner)
    return _uniform_in_square(area.round(12), np.arctan2(y, x) / (2 * np.pi) + 0.5)


def histogram(sample: Integers) -> tuple[Ints, Ints, Reals]:
    """Every integer of any likelihood, how often it came up, and its exact probability."""
    reach = int(np.ceil(12 * sample.width))
    support = np.arange(-reach, reach + 1) + round(sample.centre)
    weights = np.exp(-0.5 * ((support - sample.centre) / sample.width) ** 2)
    inside = sample.values[(sample.values >= support[0]) & (sample.values <= support[-1])]
    counts = np.bincount(inside - support[0], minlength=len(support))
    return support, counts, weights / weights.sum()


def integers(sample: Integers) -> float:
    total = len(sample.values)
    _require(total, 10 * _LEAST_EXPECTED)
    _, counts, probabilities = histogram(sample)
    if counts.sum() < total:
        return 0.0
    # Neighbours share a cell until it expects enough, and the last cell takes the rest.
    starts, expected = [0], 0.0
    for index, probability in enumerate(probabilities):
        expected += total * probability
        if expected >= _LEAST_EXPECTED:
            starts, expected = [*starts, index + 1], 0.0
    cells = [np.add.reduceat(row, starts[:-1]) for row in (counts, total * probabilities)]
    return float(stats.chisquare(*cells).pvalue)


def freedom(sample: Signatures) -> int:
    """The coefficients in a signature: 2n."""
    return sample.directions.size


def offsets(sample: Signatures) -> Reals:
    """Each masked signature is a Gaussian about its preimage, and any other about zero."""
    lengths = sample.preimage_lengths if sample.preimage_lengths.size else np.zeros(1)
    return (lengths / sample.deviation) ** 2


def norms(sample: Signatures) -> float:
    law, variance = stats.ncx2(freedom(sample), offsets(sample)), sample.deviation**2
    ranks = law.cdf(sample.squared_norms / variance)
    if sample.source != "attempts":
        if sample.squared_norms.max() > sample.bound:
            return 0.0
        ranks /= law.cdf(sample.bound / variance)
    return float(stats.kstest(ranks, "uniform").pvalue)


def directions(sample: Signatures) -> float:
    """The least of six tests, corrected for their number: the mean of each of the four parts,
    the scatter of all slots, and the worst slot."""
    count, slots = len(sample.squared_norms), sample.directions.shape[1]

    def two_sided(squares: Reals, degrees: int) -> Reals:
        law = stats.chi2(degrees)
        return np.asarray(2 * np.minimum(law.cdf(squares), law.sf(squares)))

    def least_of(p_values: Reals) -> float:
        return float(stats.beta(1, p_values.size).cdf(p_values.min()))

    parts = two_sided(count * sample.directions.sum(axis=1), count * slots)
    each = two_sided(count * sample.directions, count)
    spread = stats.chi2(each.size).sf(stats.chi2(1).isf(each).sum())
    return least_of(np.array([*parts, spread, least_of(each)]))
