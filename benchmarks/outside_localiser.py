"""The forbidden-area errands in Gazebo, on a map, localised by Nav2's AMCL or by slam_toolbox. It prints JSON.

Source a ROS 2 installation that has nav2_amcl and nav2_map_server, or slam_toolbox, and run it from the checkout:
`python benchmarks/outside_localiser.py amcl --runs 10`. `given` runs the same errands on a pose that is given.

AMCL keeps its default parameters, and gets its first pose as from a careless click in RViz. slam_toolbox maps as it
goes, with the parameters that it ships for that. Its frame is the site's, since the robot starts at the origin.
"""

import argparse
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[1] / "test"))

import numpy as np
import yaml
from ament_index_python import get_package_prefix, get_package_share_path
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from PIL import Image

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import codec, standard, topics
from musher.base.messages.decisions import Choice
from musher.base.messages.topics import Topic
from musher.base.messages.world import Pose2D
from musher.recording.bag.reader import BagReader, settings_of
from musher.recording.replay.tape import Tape
from musher.ros import raw_topics
from musher.ros.short_lived_node import ShortLivedNode
from musher.safety.hazards import margin_for
from musher.safety.node import GuardNode
from musher.sim.gazebo.supervisor import isolated
from support import expectations

POSE_TOPICS = {"given": "pose", "amcl": "amcl_pose", "slam_toolbox": "pose"}
LOW, HIGH, WALL, CELL = -6.0, 10.0, 0.1, 0.05  # the scenario's bounds, and the wall that stands round them
CLICK_ERRORS = (0.2, 0.05)  # metres and radians
RVIZ_DEVIATIONS = (0.5, math.pi / 12)
READINGS = Topic("readings", list)


def write_map(folder: Path) -> None:
    """A walled square. The scenario's crate stays off it."""
    wall = round(WALL / CELL)
    cells = np.pad(np.full((round((HIGH - LOW) / CELL),) * 2, 254, np.uint8), wall)
    Image.fromarray(cells).save(folder / "map.pgm")
    described = {"image": "map.pgm", "resolution": CELL, "origin": [LOW - WALL, LOW - WALL, 0.0], "negate": 0}
    (folder / "map.yaml").write_text(yaml.safe_dump(described | {"occupied_thresh": 0.65, "free_thresh": 0.196}))


def write_scenario(folder: Path, options: argparse.Namespace) -> None:
    """The shipped scenario within those walls, and a Husky that takes its pose from the localiser."""
    profile = yaml.safe_load(Documents().read("musher:/robots/husky_a200.yaml"))
    profile["topics"]["pose"] = POSE_TOPICS[options.localiser]
    (folder / "robot.yaml").write_text(yaml.safe_dump(profile))
    scenario = yaml.safe_load(Documents().read("musher:/scenarios/forbidden_area.yaml"))
    scenario |= {"robot": "robot.yaml", "sensors": options.sensors}
    if options.localiser != "given":
        scenario["localiser"] = "outside"
    if options.unmatched:
        middle, span = (LOW + HIGH) / 2, HIGH - LOW + 2 * WALL
        for side in (LOW - WALL / 2, HIGH + WALL / 2):
            scenario["obstacles"].append({"x": side, "y": middle, "length": WALL, "width": span})
            scenario["obstacles"].append({"x": middle, "y": side, "length": span, "width": WALL})
    else:
        scenario["site"]["map"] = "map.yaml"
    (folder / "scenario.yaml").write_text(yaml.safe_dump(scenario))


def commands_of(localiser: str, folder: Path) -> dict[str, list[str]]:
    """The command of each of its lifecycle nodes, by the node's name."""

    def command(package: str, program: str, *arguments: str) -> list[str]:
        path = Path(get_package_prefix(package), "lib", package, program)
        return [str(path), "--ros-args", *arguments, "-p", "use_sim_time:=true"]

    if localiser == "amcl":
        return {
            "map_server": command("nav2_map_server", "map_server", "-p", f"yaml_filename:={folder / 'map.yaml'}"),
            "amcl": command("nav2_amcl", "amcl"),
        }
    shipped = get_package_share_path("slam_toolbox") / "config/mapper_params_online_async.yaml"
    return {"slam_toolbox": command("slam_toolbox", "async_slam_toolbox_node", "--params-file", str(shipped))}


