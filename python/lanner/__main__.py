"""The `lanner` command, which is the Rust one."""

import signal
import sys

from lanner._lanner import run_command


def main() -> int:
    """Runs the command on `sys.argv` and returns its exit status."""
    # Python's handler would put Ctrl-C off until the command returns.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
