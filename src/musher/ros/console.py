"""The console's node: the page, markers and paths for viewers, and `goal_pose`. It polls, and no node waits for it."""

import math
import time
import uuid
from dataclasses import replace
from typing import Any

from rclpy.executors import Executor
from rclpy.node import Node

from musher.console import frames
from musher.console.board import Board, node_of
from musher.console.server import ConsoleServer
from musher.language.meaning import goal
from musher.messages import codec, standard, topics
from musher.messages.dialogue import Utterance
from musher.messages.topics import Topic
from musher.ros import markers, wire
from musher.system.ports import Ports, plain
from musher.system.settings import Settings
from musher.system.watching import SAMPLED, WATCHED
from musher.world.documents import Documents, InputError
from musher.world.robot_file import load_robot

PERIOD, DRAWING_PERIOD = 0.05, 0.3
GOAL_POSE = Topic("goal_pose", markers.PoseStamped, sensor=True)
MARKERS = Topic("markers", markers.MarkerArray)
PATHS = {"planned": Topic("planned_path", markers.Path), "driven": Topic("driven_path", markers.Path)}
DRAWN: tuple[Topic[Any], ...] = (MARKERS, *PATHS.values())
PUBLISHED: tuple[Topic[Any], ...] = (topics.UTTERANCES, topics.STOPS, *DRAWN)


class Console:
    def __init__(self, node: Node, settings: Settings) -> None:
        robot = load_robot(settings.robot, Documents())
        self._board, self._frame, ports = (
            Board(live=True, utc_offset=settings.utc_offset),
            robot.map_frame,
            Ports(robot, settings),
        )
        # Best effort where there is much of it, so that no publisher ever keeps anything for this node.
        self._sources = [
            (
                topic,
                port,
                wire.subscription(
                    node,
                    topic,
                    port=replace(port, reliable=False) if topic in (*SAMPLED, topics.STEPS, topics.PROPOSALS) else port,
                ),
            )
            for topic in (*WATCHED, GOAL_POSE)
            if (port := ports[topic])
        ]
        self._publishers = {topic: wire.publisher(node, topic) for topic in PUBLISHED}
        self._partners_stops = [
            wire.publisher(node, topics.STOPS, replace(plain(topics.STOPS), name=f"/{name}/{topics.STOPS.name}"))
            for name in settings.partners
        ]
        self._server, self._drawn_at, self.finished = None, 0.0, False
        try:
            self._server = ConsoleServer(self._board, settings.console) if settings.console else None
        except InputError as error:  # the robot does not need its page
            print(error, flush=True)

    def spin(self, executor: Executor) -> None:
        executor.spin_once(timeout_sec=PERIOD)

    def poll(self) -> None:
        for topic, message in self._server.mail() if self._server else ():
            self._publish(topic, message)
        for topic, port, source in self._sources:
            taken = list(wire.take_all(source))
            with self._board.lock:
                for data in taken[-1:] if topic in SAMPLED else taken:
                    if topic is topics.STEPS:
                        self._board.beat(node_of(data))
                    elif (message := wire.read(data, port)) is not None:
                        self._go_to(message) if topic is GOAL_POSE else self._board.see(topic, message)
        if time.monotonic() - self._drawn_at > DRAWING_PERIOD:
            self._drawn_at = time.monotonic()
            if any(self._publishers[topic].get_subscription_count() for topic in DRAWN):
                self._draw()

    def close(self) -> None:
        if self._server:
            self._server.close()

    def _go_to(self, asked: Any) -> None:
        pose = standard.pose_of(standard.PoseEstimate(asked.header, asked))
        if standard.frame_name(asked.header.frame_id) != self._frame or not math.isfinite(pose.x + pose.y + pose.yaw):
            print(f"a goal_pose must be finite and in the frame '{self._frame}', so one was ignored", flush=True)
            return
        text = f"errand([{goal('goto', pose.x, pose.y)},{goal('face', pose.yaw)}])"
        self._publish(topics.UTTERANCES, Utterance(0.0, uuid.uuid4().hex, text, direct=True))

    def _draw(self) -> None:
        with self._board.lock:
            shown, site = frames.frame(self._board, self._board.now), self._board.latest(topics.SITE, self._board.now)
        if (scene := shown["scene"]) and site:
            self._publish(MARKERS, markers.markers(self._frame, site, scene))
            self._publish(PATHS["planned"], markers.path(self._frame, scene["planned"]))
            self._publish(PATHS["driven"], markers.path(self._frame, shown["driven"]))

    def _publish(self, topic: Topic[Any], message: Any) -> None:
        if topic is topics.UTTERANCES:  # so that it expires, should it be held up on its way
            message = replace(message, time=self._board.now)
        partners = self._partners_stops if topic is topics.STOPS else []  # STOP is for the whole fleet
        for publisher in (self._publishers[topic], *partners):
            publisher.publish(codec.encode(message))
