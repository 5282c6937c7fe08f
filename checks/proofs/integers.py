"""The chance that Falcon's or SOLMAE's sampler gives an integer, against its Gaussian weight.

The solver shows that a candidate's bits pick a side, a step, and a number N that counts from 1 in
that step. Its trial accepts when `excess` is negative. Without rounding that is
(z - r)^2 - 2 sigma^2 (L + ln ccs), where L = -ln v and v is N times the weight of one number. So if
the step is high enough, the numbers that accept make up z's weight, rounded down. An error in the
excess, over 2 sigma^2, moves the threshold of L, and is a relative error in that weight.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
from flint import arb, fmpq

from .elementary import LogarithmErrors, logarithm_errors
from .evaluate import doubles, encoding, evaluate, value_of
from .graph import (
    Node,
    Program,
    Programs,
    X,
    Y,
    constant,
    find,
    float_inputs,
    make,
    only,
    require,
    substitute,
    variable,
    walk,
)
from .rounding import Analysis, Polynomial, exactly, interval, magnitude, power_of_two
from .solver import Query, bits, unsigned, word

# What docs/samplers.md promises, beyond a shortfall of one uniform number.
LIMIT = arb(2) ** -44

# A bound on every shift of a threshold, however large L is.
COARSE = arb(2) ** -30

# A uniform number has a whole part, which is a choice less its top bit, and a fraction.
WHOLES, FRACTIONS = 2**31, 2**64

# Their L is near 64, where the logarithm's general bound is too wide. So they are simply tried.
FIRST_NUMBERS = range(1, 9)

CENTRE, INVERSE = variable("centre"), variable("inverse")
CODE, DEPTH, FRACTION, LN_V = map(variable, ("z's code", "depth", "fraction", "ln v"))


@dataclass(frozen=True)
class Specification:
    sigma_max: fmpq
    # SOLMAE has one width, and no ccs.
    sigma_min: fmpq | None = None

    def inverses(self) -> tuple[fmpq, fmpq]:
        """The range of 1/sigma. A key is loaded only if its leaves are in it."""
        margin = 1 + fmpq(1, 2**40)
        return 1 / self.sigma_max / margin, margin / (self.sigma_min or self.sigma_max)

    def threshold(self, distance: arb, inverse: arb) -> arb:
        """-ln of an integer's weight."""
        scaled = distance * inverse
        return scaled * scaled / 2 - ((inverse * self.sigma_min).log() if self.sigma_min else 0)

    def greatest_weight(self, distance: int) -> arb:
        """At this distance from the centre or beyond. Its logarithm is concave in 1/sigma, and with
        ccs peaks where sigma is the distance."""
        low, high = self.inverses()
        peak = fmpq(1, distance) if distance else high
        inverse = min(max(peak, low), high) if self.sigma_min else low
        return (-self.threshold(arb(distance), arb(inverse))).exp()


SPECIFICATIONS = {
    "falcon-512": Specification(fmpq(18205, 10000), exactly(float.fromhex("0x1.47201bf1f7a75p+0"))),
    "falcon-1024": Specification(
        fmpq(18205, 10000), exactly(float.fromhex("0x1.4c5c19990c764p+0"))
    ),
    "solmae-512": Specification(fmpq(1338, 1000)),
    "solmae-1024": Specification(fmpq(1351, 1000)),
}


@dataclass(frozen=True)
class Staircase:
    areas: tuple[int, ...]
    # The integer that the code converts on its way to z = 0.
    code_of_zero: int


@cache
def _staircase(code: Node, depth: Node, half: int) -> Staircase:
    """Finds the steps by bisection, as the code behaves on this half of the word x. The solver then
    shows that they are the whole story."""
    claim = "a choice picks a side, a step and the depth in it"
    shift = 32 * half
    zero, last = map(int, evaluate(code, {X: np.array([0, WHOLES - 1 << shift], np.uint64)}))
    require(0 < zero - last < 64 and zero < 2**32, claim)
    steps = np.arange(zero - last + 1, dtype=np.uint64)
    ends = np.zeros_like(steps)
    for bit in reversed(range(31)):
        trial = ends | np.uint64(1 << bit)
        is_within = evaluate(code, {X: trial << np.uint64(shift)}) + steps >= zero
        ends = np.where(is_within, trial, ends)
    limits = [0, *(end + 1 for end in ends.tolist())]
    require(limits == sorted(set(limits)) and limits[-1] == WHOLES, claim)

    query = Query()
    whole = unsigned(bits(query(X), shift + 30, shift), 33)
    is_upward = f"(= {bits(query(X), shift + 31, shift + 31)} #b1)"
    goals = [
        f"""(=> (and (bvule {word(start)} {whole}) (bvult {whole} {word(stop)})) (and
            (= {query(code)} (ite {is_upward} {word(zero + k + 1)} {word(zero - k)}))
            (= {query(depth)} (bvsub {whole} {word(start)}))))"""
        for k, (start, stop) in enumerate(pairwise(limits))
    ]
    query.prove(claim, *goals)
    return Staircase(tuple(stop - start for start, stop in pairwise(limits)), zero)


