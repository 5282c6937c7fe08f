"""Usage: python -m proofs FOLDER [PROOF...]

Runs the proofs, then shows that each refuses its planted faults. It builds in FOLDER.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from . import (
    binary64,
    conversions,
    decoder,
    elementary,
    integers,
    masks,
    newton,
    normals,
    ntt,
    tables,
    thumb,
)
from .build import trace
from .graph import Programs, UnprovedError
from .planted import ROUNDS

# Each yields what it has shown. Later ones rest on earlier ones.
PROOFS: dict[str, Callable[[Programs], Iterator[str]]] = {
    "sums": binary64.sums,
    "products": binary64.products,
    "long_sums": binary64.long_sums,
    "long_products": binary64.long_products,
    "thumb_sums": thumb.sums,
    "thumb_butterflies": thumb.butterflies,
    "thumb_products": thumb.products,
    "conversions": conversions.by_sums,
    "encodings": conversions.by_encodings,
    "tables": tables.searches,
    "logarithm": elementary.logarithm,
    "exponential": elementary.exponential,
    "phase": elementary.phase,
    "reciprocal": newton.reciprocal,
    "square_root": newton.square_root,
    "acceptance": integers.acceptance,
    "normals": normals.pairs,
    "masks": masks.probabilities,
    "ntt": ntt.bounds,
    "automaton": decoder.automaton,
    "decoder": decoder.stages,
    "endings": decoder.endings,
}


def prove(work: Path, names: list[str]) -> Iterator[str]:
    """Yields a line for each proof that fails."""
    programs = trace(work, names)
    for name in names:
        try:
            for result in PROOFS[name](programs):
                print(f"{name}: {result}", flush=True)
        except UnprovedError as claim:
            yield f"{name}: NOT PROVED: {claim}"


def plant(work: Path, names: list[str]) -> Iterator[str]:
    """Yields a line for each planted fault that is missed."""
    for name in set(names).difference(*ROUNDS):
        yield f"{name}: no fault is planted for it"
    for faults in ROUNDS:
        chosen = {name: faults[name] for name in names if name in faults}
        if not chosen:
            continue
        programs = trace(work, chosen, [change for change, _ in chosen.values()])
        for name, (change, claim) in chosen.items():
            fault = f"the change of `{change.old}` to `{change.new}` in {change.file}"
            try:
                list(PROOFS[name](programs))
                yield f"{name}: MISSED {fault}"
            except UnprovedError as failed:
                if str(failed) == claim:
                    print(f"{name}: refuses {fault}", flush=True)
                else:
                    yield f"{name}: {fault} failed another claim: {failed}"


def main() -> None:
    if len(sys.argv) < 2 or not PROOFS.keys() >= set(sys.argv[2:]):
        sys.exit(f"{__doc__}The proofs are: {', '.join(PROOFS)}")
    work, names = Path(sys.argv[1]).resolve(), sys.argv[2:] or list(PROOFS)
    if failures := list(prove(work, names)) or list(plant(work, names)):
        sys.exit("\n".join(failures))


main()
