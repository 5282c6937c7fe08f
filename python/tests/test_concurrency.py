"""Threads, forks and signals."""

import contextlib
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import posix_only, run_python

import lanner

IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))


def race(*calls):
    """Starts the calls together, each on a thread, and returns their results."""
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as executor:
        return list(executor.map(run, calls))


@pytest.mark.skipif(not IS_FREE_THREADED, reason="needs a free-threaded Python")
def test_importing_leaves_the_gil_off():
    source = "import sys, lanner.algorand, lanner.ssh; print(sys._is_gil_enabled())"
    assert run_python(source, PYTHON_GIL="") == "False"


def test_one_key_and_one_pool_serve_many_threads(key, public):
    messages = [str(index).encode() for index in range(2000)]
    with ThreadPoolExecutor(8) as executor, lanner.Pool(key) as pool:
        signatures = [*executor.map(key.sign, messages), *executor.map(pool.sign, messages)]
    assert all(lanner.verify_batch(public, signatures, messages * 2))
    assert len({signature[1:41] for signature in signatures}) == 4000


def test_racing_threads_spend_each_use_once():
    key = lanner.SigningKey.generate("online-falcon-512", uses=8)
    with ThreadPoolExecutor(8) as executor:
        token = key.presign()
        attempts = [executor.submit(token.sign, bytes(100_000)) for _ in range(32)]
    outcomes = [type(attempt.exception()) for attempt in attempts]
    assert (outcomes.count(type(None)), outcomes.count(lanner.Exhausted)) == (8, 24)


def test_tokens_are_spent_and_read_by_all_threads_at_once():
    key = lanner.SigningKey.generate("online-falcon-512", uses=8)
    tokens = [key.presign(no_snapshots=True) for _ in range(300)]

    def spend():
        signatures = []
        for token in tokens:
            with contextlib.suppress(lanner.Exhausted):
                while True:
                    signatures.append(token.sign(b""))
        return signatures

    def watch():
        for token in tokens:
            while token.uses_left and "uses_left=0" not in repr(token):
                pass

    first, second, _ = race(spend, spend, watch)
    assert len({*first, *second}) == len(first + second) == 2400
    assert lanner.verify_batch(key.verifying_key(), first + second, [b""] * 2400)


def test_a_pool_closes_while_threads_use_it(key, public):
    pools = [lanner.Pool(key, 1) for _ in range(20)]
    signatures, signed = [], threading.Semaphore(0)

    def sign():
        for pool in pools:
            signatures.append(pool.sign(b""))
            signed.release()
            with contextlib.suppress(ValueError):
                while True:
                    signatures.append(pool.sign(b""))

    def watch():
        for pool in pools:
            while "closed" not in repr(pool):
                pass

    def close():
        for pool in pools:
            assert signed.acquire(timeout=60)
            pool.close()

    race(sign, watch, close)
    assert lanner.verify_batch(public, signatures, [b""] * len(signatures))


@pytest.mark.skipif(IS_FREE_THREADED, reason="there is no GIL")
@pytest.mark.parametrize(
    "call",
    [
        lambda key, signature: key.sign(b""),
        lambda key, signature: key.presign(),
        lambda key, signature: key.sign_batch([b""]),
        lambda key, signature: key.verifying_key().verify(signature, bytes(4096)),
        lambda key, signature: lanner.verify_batch(key.verifying_key(), [signature], [b""]),
        lambda key, signature: lanner.SigningKey.generate(),
        lambda key, signature: lanner.SigningKey.from_bytes(key.to_bytes(), key.scheme),
    ],
)
def test_calls_release_the_gil(key, call):
    signature, gate, ran = key.sign(bytes(4096)), threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(gate.wait()))
    interval = sys.getswitchinterval()
    # Python now never takes the GIL away, so the other thread runs only if the call gives it up.
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.set()
        for _ in range(200_000):
            call(key, signature)
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_buffer_that_another_thread_changes_is_signed_as_one_snapshot(key, public):
    states, done = [b"a" * 50_000, b"b" * 90_000], threading.Event()
    buffer = bytearray(states[0])

    def scribble():
        while not done.is_set():
            for state in states:
                buffer[:] = state

    with ThreadPoolExecutor(1) as executor:
        scribbling = executor.submit(scribble)
        try:
            signatures = [key.sign(buffer) for _ in range(40)] + key.sign_batch([buffer] * 200)
        finally:
            done.set()
    scribbling.result()
    for signature in signatures:
        assert any(lanner.verify_batch(public, [signature] * 2, states))


@posix_only
@pytest.mark.parametrize("scheme", ["falcon-512", "solmae-512", "online-falcon-512"])
def test_a_forked_child_shares_nothing_with_its_parent(scheme):
    source = """
        import multiprocessing, sys, time
        key = lanner.SigningKey.generate(sys.argv[1])
        presignature, pool = key.presign(), lanner.Pool(key, 8)
        key.sign_batch([b""] * 32)  # starts the threads that the child will lack
        while pool.ready < 8:
            time.sleep(0.001)

        def salts():
            signatures = [signer.sign(b"") for signer in [key, pool] * 8]
            signatures += [key.presign().sign(b""), *key.sign_batch([b""] * 32)]
            assert all(lanner.verify_batch(key.verifying_key(), signatures, [b""] * 49))
            # An online signature ends with a padded Falcon signature.
            return {signature[-666:][1:41] for signature in signatures}

        def child(pipe):
            try:
                presignature.sign(b"child")
            except lanner.Forked:
                pipe.send((pool.ready, salts()))
            pool.close()

        context = multiprocessing.get_context("fork")
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=child, args=(sender,))
        process.start()
        sender.close()
        ready, theirs = receiver.recv()
        process.join()
        key.verifying_key().verify(presignature.sign(b"parent"), b"parent")
        print(process.exitcode, ready, len(theirs | salts()))
    """
    assert run_python(source, scheme) == "0 0 98"


@posix_only
@pytest.mark.parametrize(
    "endless",
    [
        "key.sign_batch(repeat(b''))",
        "lanner.SigningKey.generate_batch(10**15)",
        "lanner.verify_batch(public, repeat(signature), repeat(b''))",
        "lanner.verify_batch(public, repeat(signature), repeat(bytes(1 << 24)))",
        "key.sign(pathlib.Path('/dev/zero'))",
        "public.verify(signature, pathlib.Path('/dev/zero'))",
    ],
)
def test_ctrl_c_stops_endless_work(endless):
    source = f"""
        import os, pathlib, signal, threading
        from itertools import repeat
        key = lanner.SigningKey.generate()
        public, signature = key.verifying_key(), key.sign(b"")
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.alarm(60)
        try:
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
            {endless}
        except KeyboardInterrupt:
            print("stopped")
    """
    assert run_python(source) == "stopped"


def test_the_interpreter_exits_while_threads_sign():
    source = """
        import threading, time
        key = lanner.SigningKey.generate()
        def sign_for_ever(signer):
            while True:
                signer.sign(b"")
        for signer in (key, lanner.Pool(key)):
            threading.Thread(target=sign_for_ever, args=(signer,), daemon=True).start()
        time.sleep(0.05)
        print("leaving")
    """
    assert run_python(source) == "leaving"
