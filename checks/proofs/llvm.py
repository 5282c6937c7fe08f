"""Reads straight-line integer functions from the compiler's intermediate code, as traces."""

import re

from .graph import Node, Program, X, Y, constant, make

_BINARY = {"lshr": "shr", "ashr": "shr_signed"} | {
    op: op for op in ("add", "sub", "mul", "and", "or", "xor", "shl")
}
_COMPARISONS = {"eq": "=", "ne": "distinct"}

# These promise the optimiser something, and change no value.
_PROMISES = r"\b(tail|noundef|fastcc|internal|nuw|nsw|nneg|disjoint|exact|samesign) |range\(.*?\) "


def formula(text: str, width: int, *args: Node) -> Node:
    """An operation that the vector traits lack, as SMT-LIB with {0} for its first argument."""
    return make("formula", width, *args, name=text)


def _call(functions: dict[str, tuple[str, str]], name: str, args: list[Node]) -> Node:
    if name == "opaque":
        return args[0]
    if name.startswith("llvm.ctlz."):
        return make("leading_zeros", args[0].width, args[0])
    if name not in functions:
        raise SystemExit(f"llvm.py does not know the function {name}")
    parameters, body = functions[name]
    values = dict(zip(re.findall(r"%[\w.]+", parameters), args, strict=True))

    def operands(text: str) -> list[Node]:
        found, width = [], 0
        for size, token in re.findall(r"(?:\bi(\d+) )?(%[\w.]+|-?\b\d+\b)", text):
            width = int(size or width)
            found.append(values[token] if token in values else constant(int(token), width))
        return found

    for target, op, rest in re.findall(r"(?m)^  (?:(%[\w.]+) = )?(\w+) (.*)", body):
        if op == "call":
            callee, _, inside = rest.partition("@")[2].partition("(")
            values[target] = _call(functions, callee, operands(inside.partition(")")[0]))
        elif op == "ret":
            return operands(rest)[0]
        else:
            values[target] = _instruction(op, rest.split(), operands(rest))
    raise SystemExit(f"{name} does not return")


def _instruction(op: str, words: list[str], args: list[Node]) -> Node:
    if op in _BINARY:
        return make(_BINARY[op], args[0].width, *args)
    if op == "icmp":
        test = _COMPARISONS.get(words[0], f"bv{words[0]}")
        return formula(f"(ite ({test} {{0}} {{1}}) #b1 #b0)", 1, *args)
    if op == "select":
        return formula("(ite (= {0} #b1) {1} {2})", args[1].width, *args)
    if op not in {"trunc", "zext", "sext"}:
        raise SystemExit(f"llvm.py does not know the instruction {op}")
    width = int(words[-1].removeprefix("i"))
    resize = {
        "trunc": f"extract {width - 1} 0",
        "zext": f"zero_extend {width - args[0].width}",
        "sext": f"sign_extend {width - args[0].width}",
    }
    return formula(f"((_ {resize[op]}) {{0}})", width, *args)


def read(text: str) -> dict[str, Program]:
    """A program for each function that `scalar.rs` exports."""
    found = re.findall(
        r"(?ms)^define i\d+ @(\S+?)\((.*?)\) [^\n]*\{\n(.*?)^\}", re.sub(_PROMISES, "", text)
    )
    functions = {name: (parameters, body) for name, parameters, body in found}
    return {
        name: Program({"result": [_call(functions, name, [X, Y])]})
        for name in functions
        if not name.startswith("_")
    }
