"""A stand-in for the physical base: the embedded simulator on wall time, with the profile's names and QoS."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from rclpy.executors import Executor
from rclpy.node import Node

from musher.base.component import Messages, StepIO
from musher.base.files.documents import Documents
from musher.base.geometry import compose, relative
from musher.base.messages import codec, standard, topics
from musher.base.messages.simulation import Car, Scene
from musher.base.messages.topics import Topic
from musher.base.messages.world import Pose2D
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.base.topic_remapping import Ports
from musher.recording.frames import mounting
from musher.ros import raw_topics
from musher.sim.embedded.physics import Physics
from musher.sim.embedded.shared_poses import SharedGround
from musher.sim.scenario import load_scenario
from musher.sim.simulated_base import Base
from musher.site.site_file import load_site

PERIOD = 0.025  # a Husky's usual lidar turns at 40 Hz


class StandInBase:
    """The node behind `musher base`."""

    def __init__(self, node: Node, settings: Settings) -> None:
        scenario = load_scenario(settings.scenario, Documents(), settings.name)
        self._robot = robot = load_robot(scenario.robot, Documents())
        self._physics = Physics(scenario, robot, settings.seed, load_site(settings.scenario, Documents()).walls, PERIOD)
        self._base = Base(settings, Documents())
        self._ports = Ports(robot, Settings())
        self._ground = SharedGround(Path(settings.out), scenario, settings.name)
        cars = [each.car for each in scenario.traffic]
        cars += [Car(name, body.footprint.length, body.footprint.width) for name, body in self._ground.others.items()]
        truths = [topics.GROUND_TRUTH, *(topics.traffic_truth(car.name) for car in cars)]
        self._publishers = {}
        for topic, port in self._ports.of((*topics.SENSED, *truths, topics.SCENE)).items():
            if topic in (topics.POSE, topics.ODOM_ORIGIN) and scenario.localiser != "given":
                continue
            reliable = port.reliable or topic not in (topics.ESTOP, topics.BATTERY)
            self._publishers[topic] = raw_topics.publisher(node, topic, port, reliable=reliable)
        self._places_odom = scenario.navigator == "nav2" and scenario.localiser == "given"
        if scenario.localiser == "outside" or scenario.navigator == "nav2":  # which need to know where the lidar is
            self._publishers |= {topic: raw_topics.publisher(node, topic) for topic in (topics.TF, topics.TF_STATIC)}
            self._publishers[topics.TF_STATIC].publish(codec.encode(mounting(robot)))
        self._wheels = self._ports[topics.CMD_VEL]
        self._commands = raw_topics.subscription(node, topics.CMD_VEL, port=self._wheels)
        self._faults = raw_topics.subscription(node, topics.FAULTS)
        self._epoch = time.time()
        self._began = time.monotonic()
        boxes = [
            replace(each.box, appears=self._epoch + each.box.appears, vanishes=self._epoch + each.box.vanishes)
            for each in scenario.obstacles
        ]
        scene = Scene("bench", robot.length, robot.width, boxes, cars, [], robot.scene_outline, robot.max_linear)
        self._publishers[topics.SCENE].publish(codec.encode(scene))
        self._odom = Pose2D()
        self.finished = False

    def spin(self, executor: Executor) -> None:
        """Waits until the next slice is due."""
        executor.spin_once(timeout_sec=max(self._began + self._physics.time + PERIOD - time.monotonic(), 0.0))

    def poll(self) -> None:
        """Simulates every slice that is due, and publishes what the sensors read."""
        while self._began + self._physics.time + PERIOD <= time.monotonic():
            self._physics.move()
            sensed = self._physics.sense(self._ground.exchange(self._physics.body))
            io = StepIO(self._physics.time, 0.0, [*self._heard(), *sensed])
            self._base.step(io)
            for topic, message in (*sensed, *io.outputs):
                if topic is topics.WHEELS:
                    self._physics.command = message.linear.x, message.angular.z
                else:
                    self._publish(topic, message)

    def close(self) -> None:
        """There is nothing to finish."""

    def _heard(self) -> Messages:
        assert self._wheels
        oldest = time.time() - self._robot.command_timeout
        if self._wheels.inward:  # a plain Twist has no stamp to be late by
            oldest = -1.0
        heard: Messages = []
        for data in raw_topics.take_all(self._commands):
            command = raw_topics.read(data, self._wheels)
            if command and standard.time_of(command) > oldest:
                heard.append((topics.CMD_VEL, command))
        for data in raw_topics.take_all(self._faults):
            fault = codec.decode(data, topics.FAULTS.type)
            heard.append((topics.FAULTS, replace(fault, until=fault.until - self._epoch)))
        return heard

    def _publish(self, topic: Topic[Any], message: Any) -> None:
        header = getattr(message, "header", None)
        if header:
            if topic in topics.SCANS:
                message = self._physics.lidars[topics.SCANS.index(topic)].cloud or message
            true_at = standard.time_of(message) or self._physics.time
            message = replace(message, header=standard.header(self._epoch + true_at, header.frame_id))
        if topic is topics.ODOM:
            self._odom = standard.pose_of(message)
            if topics.TF in self._publishers:
                placed = standard.transform(standard.time_of(message), "odom", "base_link", self._odom)
                self._publish(topics.TF, standard.TFMessage([placed]))
        elif topic is topics.POSE:
            if self._places_odom:
                self._publish(topics.TF, self._odom_in_map(message))
            topic, message = self._as_the_localiser_says(message)
        if topic in self._publishers:
            self._publishers[topic].publish(codec.encode(message))

    def _as_the_localiser_says(self, pose: standard.PoseEstimate) -> tuple[Topic[Any], Any]:
        match self._robot.topics["pose"].type:
            case "Odometry":
                return topics.POSE, replace(
                    standard.odometry(0.0, "", Pose2D(), 0.0, 0.0), header=pose.header, pose=pose.pose
                )
            case "TFMessage":
                return topics.ODOM_ORIGIN, self._odom_in_map(pose)
        return topics.POSE, pose

    def _odom_in_map(self, pose: standard.PoseEstimate) -> standard.TFMessage:
        origin = compose(standard.pose_of(pose), relative(self._odom, Pose2D()))
        return standard.TFMessage([standard.transform(standard.time_of(pose), "map", "odom", origin)])
