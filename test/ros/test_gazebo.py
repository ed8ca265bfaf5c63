"""Real Gazebo and real ROS 2 nodes."""

import json
import math
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from rosbags.highlevel import AnyReader

from musher.base.messages import topics
from musher.base.messages.standard import pose_of, velocity_of
from musher.recording.bag.reader import BagReader
from musher.sim.gazebo.supervisor import isolated
from support.cli import ENVIRONMENT, finish, json_of, musher, needs_gazebo, processes_of, read_until, start, wait_for
from support.expectations import assert_car, assert_forbidden_area, assert_learn, assert_search, assert_two_huskies
from support.maps import room
from support.runs import husky_with, write
from support.speech import needs_voice, sound_file

pytestmark = [pytest.mark.gazebo, needs_gazebo]
DRIVE = "site: {}\nscript: [{say: 'go to 40, 0'}]\n"


def assert_tidy(out):
    wait_for(lambda: not processes_of(out), "the run's processes to end")
    with AnyReader([out / "bag"]) as reader:
        assert sum(1 for _ in reader.messages()) == reader.message_count


def node(out, name):
    return wait_for(lambda: [pid for pid, line in processes_of(out).items() if f" {name} " in line], name)[0]


@pytest.fixture
def running(tmp_path):
    started = []

    def run(scenario, *flags):
        started.append(
            start("run", write(tmp_path, scenario), "--sim", "gazebo", "--out", tmp_path / "o u t", "--json", *flags)
        )
        return started[-1], tmp_path / "o u t"

    yield run
    for process in started:
        process.kill()
        process.communicate()


def test_the_main_job_and_its_replay(tmp_path):
    result = json_of(musher("run", "forbidden_area", "--sim", "gazebo", "--out", tmp_path, "--json"))
    assert result["sim"] == "gazebo"
    assert_forbidden_area(result)
    assert_tidy(tmp_path)
    replayed = json_of(musher("replay", result["bag"], "--json"))
    assert (replayed["differences"], replayed["gaps"]) == (0, [])
    assert replayed["decisions"] > 3000


@pytest.mark.parametrize("architecture", ["touring", "interrap"])
@pytest.mark.long
def test_the_car_scenario_and_its_replay(tmp_path, architecture):
    assert_car(
        json_of(musher("run", "car", "--sim", "gazebo", "--architecture", architecture, "--out", tmp_path, "--json"))
    )
    replayed = json_of(musher("replay", tmp_path, "--json"))
    assert (replayed["differences"], replayed["gaps"]) == (0, [])


@pytest.mark.long
def test_two_huskies_and_their_replay(tmp_path):
    result = json_of(musher("run", "two_huskies", "--sim", "gazebo", "--out", tmp_path, "--json"))
    assert_two_huskies(result)
    scan = next(iter(BagReader(tmp_path / "alpha").only(lambda topic: topic is topics.SCAN))).decode()
    assert scan.ranges.min() == pytest.approx(10 - 0.99 / 2, abs=0.05), (
        "each lidar sees the other Husky, and not its own"
    )
    replayed = json_of(musher("replay", tmp_path / "bravo", "--json"))
    assert (replayed["differences"], replayed["gaps"]) == (0, [])


@pytest.mark.long
def test_clouds_a_rear_lidar_and_a_maps_walls_show_in_gazebo(running, tmp_path):
    camera = {"pitch": 0.3, "optical": True, "vertical_field_of_view": 1.0, "rings": 40}
    more_lidars = [
        {"topic": "rear", "x": -0.4, "yaw": math.pi},
        {"topic": "points", "height": 0.7, "field_of_view": 6.27, "rays": 360, "cloud": {}},
        {"topic": "depth", "x": 0.4, "height": 0.5, "field_of_view": 1.5, "rays": 90, "range_max": 5, "cloud": camera},
    ]
    scenario = {
        "site": room(tmp_path),
        "robot": husky_with(tmp_path, more_lidars=more_lidars),
        "localiser": "scan_matcher",
        "obstacles": [{"x": 2.5, "y": 0, "length": 0.3, "width": 0.8, "height": 0.2}],  # under the planar lidars
        "script": [{"say": "go to 4.5, 0"}],
    }
    process, out = running(scenario)
    result = json_of(finish(process))
    assert (result["commands"][0]["outcome"], result["collisions"]) == ("achieved", 0)
    for topic in topics.SCANS:
        scans = [each.decode() for each in BagReader(out) if each.topic is topic]
        assert 1.0 < scans[10].ranges[scans[10].ranges > 0].min() < 2.4, "the nearest wall, or the kerb"


@pytest.mark.long
def test_the_husky_steers_as_commanded_and_stops_when_the_guard_falls_silent(running):
    script = [
        {"at": 0, "fault": "rogue", "linear": 0.8, "angular": 0.5, "for": 3},
        {"at": 3, "fault": "rogue", "linear": 0.8, "for": 99},
        {"at": 4.5, "say": "why"},
        {"at": 10, "say": "where are you"},
    ]
    process, out = running({"site": {}, "script": script})
    read_until(process.stderr, "you: why")
    os.kill(node(out, "guard"), signal.SIGSTOP)
    read_until(process.stderr, "you: where")
    process.send_signal(signal.SIGINT)
    finish(process)
    records = list(BagReader(out / "bag"))
    truth = {round(each.time, 2): each.decode() for each in records if each.topic is topics.GROUND_TRUTH}
    last = max(each.time for each in records if each.topic is topics.CMD_VEL)
    top = max(velocity_of(odometry) for time, odometry in truth.items() if time <= 3)
    assert top[0] == pytest.approx(0.8, abs=0.03)
    assert max(velocity_of(odometry)[1] for odometry in truth.values()) == pytest.approx(0.5, abs=0.03)
    assert pose_of(truth[3.0]).y > 0.3
    assert velocity_of(truth[round(last + 0.4, 2)])[0] > 0.3
    assert velocity_of(truth[round(last + 1.8, 2)])[0] == pytest.approx(0, abs=0.005)


