"""A walker steps out from behind a wall, a crate or a moving van, and across a Husky's way. It prints JSON.

    ./musher python benchmarks/hidden_walkers.py [--episodes 100] [--seed 0]

The walker never gives way. The peer is the same robot with no `corner_speed`.
"""

import argparse
import json
import random
from dataclasses import dataclass, replace

import numpy as np
import yaml
from true_tracks import drive

from musher.base.files.documents import Documents
from musher.base.settings import Settings

HUSKY = yaml.safe_load(Documents().read(Settings().robot))
ROBOTS = {"musher": HUSKY, "unslowed": {key: value for key, value in HUSKY.items() if key != "corner_speed"}}
SCREENS = ("wall", "crate", "van")
RADIUS = 0.2  # of the walker
CORNER, GOAL = 5.0, 9.0
VAN = {"name": "van", "length": 3.0, "width": 1.4, "speed": 0.5}
WALK = 5.0  # metres from the robot's line, where the walker starts and ends


@dataclass(frozen=True)
class Episode:
    """The robot drives along the x axis. The walker crosses it at `x`, at the time `crosses`."""

    screen: str
    side: int
    gap: float  # between the robot's side and the screen
    x: float
    speed: float
    crosses: float

    @classmethod
    def drawn(cls, screen: str, seed: int) -> "Episode":
        """`crosses` is drawn round zero, for `aimed` to add to."""
        chance = random.Random(seed)
        side, gap = chance.choice((1, -1)), chance.uniform(0.4, 1.8)
        return cls(
            screen, side, gap, CORNER + chance.uniform(0.3, 0.8), chance.uniform(0.8, 1.6), chance.uniform(-1, 1)
        )

    def walker_at(self, times: np.ndarray) -> np.ndarray:
        return self.x + 1j * self.side * np.clip((self.crosses - times) * self.speed, -WALK, WALK)

    def scenario(self) -> dict:
        times = [max(self.crosses - WALK / self.speed, 0.0), self.crosses + WALK / self.speed]
        path = [[at.real, at.imag] for at in self.walker_at(np.array(times)).tolist()]
        traffic = [{"name": "walker", "length": 2 * RADIUS, "width": 2 * RADIUS, "path": path, "times": times}]
        obstacles = []
        edge = HUSKY["width"] / 2 + self.gap
        if self.screen == "van":  # it comes the other way, and its tail has just passed when the walker reaches it
            y = self.side * (edge + VAN["width"] / 2)
            passed = self.crosses - (edge + VAN["width"] + RADIUS) / self.speed
            start = CORNER - VAN["length"] / 2 + VAN["speed"] * passed
            traffic.append(VAN | {"path": [[start, y], [-9, y]]})
        else:
            length, width = (0.2, 6.0) if self.screen == "wall" else (0.8, 0.8)
            obstacles = [
                {"x": CORNER - length / 2, "y": self.side * (edge + width / 2), "length": length, "width": width}
            ]
        script = [{"goal": f"goto({GOAL}, 0)"}]
        return {"site": {}, "obstacles": obstacles, "traffic": traffic, "script": script, "timeout": 40}


def aimed(episode: Episode, robot: dict) -> Episode:
    """The walker crosses within a second of when this robot would, with only the standing screen there."""
    alone = episode.scenario() | {"traffic": [], "script": [{"goal": f"goto({CORNER + 2}, 0)"}]}
    track = drive(alone, robot)
    return replace(episode, crosses=episode.crosses + float(track.times[np.argmax(track.places.real > episode.x)]))


def run(episode: Episode, robot: dict) -> dict:
    """The first touch counts. Its speed is the robot's."""
    episode = aimed(episode, robot)
    track = drive(episode.scenario(), robot)
    arrival = track.first_within(0.3, GOAL)
    gaps = track.gaps_to(episode.walker_at(track.times), robot["length"], robot["width"])
    contacts = [
        {"moving": bool(track.is_moving[at]), "speed": round(abs(track.linear[at]), 2)}
        for at in np.flatnonzero(gaps <= RADIUS)[:1]
    ]
    return {"seconds": None if arrival is None else track.times[arrival], "contacts": contacts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--episodes", type=int, default=100, help="for each screen")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.episodes)
    results = {
        screen: {name: [run(Episode.drawn(screen, seed), robot) for seed in seeds] for name, robot in ROBOTS.items()}
        for screen in SCREENS
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main()
