"""Times each call from Python, beside the same in Rust and, for Falcon-512, two other packages.

The contestants take turns in short rounds, so that they meet the same machine. Each time is the
median round's, except for key generation, whose time varies by design: there it is the mean. The
overhead is the median of the rounds' own differences, with its 95% confidence interval.
Times are the thread's CPU time. Two threads are timed by the clock, and need two idle cores.
It runs on Linux.
"""

import argparse
import itertools
import math
import os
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

KEYS = 512
CORES = os.sched_getaffinity(0)

# Items in one round of each operation, with short messages.
COUNTS = {
    "keygen": 2,
    "load private key": 16,
    "sign": 32,
    "presign": 16,
    # Few enough that they wait in the cache. Otherwise the row measures where each heap put them.
    "presignature": 8,
    "presignature, no_snapshots": 8,
    "verify": 256,
    "load public key": 256,
    "sign_batch": 128,
    "verify_batch": 8192,
    "arrow.verify": 8192,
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


def counts_for(scheme: str, length: int) -> dict[str, int]:
    """Long messages, and schemes that make a key for each signature or slow ones, get fewer."""
    most = max(16, (4 << 20) // max(length, 1))
    if scheme.startswith(("online", "algorand")):
        most = min(most, 64)
    return {name: min(count, most) for name, count in COUNTS.items()}


def from_python(scheme: str, message: bytes, rows: int) -> Contestant:
    key = lanner.SigningKey.from_seed(bytes(32), scheme)
    public, own = key.verifying_key(), key.sign_batch([message] * min(rows, 256))
    signers = lanner.SigningKey.generate_batch(min(KEYS, rows), scheme)
    signers = list(itertools.islice(itertools.cycle(signers), rows))
    keys = [signer.verifying_key().to_bytes() for signer in signers]
    signatures = [signer.sign(message) for signer in signers]
    lists = keys, signatures, [bytes(bytearray(message)) for _ in signers]
    columns = [pa.array(column) for column in lists]
    assert all(lanner.verify_batch(*lists, scheme))
    assert lanner.arrow.verify(*columns, scheme).true_count == rows

    def sign(count: int) -> float:
        return time_each(lanner.SigningKey.sign, [key] * count, message)

    def sign_ahead(no_snapshots: bool, count: int) -> float:
        # The last stays unspent, as in the baseline, which says why.
        ahead = [key.presign(no_snapshots=no_snapshots) for _ in range(count + 1)]
        return time_each(lanner.Presignature.sign, ahead[:count], message)

    load, raw = lanner.VerifyingKey.from_bytes, key.to_bytes()
    return {
        "keygen": partial(time_repeats, partial(lanner.SigningKey.generate, scheme)),
        "load private key": lambda count: time_each(
            lanner.SigningKey.from_bytes, [raw] * count, scheme
        ),
        "sign": sign,
        "presign": partial(time_repeats, partial(key.presign, no_snapshots=True)),
        "presignature": partial(sign_ahead, False),
        "presignature, no_snapshots": partial(sign_ahead, True),
        "sign, two threads": partial(in_two_threads, sign),
        "sign_batch": lambda count: time_once(key.sign_batch, [message] * count, 1),
        "verify": lambda count: time_each(public.verify, own[:count], message),
        "load public key": lambda count: time_each(load, keys[:count], scheme),
        "verify_batch": lambda _: time_once(lanner.verify_batch, *lists, scheme, 1),
        "arrow.verify": lambda _: time_once(lanner.arrow.verify, *columns, scheme, 1),
    }


def from_rust(baseline: "subprocess.Popen[str]") -> Contestant:
    def ask(name: str, count: int) -> float:
        assert baseline.stdin
        assert baseline.stdout
        print(name, count, file=baseline.stdin, flush=True)
        return float(baseline.stdout.readline())

    return {name: partial(ask, name) for name in COUNTS}


def peer(
    message: bytes,
    keygen: Callable[[], object],
    sign: Callable[[], bytes],
    verify: Callable[[bytes, bytes], bool],
) -> Contestant:
    signatures = [sign() for _ in range(COUNTS["verify"])]
    assert verify(signatures[0], message)
    return {
        "keygen": partial(time_repeats, keygen),
        "sign": partial(time_repeats, sign),
        "verify": lambda count: time_each(verify, signatures[:count], message),
    }


def peers(message: bytes) -> dict[str, Contestant]:
    fn_dsa_public, fn_dsa_key = py_fn_dsa.keygen(py_fn_dsa.LOGN_512)
    falcon_public, falcon_key = Falcon512.generate_keypair()
    return {
        "py-fn-dsa": peer(
            message,
            partial(py_fn_dsa.keygen, py_fn_dsa.LOGN_512),
            partial(py_fn_dsa.sign, fn_dsa_key, message),
            partial(py_fn_dsa.verify, fn_dsa_public),
        ),
        "falcon-python": peer(
            message,
            Falcon512.generate_keypair,
            partial(Falcon512.detached_sign, falcon_key, message),
            lambda signature, data: Falcon512.verify_detached_sign(signature, data, falcon_public),
        ),
    }


def measure(
    contestants: dict[str, Contestant], name: str, count: int, seconds: float
) -> dict[str, list[float]]:
    """Each round's microseconds for an item, for every contestant that has the operation."""
    samples, end = defaultdict(list), perf_counter() + seconds
    while len(samples["Rust"]) < 6 or perf_counter() < end:
        for contestant, operations in contestants.items():
            if name in operations:
                # Python's contestants share a process, and each evicts the last one's caches.
                operations[name](count)
                samples[contestant].append(1e6 * operations[name](count) / count)
    return samples


def overhead(samples: dict[str, list[float]]) -> str:
    pairs = zip(samples["Python"], samples["Rust"], strict=True)
    differences = sorted(ours - rust for ours, rust in pairs)
    # The median's rank is binomial, and these ranks lie two deviations from the middle.
    outer = max(0, round(len(differences) / 2 - math.sqrt(len(differences))))
    margin = (differences[-1 - outer] - differences[outer]) / 2
    return f"{statistics.median(differences):+.2f} ± {margin:.2f}"


def compare(program: str, scheme: str, length: int, seconds: float) -> None:
    message, counts = bytes([7]) * length, counts_for(scheme, length)
    rows, pipe = counts["verify_batch"], subprocess.PIPE
    others = peers(message) if scheme == "falcon-512" else {}
    print(f"\n{scheme}, {length} bytes, {lanner.backend()}")
    print(" " * 26, *(f"{it:>15}" for it in ["Python µs", "Rust µs", "overhead", "ratio", *others]))
    words = [program, scheme, str(length), str(rows)]
    with subprocess.Popen(words, stdin=pipe, stdout=pipe, text=True) as baseline:
        ours = {"Python": from_python(scheme, message, rows), "Rust": from_rust(baseline)}
        for name, count in counts.items():
            # Two cores seldom run at one speed, so both sides get the same one.
            for process in (0, baseline.pid):
                os.sched_setaffinity(process, CORES if "threads" in name else {max(CORES)})
            samples = measure(ours | others, name, count, seconds)
            summary = statistics.fmean if name == "keygen" else statistics.median
            times = {contestant: summary(values) for contestant, values in samples.items()}
            python, rust = times["Python"], times["Rust"]
            cells = [f"{python:.2f}", f"{rust:.2f}", overhead(samples), f"{python / rust:.2f}"]
            cells += [f"{times[other] / python:.1f}x ours" for other in others if other in times]
            print(f"{name:26}", *(f"{cell:>15}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="lanner-bench's example python_baseline, built in release")
    parser.add_argument("--schemes", nargs="+", choices=lanner.SCHEMES, default=lanner.SCHEMES)
    parser.add_argument("--lengths", nargs="+", type=int, default=[32, 256 << 10])
    parser.add_argument("--seconds", type=float, default=2, help="for each row")
    options = parser.parse_args()
    for scheme, length in itertools.product(options.schemes, options.lengths):
        compare(options.baseline, scheme, length, options.seconds)


if __name__ == "__main__":
    main()
