"""`musher analyze` on a ten-minute bag and on one ten times as long, beside bare passes with `rosbags`.

Run it with the environment's Python, from the checkout: `./musher python benchmarks/analysis_speed.py`.
"""

import os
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

MINUTES = 10
BARE = """
import pathlib, sys
from rosbags.highlevel import AnyReader
with AnyReader([pathlib.Path(sys.argv[1])]) as reader:
    for connection, _, data in reader.messages():
        if sys.argv[2] == "decoded":
            reader.deserialize(data, connection.msgtype)
"""


def measured(*arguments):
    process = subprocess.Popen(
        [sys.executable, "-P", *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1)  # the script outlasts the run, which is a time-out
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def repeated(bag, folder, times):
    """The same messages again and again, with their stamps moved on."""
    reader = BagReader(bag)
    writer = BagWriter(folder, [source.topic for source in reader.sources.values()])
    for shift in range(0, 60 * MINUTES * times, 60 * MINUTES):
        for count, each in enumerate(reader):
            data, first = bytearray(each.data), next(iter(each.topic.type.__annotations__), "")
            if first in ("header", "time"):
                kind = "<i" if first == "header" else "<d"
                struct.pack_into(kind, data, 4, struct.unpack_from(kind, data, 4)[0] + shift)
            if not shift or each.topic not in (topics.STARTS, topics.SCENE):
                writer.write(each.topic, each.time + shift, bytes(data))
            if not count % 250:
                writer.flush()
    writer.close()


def main():
    with tempfile.TemporaryDirectory(prefix="musher-analysis-") as name:
        folder, scenario = Path(name), yaml.safe_load(Documents().read("musher:/scenarios/forbidden_area.yaml"))
        (folder / "long.yaml").write_text(
            yaml.safe_dump(scenario | {"script": scenario["script"] * 30, "timeout": 60 * MINUTES})
        )
        measured("-m", "musher", "run", folder / "long.yaml", "--sim", "embedded", "--out", folder)
        repeated(folder / "bag", folder / "longer", 10)
        for bag, minutes in ((folder / "bag", MINUTES), (folder / "longer", 10 * MINUTES)):
            seconds, memory = measured("-m", "musher", "analyze", bag, "--json")
            size = sum(path.stat().st_size for path in bag.iterdir()) / 2**20
            print(
                f"{minutes} min, {size:.0f} MiB: analyze {seconds:.1f} s of processor "
                f"time, {60 * minutes / seconds:.0f} times real time, {memory:.0f} MiB"
            )
            for manner in ("raw", "decoded") if minutes == MINUTES else ("raw",):
                print(f"  rosbags, {manner}: {measured('-c', BARE, bag, manner)[0]:.1f} s", flush=True)


if __name__ == "__main__":
    main()
