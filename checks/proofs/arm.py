"""Runs Armv7E-M assembly on unknown operands. Only the instructions that Lanner uses are here."""

import re

from .graph import Node, Program, X, Y, constant, make, variable
from .llvm import formula

Registers = dict[str, Node]

_HALVES = {
    f"{operand.name}_{half}": make(half, 32, operand)
    for operand in (X, Y)
    for half in ("low", "high")
}
_LOGIC = {"and": "and", "orr": "or", "eor": "xor", "mul": "mul"}
_SHIFTS = {"lsl": "shl", "lsr": "shr", "asr": "shr_signed"}
_CONDITIONS = {"eq": "(= {z} #b1)", "hi": "(and (= {c} #b1) (= {z} #b0))"}
# Each is a sum with a carry. These say whether its first and its second term are complemented, and
# give the carry, unless it is the flag.
_SUMS = {
    "add": (False, False, 0),
    "adc": (False, False, None),
    "rsb": (True, False, 1),
    "sub": (False, True, 1),
    "sbc": (False, True, None),
    "cmp": (False, True, 1),
}


def _word(value: int) -> Node:
    return constant(value, 32)


def _not(value: Node) -> Node:
    return make("xor", 32, value, _word(-1))


def _bits(value: Node, high: int, low: int) -> Node:
    return formula(f"((_ extract {high} {low}) {{0}})", high - low + 1, value)


def _widen(value: Node, width: int, kind: str = "zero") -> Node:
    return formula(f"((_ {kind}_extend {width - value.width}) {{0}})", width, value)


class Processor:
    def __init__(self, program: Program) -> None:
        operands = re.findall(r"(\w+) = (\w+)\s*\(reg\) (\w+)(?: => (\w+))?", program.operands)
        self.registers = {
            name: _HALVES[value] if kind == "inout" else variable(name, 32)
            for name, kind, value, _ in operands
        } | {"C": variable("C", 1), "Z": variable("Z", 1), "GE": variable("GE", 32)}
        # Each 64-bit product, and the registers before each instruction.
        self.products: list[Node] = []
        self.history: list[tuple[str, Registers]] = []
        for line in program.instructions:
            self.history.append((line, self.registers))
            self.registers = self.registers | self._execute(line)
        self._outputs = {after or value: name for name, _, value, after in operands}

    def result(self, prefix: str = "") -> Node:
        """The word whose halves the code leaves in its variables `high` and `low`."""
        halves = (self.registers[self._outputs[prefix + half]] for half in ("high", "low"))
        return make("join", 64, *halves)

    def _read(self, operand: str) -> Node:
        return _word(int(operand[1:], 0)) if operand[0] == "#" else self.registers[operand]

    def _execute(self, line: str) -> Registers:
        op, _, rest = re.sub("[{}]", "", line).partition(" ")
        if re.fullmatch("it+", op):
            return {}
        if op[3:] not in _CONDITIONS:
            return self._effect(op, rest.split(", "))
        choice = f"(ite {_CONDITIONS[op[3:]].format(c='{0}', z='{1}')} {{2}} {{3}})"
        old = self.registers
        return {
            name: formula(choice, value.width, old["C"], old["Z"], value, old[name])
            for name, value in self._effect(op[:3], rest.split(", ")).items()
        }

    def _effect(self, op: str, operands: list[str]) -> Registers:
        target = operands[0]
        if op == "mvns" and operands[2:] == ["lsl #1"]:
            source = self._read(operands[1])
            value = _not(make("shl", 32, source, _word(1)))
            return {target: value, **self._flags(value, _bits(source, 31, 31))}
        if " " in operands[-1]:
            kind, count = operands.pop().split()
            values = list(map(self._read, operands))
            values[-1] = make(_SHIFTS[kind], 32, values[-1], self._read(count))
        else:
            values = list(map(self._read, operands))

        if op.removesuffix("s") in _SUMS:
            flips_a, flips_b, carry = _SUMS[op[:3]]
            a, b = values[-2:]
            terms = [_not(a) if flips_a else a, _not(b) if flips_b else b]
            terms.append(self.registers["C"] if carry is None else constant(carry, 1))
            total = formula("(bvadd {0} {1} {2})", 33, *(_widen(term, 33) for term in terms))
            value = _bits(total, 31, 0)
            flags = self._flags(value, _bits(total, 32, 32))
            return flags if op == "cmp" else {target: value, **(flags if op[3:] else {})}
        if op in {"umull", "smull", "umlal", "umaal"}:
            low, high, a, b = values
            kind = "sign" if op == "smull" else "zero"
            total = make("mul", 64, _widen(a, 64, kind), _widen(b, 64, kind))
            self.products.append(total)
            addends = {"umlal": [make("join", 64, high, low)], "umaal": [low, high]}
            for addend in addends.get(op, []):
                total = make("add", 64, total, _widen(addend, 64))
            return {target: make("low", 32, total), operands[1]: make("high", 32, total)}
        if op == "uadd8":
            # The flags GE are kept as the mask that `sel` makes of them.
            pairs = [[_bits(v, low + 7, low) for v in values[1:]] for low in (24, 16, 8, 0)]
            sums = (make("add", 8, *pair) for pair in pairs)
            carries = (formula("(ite (bvuaddo {0} {1}) #xff #x00)", 8, *pair) for pair in pairs)
            joined = "(concat {0} {1} {2} {3})"
            return {target: formula(joined, 32, *sums), "GE": formula(joined, 32, *carries)}
        return {target: self._value(op, *values)}

    @staticmethod
    def _flags(value: Node, carry: Node) -> Registers:
        return {"C": carry, "Z": formula("(ite (= {0} #x00000000) #b1 #b0)", 1, value)}

    def _value(self, op: str, old: Node, *args: Node) -> Node:
        if op in _LOGIC:
            return make(_LOGIC[op], 32, *args)
        if op in _SHIFTS:
            return make(_SHIFTS[op], 32, args[0], make("and", 32, args[1], _word(255)))
        match op:
            case "mov":
                return args[0]
            case "clz":
                return make("leading_zeros", 32, *args)
            case "mla":
                return make("add", 32, make("mul", 32, *args[:2]), args[2])
            case "sel":
                return make("select", 32, self.registers["GE"], *args)
            case "ror":
                turn = _widen(_bits(args[1], 4, 0), 64)
                return make("low", 32, make("shr", 64, make("join", 64, args[0], args[0]), turn))
            case "usat":
                clamp = "(ite (bvslt {0} #x00000000) #x00000000 (ite (bvsgt {0} {1}) {1} {0}))"
                return formula(clamp, 32, args[1], _word(2 ** args[0].lanes[0] - 1))
            case "ubfx":
                (low,), (count,) = args[1].lanes, args[2].lanes
                return _widen(_bits(args[0], low + count - 1, low), 32)
            case "bfi":
                (low,), (count,) = args[1].lanes, args[2].lanes
                field = _word((2**count - 1) << low)
                return make("select", 32, field, make("shl", 32, *args[:2]), old)
        raise SystemExit(f"arm.py does not know the instruction {op}")