@cache
def _group(programs: Programs, trial: Node, half: int) -> tuple[Staircase, Node]:
    """For a trial whose choice is this half of x and whose fraction is y: the steps, and its
    integer, excess and v in terms of the variables above."""
    root = programs.lift(trial, "logarithm", "reciprocal", "floor", "fraction", "from_integer")
    fraction = make("fraction", 64, Y)
    ln_v = only([n for n in find("logarithm", root) if fraction in walk(n)], "logarithm of v")
    (v,) = ln_v.args
    code = only(find("from_integer", root.args[0]), "conversion of z")
    depth = only(find("from_integer", v), "conversion of the depth")
    names = {code: CODE, depth: DEPTH, fraction: FRACTION, ln_v: LN_V}
    formulas = substitute(make("trial", 64, *root.args, v), names)
    return _staircase(code.args[0], depth.args[0], half), formulas


def _trial(programs: Programs, program: Program) -> tuple[Staircase, Node]:
    """The `_group` that all share."""
    trials: list[tuple[Node, int]] = []
    halves: list[tuple[Node, int]] = []
    groups = zip(program.outputs["integer"], program.outputs["excess"], strict=True)
    for group, (integer, excess) in enumerate(groups):
        choices = only([n for n in find("input", integer) if n is not CENTRE], "row of choices")
        others = set(find("input", excess)) - {choices, CENTRE, INVERSE}
        fractions = only(list(others), "row of fractions")
        halves += [(choices, group % 2), (fractions, 0), (fractions, 1)]
        trial = substitute(make("trial", 64, integer, excess), {choices: X, fractions: Y})
        trials.append((trial, group % 2))
    require(len(set(halves)) == len(halves), "each group takes random bits of its own")
    first, *rest = {_group(programs, *trial) for trial in trials}
    require(not rest, "all groups share one staircase and one formula")
    return first


@dataclass(frozen=True)
class Budgets:
    """What the code makes of L."""

    logarithm: LogarithmErrors
    # The weight of one uniform number, and how far ln v is from that of N such weights.
    one: fmpq
    v_error: arb
    # L and the error of ln v at each of the `FIRST_NUMBERS`, and the largest L after them.
    firsts: list[tuple[arb, arb]]
    later_l: arb

    def error(self, window: arb) -> arb:
        """A ball that holds the error of ln v at every number whose L is in the window."""
        ball = arb(0)
        if not window > self.later_l:
            largest = magnitude(window).min(self.later_l) + self.v_error
            bound = self.logarithm.up_to(largest) + self.v_error
            ball = interval(-bound, bound)
        for big_l, error in self.firsts:
            if window.overlaps(big_l):
                ball = ball.union(error)
        return ball


def _budgets(programs: Programs, v: Node) -> Budgets:
    require(v.op == "fmul" and {*float_inputs(v)} == {DEPTH, FRACTION}, "v is a scaled depth")
    one = exactly(value_of(v.args[1])) / FRACTIONS
    analysis = Analysis("relative")
    n = Polynomial.of(1) / analysis.symbol("1/N", interval(0, 1))
    before, share = (n - 1) * fmpq(1, FRACTIONS), analysis.symbol("share", interval(0, 1))
    analysis.values[DEPTH] = before - before * share
    analysis.values[FRACTION] = analysis.rounded(before * share)
    require(analysis(v).ideal() == n * one, "the depth is rounded up")
    require(2**-1000 < arb(one) < 1, "v is a positive normal number")
    v_error = analysis.drift(analysis(v), n * one)

    firsts = []
    for number in FIRST_NUMBERS:
        value = evaluate(v, {DEPTH: encoding(0), FRACTION: encoding((number - 1) / FRACTIONS)})
        (ln_v,) = doubles(evaluate(programs.result("logarithm"), {X: value})).tolist()
        big_l = -arb(number * one).log()
        firsts.append((big_l, ln_v + big_l))
    later_l = -arb(FIRST_NUMBERS.stop * one).log()
    return Budgets(logarithm_errors(programs), one, v_error, firsts, later_l)


@dataclass(frozen=True)
class Cell:
    """A candidate, with a range of the centre's fraction r and one of 1/sigma."""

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


