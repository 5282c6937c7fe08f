"""What several test modules share, other than fixtures."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals or file modes")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads memory use from /proc")

_PRELUDE = """
import lanner

def kibibytes(field):
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith(field))
"""


def run_python(source, *arguments, **environment):
    """Runs `source` in an interpreter of its own, which must exit cleanly; returns its output."""
    result = subprocess.run(
        [sys.executable, "-c", _PRELUDE + textwrap.dedent(source), *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=300,
        env=os.environ | environment,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()
