"""`python -m lanner.lab`: compare the schemes, check their samplers, and write the report."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from lanner._lanner import backend
from lanner.lab.checks import Check
from lanner.lab.reports import failures, report, standard_checks
from lanner.lab.results import ResultError, Results, load_results, parse_results

_RESULTS, _PAGE, _TABLES = "results.json", "report.html", "tables.md"
_MANIFEST = Path("crates", "lanner-bench", "Cargo.toml")


class _Refusal(Exception):
    """Something that the user can mend."""


def hexadecimal(text: str) -> bytes:
    return bytes.fromhex(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m lanner.lab",
        description="Compare signature schemes on this machine, and check Lanner's samplers.",
        epilog="The exit status is 1 if a sampler fails a check, and 2 for any other failure.",
    )
    common = argparse.ArgumentParser(add_help=False)
    add = common.add_argument
    add("-o", "--output", type=Path, default="lab-report", metavar="DIR", help="[%(default)s]")
    add("--force", action="store_true", help="replace the files of an earlier run")
    add("--seed", type=hexadecimal, default="00", metavar="HEX", help="of the checks [%(default)s]")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, text: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, parents=[common], help=text, description=text)

    add = command(
        "compare", f"time every scheme; write {_RESULTS}, {_PAGE} and {_TABLES}"
    ).add_argument
    add("--quick", action="store_true", help="take under two minutes, once built")
    add("--bench", type=Path, metavar="PROGRAM", help="a built lanner-bench, in place of cargo")
    add = command("report", "draw one result file, or two side by side").add_argument
    add("results", type=Path, metavar="A.json")
    add("other", type=Path, nargs="?", metavar="B.json")
    command("check", "test the samplers alone: print each verdict, and plot them")
    return parser


def _bench(program: Path | None) -> list[str]:
    """The command that starts the benchmarks."""
    if program:
        return [str(program.absolute())]
    here = Path.cwd()
    trees = [tree for tree in [here, *here.parents] if (tree / _MANIFEST).is_file()]
    if not trees or not shutil.which("cargo"):
        raise _Refusal("run this in Lanner's source tree with cargo installed, or give --bench")
    options = ["--release", "--locked", "--features", "compare"]
    return ["cargo", "run", *options, "--manifest-path", str(trees[0] / _MANIFEST), "--"]


def _measure(command: list[str], destination: Path) -> Results:
    run = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if run.returncode != 0:
        raise _Refusal(f"the benchmarks failed with status {run.returncode}")
    results = parse_results(run.stdout, "the benchmarks' output")
    destination.write_bytes(run.stdout)
    print(destination)
    return results


def _print_verdicts(checks: list[Check]) -> None:
    width = max(len(check.title) for check in checks)
    for check in checks:
        print(f"{check.title:{width}}  {check.p_text:11}  {check.verdict}")


def _run(arguments: argparse.Namespace) -> int:
    backend()
    folder, comparing = arguments.output, arguments.command == "compare"
    for path in (folder / name for name in [_RESULTS] * comparing + [_PAGE, _TABLES]):
        if path.exists() and not arguments.force:
            raise _Refusal(f"{str(path)!r} exists; give another -o, or --force to replace it")
    inputs = [getattr(arguments, name, None) for name in ("results", "other")]
    results = [load_results(path) for path in inputs if path]
    bench = _bench(arguments.bench) if comparing else None
    folder.mkdir(parents=True, exist_ok=True)
    if bench:
        results = [_measure([*bench, "compare", *["--quick"] * arguments.quick], folder / _RESULTS)]

    print("Drawing the report...", file=sys.stderr)
    checks = standard_checks(arguments.seed) if len(results) < 2 else {}
    if arguments.command == "check":
        _print_verdicts([check for group in checks.values() for check in group])
    document = report(*results, checks=checks)
    for name, text in {_PAGE: document.html(), _TABLES: document.markdown()}.items():
        (folder / name).write_text(text, "utf-8")
        print(folder / name)
    for check in failures(checks):
        print(f"failed: {check.title}, {check.p_text}", file=sys.stderr)
    return 1 if failures(checks) else 0


def main(argv: list[str] | None = None) -> int:
    """Runs the command and returns its exit status."""
    try:
        return _run(_parser().parse_args(argv))
    except (_Refusal, ResultError, OSError, RuntimeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
