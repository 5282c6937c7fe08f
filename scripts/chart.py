"""Draws docs/speed.svg from the first table of docs/performance.md. It needs the extra `lab`."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes

from lanner.lab.style import BLUE, GREY, ORANGE, grid

DOCS = Path(__file__).parent.parent / "docs"
# Each peer's column of ratios, and its colour.
PEERS = {"over fn-dsa 0.4.0": (5, BLUE), "over PQClean": (7, ORANGE)}


def rows_of_degree_512() -> list[list[str]]:
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    table = next(block for block in page.split("\n\n") if block.startswith("|"))
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()]
    return [row for row in rows if row[1] == "512"]


def draw(axes: Axes) -> None:
    rows = rows_of_degree_512()
    for shift, (name, (column, colour)) in zip((-0.2, 0.2), PEERS.items(), strict=True):
        ratios = [float(row[column].removesuffix("x")) for row in rows]
        places = [index + shift for index in range(len(rows))]
        bars = axes.barh(places, ratios, 0.4, color=colour, label=name)
        axes.bar_label(bars, fmt="%.1fx", padding=2, fontsize=8)
    axes.axvline(1, color=GREY, linewidth=0.8, zorder=0)
    axes.set_yticks(range(len(rows)), [row[0] for row in rows])
    axes.invert_yaxis()
    axes.margins(x=0.08, y=0.02)
    axes.set_xlabel("Times as fast, at degree 512 with AVX-512")


if __name__ == "__main__":
    figure = grid([draw], columns=1, height=4.2)
    figure.set_figwidth(7.5)
    # The same table then gives the same file.
    with matplotlib.rc_context({"svg.hashsalt": "lanner", "svg.fonttype": "none"}):
        figure.savefig(DOCS / "speed.svg", metadata={"Date": None, "Creator": None})
