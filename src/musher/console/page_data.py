"""What the page is shown of one robot at one moment."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from itertools import groupby
from typing import Any

import numpy as np
import shapely

from musher.agent.learning.learned_plans import LearnedPlanLibrary
from musher.base.geometry import advance, to_parent
from musher.base.messages import standard, topics
from musher.base.messages.control import MotionKind
from musher.base.messages.dialogue import Mind, StackFrame
from musher.base.messages.world import Percepts, Pose2D, Site
from musher.base.robot_profile import RobotProfile
from musher.console.console_state import ConsoleState
from musher.console.drawing import drawn_robot
from musher.console.health import health
from musher.explain.answers import explain_moment
from musher.explain.question import Asks, Moment, MomentKind, Question
from musher.explain.scene_words import viewpoint
from musher.language.references import DialogueContext
from musher.navigation.planning.hazards import sample
from musher.safety.envelope import SPEED, Envelope
from musher.sensing.sensor_state import SensorState

LOOK_AHEAD = 3.0
MAX_AGE = 0.5  # an older scan or command is not drawn
MAX_POINTS = 400
MAX_MISSION_PICTURES = 8
MAX_EXCHANGES = 40
_HIDDEN_BELIEFS = ("aside(", "belief(", "permitted(", "effect(")


def panels(state: ConsoleState, time: float) -> dict[str, Any]:
    """In sections, so that the server can leave out those that have not changed."""
    return {
        "scene": scene(state, time),
        "driven": driven(state, time),
        "pictures": _pictures(state, "", time)[-MAX_MISSION_PICTURES:],
        "talk": _talk(state, time),
        "mind": _mind(state, time),
        "health": health(state, time),
    }


def explanation(state: ConsoleState, time: float) -> dict[str, Any]:
    """Where the robot was, and why."""
    memory = DialogueContext(state.latest(topics.SITE, time) or Site(), state.latest(topics.MIND, time) or Mind())
    questions = [Question(Asks.WHERE), Question(Asks.WHY)]
    moment = Moment(MomentKind.AT, round(time - state.clock.began, 1))
    answer = explain_moment(questions, moment, state.history, memory, state.clock)
    return {"text": answer.text, "evidence": list(answer.evidence)}


def driven(state: ConsoleState, time: float) -> list[list[float]]:
    """The path behind the robot."""
    return _thinned([each.pose.x, each.pose.y] for each in state.history.poses if each.time <= time)


def body(state: ConsoleState, time: float) -> dict[str, Any] | None:
    """The robot itself, if its pose is known."""
    percepts = state.latest(topics.PERCEPTS, time)
    if not percepts or not state.robot:
        return None
    return {"pose": _row(percepts.pose), "speed": round(percepts.linear, 2), **drawn_robot(state.robot)}


def scene(state: ConsoleState, time: float) -> dict[str, Any] | None:
    """What moves on the map."""
    percepts = state.latest(topics.PERCEPTS, time)
    robot = state.robot
    if not percepts or not robot:
        return None
    return {
        "robot": body(state, time),
        "scan": _scan_points(robot, percepts.pose, _fresh(state, topics.SCAN, time)),
        "planned": _planned_path(state, time),
        "envelope": _stopping_envelope(robot, percepts, _fresh(state, topics.CMD_VEL, time)),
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


def _scan_points(robot: RobotProfile, pose: Pose2D, scan: standard.LaserScan | None) -> list[list[float]]:
    sensors = SensorState(robot)
    sensors.update(scan, None, None)
    if not sensors.sweep:
        return []
    return _thinned(to_parent(pose, sensors.sweep.points).tolist())


def _planned_path(state: ConsoleState, time: float) -> list[list[float]]:
    motion = state.latest(topics.MOTION, time)
    route = state.latest(topics.ROUTES, time)
    if not route or not motion or motion.kind == MotionKind.REST:
        return []
    return _thinned(row[:2] for leg in route.legs for row in sample(leg).tolist())


def _stopping_envelope(robot: RobotProfile, percepts: Percepts, command: Any) -> list[list[float]]:
    """The outline of the ground that the robot would cover, were it to obey the command and then brake."""
    velocity = (0.0, 0.0)
    if command:
        velocity = (command.twist.linear.x, command.twist.angular.z)
    stopping = Envelope(robot).paths([(percepts.linear, percepts.angular)], velocity, np.ones(1))[0, :, :SPEED]
    corners = np.concatenate([robot.footprint.corners(Pose2D(*row)) for row in stopping[::3]])
    swept = shapely.multipoints(corners).convex_hull
    return _thinned(to_parent(percepts.pose, shapely.get_coordinates(swept)).tolist())


def _talk(state: ConsoleState, time: float) -> list[dict[str, Any]]:
    exchanges = [each for each in state.exchanges.values() if each.time <= time or state.live]
    rows = []
    for exchange in exchanges[-MAX_EXCHANGES:]:
        replies = [each for each in exchange.replies if each.time <= time + 1e-3 or state.live]
        reply = None
        if replies:
            reply = asdict(replies[-1]) | {"time": 0}
            if not reply["outcome"] and state.has_broken_off(time):
                reply["outcome"] = "cut off"
        pictures = _pictures(state, exchange.id, time)
        said = {"id": exchange.id, "said": exchange.said, "program": exchange.program}
        rows.append(said | {"reply": reply, "pictures": pictures})
    return rows


def _pictures(state: ConsoleState, goal_id: str, time: float) -> list[dict[str, Any]]:
    """Those that a command had taken by then, or with no id the mission."""
    return [
        {"index": index, "where": viewpoint(picture.pose)}
        for index, picture in state.pictures.items()
        if picture.goal_id == goal_id and (picture.time <= time or state.live)
    ]


def _mind(state: ConsoleState, time: float) -> dict[str, Any]:
    mind = state.latest(topics.MIND, time) or Mind()
    learned = state.latest(topics.LEARNED, time)
    library = LearnedPlanLibrary(learned.value if learned else "")
    return {
        "beliefs": [_belief(each) for each in mind.beliefs if not each.startswith(_HIDDEN_BELIEFS)],
        "desires": list(mind.desires),
        "clients": [{"name": name, "asks": _open_command_of(state, name, time)} for name in mind.unapproved],
        "stacks": [
            [_stack_frame(state, each) for each in frames]
            for _, frames in groupby(mind.stacks, lambda each: each.intention)
        ],
        "plans": [
            {"number": each.number, "record": str(each), "text": each.text, "waiting": each.state == "waiting"}
            for each in library.learned.values()
        ],
    }


def _open_command_of(state: ConsoleState, program: str, time: float) -> str:
    """What approving that client would start."""
    for exchange in reversed(state.exchanges.values()):
        has_ended = any(each.outcome and (state.live or each.time <= time) for each in exchange.replies)
        if exchange.program == program and not has_ended and (state.live or exchange.time <= time):
            return exchange.said
    return ""


def _belief(text: str) -> dict[str, str]:
    return {"term": text.partition("[source(")[0], "source": ", ".join(re.findall(r"source\((\w+)", text))}


def _stack_frame(state: ConsoleState, step: StackFrame) -> dict[str, str]:
    lines = state.programs.get(step.file, [])
    return {
        "event": re.sub(r"\[source\(.*", "", step.event),
        "at": f"{step.file.rpartition('/')[2]}:{step.line}",
        "source": "".join(lines[step.line - 1 : step.line]).strip(),
    }


def _fresh(state: ConsoleState, topic: topics.Topic[Any], time: float) -> Any:
    if state.age(topic, time) < MAX_AGE:
        return state.latest(topic, time)
    return None


def _row(pose: Pose2D) -> list[float]:
    return [round(pose.x, 3), round(pose.y, 3), round(pose.yaw, 3)]


def _thinned(points: Iterable[list[float]]) -> list[list[float]]:
    listed = list(points)
    return [[round(x, 2), round(y, 2)] for x, y in (*listed[:: len(listed) // MAX_POINTS + 1], *listed[-1:])]
