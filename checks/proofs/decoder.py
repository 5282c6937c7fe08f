"""The signature decoder against the specification's, which reads a bit at a time.

The decoder has three stages: an automaton finds the stop bits, a vector stage takes the head after
each with its position, and another turns neighbouring heads into a coefficient. A last check
compares the bits that those took with the place of the body's last one bit.
"""

import math
from collections.abc import Iterator
from functools import cache, reduce

from .graph import Node, Program, Programs, constant, require, substitute, variable, walk
from .solver import Query, bits, mask, unsigned, word

# The automaton's state is the number of bits of a head that are still to come.
HEAD = 8

FALCON_LIMIT = 2047


@cache
def _read(left: int, byte: int) -> tuple[int, list[int]]:
    """The specification's state after a byte, and how many bits were read at each stop bit."""
    stops = []
    for count in range(1, 9):
        if left:
            left -= 1
        elif byte >> (8 - count) & 1:
            left = HEAD
            stops.append(count)
    return left, stops


def _state_after(body: list[int]) -> int:
    return reduce(lambda left, byte: _read(left, byte)[0], body, HEAD)


def automaton(programs: Programs) -> Iterator[str]:
    tried = set()
    for stored, *body in programs["automaton"].facts["run"]:
        before = _state_after(body[:-1])
        left, stops = _read(before, body[-1])
        require(stored % 64 == 6 * left, "the automaton's state is the specification's")
        require(stops == ([left] if left else []), "the state says where the byte's stop bit is")
        tried.add((before, body[-1]))
    require(len(tried) == (HEAD + 1) * 256, "every byte is tried in every state")
    yield "the decoder's automaton is the specification's, in all 9 states and on all 256 bytes"


def _lane(root: Node, lane: int, start: int, length: int) -> Node:
    """One lane of a vector stage. A gathered word is named by its distance from the lane's byte."""
    scalars = {}
    for node in walk(root, through=lambda node: node.op != "gather"):
        if node.op == "constant":
            scalars[node] = constant(node.lanes[lane % len(node.lanes)], 16)
        elif node.op == "gather":
            require(node.args[0].lanes[lane] == start + lane, "each lane reads the next byte")
            scalars[node] = variable(node.name, 16) if start + lane < length else constant(0, 16)
    return substitute(root, scalars)


@cache
def _prove_head(entry: Node, keep: Node, position: int | None) -> None:
    """For a lane whose byte starts at this position modulo 256, or lies past the end."""
    query = Query()
    if position is None:
        query.prove("no head lies past the end", f"(= {query(keep)} {word(0, 16)})")
        return
    left, states = query.any_value(6), query(variable("states", 16))
    query.assume(f"(bvule {left} {word(HEAD, 6)})")
    query.assume(f"(= {bits(states, 13, 8)} (bvmul {word(6, 6)} {left}))")
    head = bits(f"(bvshl {query(variable('body', 16))} {unsigned(left, 10)})", 15, 8)
    wanted = f"(concat {head} (bvadd {word(position, 8)} {unsigned(left, 2)}))"
    has_stop = f"(distinct {left} {word(0, 6)})"
    query.prove(
        "each stop bit gives the eight bits after it, and their position",
        f"(= {query(keep)} {mask(has_stop, 16)})",
        f"(=> {has_stop} (= {query(entry)} {wanted}))",
    )


def _prove_heads(program: Program) -> None:
    (degree, length, _), found = program.facts["sizes"][0], 1
    for call, (place, kept) in enumerate(program.facts["compress"]):
        entry, keep = program.outputs["compress"][call], program.outputs["keep"][call]
        require(place == found, "heads are written one after another")
        found += kept
        for lane in range(32):
            byte = 32 * call + lane
            scalars = (_lane(node, lane, 32 * call, length) for node in (entry, keep))
            _prove_head(*scalars, 8 * byte % 256 if byte < length else None)
    require(byte + 1 >= length or found > degree, "the search ends with the body or the last head")


@cache
def _prove_coefficients(values: tuple[Node, ...], invalid: Node, zeros: Node, limit: int) -> None:
    """All lanes run the same operations, so one stands for them all."""
    query = Query()
    goals, faults, runs = [], [], []
    for i, value in enumerate(values):
        entry, following = (query(variable(f"heads@{32 * i + j}", 16)) for j in (0, 1))
        # A coefficient takes its head, its run of zeros and a stop bit.
        run = bits(f"(bvsub (bvsub {following} {entry}) {word(HEAD + 1, 16)})", 7, 0)
        size = query.define(unsigned(f"(concat {run} {bits(entry, 14, 8)})", 1), 16)
        is_negative = f"(= {bits(entry, 15, 15)} #b1)"
        goals.append(f"(= {query(value)} (ite {is_negative} (bvneg {size}) {size}))")
        faults += [f"(bvugt {size} {word(limit, 16)})", f"(and {is_negative} (= {size} #x0000))"]
        runs.append(unsigned(run, 8))
    query.prove("a coefficient has its head's sign and bits, and 128 for each zero", *goals)
    goal = f"(= (distinct {query(invalid)} #x0000) (or {' '.join(faults)}))"
    query.prove("exactly minus zero and magnitudes above the limit are refused", goal)
    query.prove("the zeros are counted", f"(= {query(zeros)} (bvadd {' '.join(runs)}))")


def stages(programs: Programs) -> Iterator[str]:
    for scheme, program in programs.family("decoder").items():
        degree, _, bound = program.facts["sizes"][0]
        _prove_heads(program)
        places = [place for (place,) in program.facts["store"]]
        require(places == list(range(0, degree, 32)), "every coefficient is written in its place")
        # SOLMAE sets no limit, but a larger coefficient would break the bound alone.
        limit = math.isqrt(bound) if scheme.startswith("solmae") else FALCON_LIMIT
        (invalid,), (zeros,) = program.outputs["any"], program.outputs["lanes"]
        _prove_coefficients(tuple(program.outputs["store"]), invalid, zeros, limit)
    yield "the decoder's vector stages give the specification's coefficients, on all bytes"


def _decompress(body: list[int], count: int) -> tuple[list[int], list[int]]:
    """The specification's coefficients and the bytes that they take, or two empty lists."""
    text, values, at = "".join(f"{byte:08b}" for byte in body), [], 0
    for _ in range(count):
        stop = text.find("1", at + HEAD)
        if stop < 0:
            return [], []
        size = 128 * (stop - at - HEAD) + int(text[at + 1 : at + HEAD], 2)
        if size > FALCON_LIMIT or (size == 0 and text[at] == "1"):
            return [], []
        values.append(-size if text[at] == "1" else size)
        at = stop + 1
    return ([], []) if "1" in text[at:] else (values, [(at + 7) // 8])


def endings(programs: Programs) -> Iterator[str]:
    facts = programs["endings"].facts
    for body, values, used in zip(facts["body"], facts["values"], facts["used"], strict=True):
        require((values, used) == _decompress(body, 32), "a body ends as in the specification")
    endings = {(_state_after(body[:-1]), body[-1]) for body in facts["body"]}
    require(len(endings) == (HEAD + 1) * 256, "every last byte is tried in every state")
    yield "the whole decoder gives the specification's verdict on every last byte, in every state"
