"""Sends a Jackal through the recorded pedestrians of UCY Zara, who never give way. It prints JSON.

    ./musher python benchmarks/crowds.py DATA/ucy_zara.csv [--later SECONDS] [--jobs 2]

Its peer is a robot that drives the straight line at top speed, with its eyes shut.
"""

import argparse
import cmath
import csv
import json
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from true_tracks import JACKAL, TrueTrack, drive

PERSON_RADIUS = 0.2
TOP_SPEED = 1.2
TIME_LIMIT = 60.0
ARRIVAL = 0.3
MIDDLES = {"zara01": complex(-1.9, 12.6), "zara02": complex(-2.0, -2.7)}
BEGINNINGS = (20, 110, 200, 290)
HALF_WAYS = {"north": 6j, "south": -6j, "east": 4.5, "west": -4.5}
ALONG_THE_FLOW = ("north", "south")


@dataclass(frozen=True)
class Walk:
    """Where one person was, every 0.4 s."""

    times: np.ndarray
    places: np.ndarray  # complex

    def at(self, times: np.ndarray) -> np.ndarray:
        """NaN outside the recording."""
        return np.interp(times, self.times, self.places, left=np.nan, right=np.nan)


@dataclass(frozen=True)
class Crossing:
    """One episode. The times of its walks count from its beginning."""

    scene: str
    begins: float
    way: str
    walks: dict[str, Walk]

    @property
    def start(self) -> complex:
        return MIDDLES[self.scene] - HALF_WAYS[self.way]

    @property
    def goal(self) -> complex:
        return MIDDLES[self.scene] + HALF_WAYS[self.way]

    @property
    def has_a_free_start(self) -> bool:
        """Nobody comes within 1 m of it for 3 s."""
        return not any((abs(walk.at(np.arange(0, 3, 0.1)) - self.start) <= 1).any() for walk in self.walks.values())


def crossings(path: Path, later: float) -> list[Crossing]:
    """Four ways through each scene, at four times."""
    rows = defaultdict(list)
    with path.open() as file:
        for row in csv.DictReader(file):
            rows[row["scene"], row["person"]].append((float(row["time"]), complex(float(row["x"]), float(row["y"]))))

    def crossing(scene: str, begins: float, way: str) -> Crossing:
        walks = {}
        for (own_scene, person), samples in rows.items():
            kept = [(round(time - begins, 3), at) for time, at in samples if 0 <= time - begins <= TIME_LIMIT]
            if own_scene == scene and len(kept) > 1:
                times, places = map(np.array, zip(*kept, strict=True))
                if times[0] < 0.4:  # they were there before the beginning
                    times[0] = 0.0
                walks[f"person_{person}"] = Walk(times, places)
        return Crossing(scene, begins, way, walks)

    found = []
    for scene, begins, way in product(MIDDLES, BEGINNINGS, HALF_WAYS):
        tried = (crossing(scene, begins + later + waited, way) for waited in range(100))
        found.append(next(each for each in tried if each.has_a_free_start))
    return found


def scenario_of(crossing: Crossing, architecture: str) -> dict:
    """To the lidar, a person is a square round their disc."""
    middle = MIDDLES[crossing.scene]
    size = {"length": 2 * PERSON_RADIUS, "width": 2 * PERSON_RADIUS}
    traffic = [
        {
            "name": name,
            **size,
            "times": walk.times.tolist(),
            "path": [[at.real, at.imag] for at in walk.places.tolist()],
        }
        for name, walk in crossing.walks.items()
    ]
    start, goal = crossing.start, crossing.goal
    return {
        "site": {"bounds": [[middle.real - 7, middle.imag - 10], [middle.real + 7, middle.imag + 10]]},
        "architecture": architecture,
        "start": {"x": start.real, "y": start.imag, "yaw": cmath.phase(goal - start)},
        "traffic": traffic,
        "script": [{"goal": f"goto({goal.real:.2f}, {goal.imag:.2f})"}],
        "timeout": TIME_LIMIT,
    }


def judged(track: TrueTrack, crossing: Crossing) -> dict:
    """A person's first touch counts, and it is the robot's doing if the robot was moving then."""
    arrival = track.first_within(ARRIVAL, crossing.goal)
    contacts = []
    for name, walk in crossing.walks.items():
        for at in np.flatnonzero(track.gaps_to(walk.at(track.times))[:arrival] <= PERSON_RADIUS)[:1]:
            bearing = cmath.phase((walk.at(track.times[at]) - track.places[at]) * cmath.exp(-1j * track.yaws[at]))
            contacts.append(
                {
                    "person": name,
                    "time": round(track.times[at], 2),
                    "moving": bool(track.is_moving[at]),
                    "bearing": round(np.degrees(bearing)),
                    "in_the_scene_for": round(track.times[at] - walk.times[0], 1),
                }
            )
    return {"seconds": None if arrival is None else round(track.times[arrival], 2), "contacts": contacts}


def straight_track(crossing: Crossing) -> TrueTrack:
    way = crossing.goal - crossing.start
    times = np.arange(0.0, abs(way) / TOP_SPEED, 0.05)
    every = np.ones(len(times))
    places = crossing.start + way / abs(way) * TOP_SPEED * times
    return TrueTrack(times, places, cmath.phase(way) * every, TOP_SPEED * every, 0 * every)


def run(crossing: Crossing, architecture: str, observers: tuple = ()) -> dict:
    track = drive(scenario_of(crossing, architecture), JACKAL | {"max_linear": TOP_SPEED}, observers=observers)
    return {
        "scene": crossing.scene,
        "begins": crossing.begins,
        "way": crossing.way,
        "along_the_flow": crossing.way in ALONG_THE_FLOW,
        "musher": judged(track, crossing),
        "straight": judged(straight_track(crossing), crossing),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("people", type=Path)
    parser.add_argument("--later", type=float, default=0.0, help="seconds by which every crossing begins later")
    parser.add_argument("--architecture", default="touring")
    parser.add_argument("--first", type=int, help="only so many of the 32 crossings")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    runs = []
    with ProcessPoolExecutor(options.jobs) as pool:
        chosen = crossings(options.people, options.later)[: options.first]
        for result in pool.map(partial(run, architecture=options.architecture), chosen):
            print(len(runs), result["way"], result["musher"], file=sys.stderr, flush=True)
            runs.append(result)
    print(json.dumps({"later": options.later, "architecture": options.architecture, "runs": runs}))


if __name__ == "__main__":
    main()
