"""Gappa for the rounding errors of a polynomial, and Sollya for its distance from a function."""

import re
import subprocess
from collections.abc import Mapping

from flint import arb

from .evaluate import value_of
from .graph import Node, UnprovedError, require, walk
from .rounding import Analysis, interval, magnitude
from .solver import TIME_LIMIT_SECONDS

Range = tuple[float, float]

_OPERATORS = {"fadd": "+", "fsub": "-", "fmul": "*"}


def _enclosure(command: list[str], script: str, pattern: str) -> arb:
    """Runs a prover, and reads from its output two numbers of the form 3b-2, which is 3/4."""
    done = subprocess.run(
        command,
        input=script,
        text=True,
        capture_output=True,
        check=False,
        timeout=TIME_LIMIT_SECONDS,
    )
    output = done.stdout + done.stderr
    found = re.search(pattern.replace("NUMBER", r"(-?\d+)(?:b(-?\d+))?"), output)
    if done.returncode or not found:
        raise UnprovedError(f"{command[0]} finds a bound; it said: {output}")
    low, high = (arb(int(found[i])) * arb(2) ** int(found[i + 1] or 0) for i in (1, 3))
    return interval(low, high)


def gappa(root: Node, doubles: Mapping[Node, Range], expression: str = "computed - exact") -> arb:
    """The range of an expression in the root as `computed`, and as it is in `exact` arithmetic."""
    lines = ["@rnd = float<ieee_64, ne>;"]
    names: dict[Node, tuple[str, str]] = {}
    for i, node in enumerate(walk(root, through=lambda node: node not in doubles)):
        if node in doubles:
            lines.append(f"x{i} = rnd(any{i});")
            names[node] = f"x{i}", f"x{i}"
        elif node.op == "constant":
            names[node] = value_of(node).hex(), value_of(node).hex()
        else:
            require(node.op in _OPERATORS, f"{node.op} has no place in a polynomial")
            names[node] = ("computed", "exact") if node is root else (f"c{i}", f"e{i}")
            operands = zip(*(names[arg] for arg in node.args), strict=True)
            computed, exact = (f" {_OPERATORS[node.op]} ".join(pair) for pair in operands)
            lines += [f"{names[node][0]} = rnd({computed});", f"{names[node][1]} = {exact};"]
    ranges = [f"{names[x][0]} in [{low.hex()}, {high.hex()}]" for x, (low, high) in doubles.items()]
    lines.append("{ " + " /\\ ".join(ranges) + f" -> {expression} in ? }}")
    lines.append(f"$ {names[next(iter(doubles))][0]} in 8;")
    pattern = r" in \[NUMBER(?: \{.*?\})?, NUMBER(?: \{.*?\})?\]"
    return _enclosure(["gappa"], "\n".join(lines), pattern)


def sollya(root: Node, x: Node, domain: Range, function: str, kind: str = "absolute") -> arb:
    """The greatest absolute or relative distance from a function of the exact polynomial in x."""
    algebra = Analysis("none")
    algebra.values[x] = algebra.symbol("x", interval(*domain))
    terms = algebra(root).terms.items()
    polynomial = " + ".join(f"({c}) * x^{dict(monomial).get('x', 0)}" for monomial, c in terms)
    # The coefficients are dyadic, and this precision holds them exactly.
    script = f"""prec = 1000!; display = dyadic!; p = {polynomial}; prec = 200!;
        supnorm(p, {function}, [{domain[0].hex()}; {domain[1].hex()}], {kind}, 2^-10); quit;"""
    return magnitude(_enclosure(["sollya"], script, r"(?m)^\[NUMBER;NUMBER\]"))
