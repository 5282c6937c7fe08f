"""The verifier's 16-bit arithmetic never overflows, in any lane and with any twiddle.

A lane is followed as a function of one earlier value, and that function is tabulated on all 2^16
arguments, wraps included. Where two such lanes meet, their exact ranges must leave room for the
result, which becomes a new value. A function that enters a sum must also be a multiple of its
argument modulo q, which a harmful wrap inside it would break.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from .graph import Node, Program, Programs, constant, find, make, require, variable, walk

Q = 12289

# Signing multiplies wider polynomials than verifying does, so the proof takes those.
INPUTS = {"key": (-Q, Q), "half": (-Q, Q), "point": (0, Q - 1)}

ARGUMENT = variable("argument", 16)
_ARGUMENTS = np.arange(-(2**15), 2**15, dtype=np.int32)


@dataclass(frozen=True, eq=False)
class Value:
    low: int
    high: int
    # Half of a 32-bit product, which means nothing modulo q until the reduction subtracts another.
    is_half_product: bool = False


# A function of `ARGUMENT`, and the value that it is applied to, unless it is constant.
Lane = tuple[Node, Value | None]


@lru_cache(maxsize=64)
def _table(function: Node) -> NDArray[np.int32]:
    if function is ARGUMENT:
        return _ARGUMENTS
    if function.op == "constant":
        result = np.array(function.lanes, np.int32)
    else:
        a, b = map(_table, function.args)
        match function.op:
            case "add":
                result = a + b
            case "sub":
                result = a - b
            case "mul":
                result = a * b
            case "mul_high":
                result = a * b >> 16
            case _:
                require(function.op == "mul_round", f"{function.op} can be tabulated")
                result = (a * b + 2**14) >> 15
    return result << 16 >> 16


@cache
def _is_multiple(function: Node) -> bool:
    table = _table(function)
    excess = table - table[2**15 + 1] * _ARGUMENTS
    return bool((excess // Q * Q == excess).all())


@cache
def _image(function: Node, low: int, high: int) -> tuple[int, int]:
    part = _table(function)[low + 2**15 : high + 2**15 + 1]
    return int(part.min()), int(part.max())


def _range(lane: Lane) -> tuple[int, int]:
    function, value = lane
    assert value is not None
    return (
        (value.low, value.high) if function is ARGUMENT else _image(function, value.low, value.high)
    )


def _residue_range(lane: Lane) -> tuple[int, int]:
    function, value = lane
    require(value and (value.is_half_product or _is_multiple(function)), "no wrap alters a residue")
    return _range(lane)


class Propagation:
    def __init__(self) -> None:
        self.largest = 0
        self._lanes: dict[Node, list[Lane]] = {}

    def _combine(self, op: str, a: Lane, b: Lane) -> Lane:
        if a[1] is None or b[1] is None or a[1] is b[1]:
            return make(op, 16, a[0], b[0]), a[1] or b[1]
        if op == "mul":
            return ARGUMENT, Value(-(2**15), 2**15 - 1, is_half_product=True)
        left, right = _residue_range(a), _residue_range(b)
        if op == "mul_high":
            corners = [x * y >> 16 for x in left for y in right]
            return ARGUMENT, Value(min(corners), max(corners), is_half_product=True)
        require(op in {"add", "sub"}, f"{op} of two values has a known range")
        corners = [x + y if op == "add" else x - y for x in left for y in right]
        self.largest = max(self.largest, *map(abs, corners))
        require(self.largest < 2**15, "every sum and difference fits 16 bits")
        return ARGUMENT, Value(min(corners), max(corners))

    def lanes(self, root: Node) -> list[Lane]:
        for node in walk(root, through=lambda node: node not in self._lanes):
            if node in self._lanes:
                continue
            args = [self._lanes[arg] for arg in node.args]
            lanes: list[Lane]
            if node.op == "constant":
                lanes = [(constant(bits, 16), None) for bits in (node.lanes * 32)[:32]]
            elif node.op == "input":
                lanes = [(ARGUMENT, Value(*INPUTS[node.name.split("@")[0]])) for _ in range(32)]
            elif node.op == "shuffle":
                sources = args[1] + args[2]
                lanes = [sources[index] for index in node.args[0].lanes]
            else:
                lanes = [self._combine(node.op, a, b) for a, b in zip(*args, strict=True)]
            self._lanes[node] = lanes
        return self._lanes[root]

    def greatest_sums(self, node: Node, bound: int) -> list[int]:
        """The greatest value of each 32-bit lane of a sum of squares."""
        if node.op == "constant":
            return list(node.lanes * 16)[:16]
        if node.op == "square_pairs":
            ranges = map(_residue_range, self.lanes(node.args[0]))
            squares = [max(low * low, high * high) for low, high in ranges]
            sums = [a + b for a, b in zip(squares[::2], squares[1::2], strict=True)]
        elif node.op == "add":
            left, right = (self.greatest_sums(arg, bound) for arg in node.args)
            sums = [a + b for a, b in zip(left, right, strict=True)]
        else:
            require(node.op == "select", f"{node.op} has no place in a sum of squares")
            test, total, ceiling = node.args
            require(test is make("less_than", 32, total, ceiling), "a sum is capped")
            require(ceiling.lanes and min(ceiling.lanes) > bound, "a capped sum is refused")
            limits = (self.greatest_sums(arg, bound) for arg in (total, ceiling))
            sums = list(map(min, *limits))
        require(max(sums) < 2**31, "every sum of squares fits 31 bits")
        return sums


def _prove_norm(propagation: Propagation, program: Program) -> None:
    sent, derived = program.outputs["lanes"]
    for sums in sent, derived:
        total = sum(propagation.greatest_sums(sums, program.facts["bound"][0][0]))
        require(total < 2**32, "the total of the lanes fits 32 bits")
    for squares in find("square_pairs", derived):
        ranges = map(_range, propagation.lanes(squares.args[0]))
        require(all(max(-low, high) <= Q // 2 for low, high in ranges), "a half is centred exactly")


def bounds(programs: Programs) -> Iterator[str]:
    propagation = Propagation()
    for program in programs.family("norm").values():
        _prove_norm(propagation, program)
    yield f"the NTT and the norm never overflow; no lane passes {propagation.largest} of 32767"
