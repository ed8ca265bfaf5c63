"""`musher analyze` on a recorded bag and on that bag repeated, beside a bare pass with `rosbags`. It prints JSON.

Run it with the environment's Python, from the checkout: `./musher python benchmarks/analysis_speed.py`.
"""

import argparse
import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.recording.bag.reader import BagReader
from musher.recording.bag.writer import BagWriter

BARE = """
import pathlib, sys
from rosbags.highlevel import AnyReader
with AnyReader([pathlib.Path(sys.argv[1])]) as reader:
    for _ in reader.messages():
        pass
"""
# A child's peak memory starts at its parent's, so the parent must be a process that has imported nothing.
TIMER = """
import json, resource, subprocess, sys
status = subprocess.call([sys.executable, "-P", *sys.argv[1:]], stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps({"status": status, "seconds": usage.ru_utime + usage.ru_stime, "peak": usage.ru_maxrss / 1024}))
"""


def measured(*arguments):
    """The CPU seconds and peak MiB of a Python process. One that crashed has measured nothing."""
    done = subprocess.run(
        [sys.executable, "-c", TIMER, *map(str, arguments)], capture_output=True, text=True, check=True
    )
    usage = json.loads(done.stdout)
    # The script outlasts the run, which is a time-out and gives status 1.
    if usage["status"] not in (0, 1) or "Traceback" in done.stderr:
        raise SystemExit(done.stderr)
    return usage


def record(folder, minutes):
    """The bag of a robot that runs the errands of `forbidden_area` over and over."""
    scenario = yaml.safe_load(Documents().read("musher:/scenarios/forbidden_area.yaml"))
    scenario |= {"script": scenario["script"] * 3 * minutes, "timeout": 60 * minutes}
    (folder / "long.yaml").write_text(yaml.safe_dump(scenario))
    measured("-m", "musher", "run", folder / "long.yaml", "--sim", "embedded", "--out", folder)
    if not json.loads((folder / "result.json").read_text())["timed_out"]:
        raise SystemExit("the script ended early, so the bag is shorter than it would be reported")
    return folder / "bag"


def repeated(bag, minutes, folder, times):
    """The same messages again and again, with their stamps moved on."""
    reader = BagReader(bag)
    writer = BagWriter(folder, [source.topic for source in reader.sources.values()])
    for shift in range(0, 60 * minutes * times, 60 * minutes):
        for count, each in enumerate(reader):
            data = bytearray(each.data)
            first = next(iter(each.topic.type.__annotations__), "")
            if first in ("header", "time"):
                kind = "<i" if first == "header" else "<d"
                struct.pack_into(kind, data, 4, struct.unpack_from(kind, data, 4)[0] + shift)
            if not shift or each.topic not in (topics.STARTS, topics.SCENE):
                writer.write(each.topic, each.time + shift, bytes(data))
            if not count % 250:
                writer.flush()
    writer.close()


def analysed(bag, minutes):
    """The figures of one bag."""
    usage = measured("-m", "musher", "analyze", bag, "--json")
    return {
        "minutes": minutes,
        "mebibytes": sum(path.stat().st_size for path in bag.iterdir()) / 2**20,
        "seconds": usage["seconds"],
        "peak_mebibytes": usage["peak"],
        "bare_seconds": measured("-c", BARE, bag)["seconds"],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=10, help="of the recorded bag")
    parser.add_argument("--repeats", type=int, default=10, help="of it, in the longer bag")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="musher-analysis-") as name:
        folder = Path(name)
        bag = record(folder, options.minutes)
        repeated(bag, options.minutes, folder / "longer", options.repeats)
        rows = [
            analysed(bag, options.minutes),
            analysed(folder / "longer", options.minutes * options.repeats),
        ]
    print(json.dumps(rows, indent=2))


if __name__ == "__main__":
    main()
