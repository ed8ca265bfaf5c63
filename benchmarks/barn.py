"""Drives a Jackal through BARN's worlds, and scores it by the rules of the BARN Challenge. It prints JSON.

./musher python benchmarks/barn.py DATA/barn_worlds.json [--set test|hard|tuning] [--sim gazebo] [--jobs 2]

With `--sim gazebo --nav2`, Nav2 drives in Musher's place. Source a ROS 2 installation that has it.
"""

import argparse
import json
import math
import sys
import tempfile
import xml.etree.ElementTree as ET
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import nav2_jackal
import numpy as np
from true_tracks import JACKAL, TrueTrack, drive

from musher.base.files.documents import SHIPPED
from musher.sim.gazebo.sdf import BROWN, add, add_visual, put
from musher.sim.gazebo.world import read_world

START, GOAL = complex(-2.25, 3.0), complex(-2.25, 13.0)
FIRST_CYLINDER, PITCH, RADIUS = complex(-4.425, 0.075), 0.15, 0.075
TIME_LIMIT = 100.0
TOP_SPEED = 2.0  # at which the reference path gives the best time
SETS = {
    "test": list(range(0, 300, 6)),
    "hard": [index for index in range(275, 300) if index % 6],
    "tuning": [index for index in range(239, 275) if index % 6],
}


def cylinders_of(world: dict) -> np.ndarray:
    """Whether one stands in each row and column."""
    return np.array([[int(row, 16) >> column & 1 for column in range(30)] for row in world["rows"].split()], bool)


def centres_of(cylinders: np.ndarray) -> np.ndarray:
    rows, columns = np.nonzero(cylinders)
    return FIRST_CYLINDER + PITCH * (columns + 1j * rows)


def as_boxes(cylinders: np.ndarray) -> list[dict]:
    """The embedded simulator has only boxes. Two that cross stand for each run of cylinders in a row."""
    notch = 2 * RADIUS * (1 - math.tan(math.pi / 8))  # their corners are then those of an octagon round the circle
    boxes = []
    for row, line in enumerate(cylinders):
        for first, after in np.flatnonzero(np.diff(line, prepend=False, append=False)).reshape(-1, 2).tolist():
            middle = FIRST_CYLINDER + PITCH * complex((first + after - 1) / 2, row)
            length = PITCH * (after - first)
            at = {"x": middle.real, "y": middle.imag}
            boxes += [at | {"length": length, "width": PITCH - notch}, at | {"length": length - notch, "width": PITCH}]
    return boxes


def write_world(path: Path, cylinders: np.ndarray) -> None:
    """The cylinders are one mesh, since Gazebo's lidar pays for each visual."""
    rim = np.exp(1j * np.linspace(0, math.tau, 17))
    lines = []
    faces = 0
    for centre in centres_of(cylinders):
        for one, other in pairwise(rim):
            corners = [(one, 0), (other, 0), (other, 1), (one, 1)]
            lines += [f"v {centre.real + RADIUS * at.real} {centre.imag + RADIUS * at.imag} {z}" for at, z in corners]
            faces += 1
            lines.append(f"vn {one.real} {one.imag} 0")
            lines.append("f " + " ".join(f"{4 * faces - back}//{faces}" for back in (3, 2, 1, 0)))
    mesh = path.with_suffix(".obj")
    mesh.write_text("\n".join(lines) + "\n")
    root, world = read_world(f"{SHIPPED}worlds/yard.sdf")
    model = add(world, "model", name="cylinders")
    put(model, "static", "true")
    put(add_visual(add(model, "link", name="cylinders"), "cylinders", BROWN), "geometry/mesh/uri", mesh.as_uri())
    ET.ElementTree(root).write(path)


def judged(track: TrueTrack, world: dict) -> dict:
    """The clock runs from when the robot is 0.1 m off its start until it is within 1 m of the goal."""
    arrival = track.first_within(1.0, GOAL)
    left = np.flatnonzero(abs(track.places - START) >= 0.1)
    clearance = min(track.gaps_to(centre)[:arrival].min() for centre in centres_of(cylinders_of(world))) - RADIUS
    seconds = TIME_LIMIT
    if arrival is not None:
        seconds = float(track.times[arrival] - track.times[left[0]])
    best = world["path_length"] / TOP_SPEED
    ending, score = "arrived", best / min(max(seconds, 2 * best), 8 * best)
    if clearance <= 0:
        ending, score = "collided", 0.0
    elif seconds >= TIME_LIMIT:
        ending, score = "timed out", 0.0
    return {"ending": ending, "seconds": round(seconds, 2), "score": score, "clearance": round(float(clearance), 3)}


def driven_by_nav2(scenario: dict, robot: dict, world: dict) -> TrueTrack:
    """A collision ends the run, as in the contest."""
    import nav2_alone  # which needs Nav2

    def is_over(track: TrueTrack) -> bool:
        return judged(track, world)["ending"] != "timed out"

    return nav2_alone.drive(scenario, robot, nav2_jackal.changes(), GOAL, is_over)


def run(world: dict, robot: dict, sim: str, by_nav2: bool = False) -> dict:
    """The robot has no map."""
    scenario = {
        "site": {"bounds": [[-7, -2], [2.5, 16]]},
        "start": {"x": START.real, "y": START.imag, "yaw": 1.57},
        "script": [{"goal": f"goto({GOAL.real}, {GOAL.imag})"}],
        "timeout": TIME_LIMIT + 3,
    }
    with tempfile.TemporaryDirectory(prefix="musher-barn-") as folder:
        if sim == "gazebo":
            scenario["world"] = str(Path(folder, "barn.sdf"))
            write_world(Path(scenario["world"]), cylinders_of(world))
        else:
            scenario["obstacles"] = as_boxes(cylinders_of(world))
        if by_nav2:
            return judged(driven_by_nav2(scenario, robot, world), world)
        return judged(drive(scenario, robot, sim), world)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("worlds", type=Path)
    parser.add_argument("--set", choices=SETS, default="test")
    parser.add_argument("--only", type=int, nargs="+", help="these worlds, in place of a set")
    parser.add_argument("--sim", choices=["embedded", "gazebo"], default="embedded")
    parser.add_argument("--corner-speed", type=float, help="slow to this at blind corners, as the shipped robots do")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--nav2", action="store_true", help="Nav2 drives, and none of Musher")
    options = parser.parse_args()
    if options.nav2 and options.sim != "gazebo":
        parser.error("--nav2 needs --sim gazebo")
    worlds = json.loads(options.worlds.read_text())["worlds"]
    chosen = options.only or SETS[options.set]
    robot = JACKAL | ({"corner_speed": options.corner_speed} if options.corner_speed else {})
    run_one = partial(run, robot=robot, sim=options.sim, by_nav2=options.nav2)
    runs = []
    with ProcessPoolExecutor(options.jobs) as pool:
        results = pool.map(run_one, [worlds[str(index)] for index in chosen])
        for index, result in zip(chosen, results, strict=True):
            runs.append({"world": index} | result)
            print(runs[-1], file=sys.stderr, flush=True)
    score = float(np.mean([each["score"] for each in runs]))
    summary = {"set": options.set, "sim": options.sim, "corner_speed": options.corner_speed, "score": score}
    print(json.dumps(summary | {"nav2": options.nav2, "runs": runs}))


if __name__ == "__main__":
    main()
