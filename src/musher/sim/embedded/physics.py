"""The embedded simulator's world: an acceleration-limited base, boxes, and lidars cast against them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from shapely.geometry.polygon import orient

from musher.base.component import Messages
from musher.base.footprint import Footprint
from musher.base.geometry import Floats, advance, distance
from musher.base.messages import topics
from musher.base.messages.standard import Odometry, odometry
from musher.base.messages.world import Pose2D, Zone
from musher.base.robot_profile import RobotProfile
from musher.base.sensor_profile import LIDAR_FRAMES
from musher.sim import camera
from musher.sim.embedded.lidar import SimulatedLidar
from musher.sim.ray_casting import sides_of
from musher.sim.scenario import Scenario
from musher.site.keepout import area_of

PERIOD = 0.05
LEEWAY = 2.0  # metres
WHEEL_SLIP = (1.01, 1.02)  # odometry overstates distance and turn by these factors, so it drifts


@dataclass(frozen=True)
class Body:
    """A robot as the others' lidars meet it."""

    footprint: Footprint
    pose: Pose2D
    linear: float = 0.0
    angular: float = 0.0
    time: float = 0.0

    @cached_property
    def truth(self) -> Odometry:
        """Where it truly is, as a message."""
        return odometry(self.time, "map", self.pose, self.linear, self.angular)

    @cached_property
    def sides(self) -> Floats:
        """Worked out once for all the others."""
        return sides_of([self.footprint.corners(self.pose)])


class Physics:
    """Set `command` to the wheels' velocity, and call `tick` for each slice."""

    def __init__(
        self, scenario: Scenario, robot: RobotProfile, seed: int, walls: Sequence[Zone] = (), period: float = PERIOD
    ) -> None:
        self._period = period
        self._walls = sides_of(np.array(orient(area_of(wall)).exterior.coords[:-1]) for wall in walls)
        self._scenario, self._robot = scenario, robot
        self._ticks = 0
        self.time = 0.0
        self._pose, self._odom = scenario.start_pose, Pose2D()
        self._linear = self._angular = 0.0
        self.command = (0.0, 0.0)
        self.is_shutter_released = False
        self.lidars = [
            SimulatedLidar(lidar, LIDAR_FRAMES[index], seed + index, period) for index, lidar in enumerate(robot.lidars)
        ]
        self._outlines = {car.name: Footprint(car.length, car.width) for car in scenario.traffic}
        self._standing: dict[float, Floats] = {}  # the sides of walls and boxes, by their height
        self._stands_until = -math.inf
        self._stood_at = self._pose
        self._boxes = [
            (each.box, each.height, sides_of([Footprint(each.length, each.width).corners(each.box.pose)]))
            for each in scenario.obstacles
        ]

    @property
    def body(self) -> Body:
        return Body(self._robot.footprint, self._pose, self._linear, self._angular, self.time)

    def tick(self) -> Messages:
        """Moves by one slice, and gives what the sensors then show."""
        self.move()
        return self.sense({})

    def move(self) -> None:
        """Follows the command for one slice, within the robot's limits."""
        self._ticks += 1
        self.time = round(self._ticks * self._period, 6)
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
            if not car.car.present(time):
                continue
            pose, speed = car.at(time)
            bodies.append(self._outlines[car.name].corners(pose))
            mail.append((topics.traffic_truth(car.name), odometry(time, "map", pose, speed, 0.0)))
        mail += [(topics.traffic_truth(name), other.truth) for name, other in others.items()]
        world = self._standing_at(time)
        if bodies or others:
            moving = [sides_of(bodies), *(other.sides for other in others.values())]
            world = world | {math.inf: np.concatenate((world[math.inf], *moving))}
        for topic, lidar in zip(topics.RAW_SCANS, self.lidars, strict=False):
            mail.append((topic, lidar.scan(time, self._pose, world)))
        if self.is_shutter_released:
            self.is_shutter_released = False
            front = advance(self._pose, float(self._robot.footprint.outline[:, 0].max()), 0.0)
            mail.append((topics.CAMERA, camera.frame(time, front, world)))
        return mail

    def _standing_at(self, time: float) -> dict[float, Floats]:
        """Of the walls, only those that a lidar may reach from within LEEWAY of here."""
        if time < self._stands_until and distance(self._pose, self._stood_at) < LEEWAY:
            return self._standing
        self._stood_at = here = self._pose
        reach = max(lidar.range_max for lidar in self._robot.lidars) + self._robot.footprint.radius + 2 * LEEWAY
        offsets = self._walls - (here.x, here.y)
        is_near = ((offsets.min(axis=1) < reach) & (offsets.max(axis=1) > -reach)).all(axis=1)
        standing = {math.inf: [self._walls[is_near]]}
        for box, height, sides in self._boxes:
            if box.present(time):
                standing.setdefault(height, []).append(sides)
        changes = [moment for box, _, _ in self._boxes for moment in (box.appears, box.vanishes) if moment > time]
        self._stands_until = min(changes, default=math.inf)
        self._standing = {height: np.concatenate(sides) for height, sides in standing.items()}
        return self._standing


def _approach(speed: float, wanted: float, top: float, change: float) -> float:
    gap = max(-top, min(wanted, top)) - speed
    return speed + math.copysign(min(abs(gap), change), gap)
