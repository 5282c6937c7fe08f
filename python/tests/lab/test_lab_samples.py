import doctest
import json
import subprocess
import sys

import numpy as np
import pytest

import lanner

pytest.importorskip("matplotlib", reason="needs the extra 'lab'")
from lanner import lab

Q = 12289


def product(a, b):
    full = np.append(np.convolve(a, b), 0)
    return full[: len(a)] - full[len(a) :]


def test_the_trace_satisfies_the_schemes_equations(scheme):
    trace = lab.explain(scheme, b"hello", seed=b"trace")
    key, signature = (trace.token or trace).key, trace.signature
    determinant = product(key.f, key.big_g) - product(key.g, key.big_f)
    assert determinant.tolist() == key.ntru_equation.tolist() == [Q] + [0] * (len(key.f) - 1)
    assert not ((product(key.f, key.h) - key.g) % Q).any()
    if scheme.startswith("solmae"):
        assert key.sigmas.shape == (2, len(key.f) // 2)
        point = signature.s2 - product(signature.s1, key.h)
    else:
        assert trace.key.leaves.min() >= lab.widths(scheme)[0]
        point = signature.s1 + product(signature.s2, key.h)
    assert (point % Q == signature.point).all()
    halves = np.array([signature.s1, signature.s2])
    assert (halves**2).sum() == signature.squared_norm <= signature.bound
    if scheme.startswith("online"):
        assert (trace.token.preimage - trace.token.mask == halves).all()
    lanner.VerifyingKey.from_bytes(trace.key.public_key, scheme).verify(trace.bytes, b"hello")


def test_the_trace_is_the_commands():
    words = ["-m", "lanner", "explain", "--json", "--seed", "c0de", "--message", "hi"]
    printed = json.loads(subprocess.check_output([sys.executable, *words]))
    assert printed["bytes"] == lab.explain("falcon-512", b"hi", seed=b"\xc0\xde").bytes.hex()


def test_a_seed_repeats_a_sample_and_no_seed_does_not():
    def draw(seed):
        return lab.integers("falcon-512", count=100, seed=seed).values.tolist()

    assert draw(b"a") == draw(bytearray(b"a")) != draw(b"")
    assert draw(None) != draw(None)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: lab.explain("rsa"), ValueError, "scheme"),
        (lambda: lab.explain("falcon-512", "text"), TypeError, "message"),
        (lambda: lab.crown("solmae-512", seed=7), TypeError, "seed"),
        (lambda: lab.normals("falcon-512"), ValueError, "has no N-sampler"),
        (lambda: lab.masks("solmae-512"), ValueError, "has no masks"),
        (lambda: lab.crown("solmae-512", -1), ValueError, "count must be from 1"),
        (lambda: lab.signatures("falcon-512", 1 << 40), ValueError, "count must be from 1"),
        (lambda: lab.signatures("falcon-512", source="x"), ValueError, "attempts"),
        (lambda: lab.integers("falcon-512", width=9), ValueError, "width must be"),
        (lambda: lab.integers("falcon-512", float("nan")), ValueError, "centre must be"),
        (lambda: lab.bits_lost_per_use(1, 1, 0), ValueError, "positive"),
        (lambda: lab.check_crown(lab.crown("solmae-512", 5)), ValueError, "at least 40"),
        (lambda: lab.plot(), ValueError, "at least one"),
    ],
)
def test_a_bad_argument_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("missing", ["matplotlib", "numpy", "scipy"])
def test_without_the_extra_the_error_names_it(missing):
    code = f"import sys; sys.modules[{missing!r}] = None; import lanner; import lanner.lab"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "from the extra 'lab'" in run.stderr.splitlines()[-1]


def test_the_docstrings_example():
    assert doctest.testmod(lab) == (0, 3)
