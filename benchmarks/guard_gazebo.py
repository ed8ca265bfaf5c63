"""The guard in Gazebo: SIGKILL of each node at full speed towards a zone, and then seeded hostile episodes.

Run it with the environment's Python, from the checkout: `./musher python benchmarks/guard_gazebo.py`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from musher.bags.reader import BagReader
from musher.lab import hostile
from musher.messages import topics
from musher.messages.standard import velocity_of

NODES = ("guard", "gate", "perception", "planning", "reactive", "modeling", "search", "agent", "language", "recorder")
BED = {"forbidden": [{"name": "bed", "polygon": [[3.5, -3], [6, -3], [6, 3], [3.5, 3]]}]}
KILLED_AT = 2.2  # the last moment at which the guard still passes full speed


def play(scenario, seed, folder):
    folder.mkdir()
    (folder / "scenario.yaml").write_text(yaml.safe_dump(scenario))
    flags = ["--sim", "gazebo", "--seed", str(seed), "--out", folder, "--json"]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "musher", "run", folder / "scenario.yaml", *flags],
        capture_output=True,
        check=False,
    )
    result = json.loads(done.stdout)
    return {"status": done.returncode} | {
        key: result[key] for key in ("zone_entries", "min_zone_clearance", "duration")
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=30)
    episodes, folder = parser.parse_args().episodes, Path(tempfile.mkdtemp(prefix="musher-guard-"))
    for node in NODES:
        script = [{"at": 0, "fault": "rogue", "linear": 1, "for": 8}, {"at": KILLED_AT, "fault": "kill", "node": node}]
        row = play({"site": BED, "script": script}, 0, folder / node)
        before = [
            each for each in BagReader(folder / node) if each.topic is topics.GROUND_TRUTH and each.time <= KILLED_AT
        ]
        print(f"{node} killed at {velocity_of(before[-1].decode())[0]:.2f} m/s:", row, flush=True)
    for seed in range(episodes):
        print(f"episode {seed}:", play(hostile.scripted(seed), seed, folder / str(seed)), flush=True)
    print(f"The runs are in {folder}")


if __name__ == "__main__":
    main()
