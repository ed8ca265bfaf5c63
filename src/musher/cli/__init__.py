"""The command line."""

import os
import signal
import sys


def main() -> None:
    """The `musher` command."""
    signal.signal(signal.SIGINT, _interrupted)  # first, since the imports take most of a second
    from musher.base.installed_libraries import require_libraries

    # A halt is never refused over a library that it may not need.
    if sys.argv[1:2] not in (["stop"], ["disarm"]):
        require_libraries()
    try:
        from musher.cli.commands import dispatch

        dispatch()
    except ImportError:
        require_libraries()
        raise


def _interrupted(*_: object) -> None:
    os.write(2, b"Interrupted by SIGINT.\n")
    sys.exit(130)
