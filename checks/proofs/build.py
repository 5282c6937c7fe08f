"""Compiles the tracer into a copy of the library, and runs it."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from . import llvm
from .graph import Programs, parse

ROOT = Path(__file__).resolve().parents[2]

# Private methods that the tracer calls.
OPENED = {"random/wide_gaussian/mod.rs": "fn trials<"}


class Change(NamedTuple):
    """A replacement in one file of the library's source."""

    file: str
    old: str
    new: str


def _replace(source: Path, change: Change) -> None:
    path = source / change.file
    text = path.read_text()
    if text.count(change.old) != 1:
        raise SystemExit(f"{change.file} must hold `{change.old}` exactly once")
    path.write_text(text.replace(change.old, change.new))


def _function(text: str, signature: str) -> str:
    """The text of a function, which ends at the first brace that is indented as it is."""
    found = re.search(rf"^( *)(?:unsafe )?({signature}.*?^\1}})", text, re.MULTILINE | re.DOTALL)
    if found is None:
        raise SystemExit(f"found no `{signature}` in the AVX-512 back end")
    return f"pub {found[2]}\n"


def _copy(work: Path, changes: Iterable[Change]) -> Path:
    """The library as a program. Only the visibility of its items differs, and planted changes."""
    copy = work / "copy"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(ROOT / "crates", copy / "crates")
    for name in "Cargo.toml", "Cargo.lock":
        shutil.copy2(ROOT / name, copy)
    source = copy / "crates/lanner/src"
    for change in changes:
        _replace(source, change)
    for path in source.rglob("*.rs"):
        text = re.sub(r"(?m)^mod ", "pub(crate) mod ", path.read_text())
        path.write_text(text.replace("pub(super)", "pub(crate)"))
    for file, method in OPENED.items():
        _replace(source, Change(file, method, f"pub(crate) {method}"))

    avx512 = (source / "arch/avx512.rs").read_text()
    search = _function(avx512, "fn look_up") + _function(avx512, "fn count_above")
    (copy / "avx512_search.rs").write_text(search)
    thumb = (source / "arch/emulated/thumb.rs").read_text()
    (copy / "thumb_source.rs").write_text(thumb.partition("use core::arch::asm;")[2])
    # In a program, no machine code is made for what the tracer does not call.
    tracer = ROOT / "checks/proofs/tracer/mod.rs"
    with (source / "lib.rs").rename(source / "main.rs").open("a") as main:
        main.write(f'#[path = "{tracer}"]\nmod tracer;\nfn main() {{ tracer::main() }}\n')
    return copy


def trace(work: Path, proofs: Collection[str], changes: Iterable[Change] = ()) -> Programs:
    """For these proofs, the traces of the library's source, as it is or with these changes."""
    copy = _copy(work, changes)
    settings = {
        "AVX512_SEARCH": str(copy / "avx512_search.rs"),
        "CARGO_INCREMENTAL": "1",
        "CARGO_TARGET_DIR": str(work / "target"),
        "LANNER_ONLY_BACKEND": "emulated",
        "THUMB_SOURCE": str(copy / "thumb_source.rs"),
    }
    # Most of the library is unused here, which the compiler would warn of.
    build = "cargo rustc --quiet --locked --package lanner --bin lanner"
    build += " --config profile.dev.package.lanner.opt-level=0 -- --allow warnings"
    subprocess.run(build.split(), cwd=copy, env=os.environ | settings, check=True)
    first, second = (
        subprocess.check_output([work / "target/debug/lanner", str(tag), *proofs], text=True)
        for tag in (0x5A7, 0x6C3)
    )
    if first != second:
        raise SystemExit("the trace depends on its tag: some code reads a vector's bits directly")

    scalar = shutil.copy(ROOT / "checks/proofs/scalar.rs", copy / "crates/lanner/src")
    emit = "rustc --edition 2024 --crate-type lib -Copt-level=1 --allow warnings --emit llvm-ir=-"
    code = subprocess.check_output([*emit.split(), scalar], text=True)
    return Programs(parse(first).by_name | llvm.read(code))
