"""The report's sections on one result file, but for the online and offline phases."""

import math

import numpy as np

from lanner.lab import charts
from lanner.lab.charts import Series
from lanner.lab.document import Block, Plot, Section, Table
from lanner.lab.results import (
    BASELINE,
    DEGREES,
    FAMILIES,
    OPERATIONS,
    Histogram,
    Results,
    Timing,
    index,
    medians,
)
from lanner.lab.style import BLUE, GREEN, GREY, ORANGE, figure_of

_NAMES = dict(zip(FAMILIES, ("Falcon", "SOLMAE"), strict=True))
_N_LOG_N = 1024 * math.log(1024) / (512 * math.log(512))
TIMES = "\N{MULTIPLICATION SIGN}"


def against(value: float, baseline: float, less: str = "faster", more: str = "slower") -> str:
    """A time or a size against another, in words that cannot be read the wrong way round."""
    factor = max(value / baseline, baseline / value)
    if factor < 1.005:
        return "the same"
    return f"{figure_of(factor)}{TIMES} {less if value < baseline else more}"


def _was_busy(results: Results) -> bool:
    """Verification never retries, so only interruptions lift its mean far above its median."""
    excess = [it.mean / it.median for it in results.speed if it.operation == "verify"]
    return bool(np.median(excess) > 1.2)


def machines(runs: dict[str, Results]) -> Section:
    def facts(results: Results) -> dict[str, str]:
        machine = results.machine
        return {
            "Processor": machine.processor,
            "Logical cores": str(machine.cores),
            "Clock, measured": f"{machine.gigahertz:.2f} GHz",
            "System": f"{machine.system}, {machine.target}",
            "Lanner's back end": machine.backend,
            "Rust compiler": f"{machine.rust_compiler} {machine.rust_flags}".strip(),
            "C compiler": machine.c_compiler,
            "Libraries": ", ".join(machine.libraries),
            "Message": f"{results.message_bytes} bytes",
            "Rounds": f"{results.rounds}, after one to warm up",
        }

    columns = [facts(results) for results in runs.values()]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    warnings = [
        f"{name}: other work interrupted the measurements. Calls a second, speed-ups and long "
        "operations suffer most. Measure again on an idle machine."
        for name, results in runs.items()
        if _was_busy(results)
    ]
    return "Machine", [Table("Measured on", ["", *runs], rows, 1 + len(runs)), *warnings]


def _by_owner(results: Results, values: dict[str, float]) -> list[Series]:
    ours = {scheme: value for scheme, value in values.items() if scheme in results.ours}
    others = {scheme: value for scheme, value in values.items() if scheme not in ours}
    return [Series("Lanner", BLUE, ours), Series("other libraries", GREY, others)]


def sizes(results: Results) -> Section:
    fields = {"Public key": "public_key", "Private key": "private_key", "Signature": "signature"}
    columns = {
        title: {str(it.scheme): getattr(it, name) for it in results.sizes}
        for title, name in fields.items()
    }
    rows = [
        [it.scheme, it.category, *(f"{column[it.scheme]:,.0f}" for column in columns.values())]
        for it in results.sizes
    ]
    panels = {title: _by_owner(results, column) for title, column in columns.items()}
    return "Sizes", [
        (
            "Sizes are those of real keys and signatures. Falcon's compressed signatures and "
            "ECDSA's, in DER, vary in length, so these are means. ECDSA's public key is "
            "compressed, and ML-DSA's private key is expanded from its 32-byte seed. ML-DSA is "
            "FIPS 204 and SLH-DSA is FIPS 205. Lanner's Falcon is the round-3 scheme, not FN-DSA "
            "(FIPS 206)."
        ),
        Plot(
            "Sizes of keys and signatures", lambda: charts.dots(panels, "bytes", "{:,.0f}".format)
        ),
        Table("Bytes", ["Scheme", "NIST category", *fields], rows, 2),
    ]


def cycles(results: Results, time: float) -> str:
    return f"{float(f'{time * results.machine.gigahertz * 1e3:.3g}'):,.0f}"


def speed(results: Results) -> Section:
    timings, times = index(results.speed), medians(results.speed)

    def row(it: Timing) -> list[str]:
        spread = f"{figure_of(it.lower_quartile)} to {figure_of(it.upper_quartile)}"
        figures = [figure_of(1e6 / it.mean), figure_of(it.median), spread]
        figures += [figure_of(it.percentile_99), cycles(results, it.median), f"{it.calls:,}"]
        return [it.scheme, it.library, *figures]

    def table(caption: str, operation: str, schemes: list[str]) -> Table:
        header = ["Calls a second", "Median µs", "Quartiles µs", "99% µs", "Cycles", "Calls timed"]
        rows = [row(timings[scheme, operation]) for scheme in schemes]
        return Table(caption, ["Scheme", "Library", *header], rows, 2)

    panels = {
        title: _by_owner(results, {scheme: times[scheme, operation] for scheme in results.schemes})
        for operation, title in OPERATIONS.items()
    }
    ahead = {scheme: times[scheme, "online"] for scheme in results.ours}
    panels["Signing"].append(Series("Lanner, presigned with no_snapshots", GREEN, ahead))
    return "Speed", [
        (
            f"One core, messages of {results.message_bytes} bytes, and keys that are ready for "
            "use. Where two libraries offer a scheme, the faster one at each operation is shown. "
            "Calls a second follow from the mean time, which is above the median where an "
            "operation retries. Cycles are the median time at the measured clock. An online "
            "scheme that has no token ready makes one, and that costs a key generation."
        ),
        Plot("Median times of each operation", lambda: charts.dots(panels, "median µs")),
        *(table(title, operation, results.schemes) for operation, title in OPERATIONS.items()),
        table("Signing, presigned with no_snapshots", "online", results.ours),
    ]


