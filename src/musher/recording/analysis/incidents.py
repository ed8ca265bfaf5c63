"""Cuts an incident out of a bag: as a small bag, or as a scenario to try fixes on."""

import math
import shutil
import tempfile
from collections import defaultdict, deque
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml
from rosbags.typesys import TypesysError

from musher.base.files.documents import SHIPPED, InputError
from musher.base.files.storage import write_whole
from musher.base.geometry import distance, unpack
from musher.base.messages import codec, topics
from musher.base.messages.simulation import Box
from musher.base.messages.standard import pose_of
from musher.base.messages.world import Pose2D, Site
from musher.explain.history import Clock
from musher.recording.analysis.bag_analysis import BagAnalysis
from musher.recording.bag.mcap_file import Channel, Mark
from musher.recording.bag.reader import BagReader, Recorded, settings_of
from musher.recording.bag.writer import BagWriter
from musher.sim.scenario import FAULT_KEYS, MAX_CARS, MAX_ITEMS
from musher.site.site_file import as_document

CONTEXT = {
    topics.STARTS: 40,
    topics.DECISIONS: 200,
    topics.SITE: 1,
    topics.SCENE: 1,
    topics.MIND: 1,
    topics.GUARD_STATUS: 1,
}
CELL, REACH = 0.2, 15.0


class _Sighting(NamedTuple):
    """Of a car. A simulation's has no size, since its scene gives that."""

    time: float
    pose: Pose2D
    length: float = 0.0
    width: float = 0.0


