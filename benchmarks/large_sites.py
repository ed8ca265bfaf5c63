"""Memory, route searches and stopping on large sites, in the embedded simulator. It prints JSON.

    ./musher python benchmarks/large_sites.py FOLDER

The folder holds nav2_bringup's warehouse. The larger maps are halls of racks, drawn here at 5 cm. With --checkout, the
same runs are made with another commit's code.
"""

import argparse
import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

CELL = 0.05
TIME_LIMIT = 240.0  # seconds of one command
SIMULATED = 40  # seconds of each run
SEARCH = """
import json, statistics, sys, time
from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.control import Motion, MotionKind, RouteRequest
from musher.base.messages.world import Obstacles, Pose2D
from musher.base.settings import Settings
from musher.navigation.planning.search_node import SearchNode
from musher.site.site_file import load_site

site = load_site(sys.argv[1], Documents())
node = SearchNode(Settings(), Documents())
began = time.process_time()
node.step(StepIO(0.0, 0.0, [(topics.SITE, site)]))
prepared = time.process_time() - began
seconds, metres = [], []
for start, goal in json.loads(sys.argv[2]):
    motion = Motion(kind=MotionKind.DRIVE, target=Pose2D(*goal))
    request = RouteRequest(0.0, 1, motion, Pose2D(*start), 0.0, site, Obstacles())
    io = StepIO(0.0, 0.0, [(topics.ROUTE_REQUESTS, request)])
    began = time.process_time()
    node.step(io)
    seconds.append(time.process_time() - began)
    metres.append(sum(abs(leg.length) for leg in io.outputs[0][1].legs))
print(json.dumps({"prepared": prepared, "seconds": seconds, "metres": metres}))
"""


def draw_hall(folder: Path, metres: int) -> dict:
    """Racks of 1.2 m by 22 m, with aisles of 3.8 m between them, and a wall all round."""
    along = np.arange(round(metres / CELL)) * CELL
    is_inner = (along > 4) & (along < metres - 4)
    cells = np.full((len(along), len(along)), 254, np.uint8)
    cells[np.ix_(is_inner & (along % 25 > 3), is_inner & (along % 5 > 3.8))] = 0
    cells[:4] = cells[-4:] = cells[:, :4] = cells[:, -4:] = 0
    Image.fromarray(cells[::-1]).save(folder / f"hall_{metres}.pgm")
    described = {"image": f"hall_{metres}.pgm", "resolution": CELL, "origin": [0, 0, 0]}
    (folder / f"hall_{metres}.yaml").write_text(json.dumps(described))
    return {"map": str(folder / f"hall_{metres}.yaml")}


def many_zones() -> dict:
    """100 by 100 discs, 5 m apart."""
    zones = [
        {"name": f"zone {column} {row}", "circle": {"x": 4.5 + 5 * column, "y": 4.5 + 5 * row, "radius": 0.5}}
        for column in range(100)
        for row in range(100)
    ]
    return {"bounds": [[0, 0], [505, 505]], "forbidden": zones}


def trips_across(left: float, bottom: float, right: float, top: float) -> list:
    """Each diagonal, both ways."""
    corners = [(left, bottom), (right, top), (left, top), (right, bottom)]
    return [(corners[index], corners[index ^ 1]) for index in range(4)]


def start_run(path: Path, environment: dict) -> subprocess.Popen:
    flags = ["--sim", "embedded", "--json", "--out", tempfile.mkdtemp(dir=path.parent)]
    command = [sys.executable, "-P", "-m", "musher", "run", path, *flags]
    return subprocess.Popen(command, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def measure_run(path: Path, environment: dict) -> dict:
    """From start to report, with a bag."""
    process = start_run(path, environment)
    output, complaint = process.stdout.read(), process.stderr.read()
    usage = os.wait4(process.pid, 0)[2]
    if not output:
        return {"refused": complaint.strip().rpartition(": ")[2]}
    result = json.loads(output)
    driven = result["commands"][0]["pose"]
    return {
        "cpu": usage.ru_utime + usage.ru_stime,
        "mib": usage.ru_maxrss / 1024,
        "simulated": result["duration"],
        "ended_at": driven,
    }


def seconds_to_stop(path: Path, environment: dict, waited: float) -> float:
    """From a SIGTERM, so long after the run has said that it is running, to the end of the process."""
    with start_run(path, environment) as process:
        process.stderr.readline()
        time.sleep(waited)
        process.send_signal(signal.SIGTERM)
        began = time.monotonic()
        process.communicate()
        return time.monotonic() - began


def measure_searches(path: Path, trips: list, environment: dict) -> dict | None:
    command = [sys.executable, "-P", "-c", SEARCH, path, json.dumps(trips)]
    try:
        return json.loads(subprocess.check_output(command, env=environment, timeout=TIME_LIMIT))
    except subprocess.TimeoutExpired:
        return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", type=Path)
    parser.add_argument("--only", nargs="+", help="some of warehouse, hall_250, hall_500 and zones")
    parser.add_argument("--checkout", type=Path)
    options = parser.parse_args()
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    if options.checkout:
        environment["PYTHONPATH"] = str(options.checkout / "src")
    results = {}
    with tempfile.TemporaryDirectory(prefix="musher-large-") as name:
        folder = Path(name)
        sites = {
            "warehouse": lambda: (
                {"map": str(options.maps.resolve() / "warehouse.yaml")},
                trips_across(-12, -22, 12, 22),
            ),
            "hall_250": lambda: (draw_hall(folder, 250), trips_across(2, 2, 248, 248)),
            "hall_500": lambda: (draw_hall(folder, 500), trips_across(2, 2, 498, 498)),
            "zones": lambda: (many_zones(), trips_across(2, 2, 502, 502)),
        }
        for key in options.only or sites:
            site, trips = sites[key]()
            (x, y), goal = trips[0]
            path = folder / f"{key}_scenario.yaml"
            script = [{"say": f"Go to {goal[0]}, {goal[1]}"}]
            path.write_text(
                json.dumps({"site": site, "start": {"x": x, "y": y}, "script": script, "timeout": SIMULATED})
            )
            results[key] = row = measure_run(path, environment) | {"straight": math.dist(*trips[0])}
            if "refused" not in row:
                row["searches"] = measure_searches(path, trips, environment)
                row["stop"] = max(seconds_to_stop(path, environment, waited) for waited in (0.2, 1.5))
            print(key, row, file=sys.stderr, flush=True)
    print(json.dumps(results))


if __name__ == "__main__":
    main()
