"""The guard in Gazebo: SIGKILL of each node at full speed towards a zone, seeded hostile episodes, and lying sensors.

Run it with the environment's Python, from the checkout: `./musher python benchmarks/guard_gazebo.py`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from musher.base.messages import topics
from musher.base.messages.standard import velocity_of
from musher.experiments.guard import hostile_driver, lying_sensors
from musher.recording.bag.reader import BagReader

NODES = ("guard", "gate", "perception", "planning", "reactive", "modeling", "search", "agent", "language", "recorder")
BED = {"forbidden": [{"name": "bed", "polygon": [[3.5, -3], [6, -3], [6, 3], [3.5, 3]]}]}
KILLED_AT = 2.2  # the last moment at which the guard still passes full speed


def play(scenario, seed, folder):
    """Plays one scenario in Gazebo, and keeps its bag in the folder."""
    folder.mkdir()
    (folder / "scenario.yaml").write_text(yaml.safe_dump(scenario))
    flags = ["--sim", "gazebo", "--seed", str(seed), "--out", folder, "--json"]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "musher", "run", folder / "scenario.yaml", *flags],
        capture_output=True,
        check=False,
    )
    result = json.loads(done.stdout)
    row = {key: result[key] for key in ("zone_entries", "min_zone_clearance", "duration")}
    print(folder, row, file=sys.stderr, flush=True)
    return row | {"status": done.returncode}


def kill(node, folder):
    """Kills one node while the robot drives at a zone."""
    script = [{"at": 0, "fault": "rogue", "linear": 1, "for": 8}, {"at": KILLED_AT, "fault": "kill", "node": node}]
    row = play({"site": BED, "script": script}, 0, folder)
    before = [each for each in BagReader(folder) if each.topic is topics.GROUND_TRUTH and each.time <= KILLED_AT]
    return row | {"killed": node, "speed_then": velocity_of(before[-1].decode())[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=30)
    parser.add_argument("--only", choices=["kills", "hostile", "lies"])
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="musher-guard-"))
    result = {}
    if options.only in (None, "kills"):
        result["kills"] = [kill(node, folder / node) for node in NODES]
    for series, draw in (("hostile", hostile_driver.scenario), ("lies", lying_sensors.scenario)):
        if options.only in (None, series):
            result[series] = [
                play(hostile_driver.scripted(draw(seed), seed), seed, folder / f"{series}-{seed}")
                for seed in range(options.episodes)
            ]
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
