"""Two robots' stacks, each with its base in a network namespace of its own, joined by one cable that is pulled."""

import os
import re
import shutil
import signal
import subprocess

import pytest

from musher.base.messages import topics
from musher.recording.bag.reader import BagReader
from support.cli import finish, json_of, musher, needs_gazebo, read_until, start
from support.runs import write

pytestmark = [pytest.mark.gazebo, needs_gazebo]
NAMES = ("alpha", "bravo")
SCENARIO = {
    "site": {
        "bounds": [[-5, -3], [5, 3]],
        "forbidden": [
            {"name": "north", "polygon": [[-0.5, 0.8], [0.5, 0.8], [0.5, 3], [-0.5, 3]]},
            {"name": "south", "polygon": [[-0.5, -3], [0.5, -3], [0.5, -0.8], [-0.5, -0.8]]},
        ],
    },
    "robots": [{"name": "alpha", "start": {"x": -3}}, {"name": "bravo", "start": {"x": 3, "yaw": 3.14}}],
}
AGENT = """
{ include("navigator.asl") }
@swap[say("swap")]
+!swap : partner(Other) & at(X, Y) <- .send(Other, achieve, goto(X, Y)); !goto(-X, Y).
@wave[say("wave")]
+!wave <- .broadcast(tell, waved).
+waved[source(Other)] <- .print(Other, " waved").
@look[say("await company")]
+!company <- .wait(partner(_), 60000).
@lose[say("await solitude")]
+!solitude <- .wait(not partner(_), 60000).
@expect[say("await greetings")]
+!greetings <- .wait(waved, 60000).
"""


def ip(*arguments):
    return subprocess.run(["ip", *arguments], capture_output=True, text=True, check=True)


class Host:
    """Nothing but the cable leads out of its namespace."""

    def __init__(self, name, folder):
        self.name, self.folder, self.netns, self.started = name, folder, f"musher-{os.getpid()}-{name}", []
        self.options = {
            "cwd": folder,
            "under": ("ip", "netns", "exec", self.netns),
            "ROS_DOMAIN_ID": "7",
            "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
        }

    def start(self, *arguments):
        self.started.append(start(*arguments, "--namespace", self.name, **self.options))
        return self.started[-1]

    def __call__(self, *arguments):
        return musher(*arguments, "--namespace", self.name, **self.options).stdout

    def cable(self, state):
        ip("-n", self.netns, "link", "set", "cable", state)

    def decisions(self):
        return [
            each.decode() for each in BagReader(self.folder / self.name).only(lambda topic: topic is topics.DECISIONS)
        ]


@pytest.fixture
def hosts(tmp_path):
    if os.geteuid() or not shutil.which("ip"):
        pytest.skip("network namespaces need root and iproute2")
    alpha, bravo = made = [Host(name, tmp_path) for name in NAMES]
    try:
        ip("netns", "add", alpha.netns)
    except subprocess.CalledProcessError as error:
        pytest.skip(f"this machine makes no network namespaces: {error.stderr}")
    try:
        ip("netns", "add", bravo.netns)
        ip("link", "add", "cable", "netns", alpha.netns, "type", "veth", "peer", "cable", "netns", bravo.netns)
        for number, host in enumerate(made, start=1):
            ip("-n", host.netns, "link", "set", "lo", "up")
            ip("-n", host.netns, "address", "add", f"192.0.2.{number}/24", "dev", "cable")
            host.cable("up")
        yield made
    finally:
        for host in made:
            for process in reversed(host.started):
                process.terminate()
                process.wait()
            subprocess.run(["ip", "netns", "delete", host.netns], check=False)


@pytest.mark.long
def test_they_negotiate_carry_on_apart_and_catch_up(hosts, tmp_path):
    alpha, bravo = hosts
    scenario = write(tmp_path, SCENARIO)
    (tmp_path / "agent.asl").write_text(AGENT)
    for host in hosts:
        host.start("base", scenario, "--domain", 7, "--out", "ground").stdout.readline()
        flags = "--site", scenario, "--agent", "agent.asl", "--fleet", ",".join(NAMES), "--out", host.name
        read_until(host.start("robot", *flags).stderr, "guard: not armed")
    assert [host("arm") for host in hosts] == ["I am armed.\n"] * 2
    assert alpha("say", "await company").startswith("[achieved]")
    swapped = re.match(r"\[achieved] I am at \(([\d.]+),", alpha("say", "swap"))
    assert float(swapped[1]) == pytest.approx(3, abs=0.1)

    bravo.cable("down")
    assert alpha("say", "await solitude").startswith("[achieved]")
    assert alpha("say", "wave").startswith("[achieved]")
    assert bravo("say", "go to -3, 1.5").startswith("[achieved]")
    bravo.cable("up")
    assert bravo("say", "await greetings").startswith("[achieved]")
    going = bravo.start("say", "go to 3, 0")
    assert alpha("say", "go to -3, 0").startswith("[achieved]")
    assert finish(going).stdout.startswith("[achieved]")

    for host in hosts:
        host.started[1].send_signal(signal.SIGINT)
        assert finish(host.started[1]).returncode == 0
        result = json_of(musher("analyze", tmp_path / host.name, "--json"))
        assert (result["zone_entries"], result["collisions"]) == (0, 0)
    story = sorted(alpha.decisions() + bravo.decisions(), key=lambda each: each.time)
    (sent,) = (each.time for each in story if each.reason == "tell to bravo")
    (came,) = (each.time for each in story if each.reason == "alpha waved")
    (alone,) = (each.time for each in story if each.reason == "I am at (-3, 1.5).")
    assert sent < alone < came, "the letter waited for the cable"
    plans = [each.time for each in story if (each.node, each.choice) == ("fleet", "command")]
    assert min(plans) < sent and max(plans) > came, "there was a joint plan before the cut, and one after it"
