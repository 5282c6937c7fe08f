"""The emulated sums and products, against SMT-LIB's IEEE 754.

The general ones are the definitions, and cover all operands. The faster bodies, here
and in `thumb.py`, cover the usual ones.
"""

import math
from collections.abc import Callable, Iterable, Iterator

from .evaluate import encoding
from .graph import Node, Programs, X, Y, constant, find, make, match, only, require
from .solver import Query, between, bits, double, unsigned, word

INFINITY = 2047 << 52

# With this many more bits, a sum is exact unless one term is tiny, and fits binary128.
GUARD = 59

USUAL = "zeros and magnitudes from 2^-950 to 2^1023"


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


def is_usual(value: str) -> str:
    """Whether a double is in the range of the faster bodies: zero, or from 2^-950 to 2^1023."""
    low, high = (double(word(encoding(2.0**power))) for power in (-950, 1023))
    size = f"(fp.abs {value})"
    return f"(or (fp.isZero {value}) (and (fp.leq {low} {size}) (fp.leq {size} {high})))"


def _agrees(query: Query, root: Node, wanted: str, is_general: bool) -> str:
    """The goal that the root is the wanted double: always, or where that is usual."""
    is_equal = f"(= {double(query(root))} {wanted})"
    return is_equal if is_general else f"(=> {is_usual(wanted)} {is_equal})"


def _pairs(is_general: bool, unknown: Iterable[Node] = ()) -> Query:
    """A query about all pairs (x, y), or about the usual ones."""
    query = Query(unknown)
    if not is_general:
        query.assume(*(is_usual(double(query(operand))) for operand in (X, Y)))
    return query


def _is_folded(total: str, exact: str) -> str:
    """Whether 64 bits are the top of an exact sum of 113, with any lost bit folded into the last.
    That is harmless only well below the rounding's place."""
    is_inexact = f"(distinct {bits(exact, 49, 0)} {word(0, 50)})"
    folded = f"(bvor {unsigned(bits(exact, 112, 50), 1)} (ite {is_inexact} {word(1)} {word(0)}))"
    return f"(and (= {total} {folded}) (=> {is_inexact} (bvuge {total} {word(2**60)})))"


def _zero_rule(x: str, y: str, exact: str) -> str:
    """A sum is zero just if the operands are opposites or both zero."""
    cancels = f"(fp.eq {double(x)} (fp.neg {double(y)}))"
    return f"(= (= {exact} {word(0, 113)}) {cancels})"


def _prove_alignment(root: Node, total: Node, is_general: bool) -> None:
    query = _pairs(is_general)
    x, y, large, small = _operands(query)
    gap = f"(bvsub {_exponent(large)} {_exponent(small)})"
    is_near = f"(and (bvule {gap} {word(GUARD, 15)}) (bvult {large} {word(INFINITY, 63)}))"
    is_right = _agrees(query, root, f"(fp.add RNE {double(x)} {double(y)})", is_general)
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
    query.prove("only opposites cancel", _zero_rule(x, y, exact))


def _prove_rounding(root: Node, total: Node, cut: list[Node], is_general: bool) -> None:
    query = _pairs(is_general, unknown=cut)
    (x, y, large, _), exact = _operands(query), query.any_value(113)
    query.assume(f"(bvult {large} {word(INFINITY, 63)})", _is_folded(query(total), exact))
    sign = bits(f"(ite (= {large} {bits(x, 62, 0)}) {x} {y})", 63, 63)
    rounded = _rounded(query, sign, exact, f"(bvsub {_exponent(large)} {word(1075 + GUARD, 15)})")
    zero = double(f"(concat {bits(f'(bvand {x} {y})', 63, 63)} {word(0, 63)})")
    wanted = f"(ite (= {exact} {word(0, 113)}) {zero} {rounded})"
    query.assume(_zero_rule(x, y, exact))
    query.prove("a sum is rounded as IEEE's", _agrees(query, root, wanted, is_general))


def prove_sum(root: Node, total: Node, cut: list[Node], is_general: bool) -> None:
    """Two whole adders take the solver too long to compare, so the proof is cut at the nodes that
    make up `total`, the code's sum of significands."""
    _prove_alignment(root, total, is_general)
    _prove_rounding(root, total, cut, is_general)


def _total(root: Node) -> Node:
    counted = only(find("leading_zeros", root), "count of leading zeros")
    return [node for node in find("add", counted) if node.width == 64][-1]


def sums(programs: Programs) -> Iterator[str]:
    root = programs.result("add")
    prove_sum(root, _total(root), [_total(root)], is_general=True)
    negated = make("xor", 64, Y, constant(2**63))
    require(match(root, programs.result("subtract")) == [X, negated], "x - y is x + (-y)")
    yield "sums and differences are IEEE 754's, for all 2^128 pairs"


