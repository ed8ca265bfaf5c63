"""Scenarios that once went wrong, kept as their finders wrote them."""

import math
from itertools import pairwise
from pathlib import Path

import yaml

from musher.base.messages.standard import pose_of, time_of

CASES = Path(__file__).with_name("case_files")


def case(name, *more_steps):
    scenario = yaml.safe_load((CASES / f"{name}.yaml").read_text("utf-8"))
    if "agent" in scenario:
        scenario["agent"] = str(CASES / scenario["agent"])
    return scenario | {"script": [*scenario["script"], *more_steps]}


def moved(played, first=0.0, last=math.inf):
    """The metres and radians that the robot truly moved between those times, added up."""
    poses = [pose_of(each) for each in played.messages["ground_truth"] if first <= time_of(each) <= last]
    return sum(
        math.dist((a.x, a.y), (b.x, b.y)) + abs(math.remainder(a.yaw - b.yaw, math.tau)) for a, b in pairwise(poses)
    )
