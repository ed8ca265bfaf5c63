"""Child processes that cannot outlive their parent."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import time
import traceback
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import FrameType

MAX_RESTARTS, RESTART_WINDOW = 10, 60.0
PATIENCE = 0.2  # seconds
_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)


class _CutShort(BaseException):
    """No handler of ordinary errors may take it."""


class Interruption:
    """Turns the signals that end a run into a flag, so that no clean-up is itself interrupted."""

    def __init__(self) -> None:
        self.signal = 0
        self._may_cut_short = False
        self._spared = ""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._note)

    def _note(self, number: int, _: object) -> None:
        self.signal = self.signal or number
        if self._may_cut_short:
            signal.signal(signal.SIGALRM, self._cut_short)
            signal.setitimer(signal.ITIMER_REAL, PATIENCE, PATIENCE)

    @contextlib.contextmanager
    def cutting_short(self, spared_package: str) -> Iterator[None]:
        """Work that has not heeded the flag within PATIENCE is abandoned, but never while it is in that package."""
        self._spared = spared_package
        try:
            with contextlib.suppress(_CutShort):
                self._may_cut_short = True
                yield
        finally:
            self._may_cut_short = False
            if self.signal:
                signal.setitimer(signal.ITIMER_REAL, 0.0)

    def _cut_short(self, _: int, frame: FrameType | None) -> None:
        callers = (each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(frame))
        if self._may_cut_short and not any(name.startswith(self._spared) for name in callers):
            self._may_cut_short = False
            raise _CutShort


class Child:
    """Runs in a session of its own, so that Ctrl-C reaches only the parent, which stops its children in order."""

    def __init__(
        self, name: str, command: Sequence[str], environment: Mapping[str, str], logs: Path, orphan_signal: int
    ) -> None:
        self.name = name
        self.log = logs / f"{name}.log"
        self._command = command
        self._environment = environment
        self._orphan_signal = orphan_signal
        self._read = 0
        self._starts: deque[float] = deque(maxlen=MAX_RESTARTS)
        self._start()

    def restart(self) -> bool:
        """False for one that cannot work: it refused its input, or keeps dying."""
        now = time.monotonic()
        if self.process.returncode == 2 or (
            len(self._starts) == MAX_RESTARTS and now - self._starts[0] < RESTART_WINDOW
        ):
            return False
        self._starts.append(now)
        self._start()
        return True

    def _start(self) -> None:
        parent = os.getpid()

        def die_with_parent() -> None:
            _libc.prctl(_PR_SET_PDEATHSIG, self._orphan_signal)
            if os.getppid() != parent:
                os._exit(1)

        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                preexec_fn=die_with_parent,
            )

    def new_lines(self) -> list[str]:
        """The whole lines that its log has gained since the last call."""
        with self.log.open("rb") as log:
            log.seek(self._read)
            whole, end, _ = log.read().rpartition(b"\n")
        self._read += len(whole + end)
        return whole.decode(errors="replace").splitlines()

    @property
    def fate(self) -> str:
        """How it ended, such as "guard was killed by SIGKILL"."""
        status = self.process.returncode
        if status < 0:
            return f"{self.name} was killed by {signal.Signals(-status).name}"
        return f"{self.name} exited with status {status}"

    def death_report(self) -> str:
        """Its fate, with the last lines of its log."""
        last = [line for line in self.log.read_text(errors="replace").splitlines() if line.strip()][-3:]
        return "\n".join([f"{self.fate}; its log is {self.log}", *(f"    {line}" for line in last)])

    def signal(self, number: int) -> None:
        """Signals it and all that it started, if they still live."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)


def start_node(name: str, parameters: Path, environment: Mapping[str, str], logs: Path, namespace: str = "") -> Child:
    """Starts one of Musher's nodes as a child."""
    arguments = ["--ros-args", "--params-file", str(parameters), "-r", f"__ns:=/{namespace.strip('/')}"]
    own = {
        "ROS_LOG_DIR": str(logs / "ros"),
        "PYTHONUNBUFFERED": "1",
        "PYTHONIOENCODING": "utf-8",
        "OPENBLAS_NUM_THREADS": "1",
    }
    # Only these two have anything to finish if their parent is killed outright.
    if name in ("recorder", "guard"):
        orphaned = signal.SIGTERM
    else:
        orphaned = signal.SIGKILL
    return Child(
        name, [sys.executable, "-P", "-m", "musher.ros.node", name, *arguments], {**environment, **own}, logs, orphaned
    )


def stop_recorder_last(children: Iterable[Child]) -> None:
    """Stops them all, so that the bag holds the others' last messages."""
    children = list(children)
    stop((child for child in children if child.name != "recorder"), grace=1.5)
    stop((child for child in children if child.name == "recorder"), grace=20.0)


def stop(children: Iterable[Child], grace: float) -> None:
    """Asks them to end, and kills what is left after `grace` seconds."""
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
