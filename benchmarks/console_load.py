"""The control loop in Gazebo with no page open, and with ten: five that keep up, and five that have stalled.

Run it with the environment's Python, from the checkout: `./musher python benchmarks/console_load.py`.
"""

import asyncio
import contextlib
import sys
import tempfile
from pathlib import Path

import aiohttp
import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "test"))

from musher.base.messages import topics
from musher.recording.bag.reader import BagReader
from support.cli import analysed, is_listening, read_until, start, wait_for
from support.runs import write

SCENARIO = {"site": {}, "obstacles": [{"x": 10, "y": 0, "length": 1, "width": 1}], "script": [{"say": "go to 20, 0"}]}


async def page(url, run, stalls):
    """One open page, until the run ends. Returns how many frames it read."""
    frames = 0
    with contextlib.suppress(aiohttp.ClientError, ConnectionError):
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{url}socket") as line:
            while run.poll() is None and not line.closed:
                await line.send_json({"frame": None})  # a stalled one keeps asking, and reads nothing
                if not stalls and (await line.receive()).type is aiohttp.WSMsgType.TEXT:
                    frames += 1
                await asyncio.sleep(0.1)
    return frames


async def watch(url, run, pages):
    return await asyncio.gather(*(page(url, run, number % 2) for number in range(pages)))


def main():
    for pages in (0, 10):
        folder = Path(tempfile.mkdtemp(prefix="musher-console-"))
        run = start("run", write(folder, SCENARIO), "--sim", "gazebo", "--out", folder)
        url = read_until(run.stderr, "The console is at").split()[-1]
        wait_for(lambda url=url: is_listening(url), "the console")
        frames = asyncio.run(watch(url, run, pages))
        run.communicate()
        result = analysed(folder)
        gaps = np.diff(sorted({each.time for each in BagReader(folder).only(lambda topic: topic is topics.COMMAND)}))
        step = result["latency"]["guard step"]
        print(
            f"{pages} pages: {result['commands'][0]['outcome']} in {result['duration']} "
            f"s, {1 / gaps.mean():.1f} commands a second"
        )
        print(
            f"  the guard's step: p50 {1000 * step['p50']:.1f} ms, p99 {1000 * step['p99']:.1f} ms; frames: {frames}",
            flush=True,
        )


if __name__ == "__main__":
    main()
