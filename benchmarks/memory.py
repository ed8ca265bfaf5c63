"""Each node's resident memory in a Gazebo run, and the whole graph's over an hour of embedded time.

Run it with the environment's Python, from the checkout: `./musher python benchmarks/memory.py`.
"""

import re
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import yaml

sys.path.append(str(Path(__file__).parents[1] / "test"))

from musher.base.files.documents import Documents
from musher.base.settings import Settings
from musher.bringup.file_checks import check_scenario
from musher.sim.embedded.run import EmbeddedRun
from support.cli import processes_of, start


def mebibytes(pid, field):
    """One field of a process's status."""
    found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def main():
    folder = Path(tempfile.mkdtemp(prefix="musher-memory-"))
    peaks = {}
    run = start("run", "forbidden_area", "--sim", "gazebo", "--out", folder)
    while run.poll() is None:
        for pid, line in processes_of(folder).items():
            node = re.search(r"musher.ros.node (\w+)", line)
            if node and Path(f"/proc/{pid}").exists():
                peaks[node[1]] = max(peaks.get(node[1], 0), round(mebibytes(pid, "VmHWM")))
        time.sleep(1)
    if not peaks:
        raise SystemExit(f"no node was seen to run:\n{run.communicate()[1]}")
    print("peak MiB:", peaks, flush=True)

    scenario = yaml.safe_load(Documents().read("musher:/scenarios/forbidden_area.yaml"))
    scenario |= {"script": scenario["script"] * 300, "timeout": 3600, "battery": {"range": 100_000}}
    (folder / "hour.yaml").write_text(yaml.safe_dump(scenario))
    settings, _ = check_scenario(Settings(scenario=str(folder / "hour.yaml")))
    hour = EmbeddedRun(replace(settings, sim="embedded"), [], record_steps=False)
    while not hour.over:
        hour.tick()
        if hour.time % 600 == 0:
            print(f"after {hour.time / 60:.0f} min: {mebibytes('self', 'VmRSS'):.1f} MiB", flush=True)


if __name__ == "__main__":
    main()
