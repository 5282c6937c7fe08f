"""The logarithm, exponential, sine and cosine: approximation and rounding together.

Each proof has three parts. The solver shows what the bit operations before and after a polynomial
do, Sollya bounds the polynomial's distance from the function, and Gappa bounds its rounding errors.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from flint import arb, fmpq

from .conversions import within_range
from .evaluate import doubles, encoding, evaluate
from .graph import (
    Node,
    Programs,
    X,
    Y,
    float_inputs,
    float_results,
    make,
    only,
    require,
    walk,
)
from .polynomials import gappa, sollya
from .rounding import Analysis, half_ulp, magnitude, power_of_two
from .solver import Query, between, bits, double, word

# What docs/samplers.md promises of each function.
LIMIT = arb(2) ** -51

# The encodings of the positive normal numbers.
NORMAL = 1 << 52, (2047 << 52) - 1

LN_2 = arb(2).log()


@dataclass(frozen=True)
class LogarithmErrors:
    # For the arguments m 2^e, where |ln m| < 0.35.
    by_exponent: dict[int, arb]

    def up_to(self, result: arb) -> arb:
        """The greatest error where |ln x| is at most this."""
        last = int(float(magnitude((result + 0.35) / LN_2)))
        return max(self.by_exponent[e] for e in range(-last, last + 1))


@cache
def logarithm_errors(programs: Programs) -> LogarithmErrors:
    root = programs.lift(programs.result("logarithm"), "from_integer")
    require(root.op == "fadd", "a logarithm is the sum of two parts")
    whole, rest = root.args
    exponent = only(float_inputs(whole), "exponent")
    require(exponent.op == "from_integer", "the exponent is an integer")
    (exponent,) = exponent.args
    m, low, high = only(float_inputs(rest), "mantissa"), 0.707, 1.4143

    query = Query()
    query.assume(between(NORMAL[0], query(X), NORMAL[1]))
    query.prove(
        "the logarithm splits x into m 2^e",
        between(encoding(low), query(m), encoding(high)),
        between(-1022, query(exponent), 1024),
        f"(= {query(X)} (bvadd {query(m)} (bvshl {query(exponent)} {word(52)})))",
    )
    near_one = sollya(rest, m, (low, high), "log(x)") + magnitude(gappa(rest, {m: (low, high)}))

    # The normals take the root of -ln u, which must be zero or a positive normal number.
    ranges = (low, 1 - 2**-20), (1 - 2**-20, 1 - 2**-40), (1 - 2**-40, 1 - 2**-53)
    is_negative = all(gappa(rest, {m: part}, "computed") < -(2**-60) for part in ranges)
    at_one = evaluate(root, {X: encoding(1.0)})
    require(is_negative and at_one[0] == 0, "ln x has the right sign just below 1")

    exponents = np.arange(-1022, 1025)
    wholes = doubles(evaluate(whole, {exponent: exponents.view(np.uint64)}))
    errors = {}
    for e, part in zip(exponents.tolist(), wholes.tolist(), strict=True):
        last_sum = half_ulp(arb(abs(part)) + 0.35) if part else 0
        errors[e] = magnitude(magnitude(part - e * LN_2) + near_one + last_sum)
    return LogarithmErrors(errors)


def logarithm(programs: Programs) -> Iterator[str]:
    errors = logarithm_errors(programs).by_exponent.items()
    worst = max(magnitude(error / (abs(e) * LN_2 + 0.65 if e else 1)) for e, error in errors)
    require(worst < LIMIT, "the logarithm is within its limit")
    yield f"the logarithm is within {power_of_two(worst)} (1 + |ln x|), for positive normal x"


def exponential(programs: Programs) -> Iterator[str]:
    root = programs.lift(programs.result("exp2"), "round_to_integer", "round")
    power = only(float_results(root), "power of the fraction")
    fraction, integer = make("fsub", 64, X, make("round", 64, X)), make("round_to_integer", 64, X)

    query = Query()
    x = within_range(query)
    up, down = (f"(fp.sub {mode} {x} (fp.roundToIntegral RNE {x}))" for mode in ("RTP", "RTN"))
    is_small = f"(fp.leq (fp.abs {up}) {double(word(encoding(0.5)))})"
    query.prove("x less its nearest integer is exact", f"(fp.eq {up} {down})", is_small)

    ranges, t = {fraction: (-0.5, 0.5), Y: (-(2.0**-16), 2.0**-16)}, make("fadd", 64, fraction, Y)
    approximation = sollya(power, t, (-0.5 - 2**-16, 0.5 + 2**-16), "2^x", "relative")
    rounding = magnitude(gappa(power, ranges, "(computed - exact) / exact"))
    worst = (1 + approximation) * (1 + rounding) - 1
    require(worst < LIMIT, "the exponential is within its limit")

    query = Query(unknown=[power, integer])
    query.assume(between(encoding(0.5), query(power), encoding(2.0)))
    query.assume(between(-1000, query(integer), 1000))
    scaled = f"(bvadd {query(power)} (bvshl {query(integer)} {word(52)}))"
    query.prove("the integer is added to the exponent", f"(= {query(root)} {scaled})")
    yield f"the exponential is within a relative {power_of_two(worst)}, for |x| < 1000"


@dataclass(frozen=True)
class PhaseErrors:
    # Of the angle that the polynomials are given, and of their values at that angle.
    angle: arb
    cosine: arb
    sine: arb

    def distance(self) -> arb:
        """From the circle's point at that angle."""
        return (self.cosine**2 + self.sine**2).sqrt()


