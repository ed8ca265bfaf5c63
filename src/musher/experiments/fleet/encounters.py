"""Seeded passages and crossings for two to four robots, over a radio that fails and with partners that die."""

import math
import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from musher.experiments.fleet.fleet_episode import play

NAMES = ("alpha", "bravo", "charlie", "delta")
KINDS = ("passage", "crossing", "junction")
TROUBLES = ("none", "lossy link", "cut link", "dead mediator", "dead partner")
Trip = tuple[tuple[float, float], tuple[float, float]]


def encounter(seed: int) -> dict[str, Any]:
    """The seed also fixes the kind and the trouble, so that 15 seeds in a row hold every pairing."""
    chance = random.Random(seed)
    kind = KINDS[seed % 3]
    trouble = TROUBLES[seed % 5]
    blocks, trips = {"passage": _passage, "crossing": _crossing, "junction": _junction}[kind](chance)
    chance.shuffle(trips)
    robots: list[dict[str, Any]] = [
        {
            "name": name,
            "start": {"x": x, "y": y, "yaw": round(math.atan2(-y, -x) + chance.uniform(-0.4, 0.4), 2)},
            "script": [{"at": round(chance.uniform(0, 2), 1), "goal": f"goto({goal[0]}, {goal[1]})"}],
        }
        for name, ((x, y), goal) in zip(NAMES, trips, strict=False)
    ]
    at = round(chance.uniform(0.3, 7), 1)
    lasts = round(chance.uniform(2, 10), 1)
    if trouble == "lossy link":
        robots[0]["script"].append({"at": 0, "fault": "link", "loss": round(chance.uniform(0.1, 0.5), 2)})
    elif trouble == "cut link":
        chance.choice(robots)["script"].append({"at": at, "fault": "link", "for": lasts})
    elif trouble != "none":  # the first by name is the one that is elected
        victim = robots[0 if trouble == "dead mediator" else -1]
        node = chance.choice(("cc", "bbc"))
        victim["script"].append({"at": at, "fault": "kill", "node": node, "for": lasts})
    site: dict[str, Any] = {"bounds": [[-8, -8], [8, 8]]}
    if chance.random() < 0.5:
        site["forbidden"] = [
            {"name": f"block {number}", "polygon": [[x, y], [u, y], [u, v], [x, v]]}
            for number, (x, y, u, v) in enumerate(blocks)
        ]
        blocks = []
    walls = [{"x": (x + u) / 2, "y": (y + v) / 2, "length": abs(u - x), "width": abs(v - y)} for x, y, u, v in blocks]
    return {"site": site, "obstacles": walls, "robots": robots, "seed": seed % 99_999 + 1, "timeout": 180}


def experiment(seeds: range, progress: Callable[[str], None]) -> dict[str, Any]:
    """A deadlock is a run in which a robot does not truly arrive: a robot gives up after 30 s without headway."""
    rows: dict[str, list[dict[str, Any]]] = {}
    acts = Counter[str]()
    for seed in seeds:
        episode = play(encounter(seed))
        acts += episode.acts
        result: dict[str, Any] = episode.result | {"seed": seed}
        result["missed"] = len(result["commands"]) - episode.arrivals
        for group in ("all", KINDS[seed % 3], TROUBLES[seed % 5]):
            rows.setdefault(group, []).append(result)
        progress(
            f"seed {seed}: {result['duration']:.0f} s, {result['collisions']} contacts, {result['missed']} goals missed"
        )
    order = [group for group in ("all", *KINDS, *TROUBLES) if group in rows]
    return {"runs": [_summary(group, rows[group]) for group in order], "acts": dict(acts.most_common())}


def _summary(group: str, results: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "group": group,
        "runs": len(results),
        "goals": sum(len(each["commands"]) for each in results),
        "contacts": sum(each["collisions"] for each in results),
        "zone_entries": sum(each["zone_entries"] for each in results),
        "deadlocks": sum(each["missed"] > 0 for each in results),
        "least_clearance": min(each["min_obstacle_clearance"] for each in results),
        "mean_time": round(sum(each["duration"] for each in results) / len(results), 1),
        "longest_time": max(each["duration"] for each in results),
        "failed_seeds": [
            each["seed"] for each in results if each["missed"] or each["collisions"] or each["zone_entries"]
        ],
    }


def _passage(chance: random.Random) -> tuple[list[tuple[float, ...]], list[Trip]]:
    half = round(chance.uniform(0.2, 2), 2)
    gap = round(chance.uniform(0.7, 1.0), 2)
    sides = [1, -1, *chance.choice(([], [], [1], [1, -1]))]
    starts, goals = ({side: chance.sample((-2.2, 0.0, 2.2), 3) for side in (1, -1)} for _ in range(2))

    def spot(side: int, rows: dict[int, list[float]]) -> tuple[float, float]:
        return round(side * (half + chance.uniform(2, 3.5)), 2), round(rows[side].pop() + chance.uniform(-0.2, 0.2), 2)

    trips = [(spot(side, starts), spot(-side, goals)) for side in sides]
    return [(-half, gap, half, 8), (-half, -8, half, -gap)], trips


def _crossing(chance: random.Random) -> tuple[list[tuple[float, ...]], list[Trip]]:
    trips = []
    turn = chance.uniform(0, math.tau)
    for spoke in chance.sample(range(6), chance.choice((2, 2, 3, 4))):
        angle = turn + spoke * math.tau / 6 + chance.uniform(-0.2, 0.2)
        out = chance.uniform(3, 5)
        on = chance.uniform(3, 5)
        start, goal = ((round(each * math.cos(angle), 2), round(each * math.sin(angle), 2)) for each in (out, -on))
        trips.append((start, goal))
    return [], trips


def _junction(chance: random.Random) -> tuple[list[tuple[float, ...]], list[Trip]]:
    """Two lanes, each for one robot, cross between four blocks."""
    near = round(chance.uniform(0.8, 1.1), 2)
    count = chance.choice((2, 2, 3))
    far = round(near + chance.uniform(1, 2), 2)
    ends = [(round(x * (far + 2), 2), round(y * (far + 2), 2)) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    starts = chance.sample(range(4), count)
    onward = chance.randint(1, 3)
    blocks: list[tuple[float, ...]] = [(x * near, y * near, x * far, y * far) for x in (1, -1) for y in (1, -1)]
    return blocks, [(ends[start], ends[(start + onward) % 4]) for start in starts]
