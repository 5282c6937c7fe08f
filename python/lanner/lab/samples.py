"""The production samplers' output as arrays.

Everything follows from the seed, of any length, on every back end. Without one it is random.
"""

import json
import os
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lanner import _lanner

Ints = NDArray[np.int64]
Reals = NDArray[np.float64]
Source = Literal["attempts", "signed", "presigned"]


@dataclass(frozen=True, eq=False)
class Normals:
    """Output of SOLMAE's N-sampler: one row for each slot, whose two parts have `variance`."""

    scheme: str
    variance: float
    points: Reals


@dataclass(frozen=True, eq=False)
class Crown:
    """Output of SOLMAE's UnifCrown: points that should be uniform between two circles."""

    scheme: str
    radii: tuple[float, float]
    points: Reals


@dataclass(frozen=True, eq=False)
class Integers:
    """Each z should have a probability proportional to exp(-(z - centre)^2 / 2 width^2)."""

    scheme: str
    centre: float
    width: float
    values: Ints


@dataclass(frozen=True, eq=False)
class Signatures:
    """Many signatures under one key; in an online scheme, the few-time ones."""

    scheme: str
    source: Source
    deviation: float
    """What each coefficient should have; for masked signatures, what the mask's have."""
    bound: int
    squared_norms: Ints
    lengths: Ints
    """Bytes before padding."""
    preimage_lengths: Reals
    """Empty unless the signatures are masked."""
    variances: Reals
    """The mean squares of the coefficients of s1 and of s2."""
    directions: Reals
    """Four rows, with a column for each slot: see `check_directions`."""


def seed_or_random(seed: bytes | None) -> bytes:
    return os.urandom(16) if seed is None else seed


def arrays(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields, with each list as an array."""
    return {name: np.array(it) if isinstance(it, list) else it for name, it in fields.items()}


def _points(raw: bytes) -> Reals:
    return np.frombuffer(raw, np.float64).reshape(-1, 2).copy()


def normals(scheme: str, count: int = 10_000, *, seed: bytes | None = None) -> Normals:
    """Draws from a SOLMAE scheme's N-sampler."""
    variance, raw = _lanner.lab_normals(scheme, seed_or_random(seed), count)
    return Normals(scheme, variance, _points(raw))


def crown(scheme: str, count: int = 10_000, *, seed: bytes | None = None) -> Crown:
    """Draws from a SOLMAE scheme's UnifCrown."""
    radii, raw = _lanner.lab_crown(scheme, seed_or_random(seed), count)
    return Crown(scheme, radii, _points(raw))


def widths(scheme: str) -> tuple[float, float]:
    """The least and the greatest width that a scheme's integer sampler takes."""
    return _lanner.lab_widths(scheme)


def integers(
    scheme: str,
    centre: float = 0.0,
    width: float | None = None,
    count: int = 1_000_000,
    *,
    seed: bytes | None = None,
) -> Integers:
    """Draws from Falcon's SamplerZ or SOLMAE's Z-sampler, by default at its least width."""
    width = widths(scheme)[0] if width is None else width
    raw = _lanner.lab_integers(scheme, centre, width, seed_or_random(seed), count)
    return Integers(scheme, centre, width, np.frombuffer(raw, np.int32).astype(np.int64))


def masks(scheme: str, count: int = 1_000_000, *, seed: bytes | None = None) -> Integers:
    """Draws coefficients of an online scheme's masks."""
    deviation, raw = _lanner.lab_masks(scheme, seed_or_random(seed), count)
    return Integers(scheme, 0.0, deviation, np.frombuffer(raw, np.int16).astype(np.int64))


def signatures(
    scheme: str, count: int = 5000, *, source: Source = "attempts", seed: bytes | None = None
) -> Signatures:
    """Measures signatures of random messages under one throw-away key.

    "attempts" are what the sampler gives, before the signer refuses those that are too long.
    "signed" and "presigned" are what leaves the signer, without and with the draws that
    no_snapshots makes ahead.
    """
    fields = json.loads(_lanner.lab_signatures(scheme, source, seed_or_random(seed), count))
    return Signatures(scheme, source, **arrays(fields))
