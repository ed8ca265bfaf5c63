"""The page's row of sensors and nodes, and the guard's alerts."""

import math
from typing import Any

from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.control import GuardStatus
from musher.base.messages.world import Percepts
from musher.console.console_state import ConsoleState

SENSOR_SILENCE = 0.5  # seconds
NODE_SILENCE = 1.0
_PERIODIC = (
    "guard",
    "perception",
    "gate",
    "reactive",
    "planning",
    "modeling",
    "bbc",
    "pbc",
    "nav2",
    "agent",
    "language",
)
_POSE_FAULTS: dict[str, str] = {
    Cause.POSE_MISSING: "silent",
    Cause.POSE_UNSURE: "too unsure",
    Cause.POSE_JUMPED: "jumped",
    Cause.POSE_NOT_FINITE: "not finite",
    Cause.POSE_NO_HEADING: "has no heading",
    Cause.POSE_IN_WRONG_FRAME: "in the wrong frame",
    Cause.ODOMETRY_LEAPT: "lost",
    Cause.ODOMETRY_LOST: "lost",
}


def health(state: ConsoleState, time: float) -> dict[str, Any]:
    """The `items` of the row, and the `alerts` of the header. What holds the robot is on its card."""
    if state.has_broken_off(time):
        return {"items": [_item("recording", "cut off here", ok=False)], "alerts": []}
    items = []
    for topic in (topics.SCAN, topics.ODOM):
        if state.age(topic, time) < SENSOR_SILENCE:
            items.append(_item(topic.name, ok=True))
        else:
            items.append(_item(topic.name, "silent", ok=False))
    pose = _pose_health(state.latest(topics.PERCEPTS, time))
    if pose:
        items.append(pose)
    items += [_node_health(state, node, time) for node in sorted(state.starts)]
    return {"items": items, "alerts": _alerts(state.latest(topics.GUARD_STATUS, time) or GuardStatus())}


def _item(name: str, note: str = "", *, ok: bool) -> dict[str, Any]:
    return {"name": name, "ok": ok, "note": note}


def _pose_health(percepts: Percepts | None) -> dict[str, Any] | None:
    """By perception's word, since no one topic tells: AMCL is silent at rest, and tf or the scan matcher may stand in.

    Perception names only its first fault, so nothing is known of the pose while another sensor has one.
    """
    if percepts is None:
        return _item("pose", "unknown", ok=False)
    for fault in percepts.faults:
        if fault.cause in _POSE_FAULTS:
            return _item("pose", _POSE_FAULTS[fault.cause], ok=False)
    if percepts.fault:
        return None
    if percepts.pose_error:
        return _item("pose", f"within {percepts.pose_error:.2f} m", ok=True)
    return _item("pose", ok=True)


def _node_health(state: ConsoleState, node: str, time: float) -> dict[str, Any]:
    if node in _PERIODIC and NODE_SILENCE < state.age(node, time) < math.inf:
        return _item(node, "silent", ok=False)
    restarts = sum(each <= time for each in state.starts[node][1:])
    return _item(node, f"restarted {restarts}x" if restarts else "", ok=True)


def _alerts(status: GuardStatus) -> list[str]:
    alerts = []
    if status.unguarded:
        alerts.append(f"Not guarded: {status.unguarded}")
    if status.inside:
        alerts.append(f"Inside {status.inside}")
    if status.trouble:
        alerts.append(status.trouble)
    return alerts