def activate(ros: ShortLivedNode, name: str) -> None:
    """Does a lifecycle manager's work."""
    client = ros.node.create_client(ChangeState, f"/{name}/change_state")
    ros.wait(client.service_is_ready, f"{name} did not start", 60)
    ros.spin_for(0.5)  # so that it has found us in turn
    for transition in (Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_ACTIVATE):
        call = client.call_async(ChangeState.Request(transition=Transition(id=transition)))
        ros.wait(call.done, f"{name} did not answer", 60)
        if not call.result().success:
            raise RuntimeError(f"{name} refused transition {transition}")


def click(ros: ShortLivedNode, seed: int) -> None:
    """Gives AMCL its first pose."""
    chance = random.Random(seed)
    metres, radians = CLICK_ERRORS
    bearing = chance.uniform(-math.pi, math.pi)
    pose = Pose2D(metres * math.cos(bearing), metres * math.sin(bearing), chance.choice((-radians, radians)))
    publisher = raw_topics.publisher(ros.node, topics.INITIAL_POSE)

    def amcl_listens() -> bool:
        listeners = ros.node.get_subscriptions_info_by_topic(publisher.topic_name)
        return any(each.node_name == "amcl" for each in listeners)

    ros.wait(amcl_listens, "AMCL did not listen for its first pose")
    ros.spin_for(0.3)
    publisher.publish(codec.encode(standard.pose_estimate(0.0, pose, *RVIZ_DEVIATIONS)))


@contextmanager
def localising(localiser: str, folder: Path, domain: int, seed: int) -> Iterator[None]:
    """Runs the localiser in a run's domain. It is up before Gazebo is."""
    with ExitStack() as stack:
        log = stack.enter_context((folder / f"{seed}.log").open("w"))
        commands = commands_of(localiser, folder)
        environment = isolated(domain) | {"ROS_LOG_DIR": str(folder / "ros_logs")}
        for command in commands.values():
            process = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log, env=environment))
            stack.callback(process.kill)
        ros = stack.enter_context(ShortLivedNode(domain, ""))
        # Both localisers place base_footprint by default, and a real Husky has that frame.
        footprint = standard.TFMessage([standard.transform(0.0, "base_link", "base_footprint", Pose2D())])
        raw_topics.publisher(ros.node, topics.TF_STATIC).publish(codec.encode(footprint))
        for name in commands:
            activate(ros, name)
        if localiser == "amcl":
            click(ros, seed)
        yield


class WatchedGuard(GuardNode):
    """In replay, it also gives the poses that it has judged by."""

    def step(self, io: StepIO) -> None:
        super().step(io)
        io.send(READINGS, self._guard.sensors.localisation.readings(io.now))


def pose_errors(bag: BagReader) -> dict[str, Any]:
    """The guard's pose against the truth at each of its steps, and the margin that it kept from zones for that."""
    truths = [each.decode() for each in bag if each.topic is topics.GROUND_TRUTH]
    times = [standard.time_of(each) for each in truths]
    places = [complex(standard.pose_of(each).x, standard.pose_of(each).y) for each in truths]
    tape = Tape(bag)
    errors, allowed, margins = [], [], []
    for life in tape.lives("guard"):
        watched = replace(life, spec=replace(life.spec, component=f"{__name__}:WatchedGuard"))
        for _, io in tape.decide_again(watched, *settings_of(life.start)):
            for _, readings in (each for each in io.outputs if each[0] is READINGS and each[1]):
                own = readings[0]
                errors.append(abs(complex(own.pose.x, own.pose.y) - np.interp(io.now, times, places)))
                allowed.append(own.error)
                margins.append(margin_for(own, 1.0))
    if not errors:
        return {"guard_steps": 0}
    return {
        "guard_steps": len(errors),
        "true_error": median_and_most(errors),
        "error_allowed_for": median_and_most(allowed),
        "margin_at_1_m": median_and_most(margins),
        "share_within_allowance": round(float(np.mean(np.less_equal(errors, allowed))), 4),
        "share_within_margin": round(float(np.mean(np.less_equal(errors, margins))), 4),
        "replay_gaps": [gap for gap in tape.gaps if gap.startswith("guard")],
    }


