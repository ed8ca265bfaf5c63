"""The physical robot's graph, on wall time, against the stand-in base under Clearpath's names."""

import os
import signal
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.standard import pose_of
from musher.base.robot_profile_file import load_robot
from musher.recording.bag.reader import BagReader
from musher.sim.gazebo.supervisor import isolated
from musher.sim.run_registry import Registration
from support import inspection
from support.cases import case
from support.cli import (
    ENVIRONMENT,
    finish,
    json_of,
    musher,
    needs_gazebo,
    processes_of,
    python,
    read_until,
    wait_for,
)
from support.expectations import assert_forbidden_area
from support.lab import HUSKY
from support.maps import room
from support.runs import husky_with_a_camera

pytestmark = [pytest.mark.gazebo, needs_gazebo]
STRANGER = """
import sys, rclpy
from geometry_msgs.msg import Twist, TwistStamped, Vector3
rclpy.init(signal_handler_options=rclpy.signals.SignalHandlerOptions.NO)
node = rclpy.create_node("stranger", namespace="a200_0001")
command = Twist(linear=Vector3(x=0.5 * (sys.argv[1] != "cmd_vel")))
if sys.argv[1] != "cmd_vel":  # it first speaks in the other type, until it has been heard
    mouth = node.create_publisher(TwistStamped, sys.argv[1], 10)
    while mouth.get_subscription_count() < 2:
        rclpy.spin_once(node, timeout_sec=0.05)
    node.destroy_publisher(mouth)
mouth = node.create_publisher(Twist, sys.argv[1], 10)
node.create_timer(0.05, lambda: mouth.publish(command))
rclpy.spin(node)
"""
VIEWER = """
import rclpy
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from visualization_msgs.msg import MarkerArray
rclpy.init()
node, names, routes = rclpy.create_node("viewer", namespace="a200_0001"), set(), []
node.create_subscription(MarkerArray, "markers", lambda drawn: names.update(each.ns for each in drawn.markers), 1)
node.create_subscription(Path, "planned_path", lambda path: routes.extend(path.poses), 1)
mouth, goal = node.create_publisher(PoseStamped, "goal_pose", 1), PoseStamped()
goal.header.frame_id, goal.pose.position.x = "map", 1.0
while not (names and mouth.get_subscription_count()):
    rclpy.spin_once(node)
mouth.publish(goal)
while not routes:
    rclpy.spin_once(node)
print(*sorted(names))
"""
ASKER = """
import rclpy
from musher_ros.action import Achieve
from rclpy.action import ActionClient
rclpy.init()
node = rclpy.create_node("asker", namespace="a200_0001")
(client := ActionClient(node, Achieve, "achieve")).wait_for_server()
rclpy.spin_until_future_complete(node, sent := client.send_goal_async(Achieve.Goal(goals=['remember("gate")'])))
rclpy.spin_until_future_complete(node, sent.result().get_result_async())
"""
FREEZER = """
import time, rclpy
from musher_ros.msg import Fault
rclpy.init()
node = rclpy.create_node("freezer", namespace="a200_0001")
mouth = node.create_publisher(Fault, "sim/faults", 1)
def is_heard_by_the_bench():  # other nodes listen too, and may be found first
    readers = [each.node_name for each in node.get_subscriptions_info_by_topic("/a200_0001/sim/faults")]
    return "bench" in readers and mouth.get_subscription_count() == len(readers)
while not is_heard_by_the_bench():
    time.sleep(0.05)
mouth.publish(Fault(time=time.time(), name="pose_frozen", until=time.time() + 1e4))
mouth.wait_for_all_acked()
"""
CAMERA = """
import rclpy
from sensor_msgs.msg import Image
rclpy.init()
node, listeners = rclpy.create_node("driver", namespace="a200_0001"), [0]
mouth = node.create_publisher(Image, "sensors/camera_0/color/image", 2)
frame = Image(height=720, width=1280, encoding="bgr8", step=3 * 1280, data=bytes([0, 0, 255]) * 720 * 1280)
while listeners[1:] != [1, 0]:
    if mouth.get_subscription_count() != listeners[-1]:
        listeners.append(mouth.get_subscription_count())
    if listeners[-1]:
        mouth.publish(frame)
    rclpy.spin_once(node, timeout_sec=0.1)
"""
SHIPPED = Documents().read("musher:/scenarios/forbidden_area.yaml")


