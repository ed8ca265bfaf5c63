"""From what was seen on a robot's topics to what is wrong with them, each with its cure."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from musher.base.geometry import distance, wrap
from musher.base.messages import codec, standard, topics
from musher.base.messages.control import GuardStatus
from musher.base.messages.topics import Topic
from musher.base.messages.world import Pose2D
from musher.base.robot_profile import RobotProfile
from musher.base.topic_remapping import Endpoint, Port, Ports, command_mismatch
from musher.base.transform_tree import TransformTree
from musher.bringup.sensor_agreement import find_disagreements
from musher.sensing.localisation import MAX_ODOM_AGE
from musher.sensing.sensor_state import SensorState

SURVEYED = topics.SENSED
MAX_SKEW = 0.15
STOOD_STILL = "; to have the sensors held against each other, drive the robot by hand while the doctor listens"
_ONLOOKERS = ("recorder", "console")  # they subscribe to the commands, and are no base


@dataclass(frozen=True)
class TopicTraffic:
    """Who was on one topic while the doctor listened, and what came."""

    name: str  # in full
    publishers: Sequence[Endpoint] = ()
    subscribers: Sequence[Endpoint] = ()
    heard: Sequence[tuple[float, Any]] = ()  # each message, with the time at which it came


@dataclass(frozen=True)
class TopicSurvey:
    """All that the doctor gathered from the running robot."""

    seen: Mapping[Topic[Any], TopicTraffic]
    published: Mapping[str, Sequence[str]]  # every topic's types
    wall_time: bool = True
    mounts: Sequence[standard.Transform] = field(default_factory=tuple)
    guard: GuardStatus | None = None  # if one is running


@dataclass(frozen=True)
class Finding:
    """One line of the doctor's report."""

    level: str  # ok, warning or problem
    subject: str
    says: str
    cure: str = ""


def diagnose(robot: RobotProfile, ports: Ports, survey: TopicSurvey) -> list[Finding]:
    """For each topic of the robot, its faults, or one finding that it is well."""
    findings = []
    disagreements = find_disagreements(robot, {topic: seen.heard for topic, seen in survey.seen.items()})
    for topic in (*SURVEYED, topics.CMD_VEL):
        port = ports[topic]
        if port is None:
            continue
        seen = survey.seen[topic]
        if topic is topics.CMD_VEL:
            found = list(_command_faults(seen, port))
            well = "the base listens, and nothing drives round the guard"
        else:
            found = list(_connection_faults(topic, seen, port, survey))
            if not found:
                found += _content_faults(robot, topic, seen, survey)
                found += disagreements.by_topic.get(topic, ())
            well = _all_is_well(topic, seen, moved=disagreements.moved)
        level = "warning" if topic is topics.BATTERY else "problem"
        findings += [Finding(level, seen.name, says, cure) for says, cure in found]
        if not found:
            findings.append(Finding("ok", seen.name, well))
    if survey.guard and survey.guard.trouble:
        findings.append(Finding("problem", "the guard", survey.guard.trouble, "mend that sensor"))
    return findings


def _all_is_well(topic: Topic[Any], seen: TopicTraffic, *, moved: bool) -> str:
    text = "heard"
    if len(seen.heard) > 2:
        text = f"{_rate(seen):.0f} Hz"
    if topic is not topics.ODOM:
        return text
    if moved:
        return f"{text}, and the sensors agree in motion"
    return text + STOOD_STILL


def _command_faults(seen: TopicTraffic, port: Port) -> Iterator[tuple[str, str]]:
    listeners = [each for each in seen.subscribers if each.node not in _ONLOOKERS]
    if not listeners:
        yield (
            "missing: no base listens here",
            "start the base's driver, and check the namespace and topics.cmd_vel in the profile",
        )
    else:
        mismatch = command_mismatch(listeners, port)
        if mismatch:
            yield mismatch
    others = [each.node for each in seen.publishers]
    if "guard" in others:
        others.remove("guard")
    if others:
        yield (
            f"a second publisher: {', '.join(others)} can drive the base without the guard",
            "stop it, or remap its output to the input of guard.launch.py",
        )


def _connection_faults(
    topic: Topic[Any], seen: TopicTraffic, port: Port, survey: TopicSurvey
) -> Iterator[tuple[str, str]]:
    key = "pose" if topic is topics.ODOM_ORIGIN else topic.name
    wanted = codec.type_name(port.type)
    fitting = [each for each in seen.publishers if each.type == wanted]
    if not seen.publishers:
        alike = [name for name, types in survey.published.items() if wanted in types and name != seen.name]
        hint = get_close_matches(seen.name, alike, n=1, cutoff=0.3)
        start = "start its driver"
        if key == "pose":
            start = "start a localiser, such as AMCL or slam_toolbox"
        yield (
            "missing: nothing publishes it",
            f"{start}, or set the namespace or topics.{key} in the profile"
            + "".join(f"; {name} has that type" for name in hint),
        )
    elif not fitting:
        yield (
            f"wrong type: it is {seen.publishers[0].type}, and not {wanted}",
            f"set the name or the type of topics.{key} in the profile",
        )
    elif port.reliable and not any(each.reliable for each in fitting):
        yield (
            "mismatched QoS: it is best effort, so a reliable subscriber hears nothing",
            f"set topics.{key}'s qos to best_effort in the profile",
        )
    elif not seen.heard and key == "pose":
        yield (
            "silent: no pose came",
            "set the localiser's initial pose. AMCL speaks only after motion, so nudge the robot, or use tf",
        )
    elif not seen.heard:
        yield "silent: it has a publisher, but no message came", f"check {fitting[0].node}, its cable, and any firewall"


