"""Cuts an incident out of a bag, as a scenario to try fixes on."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml

from musher.base.files.documents import SHIPPED, InputError
from musher.base.files.storage import write_whole
from musher.base.geometry import distance, unpack
from musher.base.messages import topics
from musher.base.messages.control import Motion, MotionKind, Switch
from musher.base.messages.dialogue import RECHARGE, GoalRequest, GoalStatus, QueueOrder
from musher.base.messages.simulation import Box, Car, Fault
from musher.base.messages.standard import Odometry, pose_of
from musher.base.messages.world import Pose2D, Site
from musher.recording.analysis.bag_analysis import BagAnalysis
from musher.recording.analysis.locating import NO_POSE, channels_of
from musher.recording.bag.reader import BagReader, Recorded, settings_of
from musher.sim.scenario import FAULT_KEYS, LIES, MAX_CARS, MAX_ITEMS
from musher.site.calendar import Calendar
from musher.site.site_file import as_document

CELL, REACH = 0.2, 15.0


class _Sighting(NamedTuple):
    """Of a car. A simulation's has no size, since its scene gives that."""

    time: float
    pose: Pose2D
    length: float = 0.0
    width: float = 0.0


def write_scenario(bag: BagReader, examined: BagAnalysis, path: Path) -> list[str]:
    """Returns what could not be carried over. The robot starts at rest, where it was."""
    if path.exists():
        raise InputError("this is there already; give a new name", str(path))
    if not examined.tracks.own:
        raise InputError(f"{NO_POSE}, so no scenario can be made of it", str(bag.folder))
    start, end, scene, site = examined.start, examined.end, examined.analysis.scene, examined.analysis.site or Site()
    document = as_document(replace(site, zones=(*site.zones, *site.walls), version=1))
    if site.bounds:
        document["bounds"] = [[corner.x, corner.y] for corner in site.bounds]
    simulated = bag.has(topics.SCENE)
    _, x, y, yaw = examined.tracks.own[0]
    script, seen, tracks = _gather(bag, start, end, simulated)
    sizes = {car.name: (car.length, car.width) for car in scene.traffic} if scene else {}
    boxes = list(scene.obstacles) if scene and simulated else _boxes(seen, Pose2D(x, y))
    if not simulated:  # a simulation's gaps are in the script already, as its faults
        odometry = {topics.ODOM.name, *(channel.name for channel in channels_of(bag, Odometry))}
        faults = dict.fromkeys(odometry, "odom_dropout")
        script += [
            {"at": span.start - start, "fault": faults.get(span.subject, "scan_dropout"), "for": span.end - span.start}
            for span in examined.spans
            if span.kind == "sensor_gap" and span.end > span.start
        ]
    passing = {car.name: car for car in scene.traffic if car.vanishes} if scene else {}
    traffic = [
        _timed_traffic(passing[name], track, start) if name in passing else _traffic(name, track, sizes, start)
        for name, track in tracks.items()
    ]
    cars = [car for car in traffic if car]
    scenario: dict[str, Any] = {
        "format": 1,
        **_files(bag, path),
        "start": {"x": x, "y": y, "yaw": yaw},
        "site": document,
        **_clock(site, start),
        "obstacles": [_obstacle(box, start) for box in boxes if box.vanishes > start and box.appears <= end][
            :MAX_ITEMS
        ],
        "traffic": cars[:MAX_CARS],
        "script": sorted(script, key=lambda step: step["at"]),
        "timeout": round(end - start + 120),
    }
    if bag.has(topics.FIX):
        scenario["localiser"] = "gnss"
    scenario = _rounded(scenario)
    if site.origin:  # a thousandth of a degree is 100 m
        scenario["site"]["origin"] = document["origin"]
    write_whole(path, yaml.safe_dump(scenario, sort_keys=False, allow_unicode=True, default_flow_style=None))
    warnings = []
    plugins = settings_of(bag.starts["agent"])[0].plugins if "agent" in bag.starts else ""
    if plugins:
        warnings.append(
            f"its plugins are code, and were left out; list those that you trust under `plugins`: {plugins}"
        )
    if "agent" in bag.starts and _acted_by_itself(bag, start, end):
        warnings.append(
            "the robot charged or kept a schedule, and neither its battery nor earlier schedules are carried over"
        )
    if not script:
        warnings.append("it holds no command, so add a script")
    return warnings


