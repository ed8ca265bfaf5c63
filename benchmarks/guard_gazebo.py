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
    folder.mkdir()
    (folder / "scenario.yaml").write_text(yaml.safe_dump(scenario))
    flags = ["--sim", "gazebo", "--seed", str(seed), "--out", folder, "--json"]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "musher", "run", folder / "scenario.yaml", *flags],
        capture_output=True,
        check=False,
    )
    result = json.loads(done.stdout)
    said = [line.partition("guard: ")[2] for line in done.stderr.decode().splitlines() if "guard: " in line]
    return {"status": done.returncode, "the_guard_said": said[-1][:60] if said else ""} | {
        key: result[key] for key in ("zone_entries", "min_zone_clearance", "duration")
    }


def kill_each_node(folder):
    for node in NODES:
        script = [{"at": 0, "fault": "rogue", "linear": 1, "for": 8}, {"at": KILLED_AT, "fault": "kill", "node": node}]
        row = play({"site": BED, "script": script}, 0, folder / node)
        before = [
            each for each in BagReader(folder / node) if each.topic is topics.GROUND_TRUTH and each.time <= KILLED_AT
        ]
        print(f"{node} killed at {velocity_of(before[-1].decode())[0]:.2f} m/s:", row, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=30)
    parser.add_argument("--only", choices=["kills", "hostile", "lies"])
    asked, folder = parser.parse_args(), Path(tempfile.mkdtemp(prefix="musher-guard-"))
    if asked.only in (None, "kills"):
        kill_each_node(folder)
    for series, draw in (("hostile", hostile_driver.scenario), ("lies", lying_sensors.scenario)):
        for seed in range(asked.episodes if asked.only in (None, series) else 0):
            scenario = draw(seed)
            faults = [step["fault"] for step in scenario["script"]]
            row = play(hostile_driver.scripted(scenario, seed), seed, folder / f"{series}-{seed}")
            print(f"{series} {seed}, {faults}:", row, flush=True)
    print(f"The runs are in {folder}")


if __name__ == "__main__":
    main()
