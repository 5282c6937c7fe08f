"""Claims about traces, written in SMT-LIB and decided bit by bit by Bitwuzla."""

from collections.abc import Iterable

import bitwuzla

from .graph import FLOAT_OPERATIONS, Node, require, walk

# For each call of any prover, by the clock. The longest needs about 15 seconds of a processor.
TIME_LIMIT_SECONDS = 300

_BUILT_IN = {
    **{op: f"bv{op}" for op in ("add", "sub", "mul", "and", "or", "xor", "shl")},
    "shr": "bvlshr",
    "shr_signed": "bvashr",
    "join": "concat",
    "low": "(_ extract 31 0)",
    "high": "(_ extract 63 32)",
}


def word(value: int, width: int = 64) -> str:
    return f"(_ bv{value % 2**width} {width})"


def bits(term: str, high: int, low: int) -> str:
    return f"((_ extract {high} {low}) {term})"


def unsigned(term: str, extra: int) -> str:
    return f"((_ zero_extend {extra}) {term})"


def signed(term: str, extra: int) -> str:
    return f"((_ sign_extend {extra}) {term})"


def double(encoding: str) -> str:
    return f"((_ to_fp 11 53) {encoding})"


def between(low: int, term: str, high: int, width: int = 64) -> str:
    """For signed numbers, and so for the encodings of positive doubles too."""
    return f"(and (bvsle {word(low, width)} {term}) (bvsle {term} {word(high, width)}))"


def mask(condition: str, width: int = 64) -> str:
    return f"(ite {condition} {word(-1, width)} {word(0, width)})"


def _meaning(node: Node, args: list[str], anything: str) -> str:
    """What the vector traits promise of an operation. Outside its domain it gives `anything`."""
    width = node.width
    a, b = [*args, "", ""][:2]
    match node.op:
        case "constant":
            (value,) = node.lanes
            return word(value, width)
        case "formula":
            return node.name.format(*args)
        case "and_not":
            return f"(bvand {a} (bvnot {b}))"
        case "select":
            return f"(bvor (bvand {a} {b}) (bvand (bvnot {a}) {args[2]}))"
        case "less_than":
            exact = mask(f"(bvslt {a} {b})", width)
            return exact if width == 16 else f"(ite (bvssubo {a} {b}) {anything} {exact})"
        case "nonzero":
            return mask(f"(distinct {a} {word(0)})")
        case "mul_high":
            return bits(f"(bvmul {signed(a, 16)} {signed(b, 16)})", 31, 16)
        case "power_of_two":
            return f"(ite (bvult {a} #x0010) (bvshl #x0001 {a}) {anything})"
        case "leading_zeros":
            count = word(width, width)
            for bit in range(width):
                count = f"(ite (= {bits(a, bit, bit)} #b1) {word(width - 1 - bit, width)} {count})"
            return count
        case "look_up":
            entry = anything
            for index, term in enumerate(args[1:]):
                entry = f"(ite (= {a} {word(index)}) {term} {entry})"
            return entry
    require(node.op in _BUILT_IN, f"the solver knows the operation {node.op}")
    return f"({_BUILT_IN[node.op]} {' '.join(args)})"


class Query:
    """Terms for nodes, assumptions about them, and claims that must follow."""

    def __init__(self, unknown: Iterable[Node] = ()) -> None:
        """The `unknown` nodes may have any value, whatever the code makes them."""
        self._lines = ["(set-logic QF_BVFP)"]
        self._terms: dict[Node, str] = {}
        for node in unknown:
            self._terms[node] = self.any_value(node.width)

    def any_value(self, width: int) -> str:
        name = f"v{len(self._lines)}"
        self._lines.append(f"(declare-const {name} (_ BitVec {width}))")
        return name

    def define(self, term: str, width: int) -> str:
        name = f"v{len(self._lines)}"
        self._lines.append(f"(define-fun {name} () (_ BitVec {width}) {term})")
        return name

    def assume(self, *conditions: str) -> None:
        self._lines += [f"(assert {condition})" for condition in conditions]

    def __call__(self, root: Node) -> str:
        """The term for a node's bits."""
        for node in walk(root, through=lambda node: node not in self._terms):
            if node in self._terms:
                continue
            term, args = self.any_value(node.width), [self._terms[arg] for arg in node.args]
            if node.op in FLOAT_OPERATIONS:
                operands = " ".join(map(double, args))
                self.assume(f"(= {double(term)} (fp.{node.op[1:]} RNE {operands}))")
            elif node.op != "input":
                term = self.define(_meaning(node, args, term), node.width)
            self._terms[node] = term
        return self._terms[root]

    def _is_possible(self, claim: str, condition: str) -> bool:
        options = bitwuzla.Options()
        options.set(bitwuzla.Option.TIME_LIMIT_PER, 1000 * TIME_LIMIT_SECONDS)
        parser = bitwuzla.Parser(bitwuzla.TermManager(), options)
        parser.parse("\n".join([*self._lines, f"(assert {condition})"]), True, False)
        result = parser.bitwuzla().check_sat()
        if result == bitwuzla.Result.UNKNOWN:
            raise TimeoutError(f"the solver gave up on: {claim}")
        return bool(result == bitwuzla.Result.SAT)

    def prove(self, claim: str, *goals: str) -> None:
        require(self._is_possible(claim, "true"), f"some input meets the assumptions of: {claim}")
        require(not self._is_possible(claim, f"(not (and true {' '.join(goals)}))"), claim)