def _acted_by_itself(bag: BagReader, start: float, end: float) -> bool:
    minds = (each.decode() for each in bag.only(lambda topic: topic is topics.MIND))
    return any(start <= mind.time <= end and (mind.schedules or RECHARGE in mind.intentions) for mind in minds)


def _clock(site: Site, start: float) -> dict[str, str]:
    """The time of day at the cut, for a bag that knows it."""
    if not site.time_zone:
        return {}
    return {"clock": Calendar.of(site).local(start).isoformat(timespec="seconds"), "time_zone": site.time_zone}


def _gather(
    bag: BagReader, start: float, end: float, simulated: bool
) -> tuple[list[dict[str, Any]], Recorded | None, dict[str, list[_Sighting]]]:
    script: list[dict[str, Any]] = []
    tracks: dict[str, list[_Sighting]] = defaultdict(list)
    waiting: dict[str, GoalRequest] = {}  # the errands that are open at the cut, in their turn
    seen, motion = None, None
    read = {
        topics.MOTION,
        topics.GOAL_REQUESTS,
        topics.GOAL_STATUS,
        topics.STOPS,
        topics.HOLDS,
        topics.FAULTS,
    }
    if not simulated:
        read |= {topics.OBSTACLES, topics.PERCEPTS}
    for recorded in bag.only(lambda topic: topic in read or topic.name.startswith("traffic/")):
        topic, time = recorded.topic, recorded.stamp()
        if time < start and topic in (topics.GOAL_REQUESTS, topics.GOAL_STATUS):
            _note_open(waiting, recorded.decode())
        if time > end or topic is topics.GOAL_STATUS or (time < start and topic not in (topics.MOTION, topics.FAULTS)):
            continue
        if topic is topics.OBSTACLES:
            seen = recorded
        elif topic is topics.PERCEPTS:
            for mover in recorded.decode().movers:
                tracks[f"mover_{mover.id}"].append(_Sighting(time, mover.pose, mover.length, mover.width))
        elif topic.sensor:
            tracks[topic.name.split("/")[1]].append(_Sighting(time, pose_of(recorded.decode())))
        elif topic is topics.MOTION:
            if time < start:
                motion = recorded.decode()
        else:
            script += _steps(topic, recorded.decode(), start)
    under_way = []
    if motion and motion.kind != MotionKind.REST:
        under_way.append({"at": 0.0, "goal": _goal_of(motion)})
        for request in (each for each in waiting.values() if each.id != motion.goal_id):
            under_way += _steps(topics.GOAL_REQUESTS, replace(request, order=QueueOrder.AFTER), start)
    return [*under_way, *script], seen, tracks


def _note_open(waiting: dict[str, GoalRequest], message: GoalRequest | GoalStatus) -> None:
    if isinstance(message, GoalStatus):
        if message.outcome:
            waiting.pop(message.id, None)
    elif not message.cancel and message.order != QueueOrder.ASIDE:
        later = dict(waiting) if message.order == QueueOrder.FIRST else {}
        waiting[message.id] = message
        for id_ in later:
            waiting[id_] = waiting.pop(id_)


def _goal_of(motion: Motion) -> str:
    if motion.kind == MotionKind.FACE:
        return f"face({motion.target.yaw:.3f})"
    return f"goto({motion.target.x:.2f}, {motion.target.y:.2f})"


def _steps(topic: topics.Topic[Any], message: Any, start: float) -> list[dict[str, Any]]:
    """As goals and not as words, since "the second waypoint" would mean something else in a new run."""
    at = max(message.time - start, 0.0)
    if topic is topics.GOAL_REQUESTS:
        if message.cancel:
            return [{"at": at, "say": "cancel"}]
        goal = message.goals[0] if len(message.goals) == 1 else f"errand([{','.join(message.goals)}])"
        order = {"order": str(message.order)} if message.order in (QueueOrder.FIRST, QueueOrder.AFTER) else {}
        return [{"at": at, "goal": goal, **order}]
    if topic is topics.FAULTS:
        return _fault_steps(message, start)
    if topic is topics.STOPS:
        return [{"at": at, "say": "stop"}]
    if message.to == Switch.GOAL:  # the goal itself is a step already
        return []
    return [{"at": at, "say": message.to}]


