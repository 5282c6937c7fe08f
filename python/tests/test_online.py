import io
import time

import pytest

import lanner


@pytest.fixture(params=[{}, {"no_snapshots": True}], ids=["default", "no_snapshots"])
def mode(request):
    return request.param


def wait_until_ready(pool, count):
    while pool.ready < count:
        time.sleep(0.001)


@pytest.mark.parametrize("wrap", [bytes, io.BytesIO])
@pytest.mark.parametrize("data", [b"short", bytes(4096)], ids=["short", "long"])
def test_a_presignature_signs_once(each_key, wrap, data, mode):
    presignature = each_key.presign(**mode)
    assert (presignature.scheme, presignature.uses_left) == (each_key.scheme, 1)
    each_key.verifying_key().verify(presignature.sign(wrap(data)), data)
    assert presignature.uses_left == 0
    with pytest.raises(lanner.Exhausted, match="used up"):
        presignature.sign(data)


def test_a_token_signs_as_often_as_its_key_allows(mode):
    key = lanner.SigningKey.generate("online-falcon-512", uses=4)
    token, messages = key.presign(**mode), [b"a", b"b", b"c", b"d"]
    signatures = [token.sign(message) for message in messages]
    assert lanner.verify_batch(key.verifying_key(), signatures, messages) == [True] * 4
    with pytest.raises(lanner.Exhausted):
        token.sign(b"e")


def test_only_no_snapshots_signs_behind_masks():
    """This profile's masks make a signature some 40 bytes longer than Falcon's sampler does."""
    key = lanner.SigningKey.generate("online-falcon-512-roundoff")

    def is_masked(signer):
        return len(signer.sign(b"order")[-730:].rstrip(b"\0")) > 672

    for mode in ({}, {"no_snapshots": False}, {"no_snapshots": True}):
        with lanner.Pool(key, 1, **mode) as pool:
            wait_until_ready(pool, 1)
            assert is_masked(pool) == is_masked(key.presign(**mode)) == any(mode.values())


@pytest.mark.parametrize("promise", ["no", 1, None])
def test_the_promise_is_made_only_with_true(key, promise):
    with pytest.raises(TypeError):
        key.presign(no_snapshots=promise)
    with pytest.raises(TypeError):
        lanner.Pool(key, no_snapshots=promise)


def test_bad_arguments_spend_nothing(tmp_path):
    token = lanner.SigningKey.generate("online-falcon-512").presign()
    with pytest.raises(ValueError, match="no such signature form"):
        token.sign(b"data", form="compressed")
    with pytest.raises(TypeError):
        token.sign("data")
    with pytest.raises(FileNotFoundError):
        token.sign(tmp_path / "absent")
    assert token.uses_left == 1


def test_a_stream_cannot_reuse_the_presignature_that_reads_it(key):
    presignature = key.presign()

    class Reentrant:
        def read(self, size):
            return presignature.sign(b"inner")

    with pytest.raises(lanner.Exhausted):
        presignature.sign(Reentrant())


def test_a_pool_fills_and_refills(each_key, mode):
    messages = [bytes([index]) for index in range(12)]
    with lanner.Pool(each_key, capacity=4, **mode) as pool:
        wait_until_ready(pool, 4)
        assert repr(pool) == f"<lanner.Pool {each_key.scheme} ready=4>"
        signatures = [pool.sign(message) for message in messages]
        wait_until_ready(pool, 3)
    assert lanner.verify_batch(each_key.verifying_key(), signatures, messages) == [True] * 12


def test_a_closed_pool_refuses(key):
    pool = lanner.Pool(key)
    pool.close()
    pool.close()
    assert (pool.ready, repr(pool)) == (0, "<lanner.Pool closed>")
    for call in (lambda: pool.sign(b""), pool.__enter__):
        with pytest.raises(ValueError, match="closed"):
            call()


@pytest.mark.parametrize("capacity", [-1, 0, 65537, 10**12])
def test_a_pools_capacity_is_limited(key, capacity):
    with pytest.raises(ValueError, match="from 1 to 65536"):
        lanner.Pool(key, capacity)


def test_a_pool_needs_a_private_key(public):
    with pytest.raises(TypeError, match="SigningKey"):
        lanner.Pool(public)
