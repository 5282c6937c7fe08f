"""The Box-Muller pair, from the bounds on its logarithm, root, sine and cosine.

A pair's density is exp(-E), where E is its squared radius over twice the variance, and should be
-ln u. So an absolute error in E is a relative error in the density.
"""

from collections.abc import Iterator

from flint import arb

from .elementary import LN_2, logarithm_errors, phase_errors
from .evaluate import encoding, evaluate
from .graph import Node, Programs, X, find, make, only, require, substitute, variable
from .rounding import EPSILON, Analysis, direction, half_ulp, interval, power_of_two

# What docs/samplers.md promises: of the density, for each least u, and of the angle.
DENSITY_LIMITS = {-63: arb(2) ** -44, -129: arb(2) ** -43}
ANGLE_LIMIT = arb(2) ** -50.5

HIGH, LOW, ANGLE = map(variable, ("high", "low", "angle"))


def _radius(programs: Programs, point: list[Node]) -> Node:
    """The one factor by which both parts of a phase are multiplied."""
    factors = set()
    for part, phase in zip(point, programs["phase"].outputs["point"], strict=True):
        phase = substitute(phase, {X: ANGLE})
        require(part.op == "fmul" and phase in part.args, "a normal is a multiple of a phase")
        factors |= set(part.args) - {phase}
    return only(list(factors), "radius")


def _uniform_error(programs: Programs, u: Node) -> arb:
    """How far ln u is from that of the midpoint that 128 random bits name."""
    lifted = programs.lift(u, "midpoint", "fraction")
    high, low = make("fraction", 64, HIGH), make("midpoint", 64, LOW)
    require(direction(lifted, high) == direction(lifted, low) == 1, "u grows with its words")
    require(evaluate(u, {HIGH: 2**64 - 1, LOW: 2**64 - 1})[0] <= encoding(1.0), "u is at most 1")
    analysis = Analysis("relative")
    ideal, share = analysis.symbol("u", interval(0, 1)), analysis.symbol("share", interval(0, 1))
    analysis.values[high] = analysis.rounded(ideal - ideal * share)
    analysis.values[low] = analysis.rounded(ideal * share * 2**64)
    return analysis.drift(analysis(lifted), ideal)


def _density_error(programs: Programs, radius: Node, degree: int, largest: arb) -> arb:
    """For -ln u up to `largest`. Each term grows with it, so that is the worst case."""
    logarithm = only(find("logarithm", radius), "logarithm")
    u_error = _uniform_error(programs, logarithm.args[0])
    error = logarithm_errors(programs).up_to(largest + u_error) + u_error

    # The N-sampler's variance is half the degree.
    analysis = Analysis("relative")
    analysis.values[logarithm] = ln_u = analysis.symbol("ln u", interval(-largest, 0))
    scaling = analysis.bound(analysis(radius.args[0]) / (ln_u * -degree) - 1)
    length = (degree * (largest + error) * (1 + scaling)).sqrt()
    length += half_ulp(length)
    length *= 1 + phase_errors(programs).distance()
    # The smaller part of a phase is at most sqrt(1/2).
    length += (half_ulp(length) ** 2 + half_ulp(length * 0.708) ** 2).sqrt()
    return (length * length / degree - largest).expm1()


def pairs(programs: Programs) -> Iterator[str]:
    phase = phase_errors(programs)
    angle = phase.angle + ((1 + phase.distance()) * (1 + EPSILON) - 1).asin()
    require(angle < ANGLE_LIMIT, "a pair's angle is within its limit")

    worst = dict.fromkeys(DENSITY_LIMITS, arb(0))
    for degree, program in programs.family("normals").items():
        radius = _radius(programs, program.outputs["point"])
        radius = programs.lift(radius, "square_root", "logarithm")
        require(radius.op == "square_root", "the radius is a root")
        for least, limit in DENSITY_LIMITS.items():
            error = _density_error(programs, radius, int(degree), -least * LN_2)
            require(error < limit, "a pair's density is within its limit")
            worst[least] = worst[least].max(error)
    body, tail = map(power_of_two, worst.values())
    yield (
        f"a normal pair's density is within a relative {body} ({tail} for radii rarer than 2^-63)"
        f" and its angle within {power_of_two(angle)}, for all words"
    )
