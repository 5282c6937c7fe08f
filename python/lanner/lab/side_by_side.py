"""The report's sections on two result files, A and B."""

from lanner.lab import charts
from lanner.lab.charts import Series
from lanner.lab.comparison import against, machines
from lanner.lab.document import Block, Plot, Section, Table
from lanner.lab.results import OPERATIONS, Results, medians
from lanner.lab.style import BLUE, ORANGE, figure_of

_TITLES = OPERATIONS | {"online": "Signing, presigned with no_snapshots"}


def sections(a: Results, b: Results) -> list[Section]:
    shared = [scheme for scheme in a.schemes if scheme in b.schemes]
    return [machines({"A": a, "B": b}), _speed(a, b, shared), _cores(a, b, shared)]


def _speed(a: Results, b: Results, schemes: list[str]) -> Section:
    first, second = medians(a.speed), medians(b.speed)

    def table(operation: str) -> Table:
        keys = [(scheme, operation) for scheme in schemes]
        times = {
            key[0]: (first[key], second[key]) for key in keys if key in first and key in second
        }
        rows = [[s, figure_of(x), figure_of(y), against(y, x)] for s, (x, y) in times.items()]
        return Table(f"{_TITLES[operation]}: median µs", ["Scheme", "A", "B", "B is"], rows)

    runs = [
        (f"A, on {a.machine.backend}", BLUE, first),
        (f"B, on {b.machine.backend}", ORANGE, second),
    ]
    panels = {
        title: [
            Series(label, colour, {scheme: times[scheme, operation] for scheme in schemes})
            for label, colour, times in runs
        ]
        for operation, title in OPERATIONS.items()
    }
    blocks: list[Block] = [
        Plot("Median times of A and B", lambda: charts.dots(panels, "median µs"))
    ]
    if alone := sorted({*a.schemes, *b.schemes} - {*schemes}):
        blocks.append(f"Left out, because only one file has them: {', '.join(alone)}.")
    return "Speed", [*blocks, *map(table, _TITLES)]


def _cores(a: Results, b: Results, schemes: list[str]) -> Section:
    first, second = (
        {(str(it.scheme), str(it.operation)): it.points[-1].per_second for it in results.scaling}
        for results in (a, b)
    )

    def table(operation: str) -> Table:
        rates = {s: (first[s, operation], second[s, operation]) for s in schemes}
        rows = [[s, figure_of(x), figure_of(y), against(x, y)] for s, (x, y) in rates.items()]
        return Table(f"{OPERATIONS[operation]}: calls a second", ["Scheme", "A", "B", "B is"], rows)

    return "All cores", [table("sign"), table("verify")]