@pytest.mark.long
def test_the_forbidden_area_errands_on_wall_time(lab):
    lab.base(SHIPPED)
    robot = lab.robot()
    findings = json_of(lab("doctor", "--json"))["findings"]
    names = [
        "sensors/lidar2d_0/scan",
        "platform/odom/filtered",
        "pose",
        "platform/emergency_stop",
        "platform/bms/state",
        "cmd_vel",
    ]
    assert [each["subject"] for each in findings[1:]] == [f"/a200_0001/{name}" for name in names]
    assert "not armed" in lab("say", "go to 1, 0").stdout
    lab.arm()
    for words in (
        "Go to 2, 2",
        "Why didn't you move?",
        "Go to 4, 4",
        "Drive to the shed",
        "Go back to the first waypoint",
        "Return to the dock",
    ):
        assert lab("say", words).returncode == 0
    assert finish(python(VIEWER, **lab.shell)).stdout.split() == ["envelope", "footprint", "places", "zones"]
    assert lab("zone", "add", "pond", "--circle", "3", "-3", "1").returncode == 0
    assert "site file" in lab("zone", "remove", "pit").stdout
    robot.send_signal(signal.SIGINT)
    assert finish(robot).returncode == 0
    result = json_of(musher("analyze", lab.folder / "out", "--json"))
    assert_forbidden_area(result | {"commands": result["commands"][1:-1]})
    assert result["commands"][-1]["goals"] == ["errand([goto(1,0),face(0)])"]
    assert json_of(musher("replay", lab.folder / "out", "--json"))["differences"] == 0
    assert "pond" in (lab.folder / "scenario.a200_0001.added.yaml").read_text()


@pytest.mark.long
def test_the_bag_holds_the_first_scan_and_the_first_words_once(lab):
    lab.base({"site": {}})
    robot = lab.robot()
    for words in ("where are you", "stop"):
        assert lab("say", words).returncode == 0
    robot.send_signal(signal.SIGINT)
    finish(robot)
    said = [each.decode().text for each in BagReader(lab.folder / "out") if each.topic is topics.UTTERANCES]
    assert (said, json_of(musher("replay", lab.folder / "out", "--json"))["gaps"]) == (["where are you", "stop"], [])


@pytest.mark.long
def test_a_plugin_acts_once_on_live_nodes_and_a_bag_ended_by_ctrl_c_is_whole(lab):
    records = Path(__file__).parents[1] / "recording/records"
    mission = '{ include("navigator.asl") }\n@work[description("work")]\n+!work <- spray; job; report("done").'
    (lab.folder / "work.asl").write_text(mission)
    lab.base({"site": {}})
    robot = lab.robot("--agent", "work.asl", "--plugin", records / "fire.py", "--plugin", records / "plug.py")
    lab.arm()
    assert lab("say", "work").stdout.startswith("[achieved]")
    robot.send_signal(signal.SIGINT)
    finish(robot)
    replayed = json_of(musher("replay", "out", "--json", "--run-plugins", cwd=lab.folder))
    assert (replayed["verdict"], "agent" in replayed["nodes"]) == ("passed", True)
    assert json_of(musher("analyze", lab.folder / "out", "--json"))["verdict"] == "passed"
    assert (lab.folder / "sprayed.txt").read_text() == "sprayed\n"


@pytest.mark.long
def test_an_inspection_calls_real_servers_survives_a_failure_and_replays_without_a_call(lab):
    (lab.folder / "steps.yaml").write_text(inspection.STEPS)
    (lab.folder / "round.asl").write_text(inspection.MISSION)
    lab.base({"site": inspection.SITE})
    lab.started.append(server := python(inspection.SERVER, "a200_0001", **lab.shell))
    robot = lab.robot("--agent", "round.asl", "--plugin", "steps.yaml")
    lab.arm()
    assert '[achieved] Found [["pump","sound"],["tank","sound"]].' in lab("say", "do the round").stdout
    robot.send_signal(signal.SIGINT)
    finish(robot)
    replayed = json_of(musher("replay", "out", "--json", cwd=lab.folder, **lab.shell))
    assert (replayed["verdict"], "agent" in replayed["nodes"]) == ("passed", True)
    server.terminate()
    assert server.stdout.read().splitlines() == ["lights True", "pump", "valve", "tank", "dock"]
    bag = list(BagReader(lab.folder / "out"))
    said = [each.decode().reason for each in bag if each.topic is topics.DECISIONS]
    assert "Skipping valve: the action /a200_0001/camera/photograph aborted: the lens is wet" in said
    furthest = max(pose_of(each.decode()).x for each in bag if each.topic is topics.POSE)
    assert 1.75 < furthest < 2.1, "the docking server drove, and the guard held it short of the pit"


