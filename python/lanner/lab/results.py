"""Result files, as `lanner-bench compare` writes them. Times are in microseconds."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, is_dataclass
from os import PathLike, fspath
from types import UnionType
from typing import Any, NewType, get_args, get_origin, get_type_hints

FORMAT, VERSION = "lanner-comparison", 1
BASELINE, STANDARD = "Ed25519", "ML-DSA-44"
OPERATIONS = {"keygen": "Key generation", "sign": "Signing", "verify": "Verification"}
FAMILIES, DEGREES = ("falcon", "solmae"), (512, 1024)

_MOST_BYTES, _MOST_ITEMS, _MOST_SCHEMES = 1 << 20, 200, 40

Name = NewType("Name", str)
"""Short enough for a plot's label."""


class ResultError(ValueError):
    """The file is no result file, or is damaged."""


@dataclass(frozen=True)
class Machine:
    processor: str
    cores: int
    gigahertz: float
    system: str
    target: str
    backend: Name
    rust_compiler: str
    rust_flags: str
    c_compiler: str
    libraries: list[str]


@dataclass(frozen=True)
class Sizes:
    scheme: Name
    category: str
    public_key: int
    private_key: int
    signature: float
    few_time_part: int | None


@dataclass(frozen=True)
class Timing:
    scheme: Name
    operation: Name
    library: str
    calls: int
    median: float
    lower_quartile: float
    upper_quartile: float
    percentile_99: float
    mean: float


@dataclass(frozen=True)
class Point:
    threads: int
    per_second: float


@dataclass(frozen=True)
class Curve:
    scheme: Name
    operation: Name
    points: list[Point]


@dataclass(frozen=True)
class Bin:
    bytes: int
    count: int


@dataclass(frozen=True)
class Histogram:
    scheme: Name
    padded: int
    bins: list[Bin]


@dataclass(frozen=True)
class Degrees:
    long_messages: list[Timing]
    short_messages: list[Timing]


@dataclass(frozen=True)
class Phases:
    backend: Name
    timings: list[Timing]


@dataclass(frozen=True)
class Results:
    """One run of the comparison."""

    rounds: int
    message_bytes: int
    machine: Machine
    sizes: list[Sizes]
    speed: list[Timing]
    scaling: list[Curve]
    lengths: list[Histogram]
    degrees: Degrees
    phases: list[Phases]

    @property
    def schemes(self) -> list[str]:
        """Every scheme that was timed."""
        return [sizes.scheme for sizes in self.sizes]

    @property
    def ours(self) -> list[str]:
        """Lanner's schemes."""
        return [histogram.scheme for histogram in self.lengths]

    @property
    def online(self) -> list[str]:
        """The schemes that sign with tokens."""
        return [sizes.scheme for sizes in self.sizes if sizes.few_time_part]


def index(timings: Iterable[Timing]) -> dict[tuple[str, str], Timing]:
    """Timings by scheme and operation."""
    return {(timing.scheme, timing.operation): timing for timing in timings}


def medians(timings: Iterable[Timing]) -> dict[tuple[str, str], float]:
    """Median times by scheme and operation."""
    return {key: timing.median for key, timing in index(timings).items()}


def load_results(path: str | PathLike[str]) -> Results:
    """Reads a result file. Raises `ResultError` if it is foreign or damaged."""
    with open(path, "rb") as file:
        return parse_results(file.read(_MOST_BYTES + 1), repr(fspath(path)))


def parse_results(raw: bytes, source: str) -> Results:
    """The same for a file's bytes. Errors begin with `source`."""
    try:
        return _parse(raw)
    except ResultError as error:
        raise ResultError(f"{source}: {error}") from None


def _parse(raw: bytes) -> Results:
    if len(raw) > _MOST_BYTES:
        raise ResultError("not a result file: it is larger than 1 MiB")
    try:
        tree = json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise ResultError(f"not a result file, or a damaged one: bad JSON ({error})") from None
    if not isinstance(tree, dict) or tree.get("format") != FORMAT:
        raise ResultError(f'not a result file: it lacks "format": "{FORMAT}"')
    if tree.get("version") != VERSION:
        raise ResultError(f"this release reads only result files of version {VERSION}")
    results: Results = _convert(Results, tree, "results")
    _check_complete(results)
    return results


def _convert(kind: Any, value: Any, where: str) -> Any:
    """`value` as an instance of the type `kind`."""

    def require(condition: bool, expected: str) -> None:
        if not condition:
            raise ResultError(f"damaged: {where} should be {expected}")

    if isinstance(kind, type) and is_dataclass(kind):
        require(isinstance(value, dict), "an object")
        fields = get_type_hints(kind).items()
        return kind(
            *(_convert(type_, value.get(name), f"{where}.{name}") for name, type_ in fields)
        )
    if get_origin(kind) is UnionType:
        return None if value is None else _convert(get_args(kind)[0], value, where)
    if get_origin(kind) is list:
        fits = isinstance(value, list) and 0 < len(value) <= _MOST_ITEMS
        require(fits, f"a list of 1 to {_MOST_ITEMS} items")
        return [_convert(get_args(kind)[0], it, f"{where}[{i}]") for i, it in enumerate(value)]
    if kind in (int, float):
        fits = type(value) in (int, kind) and 1e-4 <= value <= 1e10
        require(fits, f"a positive {'integer' if kind is int else 'number'} of ordinary size")
    else:
        require(isinstance(value, str) and value.isprintable(), "printable text")
        if kind is Name:
            require(value.isascii() and 0 < len(value) <= 32, "1 to 32 ASCII characters")
    return value


def _check_complete(results: Results) -> None:
    """Whether everything that the report looks up is there."""

    def require(where: str, have: Iterable[Any], schemes: list[str], *operations: str) -> None:
        present = {(item.scheme, item.operation) for item in have}
        for missing in sorted({(s, o) for s in schemes for o in operations} - present):
            raise ResultError("damaged: {} lacks {!r} for {!r}".format(where, *missing[::-1]))

    if max(len(results.sizes), len(results.lengths), len(results.phases)) > _MOST_SCHEMES:
        raise ResultError(f"damaged: it has more than {_MOST_SCHEMES} schemes or back ends")
    for scheme in [BASELINE, STANDARD, *results.ours]:
        if scheme not in results.schemes:
            raise ResultError(f"damaged: results.sizes lacks {scheme!r}")
    require("results.speed", results.speed, results.schemes, *OPERATIONS)
    require("results.speed", results.speed, results.ours, "online")
    require("results.scaling", results.scaling, results.schemes, "sign", "verify")
    counts = [point.threads for point in results.scaling[0].points]
    if counts[0] != 1 or any([p.threads for p in c.points] != counts for c in results.scaling):
        raise ResultError("damaged: results.scaling should have the same thread counts, from 1")
    rivals = [f"{family}-{degree}" for family in FAMILIES for degree in DEGREES]
    for timings in (results.degrees.long_messages, results.degrees.short_messages):
        require("results.degrees", timings, rivals, *OPERATIONS)
    for phases in results.phases:
        require("results.phases", phases.timings, results.ours, *OPERATIONS, "offline", "online")
        require("results.phases", phases.timings, results.online, "verify-certified")
