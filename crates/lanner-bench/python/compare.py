"""Times Falcon-512 from Python, beside the same calls in Rust and two other Python packages.

The contestants take turns in short rounds, so that they meet the same machine. Each figure is the
median round's, except for key generation, whose time varies by design: there it is the mean.
Times are the thread's CPU time. Two threads are timed by the clock, and need two idle cores.
"""

import argparse
import statistics
import subprocess
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from time import perf_counter, thread_time
from typing import Any

import py_fn_dsa
import pyarrow as pa
from falcon_python import Falcon512

import lanner
import lanner.arrow

MESSAGE = bytes([7]) * 32
KEYS = 512
ROWS = 8192

# Items in one round of each operation.
COUNTS = {
    "keygen": 2,
    "sign": 32,
    "presignature, no_snapshots": 32,
    "token, no_snapshots": 32,
    "verify": 256,
    "load public key": 256,
    "sign_batch": 128,
    "verify_batch": ROWS,
    "arrow.verify": ROWS,
    "sign, two threads": 1024,
}

# For each operation, a function that does so many items and returns the seconds taken.
Contestant = dict[str, Callable[[int], float]]


def time_once(call: Callable[..., object], *arguments: object) -> float:
    start = thread_time()
    call(*arguments)
    return thread_time() - start


def time_repeats(call: Callable[[], object], count: int) -> float:
    start = thread_time()
    for _ in range(count):
        call()
    return thread_time() - start


def time_each(
    call: Callable[[Any, Any], object], firsts: Iterable[object], second: object
) -> float:
    start = thread_time()
    for first in firsts:
        call(first, second)
    return thread_time() - start


def in_two_threads(work: Callable[[int], object], count: int) -> float:
    threads = [threading.Thread(target=work, args=(count // 2,)) for _ in range(2)]
    start = perf_counter()
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return perf_counter() - start


def from_python() -> Contestant:
    key = lanner.SigningKey.from_seed(bytes(32))
    online = lanner.SigningKey.from_seed(bytes(32), "online-falcon-512", uses=8)
    public, own = key.verifying_key(), key.sign_batch([MESSAGE] * COUNTS["verify"])
    signers = lanner.SigningKey.generate_batch(KEYS) * (ROWS // KEYS)
    keys = [signer.verifying_key().to_bytes() for signer in signers]
    signatures = [signer.sign(MESSAGE) for signer in signers]
    lists = keys, signatures, [bytes(bytearray(MESSAGE)) for _ in signers]
    columns = [pa.array(column) for column in lists]
    assert all(lanner.verify_batch(*lists))
    assert lanner.arrow.verify(*columns).true_count == ROWS

    def sign(count: int) -> float:
        return time_each(lanner.SigningKey.sign, [key] * count, MESSAGE)

    def sign_ahead(key: lanner.SigningKey, count: int) -> float:
        ahead = [key.presign(no_snapshots=True) for _ in range(count // key.uses)]
        uses = [it for it in ahead for _ in range(key.uses)]
        return time_each(lanner.Presignature.sign, uses, MESSAGE)

    load = lanner.VerifyingKey.from_bytes
    return {
        "keygen": partial(time_repeats, lanner.SigningKey.generate),
        "sign": sign,
        "presignature, no_snapshots": partial(sign_ahead, key),
        "token, no_snapshots": partial(sign_ahead, online),
        "sign, two threads": partial(in_two_threads, sign),
        "sign_batch": lambda count: time_once(key.sign_batch, [MESSAGE] * count, 1),
        "verify": lambda count: time_each(public.verify, own[:count], MESSAGE),
        "load public key": lambda count: time_each(load, keys[:count], key.scheme),
        "verify_batch": lambda _: time_once(lanner.verify_batch, *lists, key.scheme, 1),
        "arrow.verify": lambda _: time_once(lanner.arrow.verify, *columns, key.scheme, 1),
    }


def from_rust(baseline: "subprocess.Popen[str]") -> Contestant:
    def ask(name: str, count: int) -> float:
        assert baseline.stdin
        assert baseline.stdout
        print(name, count, file=baseline.stdin, flush=True)
        return float(baseline.stdout.readline())

    return {name: partial(ask, name) for name in COUNTS}


def peer(
    keygen: Callable[[], object], sign: Callable[[], bytes], verify: Callable[[bytes, bytes], bool]
) -> Contestant:
    signatures = [sign() for _ in range(COUNTS["verify"])]
    assert verify(signatures[0], MESSAGE)
    return {
        "keygen": partial(time_repeats, keygen),
        "sign": partial(time_repeats, sign),
        "verify": lambda count: time_each(verify, signatures[:count], MESSAGE),
    }


def peers() -> dict[str, Contestant]:
    fn_dsa_public, fn_dsa_key = py_fn_dsa.keygen(py_fn_dsa.LOGN_512)
    falcon_public, falcon_key = Falcon512.generate_keypair()
    return {
        "py-fn-dsa": peer(
            partial(py_fn_dsa.keygen, py_fn_dsa.LOGN_512),
            partial(py_fn_dsa.sign, fn_dsa_key, MESSAGE),
            partial(py_fn_dsa.verify, fn_dsa_public),
        ),
        "falcon-python": peer(
            Falcon512.generate_keypair,
            partial(Falcon512.detached_sign, falcon_key, MESSAGE),
            lambda signature, data: Falcon512.verify_detached_sign(signature, data, falcon_public),
        ),
    }


def measure(contestants: dict[str, Contestant], name: str, rounds: int) -> dict[str, float]:
    """Microseconds for each item, for every contestant that has the operation."""
    samples = defaultdict(list)
    for _ in range(rounds):
        for contestant, operations in contestants.items():
            if name in operations:
                # Python's contestants share a process, and each evicts the last one's caches.
                operations[name](COUNTS[name])
                samples[contestant].append(1e6 * operations[name](COUNTS[name]) / COUNTS[name])
    summary = statistics.fmean if name == "keygen" else statistics.median
    return {contestant: summary(values) for contestant, values in samples.items()}


def report(times: dict[str, dict[str, float]], others: list[str]) -> None:
    headings = ["Python µs", "Rust µs", "difference", "ratio", *others]
    print(f"{lanner.backend():20}", *(f"{heading:>13}" for heading in headings))
    for name, row in times.items():
        ours, rust = row["Python"], row["Rust"]
        cells = [f"{ours:.2f}", f"{rust:.2f}", f"{ours - rust:+.2f}", f"{ours / rust:.2f}"]
        cells += [f"{row[other] / ours:.1f}x ours" for other in others if other in row]
        print(f"{name:20}", *(f"{cell:>13}" for cell in cells))
    for language in ("Python", "Rust"):
        gain = times["sign"][language] / times["sign, two threads"][language]
        print(f"Two {language} threads sign {gain:.2f}x as fast as one.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="lanner-bench's example python_baseline, built in release")
    parser.add_argument("--rounds", type=int, default=300)
    options = parser.parse_args()
    pipe = subprocess.PIPE
    with subprocess.Popen([options.baseline], stdin=pipe, stdout=pipe, text=True) as baseline:
        others = peers()
        contestants = {"Python": from_python(), "Rust": from_rust(baseline), **others}
        times = {name: measure(contestants, name, options.rounds) for name in COUNTS}
    report(times, list(others))


if __name__ == "__main__":
    main()