@pytest.mark.parametrize("moment", ["Running", "[by grammar]"])
@pytest.mark.long
def test_ctrl_c_leaves_no_process_and_a_readable_bag(running, moment):
    process, out = running(DRIVE)
    read_until(process.stderr, moment)
    process.send_signal(signal.SIGINT)
    done = finish(process)
    assert (done.returncode, "Interrupted by SIGINT" in done.stderr) == (130, True)
    assert_tidy(out)


@pytest.mark.parametrize(("name", "word"), [("recorder", "recorder"), ("gazebo", "--headless-rendering")])
def test_a_process_that_dies_at_start_up_is_named(running, name, word):
    process, out = running(DRIVE)
    os.kill(node(out, word), signal.SIGKILL)
    done = finish(process)
    assert (done.returncode, f"{name} was killed by SIGKILL" in done.stderr) == (1, True)
    assert_tidy(out)


@pytest.mark.long
def test_any_ros_client_can_send_a_goal_watch_it_cancel_it_and_stop_the_robot(running):
    process, out = running("site: {forbidden: [{name: pit, circle: {x: 2, y: 2, radius: 0.5}}]}", "--stay")
    domain = re.search(r"domain (\d+)", read_until(process.stderr, "Running"))[1]
    read_until(process.stderr, "every node is ready")
    client = [sys.executable, "-P", Path(__file__).with_name("action_client.py")]
    environment = ENVIRONMENT | isolated(int(domain)) | {"ROS_LOG_DIR": str(out / "logs")}
    printed = subprocess.run(client, env=environment, capture_output=True, text=True, timeout=300, check=False)
    assert printed.stdout.splitlines() == [
        "ABORTED refused (2, 2) is inside the forbidden area pit.",
        "CANCELED cancelled I was asked to cancel it.",
        "ABORTED cancelled I was told to stop by the stop service.",
        "ABORTED refused I was told to stop by the stop service, "
        "and a program's goal does not lift that: `resume` does.",
    ], printed.stderr
    assert musher("say", "--run", domain, "go to 0, 0").stdout == "[achieved] I am at (0, 0).\n"
    process.send_signal(signal.SIGINT)
    assert finish(process).returncode == 0
    assert json_of(musher("replay", out, "--json"))["differences"] == 0


@pytest.mark.long
def test_the_faults_in_gazebo(running, tmp_path):
    kills = [{"at": 1.5, "fault": "kill", "node": node} for node in ("guard", "planning", "recorder")]
    script = [
        {"say": "go to 6, 0"},
        *kills,
        {"fault": "pose_jump", "dy": 1, "for": 1},
        {"fault": "estop", "for": 1},
        {"say": "forward 1 m"},
    ]
    process, out = running(
        {"site": {"forbidden": [{"name": "pit", "circle": {"x": 3, "y": 0, "radius": 0.5}}]}, "script": script}
    )
    result = json.loads((done := finish(process)).stdout)
    assert (done.returncode, "the recorder was restarted" in " ".join(result["missing_evidence"])) == (3, True)
    assert [command["outcome"] for command in result["commands"]] == ["achieved", "achieved"]
    for said in ("guard was killed by SIGKILL, and is restarted", "pose and odom disagree", "the e-stop is pressed"):
        assert said in done.stderr
    assert_tidy(out)


@pytest.mark.parametrize(("name", "expect"), [("learn", assert_learn), ("search", assert_search)])
@pytest.mark.long
def test_the_scenarios_that_learn_and_think(tmp_path, name, expect):
    expect(json_of(musher("run", name, "--sim", "gazebo", "--out", tmp_path, "--json")))
    assert json_of(musher("replay", tmp_path, "--json"))["differences"] == 0


@needs_voice
def test_a_spoken_command_goes_through_a_door_and_takes_a_picture(running, tmp_path):
    sound = sound_file(tmp_path, "Go through the door on your left, then take a picture.")
    walls = [{"x": x, "y": 1.6, "length": 3, "width": 0.1} for x in (-1.3, 3.3)]
    crate = {"x": 1.6, "y": 6, "length": 1, "width": 1}
    process, out = running({"site": {}, "obstacles": [*walls, crate]}, "--stay", "--speed", "2")
    number = re.search(r"domain (\d+)", read_until(process.stderr, "Running"))[1]
    read_until(process.stderr, "every node is ready")
    reply = json_of(musher("say", "--audio", sound, "--pictures", tmp_path / "pictures", "--run", number, "--json"))
    process.send_signal(signal.SIGINT)
    finish(process)
    assert (reply["outcome"], reply["goals"]) == ("achieved", ["pass_opening(left,any)", "take_picture"])
    (picture,) = reply["pictures"]
    assert (picture["pose"]["x"], picture["pose"]["y"]) == pytest.approx((1, 2.6), abs=0.4)
    horizon = np.asarray(Image.open(picture["file"])).astype(int)[240]
    assert 20 < (horizon[:, 0] > horizon[:, 1] + 10).sum() < 400  # the brown crate, against sky and grass
    replayed = json_of(musher("replay", out, "--json"))
    assert replayed["differences"] == 0
