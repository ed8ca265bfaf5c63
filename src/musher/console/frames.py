"""Builds a page's frames, as sections of JSON. What is large and seldom changes is built only when it has."""

import asyncio
import json
import math
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

from musher.base.messages import topics
from musher.base.messages.world import Site
from musher.console import page_data
from musher.console.bag_review import BagReview
from musher.console.console_state import ConsoleState
from musher.console.drawing import drawn_site
from musher.console.robot_status import status_of
from musher.console.shown_robot import ShownRobots
from musher.console.timeline_data import drawn_spans, live_incidents

FRAME_PERIOD = 0.1
SLOW_PERIOD = 1.0  # for the incidents of a run, and for the timeline of a bag that is being read
MAKING_WAY = 0.1
SHARE = 0.2  # of a core, that live frames may take from the robots
_NO_SITE = Site()


class Frames:
    """All the pages that show the same live robot share one frame."""

    def __init__(self, robots: ShownRobots, review: BagReview | None) -> None:
        self._states = {name: robot.state for name, robot in robots.items()}
        self._review = review
        self._run = json.dumps(uuid.uuid4().hex)  # by which an open page knows another run on the same port
        self._kept: dict[object, tuple[object, str]] = {}
        self._live: dict[str, tuple[float, dict[str, str]]] = {}  # with when each is due again
        self._fleet_due = -math.inf
        self._fleet = ""
        self._idle_until = -math.inf
        self._builder = ThreadPoolExecutor(1)

    async def sections(self, name: str, seconds: float | None) -> dict[str, str]:
        """For the robot of that name. They are built on another thread, so that no STOP waits behind a frame."""
        return await asyncio.get_running_loop().run_in_executor(self._builder, self._sections, name, seconds)

    def make_way(self) -> None:
        """Builds no frame for a moment, so that the robots' own thread has the interpreter for a STOP."""
        self._idle_until = time.monotonic() + MAKING_WAY

    def _sections(self, name: str, seconds: float | None) -> dict[str, str]:
        """A live robot is shown as it is now, and `seconds` only has a moment explained."""
        time.sleep(max(self._idle_until - time.monotonic(), 0.0))
        state = self._states[name]
        if state.live:
            moment = None if seconds is None else state.clock.began + seconds
            sections = self._live_sections(name) | {"fleet": self._live_fleet()}
        else:
            moment = min(max(state.clock.began + (seconds or 0.0), self._start), self._end)
            sections = self._built(name, moment) | {"fleet": self._cards(moment)}
        explanation = "null"
        if moment is not None:
            with state.lock:
                version = name, moment, min(state.now, moment + SLOW_PERIOD)
                explanation = self._keep("explanation", version, lambda: page_data.explanation(state, moment))
        return sections | {"run": self._run, "explanation": explanation}

    @property
    def _start(self) -> float:
        return min(state.earliest for state in self._states.values())

    @property
    def _end(self) -> float:
        return max(self._start, *(state.now for state in self._states.values()))

    def _live_sections(self, name: str) -> dict[str, str]:
        due, sections = self._live.get(name, (-math.inf, {}))
        if time.monotonic() >= due:
            began = time.thread_time()
            sections = self._built(name, self._states[name].now)
            watched = 1 + sum(each + SLOW_PERIOD > time.monotonic() for each, _ in self._live.values())
            period = min(max(FRAME_PERIOD, watched * (time.thread_time() - began) / SHARE), SLOW_PERIOD / 2)
            self._live[name] = time.monotonic() + period, sections
        return sections

    def _live_fleet(self) -> str:
        if time.monotonic() >= self._fleet_due:
            self._fleet_due = time.monotonic() + FRAME_PERIOD
            self._fleet = self._cards(None)
        return self._fleet

    def _cards(self, moment: float | None) -> str:
        cards = []
        for name, state in self._states.items():
            with state.lock:
                at = state.now if moment is None else moment
                cards.append({"name": name, "body": page_data.body(state, at), **asdict(status_of(state, at))})
        return _json(cards)

    def _built(self, name: str, moment: float) -> dict[str, str]:
        state = self._states[name]
        began = state.clock.began
        start, end = self._start, self._end
        clock = {"live": state.live, "robot": name, "told": state.clock.tell(moment)}
        clock |= {"now": moment - began, "start": start - began, "end": end - began}
        with state.lock:
            sections = {key: _json(each) for key, each in page_data.panels(state, moment).items()}
            site = state.latest(topics.SITE, moment) or _NO_SITE
            sections["site"] = self._keep(("site", name), site, lambda: drawn_site(site))
            sections["spans"] = self._spans(name, state)
        return sections | {"clock": _json(clock)} | self._findings()

    def _spans(self, name: str, state: ConsoleState) -> str:
        if self._review is None:
            return self._keep(("spans", name), state.changes, lambda: drawn_spans(state))
        found = self._review.spans.get(name, [])
        version = len(found), state.changes if state.is_read else time.monotonic() // SLOW_PERIOD
        return self._keep(("spans", name), version, lambda: drawn_spans(state, found))

    def _findings(self) -> dict[str, str]:
        review = self._review
        if review is None:
            tick = time.monotonic() // SLOW_PERIOD
            return {"incidents": self._keep("incidents", tick, lambda: live_incidents(self._states))}
        return {
            "notes": _json(review.notes),
            "incidents": self._keep("incidents", review.incidents, lambda: review.incidents),
            "truth": self._keep("truth", review.truth, lambda: review.truth),
        }

    def _keep(self, key: object, version: object, build: Callable[[], Any]) -> str:
        kept = self._kept.get(key)
        if kept is None or (kept[0] is not version and kept[0] != version):
            kept = self._kept[key] = version, _json(build())
        return kept[1]


def frame_message(sections: dict[str, str], sent: dict[str, str], last_stop: float) -> str:
    """The clock, and the sections that differ from those last sent. It names the page's last STOP that has come."""
    changed = [f'"{key}":{text}' for key, text in sections.items() if key == "clock" or sent.get(key) != text]
    return f'{{"sent":{time.monotonic():.2f},"stop":{last_stop},"frame":{{{",".join(changed)}}}}}'


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
