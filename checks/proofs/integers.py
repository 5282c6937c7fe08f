"""The chance that Falcon's or SOLMAE's sampler accepts a candidate, against the specification's.

A trial accepts when its `excess` is negative. Without rounding that is
(z - r)^2 - 2 sigma^2 (L + k^2 / 2 sigma_0^2 + ln ccs), where L = -ln u. So an error in the excess,
over 2 sigma^2, moves the threshold of L, and is a relative error in the chance.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from flint import arb, fmpq

from .elementary import logarithm_errors
from .evaluate import doubles, encoding, evaluate
from .graph import (
    Node,
    Program,
    Programs,
    constant,
    find,
    lift,
    make,
    only,
    require,
    substitute,
    variable,
)
from .rounding import EPSILON, Analysis, Polynomial, exactly, interval, magnitude, power_of_two
from .solver import Query, bits, unsigned

# What docs/samplers.md promises: a relative error, beyond an absolute one.
LIMIT, SLACK = arb(2) ** -44, arb(2) ** -63

# The least u is 2^-65.
LARGEST_L = arb(46)

CENTRE, INVERSE, U = variable("centre"), variable("inverse"), variable("u")
K, SIDE = variable("k"), variable("side")


@dataclass(frozen=True)
class Specification:
    table: str
    sigma_0: fmpq
    # Falcon's widths range from this to sigma_0. SOLMAE has one width.
    sigma_min: fmpq | None = None


SPECIFICATIONS = {
    "falcon-512": Specification(
        "falcon", fmpq(18205, 10000), exactly(float.fromhex("0x1.47201bf1f7a75p+0"))
    ),
    "falcon-1024": Specification(
        "falcon", fmpq(18205, 10000), exactly(float.fromhex("0x1.4c5c19990c764p+0"))
    ),
    "solmae-512": Specification("solmae-512", fmpq(1338, 1000)),
    "solmae-1024": Specification("solmae-1024", fmpq(1351, 1000)),
}


def _trial(programs: Programs, program: Program, search: Program) -> tuple[Node, Node]:
    """A trial's integer and excess in terms of k, its side and u, once the solver has shown that
    each group of a batch takes those from random bits of its own."""
    trials, high_bits = set(), search.facts["bits"][0][0] - 63
    groups = zip(program.outputs["integer"], program.outputs["excess"], strict=True)
    for group, trial in enumerate(list(groups)[:7]):
        root = lift(make("trial", 64, *trial), "search", search.outputs["generic"][0])
        root = programs.lift(root, "logarithm", "reciprocal", "floor", "midpoint", "from_integer")
        count = only(find("search", root), "search of the table")
        index, u, lower, upper = (variable(f"row{i}") for i in (2 * group, 2 * group + 1, 14, 15))

        query = Query()
        fields = " ".join(bits(query(row), 9 * group + 8, 9 * group) for row in (upper, lower))
        high = unsigned(bits(f"(concat {fields})", high_bits - 1, 0), 64 - high_bits)
        query.prove(
            "the table's index is made of random bits",
            f"(= {query(count.args[0])} {high})",
            f"(= {query(count.args[1])} {unsigned(bits(query(index), 62, 0), 1)})",
        )
        side = make("less_than", 64, index, constant(0))
        trials.add(substitute(root, {make("from_integer", 64, count): K, side: SIDE, u: U}))
    integer, excess = only(list(trials), "formula for all groups").args
    return integer, excess


@dataclass(frozen=True)
class Cell:
    """A candidate, with a range of the centre's fraction r and one of 1/sigma."""

    k: int
    z: int
    r: tuple[fmpq, fmpq]
    inverse: tuple[fmpq, fmpq]

    def halves(self) -> list["Cell"]:
        """Cut across the range that moves |z - r| / sigma the more."""
        (r0, r1), (i0, i1) = self.r, self.inverse
        r, i = (r0 + r1) / 2, (i0 + i1) / 2
        if (r1 - r0) * i > (i1 - i0) * abs(self.z - r):
            return [replace(self, r=part) for part in ((r0, r), (r, r1))]
        return [replace(self, inverse=part) for part in ((i0, i), (i, i1))]


