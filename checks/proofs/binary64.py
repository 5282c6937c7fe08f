"""The emulated sum and product, and the conversions built on sums, against SMT-LIB's IEEE 754."""

from collections.abc import Iterator

from .evaluate import encoding
from .graph import Node, Programs, X, Y, constant, find, make, match, only, require
from .solver import Query, between, bits, double, unsigned, word

# Conversions are proved for magnitudes below this.
RANGE = 2**51

INFINITY = 2047 << 52

# With this many more bits, a sum is exact unless one term is tiny, and fits binary128.
GUARD = 59


def _exponent(magnitude: str) -> str:
    """The e for which a finite magnitude is worth its significand times 2^(e - 1075)."""
    field = unsigned(bits(magnitude, 62, 52), 4)
    return f"(ite (= {field} {word(0, 15)}) {word(1, 15)} {field})"


def _significand(magnitude: str) -> str:
    hidden = f"(ite (= {bits(magnitude, 62, 52)} {word(0, 11)}) #b0 #b1)"
    return unsigned(f"(concat {hidden} {bits(magnitude, 51, 0)})", 11)


def _rounded(query: Query, sign: str, integer: str, exponent: str) -> str:
    """The double nearest to ±integer 2^exponent, for a positive integer of up to 113 bits.
    Binary128 holds that number exactly."""
    exact = query.any_value(128)
    query.assume(f"(= ((_ to_fp 15 113) {exact}) ((_ to_fp_unsigned 15 113) RNE {integer}))")
    scaled = f"(fp {sign} (bvadd {bits(exact, 126, 112)} {exponent}) {bits(exact, 111, 0)})"
    return f"((_ to_fp 11 53) RNE {scaled})"


def _operands(query: Query) -> tuple[str, str, str, str]:
    """The inputs x and y, then the larger and the smaller of their magnitudes."""
    x, y = query(X), query(Y)
    a, b = bits(x, 62, 0), bits(y, 62, 0)
    large = query.define(f"(ite (bvult {a} {b}) {b} {a})", 63)
    return x, y, large, query.define(f"(ite (bvult {a} {b}) {a} {b})", 63)


def _is_folded(total: str, exact: str) -> str:
    """Whether 64 bits are the top of an exact sum of 113, with any lost bit folded into the last.
    That is harmless only well below the rounding's place."""
    is_inexact = f"(distinct {bits(exact, 49, 0)} {word(0, 50)})"
    folded = f"(bvor {unsigned(bits(exact, 112, 50), 1)} (ite {is_inexact} {word(1)} {word(0)}))"
    return f"(and (= {total} {folded}) (=> {is_inexact} (bvuge {total} {word(2**60)})))"


def _prove_alignment(root: Node, total: Node) -> None:
    query = Query()
    x, y, large, small = _operands(query)
    gap = f"(bvsub {_exponent(large)} {_exponent(small)})"
    is_near = f"(and (bvule {gap} {word(GUARD, 15)}) (bvult {large} {word(INFINITY, 63)}))"
    is_right = f"(= {double(query(root))} (fp.add RNE {double(x)} {double(y)}))"
    query.prove(
        "a sum with an infinity, a NaN or a tiny term is IEEE's", f"(or {is_near} {is_right})"
    )

    query.assume(is_near)
    a, b = (f"(concat {bits(_significand(v), 53, 0)} {word(0, GUARD)})" for v in (large, small))
    b = f"(bvlshr {b} {unsigned(gap, 98)})"
    is_difference = f"(distinct {bits(x, 63, 63)} {bits(y, 63, 63)})"
    exact = query.define(f"(ite {is_difference} (bvsub {a} {b}) (bvadd {a} {b}))", 113)
    claim = "significands are added exactly, but for a sticky bit"
    query.prove(claim, _is_folded(query(total), exact))


def _prove_rounding(root: Node, total: Node) -> None:
    query = Query(unknown=[total])
    (x, y, large, _), exact = _operands(query), query.any_value(113)
    query.assume(f"(bvult {large} {word(INFINITY, 63)})", _is_folded(query(total), exact))
    sign = bits(f"(ite (= {large} {bits(x, 62, 0)}) {x} {y})", 63, 63)
    rounded = _rounded(query, sign, exact, f"(bvsub {_exponent(large)} {word(1075 + GUARD, 15)})")
    zero = double(f"(concat {bits(f'(bvand {x} {y})', 63, 63)} {word(0, 63)})")
    wanted = f"(ite (= {exact} {word(0, 113)}) {zero} {rounded})"
    query.prove("a sum is rounded as IEEE's", f"(= {double(query(root))} {wanted})")


def sums(programs: Programs) -> Iterator[str]:
    """Two whole adders take the solver too long to compare, so the proof is cut at the code's sum
    of significands."""
    root = programs.result("add")
    counted = only(find("leading_zeros", root), "count of leading zeros")
    total = [node for node in find("add", counted) if node.width == 64][-1]
    _prove_alignment(root, total)
    _prove_rounding(root, total)
    negated = make("xor", 64, Y, constant(2**63))
    require(match(root, programs.result("subtract")) == [X, negated], "x - y is x + (-y)")
    yield "sums and differences are IEEE 754's, for all 2^128 pairs"