@dataclass(frozen=True)
class Trial:
    """Of one candidate."""

    spec: Specification
    budgets: Budgets
    integer: Node
    excess: Node
    # The range of L in its step.
    all_l: arb

    def shift(self, cell: Cell, window: arb) -> arb:
        """How far rounding moves the threshold of L, for L in the window."""
        spec, errors, analysis = self.spec, self.budgets.logarithm, Analysis("absolute")
        inverse = analysis.symbol("1/sigma", interval(*cell.inverse))
        distance = analysis.symbol("z - r", cell.z - interval(*cell.r))
        budget = analysis.symbol("L", window)
        # The floor of a centre below 2^50 and its sum with z are exact.
        centre = analysis.symbol("centre", interval(-(2**50), 2**50))
        analysis.values |= {CENTRE: centre, self.integer: centre + distance, INVERSE: inverse}

        analysis.values[LN_V] = (
            analysis.symbol("error of ln v", self.budgets.error(window)) - budget
        )
        if spec.sigma_min is None:
            spread = Polynomial.of(2 * spec.sigma_max**2)
        else:
            spread = Polynomial.of(2) / (inverse * inverse)
            node = only(find("reciprocal", self.excess), "reciprocal")
            drift = analysis.drift(analysis(node.args[0]), inverse * inverse * fmpq(1, 2))
            analysis.values[node] = analysis.rounded(spread * (analysis.error(drift) + 1))

            ln_ccs = analysis.range(inverse * spec.sigma_min).log()
            node = only(find("logarithm", self.excess), "ln ccs")
            drift = analysis.drift(analysis(node.args[0]), inverse * spec.sigma_min)
            handicap = analysis.symbol("ln ccs", ln_ccs)
            error = drift + errors.up_to(magnitude(ln_ccs))
            analysis.values[node] = handicap + analysis.error(error)
            budget += handicap
        # Rounding keeps the order of numbers. So that of the two sides can only turn a pass into a
        # tie, and that of their difference changes no verdict.
        require(self.excess.op == "fsub", "a verdict compares two numbers")
        square, limit = map(analysis.before_rounding, self.excess.args)
        ideal = distance * distance - spread * budget
        too_many = analysis.range((ideal - (square - limit)) / spread)
        too_few = analysis.range((analysis.before_rounding(self.excess) - ideal) / spread)
        return too_many.upper().max(too_few.upper())

    def is_precise(self, cell: Cell) -> bool:
        """Given the `COARSE` bound, only an L that near the threshold can get the wrong verdict."""
        threshold = self.spec.threshold(cell.z - interval(*cell.r), interval(*cell.inverse))
        window = threshold + interval(-COARSE, COARSE)
        if not window.overlaps(self.all_l):
            return True
        return bool(self.shift(cell, window.intersection(self.all_l)).expm1() < LIMIT)

    def prove(self, z: int) -> None:
        claim = "each candidate is accepted with the right chance"
        whole = Cell(z, (fmpq(0), fmpq(1)), self.spec.inverses())
        require(self.shift(whole, self.all_l) < COARSE, claim)
        cells = [(whole, 0)]
        while cells:
            cell, depth = cells.pop()
            if not self.is_precise(cell):
                require(depth < 16, claim)
                cells += [(half, depth + 1) for half in cell.halves()]


def acceptance(programs: Programs) -> Iterator[str]:
    for scheme, program in programs.family("integers").items():
        spec = SPECIFICATIONS[scheme]
        stairs, formulas = _trial(programs, program)
        integer, excess, v = formulas.args
        floor, offset = integer.args
        is_sum = integer.op == "fadd" and floor is make("floor", 64, CENTRE)
        require(is_sum, "an integer is the centre's floor plus an offset")
        budgets = _budgets(programs, v)
        one = budgets.one

        # Both integers of step k are at least k from the centre.
        heights = [arb(area * FRACTIONS * one) for area in stairs.areas]
        covers = all(spec.greatest_weight(k) < height for k, height in enumerate(heights))
        require(covers, "each step covers its weights")
        is_negligible = spec.greatest_weight(len(heights)) < arb(one)
        require(is_negligible, "beyond the stairs an integer is owed less than one uniform number")

        for k, height in enumerate(heights):
            for z in -k, k + 1:
                known = {CODE: constant(encoding(stairs.code_of_zero + z))}
                require(doubles(evaluate(substitute(offset, known), {}))[0] == z, "z is decoded")
                nodes = substitute(integer, known), substitute(excess, known)
                Trial(spec, budgets, *nodes, -interval(height.log(), arb(one).log())).prove(z)
    yield (
        f"each integer's chance is its weight within a relative {power_of_two(LIMIT)}, beyond a"
        " shortfall of one uniform number, at every centre and width"
    )
