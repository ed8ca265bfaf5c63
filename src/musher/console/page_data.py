"""What the page is shown of the board at one moment."""

import math
import re
from collections.abc import Iterable
from dataclasses import asdict
from itertools import groupby
from typing import Any

import numpy as np
import shapely

from musher.agent.learning.learned_plans import Library
from musher.base.geometry import advance, to_parent
from musher.base.messages import topics
from musher.base.messages.control import GuardStatus
from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Percepts, Pose2D, Site
from musher.console.console_state import ConsoleState
from musher.console.report import drawn_site
from musher.explain.answers import explain_moment
from musher.explain.history import Clock
from musher.explain.question import Asks, Moment, Question
from musher.language.references import Memory
from musher.navigation.planning.hazards import sample
from musher.safety.envelope import Envelope
from musher.sensing.sensor_state import SensorState

WINDOW = 60.0  # seconds of a live timeline
LOOK_AHEAD = 3.0
MAX_AGE = 0.5  # an older scan or command is not drawn
MAX_POINTS, MAX_SPANS, MAX_EXCHANGES = 400, 1500, 40
_PERIODIC = ("guard", "perception", "gate", "reactive", "planning", "modeling", "bbc", "pbc", "agent", "language")


def frame(console_state: ConsoleState, time: float) -> dict[str, Any]:
    """In sections, so that the server can leave out those that have not changed."""
    percepts, began, first = (
        console_state.latest(topics.PERCEPTS, time),
        console_state.history.began,
        console_state.earliest,
    )
    start, end = (
        (max(first, time - WINDOW), max(time, first + WINDOW)) if console_state.live else (first, console_state.now)
    )
    return {
        "clock": {
            "live": console_state.live,
            "now": time - began,
            "start": start - began,
            "end": end - began,
            "told": _clock(console_state).tell(time),
        },
        "site": drawn_site(console_state.latest(topics.SITE, time) or Site()),
        "scene": scene(console_state, percepts, time) if percepts and console_state.robot else None,
        "driven": _thinned([each.pose.x, each.pose.y] for each in console_state.history.poses if each.time <= time),
        "talk": _talk(console_state, time),
        "mind": _mind(console_state, time),
        "spans": _spans(console_state, start, min(end, console_state.now)),
        "health": _health(console_state, time),
    }


def explanation(console_state: ConsoleState, seconds: float) -> dict[str, Any]:
    """`seconds` counts from the start, as the page's timeline does."""
    time = console_state.history.began + seconds
    memory = Memory(
        console_state.latest(topics.SITE, time) or Site(), console_state.latest(topics.MIND, time) or Mind()
    )
    questions = [Question(Asks.WHERE), Question(Asks.WHY)]
    answer = explain_moment(questions, Moment("at", seconds), console_state.history, memory, _clock(console_state))
    return {"text": answer.text, "evidence": list(answer.evidence)}


def scene(console_state: ConsoleState, percepts: Percepts, time: float) -> dict[str, Any]:
    assert console_state.robot
    robot, pose, sensors = console_state.robot, percepts.pose, SensorState(console_state.robot)
    motion, route = console_state.latest(topics.MOTION, time), console_state.latest(topics.ROUTES, time)
    sensors.update(_fresh(console_state, topics.SCAN, time), None, None)
    command = _fresh(console_state, topics.CMD_VEL, time)
    velocity = (command.twist.linear.x, command.twist.angular.z) if command else (0.0, 0.0)
    stopping = Envelope(robot).paths([(percepts.linear, percepts.angular)], velocity, np.ones(1))[0]
    swept = shapely.multipoints(
        np.concatenate([robot.footprint.corners(Pose2D(*row)) for row in stopping[::3]])
    ).convex_hull
    legs = route.legs if route and motion and motion.kind != "rest" else ()
    return {
        "robot": {"pose": _row(pose), "length": robot.length, "width": robot.width, "speed": round(percepts.linear, 2)},
        "scan": _thinned(to_parent(pose, sensors.sweep.points).tolist()) if sensors.sweep else [],
        "planned": _thinned(row[:2] for leg in legs for row in sample(leg).tolist()),
        "envelope": _thinned(to_parent(pose, shapely.get_coordinates(swept)).tolist()),
        "movers": [
            {
                "pose": _row(each.pose),
                "length": each.length,
                "width": each.width,
                "ahead": _row(advance(each.pose, each.speed * LOOK_AHEAD, 0.0)),
            }
            for each in percepts.movers
        ],
    }


