"""Says what people said to real robots to a simulated one, and holds where it ends up against the labels.

`./musher python benchmarks/people.py FOLDER`. docs/measurements.md says what the folder holds. It prints JSON.
With MUSHER_MODEL set, that model gets what the grammar leaves over.
"""

import argparse
import cmath
import json
import math
import os
import statistics
import sys
import tempfile
import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import yaml

from musher import graph
from musher.base.messages.world import Pose2D
from musher.base.settings import Settings
from musher.bringup.file_checks import check_scenario
from musher.experiments.commands import CachedModel
from musher.language.declines import NOT_UNDERSTOOD
from musher.recording.analysis.run_result import Analysis
from musher.sim.embedded.run import EmbeddedRun

START_YAW = 0.5  # no point of the compass, so that "forward" and "east" differ
STILL = 0.03  # metres or radians
AT_ONCE = replace(graph.MODEL, component="musher.experiments.commands:CachedModel", waits_on_the_world=False)


def half_of(speaker):
    return "test" if zlib.crc32(speaker.encode()) % 2 else "tuning"


def heading_of(compass_degrees):
    return math.radians(90 - compass_degrees)


def follows(steps, pose, places):
    """Whether the pose is where the steps lead. A sidestep or a trip to a place leaves the heading open."""
    at, yaw, yaw_counts, tolerance = 0j, START_YAW, True, 0.04
    for step in steps:
        match step:
            case {"goto": name}:
                at, yaw_counts, tolerance = places[name], False, 0.25
            case {"move": metres}:
                yaw = heading_of(step["compass"]) if "compass" in step else yaw + math.radians(step.get("bearing", 0))
                yaw_counts = yaw_counts and len(step) == 1
                at += cmath.rect(metres, yaw)
                tolerance += 0.03 * (1 + abs(metres))
            case {"turn": degrees}:
                yaw += math.radians(degrees)
            case {"face": degrees}:
                yaw, yaw_counts = heading_of(degrees), True
            case {"look_at": name}:
                yaw, yaw_counts = cmath.phase(places[name] - at), True
    leeway = math.radians(12 if at else 3)
    faces_right = not yaw_counts or abs(math.remainder(pose.yaw - yaw, math.tau)) <= leeway
    return abs(complex(pose.x, pose.y) - at) <= tolerance and faces_right


def say(site, model, *texts):
    """To a robot that has heard nothing before. Returns the last command's result, and whether it moved on the way."""
    analysis = Analysis()
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "floor.yaml")
        scenario.write_text(
            yaml.safe_dump({"site": site, "start": {"yaw": START_YAW}, "script": [{"say": text} for text in texts]})
        )
        settings, _ = check_scenario(Settings(scenario=str(scenario), sim="embedded", model=model))
        run = EmbeddedRun(settings, [analysis.see], record_steps=False, stand_ins=[AT_ONCE])
    has_moved = False
    while not run.over:
        run.tick()
        if pose := analysis.pose:
            has_moved |= math.hypot(pose.x, pose.y) > STILL or abs(pose.yaw - START_YAW) > STILL
    return analysis.result(None)["commands"][-1], has_moved


def counts_for(row, result, has_moved, places):
    meant = [] if row["expect"] == "no_motion" else row["expect"]
    is_right = any(follows(each, Pose2D(**result["pose"]), places) for each in (meant, *row.get("also_ok", ())) if each)
    calls_for_motion = bool(meant) and not row.get("ask_ok")
    is_declined = result["outcome"] in ("unclear", "refused")
    return {
        "commands": 1,
        "call_for_motion": calls_for_motion,
        "carried_out": calls_for_motion and has_moved and is_right,
        "wrong_motions": has_moved and not is_right,
        "declines": is_declined,
        "declines_with_a_cause": is_declined and result["reply"] != NOT_UNDERSTOOD,
    }


def score(row, site, places, model):
    """Where the model's reading is asked back, a second try answers "yes", to see what that would bring."""
    calls_before = len(CachedModel.replies)
    result, has_moved = say(site, model, row["text"])
    counts = counts_for(row, result, has_moved, places)
    counts["model_calls"] = len(CachedModel.replies) - calls_before
    counts["carried_out_by_the_model"] = counts["carried_out"] and result["by"] == "model"
    if result["by"] == "model" and "Do you want me to" in result["reply"]:
        confirmed = counts_for(row, *say(site, model, row["text"], "yes"), places)
        counts["offers"] = 1
        counts["offers_that_are_wrong"] = confirmed["wrong_motions"]
        counts["carried_out_after_yes"] = confirmed["carried_out"]
    if counts["wrong_motions"] or counts["call_for_motion"] > counts["carried_out"]:
        print(f"{row['text']!r}: {result['goals']} {result['reply']!r}", file=sys.stderr)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, help="only so many commands")
    parser.add_argument("--set", default="dev.jsonl", help="the folder's file of commands")
    options = parser.parse_args()
    site = yaml.safe_load((options.folder / "site.yaml").read_text())
    places = {name: complex(at["x"], at["y"]) for name, at in site["places"].items()}
    rows = [json.loads(line) for line in (options.folder / options.set).read_text().splitlines()]
    model = os.environ.get("MUSHER_MODEL", "")
    totals = defaultdict(Counter)
    for row in rows[: options.first]:
        counts = score(row, site, places, model)
        totals[half_of(row["speaker"])].update({key: int(count) for key, count in counts.items()})
    seconds = [reply.seconds for reply in CachedModel.replies.values()]
    median = round(statistics.median(seconds), 1) if seconds else None
    print(json.dumps({"model": model, "seconds_a_call": median, "halves": totals}, indent=2))


if __name__ == "__main__":
    main()