def cost(results: Results) -> Section:
    times = medians(results.speed)
    base = next(it for it in results.sizes if it.scheme == BASELINE)
    rows = []
    for it in (it for it in results.sizes if it is not base):
        cells = [against(times[it.scheme, name], times[BASELINE, name]) for name in OPERATIONS]
        ahead = times.get((it.scheme, "online"))
        cells.insert(2, against(ahead, times[BASELINE, "sign"]) if ahead else "")
        pairs = [(it.public_key, base.public_key), (it.signature, base.signature)]
        rows.append([it.scheme, *cells, *(against(*pair, "smaller", "larger") for pair in pairs)])
    header = ["Key generation", "Signing", "Signing, no_snapshots", "Verification"]
    header = ["Scheme", *header, "Public key", "Signature"]
    caption = f"Each scheme against {BASELINE}, by median time and by size"
    text = (
        f"A large quantum computer would break {BASELINE} and ECDSA. With work done ahead, a "
        "presignature or token is made before the message is known, under no_snapshots, and only "
        "the rest is timed."
    )
    return "The cost of quantum resistance", [text, Table(caption, header, rows)]


def scaling(results: Results) -> Section:
    def table(operation: str) -> Table:
        rows = []
        for curve in (curve for curve in results.scaling if curve.operation == operation):
            one, *more = (point.per_second for point in curve.points)
            gains = [f"{figure_of(rate)} ({rate / one:.2f}{TIMES})" for rate in more]
            rows.append([curve.scheme, figure_of(one), *gains])
        threads = [f"{point.threads} threads" for point in results.scaling[0].points[1:]]
        caption = f"{OPERATIONS[operation]}: calls a second, and speed-up"
        return Table(caption, ["Scheme", "1 thread", *threads], rows)

    return "Cores", [
        (
            "Every thread makes single calls under one shared key, and the best round counts. "
            "Logical cores that share a physical one, and other work on the machine, flatten the "
            "curve."
        ),
        Plot("Speed-up against threads", lambda: charts.scaling(results.scaling)),
        table("sign"),
        table("verify"),
    ]


def lengths(results: Results) -> Section:
    def row(it: Histogram) -> list[str]:
        sizes, counts = np.array([(bin.bytes, bin.count) for bin in it.bins]).T
        mean = np.average(sizes, weights=counts)
        deviation = math.sqrt(np.average((sizes - mean) ** 2, weights=counts))
        figures = [f"{counts.sum():,}", f"{sizes.min():,}", f"{mean:,.1f}", f"{deviation:.1f}"]
        figures += [f"{sizes.max():,}", f"{it.padded:,}", f"{it.padded - mean:,.1f}"]
        return [it.scheme, *figures]

    header = ["Signatures", "Shortest", "Mean", "Deviation", "Longest", "Padded", "Mean padding"]
    return "Signature lengths", [
        (
            "Falcon's signatures may be sent compressed or padded. The other schemes' are always "
            "padded, and the plot shows what they take before that."
        ),
        Plot("Histograms of signature lengths", lambda: charts.lengths(results.lengths)),
        Table("Bytes before padding", ["Scheme", *header], [row(it) for it in results.lengths]),
    ]


def growth_verdict(ratio: float) -> str:
    """What a cost ratio between the degrees says of n log n, with a tenth allowed for noise."""
    if ratio > 1.1 * _N_LOG_N:
        return "more than n log n"
    return "less than n log n" if ratio < _N_LOG_N / 1.1 else "about as n log n"


def degrees(results: Results) -> Section:
    long, short = medians(results.degrees.long_messages), medians(results.degrees.short_messages)
    times, growth = [], []
    for operation, title in OPERATIONS.items():
        for degree in DEGREES:
            falcon, solmae = (long[f"{family}-{degree}", operation] for family in FAMILIES)
            figures = [figure_of(falcon), figure_of(solmae), against(solmae, falcon)]
            times.append([title, str(degree), *figures])
        for family in FAMILIES:
            small, large = ((f"{family}-{degree}", operation) for degree in DEGREES)
            ratios = [it[large] / it[small] for it in (long, short)]
            cells = [f"{ratio:.2f}{TIMES}" for ratio in ratios]
            growth.append([title, _NAMES[family], *cells, growth_verdict(ratios[1])])

    def series(family: str, colour: str, operation: str) -> Series:
        return Series(
            _NAMES[family], colour, {f"n = {n}": long[f"{family}-{n}", operation] for n in DEGREES}
        )

    panels = {
        title: [series(*pair, operation) for pair in zip(FAMILIES, (BLUE, ORANGE), strict=True)]
        for operation, title in OPERATIONS.items()
    }
    blocks: list[Block] = [
        Plot("Falcon and SOLMAE at both degrees", lambda: charts.dots(panels, "median µs")),
        Table(
            "Median µs on messages of 512 to 1024 bytes",
            ["Operation", "n", "Falcon", "SOLMAE", "SOLMAE is"],
            times,
        ),
        (
            f"From n = 512 to 1024, a cost of n grows 2 times, one of n log n {_N_LOG_N:.2f} times "
            "and one of n² 4 times. Hashing the message does not grow with n, so the verdict "
            "rests on the short messages, within a tenth. Two degrees can rule out n², but cannot "
            "tell n log n from n. Key generation works on integers whose length grows with n too."
        ),
        Table(
            "Time at n = 1024 over time at n = 512",
            ["Operation", "Scheme", "Long messages", "32-byte messages", "Cost grows"],
            growth,
            2,
        ),
    ]
    return "Falcon against SOLMAE", blocks
