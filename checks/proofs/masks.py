"""The probability of each integer of a mask, against the Gaussian's.

The solver shows which integer a trial's bits propose. The verdict then rests on three uniform
numbers: the depth in the step, its fraction, and that fraction's end. It is monotonic in each, so
bisection brackets how many of them accept, and does so for every integer.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from flint import arb
from numpy.typing import NDArray

from .evaluate import Words, evaluate
from .graph import (
    Node,
    Program,
    Programs,
    constant,
    find,
    make,
    require,
    substitute,
    variable,
)
from .rounding import direction, power_of_two
from .solver import Query, bits, unsigned, word

# What docs/samplers.md promises, beyond a shortfall of one uniform number.
LIMIT = arb(2) ** -51

# From the top, a trial's choice holds its side, its whole part and the bits that pick a magnitude.
WHOLES, PICKS = 2**20, 2**11

SQUARE, HEIGHT, DEPTH, FRACTION, END = map(variable, ("z^2", "height", "depth", "fraction", "end"))


@dataclass(frozen=True)
class Step:
    wholes: range
    magnitudes: range


def _staircase(z: Node, choices: Node) -> list[Step]:
    """The steps as the code behaves. `_verdict` proves that they are the whole story."""
    firsts = evaluate(z, {choices: np.arange(WHOLES, dtype=np.uint64) * np.uint64(PICKS)})
    starts = [0, *(np.flatnonzero(np.diff(firsts)) + 1).tolist()]
    steps: list[Step] = []
    for start, stop in zip(starts, [*starts[1:], WHOLES], strict=True):
        last = int(evaluate(z, {choices: start * PICKS + PICKS - 1})[0])
        magnitudes = range(steps[-1].magnitudes.stop if steps else 0, last + 1)
        require(len(magnitudes).bit_count() == 1, "each step is as wide as a power of two")
        steps.append(Step(range(start, stop), magnitudes))
    return steps


def _verdict(
    programs: Programs, program: Program, steps: list[Step], index: int
) -> tuple[Node, int]:
    """For one of the four trials of a lane: the number whose sign accepts it, in terms of the
    five variables above, and the height of a step of width one."""
    group, half = divmod(index, 2)
    z, verdict = program.outputs["narrow"][4 * group + half :: 2][:2]
    choices, fraction, ends = (variable(f"row{i}") for i in (3 * group, 3 * group + 1 + half, 6))
    require(verdict.op == "less_than" and verdict.args[1] is constant(0), "a verdict is a sign")
    integers = find("from_integer", programs.lift(verdict, "from_integer"))

    # One trial tells the conversions apart: z = 5 at depth 3, and an end of 6, rounded up.
    sample = {choices: (3 * PICKS + 5) << 32 * half, ends: 6 << 32 * half + 16 * group}
    by_value = {int(evaluate(node.args[0], sample)[0]): node.args[0] for node in integers}
    require(len(integers) == 4 and {25, 3, 7} < by_value.keys(), "a verdict reads four integers")
    scale = max(by_value) // len(steps[0].magnitudes)
    square, depth, end, height = (by_value[value] for value in (25, 3, 7, max(by_value)))

    query = Query()
    choice = query.define(bits(query(choices), 32 * half + 31, 32 * half), 32)
    whole, own_z = unsigned(bits(choice, 30, 11), 44), bits(query(z), 31, 0)
    place = 32 * half + 16 * group
    end_bits = unsigned(bits(query(ends), place + 15, place), 48)
    goals = [
        f"(= {query(end)} (bvadd {end_bits} {word(1)}))",
        f"(= {query(square)} {unsigned(f'(bvmul {own_z} {own_z})', 32)})",
    ]
    for step in steps:
        first, width = step.magnitudes.start, len(step.magnitudes)
        size = f"(bvadd {word(first, 32)} (bvand {choice} {word(width - 1, 32)}))"
        offset = f"(bvsub {whole} {word(step.wholes.start)})"
        goals.append(
            f"""(=> (bvult {offset} {word(len(step.wholes))}) (and
                (= {own_z} (ite (bvslt {choice} {word(0, 32)}) (bvnot {size}) {size}))
                (= {query(depth)} {offset})
                (= {query(height)} {word(scale * width)})))"""
        )
    query.prove("a trial's bits pick a step, an integer under it and a depth", *goals)
    names = {square: SQUARE, height: HEIGHT, depth: DEPTH, end: END, fraction: FRACTION}
    return substitute(verdict.args[0], names), scale


Counts = NDArray[Any]


def _leading(accepts: Callable[[Words], NDArray[np.bool_]], last: Words) -> Counts:
    """How many numbers from 0 to `last` are accepted, given that they are the first ones."""
    found = np.zeros_like(last)
    for bit in reversed(range(int(last.max()).bit_length())):
        trial = found | np.uint64(1 << bit)
        found = np.where((trial <= last) & accepts(trial), trial, found)
    return np.where(accepts(np.zeros_like(last)), found.astype(object) + 1, 0)


def _count(
    excess: Node, given: dict[Node, Words], box: dict[Node, Words], side: Literal["least", "most"]
) -> Counts:
    """Bounds the number of accepted points in a box, which maps each variable to its last value."""
    (first, last), *others = box.items()
    rest = dict(others)

    def leading(corner: dict[Node, Words]) -> Counts:
        return _leading(lambda x: evaluate(excess, given | corner | {first: x}) >= 2**63, last)

    full = leading(rest)
    if not rest:
        return full
    # Between the slices that are full and those that are empty, none beats the first, and the last
    # beats none.
    some = leading({node: np.zeros_like(last) for node in rest})
    probe = np.minimum(full if side == "most" else np.maximum(some - 1, 0), last.astype(object))
    partial = _count(excess, given | {first: probe.astype(np.uint64)}, rest, side)
    volume = np.prod([size.astype(object) + 1 for size in rest.values()], axis=0)
    return np.asarray(full * volume + (some - full) * partial)


def _error(programs: Programs, program: Program) -> arb:
    steps = _staircase(program.outputs["narrow"][0], variable("row0"))
    trials = {_verdict(programs, program, steps, index) for index in range(4)}
    require(len(trials) == 1, "all trials share one formula")
    ((excess, scale),) = trials
    lifted = programs.lift(excess, "exp2", "fraction", "from_integer")
    is_monotonic = all(direction(lifted, node) == 1 for node in (DEPTH, FRACTION, END))
    require(is_monotonic, "a verdict is monotonic in the uniform number")

    rows = [
        (z * z, scale * len(step.magnitudes), len(step.wholes) - 1, 2**64 - 1, 2**16 - 1)
        for step in steps
        for magnitude in step.magnitudes
        for z in (magnitude, -magnitude - 1)
    ]
    squares, heights, *lasts = np.array(rows, np.uint64).T.copy()
    end = variable("end's bits")
    excess = substitute(excess, {END: make("add", 64, end, constant(1))})
    given = {SQUARE: squares, HEIGHT: heights}
    box = dict(zip((DEPTH, FRACTION, end), lasts, strict=True))
    least, most = _count(excess, given, box, "least"), _count(excess, given, box, "most")

    # An integer's probability is its count over its step's width, so its ideal count is this.
    spread, worst = 2 * program.facts["deviation"][0][0] ** 2, arb(0)
    for (square, height, *_), low, high in zip(rows, least, most, strict=True):
        ideal = (arb(-square) / spread).exp() * height * 2**80
        worst = worst.max(high / ideal - 1).max(1 - (low + 1) / ideal)
    require(ideal < 1, "beyond the stairs an integer is owed less than one uniform number")
    return worst


def probabilities(programs: Programs) -> Iterator[str]:
    for program in programs.family("masks").values():
        worst = _error(programs, program)
        require(worst < LIMIT, "a mask's probabilities are within their limit")
        yield (
            f"every integer of a mask of deviation {program.facts['deviation'][0][0]} has its"
            f" probability within a relative {power_of_two(worst)}"
        )
