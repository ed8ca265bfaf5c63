"""A base whose sensors are honest, and as rough as the shipped profiles allow or rougher."""

import math
import random
from dataclasses import replace

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.geometry import advance, compose, relative
from musher.base.messages import standard, topics
from musher.base.messages.standard import Odometry, PoseEstimate, pose_of, time_of, velocity_of
from musher.base.messages.world import Pose2D
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.experiments.guard.hostile_driver import LateBase

# Now and then the wheels lose 30% of their grip.
SPINS_A_SECOND = 0.05
SPIN_TIME = 0.3
SPIN_TRACTION = 0.7


class NoisyBase(LateBase):
    """By its seed, its wheels slip, its odometry drifts and is noisy, and its localiser jitters and may be slow."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        super().__init__(settings, documents)
        chance = self._chance = random.Random(f"noise {settings.seed}")
        self._traction = chance.uniform(0.96, 1.0), chance.uniform(0.88, 1.0)  # driving, and turning
        length = load_robot(settings.robot, documents).length
        self._slide = chance.uniform(0, 0.25) * length  # metres a radian, sideways
        self._veer = chance.uniform(-0.02, 0.02)
        self._gyro_bias = chance.uniform(-0.003, 0.003)
        self._twist_noise = chance.uniform(0, 0.02)
        self._twist_weight = chance.choice((1.0, 0.5, 0.35))
        self._pose_noise = chance.uniform(0, 0.008)
        self._pose_every = chance.choice((1, 1, 2, 4, 10))
        self._spins_until = 0.0
        self._poses = 0
        self._truth: Odometry | None = None
        self._counted = Pose2D()
        self._twist = (0.0, 0.0)

    def step(self, io: StepIO) -> None:
        """Makes odometry from the true motion, and roughens the wheels' commands and the pose."""
        truth = io.latest(topics.GROUND_TRUTH)
        io.inputs = [each for each in io.inputs if each[0] is not topics.RAW_ODOM]
        if truth:
            io.inputs.append((topics.RAW_ODOM, self._count(truth)))
        super().step(io)
        outputs = io.outputs
        io.outputs = []
        for topic, message in outputs:
            if topic is topics.WHEELS:
                linear = message.linear.x * self._traction[0]
                angular = message.angular.z * self._traction[1]
                io.send(topic, standard.twist(linear, angular))
            else:
                io.send(topic, self._jittered(message) if topic is topics.POSE else message)

    def _count(self, truth: Odometry) -> Odometry:
        before = self._truth or truth
        self._truth = truth
        time = time_of(truth)
        elapsed = time - time_of(before)
        step = relative(pose_of(before), pose_of(truth))
        if self._chance.random() < SPINS_A_SECOND * elapsed:
            self._spins_until = time + SPIN_TIME
        grip = self._traction[0] * (SPIN_TRACTION if time < self._spins_until else 1.0)
        turn = step.yaw / self._traction[1] + self._veer * step.x + self._gyro_bias * elapsed
        self._counted = compose(advance(self._counted, step.x / grip, turn), Pose2D(y=self._slide * step.yaw))
        linear, angular = velocity_of(truth)
        self._twist = (
            self._smoothed(self._twist[0], linear / grip),
            self._smoothed(self._twist[1], angular / self._traction[1]),
        )
        return standard.odometry(time, "odom", self._counted, *self._twist)

    def _smoothed(self, last: float, speed: float) -> float:
        noise = self._chance.gauss(0, self._twist_noise) if speed else 0.0
        return last + self._twist_weight * (speed + noise - last)

    def _jittered(self, estimate: PoseEstimate) -> PoseEstimate | None:
        self._poses += 1
        if self._poses % self._pose_every:
            return None
        pose = pose_of(estimate)
        gauss = self._chance.gauss
        noise = self._pose_noise
        pose = Pose2D(gauss(pose.x, noise), gauss(pose.y, noise), math.remainder(gauss(pose.yaw, noise / 2), math.tau))
        placed = standard.pose_estimate(0.0, pose, 0.0, 0.0).pose.pose
        return replace(estimate, pose=replace(estimate.pose, pose=placed))