def _content_faults(
    robot: RobotProfile, topic: Topic[Any], seen: TopicTraffic, survey: TopicSurvey
) -> Iterator[tuple[str, str]]:
    latest = seen.heard[-1][1]
    if topic is topics.ESTOP and latest.data:
        yield "the e-stop is pressed", "release it"
    if topic in (topics.ESTOP, topics.BATTERY):
        return
    if topic is not topics.SCAN:
        yield from _frame_faults(robot, topic, standard.frame_name(latest.header.frame_id))
    lag = statistics.median(came - standard.time_of(message) for came, message in seen.heard)
    allowed_lag = MAX_SKEW if topic in (topics.SCAN, topics.ODOM) else 1.5
    if survey.wall_time and abs(lag) > allowed_lag:
        yield (
            f"clock skew: its stamps are {abs(lag):.2f} s {'behind' if lag > 0 else 'ahead of'} this computer's clock",
            "synchronise the computers with chrony or PTP, and check the driver's use_sim_time",
        )
    longest_gap = {topics.SCAN: robot.lidar.timeout, topics.ODOM: MAX_ODOM_AGE}.get(topic, math.inf)
    needed_rate = 1.5 / longest_gap
    if _rate(seen) < needed_rate:
        cure = "raise its driver's rate"
        if topic is topics.SCAN:
            cure += ", or raise lidar.timeout and latency in the profile"
        yield f"too slow: it comes at {_rate(seen):.1f} Hz, and {needed_rate:.1f} Hz are needed", cure
    if topic is not topics.SCAN and math.isnan(standard.pose_of(latest).yaw):
        yield "no heading: its quaternion is not of length 1", "have its driver fill in the orientation"
    if topic is topics.SCAN:
        yield from _scan_faults(robot, latest, survey.mounts)


def _frame_faults(robot: RobotProfile, topic: Topic[Any], frame: str) -> Iterator[tuple[str, str]]:
    if topic is topics.ODOM:
        key = "odom_frame"
        wanted = robot.odom_frame
    else:
        key = "map_frame"
        wanted = robot.map_frame
    if frame == wanted:
        return
    cure = f"choose another topic, or set {key} in the profile"
    if frame == robot.odom_frame:
        cure += "; to drive on odometry, which drifts, set odometry_only"
    yield f"wrong frame: it is in '{frame}', and not in '{wanted}'", cure


def _scan_faults(
    robot: RobotProfile, scan: standard.LaserScan, mounts: Sequence[standard.Transform]
) -> Iterator[tuple[str, str]]:
    sensors = SensorState(robot)
    sensors.update(scan, None, None)
    if sensors.sweep and sensors.sweep.blind:
        yield (
            "blind: most of its rays are invalid or hit the robot itself, or all are zero",
            "clean or uncover the lidar, and check its mounting in the profile",
        )
    elif not sensors.sees(0.0):
        yield "it does not see straight ahead, so the robot would only creep", "check lidar.yaw in the profile"
    tree = TransformTree(mounts, one_robot=True)
    links = tree.chain("base_link", scan.header.frame_id)
    at = tree.within("base_link", scan.header.frame_id, Pose2D())
    if links is None or at is None:
        return
    if not all(map(_is_upright, links)):
        yield (
            "wrong frame: tf has the lidar tilted or upside down",
            "have its driver invert the scan, into an upright frame",
        )
    elif distance(at, sensors.mount) > 0.03 or abs(wrap(at.yaw - sensors.mount.yaw)) > 0.03:
        yield (
            "wrong frame: tf has the lidar elsewhere than the profile",
            f"set lidar: {{x: {at.x:.3f}, y: {at.y:.3f}, yaw: {at.yaw:.3f}}} in the profile",
        )


def _is_upright(link: standard.Transform) -> bool:
    rotation = link.transform.rotation
    return rotation.x**2 + rotation.y**2 < 0.01


def _rate(seen: TopicTraffic) -> float:
    stamps = sorted({standard.time_of(message) or came for came, message in seen.heard})
    if len(stamps) < 2:
        return 0.0
    return (len(stamps) - 1) / (stamps[-1] - stamps[0])
