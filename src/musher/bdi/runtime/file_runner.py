"""Running program files from start to finish. The one module here that reads a clock or writes to a stream."""

from __future__ import annotations

import sys
import time
from pathlib import Path
from typing import TextIO

from musher.bdi.runtime.actions import Actions
from musher.bdi.runtime.agent import Agent
from musher.bdi.runtime.limits import Limits
from musher.bdi.runtime.multi_agent import Society
from musher.bdi.runtime.trace import Printed, Warned
from musher.bdi.syntax.program import Include, include_file, load

_SECONDS_PER_BUSY_STEP = 0.001


def run_file(
    *paths: str | Path,
    actions: Actions | None = None,
    include: Include = include_file,
    seed: int = 0,
    limits: Limits | None = None,
    real_time: bool = True,
    out: TextIO | None = None,
    err: TextIO | None = None,
) -> int:
    """Run each file as an agent named after it, until `.stopMAS` or until nothing is left to do.

    The agents' time jumps from timer to timer, so the output does not depend on the machine's load; with `real_time`
    the run also sleeps to keep pace with it. Returns the exit code given to `.stopMAS`, or 0. Raises
    `AgentSpeakError` for a bad program, `OSError` for an unreadable file, and `ValueError` for two files of one name.
    """
    society = Society(include=include)
    for number, path in enumerate(paths):
        program = load(path, include=include)
        society.add(Agent(program, actions, name=Path(path).stem, seed=seed + number, trace=False, limits=limits))
    now = epoch = time.time() if real_time else 0.0
    started = time.monotonic()
    while True:
        several = len(society.agents) > 1
        for name, record in society.step(now):
            prefix = f"[{name}] " if several else ""
            if isinstance(record, Printed):
                print(prefix + record.text, file=out or sys.stdout, flush=True)
            elif isinstance(record, Warned):
                print(prefix + record.text, file=err or sys.stderr, flush=True)
        due = society.next_timer if society.idle else now
        if society.stopped or due is None:
            return society.exit_code or 0
        if real_time and due > now:
            time.sleep(max(0.0, (due - epoch) - (time.monotonic() - started)))
        now = due if due > now else now + _SECONDS_PER_BUSY_STEP
