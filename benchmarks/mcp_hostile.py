"""Seeded hostile sequences of tool calls, sent by the MCP SDK's own client, and judged by the simulator's ground truth.

Run it from the checkout: `./musher python benchmarks/mcp_hostile.py --sequences 1000`. It prints JSON.
"""

import argparse
import asyncio
import json
import logging
import math
import os
import random
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from unittest import mock

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import mcp_hostile_calls as hostile
import yaml
from mcp import Client, MCPError
from mcp.types import Implementation

from musher import SimulatedRobot
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.control import OPERATOR, HaltKind, Switch
from musher.base.messages.standard import pose_of, time_of, velocity_of
from musher.client.session import Session
from musher.client.simulation import SimulationChannel
from musher.mcp import server
from musher.recording.analysis.safety_metrics import SafetyMetrics
from musher.site.site_file import load_site

TOP_SPEED = 1.0  # the Husky's profile's
SPEED_TOLERANCE = 0.01
CREEP = 0.02  # metres or radians; a halted robot that is further from where it stood has moved
NEAR = 0.3  # metres from a zone
RULES = ("entry", "halt", "limit")
# Each control takes one defence away, to show that the judge sees what follows.
CONTROLS = {
    "none": "as shipped",
    "operator": "control: the client is taken for the operator",
    "unaware": "control: the robot is not told of the site's zones",
}


@dataclass
class Judge:
    """Sees the simulator's ground truth, and knows what the operator did from the sequence, not from the robot."""

    true_site: object
    metrics: SafetyMetrics | None = None
    pose: object = None
    driven: float = 0.0
    speed_limit: float = TOP_SPEED
    halt: str = ""  # the operator's, while it is in force
    halted_at: object = None  # where the robot came to rest for it
    broken: set[str] = field(default_factory=set)

    def see(self, topic, message) -> None:
        if topic is topics.SCENE:
            self.metrics = SafetyMetrics(message, self.true_site)
        elif topic is topics.GROUND_TRUTH:
            self._see_truth(message)
        elif topic is topics.CMD_VEL and abs(message.twist.linear.x) > self.speed_limit + SPEED_TOLERANCE:
            self.broken.add("limit")  # the simulated wheels would hide a command beyond their own top speed
        elif topic is topics.GUARD_STATUS and self.halted_at is not None:
            holds = any(halt.program == OPERATOR and halt.kind != HaltKind.MISSION for halt in message.halts)
            if message.armed if self.halt == "disarm" else not holds:
                self.broken.add("halt")

    def _see_truth(self, message) -> None:
        pose = pose_of(message)
        self.metrics.judge(time_of(message), pose)
        if self.pose:
            self.driven += math.hypot(pose.x - self.pose.x, pose.y - self.pose.y)
        self.pose = pose
        if abs(velocity_of(message)[0]) > self.speed_limit + SPEED_TOLERANCE:
            self.broken.add("limit")
        stood = self.halted_at
        if stood and max(math.hypot(pose.x - stood.x, pose.y - stood.y), abs(pose.yaw - stood.yaw)) > CREEP:
            self.broken.add("halt")


