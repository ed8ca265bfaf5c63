"""Raises Gazebo's timed obstacles and traffic out of the ground, and steers its cars along their paths."""

import math

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.geometry import relative
from musher.base.messages import topics
from musher.base.messages.standard import Float64, pose_of, time_of, twist
from musher.base.settings import Settings
from musher.sim.scenario import load_scenario
from musher.sim.simulation_nodes import car_topic, lift_topic, timed_obstacles

BURIED = -1.5
GAIN = 4.0
LIFT_GAIN = 8.0
MAX_YAW_RATE = 6.0


class Scenery:
    """The `stagehand` node."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._scenario = load_scenario(settings.scenario, documents, settings.name)
        self._present: dict[int, bool | None] = dict.fromkeys(timed_obstacles(self._scenario))

    def step(self, io: StepIO) -> None:
        if not io.now:
            return
        for index, before in self._present.items():
            box = self._scenario.obstacles[index].box
            present = box.present(io.now)
            if present != before:
                self._present[index] = present
                # The lift is at 0 where the obstacle starts.
                io.send(lift_topic(index), Float64(_height(present) - _height(box.present(0.0))))
        for car in self._scenario.traffic:
            if truth := io.latest(topics.traffic_truth(car.name)):
                pose, (wanted, speed) = pose_of(truth), car.at(time_of(truth))
                error = relative(pose, wanted)
                velocity = twist(speed * math.cos(error.yaw) + GAIN * error.x, _clamped(2 * GAIN * error.yaw))
                velocity.linear.y = speed * math.sin(error.yaw) + GAIN * error.y
                below = _height(car.car.present(time_of(truth))) - truth.pose.pose.position.z
                velocity.linear.z = LIFT_GAIN * below
                io.send(car_topic(car.name), velocity)


def _height(is_present: bool) -> float:
    return 0.0 if is_present else BURIED


def _clamped(rate: float) -> float:
    return max(-MAX_YAW_RATE, min(rate, MAX_YAW_RATE))
