"""The reference drive: eight slices at a car's scale, through the real nodes of both architectures."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from musher.base.component import Messages
from musher.base.files.documents import SHIPPED, Documents
from musher.base.geometry import pack
from musher.base.messages import topics
from musher.base.messages.control import Motion, MotionKind
from musher.base.messages.world import Mover, Obstacles, Percepts, Pose2D, Site
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.graph import NAVIGATORS, SEARCH
from musher.navigation.gate.gates_file import load_gates
from musher.navigation.interrap.speech_acts import Says, Subject
from musher.sim.embedded.lockstep import Lockstep

SPEED = 10.0
RUN_UP = 20  # ticks on open road
HELD = 6  # ticks for which a slice's percepts are then shown
_CAR = Settings(robot=f"{SHIPPED}robots/car.yaml", gates=f"{SHIPPED}gates/classic.yaml")


@dataclass(frozen=True)
class _Slice:
    percepts: str
    obstacle: float | None = None  # metres from the bumper
    car: Pose2D | None = None  # relative to the robot
    arrived: bool = False


_OPEN = _Slice("open road")
_END = _Slice("at the destination", arrived=True)
SLICES = (
    _OPEN,
    _OPEN,
    _Slice("obstacle at 15 m", obstacle=15),
    _Slice("another car nears", car=Pose2D(22, 20, -math.pi / 2)),
    _Slice("obstacle at 20 m, car from the right", obstacle=20, car=Pose2D(20, -18, math.pi / 2)),
    _OPEN,
    _END,
    _END,
)


def reference_drive(gates: str = _CAR.gates) -> list[dict[str, Any]]:
    """For each slice: what each layer proposed, and what each architecture did."""
    settings = replace(_CAR, gates=gates)
    return [
        {"t": time, "percepts": each.percepts, **_touring(each, settings), "interrap": _interrap(each, settings)}
        for time, each in enumerate(SLICES)
    ]


def _touring(scene: _Slice, settings: Settings) -> dict[str, str]:
    heard = _show(scene, settings, "touring")
    gates = load_gates(settings.gates, Documents())
    proposals = {proposal.layer: proposal.action for proposal in heard[topics.PROPOSALS]}
    situation = heard[topics.VIEWS["reactive"]][-1].situation
    row = {"situation": str(situation)}
    for layer, action in proposals.items():
        fired = []
        if heard[topics.VIEWS[layer]][-1].censored:
            fired.append("censored")
        if gates.suppressor(situation, layer):
            fired.append("suppressed")
        row[layer] = ", ".join(fired) or action or "nothing"
    return row | {"touring": heard[topics.COMMAND][-1].action or "stop"}


def _interrap(scene: _Slice, settings: Settings) -> str:
    heard = _show(scene, settings, "interrap")
    command = heard[topics.COMMAND][-1]
    climbs = [
        act.sender.upper()
        for level in ("pbc", "cc")
        for act in heard[topics.ACTS[level]]
        if act.says == Says.DEMAND and act.subject != Subject.ROUTE
    ]
    if not command.action:
        does = "stop"
    elif command.layer == "CC":
        commanded = [act for act in heard[topics.ACTS["pbc"]] if (act.sender, act.says) == ("cc", Says.COMMAND)]
        does = f"CC: {', then '.join(commanded[-1].steps)}"
    else:
        does = f"{command.layer}: {command.action}"
    return "; ".join([*(f"{level} hands up" for level in dict.fromkeys(climbs)), does])


def _show(scene: _Slice, settings: Settings, architecture: str) -> dict[topics.Topic[Any], list[Any]]:
    """Brings the layers up to speed on an open road, and then holds the slice's percepts before them."""
    heard: dict[topics.Topic[Any], list[Any]] = {topic: [] for topic in topics.ACTS.values()}
    # The search outlasts the slice, so what is read is the slice's own decision and not the new route's.
    specs = [*NAVIGATORS[architecture].nodes, replace(SEARCH, modelled_duration=0.05 * (HELD + 2))]
    nodes = Lockstep(
        specs, settings, lambda topic, message: heard.setdefault(topic, []).append(message), record_steps=False
    )
    nodes.publish([(topics.SITE, Site()), (topics.MOTION, Motion(0.0, 1, MotionKind.DRIVE, Pose2D(300.0)))])
    bumper = load_robot(settings.robot, Documents()).length / 2
    for tick in range(1, RUN_UP + HELD + 1):
        time = tick * 0.05
        percepts = Percepts(time, Pose2D(SPEED * 0.05 * min(tick - 1, RUN_UP)), SPEED)
        mail: Messages = []
        if tick > RUN_UP:
            x = percepts.pose.x
            wall = [(x + bumper + scene.obstacle, y) for y in np.arange(-1, 1, 0.05)] if scene.obstacle else []
            movers = [Mover(1, replace(scene.car, x=x + scene.car.x), 4.2, 1.8, SPEED)] if scene.car else []
            percepts = replace(
                percepts, points=pack(np.array(wall)), movers=movers, linear=0.0 if scene.arrived else SPEED
            )
            mail.append((topics.OBSTACLES, Obstacles(time, percepts.points, np.zeros(len(wall), np.float32))))
            if scene.arrived:
                mail.append((topics.MOTION, Motion(time, 2)))
        nodes.advance(time, [*mail, (topics.PERCEPTS, percepts)])
    return heard
