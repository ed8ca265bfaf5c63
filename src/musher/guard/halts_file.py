"""Keeps the halts in force in the run's folder, so that a guard which is restarted still knows them."""

import json
from dataclasses import asdict
from pathlib import Path

from musher.messages.control import OPERATOR, GuardStatus, Halt, Stop
from musher.world.documents import Documents, InputError


def halts_path(out: str) -> str:
    """Empty for a guard that has no folder."""
    return str(Path(out, "halts.json")) if out else ""


def halts_text(status: GuardStatus) -> str:
    return json.dumps({"halted_at": status.halted_at, "halts": [asdict(halt) for halt in status.halts]})


def load_halts(path: str, documents: Documents) -> GuardStatus:
    """The halts of the last life's status. A file that cannot be read may have held a stop, and so counts as one."""
    if not path or not documents.exists(path):
        return GuardStatus()
    try:
        stored = json.loads(documents.read(path))
        return GuardStatus(halts=[Halt(**each) for each in stored["halts"]], halted_at=float(stored["halted_at"]))
    except (InputError, ValueError, KeyError, TypeError):
        return GuardStatus(halts=Stop(0.0, f"a record that I cannot read, {path}", OPERATOR).halts(0.0))