def cut_bag(bag: BagReader, clock: Clock, start: float, end: float, folder: Path) -> int:
    """Every topic between the two times, and what came before that they need. Returns how many messages that is."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("this is there already; give a new folder", str(folder))
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        count = _copy(bag, clock, start, end, Path(scratch))
        folder.mkdir(exist_ok=True)
        for file in Path(scratch).iterdir():
            shutil.move(file, folder)
    return count


def _copy(bag: BagReader, clock: Clock, start: float, end: float, folder: Path) -> int:
    ours, earlier = bag.sources, dict[Channel, deque[bytes]]()
    stamped = next(filter(bag.has, (topics.GROUND_TRUTH, topics.ODOM)), None) if bag.is_ours else None
    writer, now, count = None, clock.began, 0
    for channel, stamp, data in bag.storage.messages(lambda channel: bool(channel.type)):
        recorded = Recorded(ours[channel], stamp / 1e9, data) if channel in ours else None
        now = stamp / 1e9 if not stamped else recorded.stamp() if recorded and recorded.topic is stamped else now
        if recorded and recorded.topic is topics.SCENE and not recorded.source.earlier:
            data = codec.encode(replace(recorded.decode(), script=()))  # or the steps outside the cut would look lost
        if now < start:
            kept = 100 if channel.name.endswith("tf_static") else CONTEXT.get(recorded.topic, 0) if recorded else 0
            earlier.setdefault(channel, deque(maxlen=kept)).append(data)
        elif now <= end:
            writer = writer or BagWriter(folder, [_with_schema(each) for each in bag.storage.channels if each.type])
            for each, message in (*((each, old) for each, olds in earlier.items() for old in olds), (channel, data)):
                writer.write(each, stamp / 1e9, message)
                count += 1
            earlier.clear()
    if writer is None:
        raise InputError("it holds nothing between those times", str(bag.folder))
    writer.mark(Mark.EXCERPT, "it was cut out of a longer bag")
    # What the bag lacks, its excerpt lacks too, unless that is only an end which the excerpt does not reach.
    if flaws := [flaw.cause for flaw in bag.flaws() if not (flaw.at_the_end and end < now)]:
        writer.mark(Mark.HOLE, f"in the bag that it was cut from, {'; '.join(flaws)}")
    writer.close()
    return count


def write_scenario(bag: BagReader, examined: BagAnalysis, path: Path) -> list[str]:
    """Returns what could not be carried over. The robot starts at rest, where it was."""
    if path.exists():
        raise InputError("this is there already; give a new name", str(path))
    start, end, scene, site = examined.start, examined.end, examined.analysis.scene, examined.analysis.site or Site()
    document = as_document(replace(site, zones=(*site.zones, *site.walls), version=1))
    document |= {"bounds": [[corner.x, corner.y] for corner in site.bounds]} if site.bounds else {}
    simulated, (_, x, y, yaw) = bag.has(topics.SCENE), examined.track[0]
    script, seen, tracks = _gather(bag, start, end, simulated)
    sizes = {car.name: (car.length, car.width) for car in scene.traffic} if scene else {}
    boxes = list(scene.obstacles) if scene and simulated else _boxes(seen, Pose2D(x, y))
    if not simulated:  # a simulation's gaps are in the script already, as its faults
        script += [
            {"at": span.start - start, "fault": f"{span.subject}_dropout", "for": span.end - span.start}
            for span in examined.spans
            if span.kind == "sensor_gap" and span.end > span.start
        ]
    cars = [car for name, track in tracks.items() if (car := _traffic(name, track, sizes, start))]
    scenario: dict[str, Any] = {
        "format": 1,
        **_files(bag, path),
        "start": {"x": x, "y": y, "yaw": yaw},
        "site": document,
        "obstacles": [_obstacle(box, start) for box in boxes if box.vanishes > start][:MAX_ITEMS],
        "traffic": cars[:MAX_CARS],
        "script": sorted(script, key=lambda step: step["at"]),
        "timeout": round(end - start + 120),
    }
    write_whole(path, yaml.safe_dump(_rounded(scenario), sort_keys=False, allow_unicode=True, default_flow_style=None))
    plugins = settings_of(bag.starts["agent"])[0].plugins if "agent" in bag.starts else ""
    warnings = [f"its plugins are code, and were left out: {plugins}"] if plugins else []
    return warnings if script else [*warnings, "it holds no command, so add a script"]


def _gather(
    bag: BagReader, start: float, end: float, simulated: bool
) -> tuple[list[dict[str, Any]], Recorded | None, dict[str, list[_Sighting]]]:
    script: list[dict[str, Any]] = []
    tracks: dict[str, list[_Sighting]] = defaultdict(list)
    seen, motion = None, None
    read = {
        topics.MOTION,
        topics.GOAL_REQUESTS,
        topics.STOPS,
        topics.HOLDS,
        topics.FAULTS,
        *([] if simulated else [topics.OBSTACLES, topics.PERCEPTS]),
    }
    for recorded in bag.only(lambda topic: topic in read or topic.name.startswith("traffic/")):
        topic, time = recorded.topic, recorded.stamp()
        if time > end or (time < start and topic not in (topics.MOTION, topics.FAULTS)):
            continue
        if topic is topics.OBSTACLES:
            seen = recorded
        elif topic is topics.PERCEPTS:
            for mover in recorded.decode().movers:
                tracks[f"mover_{mover.id}"].append(_Sighting(time, mover.pose, mover.length, mover.width))
        elif topic.sensor:
            tracks[topic.name.split("/")[1]].append(_Sighting(time, pose_of(recorded.decode())))
        elif topic is topics.MOTION:
            motion = recorded.decode() if time < start else motion
        else:
            script += _steps(topic, recorded.decode(), start)
    if motion and motion.kind != "rest":
        target = motion.target
        script.insert(
            0,
            {
                "at": 0.0,
                "goal": f"face({target.yaw:.3f})" if motion.kind == "face" else f"goto({target.x:.2f}, {target.y:.2f})",
            },
        )
    return script, seen, tracks


def _steps(topic: topics.Topic[Any], message: Any, start: float) -> list[dict[str, Any]]:
    """As goals and not as words, since "the second waypoint" would mean something else in a new run."""
    at = {"at": max(message.time - start, 0.0)}
    if topic is topics.GOAL_REQUESTS:
        goal = message.goals[0] if len(message.goals) == 1 else f"errand([{','.join(message.goals)}])"
        return [at | ({"say": "cancel"} if message.cancel else {"goal": goal})]
    if topic is topics.FAULTS:
        lasts = (
            {"for": message.until - max(message.time, start)}
            if start < message.until < math.inf and message.until > message.time
            else {}
        )
        details = {key: getattr(message, key) for key in FAULT_KEYS[message.name]}
        return [at | {"fault": message.name} | details | lasts] if max(message.until, message.time) >= start else []
    if topic is topics.STOPS:
        return [at | {"say": "stop"}]
    return [at | {"say": message.to}] if message.source != "a new goal" else []


def _files(bag: BagReader, path: Path) -> dict[str, str]:
    """A shipped file is named. One of the user's own is written beside the scenario, as the bag has it."""
    named = {"architecture": "interrap"} if "bbc" in bag.starts else {}
    for key, node in (("robot", "guard"), ("agent", "agent"), ("gates", "bbc" if named else "gate")):
        if (start := bag.starts.get(node)) and (name := getattr(settings_of(start)[0], key)).startswith(SHIPPED):
            named[key] = Path(name).stem
        elif start:
            (folder := path.with_name(f"{path.stem}_files")).mkdir(exist_ok=True)
            for each in start.documents:
                if not each.key.startswith(SHIPPED) and (
                    each.key == name or (key == "agent" and each.key.endswith(".asl"))
                ):
                    write_whole(folder / Path(each.key).name, each.value)
            named[key] = f"{folder.name}/{Path(name).name}"
    return named


def _boxes(seen: Recorded | None, near: Pose2D) -> list[Box]:
    points = unpack(seen.decode().points) if seen else np.empty((0, 2))
    cells = np.unique(np.round(points / CELL), axis=0) * CELL
    gaps = np.hypot(cells[:, 0] - near.x, cells[:, 1] - near.y)
    return [
        Box(Pose2D(x, y), CELL, CELL, 0.0, math.inf) for x, y in cells[np.argsort(gaps)][np.sort(gaps) < REACH].tolist()
    ]


def _obstacle(box: Box, start: float) -> dict[str, float]:
    described = {"x": box.pose.x, "y": box.pose.y, "yaw": box.pose.yaw, "length": box.length, "width": box.width}
    described |= {"from": box.appears - start} if box.appears > start else {}
    return described | ({"until": box.vanishes - start} if math.isfinite(box.vanishes) else {})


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


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    return round(float(value), 3) if isinstance(value, float) else value


def _with_schema(channel: Channel) -> Channel:
    """Humble's sqlite3 files hold none, so ROS's own and ours are filled in."""
    try:
        return channel if channel.schema else replace(channel, schema=codec.definition(codec.class_of(channel.type))[0])
    except (OSError, TypesysError, StopIteration):
        return channel
