"""Runs the manual's examples in the shell and in Python, and sees that the others are run too.

A page's examples in one language are one session, from top to bottom.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest
from manual import PAGES, Block, blocks, blocks_in, examples
from support import ROOT, linux_only

# Commands that are left out of a session, by how they start, and why.
NOT_RUN = {
    r"(cargo|cmake|cc|rustup|pip|apt-get|npm|cd js && npm) |export PKG_CONFIG_PATH": (
        "builds, installs or measures"
    ),
    r"scripts/|checks/run|fuzz/run": "is a step of CI itself",
    r"build/|target/|python crates/lanner-bench|python -m lanner\.lab compare": "is a benchmark",
    r"openssl .*-provider oqsprovider": "needs oqs-provider, which Debian and conda-forge lack",
}

# Its shell sessions need a release's packages, so scripts/try-dist runs them.
INSTALLING = "docs/installing.md"

# Blocks that are no example of use, by their language, and why.
NOT_CODE = {
    "cmake": "configures a build, like crates/lanner-c/tests/consumer",
    "toml": "configures a build",
    "csv": "shows a format",
    "json": "shows a format",
    "text": "shows a formula, a format or output",
}

# An indented block with this sign is a formula. Any other that is no session needs a fence.
MINUS = "\N{MINUS SIGN}"

# What a reader brings: each is made before the first block of a session that names it.
GIVEN = {
    "README.md": 'cp "$ROOT/README.md" .',
    "release.tar.gz": "echo 1.4 >release.tar.gz",
    "bytes-to-sign": "echo TX >bytes-to-sign",
    "src": "mkdir src; echo 1 >src/main.c",
    "dist": "mkdir dist; echo 1 >dist/app",
    "old.seed": "printf %032d 7 >old.seed",
    "wallet.bin": "head -c 64 /dev/urandom >wallet.bin",
    "raw.pk": "lanner pubkey alice.pub --encoding raw -o raw.pk",
    "release.sig": "echo 1.4 | lanner sign -k alice.key - -o release.sig",
    "signed.sm": "(echo 1 | lanner sign -k alice.key - --form padded; echo 1) >signed.sm",
    "ledger.jsonl": r"""
        printf order >order; lanner sign -k alice.key order
        lanner pubkey alice.pub --encoding raw -o key
        hex() { od -An -v -tx1 "$1" | tr -d ' \n'; }
        printf '{"public_key":"%s","message":"%s","signature":"%s"}\n' \
            $(hex key) $(hex order) $(hex order.sig) >ledger.jsonl
        printf 'tx,pubkey,msg,sig\n1,%s,%s,%s\n' \
            $(base64 -w0 key) $(base64 -w0 order) $(base64 -w0 order.sig) >ledger.csv
        printf 'message,signature\norder,%s\n' $(hex order.sig) | gzip >orders.csv.gz
    """,
    "lab-report/results.json": """
        for folder in lab-report portable; do
            mkdir $folder; cp "$ROOT/python/tests/lab/fixtures/results-v1.json" $folder/results.json
        done
    """,
    "git config": "git init -q; git config user.name A; git config user.email a@example.org",
    "minisign -S": "minisign -G -W",
    "gpg --detach-sign": """
        trap 'gpgconf --kill gpg-agent' EXIT
        gpg --batch --passphrase '' --quick-generate-key a@example.org ed25519
    """,
}

# Typed at the terminal of every session, for the one command that asks.
MNEMONIC = "abandon " * 24 + "invest\n"

# CI installs these. Elsewhere, their commands are left out if they are missing.
OTHER_SIGNERS = ["minisign", "gpg"]

# Python examples that need these packages are run by the tests that have them.
RUN_APART = {"lanner.spark": "test_spark.py", "algosdk": "test_algorand_peer.py"}


def is_run(command):
    program = re.sub(r"""^(\w+=("[^"]*"|\S*)\s+)+""", "", command.strip())
    if program.split(" ")[0] in OTHER_SIGNERS and not os.environ.get("CI"):
        return shutil.which(program.split(" ")[0]) is not None
    return not any(re.match(start, program) for start in NOT_RUN)


def commands(code):
    return [line for line in code.replace("\\\n", " ").splitlines() if is_run(line)]


def session(page):
    script, given = [], dict(GIVEN)
    for code in examples(page, "sh"):
        lines = [] if MINUS in code else commands(code)
        for name in [name for name in given if any(name in line for line in lines)]:
            script.append(given.pop(name))
        script += lines
    return "\n".join(script)


def program(page):
    codes = examples(page, "python")
    return "\n".join(code for code in codes if not any(package in code for package in RUN_APART))


def run(words, folder, **options):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = {"PATH": path, "HOME": str(folder), "ROOT": str(ROOT), "GIT_CONFIG_NOSYSTEM": "1"}
    environment |= {"LANNER_PASSWORD": "sesame", "LANNER_NEW_PASSWORD": "sesame"}
    result = subprocess.run(
        words, cwd=folder, env=environment, capture_output=True, timeout=300, check=False, **options
    )
    assert result.returncode == 0, result.stderr.decode()[-2000:]


def run_session(script, folder):
    keyboard, terminal = os.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:
        keys.write(MNEMONIC.encode())
        # A new session takes the first terminal that it opens for its own.
        script = f": <{os.ttyname(terminal)}\n{script}"
        words = ["bash", "-euxo", "pipefail", "-c", script]
        run(words, folder, stdin=stdin, start_new_session=True)


@linux_only
@pytest.mark.parametrize("page", [page for page in PAGES if page != INSTALLING and session(page)])
def test_shell_sessions(page, tmp_path):
    run_session(session(page), tmp_path)


@linux_only
def test_a_session_fails_with_any_of_its_commands(tmp_path):
    with pytest.raises(AssertionError, match=r"absent\.pub"):
        run_session("lanner pubkey absent.pub | cat\ntrue", tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if program(page)])
def test_python_examples(page, tmp_path):
    run([sys.executable, "-c", program(page)], tmp_path)


def source(path):
    return (ROOT / path).read_text(encoding="utf-8")


def has_runner(page, block):
    match block.language:
        case "sh" | "js":  # js/test/package.test.js reads every page.
            return True
        case "python":
            tests = [test for package, test in RUN_APART.items() if package in block.code]
            return all(f'examples("{page}"' in source(f"python/tests/{test}") for test in tests)
        case "rust":
            roots = [source(f"crates/{crate}/src/lib.rs") for crate in ["lanner", "lanner-cli"]]
            return any(f'/{page}")]' in root for root in roots)
        case "c" | "cpp":
            # crates/lanner-c/tests/manual.cmake runs whole programs, and `checks/run` the firmware.
            firmware = source("crates/lanner-c/examples/firmware/bootloader.c")
            return "int main(" in block.code or block.code in firmware
        case language:
            return language in NOT_CODE


@pytest.mark.parametrize("page", PAGES)
def test_something_runs_every_example(page):
    assert [block for block in blocks(page) if not has_runner(page, block)] == []


@pytest.mark.parametrize("language", ["", "bash", "console", "rust", "rust,ignore", "c", "ts"])
def test_a_new_example_that_nothing_runs_is_noticed(language):
    [block] = blocks_in(f"Try:\n\n```{language}\nsign();\n\n    verify();\n```\n")
    assert block == Block(language, "sign();\n\n    verify();\n")
    assert not has_runner("docs/glossary.md", block)
