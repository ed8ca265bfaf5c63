"""How far the simulators differ on the same episodes. Give it the folders of two campaigns with one seed."""

import argparse
import json
import math
import statistics
from pathlib import Path

from musher.campaign.results import read_records


def spread(differences: list[float]) -> dict[str, float]:
    """The usual and the worst of some differences."""
    return {
        "pairs": len(differences),
        "median": round(statistics.median(differences), 3),
        "median_size": round(statistics.median(map(abs, differences)), 3),
        "largest": round(max(differences, key=abs), 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("embedded", type=Path)
    parser.add_argument("gazebo", type=Path)
    given = parser.parse_args()
    embedded = read_records(given.embedded)
    gazebo = read_records(given.gazebo)
    episodes = [(embedded[number], gazebo[number]) for number in sorted(embedded.keys() & gazebo.keys())]
    goals = [(a.episode, *pair) for a, b in episodes for pair in zip(a.goals, b.goals, strict=False)]
    trips = [(a, b) for _, a, b in goals if a.verdict == b.verdict == "achieved"]
    result = {
        "episodes": len(episodes),
        "failures": {
            "embedded": [a.failures for a, _ in episodes if a.failures],
            "gazebo": [b.failures for _, b in episodes if b.failures],
        },
        "goals": len(goals),
        "other_outcomes": [
            f"episode {n}: {a.outcome}, then {b.outcome}" for n, a, b in goals if a.outcome != b.outcome
        ],
        "seconds": spread([b.seconds - a.seconds for a, b in trips]),
        "metres": spread([b.metres - a.metres for a, b in trips]),
        "metres_between_the_ends": spread([math.dist(a.end, b.end) for a, b in trips]),
    }
    for key in ("min_zone_clearance", "min_obstacle_clearance"):
        pairs = ((getattr(a, key), getattr(b, key)) for a, b in episodes)
        result[key] = spread([b - a for a, b in pairs if a is not None and b is not None])
    print("Gazebo less embedded:", json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
