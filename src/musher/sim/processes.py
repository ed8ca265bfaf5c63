"""Child processes that cannot outlive their parent."""

import contextlib
import ctypes
import os
import signal
import subprocess
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)


class Child:
    """Runs in a session of its own, so that Ctrl-C reaches only the parent, which stops its children in order."""

    def __init__(
        self, name: str, command: Sequence[str], environment: Mapping[str, str], logs: Path, orphan_signal: int
    ) -> None:
        self.name, self.log = name, logs / f"{name}.log"
        self._read = 0
        parent = os.getpid()

        def die_with_parent() -> None:
            _libc.prctl(_PR_SET_PDEATHSIG, orphan_signal)
            if os.getppid() != parent:
                os._exit(1)

        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                preexec_fn=die_with_parent,
            )

    def new_lines(self) -> list[str]:
        with self.log.open("rb") as log:
            log.seek(self._read)
            whole, end, _ = log.read().rpartition(b"\n")
        self._read += len(whole + end)
        return whole.decode(errors="replace").splitlines()

    def epitaph(self) -> str:
        status = self.process.returncode
        how = f"was killed by {signal.Signals(-status).name}" if status < 0 else f"exited with status {status}"
        last = [line for line in self.log.read_text(errors="replace").splitlines() if line.strip()][-3:]
        return "\n".join([f"{self.name} {how}; its log is {self.log}", *(f"    {line}" for line in last)])

    def signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)


def stop(children: Iterable[Child], grace: float) -> None:
    children = list(children)
    for child in children:
        if child.process.poll() is None:
            child.signal(signal.SIGTERM)
    deadline = time.monotonic() + grace
    for child in children:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.process.wait(max(deadline - time.monotonic(), 0.0))
        child.signal(signal.SIGKILL)  # also reaches whatever it started
        child.process.wait()