def _shift(
    programs: Programs, spec: Specification, trial: tuple[Node, Node], cell: Cell, largest_l: arb
) -> arb:
    """How far rounding moves the threshold of L, for L up to `largest_l`."""
    (integer, excess), errors = trial, logarithm_errors(programs)
    analysis = Analysis("absolute")
    inverse = analysis.symbol("1/sigma", interval(*cell.inverse))
    distance = analysis.symbol("z - r", cell.z - interval(*cell.r))
    big_l = analysis.symbol("L", interval(0, largest_l))
    # The floor of a centre below 2^50 and its sum with z are exact.
    centre = analysis.symbol("centre", interval(-(2**50), 2**50))
    analysis.values |= {CENTRE: centre, integer: centre + distance, INVERSE: inverse}

    budget = big_l + cell.k**2 / (2 * spec.sigma_0**2)
    u_error = errors.up_to(largest_l) + EPSILON / (1 - EPSILON)
    analysis.values[make("logarithm", 64, make("midpoint", 64, U))] = (
        analysis.error(u_error) - big_l
    )
    if spec.sigma_min is None:
        spread = Polynomial.of(2 * spec.sigma_0**2)
    else:
        spread = Polynomial.of(2) / (inverse * inverse)
        node = only(find("reciprocal", excess), "reciprocal")
        drift = analysis.drift(analysis(node.args[0]), inverse * inverse * fmpq(1, 2))
        analysis.values[node] = analysis.rounded(spread * (analysis.error(drift) + 1))

        ln_ccs = analysis.range(inverse * spec.sigma_min).log()
        node = only([n for n in find("logarithm", excess) if n not in analysis.values], "ln ccs")
        drift = analysis.drift(analysis(node.args[0]), inverse * spec.sigma_min)
        handicap = analysis.symbol("ln ccs", ln_ccs)
        analysis.values[node] = handicap + analysis.error(drift + errors.up_to(magnitude(ln_ccs)))
        budget += handicap
    # Only the sign of the last difference counts, and rounding keeps that.
    ideal = distance * distance - spread * budget
    return analysis.bound((analysis.before_rounding(excess) - ideal) / spread)


def _error(programs: Programs, spec: Specification, trial: tuple[Node, Node], cell: Cell) -> arb:
    """The relative error of the chance of acceptance, beyond `SLACK`."""
    inverse = interval(*cell.inverse)
    scaled = (cell.z - interval(*cell.r)) * inverse
    threshold = scaled * scaled / 2 - cell.k**2 / (2 * spec.sigma_0**2)
    if spec.sigma_min is not None:
        threshold -= (inverse * spec.sigma_min).log()
    # The caller has shown that every L beyond this is accepted.
    largest_l = (threshold.upper() + 2**-30).min(LARGEST_L).max(arb(0))
    # Counting the words below a threshold adds half of one.
    forgiven = (SLACK - arb(2) ** -65) * threshold.lower().max(arb(0)).exp()
    return (_shift(programs, spec, trial, cell, largest_l).expm1() - forgiven).upper()


def _prove_candidate(
    programs: Programs, spec: Specification, trial: tuple[Node, Node], whole: Cell
) -> None:
    claim = "each candidate is accepted with the right chance"
    require(_shift(programs, spec, trial, whole, LARGEST_L) < 2**-30, claim)
    cells = [(whole, 0)]
    while cells:
        cell, depth = cells.pop()
        if not _error(programs, spec, trial, cell) < LIMIT:
            require(depth < 16, claim)
            cells += [(half, depth + 1) for half in cell.halves()]


def acceptance(programs: Programs) -> Iterator[str]:
    for scheme, program in programs.family("integers").items():
        spec = SPECIFICATIONS[scheme]
        search = programs[f"search/{spec.table}"]
        integer, excess = _trial(programs, program, search)
        floor, offset = integer.args
        is_sum = integer.op == "fadd" and floor is make("floor", 64, CENTRE)
        require(is_sum, "an integer is the centre's floor plus an offset")
        # A key is loaded only if its leaves are in this range, up to a few roundings.
        margin = 1 + fmpq(1, 2**40)
        inverses = 1 / spec.sigma_0 / margin, margin / (spec.sigma_min or spec.sigma_0)
        entries = sum(map(any, zip(*search.facts["high"], *search.facts["low"], strict=True)))
        for k in range(entries + 1):
            for side, z in (0, -k), (-1, k + 1):
                known = {K: constant(encoding(k)), SIDE: constant(side)}
                require(doubles(evaluate(substitute(offset, known), {}))[0] == z, "z = b ± k")
                trial = substitute(integer, known), substitute(excess, known)
                _prove_candidate(programs, spec, trial, Cell(k, z, (fmpq(0), fmpq(1)), inverses))
    yield (
        f"the chance of acceptance is within a relative {power_of_two(LIMIT)} beyond an absolute"
        f" {power_of_two(SLACK)}, for every candidate, centre and width"
    )
