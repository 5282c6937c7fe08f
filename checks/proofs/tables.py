"""The search of the table that Algorand's sampler reads, against its definition."""

from collections.abc import Iterator

from .graph import Programs, X, Y
from .solver import Query, bits, word


def searches(programs: Programs) -> Iterator[str]:
    program = programs["search"]
    (highs,), (lows,) = program.facts["high"], program.facts["low"]
    for back_end in "generic", "avx512":
        query = Query()
        high, low = query(X), query(Y)
        query.assume(*(f"(= {bits(part, 63, 63)} #b0)" for part in (high, low)))
        number = f"(concat {bits(high, 62, 0)} {bits(low, 62, 0)})"
        above = [
            f"(ite (bvugt {word((top << 63) + bottom, 126)} {number}) {word(1)} {word(0)})"
            for top, bottom in zip(highs, lows, strict=True)
        ]
        goal = f"(= {query(program.outputs[back_end][0])} (bvadd {' '.join(above)}))"
        query.prove(f"the {back_end} search counts the entries above a number", goal)
    yield "both searches count the entries above a number, for all 2^126 numbers"
