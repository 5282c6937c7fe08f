"""Floor, rounding and conversions, against SMT-LIB's IEEE 754: the definitions, which are made of
sums, and the emulation's faster bodies, which work on encodings."""

from collections.abc import Iterator

from .binary64 import is_usual
from .evaluate import encoding
from .graph import Programs, X
from .solver import Query, between, bits, double, word

# They are proved for magnitudes below this.
RANGE = 2**51


def within_range(query: Query) -> str:
    """The input x as a double, of which the query then assumes a magnitude below `RANGE`."""
    query.assume(f"(bvult {bits(query(X), 62, 0)} {word(encoding(RANGE), 63)})")
    return double(query(X))


def _prove_conversions(programs: Programs, prefix: str) -> None:
    # `fp.eq` allows a zero of either sign.
    for name, claim in {
        "floor": "(fp.eq ((_ to_fp 11 53) {result}) (fp.roundToIntegral RTN {x}))",
        "round": "(fp.eq ((_ to_fp 11 53) {result}) (fp.roundToIntegral RNE {x}))",
    }.items():
        query = Query()
        goal = claim.format(x=within_range(query), result=query(programs.result(prefix + name)))
        query.prove(f"{name} is IEEE's", goal)

    query = Query()
    x, result = query(X), double(query(programs.result(prefix + "from_integer")))
    query.assume(between(1 - RANGE, x, RANGE - 1))
    query.prove("from_integer is exact", f"(= {result} ((_ to_fp 11 53) RNE {x}))")

    for name, last_bit in ("fraction", "#b0"), ("midpoint", "#b1"):
        query = Query()
        halves, result = f"(concat {query(X)} {last_bit})", query(programs.result(prefix + name))
        # Adding to the exponent's field multiplies by 2^65.
        scaled = f"(ite (= {result} {word(0)}) {result} (bvadd {result} {word(65 << 52)}))"
        goal = f"(= {double(scaled)} ((_ to_fp_unsigned 11 53) RNE {halves}))"
        query.prove(f"a word's {name} is rounded once", goal)


def by_sums(programs: Programs) -> Iterator[str]:
    _prove_conversions(programs, "")
    query = Query()
    x, result = within_range(query), query(programs.result("round_to_integer"))
    query.prove("round_to_integer is IEEE's", f"(= {result} ((_ fp.to_sbv 64) RNE {x}))")
    yield "floor, rounding and conversions are IEEE 754's, for magnitudes below 2^51"
    yield "a word becomes a fraction with one rounding, for all 2^64 words"


def by_encodings(programs: Programs) -> Iterator[str]:
    _prove_conversions(programs, "encoding.")
    query = Query()
    x, half = double(query(X)), double(query(programs.result("encoding.half")))
    query.assume(is_usual(x))
    query.prove("halving is exact", f"(= {half} (fp.mul RNE {x} {double(word(encoding(0.5)))}))")
    yield "the same holds of the emulation's bodies for them, and halving is exact"
