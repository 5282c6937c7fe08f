import functools

import pytest

import lanner


@functools.cache
def _key(scheme):
    return lanner.SigningKey.from_seed(bytes(range(32)), scheme)


@pytest.fixture(params=[name for name in lanner.SCHEMES if not name.startswith("algorand")])
def scheme(request):
    """Each randomised scheme. Algorand's has tests of its own."""
    return request.param


@pytest.fixture
def each_key(scheme):
    """Runs a test once for each scheme."""
    return _key(scheme)


@pytest.fixture(scope="session")
def key():
    return _key("falcon-512")


@pytest.fixture(scope="session")
def public(key):
    return key.verifying_key()


@pytest.fixture(scope="session")
def rows():
    """Columns under several keys, in which every kind of fault occurs, and the right verdicts."""
    signers = lanner.SigningKey.generate_batch(3)
    table = []
    for index in range(300):
        signer, message = signers[index % 3], bytes([index % 256]) * (index % 50 * 7)
        key, signature = signer.verifying_key().to_bytes(), signer.sign(message)
        other_key = signers[index % 3 - 1].verifying_key().to_bytes()
        faults = [
            (other_key, signature, message),
            (b"\xff" * len(key), signature, message),
            (key, signature[:-1], message),
            (key, b"", message),
            (key, signature, message + b"!"),
        ]
        fault = index % 11
        table.append((*faults[fault], False) if fault < 5 else (key, signature, message, True))
    names = ["public_key", "signature", "message", "expected"]
    return dict(zip(names, map(list, zip(*table, strict=True)), strict=True))
