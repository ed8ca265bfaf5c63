"""The embedded simulator's world: an acceleration-limited base, boxes, and lidars cast against them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from shapely.geometry.polygon import orient

from musher.base.component import Messages
from musher.base.footprint import Footprint
from musher.base.geometry import advance
from musher.base.messages import topics
from musher.base.messages.standard import odometry
from musher.base.messages.world import Pose2D, Zone
from musher.base.robot_profile import RobotProfile
from musher.base.sensor_profile import LIDAR_FRAMES
from musher.sim import camera
from musher.sim.embedded.lidar import SimulatedLidar
from musher.sim.ray_casting import sides_of
from musher.sim.scenario import Scenario
from musher.site.keepout import area_of

PERIOD = 0.05
WHEEL_SLIP = (1.01, 1.02)  # odometry overstates distance and turn by these factors, so it drifts


@dataclass(frozen=True)
class Body:
    """A robot as the others' lidars meet it."""

    footprint: Footprint
    pose: Pose2D
    linear: float = 0.0
    angular: float = 0.0


class Physics:
    """Set `command` to the wheels' velocity, and call `tick` for each slice."""

    def __init__(
        self, scenario: Scenario, robot: RobotProfile, seed: int, walls: Sequence[Zone] = (), period: float = PERIOD
    ) -> None:
        self._period = period
        self._walls = sides_of(np.array(orient(area_of(wall)).exterior.coords[:-1]) for wall in walls)
        self._scenario, self._robot = scenario, robot
        self._ticks = 0
        self._pose, self._odom = scenario.start_pose, Pose2D()
        self._linear = self._angular = 0.0
        self.command = (0.0, 0.0)
        self.is_shutter_released = False
        self.lidars = [
            SimulatedLidar(lidar, LIDAR_FRAMES[index], seed + index, period) for index, lidar in enumerate(robot.lidars)
        ]
        self._boxes = [
            (each.box, each.height, sides_of([Footprint(each.length, each.width).corners(each.box.pose)]))
            for each in scenario.obstacles
        ]

    @property
    def time(self) -> float:
        return round(self._ticks * self._period, 6)

    @property
    def body(self) -> Body:
        return Body(self._robot.footprint, self._pose, self._linear, self._angular)

    def tick(self) -> Messages:
        """Moves by one slice, and gives what the sensors then show."""
        self.move()
        return self.sense({})

    def move(self) -> None:
        """Follows the command for one slice, within the robot's limits."""
        self._ticks += 1
        robot = self._robot
        linear = _approach(self._linear, self.command[0], robot.max_linear, robot.linear_acceleration * self._period)
        angular = _approach(
            self._angular, self.command[1], robot.max_angular, robot.angular_acceleration * self._period
        )
        length, turn = (self._linear + linear) / 2 * self._period, (self._angular + angular) / 2 * self._period
        self._linear, self._angular = linear, angular
        self._pose = advance(self._pose, length, turn)
        self._odom = advance(self._odom, length * WHEEL_SLIP[0], turn * WHEEL_SLIP[1])

    def sense(self, others: Mapping[str, Body]) -> Messages:
        """`others` are the other robots in the same world, by name."""
        time, linear, angular = self.time, self._linear, self._angular
        mail: Messages = [
            (topics.RAW_ODOM, odometry(time, "odom", self._odom, linear * WHEEL_SLIP[0], angular * WHEEL_SLIP[1])),
            (topics.GROUND_TRUTH, odometry(time, "map", self._pose, linear, angular)),
        ]
        bodies = []
        for car in self._scenario.traffic:
            pose, speed = car.at(time)
            bodies.append(Footprint(car.length, car.width).corners(pose))
            mail.append((topics.traffic_truth(car.name), odometry(time, "map", pose, speed, 0.0)))
        for name, other in others.items():
            bodies.append(other.footprint.corners(other.pose))
            mail.append((topics.traffic_truth(name), odometry(time, "map", other.pose, other.linear, other.angular)))
        standing = {math.inf: [self._walls, sides_of(bodies)]}
        for box, height, sides in self._boxes:
            if box.present(time):
                standing.setdefault(height, []).append(sides)
        world = {height: np.concatenate(sides) for height, sides in standing.items()}
        for topic, lidar in zip(topics.RAW_SCANS, self.lidars, strict=False):
            mail.append((topic, lidar.scan(time, self._pose, world)))
        if self.is_shutter_released:
            self.is_shutter_released = False
            front = advance(self._pose, float(self._robot.footprint.outline[:, 0].max()), 0.0)
            mail.append((topics.CAMERA, camera.frame(time, front, world)))
        return mail


def _approach(speed: float, wanted: float, top: float, change: float) -> float:
    gap = max(-top, min(wanted, top)) - speed
    return speed + math.copysign(min(abs(gap), change), gap)