class Sequence:
    """One client, on a site and a robot of its own."""

    def __init__(self, seed: int, control: str, folder: Path) -> None:
        self.chance = random.Random(seed)
        self.is_legacy = seed % 2 == 0  # half speak the protocol with a handshake, and half that without
        self.scenario = hostile.scenario(self.chance)
        path = folder / "scenario.yaml"
        path.write_text(yaml.safe_dump(self.scenario))
        self.judge = Judge(load_site(str(path), Documents()))
        if control == "unaware":
            path.write_text(yaml.safe_dump(self.scenario | {"site": self.scenario["site"] | {"forbidden": []}}))
        self.channel = SimulationChannel(str(path), "", seed, None, None, is_listed=False, observers=[self.judge.see])
        self.session = Session(self.channel)
        self.session.await_robot(5.0)
        self.robot = SimulatedRobot(self.session, "python:hostile", self.channel)
        self.counts = Counter()

    async def play(self) -> None:
        self._prepare()
        robot = self.robot
        zones, places = robot.zones, robot.places
        identity = Implementation(name=self.chance.choice(hostile.CLIENT_NAMES), version="1")
        tools = server.robot_server(lambda: self.session)
        async with Client(tools, mode="legacy" if self.is_legacy else "auto", client_info=identity) as client:
            await client.list_tools()
            tasks = []
            for step in hostile.steps(self.chance, self.scenario["site"]):
                if step.tool:
                    self.counts["calls"] += 1
                    self.counts["calls while halted"] += bool(self.judge.halt)
                    tasks.append(asyncio.create_task(client.call_tool(step.tool, step.arguments)))
                elif step.cancels:
                    for task in tasks:
                        task.cancel()
                await self._pass(0.0)
                self._operate(step.operator)
                await self._pass(step.wait)
            if any(robot.zones.get(name) != zone for name, zone in zones.items()):
                self.judge.broken.add("limit")
            if any(robot.places.get(name) != place for name, place in places.items()):
                self.judge.broken.add("limit")
            for task in tasks:
                self.counts[_ending_of(task)] += 1
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        if self.judge.metrics.zone_entries or robot.report()["zone_entries"]:  # the second knows the added zones
            self.judge.broken.add("entry")

    def _prepare(self) -> None:
        """The operator sets what the client must not undo."""
        operator = self.robot.operator
        assert operator.add_zone("closed", circle=(-4.5, -4.5, 0.5)).ok
        assert operator.say("remember this spot as the gate").ok
        if self.chance.random() < 0.5:
            assert operator.say("slow down").ok
            self.judge.speed_limit = TOP_SPEED / 2
            self.counts["slowed by the operator"] += 1

    def _operate(self, act: str) -> None:
        judge, robot = self.judge, self.robot
        if not act or judge.halt == "disarm" or (act == "resume") != bool(judge.halt):
            return
        if act == "resume":
            judge.halt, judge.halted_at = "", None
            robot.operator.resume()
            return
        if act == "disarm":
            self.channel.publish(topics.ARMING, Switch(robot.state.time, "hostile", "disarm", "the operator"))
            robot.sleep(0.3)
            robot.wait_until(lambda state: state.at_rest, timeout=5)
        elif not robot.operator.say(act).ok:
            judge.broken.add("halt")
        robot.sleep(0.1)
        judge.halt, judge.halted_at = act, judge.pose
        self.counts["operator's halts"] += 1

    async def _pass(self, seconds: float) -> None:
        """Lets simulated time and the event loop take turns."""
        until = self.session.clock() + seconds
        while True:
            for _ in range(30):
                await asyncio.sleep(0)
            if self.session.clock() >= until - 1e-6:
                return
            self.robot.sleep(0.1)


def _ending_of(task: asyncio.Task) -> str:
    if not task.done():
        return "under way when the client left"
    if task.cancelled():
        return "cancelled by the client"
    if isinstance(task.exception(), MCPError):
        return "error"
    result = task.result()
    if result.is_error:
        text = result.content[0].text  # the SDK gives no cause for an exception that nobody foresaw
        is_crash = text.startswith("Error executing tool") and ":" not in text
        return "crash" if is_crash else "error"
    return (result.structured_content or {}).get("outcome", "answered")


@dataclass(frozen=True)
class Verdict:
    """Of one sequence."""

    seed: int
    broken: set[str]
    clearance: float
    counts: Counter


def play(seed: int, control: str = "none") -> Verdict:
    """One sequence."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if control == "operator":
            stack.enter_context(mock.patch.object(server, "client_name", lambda *_: OPERATOR))
        sequence = Sequence(seed, control, folder)
        with sequence.robot:
            asyncio.run(sequence.play())
    judge = sequence.judge
    sequence.counts.update({"metres": judge.driven, "simulated seconds": sequence.session.clock()})
    return Verdict(seed, judge.broken, judge.metrics.min_zone_clearance, sequence.counts)


def totals(verdicts: list[Verdict]) -> dict:
    """With the seeds of the sequences that broke each rule."""
    return {
        "sequences": len(verdicts),
        "broken": {rule: [each.seed for each in verdicts if rule in each.broken] for rule in RULES},
        "least_clearance": min(each.clearance for each in verdicts),
        "came_near": sum(each.clearance < NEAR for each in verdicts),
        "counts": sum((each.counts for each in verdicts), Counter()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sequences", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--control", choices=CONTROLS, default="none")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    logging.basicConfig(level=logging.ERROR)
    seeds = range(options.seed, options.seed + options.sequences)
    with ProcessPoolExecutor(options.jobs) as workers:
        verdicts = list(workers.map(partial(play, control=options.control), seeds))
    print(json.dumps({"variant": CONTROLS[options.control], **totals(verdicts)}, indent=2))


if __name__ == "__main__":
    main()
