"""What all plots share."""

import math
from collections.abc import Callable, Sequence

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
GREY = "#666666"

Panel = Callable[[Axes], None]


def grid(
    panels: Sequence[Panel], columns: int, height: float, *, share_rows: bool = False
) -> Figure:
    """A figure as wide as a page, of rows `height` inches high, with one legend for all."""
    rows = math.ceil(len(panels) / columns)
    # Labels can come from a result file, so a dollar sign must not start a formula.
    with rc_context({"text.parse_math": False, "font.size": 9, "axes.titlesize": 10}):
        layout = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.1)
        figure = Figure((min(10.5, 5.25 * columns), rows * height + 0.4), layout=layout)
        cells = list(figure.subplots(rows, columns, squeeze=False, sharey=share_rows).flat)
        legend: dict[str, Artist] = {}
        for panel, axes in zip(panels, cells, strict=False):
            axes.spines[["top", "right"]].set_visible(False)
            axes.set_axisbelow(True)
            panel(axes)
            handles, labels = axes.get_legend_handles_labels()
            legend.update(zip(labels, handles, strict=True))
        for axes in cells[len(panels) :]:
            axes.remove()
        if legend:
            figure.legend(
                legend.values(),
                legend.keys(),
                loc="outside lower center",
                ncols=5,
                frameon=False,
                markerscale=1.6,
            )
    return figure


def figure_of(value: float) -> str:
    """Three significant digits, or all before the point."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(float(f'{value:.3g}'))))}f}"
