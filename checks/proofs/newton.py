"""The reciprocal and the square root are correctly rounded.

Both reduce x to a mantissa m, take Newton's steps from a seed, and correct the last bits by an
integer product. An error analysis brings the steps within a few ulps; the solver shows that from
any such value the correction gives the nearest double. Mantissas at the ends of their range, where
the steps might cross a power of two, are tried one by one.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb

from .elementary import NORMAL
from .evaluate import doubles, encoding, evaluate
from .graph import FLOAT_OPERATIONS, Node, Programs, X, find, float_results, only, require, walk
from .rounding import Analysis, Polynomial, direction, interval, magnitude
from .solver import Query, between, bits, unsigned, word

# How many mantissas at each end are tried one by one.
ENDS = 64


def _seed_error(seed: Node, m: Node, top: float, power: float) -> arb:
    """How far the seed is from m^power, relatively. It only falls, so a cell's ends bound it."""
    require(direction(seed, m) == -1, "the seed falls as m grows")
    grid = np.linspace(1, top, 3 * 1024 + 1)
    seeds = doubles(evaluate(seed, {m: grid.view(np.uint64)})).tolist()
    cells = zip(pairwise(grid.tolist()), pairwise(seeds), strict=True)
    return max(
        magnitude(arb(value) / arb(x) ** power - 1)
        for (low, high), (first, last) in cells
        for value, x in ((first, high), (last, low))
    )


def _steps(root: Node, order: int) -> tuple[Node, Node, arb]:
    """For Newton's steps from m^(-1/order): m, their result, and its error in ulps."""
    result = only(float_results(root), "run of Newton's steps")
    nodes = walk(result, through=lambda node: node.op in FLOAT_OPERATIONS)
    uses = Counter(arg for node in nodes if node.op in FLOAT_OPERATIONS for arg in node.args)
    m, seed, *iterates = (node for node in nodes if uses[node] > 1 and node.op != "constant")

    # With m = s^order, each iterate is a power of s times one plus an error.
    analysis = Analysis("relative")
    s = analysis.symbol("s", interval(1, 2))
    analysis.values[m] = s if order == 1 else s * s
    analysis.values[seed] = (analysis.error(_seed_error(seed, m, 2.0**order, -1 / order)) + 1) / s
    for node in iterates:
        value = analysis(node)
        error = analysis.bound(value / value.ideal() - 1)
        analysis.values[node] = value.ideal() * (analysis.error(error) + 1)
    wanted = s if order == 2 else Polynomial.of(1) / s
    return m, result, analysis.bound(analysis.before_rounding(result) / wanted - 1) * 2**53 + 0.5


def _try_ends(root: Node, last: int, exact: Callable[[Any], Any]) -> None:
    powers = np.arange(NORMAL[0], last + 2, 2**52, dtype=np.uint64)
    x = (powers[:, None] + np.arange(-ENDS, ENDS).view(np.uint64)).ravel()
    x = x[(NORMAL[0] <= x) & (x <= last)]
    is_right = doubles(evaluate(root, {X: x})) == exact(doubles(x))
    require(is_right.all(), "the result is correctly rounded near each power of two")


def _significand(term: str) -> str:
    return unsigned(f"(concat #b1 {bits(term, 51, 0)})", 11)


def _correction(root: Node, y: Node, binade: float, last: int) -> tuple[Query, Node]:
    """A query about x up to `last`, any y of the binade, and any value of the integer product."""
    product = only([node for node in find("mul", root) if y in walk(node)], "integer product")
    query = Query(unknown=[y, product])
    query.assume(between(NORMAL[0], query(X), last))
    query.assume(between(encoding(binade), query(y), encoding(2 * binade) - 1))
    return query, product


def reciprocal(programs: Programs) -> Iterator[str]:
    root, last = programs.result("reciprocal"), encoding(2.0**1022) - 1
    m, y, ulps = _steps(root, 1)
    require(ulps < 2, "Newton's steps come within 2 ulps of the reciprocal")
    _try_ends(root, last, np.reciprocal)

    query, product = _correction(root, y, 0.5, last)
    x, big_m, big_y = query(X), _significand(query(X)), _significand(query(y))
    query.prove(
        "the reciprocal multiplies the significands M and Y",
        f"(= {query(m)} (concat #x3ff {bits(x, 51, 0)}))",
        f"(= {query(product.args[0])} {big_m})",
        f"(= {query(product.args[1])} {big_y})",
    )

    # MY - 2^105 is small, so it is the product's low 64 bits. It is M times Y's error in ulps.
    def is_within(term: str, limit: str) -> str:
        return f"(and (bvsle (bvneg {limit}) {term}) (bvsle {term} {limit}))"

    query.assume(is_within(query(product), f"(bvadd {big_m} {big_m})"))
    choices = []
    for step in range(-2, 3):
        excess = f"(bvadd {query(product)} (bvmul {word(step)} {big_m}))"
        result = f"(bvadd {query(y)} {word(step)} (bvsub {query(m)} {x}))"
        is_nearest = is_within(f"(bvadd {excess} {excess})", big_m)
        choices.append(f"(and {is_nearest} (= {query(root)} {result}))")
    query.prove("the reciprocal's correction gives the nearest double", f"(or {' '.join(choices)})")
    yield "the reciprocal is correctly rounded, for positive normal x below 2^1022"


def square_root(programs: Programs) -> Iterator[str]:
    root = programs.result("square_root")
    m, y, ulps = _steps(root, 2)
    require(ulps < 1.25, "Newton's steps come within 1.25 ulps of the root")
    _try_ends(root, NORMAL[1], np.sqrt)
    require(0 <= doubles(evaluate(root, {X: 0}))[0] < 2**-510, "the root of zero is next to zero")

    query, product = _correction(root, y, 1.0, NORMAL[1])
    big_y, scale = _significand(query(y)), f"(bvsub {query(X)} {query(m)})"
    query.prove(
        "the root splits x into m 4^e, and squares the significand Y",
        between(encoding(1.0), query(m), encoding(4.0) - 1),
        f"(= {bits(scale, 52, 0)} {word(0, 53)})",
        *(f"(= {query(arg)} {big_y})" for arg in product.args),
    )

    # With N = m 2^104, N - Y^2 is below 2.75 Y in magnitude, so its low 64 bits are all of it.
    shift = f"(ite (bvult {query(m)} {word(encoding(2.0))}) {word(52)} {word(53)})"
    rest = query.define(f"(bvsub (bvshl {_significand(query(m))} {shift}) {query(product)})", 64)
    limit = f"(bvlshr (bvmul {word(11)} {big_y}) {word(2)})"
    query.assume(f"(bvsle (bvneg {limit}) {rest})", f"(bvsle {rest} {limit})")
    choices = []
    for step in -1, 0, 1:
        new_y = f"(bvadd {big_y} {word(step)})"
        new_rest = f"(bvsub {rest} (bvmul {word(step)} (bvadd {big_y} {new_y})))"
        # (Y - 1/2)^2 < N < (Y + 1/2)^2, in integers.
        is_nearest = f"(and (bvslt (bvneg {new_y}) {new_rest}) (bvsle {new_rest} {new_y}))"
        result = f"(bvadd {query(y)} {word(step)} (bvashr {scale} {word(1)}))"
        choices.append(f"(and {is_nearest} (= {query(root)} {result}))")
    query.prove("the root's correction gives the nearest double", f"(or {' '.join(choices)})")
    yield "the square root is correctly rounded, for positive normal x"
