"""Checks the installed libraries against requirements.txt, before any of them is imported."""

import re
import shlex
import sys
from collections.abc import Iterable
from importlib import metadata

from musher.base.shipped_files import share

_LOWER_BOUND = re.compile(r"^([\w.-]+)>=([\d.]+)", re.MULTILINE)


def require_libraries() -> None:
    """Exits with status 2, naming the cause and the cure, if a library is missing or too old."""
    requirements = share() / "requirements.txt"
    faults = library_faults(requirements.read_text("utf-8").splitlines())
    if not faults:
        return
    lines = [
        f"Musher cannot start under {sys.executable}:",
        *(f"  {fault}" for fault in faults),
        f"In a virtual environment, run: pip install -r {shlex.quote(str(requirements))}",
        "With ROS 2 from apt, add 'numpy<2' to that command, and put the environment's site-packages on PYTHONPATH",
        "in each shell, since `ros2` ignores an activated one. See docs/getting-started/install.md.",
    ]
    print("\n".join(lines), file=sys.stderr)
    sys.exit(2)


def library_faults(requirements: Iterable[str]) -> list[str]:
    """A line for each library that is missing, or older than its requirement's lower bound."""
    faults = []
    for name, lowest in _LOWER_BOUND.findall("\n".join(requirements)):
        try:
            installed = metadata.version(name)
        except metadata.PackageNotFoundError:
            faults.append(f"{name} is not installed; {lowest} or later is needed")
            continue
        if _release(installed) < _release(lowest):
            faults.append(f"{name} is {installed}; {lowest} or later is needed")
    return faults


def _release(version: str) -> list[int]:
    """The leading numbers, without final zeros: 4.3.0+dfsg gives [4, 3]."""
    leading = re.split(r"[^\d.]", version)[0]
    numbers = [int(part) for part in leading.split(".") if part]
    while numbers and numbers[-1] == 0:
        numbers.pop()
    return numbers
