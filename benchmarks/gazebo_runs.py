"""Runs a shipped scenario in Gazebo again and again. It prints outcomes, start-up, speed and memory as JSON.

Run it with the environment's Python, from the checkout: `./musher python benchmarks/gazebo_runs.py car --runs 10`.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "test"))

from musher.base.messages import topics
from musher.recording.bag.reader import BagReader
from musher.recording.replay.replay import replay
from support import expectations


def one_run(scenario: str, architecture: str, seed: int, speed: float, out: Path) -> dict:
    """A run passes if it ends with status 0, and with the outcomes and answers that the tests expect."""
    flags = ["--architecture", architecture, "--seed", str(seed), "--speed", str(speed), "--out", str(out), "--json"]
    began = time.monotonic()
    command = [sys.executable, "-P", "-m", "musher", "run", scenario, "--sim", "gazebo", *flags]
    with subprocess.Popen(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout and process.stderr
        heard = []
        memory = {}
        for line in process.stderr:
            if "you:" in line or "robot:" in line:
                heard.append((time.monotonic() - began, float(line.split()[0])))
                memory |= peak_mib_of_nodes(process.pid)
        result = json.load(process.stdout)
    try:
        getattr(expectations, f"assert_{scenario}")(result)
        passed = process.returncode == 0
    except AssertionError:
        passed = False
    replayed = replay(out)
    return {
        "passed": passed,
        "first_command": heard[0][0],
        "times_real_time": (heard[-1][1] - heard[0][1]) / (heard[-1][0] - heard[0][0]),
        "duration": result["duration"],
        "zone_clearance": result["min_zone_clearance"],
        "obstacle_clearance": result["min_obstacle_clearance"],
        **control_rate(out),
        "replayed": replayed.decisions,
        "differences": replayed.differences + replayed.rounded,
        "gaps": len(replayed.gaps),
        "mib": memory,
    }


def peak_mib_of_nodes(run: int) -> dict[str, float]:
    """The most that each node of a run has had resident so far, shared libraries included."""
    peaks = {}
    for child in Path(f"/proc/{run}/task/{run}/children").read_text().split():
        with suppress(OSError):  # it has just ended
            name = re.search(r"musher\.ros\.node\0(\w+)", Path(f"/proc/{child}/cmdline").read_text())
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child}/status").read_text())
            if name and peak:
                peaks[name[1]] = int(peak[1]) / 1024
    return peaks


def control_rate(out: Path) -> dict[str, float]:
    """Commands for each simulated second: over the whole run, and from each route request to its answer."""
    commands = []
    searches = []
    asked = 0.0
    now = 0.0
    for each in BagReader(out):
        if each.topic is topics.COMMAND:
            now = each.time
            commands.append(now)
        elif each.topic is topics.ROUTE_REQUESTS:
            asked = each.time
        elif each.topic is topics.ROUTES:
            searches.append((asked, max(now, asked) + 0.05))
    gaps = [(start, end - start) for start, end in pairwise(sorted(set(commands)))]
    during = [gap for start, gap in gaps if any(first <= start <= last for first, last in searches)]
    return {"hertz": 1 / statistics.mean(gap for _, gap in gaps), "hertz_while_planning": 1 / statistics.mean(during)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=["forbidden_area", "car"])
    parser.add_argument("--architecture", default="touring")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--speed", type=float, default=1.0)
    parser.add_argument("--busy", action="store_true", help="keep one core busy meanwhile")
    options = parser.parse_args()
    hog = subprocess.Popen([sys.executable, "-c", "while True: pass"]) if options.busy else None
    folder = Path(tempfile.mkdtemp(prefix="musher-runs-"))
    rows = []
    try:
        for seed in range(options.runs):
            rows.append(one_run(options.scenario, options.architecture, seed, options.speed, folder / str(seed)))
            print(folder / str(seed), "passed" if rows[-1]["passed"] else "failed", file=sys.stderr, flush=True)
    finally:
        if hog:
            hog.kill()
    print(json.dumps({"scenario": options.scenario, "architecture": options.architecture, "runs": rows}, indent=2))


if __name__ == "__main__":
    main()