def _talk(console_state: ConsoleState, time: float) -> list[dict[str, Any]]:
    told = []
    for exchange in [each for each in console_state.exchanges.values() if each.time <= time or console_state.live][
        -MAX_EXCHANGES:
    ]:
        replies = [each for each in exchange.replies if each.time <= time + 1e-3 or console_state.live]
        told.append(
            {"id": exchange.id, "said": exchange.said, "reply": asdict(replies[-1]) | {"time": 0} if replies else None}
        )
    return told


def _mind(console_state: ConsoleState, time: float) -> dict[str, Any]:
    mind, learned = console_state.latest(topics.MIND, time) or Mind(), console_state.latest(topics.LEARNED, time)

    def source(file: str, line: int) -> str:
        return "".join(console_state.programs.get(file, [])[line - 1 : line]).strip()

    def belief(text: str) -> dict[str, str]:
        return {"term": text.partition("[source(")[0], "source": ", ".join(re.findall(r"source\((\w+)", text))}

    return {
        "beliefs": [
            belief(each) for each in mind.beliefs if not each.startswith(("aside(", "belief(", "permitted(", "effect("))
        ],
        "desires": list(mind.desires),
        "stacks": [
            [
                {
                    "event": re.sub(r"\[source\(.*", "", each.event),
                    "at": f"{each.file.rpartition('/')[2]}:{each.line}",
                    "source": source(each.file, each.line),
                }
                for each in frames
            ]
            for _, frames in groupby(mind.stacks, lambda each: each.intention)
        ],
        "plans": [
            {"number": each.number, "record": str(each), "text": each.text, "waiting": each.state == "waiting"}
            for each in Library(learned.value if learned else "").learned.values()
        ],
    }


def _spans(console_state: ConsoleState, start: float, end: float) -> list[dict[str, Any]]:
    began = console_state.history.began
    rows = [vars(each) for each in console_state.timeline.spans if each.end >= start][-MAX_SPANS:]
    for exchange in console_state.exchanges.values():
        final = next((each for each in exchange.replies if each.outcome), None)
        ended = (
            {"end": final.time, "what": final.outcome, "why": final.text}
            if final
            else {"end": math.inf, "what": "", "why": ""}
        )
        rows.append({"kind": "command", "subject": exchange.said, "start": exchange.time} | ended)
    return [
        row | {"start": round(row["start"] - began, 2), "end": round(min(row["end"], end) - began, 2)}
        for row in rows
        if row["end"] >= start
    ]


def _health(console_state: ConsoleState, time: float) -> dict[str, Any]:
    status, items = console_state.latest(topics.GUARD_STATUS, time) or GuardStatus(), []
    for topic, longest in ((topics.SCAN, 0.5), (topics.ODOM, 0.5), (topics.POSE, 2.0)):
        if (
            math.isfinite(age := console_state.age(topic, time)) or topic is not topics.POSE
        ):  # the pose may come from tf
            items.append({"name": topic.name, "ok": age < longest, "note": "" if age < longest else "silent"})
    for node, starts in sorted(console_state.starts.items()):
        restarts = sum(each <= time for each in starts[1:])
        is_silent = node in _PERIODIC and 1.0 < console_state.age(node, time) < math.inf
        items.append(
            {
                "name": node,
                "ok": not is_silent,
                "note": "silent" if is_silent else f"restarted {restarts}x" * bool(restarts),
            }
        )
    alerts = [
        "The e-stop is pressed" * status.estop,
        "Not armed" * (not status.armed),
        status.paused and f"Paused: {status.paused}",
        status.inside and f"Inside {status.inside}",
        status.trouble,
    ]
    return {"items": items, "alerts": list(filter(None, alerts))}


def _fresh(console_state: ConsoleState, topic: topics.Topic[Any], time: float) -> Any:
    return console_state.latest(topic, time) if console_state.age(topic, time) < MAX_AGE else None


def _clock(console_state: ConsoleState) -> Clock:
    return Clock(console_state.utc_offset, console_state.history.began)


def _row(pose: Pose2D) -> list[float]:
    return [round(pose.x, 3), round(pose.y, 3), round(pose.yaw, 3)]


def _thinned(points: Iterable[list[float]]) -> list[list[float]]:
    listed = list(points)
    return [[round(x, 2), round(y, 2)] for x, y in (*listed[:: len(listed) // MAX_POINTS + 1], *listed[-1:])]