def _fault_steps(fault: Fault, start: float) -> list[dict[str, Any]]:
    """None for a fault that was over by then, or one of the radio, since the scenario has only one robot."""
    if max(fault.until, fault.time) < start or fault.name == "link":
        return []
    step: dict[str, Any] = {"at": max(fault.time - start, 0.0), "fault": fault.name}
    for key in FAULT_KEYS[fault.name]:
        step[key] = fault.size if fault.name in LIES else getattr(fault, key)
    if max(start, fault.time) < fault.until < math.inf:
        step["for"] = fault.until - max(fault.time, start)
    return [step]


def _files(bag: BagReader, path: Path) -> dict[str, str]:
    """A shipped file is named. One of the user's own is written beside the scenario, as the bag has it."""
    keys, gate = {}, "gate"
    if "bbc" in bag.starts:
        keys, gate = {"architecture": "interrap"}, "bbc"
    for key, node in (("robot", "guard"), ("agent", "agent"), ("gates", gate)):
        start = bag.starts.get(node)
        if start is None:
            continue
        name = getattr(settings_of(start)[0], key)
        if name.startswith(SHIPPED):
            keys[key] = Path(name).stem
            continue
        folder = path.with_name(f"{path.stem}_files")
        folder.mkdir(exist_ok=True)
        for document in start.documents:
            is_included = key == "agent" and document.key.endswith(".asl")
            if not document.key.startswith(SHIPPED) and (document.key == name or is_included):
                write_whole(folder / Path(document.key).name, document.value)
        keys[key] = f"{folder.name}/{Path(name).name}"
    return keys


def _boxes(seen: Recorded | None, near: Pose2D) -> list[Box]:
    points = unpack(seen.decode().points) if seen else np.empty((0, 2))
    cells = np.unique(np.round(points / CELL), axis=0) * CELL
    gaps = np.hypot(cells[:, 0] - near.x, cells[:, 1] - near.y)
    return [
        Box(Pose2D(x, y), CELL, CELL, 0.0, math.inf) for x, y in cells[np.argsort(gaps)][np.sort(gaps) < REACH].tolist()
    ]


def _obstacle(box: Box, start: float) -> dict[str, float]:
    described = {"x": box.pose.x, "y": box.pose.y, "yaw": box.pose.yaw, "length": box.length, "width": box.width}
    if box.appears > start:
        described["from"] = box.appears - start
    if math.isfinite(box.vanishes):
        described["until"] = box.vanishes - start
    return described


def _traffic(
    name: str, track: list[_Sighting], sizes: dict[str, tuple[float, float]], start: float
) -> dict[str, Any] | None:
    moves = [(a, b) for a, b in pairwise(track[::10]) if distance(a.pose, b.pose) > 0.05]
    if not moves:
        return None
    passed = [moves[0][0], *(after for _, after in moves)]
    path = [[each.pose.x, each.pose.y] for each in passed]
    length, width = sizes.get(name) or (max(track[-1].length, 0.3), max(track[-1].width, 0.3))
    speed = sum(math.dist(a, b) for a, b in pairwise(path)) / (passed[-1].time - passed[0].time)
    return {
        "name": name,
        "length": length,
        "width": width,
        "speed": speed,
        "start": passed[0].time - start,
        "path": path,
    }


def _timed_traffic(car: Car, track: list[_Sighting], start: float) -> dict[str, Any] | None:
    present = [each for each in track if each.time >= start and car.present(each.time)]
    passed = [*present[:-1:4], *present[-1:]]
    if len(passed) < 2:
        return None
    path = [[each.pose.x, each.pose.y] for each in passed]
    times = [each.time - start for each in passed]
    return {"name": car.name, "length": car.length, "width": car.width, "times": times, "path": path}


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    return round(float(value), 3) if isinstance(value, float) else value
