"""Runs the guard's cross-checks over what the doctor has heard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from musher.base.messages import standard, topics
from musher.base.messages.topics import Topic
from musher.base.robot_profile import RobotProfile
from musher.explain.sentences import words
from musher.safety.cross_checks.cross_check import CrossCheck, Sensor
from musher.sensing.sensor_state import SensorState

Heard = Sequence[tuple[float, Any]]  # each message, with the time at which it came
ENOUGH_MOTION = 1.0  # metres
SHARE_OF_LIMITS = 0.5  # the doctor hears only a short drive, in which an error has little time to add up
ENOUGH_SCANS = 10
_MOTION: tuple[Topic[Any], ...] = (topics.ODOM, topics.POSE, topics.ODOM_ORIGIN)
_CURES = {
    Sensor.POSE: "check the localiser, and that odometry's wheel radius and track are right",
    Sensor.ODOMETRY: "check the encoders, and odometry's wheel radius and track",
    Sensor.TWIST: "have its driver give the robot's velocity, in the frame of the robot's base",
}


@dataclass
class Disagreements:
    """Where the sensors contradict each other."""

    by_topic: dict[Topic[Any], list[tuple[str, str]]] = field(default_factory=dict)  # what is wrong, and its cure
    moved: bool = False  # far enough for an error of motion to show


def find_disagreements(robot: RobotProfile, heard: Mapping[Topic[Any], Heard]) -> Disagreements:
    """Holds odometry, the pose and the scan against each other."""
    found = Disagreements()
    sensors = SensorState(robot)
    check = CrossCheck(robot, sensors, SHARE_OF_LIMITS)  # it gets no scan, which would excuse wrong odometry
    stream = [(came, topic, message) for topic in _MOTION for came, message in heard.get(topic, ())]
    for _, topic, message in sorted(stream, key=lambda each: each[0]):
        sensors.update(None, *(message if each is topic else None for each in _MOTION))
        check.update(standard.time_of(message))
        suspicion = check.suspicion
        if suspicion:
            blamed: list[Topic[Any]] = [topics.ODOM]
            if suspicion.sensor is Sensor.POSE:
                blamed = [topics.POSE, topics.ODOM_ORIGIN]
            found.by_topic = {each: [(words(suspicion.reason), _CURES[suspicion.sensor])] for each in blamed}
            break
    odometry = sensors.localisation.odometry
    found.moved = odometry is not None and odometry.driven > ENOUGH_MOTION
    if found.moved and _is_one_scan(robot, [scan for _, scan in heard.get(topics.SCAN, ())]):
        found.by_topic[topics.SCAN] = [("stuck: it stays the same while the robot moves", "restart the lidar's driver")]
    return found


def _is_one_scan(robot: RobotProfile, scans: Sequence[standard.LaserScan]) -> bool:
    if len(scans) < ENOUGH_SCANS or len({scan.ranges.tobytes() for scan in scans}) > len(scans) / ENOUGH_SCANS:
        return False
    sensors = SensorState(robot)
    sensors.update(scans[-1], None, None)
    return sensors.sweep is not None and len(sensors.sweep.rays) > 0