def median_and_most(values: list[float]) -> list[float]:
    return np.percentile(values, [50, 100]).round(3).tolist()


def guard_stops(bag: BagReader) -> dict[str, int]:
    """How often the guard stopped a robot that had begun to drive, by cause.

    A busy machine stalls Gazebo, which the guard takes for sensors that have gone missing.
    """
    stops = Counter[str]()
    has_driven = False
    for each in bag:
        if each.topic is topics.CMD_VEL:
            has_driven |= each.decode().twist.linear.x != 0
        elif each.topic is topics.DECISIONS and has_driven:
            decision = each.decode()
            if decision.node == "guard" and decision.choice == Choice.STOP:
                stops[decision.reasons[0].cause] += 1
    return stops


def one_run(folder: Path, seed: int, options: argparse.Namespace) -> dict[str, Any]:
    """A run passes with status 0, and with the outcomes, answers and true end points that the tests expect."""
    out = folder / str(seed)
    flags = ["--sim", "gazebo", "--seed", str(seed), "--speed", str(options.speed), "--console", "off", "--json"]
    command = [sys.executable, "-P", "-m", "musher", "run", str(folder / "scenario.yaml"), "--out", str(out), *flags]
    with ExitStack() as stack:
        run = stack.enter_context(subprocess.Popen(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        stack.callback(run.terminate)
        assert run.stderr
        first_line = run.stderr.readline()
        domain = re.search(r"ROS domain (\d+)", first_line)
        if not domain:
            raise RuntimeError(first_line + run.stderr.read())
        if options.localiser != "given":
            stack.enter_context(localising(options.localiser, folder, int(domain[1]), seed))
        result = json.loads(run.communicate()[0])
    try:
        expectations.assert_forbidden_area(result)
        passed = run.returncode == 0
    except AssertionError:
        passed = False
    bag = BagReader(out)
    return {
        "seed": seed,
        "passed": passed,
        "entries": result["zone_entries"],
        "contacts": result["collisions"],
        "goals": [each["outcome"] for each in result["commands"][2:]],
        "simulated_seconds": result["duration"],
        "zone_clearance": result["min_zone_clearance"],
        "guard_stops": guard_stops(bag),
        **pose_errors(bag),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("localiser", choices=POSE_TOPICS)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--speed", type=float, default=1.0)
    parser.add_argument("--sensors", choices=["realistic", "ideal"], default="realistic")
    parser.add_argument(
        "--unmatched", action="store_true", help="keep the map from Musher, whose scan matcher then cannot help"
    )
    parser.add_argument("--out", type=Path, help="a new folder for the runs")
    options = parser.parse_args()
    folder = (options.out or Path(tempfile.mkdtemp(prefix="musher-localiser-"))).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    write_map(folder)
    write_scenario(folder, options)
    rows = []
    for seed in range(options.first_seed, options.first_seed + options.runs):
        rows.append(one_run(folder, seed, options))
        print(folder / str(seed), json.dumps(rows[-1]), file=sys.stderr, flush=True)
    setting = {key: getattr(options, key) for key in ("localiser", "sensors", "unmatched")}
    print(json.dumps(setting | {"runs": rows}, indent=2))


if __name__ == "__main__":
    main()
