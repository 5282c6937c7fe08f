"""Traces as graphs of operations, and the ways to take them apart."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache


class UnprovedError(Exception):
    """A claim is false, or could not be shown."""


def require(holds: object, claim: str) -> None:
    if not holds:
        raise UnprovedError(claim)


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """An operation on lanes of `width` bits. `make` gives equal expressions one identity."""

    op: str
    width: int
    args: tuple["Node", ...]
    # An input's name, a gather's buffer, or a formula's text.
    name: str
    # A constant's bits: one number for all lanes, or one for each.
    lanes: tuple[int, ...]


_intern = cache(Node)


def make(op: str, width: int, *args: Node, name: str = "", lanes: tuple[int, ...] = ()) -> Node:
    return _intern(op, width, args, name, lanes)


def variable(name: str, width: int = 64) -> Node:
    return make("input", width, name=name)


def constant(bits: int, width: int = 64) -> Node:
    return make("constant", width, lanes=(bits % 2**width,))


X, Y = variable("x"), variable("y")
FLOAT_OPERATIONS = {"fadd", "fsub", "fmul"}


@dataclass
class Program:
    outputs: dict[str, list[Node]] = field(default_factory=lambda: defaultdict(list))
    facts: dict[str, list[list[int]]] = field(default_factory=lambda: defaultdict(list))
    # Of inline assembly.
    instructions: list[str] = field(default_factory=list)
    operands: str = ""


@dataclass(frozen=True, eq=False)
class Programs:
    by_name: dict[str, Program]

    def __getitem__(self, name: str) -> Program:
        return self.by_name[name]

    def result(self, name: str) -> Node:
        return self[name].outputs["result"][0]

    def family(self, prefix: str) -> dict[str, Program]:
        """The programs named `prefix/...`, by the rest of their names."""
        split = {tuple(name.split("/")): program for name, program in self.by_name.items()}
        found = {name[-1]: program for name, program in split.items() if name[0] == prefix}
        require(found, f"the tracer has programs named {prefix}")
        return found

    def lift(self, root: Node, *names: str) -> Node:
        """Turns each inlined call of these functions, in this order, into one node of its name."""
        for name in names:
            root = lift(root, name, self.result(name))
        return root


def parse(text: str) -> Programs:
    programs, program = Programs({}), Program()
    nodes: list[Node] = []
    for kind, label, *rest in map(str.split, text.splitlines()):
        if kind == "instruction":
            program.instructions.append(" ".join([label, *rest]))
            continue
        if kind == "operands":
            program.operands = " ".join([label, *rest])
            continue
        numbers = [int(number) for part in rest for number in part.split(",")]
        if kind == "program":
            program, nodes = programs.by_name.setdefault(label, Program()), []
        elif kind == "output":
            program.outputs[label].append(nodes[numbers[0]])
        elif kind == "fact":
            program.facts[label].append(numbers)
        else:
            op, _, detail = label.partition(":")
            if op == "constant":
                nodes.append(make(op, numbers[0], lanes=tuple(map(int, detail.split(",")))))
            else:
                nodes.append(make(op, numbers[0], *(nodes[i] for i in numbers[1:]), name=detail))
    return programs


def walk(*roots: Node, through: Callable[[Node], bool] = lambda _: True) -> list[Node]:
    """Every node under the roots, each after its arguments."""
    found: dict[Node, None] = {}

    def visit(node: Node) -> None:
        if node not in found:
            for arg in node.args if through(node) else ():
                visit(arg)
            found[node] = None

    for root in roots:
        visit(root)
    return list(found)


def find(op: str, *roots: Node) -> list[Node]:
    return [node for node in walk(*roots) if node.op == op]


def only(nodes: list[Node], what: str) -> Node:
    require(len(nodes) == 1, f"the code has one {what}")
    return nodes[0]


def float_inputs(*roots: Node) -> list[Node]:
    """Where the sums and products that give the roots begin, constants aside."""
    nodes = walk(*roots, through=lambda node: node.op in FLOAT_OPERATIONS)
    return [node for node in nodes if node.op not in {*FLOAT_OPERATIONS, "constant"}]


def float_results(*roots: Node) -> list[Node]:
    """The last sums and products before the bit operations that give the roots."""
    nodes = walk(*roots, through=lambda node: node.op not in FLOAT_OPERATIONS)
    return [node for node in nodes if node.op in FLOAT_OPERATIONS]


def substitute(root: Node, replacements: Mapping[Node, Node]) -> Node:
    done = dict(replacements)
    for node in walk(root, through=lambda node: node not in replacements):
        if node not in done:
            args = (done[arg] for arg in node.args)
            done[node] = make(node.op, node.width, *args, name=node.name, lanes=node.lanes)
    return done[root]


def match(pattern: Node, root: Node) -> list[Node] | None:
    """The values of the pattern's inputs, in the order of their names, that make it `root`."""
    bound: dict[Node, Node] = {}

    def unify(part: Node, node: Node) -> bool:
        if part in bound:
            return bound[part] is node
        bound[part] = node
        if part.op == "input":
            return part.width == node.width
        shapes = [(n.op, n.width, n.name, n.lanes, len(n.args)) for n in (part, node)]
        return shapes[0] == shapes[1] and all(map(unify, part.args, node.args))

    if not unify(pattern, root):
        return None
    return [bound[part] for part in sorted(find("input", pattern), key=lambda part: part.name)]


def lift(root: Node, name: str, pattern: Node) -> Node:
    calls = {node: args for node in walk(root) if (args := match(pattern, node))}
    lifted = {
        node: make(name, node.width, *(lift(arg, name, pattern) for arg in args))
        for node, args in calls.items()
    }
    return substitute(root, lifted)
