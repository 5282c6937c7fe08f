"""Plots of benchmark results."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from lanner.lab.results import Curve, Histogram
from lanner.lab.style import BLUE, GREY, ORANGE, RED, figure_of, grid


@dataclass(frozen=True)
class Series:
    """Dots of one colour, each in the row that its key names."""

    label: str
    colour: str
    values: Mapping[str, float]


def dots(
    panels: Mapping[str, Sequence[Series]], unit: str, text: Callable[[float], str] = figure_of
) -> Figure:
    """Labelled dots, in panels that share their rows and their logarithmic scale."""
    everything = [series for panel in panels.values() for series in panel]
    rows = list(dict.fromkeys(row for series in everything for row in series.values))
    values = [value for series in everything for value in series.values.values()]
    span = max(10.0, max(values) / min(values))
    # The margin on the right is for the last label.
    limits = (min(values) / span**0.08, min(values) * span**1.3)

    def sharing(panel: Sequence[Series], row: str) -> list[Series]:
        return [series for series in panel if row in series.values]

    def draw(title: str, axes: Axes) -> None:
        for series in panels[title]:
            x, y = list(series.values.values()), []
            for row, value in series.values.items():
                # Dots in one row are staggered, so that their labels never meet.
                mates = sharing(panels[title], row)
                y.append(rows.index(row) + 0.8 * ((mates.index(series) + 0.5) / len(mates) - 0.5))
                label = f"  {text(value)}"
                axes.text(value, y[-1], label, va="center_baseline", fontsize=8)
            axes.plot(x, y, "o", color=series.colour, ms=5, label=series.label)
        axes.set(title=title, xlabel=f"{unit}, log scale", xscale="log")
        axes.set(xlim=limits, ylim=(len(rows) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(EngFormatter(sep="") if min(values) >= 1 else "{x:g}")
        axes.xaxis.set_minor_formatter("")
        axes.locator_params("x", numticks=8)
        axes.set_yticks(range(len(rows)), rows)
        axes.tick_params("y", length=0)
        for stripe in range(0, len(rows), 2):
            axes.axhspan(stripe - 0.5, stripe + 0.5, color="#f3f5f7", zorder=0)

    depth = max(len(sharing(panel, row)) for panel in panels.values() for row in rows)
    height = 1 + len(rows) * (0.1 + 0.14 * depth)
    return grid([partial(draw, title) for title in panels], len(panels), height, share_rows=True)


def scaling(curves: Sequence[Curve]) -> Figure:
    """Speed-up against threads, a panel for each scheme."""

    def draw(scheme: str, axes: Axes) -> None:
        threads = [point.threads for point in curves[0].points]
        axes.plot(threads, threads, ":", color=GREY, label="ideal")
        for curve in (curve for curve in curves if curve.scheme == scheme):
            gains = [point.per_second / curve.points[0].per_second for point in curve.points]
            # The curves often coincide, so the upper one lets the other show through.
            line, colour = ("o-", BLUE) if curve.operation == "sign" else (".--", ORANGE)
            axes.plot(threads, gains, line, color=colour, ms=5, label=curve.operation)
        axes.set(title=scheme, xlabel="threads")
        axes.locator_params("x", integer=True, min_n_ticks=1)
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_ylabel("speed-up")

    schemes = dict.fromkeys(curve.scheme for curve in curves)
    return grid([partial(draw, scheme) for scheme in schemes], 4, 2, share_rows=True)


def lengths(histograms: Sequence[Histogram]) -> Figure:
    """Lengths before padding, against the padded length."""

    def draw(histogram: Histogram, axes: Axes) -> None:
        sizes, counts = zip(*((bin.bytes, bin.count) for bin in histogram.bins), strict=True)
        axes.bar(sizes, counts, color=BLUE, label="compressed")
        axes.axvline(histogram.padded, color=RED, linestyle="--", label="padded")
        axes.set(title=histogram.scheme, xlabel="bytes", ylabel="signatures")
        axes.locator_params("x", nbins=4, integer=True)
        axes.ticklabel_format(axis="x", useOffset=False)

    return grid([partial(draw, histogram) for histogram in histograms], 4, 2.2)
