"""The Cortex-M4's sums and products, which are assembly, against SMT-LIB's IEEE 754."""

from collections.abc import Iterator
from functools import partial

from .arm import Processor, Registers
from .binary64 import USUAL, prove_sum, prove_usual_product, schoolbook
from .graph import Node, Programs, X, Y, constant, find, make, substitute, variable
from .llvm import formula
from .solver import word


def _by_shifts(root: Node) -> Node:
    """The sums multiply only to shift. A product with a power of two, with -2^10 or with zero
    becomes a shift, which the solver follows far faster. Any other may then have any value."""
    shifts: dict[Node, Node] = {}
    for index, product in enumerate(find("mul", root)):
        width, text = product.width, "{2}"
        for count in range(32):
            shifted = f"(bvshl {{0}} {word(count, width)})"
            text = f"(ite (= {{1}} {word(2**count, width)}) {shifted} {text})"
        negated = f"(bvneg (bvshl {{0}} {word(10, width)}))"
        text = f"(ite (= {{1}} {word(-(2**10), width)}) {negated} {text})"
        text = f"(ite (= {{1}} {word(0, width)}) {{1}} {text})"
        args = (substitute(arg, shifts) for arg in product.args)
        shifts[product] = formula(text, width, *args, variable(f"product{index}", width))
    return substitute(root, shifts)


def _before_normalising(processor: Processor) -> Registers:
    return next(registers for line, registers in processor.history if line == "ittt eq")


def _folded(high: Node, low: Node, sticky: Node, least: int = 0) -> Node:
    """The sum with its sticky word as its last bit. If that word is set the sum must be at least
    2^60, and any but zero must be at least `least`: otherwise this is all ones, which no sum is."""
    total, is_sticky = "(concat {0} {1})", f"(distinct {{2}} {word(0, 32)})"
    is_small = f"(and (distinct {total} {word(0)}) (bvult {total} {word(least)}))"
    is_wrong = f"(or {is_small} (and {is_sticky} (bvult {total} {word(2**60)})))"
    folded = f"(bvor {total} (ite {is_sticky} {word(1)} {word(0)}))"
    return formula(f"(ite {is_wrong} {word(-1)} {folded})", 64, high, low, sticky)


def sums(programs: Programs) -> Iterator[str]:
    processor = Processor(programs["thumb.add"])
    cut = [_before_normalising(processor)[name] for name in ("bh", "w", "bl")]
    root, *cut = _by_shifts(make("all", 0, processor.result(), *cut)).args
    bh, w, bl = cut
    prove_sum(root, _folded(bh, w, bl), cut, is_general=False)
    yield f"the Cortex-M4's sum is IEEE 754's, for {USUAL}"


def butterflies(programs: Programs) -> Iterator[str]:
    processor = Processor(programs["thumb.sum_and_difference"])
    cut = [_before_normalising(processor)[name] for name in ("bh", "w", "ah", "al", "bl")]
    # The difference of x and -y is proved to be their sum.
    for prefix, operand in ("sum_", Y), ("difference_", make("xor", 64, Y, constant(2**63))):
        nodes = make("all", 0, processor.result(prefix), *cut)
        root, *parts = _by_shifts(substitute(nodes, {Y: operand})).args
        bh, w, ah, al, bl = parts
        smaller, larger = _folded(bh, w, bl), _folded(ah, al, bl, least=2**61)
        signs_differ = f"(bvslt (bvxor {{0}} {{1}}) {word(0)})"
        total = formula(f"(ite {signs_differ} {{2}} {{3}})", 64, X, Y, smaller, larger)
        prove_sum(root, total, parts, is_general=False)
    yield f"so are its sum and difference in one, for {USUAL}"


def products(programs: Programs) -> Iterator[str]:
    processor = Processor(programs["thumb.multiply"])
    parts = processor.products[:4]
    places = dict(zip(parts, [(0, 0), (1, 0), (0, 1), (1, 1)], strict=True))
    prove_usual_product(processor.result(), parts, partial(schoolbook, places))
    yield f"the Cortex-M4's product is IEEE 754's, for {USUAL}"
