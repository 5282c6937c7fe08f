"""Each check is a statistical test with the plot that shows what it tests."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from scipy import stats

from lanner.lab import pvalues
from lanner.lab.samples import Crown, Integers, Normals, Reals, Signatures
from lanner.lab.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Panel, grid

# A right sampler fails one of the report's checks about once in 500 runs.
THRESHOLD = 1e-4
_MOST_DOTS = 10_000
_PEARSON, _KOLMOGOROV = "Pearson's chi-square", "Kolmogorov-Smirnov"


@dataclass(frozen=True)
class Check:
    """The outcome of a test. `plot` draws it."""

    title: str
    test: str
    p_value: float
    draw: Panel = field(repr=False)
    leaks_by_design: bool = False
    """Masked signatures are not spherical, which is why a token has few uses."""

    @property
    def passed(self) -> bool:
        """Whether the p-value is at least 1 in 10 000."""
        return self.p_value >= THRESHOLD

    @property
    def verdict(self) -> str:
        """The outcome in words."""
        if self.passed:
            return "passes"
        return "leaks, by design" if self.leaks_by_design else "FAILS"

    @property
    def p_text(self) -> str:
        """The p-value, as plots and tables give it."""
        return "p < 1e-12" if self.p_value < 1e-12 else f"p = {self.p_value:.2g}"


def plot(*checks: Check) -> Figure:
    """Draws checks side by side, each under its p-value."""
    if not checks:
        raise ValueError("give at least one check to plot")

    def panel(check: Check, axes: Axes) -> None:
        check.draw(axes)
        title = f"{check.title}\n{check.p_text}: {check.verdict}"
        axes.set_title(title, color="black" if check.passed else RED)

    columns = 2 if len(checks) == 4 else min(3, len(checks))
    return grid([partial(panel, check) for check in checks], columns, 3.3)


def _dots(axes: Axes, points: Reals, radii: Reals) -> None:
    axes.plot(*points[:_MOST_DOTS].T, ".", color=BLUE, ms=2, mew=0, alpha=0.6, rasterized=True)
    for radius in radii:
        axes.add_patch(Circle((0, 0), radius, fill=False, color=RED, linewidth=0.8, zorder=3))
    axes.set_aspect("equal")


def check_scatter(sample: Normals) -> Check:
    """Whether the N-sampler's points fill cells of equal probability equally."""

    def draw(axes: Axes) -> None:
        _dots(axes, sample.points, np.sqrt(sample.variance) * np.arange(1.0, 4.0))
        axes.set(xlabel="real part; circles at 1, 2 and 3 deviations", ylabel="imaginary part")

    return Check(f"{sample.scheme}: N-sampler", _PEARSON, pvalues.scatter(sample), draw)


def check_quantiles(sample: Normals) -> Check:
    """Whether the N-sampler's squared lengths are chi-square with two degrees of freedom."""

    def draw(axes: Axes) -> None:
        seen = np.sort(pvalues.squared_lengths(sample))
        exact = stats.chi2(2).ppf((np.arange(len(seen)) + 0.5) / len(seen))
        axes.plot(exact, seen, ".", color=BLUE, ms=4, mew=0, rasterized=True)
        axes.axline((0, 0), slope=1, color=RED, linewidth=0.8)
        axes.set(xlabel="chi-square quantile", ylabel="squared length over variance")

    title = f"{sample.scheme}: N-sampler, QQ plot"
    return Check(title, _KOLMOGOROV, pvalues.quantiles(sample), draw)


def check_crown(sample: Crown) -> Check:
    """Whether UnifCrown's points lie in the annulus, and fill cells of equal area equally."""

    def draw(axes: Axes) -> None:
        _dots(axes, sample.points, np.array(sample.radii))
        axes.set_xlabel("radii {:.2f} and {:.2f}".format(*sample.radii))

    return Check(f"{sample.scheme}: UnifCrown", _PEARSON, pvalues.crown(sample), draw)


def check_integers(sample: Integers) -> Check:
    """Whether each integer comes up as often as its exact probability says."""

    def draw(axes: Axes) -> None:
        support, counts, exact = pvalues.histogram(sample)
        shown = (counts > 0) | (exact * len(sample.values) > 0.3)
        support, seen = support[shown], counts[shown] / len(sample.values)
        size = 5 if len(support) < 50 else 2
        axes.plot(support, seen, "o", color=BLUE, ms=size, mew=0, label="seen", rasterized=True)
        axes.plot(support, exact[shown], color=RED, linewidth=0.8, label="exact")
        axes.set_yscale("log", nonpositive="mask")
        axes.yaxis.set_major_formatter("{x:.0e}")
        axes.yaxis.set_minor_formatter("")
        axes.locator_params("x", nbins=5, integer=True)
        axes.set(xlabel=f"integer; centre {sample.centre:g}", ylabel="probability")

    return Check(
        f"{sample.scheme}: width {sample.width:.4g}", _PEARSON, pvalues.integers(sample), draw
    )


def check_norms(sample: Signatures) -> Check:
    """Whether squared norms are chi-square, as those of a spherical Gaussian are.

    For masked signatures the law is non-central. Use the source "attempts" for an exact test:
    the signer also refuses what does not fit its bytes, which a large sample can show.
    """

    def draw(axes: Axes) -> None:
        shares, scale = sample.squared_norms / sample.bound, sample.bound / sample.deviation**2
        axes.hist(shares, 50, density=True, color=BLUE, alpha=0.6, label="seen")
        x = np.linspace(shares.min(), max(shares.max(), 1.02), 150)
        law = stats.ncx2(pvalues.freedom(sample), pvalues.offsets(sample)[:500, None])
        axes.plot(x, scale * law.pdf(scale * x).mean(axis=0), color=RED, lw=1, label="exact")
        axes.axvline(1, color=GREY, linestyle="--", label="bound")
        axes.set(xlabel=f"squared norm over bound; {np.mean(shares > 1):.2%} above", yticks=[])

    return Check(f"{sample.scheme}: norms", _KOLMOGOROV, pvalues.norms(sample), draw)


def check_directions(sample: Signatures) -> Check:
    """Whether signatures spread equally along the secret basis and across it.

    In each Fourier slot, A is a signature's coordinate along (f, g) and B the one across it.
    Scaled, the real and imaginary parts of both have mean square 1, or else the key leaks.
    """

    def draw(axes: Axes) -> None:
        parts = {"Re A": BLUE, "Im A": GREEN, "Re B": ORANGE, "Im B": PURPLE}
        for (label, colour), row in zip(parts.items(), sample.directions, strict=True):
            axes.plot(row, ".", color=colour, ms=3.5, mew=0, label=label, rasterized=True)
        count = len(sample.squared_norms)
        band = np.array(stats.chi2(count).interval(0.999)) / count
        axes.axhspan(*band, color=GREY, alpha=0.12, lw=0, label="99.9% of a right sampler's")
        axes.set(xlabel="slot", ylabel="mean square")

    title, masked = f"{sample.scheme}: directions", sample.preimage_lengths.size > 0
    return Check(title, "Chi-square, least of six", pvalues.directions(sample), draw, masked)