@pytest.mark.long
def test_an_action_clients_goal_that_does_not_drive_is_marked_for_the_guard(lab):
    lab.base({"site": {}})
    robot = lab.robot()
    assert finish(python(ASKER, **lab.shell)).returncode == 0
    robot.send_signal(signal.SIGINT)
    finish(robot)
    requests = [each.decode() for each in BagReader(lab.folder / "out") if each.topic is topics.GOAL_REQUESTS]
    assert [each.order for each in requests] == ["aside"]


def test_the_guard_alone_holds_back_another_stack(lab):
    lab.base(
        {"robot": "diff_drive", "site": {"forbidden": [{"name": "pit", "circle": {"x": 1.5, "y": 0, "radius": 0.5}}]}}
    )
    guard = lab.robot("--robot", "diff_drive", "--input", "cmd_vel_nav")
    lab.arm()
    lab.started.append(python(STRANGER, "cmd_vel_nav", **lab.shell))

    def halted():
        decisions = (each.decode() for each in BagReader(lab.folder / "out") if each.topic is topics.DECISIONS)
        return any(each.choice == "stop" and "pit" in each.reason for each in decisions)

    wait_for(halted, "the guard to stop the robot")
    lab.started.append(python(STRANGER, "cmd_vel", **lab.shell))
    wait_for(
        lambda: "second publisher: stranger" in lab("doctor", "--robot", "diff_drive").stdout, "the doctor to see it"
    )
    assert "stranger also publishes" in lab("arm").stdout
    lab.started[-1].terminate()
    guard.send_signal(signal.SIGINT)
    finish(guard)
    assert any(each.topic is topics.PLAIN_CMD_VEL for each in BagReader(lab.folder / "out"))
    result = json_of(musher("analyze", lab.folder / "out", "--json"))
    assert result["unguarded"][-1]["what"].startswith("stranger also publishes on /a200_0001/cmd_vel")


def test_a_pose_that_freezes_on_live_nodes_stops_the_robot_and_the_doctor_says_so(lab):
    lab.base(case("short_of_the_pond"))
    robot = lab.robot()
    lab.arm()
    assert finish(python(FREEZER, **lab.shell)).returncode == 0
    lab.start("say", "go to 5, 0", *HUSKY)
    read_until(robot.stderr, "the localiser's pose has strayed")
    doctor = lab("doctor")
    assert (doctor.returncode, "the localiser's pose has strayed" in doctor.stdout) == (1, True)
    robot.send_signal(signal.SIGINT)
    finish(robot)
    truth = [each.decode() for each in BagReader(lab.folder / "out") if each.topic is topics.GROUND_TRUTH]
    assert 0.3 < pose_of(truth[-1]).x < 1.5


def test_a_bare_stop_reaches_the_shells_domain_and_outlasts_the_guard_and_arming(lab):
    lab.base({"robot": "diff_drive", "site": {}})
    guard = lab.robot("--robot", "diff_drive", "--input", "cmd_vel_nav")
    lab.arm()
    # With no runs to list, it cannot reach those of another test.
    bare_stop = "import musher.client.stopping as stopping; stopping.find_runs = list; stopping.stop_all(print)"
    done = finish(python(bare_stop, **lab.shell))
    assert done.stdout == f"Stopped a200_0001 in ROS domain {lab.shell['ROS_DOMAIN_ID']}.\n", done.stderr
    (process,) = [id_ for id_, line in processes_of(lab.folder / "out").items() if "node guard" in line]
    os.kill(process, signal.SIGKILL)
    read_until(guard.stderr, "is restarted")
    read_until(guard.stderr, "not armed; stopped")
    still_held = "I am armed, and still held, as I was told to stop by the stop service.\n"
    wait_for(lambda: lab("arm").stdout == still_held, "the dead guard's publisher to be forgotten")
    assert lab("resume").stdout == "I may move again.\n"


def test_it_does_not_arm_on_a_base_that_wants_another_type_of_command(lab):
    lab.base({"robot": "diff_drive", "site": {}})
    profile = Documents().read("musher:/robots/diff_drive.yaml").replace("type: Twist", "type: TwistStamped")
    (lab.folder / "stamped.yaml").write_text(profile)
    lab.robot("--robot", lab.folder / "stamped.yaml", "--input", "cmd_vel_nav")

    def names_the_type():
        """Until the guard has found the base, it refuses for want of sensors."""
        armed = lab("arm")
        assert armed.returncode == 1
        return "wants Twist, and the guard would send TwistStamped" in armed.stdout

    wait_for(names_the_type, "the guard to name the type")


