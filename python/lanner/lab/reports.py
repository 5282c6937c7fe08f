"""Putting a report together."""

from collections.abc import Mapping, Sequence
from functools import partial

from lanner._lanner import SCHEMES
from lanner.lab import checks as test
from lanner.lab import comparison, phases, samples, side_by_side
from lanner.lab.checks import THRESHOLD, Check, plot
from lanner.lab.document import Block, Document, Plot, Section, Table
from lanner.lab.results import Results
from lanner.lab.samples import seed_or_random

Groups = Mapping[str, Sequence[Check]]


def standard_checks(seed: bytes | None = None) -> Groups:
    """Every sampler of the randomised schemes, tested. Each group is keyed by its explanation."""
    base = seed_or_random(seed)
    seeds = (base + bytes([i]) for i in range(256))
    schemes = [scheme for scheme in SCHEMES if not scheme.startswith("algorand")]
    solmae, online = ([s for s in schemes if s.startswith(it)] for it in ("solmae", "online"))
    normals = [samples.normals(scheme, seed=next(seeds)) for scheme in solmae]
    integers = [
        samples.integers(scheme, centre, width, seed=next(seeds))
        for scheme in schemes
        if scheme not in online
        for centre, width in zip((0.25, -0.5), sorted({*samples.widths(scheme)}), strict=False)
    ]
    integers += [samples.masks(scheme, seed=next(seeds)) for scheme in online]
    signatures = [samples.signatures(scheme, seed=next(seeds)) for scheme in schemes]
    return {
        "SOLMAE's N-sampler draws the noise that hides the basis. Its points should be normal in "
        "the plane, and their squared lengths chi-square.": [
            check(sample)
            for sample in normals
            for check in (test.check_scatter, test.check_quantiles)
        ],
        "SOLMAE's UnifCrown draws the key's slots, uniformly from an annulus.": [
            test.check_crown(samples.crown(scheme, seed=next(seeds))) for scheme in solmae
        ],
        "The integer samplers, by width, a million draws each: Falcon's at its least and greatest, "
        "SOLMAE's, and the online schemes' masks. A value drawn once shows at 1e-06, so the far "
        "tails lie flat.": [*map(test.check_integers, integers)],
        "Squared norms of first attempts at a signature. The signer throws away those above the "
        "bound and tries again.": [*map(test.check_norms, signatures)],
        "The direction test. In each Fourier slot, A is a signature's coordinate along the secret "
        "(f, g) and B the one across it. Unless all have mean square 1, signatures leak the key. "
        "Masked signatures do leak, by design: here one few-time key signs thousands of times, "
        "where a token signs at most 8 times.": [*map(test.check_directions, signatures)],
    }


def failures(groups: Groups) -> list[Check]:
    """The checks that should have passed and did not."""
    everything = (check for group in groups.values() for check in group)
    return [check for check in everything if not (check.passed or check.leaks_by_design)]


def _checks(groups: Groups) -> Section:
    blocks: list[Block] = [
        (
            "A wrong sampler gives signatures that verify and leak the key. These tests run on "
            "the production code, where this report was drawn. A right sampler's p-values lie "
            f"anywhere from 0 to 1, and a check fails below {THRESHOLD:g}. Passing is evidence and "
            f"no proof. Failures: {len(failures(groups))}."
        )
    ]
    for text, group in groups.items():
        blocks += [text, Plot("; ".join(check.title for check in group), partial(plot, *group))]
    rows = [[it.title, it.test, it.p_text, it.verdict] for group in groups.values() for it in group]
    table = Table("Every check", ["Sample", "Test", "p-value", "Verdict"], rows, 4)
    return "Checks of the samplers", [*blocks, table]


def report(*results: Results, checks: Groups | None = None) -> Document:
    """The report on one result file or on two side by side, and on any checks."""
    sections: list[Section]
    match results:
        case []:
            title, sections = "Lanner's samplers", []
        case [one]:
            parts = [comparison.cost, comparison.speed, comparison.sizes, comparison.scaling]
            parts += [comparison.lengths, comparison.degrees, phases.costs]
            title = "Signature schemes compared"
            sections = [comparison.machines({"This run": one}), *(part(one) for part in parts)]
            sections.append(phases.security())
        case [a, b]:
            title, sections = "Two runs side by side", side_by_side.sections(a, b)
        case _:
            raise ValueError("a report takes at most two results")
    return Document(title, [*sections, _checks(checks)] if checks else sections)
