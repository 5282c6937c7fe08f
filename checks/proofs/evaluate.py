"""Runs a trace on arrays of inputs, for the domains that are small enough to try whole."""

import struct
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .graph import Node, require, walk

# Lanes of any width, each in the low bits of a word.
Words = NDArray[np.uint64]


def encoding(value: float) -> int:
    return int.from_bytes(struct.pack(">d", value), "big")


def value_of(constant: Node) -> float:
    require(constant.op == "constant", f"a {constant.op} is a constant")
    return float(struct.unpack(">d", constant.lanes[0].to_bytes(8, "big"))[0])


def doubles(words: Words) -> NDArray[np.float64]:
    return words.view(np.float64)


def _signed(words: Words, width: int) -> NDArray[np.int64]:
    return (words << np.uint64(64 - width)).view(np.int64) >> (64 - width)


def _less_than(width: int, a: Words, b: Words) -> NDArray[np.int64]:
    is_less = _signed(a, width) < _signed(b, width)
    require((is_less == (_signed(a - b, width) < 0)).all(), "a comparison does not overflow")
    return -is_less.astype(np.int64)


_MEANINGS: dict[str, Callable[..., Any]] = {
    "add": lambda _, a, b: a + b,
    "sub": lambda _, a, b: a - b,
    "mul": lambda _, a, b: a * b,
    "and": lambda _, a, b: a & b,
    "and_not": lambda _, a, b: a & ~b,
    "or": lambda _, a, b: a | b,
    "xor": lambda _, a, b: a ^ b,
    "shl": lambda _, a, b: a << b,
    "shr": lambda _, a, b: a >> b,
    "select": lambda _, mask, a, b: mask & a | ~mask & b,
    "less_than": _less_than,
    "low": lambda _, a: a,
    "high": lambda _, a: a >> 32,
    "join": lambda _, high, low: high << 32 | low,
    "fadd": lambda _, a, b: doubles(a) + doubles(b),
    "fsub": lambda _, a, b: doubles(a) - doubles(b),
    "fmul": lambda _, a, b: doubles(a) * doubles(b),
    "from_integer": lambda _, a: a.view(np.int64).astype(np.float64),
}


def evaluate(root: Node, given: Mapping[Node, Words | int]) -> Words:
    values = {node: np.atleast_1d(np.asarray(words, np.uint64)) for node, words in given.items()}
    for node in walk(root, through=lambda node: node not in given):
        if node in values:
            continue
        if node.op == "constant":
            values[node] = np.array(node.lanes, np.uint64)
        else:
            require(node.op in _MEANINGS, f"the value of {node.op} {node.name} is known")
            result = _MEANINGS[node.op](node.width, *(values[arg] for arg in node.args))
            values[node] = result.view(np.uint64) & np.uint64(2**node.width - 1)
    return values[root]
