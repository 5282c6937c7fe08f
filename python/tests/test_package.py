"""The installed package: its command, its back end and its manual."""

import doctest
import importlib.metadata
import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support import posix_only, run_python

import lanner

COMMAND = Path(sysconfig.get_path("scripts")) / "lanner"


def command(*arguments, data=None):
    environment = os.environ | {"LANNER_PASSWORD": "sesame"}
    return subprocess.run(
        [COMMAND, *arguments], input=data, capture_output=True, env=environment, check=False
    )


def test_the_command_and_the_package_read_each_others_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").write_bytes(b"data")
    assert command("keygen", "-o", "alice").returncode == 0
    key, public = (
        lanner.SigningKey.load("alice.key", "sesame"),
        lanner.VerifyingKey.load("alice.pub"),
    )
    signature = command("sign", "-k", "alice.key", "-o", "-", "-", data=b"data").stdout
    public.verify(signature, Path("data"))
    for data, status in ((b"data", 0), (b"other", 1)):
        Path("data.sig").write_bytes(key.sign(data))
        assert command("verify", "-p", "alice.pub", "data").returncode == status
    assert command("verify", "--no-such-option").returncode == 2


def test_there_is_one_version():
    printed = subprocess.check_output([sys.executable, "-m", "lanner", "--version"], text=True)
    assert printed.split() == ["lanner", lanner.__version__]
    assert importlib.metadata.version("lanner") == lanner.__version__


@posix_only
def test_ctrl_c_ends_the_command(key, tmp_path):
    key.save(tmp_path / "a.key", None)
    with subprocess.Popen(
        [COMMAND, "sign", "-k", tmp_path / "a.key", "-o", tmp_path / "a.sig", "-"],
        stdin=subprocess.PIPE,
        # A shell's background jobs would otherwise pass on that they ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        # More than a pipe holds, so the command is reading by the time this returns.
        process.stdin.write(bytes(4 << 20))
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


@posix_only
@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_messages_for_a_closed_stream_reach_no_file(key, public, closed, tmp_path):
    key.save(tmp_path / "a.key", None)
    paths = [tmp_path / f"file{number}" for number in range(200)]
    for path in paths[::2]:
        path.write_bytes(b"data")
    arguments = [sys.executable, "-m", "lanner", "sign", "-j8", "-k", tmp_path / "a.key", *paths]
    shell = ["sh", "-c", f'exec "$0" "$@" {closed}']
    assert subprocess.run([*shell, *arguments], capture_output=True, check=False).returncode == 2
    for path in paths[::2]:
        public.verify(path.with_suffix(".sig").read_bytes(), path)


def test_the_back_end_can_be_forced():
    source = """
        try:
            print(lanner.backend())
        except RuntimeError as error:
            print(error)
    """
    assert run_python(source, LANNER_BACKEND="portable") == "portable"
    assert "unknown back end" in run_python(source, LANNER_BACKEND="abacus")


@pytest.mark.parametrize("extra", ["arrow", "spark"])
def test_only_the_extras_need_other_packages(extra):
    source = f"""
        import sys
        assert "pyarrow" not in sys.modules
        sys.modules["pyarrow"] = None
        try:
            import lanner.{extra}
        except ImportError as error:
            print(error)
    """
    assert f"extra [{extra}]" in run_python(source)


def test_the_docstrings_example():
    failed, attempted = doctest.testmod(lanner)
    assert (failed, attempted > 0) == (0, True)