@pytest.mark.parametrize("only_a_map", [False, True])
@pytest.mark.long
def test_the_calibration_drive_writes_a_profile(lab, only_a_map):
    lab.base({"site": room(lab.folder), "localiser": "scan_matcher"} if only_a_map else {"site": {}})
    at = ("--at", "0.3", "-0.2", "0.1") if only_a_map else ()
    done = lab("calibrate", "--site", lab.site, "--out", lab.folder / "mine.yaml", "--yes", *at)
    assert done.returncode == 0, done.stderr
    mine = load_robot(str(lab.folder / "mine.yaml"), Documents())
    assert mine.topics["scan"].name == "sensors/lidar2d_0/scan"
    assert (mine.linear_acceleration, mine.command_timeout) == pytest.approx((0.9, 0.55), abs=0.3)


@pytest.mark.long
def test_a_replay_is_heard_under_its_own_namespace_and_never_on_cmd_vel(tmp_path):
    listener = """
import rclpy
from geometry_msgs.msg import TwistStamped
rclpy.init()
node = rclpy.create_node("listener")
heard = lambda _: exit(print(*dict(node.get_topic_names_and_types())))
node.create_subscription(TwistStamped, "/replay/cmd_vel_recorded", heard, 10)
print("listening", flush=True)
rclpy.spin(node)
"""
    with closing(Registration("test", str(tmp_path))) as registration:
        shell = isolated(registration.listing.domain) | {
            "ROS_LOG_DIR": str(tmp_path),
            "PYTHONPATH": ENVIRONMENT["PYTHONPATH"],
        }
        read_until((ears := python(listener, **shell)).stdout, "listening")
        play = (
            "from musher.ros.node import main; exit(main('player'))",
            "--ros-args",
            "-p",
            f"bag:={Path(__file__).parents[1] / 'recording/format_2'}",
        )
        assert finish(python(*play, "-p", "rate:=0.3", **shell)).returncode == 0
        heard = finish(ears).stdout.split()
        assert ("/replay/scan" in heard, [name for name in heard if name.endswith("cmd_vel")]) == (True, [])
        assert "cannot be remapped" in finish(python(*play, "-r", "/replay/cmd_vel_recorded:=/cmd_vel", **shell)).stderr


@pytest.mark.long
def test_locate_gives_the_first_pose_to_a_robot_that_has_only_a_map(lab):
    lab.base({"site": room(lab.folder), "localiser": "scan_matcher", "start": {"x": 1, "y": 0.5}})
    lab.robot()
    located = lab("locate", "0.6", "0.8", "-0.2")
    assert (located.returncode, located.stdout.startswith("I am at (1, 0.5) on the map")) == (0, True), located.stdout
    lab.arm()


@pytest.mark.long
def test_a_robot_on_gnss_drives_to_a_latitude_and_longitude(lab):
    profile = lab.folder / "outdoor.yaml"
    receiver = "  fix: sensors/gps_0/fix\n  heading: sensors/imu_0/data\n"
    profile.write_text(Documents().read("musher:/robots/husky_a200.yaml") + receiver)
    lab.base({"robot": profile.name, "site": {"origin": {"lat": 51.5, "lon": 6.0}}, "localiser": "gnss"})
    lab.robot("--robot", profile)
    findings = json_of(lab("doctor", "--robot", profile, "--json"))["findings"]
    assert {"/a200_0001/sensors/gps_0/fix", "/a200_0001/sensors/imu_0/data"} <= {each["subject"] for each in findings}
    lab.arm()
    done = lab("say", "go to 51.5 N, 6.00002 E")
    assert (done.returncode, "(1.39, 0)" in done.stdout) == (0, True), done.stdout


@pytest.mark.long
def test_a_camera_is_heard_only_for_a_picture_and_a_missing_one_is_named(lab):
    lab.base({"site": {}})
    lab.robot("--robot", husky_with_a_camera(lab.folder))
    wait_for(lambda: "no frame on sensors/camera_0/color/image" in lab("say", "take a picture").stdout, "the failure")
    driver = python(CAMERA, **lab.shell)
    lab.started.append(driver)
    (picture,) = json_of(lab("say", "take a picture", "--json"))["pictures"]
    assert Image.open(lab.folder / picture["file"]).getpixel((640, 360)) == pytest.approx((255, 0, 0), abs=3)
    assert finish(driver).returncode == 0  # it ends once its one listener has gone again
