"""The embedded simulator's world: an acceleration-limited base, boxes, and a lidar cast against them."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from shapely.geometry.polygon import orient

from musher.base.component import Messages
from musher.base.geometry import Floats, Footprint, advance, compose, to_local
from musher.base.messages import topics
from musher.base.messages.standard import LaserScan, header, odometry
from musher.base.messages.world import Pose2D, Zone
from musher.base.robot_profile import RobotProfile
from musher.sim.scenario import Scenario
from musher.site.keepout import area_of

PERIOD = 0.05
RANGE_NOISE = 0.005
WHEEL_SLIP = (1.01, 1.02)  # odometry overstates distance and turn by these factors, so it drifts
NOISE_POOL = 2**16
_NEXT_CORNER = np.array([1, 2, 3, 0])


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
        self._period, self._walls = period, _sides_of(walls)
        self._scenario, self._robot = scenario, robot
        self._chance = random.Random(seed)
        # Drawn once, and read from a random place in each scan.
        self._noise = np.random.default_rng(abs(seed)).normal(0.0, RANGE_NOISE, NOISE_POOL + robot.lidar.rays)
        self._ticks = 0
        self._pose, self._odom = scenario.start_pose, Pose2D()
        self._linear = self._angular = 0.0
        self.command = (0.0, 0.0)
        lidar = robot.lidar
        self._mount = Pose2D(lidar.x, lidar.y, lidar.yaw)
        angles = np.linspace(-lidar.field_of_view / 2, lidar.field_of_view / 2, lidar.rays)
        self._normals = np.array([np.sin(angles), -np.cos(angles)])
        half, step = lidar.field_of_view / 2, lidar.field_of_view / (lidar.rays - 1)
        # Rounded as the wire would round them, so that a replay from the bag sees the same numbers.
        self._scan_fields = np.array(
            [-half, half, step, 0.0, period, lidar.range_min, lidar.range_max], np.float32
        ).tolist()
        self._boxes = [obstacle.box for obstacle in scenario.obstacles]
        self._outlines = np.array([Footprint(box.length, box.width).corners(box.pose) for box in self._boxes]).reshape(
            -1, 4, 2
        )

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
        outlines = [self._outlines[[box.present(time) for box in self._boxes]]]
        for car in self._scenario.traffic:
            pose, speed = car.at(time)
            outlines.append(Footprint(car.length, car.width).corners(pose)[None])
            mail.append((topics.traffic_truth(car.name), odometry(time, "map", pose, speed, 0.0)))
        for name, other in others.items():
            outlines.append(other.footprint.corners(other.pose)[None])
            mail.append((topics.traffic_truth(name), odometry(time, "map", other.pose, other.linear, other.angular)))
        return [*mail, (topics.RAW_SCAN, self._scan(np.concatenate(outlines)))]

    def _scan(self, outlines: Floats) -> LaserScan:
        lidar = self._robot.lidar
        corners = to_local(compose(self._pose, self._mount), outlines)
        starts, sides = corners.reshape(-1, 2), (corners[:, _NEXT_CORNER] - corners).reshape(-1, 2)
        if len(self._walls):
            ends = to_local(compose(self._pose, self._mount), self._walls)
            starts, sides = np.concatenate((starts, ends[:, 0])), np.concatenate((sides, ends[:, 1] - ends[:, 0]))
        moments = starts[:, 0] * sides[:, 1] - starts[:, 1] * sides[:, 0]
        facing = moments < 0  # corners run counter-clockwise, so the other sides are hidden behind these
        starts, sides, moments = starts[facing], sides[facing], moments[facing]
        # A ray meets a facing side if it passes between the side's two ends.
        from_start, crossing = starts @ self._normals, sides @ self._normals
        meets = (from_start <= 0) & (from_start + crossing >= 0)
        ranges = np.divide(-moments[:, None], crossing, out=np.full(crossing.shape, np.inf), where=meets).min(
            axis=0, initial=np.inf
        )
        ranges += self._noise[self._chance.randrange(NOISE_POOL) :][: len(ranges)]
        ranges[ranges > lidar.range_max] = np.inf
        return LaserScan(
            header(self.time, "lidar"), *self._scan_fields, ranges.astype(np.float32), np.empty(0, np.float32)
        )  # type: ignore[call-arg]


def _sides_of(walls: Sequence[Zone]) -> Floats:
    rings = [np.array(orient(area_of(wall)).exterior.coords) for wall in walls]
    return np.concatenate([np.empty((0, 2, 2)), *(np.stack((ring[:-1], ring[1:]), axis=1) for ring in rings)])


def _approach(speed: float, wanted: float, top: float, change: float) -> float:
    gap = max(-top, min(wanted, top)) - speed
    return speed + math.copysign(min(abs(gap), change), gap)