def _degree(node: Node, x: Node) -> int:
    algebra = Analysis("none")
    algebra.values[x] = algebra.symbol("x", arb(0))
    return max((dict(monomial).get("x", 0) for monomial in algebra(node).terms), default=0)


@cache
def phase_errors(programs: Programs) -> PhaseErrors:
    re, im = programs["phase"].outputs["point"]
    parts = float_results(re, im)
    require(len(parts) == 2, "a phase is made of two polynomials")
    uniform = only(float_inputs(*parts), "uniform number")
    cosine, sine = sorted(parts, key=lambda part: _degree(part, uniform) % 2)

    query = Query(unknown=parts)
    x, c, s = query(X), query(cosine), query(sine)
    swaps, sign = f"(= {bits(x, 62, 62)} #b1)", f"(bvand {x} {word(2**63)})"
    query.prove(
        "52 bits of a word make the angle, and two more reflect the point",
        f"(= {query(uniform)} (concat #x3ff {bits(x, 51, 0)}))",
        f"(= {query(re)} (bvxor {sign} (ite {swaps} {s} {c})))",
        f"(= {query(im)} (bvxor {sign} (ite {swaps} {c} {s})))",
    )

    steps = walk(cosine, through=lambda node: node is not uniform)
    angle = [node for node in steps if _degree(node, uniform) == 1][-1]
    # The ideal angle is pi/2 (u - 3/2 + 2^-53), and a line is farthest from another at its ends.
    ends = []
    for u in fmpq(1), fmpq(2):
        line = Analysis("none")
        line.values[uniform] = line.symbol("u", arb(u))
        ideal = arb.pi() / 2 * (u - fmpq(3, 2) + fmpq(1, 2**53))
        ends.append(magnitude(line.range(line(angle)) - ideal))
    angle_error = max(ends) + magnitude(gappa(angle, {uniform: (1.0, 2 - 2**-52)}))

    domain = -0.7854, 0.7854
    require(arb.pi() / 4 + angle_error < domain[1], "the angle stays near its quarter")
    errors = [
        sollya(part, angle, domain, function) + magnitude(gappa(part, {angle: domain}))
        for part, function in ((cosine, "cos(x)"), (sine, "sin(x)"))
    ]
    return PhaseErrors(angle_error, *errors)


def phase(programs: Programs) -> Iterator[str]:
    errors = phase_errors(programs)
    worst = errors.angle + errors.cosine.max(errors.sine)
    require(worst < LIMIT, "sine and cosine are within their limit")
    yield f"sine and cosine are within {power_of_two(worst)}, for all 2^64 words"
