"""Forward error analysis: a trace's value as a polynomial in its inputs and its rounding errors.

Errors that cancel do so in the algebra, which is exact. What is left is bounded in Arb's ball
arithmetic, where a comparison is true only if it holds for every point of both balls.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from flint import arb, ctx, fmpq

from .evaluate import value_of
from .graph import FLOAT_OPERATIONS, Node, require

ctx.prec = 192

# The greatest relative error of one rounding.
EPSILON = arb(2) ** -53

# Symbols with their powers, which may be negative.
Monomial = frozenset[tuple[str, int]]


def exactly(value: float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def interval(low: arb | fmpq | float, high: arb | fmpq | float) -> arb:
    return arb(low).union(arb(high))


def magnitude(ball: arb) -> arb:
    require(ball.is_finite(), "a bound is finite")
    return ball.abs_upper()


def half_ulp(ball: arb) -> arb:
    """The greatest error in rounding a number of this ball."""
    return arb(2) ** (math.frexp(max(float(magnitude(ball)), 2.0**-1000))[1] - 54)


def power_of_two(bound: arb) -> str:
    """An upper bound, as the docs write it."""
    return f"2^{math.ceil(10 * math.log2(float(bound.upper()))) / 10}"


@dataclass(frozen=True)
class Polynomial:
    terms: Mapping[Monomial, fmpq]

    @staticmethod
    def of(value: "Polynomial | fmpq | int") -> "Polynomial":
        if isinstance(value, Polynomial):
            return value
        return Polynomial({frozenset(): fmpq(value)} if value else {})

    def __add__(self, other: "Polynomial | fmpq | int") -> "Polynomial":
        terms = defaultdict(fmpq, self.terms)
        for monomial, coefficient in Polynomial.of(other).terms.items():
            terms[monomial] += coefficient
        return Polynomial({monomial: c for monomial, c in terms.items() if c})

    def __sub__(self, other: "Polynomial | fmpq | int") -> "Polynomial":
        return self + Polynomial.of(other) * -1

    def __mul__(self, other: "Polynomial | fmpq | int") -> "Polynomial":
        terms: dict[Monomial, fmpq] = defaultdict(fmpq)
        for right, factor in Polynomial.of(other).terms.items():
            for left, coefficient in self.terms.items():
                powers = dict(left)
                for symbol, power in right:
                    powers[symbol] = powers.get(symbol, 0) + power
                terms[frozenset(item for item in powers.items() if item[1])] += coefficient * factor
        return Polynomial({monomial: c for monomial, c in terms.items() if c})

    def __truediv__(self, other: "Polynomial") -> "Polynomial":
        require(len(other.terms) == 1, "a divisor is one term")
        ((monomial, coefficient),) = other.terms.items()
        return self * Polynomial({frozenset((s, -power) for s, power in monomial): 1 / coefficient})

    def ideal(self) -> "Polynomial":
        """The value if nothing were rounded."""
        terms = self.terms.items()
        return Polynomial({m: c for m, c in terms if not any(s.startswith("error") for s, _ in m)})


class Analysis:
    """Rounding adds half an ulp of the value's range, or a relative `EPSILON`, or nothing. The
    second needs normal numbers."""

    def __init__(self, rounding: Literal["absolute", "relative", "none"]) -> None:
        self._rounding = rounding
        self._ranges: dict[str, arb] = {}
        # A proof puts here what it knows of the nodes that are not sums or products.
        self.values: dict[Node, Polynomial] = {}

    def symbol(self, name: str, ball: arb) -> Polynomial:
        self._ranges[name] = ball
        return Polynomial({frozenset({(name, 1)}): fmpq(1)})

    def error(self, bound: arb) -> Polynomial:
        return self.symbol(f"error{len(self._ranges)}", interval(-bound, bound))

    def range(self, polynomial: Polynomial) -> arb:
        total = arb(0)
        for monomial, coefficient in polynomial.terms.items():
            term = arb(coefficient)
            for symbol, power in monomial:
                for _ in range(abs(power)):
                    term = term * self._ranges[symbol] if power > 0 else term / self._ranges[symbol]
            total += term
        return total

    def bound(self, polynomial: Polynomial) -> arb:
        return magnitude(self.range(polynomial))

    def drift(self, value: Polynomial, ideal: Polynomial) -> arb:
        """A bound on both |ln(value / ideal)| and |ideal / value - 1|."""
        error = self.bound(value / ideal - 1)
        require(error < 0.5, "a value is near its ideal")
        return error / (1 - error)

    def rounded(self, value: Polynomial) -> Polynomial:
        if self._rounding == "relative":
            return value * (self.error(EPSILON) + 1)
        if self._rounding == "absolute":
            return value + self.error(half_ulp(self.range(value)))
        return value

    def before_rounding(self, node: Node) -> Polynomial:
        require(node.op in FLOAT_OPERATIONS, f"the value of {node.op} {node.name} is known")
        a, b = map(self, node.args)
        return a + b if node.op == "fadd" else a - b if node.op == "fsub" else a * b

    def __call__(self, node: Node) -> Polynomial:
        if node.op == "constant":
            return Polynomial.of(exactly(value_of(node)))
        if node not in self.values:
            value = self.before_rounding(node)
            if value.terms.keys() <= {frozenset()} and self._rounding != "none":
                # Python rounds a quotient of integers correctly.
                number = value.terms.get(frozenset(), fmpq())
                value = Polynomial.of(exactly(int(number.p) / int(number.q)))
            elif not self._is_exact(node):
                value = self.rounded(value)
            self.values[node] = value
        return self.values[node]

    def _is_exact(self, node: Node) -> bool:
        """Whether it adds zero or scales by a power of two."""
        for arg in node.args:
            terms = self(arg).terms
            if not terms:
                return True
            if node.op == "fmul" and terms.keys() == {frozenset()}:
                (number,) = terms.values()
                return (int(number.p) * int(number.q)).bit_count() == 1
        return False


def direction(node: Node, argument: Node) -> int:
    """1 if the node never falls as the argument grows, -1 if it never rises, 0 if it is constant.
    Rounding keeps the order of numbers. Integers must not wrap."""
    if node is argument:
        return 1
    signs = [direction(arg, argument) for arg in node.args]
    if not any(signs):
        return 0
    if node.op in {"fsub", "sub"}:
        signs[1] *= -1
    elif node.op == "fmul" and 0 in signs:
        signs = [sum(signs) * int(math.copysign(1, value_of(node.args[signs.index(0)])))]
    else:
        keeps_order = node.op in {"fadd", "from_integer", "fraction"}
        require(keeps_order or (node.op == "shr" and not signs[1]), f"{node.op} is monotonic")
    require(min(signs) * max(signs) >= 0, "both terms of a sum move the same way")
    return max(signs, key=abs)
