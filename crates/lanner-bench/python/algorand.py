"""Times `algorand-falcon-1024` from Python, beside the package `algorand-falcon`.

The two take turns on the same inputs, and must give the same results. Times are the thread's CPU
time: the median round's, except for keys, whose time varies with the seed. There it is the mean.
"""

import argparse
import statistics
from collections.abc import Callable, Sequence
from time import thread_time

from algorand_falcon import falcon1024

import lanner

SCHEME = "algorand-falcon-1024"

Call = Callable[[bytes], object]


def race(
    name: str,
    calls: tuple[Call, Call],
    rounds: Sequence[Sequence[bytes]],
    average: Callable[[list[float]], float] = statistics.median,
) -> None:
    seconds: tuple[list[float], list[float]] = ([], [])
    for inputs in rounds:
        results = []
        for call, times in zip(calls, seconds, strict=True):
            start = thread_time()
            results.append([call(item) for item in inputs])
            times.append((thread_time() - start) / len(inputs))
        assert results[0] == results[1], name
    ours, theirs = (1e6 * average(times) for times in seconds)
    print(f"| {name} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=25)
    count = parser.parse_args().rounds

    def inputs(each: int, length: int = 32) -> list[list[bytes]]:
        numbers = (range(first, first + each) for first in range(0, count * each, each))
        return [[number.to_bytes(length, "little") for number in run] for run in numbers]

    key = lanner.SigningKey.from_seed(bytes(32), SCHEME)
    private, public = key.to_bytes(), key.verifying_key()
    signer = falcon1024.Signer(private)
    verifier = signer.verifying_key()
    signatures = {message: key.sign(message) for run in inputs(200) for message in run}

    print(f"Microseconds, on the back end {lanner.backend()}.\n")
    print("| Operation | Lanner | algorand-falcon | Ratio |\n|---|--:|--:|--:|")
    from_seed = (
        lambda seed: lanner.SigningKey.from_seed(seed, SCHEME).to_bytes(),
        lambda seed: falcon1024.Signer.generate(seed).private_key,
    )
    race("key from a seed", from_seed, inputs(8), statistics.mean)
    race("sign, prepared key", (key.sign, signer.sign), inputs(32))
    one_shot = (lambda data: lanner.SigningKey.from_bytes(private, SCHEME).sign(data), signer.sign)
    race("sign, encoded key", one_shot, inputs(8))
    race("sign 1 MiB", (key.sign, signer.sign), inputs(1, 1 << 20))
    verify = (
        lambda data: public.verify(signatures[data], data),
        lambda data: verifier.verify(data, signatures[data]),
    )
    race("verify", verify, inputs(200))


if __name__ == "__main__":
    main()
