"""The report's sections on online/offline signing, after the tables of its paper."""

import math

from lanner._lanner import bits_lost_per_use
from lanner.lab import charts
from lanner.lab.charts import Series
from lanner.lab.comparison import against, cycles
from lanner.lab.document import Block, Plot, Section, Table
from lanner.lab.results import BASELINE, STANDARD, Phases, Results, medians
from lanner.lab.style import BLUE, GREEN, ORANGE, figure_of

_PAPER = "Albrecht, Gama, Howe and Narayanan, Post-Quantum Online/Offline Signatures"

# The paper's mean preimage length and cap, and the coefficients of a signature.
_LENGTH, _CAP, _DIMENSION = 5584.61, 6495.62, 1024
# From its Table 1: each mask deviation, and the bits that its authors got from the estimator.
_ESTIMATES = {
    16: 148.3,
    32: 147.7,
    64: 145.8,
    128: 139.7,
    174.51: 135.1,
    215: 130.9,
    256: 127.4,
    987.23: 98.0,
    5584.61: 71.8,
}


def _sizes(results: Results) -> Table:
    rows = []
    for it in results.sizes:
        if it.scheme in [*results.ours, STANDARD, BASELINE]:
            parts = ["", "", ""]
            if last := it.few_time_part:
                certificate = it.signature - it.public_key - last
                parts = [f"{it.public_key:,}", f"{certificate:,.0f}", f"{last:,}"]
            keys = [f"{it.public_key:,}", f"{it.private_key:,}"]
            rows.append([it.scheme, *keys, f"{it.signature:,.0f}", *parts])
    parts = ["Of that: few-time key", "certificate", "few-time signature"]
    header = ["Scheme", "Public key", "Private key", "Signature", *parts]
    return Table("Bytes, as in the paper's Table 2", header, rows)


def _operations(results: Results, phases: Phases) -> Table:
    times = medians(phases.timings)
    columns = {
        "keygen": "Key generation",
        "sign": "Sign in one step",
        "offline": "Sign: offline, no_snapshots",
        "online": "Sign: online, no_snapshots",
        "verify": "Verify",
        "verify-certified": "Verify, certificate known",
    }

    def row(scheme: str, times: dict[tuple[str, str], float]) -> list[str]:
        cells = (times.get((scheme, operation)) for operation in columns)
        return [scheme, *(figure_of(time) if time else "" for time in cells)]

    rows = [row(scheme, times) for scheme in results.ours]
    rows += [row(scheme, medians(results.speed)) for scheme in (STANDARD, BASELINE)]
    caption = f"Median µs on the back end {phases.backend}, as in the paper's Table 3"
    return Table(caption, ["Scheme", *columns.values()], rows)


def _totals(results: Results) -> Table:
    speed, rows = medians(results.speed), []
    baseline = speed[BASELINE, "sign"] + speed[BASELINE, "verify"]

    def add(scheme: str, backend: str, offline: float, online: float) -> None:
        figures = [figure_of(offline), figure_of(online)]
        figures += [cycles(results, offline), cycles(results, online), against(online, baseline)]
        rows.append([scheme, backend, *figures])

    for scheme in results.ours:
        for phases in results.phases:
            times = medians(phases.timings)
            # A token's key generation is part of making it.
            key = 0 if scheme in results.online else times[scheme, "keygen"]
            online = times[scheme, "online"] + times[scheme, "verify"]
            add(scheme, phases.backend, key + times[scheme, "offline"], online)
    for scheme in (STANDARD, BASELINE):
        add(scheme, "", speed[scheme, "keygen"], speed[scheme, "sign"] + speed[scheme, "verify"])
    header = ["Offline µs", "Online µs", "Offline cycles", "Online cycles"]
    header = ["Scheme", "Back end", *header, f"Online against {BASELINE}"]
    return Table(
        "Offline and online totals under no_snapshots, as in the paper's Table 4", header, rows, 2
    )


def costs(results: Results) -> Section:
    def series(operation: str) -> list[Series]:
        pairs = zip(results.phases[::-1], (ORANGE, GREEN, BLUE), strict=False)
        return [
            Series(it.backend, colour, {s: medians(it.timings)[s, operation] for s in results.ours})
            for it, colour in pairs
        ][::-1]

    titles = {
        "sign": "In one step",
        "offline": "Offline, no_snapshots",
        "online": "Online, no_snapshots",
    }
    panels = {title: series(operation) for operation, title in titles.items()}
    blocks: list[Block] = [
        (
            f"These tables follow {_PAPER}, with this machine's figures. Before the message is "
            "known, Falcon and SOLMAE can make a presignature, which gives an ordinary signature. "
            "The online schemes make a token: a certified few-time key with its masks. "
            "Every offline and online time here is that of the mode no_snapshots. By default "
            "nothing is drawn ahead, and signing takes as long as it does with a prepared key."
        ),
        (
            "The back ends portable and emulated are the same code, with native floating point and "
            f"with floating point done in integers. Any other adds vector instructions. {STANDARD} "
            f"and {BASELINE} use no floating point, and always run at their best."
        ),
        Plot("Signing times on each back end", lambda: charts.dots(panels, "median µs")),
        _sizes(results),
        *(_operations(results, phases) for phases in results.phases),
        (
            "As in the paper, the offline total is one key generation and the work done ahead of "
            "one signature, here with a token's certificate. The online total is signing and "
            "verifying."
        ),
        _totals(results),
    ]
    return "Offline and online", blocks


def security() -> Section:
    rows = []
    for deviation, bits in _ESTIMATES.items():
        length = math.sqrt(_DIMENSION * deviation**2 + _LENGTH**2)
        loss = bits_lost_per_use(_LENGTH**2, _CAP, deviation)
        left = [f"{bits - uses * loss:.1f}" for uses in (1, 4, 8)]
        rows.append([f"{deviation:g}", f"{length:,.2f}", f"{bits}", f"{loss:.2f}", *left])
    header = ["Mask deviation", "Signature length (norm)", "Bits before any use (theirs)"]
    header += ["Bits lost a use", "After 1 use", "After 4", "After 8"]
    return "The paper's security estimate", [
        (
            "The online schemes are heuristic, and Lanner claims no number of bits for them. This "
            f"table is the estimate of {_PAPER}, for round-off preimages of mean length {_LENGTH} "
            "at n = 512. The bits before any use are its authors' results from the lattice "
            "estimator, quoted and not checked. The other columns are computed here, the loss by "
            "its equation 11. Deviation 215 is that of online-falcon-512-roundoff."
        ),
        Table("The paper's Table 1: an estimate and no proof", header, rows, 0),
        "The paper itself says that its Falcon instance has no proof.",
        (
            "Its Lemma 1 takes the Gaussian mass of the integer lattice in m dimensions to be s, "
            "where it is s to the power m. With the dimension restored, the bound loses hundreds "
            "of bits a use and says nothing."
        ),
        (
            "A forger need only meet the verification bound, which is above the mean length used "
            "here, and its Proposition 1 loses a further factor of the number of tokens."
        ),
    ]
