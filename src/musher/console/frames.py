"""What the page is shown of the board at one moment."""

import math
import re
from collections.abc import Iterable
from dataclasses import asdict
from itertools import groupby
from typing import Any

import numpy as np
import shapely

from musher.console.board import Board
from musher.console.report import drawn_site
from musher.guard.envelope import Envelope
from musher.language.explainer import explain
from musher.language.history import Clock
from musher.language.meaning import Asks, Moment, Question
from musher.language.memory import Memory
from musher.layers.planning.hazards import sample
from musher.learning.library import Library
from musher.messages import topics
from musher.messages.control import GuardStatus
from musher.messages.dialogue import Mind
from musher.messages.world import Percepts, Pose2D, Site
from musher.world.geometry import advance, to_parent
from musher.world.senses import Senses

WINDOW = 60.0  # seconds of a live timeline
LOOK_AHEAD = 3.0
MAX_AGE = 0.5  # an older scan or command is not drawn
MAX_POINTS, MAX_SPANS, MAX_EXCHANGES = 400, 1500, 40
_PERIODIC = ("guard", "perception", "gate", "reactive", "planning", "modeling", "bbc", "pbc", "agent", "language")


def frame(board: Board, time: float) -> dict[str, Any]:
    """In sections, so that the server can leave out those that have not changed."""
    percepts, began, first = board.latest(topics.PERCEPTS, time), board.history.began, board.earliest
    start, end = (max(first, time - WINDOW), max(time, first + WINDOW)) if board.live else (first, board.now)
    return {
        "clock": {
            "live": board.live,
            "now": time - began,
            "start": start - began,
            "end": end - began,
            "told": _clock(board).tell(time),
        },
        "site": drawn_site(board.latest(topics.SITE, time) or Site()),
        "scene": scene(board, percepts, time) if percepts and board.robot else None,
        "driven": _thinned([each.pose.x, each.pose.y] for each in board.history.poses if each.time <= time),
        "talk": _talk(board, time),
        "mind": _mind(board, time),
        "spans": _spans(board, start, min(end, board.now)),
        "health": _health(board, time),
    }


def explanation(board: Board, seconds: float) -> dict[str, Any]:
    """`seconds` counts from the start, as the page's timeline does."""
    time = board.history.began + seconds
    memory = Memory(board.latest(topics.SITE, time) or Site(), board.latest(topics.MIND, time) or Mind())
    answers = [
        explain(Question(asks, when=Moment("at", seconds)), board.history, memory, _clock(board))
        for asks in (Asks.WHERE, Asks.WHY)
    ]
    where, why = (each.text for each in answers)
    moment = where.partition(": ")[0] + ": "
    return {
        "text": where if why == where else f"{where} {why.removeprefix(moment)}",
        "evidence": [line for each in answers for line in each.evidence],
    }


def scene(board: Board, percepts: Percepts, time: float) -> dict[str, Any]:
    assert board.robot
    robot, pose, senses = board.robot, percepts.pose, Senses(board.robot)
    motion, route = board.latest(topics.MOTION, time), board.latest(topics.ROUTES, time)
    senses.update(_fresh(board, topics.SCAN, time), None, None)
    command = _fresh(board, topics.CMD_VEL, time)
    velocity = (command.twist.linear.x, command.twist.angular.z) if command else (0.0, 0.0)
    stopping = Envelope(robot).paths([(percepts.linear, percepts.angular)], velocity, np.ones(1))[0]
    swept = shapely.multipoints(
        np.concatenate([robot.footprint.corners(Pose2D(*row)) for row in stopping[::3]])
    ).convex_hull
    legs = route.legs if route and motion and motion.kind != "rest" else ()
    return {
        "robot": {"pose": _row(pose), "length": robot.length, "width": robot.width, "speed": round(percepts.linear, 2)},
        "scan": _thinned(to_parent(pose, senses.sweep.points).tolist()) if senses.sweep else [],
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


def _talk(board: Board, time: float) -> list[dict[str, Any]]:
    told = []
    for exchange in [each for each in board.exchanges.values() if each.time <= time or board.live][-MAX_EXCHANGES:]:
        replies = [each for each in exchange.replies if each.time <= time + 1e-3 or board.live]
        told.append(
            {"id": exchange.id, "said": exchange.said, "reply": asdict(replies[-1]) | {"time": 0} if replies else None}
        )
    return told


def _mind(board: Board, time: float) -> dict[str, Any]:
    mind, learned = board.latest(topics.MIND, time) or Mind(), board.latest(topics.LEARNED, time)

    def source(file: str, line: int) -> str:
        return "".join(board.programs.get(file, [])[line - 1 : line]).strip()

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


def _spans(board: Board, start: float, end: float) -> list[dict[str, Any]]:
    began = board.history.began
    rows = [vars(each) for each in board.happenings.spans if each.end >= start][-MAX_SPANS:]
    for exchange in board.exchanges.values():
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


def _health(board: Board, time: float) -> dict[str, Any]:
    status, items = board.latest(topics.GUARD_STATUS, time) or GuardStatus(), []
    for topic, longest in ((topics.SCAN, 0.5), (topics.ODOM, 0.5), (topics.POSE, 2.0)):
        if math.isfinite(age := board.age(topic, time)) or topic is not topics.POSE:  # the pose may come from tf
            items.append({"name": topic.name, "ok": age < longest, "note": "" if age < longest else "silent"})
    for node, starts in sorted(board.starts.items()):
        restarts = sum(each <= time for each in starts[1:])
        is_silent = node in _PERIODIC and 1.0 < board.age(node, time) < math.inf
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


def _fresh(board: Board, topic: topics.Topic[Any], time: float) -> Any:
    return board.latest(topic, time) if board.age(topic, time) < MAX_AGE else None


def _clock(board: Board) -> Clock:
    return Clock(board.utc_offset, board.history.began)


def _row(pose: Pose2D) -> list[float]:
    return [round(pose.x, 3), round(pose.y, 3), round(pose.yaw, 3)]


def _thinned(points: Iterable[list[float]]) -> list[list[float]]:
    listed = list(points)
    return [[round(x, 2), round(y, 2)] for x, y in (*listed[:: len(listed) // MAX_POINTS + 1], *listed[-1:])]
