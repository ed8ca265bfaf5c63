"""The command line."""

import os
import signal
import sys


def main() -> None:
    signal.signal(signal.SIGINT, _interrupted)  # first, since the imports take most of a second
    from musher.cli.commands import dispatch

    dispatch()


def _interrupted(*_: object) -> None:
    os.write(2, b"Interrupted by SIGINT.\n")
    sys.exit(130)
