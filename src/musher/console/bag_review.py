"""Reads a recording behind the page, so that a long one is on screen at once."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from musher.base.files.documents import InputError
from musher.console.console_state import ConsoleState
from musher.console.drawing import drawn_truth
from musher.console.shown_robot import ShownRobot
from musher.explain.clock import Clock
from musher.recording.analysis.fleet_analysis import Analyses, told_incidents
from musher.recording.analysis.timeline import Span
from musher.recording.analysis.verdict import NoVerdictError
from musher.recording.bag.reader import BagReader

# The kinds that only an analysis finds. The console's own timeline has the others.
_ANALYSED = ("near_miss", "entry", "collision", "breach", "sensor_gap", "fault", "pose_jump", "cross_check", "timeout")


class BagReview:
    """Its robots' states fill as it reads. The incidents and a simulation's truth come when all has been analysed."""

    def __init__(self, readers: Mapping[str, BagReader], clock: Clock, analyse: Callable[[], Analyses]) -> None:
        """`analyse` is called on a thread, and must open readers of its own."""
        self.robots = {name: ShownRobot(ConsoleState(live=False, clock=clock)) for name in readers}
        self.spans: dict[str, list[Span]] = {}
        self.incidents: list[dict[str, Any]] | None = None
        self.truth: dict[str, Any] | None = None
        self._warnings: list[str] = []
        self._threads = [threading.Thread(target=self._read, args=each, daemon=True) for each in readers.items()]
        self._threads.append(threading.Thread(target=self._analyse, args=(analyse,), daemon=True))
        for thread in self._threads:
            thread.start()

    @property
    def notes(self) -> list[str]:
        """What the page says above all else."""
        is_reading = any(thread.is_alive() for thread in self._threads)
        return [*dict.fromkeys(self._warnings), *(["The bag is still being read."] if is_reading else [])]

    def _read(self, name: str, reader: BagReader) -> None:
        state = self.robots[name].state
        try:
            state.read(reader)
        except InputError as error:
            self._warn(name, f"the rest cannot be read: {error.cause}")
        if any(flaw.at_the_end for flaw in reader.flaws()):
            state.is_cut_off = True
            self._warn(name, f"this bag was cut off at {state.clock.tell(state.now)}, and what followed is unknown")

    def _analyse(self, analyse: Callable[[], Analyses]) -> None:
        try:
            examined = analyse()
        except (InputError, NoVerdictError) as error:
            self._warn("", f"no incident can be listed: {error}")
            return
        for name, each in examined.items():
            self.spans[name] = [span for span in each.spans if span.kind in _ANALYSED]
            for shortfall in each.analysis.shortfalls:
                self._warn(name, shortfall)
        self.truth = drawn_truth(next(iter(examined.values())), list(examined))
        self.incidents = told_incidents(examined)

    def _warn(self, robot: str, words: str) -> None:
        self._warnings.append(f"{robot}: {words}." if robot else f"{words[:1].upper()}{words[1:]}.")
