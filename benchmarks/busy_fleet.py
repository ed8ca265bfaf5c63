"""Jackals run errands between random spots of nav2_bringup's warehouse, in the embedded simulator. It prints JSON.

./musher python benchmarks/busy_fleet.py FOLDER [--robots 20] [--minutes 60] [--jobs 2]
"""

import argparse
import copyreg
import gc
import json
import math
import multiprocessing
import random
import sys
import tempfile
import time
from collections import defaultdict
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import shapely

from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.topics import Topic
from musher.base.settings import Settings
from musher.bringup.file_checks import check_robots
from musher.recording.analysis.bodies import core_of
from musher.recording.analysis.run_result import Analysis
from musher.recording.analysis.summary import fleet_result
from musher.sim.embedded.fleet import EmbeddedFleet
from musher.sim.embedded.physics import Body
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


def play_share(robots: list[Settings], parent: Connection) -> None:
    """Plays some of the robots, and swaps with the other shares in each slice. The CPU time leaves out start-up."""
    analyses = {each.name: Analysis() for each in robots}
    fleet = EmbeddedFleet([(each, [analyses[each.name].see]) for each in robots], record_steps=False)
    gc.freeze()  # as `musher run` does
    began = time.process_time()
    while True:
        parent.send((fleet.over, fleet.move()))
        everyone = parent.recv()
        if not everyone:
            break
        fleet.think(everyone)
    parent.send((analyses, time.process_time() - began))


def start_share(robots: list[Settings]) -> Connection:
    """A forked process, so that it too knows how to pickle a topic."""
    own_end, its_end = multiprocessing.Pipe()
    multiprocessing.get_context("fork").Process(target=play_share, args=(robots, its_end), daemon=True).start()
    its_end.close()
    return own_end


class Standstills:
    """Watches how long each robot takes to come HEADWAY further."""

    def __init__(self) -> None:
        self._stood = defaultdict(lambda: (math.inf, 0.0))  # where, and since when
        self.longest = 0.0

    def see(self, name: str, body: Body) -> None:
        here = complex(body.pose.x, body.pose.y)
        if abs(here - self._stood[name][0]) > HEADWAY:
            self._stood[name] = here, body.time
        self.longest = max(self.longest, body.time - self._stood[name][1])


def play(path: Path, seed: int, jobs: int) -> dict:
    """The robots drive the same with any number of jobs."""
    robots = [settings for settings, _ in check_robots(Settings(scenario=str(path), sim="embedded", seed=seed))]
    # Nodes know a topic by its identity, which a copy from another process would not have.
    copyreg.pickle(Topic, lambda topic: (topics.named, (topic.name,)))
    size = math.ceil(len(robots) / jobs)
    shares = [start_share(robots[first : first + size]) for first in range(0, len(robots), size)]
    standstills = Standstills()
    now = 0.0
    while True:
        are_over, moved = zip(*(share.recv() for share in shares), strict=True)
        everyone = {} if all(are_over) else {name: each for share in moved for name, each in share.items()}
        for share in shares:
            share.send(everyone)
        if not everyone:
            break
        for name, each in everyone.items():
            standstills.see(name, each.body)
            now = each.body.time
        if not now % 60:
            print(f"{now / 60:.0f} min: longest standstill {standstills.longest:.0f} s", file=sys.stderr, flush=True)
    scored, cpu = zip(*(share.recv() for share in shares), strict=True)
    analyses = {name: each for share in scored for name, each in share.items()}
    result = fleet_result(analyses)
    ended = [
        (name, command) for name, each in analyses.items() for command in each.commands.values() if command.outcome
    ]
    return {
        "robots": len(robots),
        "minutes": now / 60,
        "achieved": sum(command.outcome == "achieved" for _, command in ended),
        "given_up": [
            f"{name} at {command.ended:.0f} s: {command.reply}"
            for name, command in ended
            if command.outcome != "achieved"
        ],
        "longest_standstill": standstills.longest,
        "contacts": result["collisions"],
        "entries": result["zone_entries"],
        "cpu_ms": 1000 * sum(cpu) / now / len(robots),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", type=Path)
    parser.add_argument("--robots", type=int, default=20)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="processes among which the robots are shared")
    options = parser.parse_args()
    map_file = options.maps.resolve() / "warehouse.yaml"
    with tempfile.TemporaryDirectory(prefix="musher-fleet-") as name:
        spots = free_spots(map_file, Path(name))
        path = Path(name, "scenario.yaml")
        path.write_text(json.dumps(scenario_of(map_file, spots, options.robots, options.minutes, options.seed)))
        print(json.dumps(play(path, options.seed, options.jobs)))


if __name__ == "__main__":
    main()
