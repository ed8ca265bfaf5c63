"""Keeps the halts in force, and any doubt of the sensors, in the run's folder, for a guard that is restarted."""

import json
from contextlib import suppress
from pathlib import Path

from musher.base.files.documents import Documents, InputError
from musher.base.files.storage import write_whole
from musher.base.messages.causes import Cause
from musher.base.messages.control import OPERATOR, GuardStatus, Halt, HaltKind, Stop
from musher.base.messages.decisions import named
from musher.base.messages.reasons import Reason
from musher.explain.sentences import words


class HaltsFile:
    """The guard's host writes it, and the guard reads it as it starts."""

    def __init__(self, out: str) -> None:
        """With no folder, nothing is kept."""
        if out:
            self.path = str(Path(out, "halts.json"))
        else:
            self.path = ""
        self._written = _text(GuardStatus())

    def keep(self, status: GuardStatus) -> None:
        """A status of time 0 is a new life's, and holds only what has been read from the file."""
        text = _text(status)
        if self.path and status.time and text != self._written:
            with suppress(OSError):  # on a full disk, the agent's copy of the halts must do
                write_whole(Path(self.path), text)
                self._written = text

    def load(self, documents: Documents) -> GuardStatus:
        """Part of the last life's status. A file that cannot be read may have held a stop, and so counts as one."""
        if not self.path or not documents.exists(self.path):
            return GuardStatus()
        try:
            stored = json.loads(documents.read(self.path))
            halts = [_halt(**each) for each in stored["halts"]]
            return GuardStatus(halts=halts, halted_at=float(stored["halted_at"]), distrusted=bool(stored["doubted"]))
        except (InputError, ValueError, KeyError, TypeError):
            return GuardStatus(halts=Stop(0.0, f"a record that I cannot read, {self.path}", OPERATOR).halts(0.0))


def _halt(time: float, kind: str, program: str, cause: str, source: str) -> Halt:
    if source:
        names = {"source": source}
    else:
        names = {}
    reason = Reason(Cause(cause), named(**names))
    words(reason)  # raises here, and not later in a step, if it lacks what its cause needs
    return Halt(float(time), HaltKind(kind), program, reason)


def _fields(halt: Halt) -> dict[str, object]:
    cause = halt.reason.cause
    source = halt.reason.name("source")
    return {"time": halt.time, "kind": halt.kind, "program": halt.program, "cause": cause, "source": source}


def _text(status: GuardStatus) -> str:
    halts = [_fields(halt) for halt in status.halts]
    return json.dumps({"halted_at": status.halted_at, "halts": halts, "doubted": status.distrusted or status.doubt > 0})
