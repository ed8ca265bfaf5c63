"""Jackals run errands between random spots of nav2_bringup's warehouse, in the embedded simulator. It prints JSON.

./musher python benchmarks/busy_fleet.py FOLDER [--robots 20] [--minutes 60]
"""

import argparse
import gc
import json
import math
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import shapely

from musher.base.files.documents import Documents
from musher.base.settings import Settings
from musher.bringup.file_checks import check_robots
from musher.recording.analysis.bodies import core_of
from musher.recording.analysis.run_result import Analysis
from musher.recording.analysis.summary import fleet_result
from musher.sim.embedded.fleet import EmbeddedFleet
from musher.site.site_file import load_site

ROOM = 0.9  # metres from a spot to the nearest wall
SPACING = 2.0  # between spots
HEADWAY = 1.0  # metres; a robot that has not come so far has stood
ERRANDS_A_MINUTE = 6  # more than any robot manages


def free_spots(map_file: Path, folder: Path) -> list[tuple[float, float]]:
    """Points of a grid, on the largest piece of open floor."""
    (folder / "site.yaml").write_text(json.dumps({"map": str(map_file)}))
    site = load_site(str(folder / "site.yaml"), Documents())
    floor = shapely.Polygon([(corner.x, corner.y) for corner in site.map_edge])
    floor -= shapely.union_all([core_of(area) for area in (*site.walls, *site.unknown)])
    roomy = max(shapely.get_parts(floor.simplify(0.05).buffer(-ROOM)), key=shapely.area)
    left, bottom, right, top = roomy.bounds
    grid = np.mgrid[left:right:SPACING, bottom:top:SPACING].reshape(2, -1).T.round(1)
    return [tuple(spot) for spot in grid[shapely.contains_xy(roomy, grid)].tolist()]


def scenario_of(map_file: Path, spots: list, robots: int, minutes: float, seed: int) -> dict:
    """A robot's errands are the same in a fleet of any size."""
    starts = random.Random(seed).sample(spots, len(spots))
    listed = []
    for number, (x, y) in enumerate(starts[:robots]):
        goals = random.Random(f"{seed} {number}").choices(spots, k=math.ceil(ERRANDS_A_MINUTE * minutes))
        script = [{"goal": f"goto({to_x}, {to_y})"} for to_x, to_y in goals]
        listed.append({"name": f"robot_{number:02}", "robot": "jackal", "start": {"x": x, "y": y}, "script": script})
    return {"site": {"map": str(map_file)}, "robots": listed, "timeout": 60 * minutes}


def play(path: Path, seed: int) -> dict:
    """The CPU time leaves out start-up."""
    robots = [settings for settings, _ in check_robots(Settings(scenario=str(path), sim="embedded", seed=seed))]
    analyses = {each.name: Analysis() for each in robots}
    fleet = EmbeddedFleet([(each, [analyses[each.name].see]) for each in robots], record_steps=False)
    stood = dict.fromkeys(analyses, (math.inf, 0.0))  # where, and since when
    longest_standstill = 0.0
    gc.freeze()  # as `musher run` does
    began = time.process_time()
    while not fleet.over:
        fleet.tick()
        if fleet.time % 1:
            continue
        for name, analysis in analyses.items():
            here = complex(analysis.pose.x, analysis.pose.y)
            if abs(here - stood[name][0]) > HEADWAY:
                stood[name] = here, fleet.time
            longest_standstill = max(longest_standstill, fleet.time - stood[name][1])
        if not fleet.time % 60:
            print(f"{fleet.time / 60:.0f} min: longest standstill {longest_standstill} s", file=sys.stderr, flush=True)
    cpu = time.process_time() - began
    result = fleet_result(analyses)
    ended = [
        (name, command) for name, each in analyses.items() for command in each.commands.values() if command.outcome
    ]
    return {
        "robots": len(robots),
        "minutes": fleet.time / 60,
        "achieved": sum(command.outcome == "achieved" for _, command in ended),
        "given_up": [
            f"{name} at {command.ended:.0f} s: {command.reply}"
            for name, command in ended
            if command.outcome != "achieved"
        ],
        "longest_standstill": longest_standstill,
        "contacts": result["collisions"],
        "entries": result["zone_entries"],
        "cpu_ms": 1000 * cpu / fleet.time / len(robots),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", type=Path)
    parser.add_argument("--robots", type=int, default=20)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    map_file = options.maps.resolve() / "warehouse.yaml"
    with tempfile.TemporaryDirectory(prefix="musher-fleet-") as name:
        spots = free_spots(map_file, Path(name))
        path = Path(name, "scenario.yaml")
        path.write_text(json.dumps(scenario_of(map_file, spots, options.robots, options.minutes, options.seed)))
        print(json.dumps(play(path, options.seed)))


if __name__ == "__main__":
    main()
