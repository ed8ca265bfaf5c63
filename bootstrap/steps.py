"""Set-up steps that run once, one process at a time, and start afresh if they were interrupted."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
HEARTBEAT = 15
PIP_INSTALL = ("-m", "pip", "install", "--no-input")


class SetupError(Exception):
    """A step failed; the text says which, and where its log is."""


def tell(text: str) -> None:
    """Prints a line of progress, on standard error."""
    print(f"musher: {text}", file=sys.stderr, flush=True)


def home() -> Path:
    """Where environments and builds are kept. Compilers from conda cannot work under a path with spaces."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("MUSHER_HOME") or cache / "musher").absolute()
    if any(character in str(folder) for character in " :;'\"$"):
        folder = Path(tempfile.gettempdir()) / f"musher-{os.getuid()}-{fingerprint(str(folder))}"
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.lstat().st_uid != os.getuid():
            raise SetupError(f"{folder} belongs to someone else; set MUSHER_HOME to a path without spaces")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def fingerprint(*parts: str | Path) -> str:
    """A short hash of texts and of files' contents, to name a folder after what it was made from."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            digest.update(part.name.encode() + part.read_bytes())
        else:
            digest.update(part.encode())
    return digest.hexdigest()[:10]


class Job:
    """Runs the commands of one set-up step, with their output in one log."""

    def __init__(self, log: Path, lock: int) -> None:
        self._log = log
        self._lock = lock

    def run(self, doing: str, command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> None:
        """Runs a command to its end. `doing` describes it in the progress lines and in an error."""
        tell(f"{doing} ...")
        began = time.monotonic()
        with self._log.open("ab") as log:
            # The child holds the lock too, so that a second try waits for one that outlived a killed parent.
            process = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[self._lock],
                cwd=self._log.parent,
            )
        try:
            while process.poll() is None:
                try:
                    process.wait(HEARTBEAT)
                except subprocess.TimeoutExpired:
                    tell(f"  still at it, after {time.monotonic() - began:.0f} s")
        finally:
            process.terminate()
            process.wait()
        if process.returncode:
            last = "\n".join(self._log.read_text(errors="replace").splitlines()[-15:])
            raise SetupError(f"{doing} failed; the whole log is {self._log}\n{last}")


def once(folder: Path, make: Callable[[Job], None]) -> None:
    """Has `make` create the folder, unless an earlier call has completed it."""
    stamp = folder / ".complete"
    if stamp.exists():
        return
    with folder.with_name(f"{folder.name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            tell("waiting for another ./musher to finish setting up ...")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists():
            shutil.rmtree(folder, ignore_errors=True)
            log = folder.with_name(f"{folder.name}.log")
            log.write_bytes(b"")
            make(Job(log, lock.fileno()))
            stamp.touch()