def products(programs: Programs) -> Iterator[str]:
    """No solver can compare two 53-bit multipliers, so the proof goes round the four products of
    32-bit halves: it shows what goes into them, and what is made of any values that come out."""
    root = programs.result("multiply")
    parts = find("mul", root)
    require(len(parts) == 4, "a product is made of four partial products")
    query = Query(unknown=parts)
    (x, y, large, small), result = _operands(query), double(query(root))
    is_ordinary = f"(and (distinct {small} {word(0, 63)}) (bvult {large} {word(INFINITY, 63)}))"
    query.prove(
        "a product with zero, an infinity or a NaN is IEEE's",
        f"(or {is_ordinary} (= {result} (fp.mul RNE {double(x)} {double(y)})))",
    )
    query.assume(is_ordinary)

    # The exact product is a b 2^(e_large + e_small - shift - 2150), where b has 53 bits.
    a, short_b = (query.define(_significand(magnitude), 64) for magnitude in (large, small))
    shift = word(0)
    for bit in range(53):
        shift = f"(ite (= {bits(short_b, bit, bit)} #b1) {word(52 - bit)} {shift})"
    shift = query.define(shift, 64)
    b = query.define(f"(bvshl {short_b} {shift})", 64)
    terms = []
    for part, (i, j) in zip(parts, [(1, 1), (0, 1), (1, 0), (0, 0)], strict=True):
        halves = [unsigned(bits(v, 32 * k + 31, 32 * k), 32) for v, k in ((a, i), (b, j))]
        goals = (f"(= {query(arg)} {half})" for arg, half in zip(part.args, halves, strict=True))
        query.prove("the partial products are those of the significands", *goals)
        # A high half has 21 bits.
        query.assume(f"(bvule {query(part)} {word(2 ** (64 - 11 * (i + j)) - 1)})")
        terms.append(f"(bvshl {unsigned(query(part), 64)} {word(32 * (i + j), 128)})")
    product = query.define(f"(bvadd {' '.join(terms)})", 128)

    is_normal = f"(bvuge {a} {word(2**52)})"
    query.assume(f"(bvult {product} {word(2**106, 128)})")
    query.assume(f"(=> {is_normal} (bvuge {product} {word(2**104, 128)}))")
    # Binary128 holds that exactly.
    top = bits(product, 105, 105)
    fraction = f"(ite (= {top} #b1) {bits(product, 104, 0)} (concat {bits(product, 103, 0)} #b0))"
    exponents = f"(bvsub (bvadd {_exponent(large)} {_exponent(small)}) {bits(shift, 14, 0)})"
    exponent = f"(bvadd {exponents} {unsigned(top, 14)} {word(16383 + 104 - 2150, 15)})"
    sign = bits(f"(bvxor {x} {y})", 63, 63)
    rounded = f"((_ to_fp 11 53) RNE (fp {sign} {exponent} (concat {fraction} {word(0, 7)})))"
    # Two subnormals have a product below 2^-2044, which rounds to zero.
    zero = double(f"(concat {sign} {word(0, 63)})")
    query.prove(
        "a product is rounded as IEEE's", f"(= {result} (ite {is_normal} {rounded} {zero}))"
    )
    yield "products are IEEE 754's, for all 2^128 pairs"


def within_range(query: Query) -> str:
    """The input x as a double, of which the query then assumes a magnitude below `RANGE`."""
    query.assume(f"(bvult {bits(query(X), 62, 0)} {word(encoding(RANGE), 63)})")
    return double(query(X))


def conversions(programs: Programs) -> Iterator[str]:
    # `fp.eq` allows a zero of either sign.
    for name, claim in {
        "floor": "(fp.eq ((_ to_fp 11 53) {result}) (fp.roundToIntegral RTN {x}))",
        "round": "(fp.eq ((_ to_fp 11 53) {result}) (fp.roundToIntegral RNE {x}))",
        "round_to_integer": "(= {result} ((_ fp.to_sbv 64) RNE {x}))",
    }.items():
        query = Query()
        goal = claim.format(x=within_range(query), result=query(programs.result(name)))
        query.prove(f"{name} is IEEE's", goal)

    query = Query()
    x, result = query(X), double(query(programs.result("from_integer")))
    query.assume(between(1 - RANGE, x, RANGE - 1))
    query.prove("from_integer is exact", f"(= {result} ((_ to_fp 11 53) RNE {x}))")
    yield "floor, rounding and conversions are IEEE 754's, for magnitudes below 2^51"

    for name, last_bit in ("fraction", "#b0"), ("midpoint", "#b1"):
        query = Query()
        halves, result = f"(concat {query(X)} {last_bit})", query(programs.result(name))
        # Adding to the exponent's field multiplies by 2^65.
        scaled = f"(ite (= {result} {word(0)}) {result} (bvadd {result} {word(65 << 52)}))"
        goal = f"(= {double(scaled)} ((_ to_fp_unsigned 11 53) RNE {halves}))"
        query.prove(f"a word's {name} is rounded once", goal)
    yield "a word becomes a fraction with one rounding, for all 2^64 words"
