"""One key generation, signature and verification, as arrays."""

import json
from dataclasses import dataclass
from typing import Any

from lanner import _lanner
from lanner.lab.samples import Ints, Reals, arrays, seed_or_random


@dataclass(frozen=True, eq=False)
class KeyTrace:
    """A key pair. Polynomials have their constant term first."""

    f: Ints
    g: Ints
    big_f: Ints
    big_g: Ints
    h: Ints
    ntru_equation: Ints
    """fG - gF, multiplied out: q and then zeros."""
    leaves: Reals | None
    """The width at each leaf of Falcon's tree."""
    sigmas: Reals | None
    """SOLMAE's Sigma 1 and Sigma 2, as two rows."""
    public_key: bytes


@dataclass(frozen=True, eq=False)
class SignatureTrace:
    """A signature. Modulo q, s1 + s2 h is the point; in SOLMAE, s2 - s1 h is."""

    salt: bytes
    point: Ints
    s1: Ints
    s2: Ints
    squared_norm: int
    bound: int
    unpadded_len: int


@dataclass(frozen=True, eq=False)
class TokenTrace:
    """What an online scheme adds. The signature's halves are `preimage - mask`."""

    key: KeyTrace
    certificate: SignatureTrace
    mask: Ints
    mask_deviation: float
    preimage: Ints
    preimage_length: float
    cap: float


@dataclass(frozen=True, eq=False)
class Trace:
    """What `lanner explain --json` prints."""

    scheme: str
    key: KeyTrace
    token: TokenTrace | None
    signature: SignatureTrace
    bytes: bytes
    is_valid: bool


def explain(scheme: str, message: bytes = b"", *, seed: bytes | None = None) -> Trace:
    """Makes a throw-away key, signs the message and verifies it."""
    trace = json.loads(_lanner.lab_explain(scheme, seed_or_random(seed), message))
    if token := trace["token"]:
        token.update(key=_key(token["key"]), certificate=_signature(token["certificate"]))
        trace["token"] = TokenTrace(**arrays(token))
    trace.update(key=_key(trace["key"]), signature=_signature(trace["signature"]))
    return Trace(**trace | {"bytes": bytes.fromhex(trace["bytes"])})


def _key(fields: dict[str, Any]) -> KeyTrace:
    return KeyTrace(**arrays(fields | {"public_key": bytes.fromhex(fields["public_key"])}))


def _signature(fields: dict[str, Any]) -> SignatureTrace:
    return SignatureTrace(**arrays(fields | {"salt": bytes.fromhex(fields["salt"])}))