def _rounded_product(x: str, y: str, product: str, exponents: str) -> str:
    """The double nearest to a product of 105 or 106 bits times 2^(exponents - 2150), with the sign
    of xy. Binary128 holds that number exactly."""
    top = bits(product, 105, 105)
    fraction = f"(ite (= {top} #b1) {bits(product, 104, 0)} (concat {bits(product, 103, 0)} #b0))"
    exponent = f"(bvadd {exponents} {unsigned(top, 14)} {word(16383 + 104 - 2150, 15)})"
    sign = bits(f"(bvxor {x} {y})", 63, 63)
    return f"((_ to_fp 11 53) RNE (fp {sign} {exponent} (concat {fraction} {word(0, 7)})))"


def schoolbook(places: dict[Node, tuple[int, int]], query: Query, a: str, b: str) -> str:
    """The product ab, from the code's products of half i of a and half j of b.

    No solver can compare two 53-bit multipliers, so the proofs go round them: they show what goes
    in, and what is made of any values that come out."""
    terms = []
    for part, (i, j) in places.items():
        halves = [unsigned(bits(v, 32 * k + 31, 32 * k), 32) for v, k in ((a, i), (b, j))]
        goals = (f"(= {query(arg)} {half})" for arg, half in zip(part.args, halves, strict=True))
        query.prove("the partial products are those of the significands", *goals)
        greatest = math.prod(2**21 - 1 if k else 2**32 - 1 for k in (i, j))
        query.assume(f"(bvule {query(part)} {word(greatest)})")
        terms.append(f"(bvshl {unsigned(query(part), 64)} {word(32 * (i + j), 128)})")
    return query.define(f"(bvadd {' '.join(terms)})", 128)


def products(programs: Programs) -> Iterator[str]:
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
    places = dict(zip(parts, [(1, 1), (0, 1), (1, 0), (0, 0)], strict=True))
    product = schoolbook(places, query, a, b)

    is_normal = f"(bvuge {a} {word(2**52)})"
    query.assume(f"(bvult {product} {word(2**106, 128)})")
    query.assume(f"(=> {is_normal} (bvuge {product} {word(2**104, 128)}))")
    exponents = f"(bvsub (bvadd {_exponent(large)} {_exponent(small)}) {bits(shift, 14, 0)})"
    rounded = _rounded_product(x, y, product, exponents)
    # Two subnormals have a product below 2^-2044, which rounds to zero.
    zero = double(f"(bvand (bvxor {x} {y}) {word(2**63)})")
    query.prove(
        "a product is rounded as IEEE's", f"(= {result} (ite {is_normal} {rounded} {zero}))"
    )
    yield "products are IEEE 754's, for all 2^128 pairs"


def prove_usual_product(
    root: Node, parts: list[Node], multiply: Callable[[Query, str, str], str]
) -> None:
    """`multiply` gives the 128-bit product of two significands, in terms of the `parts`."""
    query = _pairs(is_general=False)
    x, y, _, small = _operands(query)
    query.assume(f"(= {small} {word(0, 63)})")
    zero = f"(bvand (bvxor {x} {y}) {word(2**63)})"
    query.prove("a product with zero is zero", f"(= {query(root)} {zero})")

    query = _pairs(is_general=False, unknown=parts)
    x, y, _, small = _operands(query)
    query.assume(f"(distinct {small} {word(0, 63)})")
    product = multiply(query, _significand(x), _significand(y))
    query.assume(between(2**104, product, 2**106 - 1, 128))
    wanted = _rounded_product(x, y, product, f"(bvadd {_exponent(x)} {_exponent(y)})")
    # A product that underflows to zero is out of range.
    query.assume(f"(not (fp.isZero {wanted}))")
    query.prove("a product is rounded as IEEE's", _agrees(query, root, wanted, is_general=False))


def long_sums(programs: Programs) -> Iterator[str]:
    root = programs.result("long_words.add")
    prove_sum(root, _total(root), [_total(root)], is_general=False)
    yield f"the 64-bit sum is IEEE 754's, for {USUAL}"


def long_products(programs: Programs) -> Iterator[str]:
    root = programs.result("long_words.multiply")
    wide = only([node for node in find("mul", root) if node.width == 128], "wide product")

    def multiply(query: Query, a: str, b: str) -> str:
        a, b = (f"(bvshl {unsigned(v, 64)} {word(shift, 128)})" for v, shift in ((a, 10), (b, 11)))
        c, d = map(query, wide.args)
        goal = f"(or (and (= {a} {c}) (= {b} {d})) (and (= {a} {d}) (= {b} {c})))"
        query.prove("the significands are multiplied", goal)
        query.assume(f"(= {bits(query(wide), 20, 0)} {word(0, 21)})")
        return f"(bvlshr {query(wide)} {word(21, 128)})"

    prove_usual_product(root, [wide], multiply)
    yield f"the 64-bit product is IEEE 754's, for {USUAL}"
