"""The console's node: the page, markers and paths for viewers, and `goal_pose`. It polls, and no node waits for it."""

import math
import time
import uuid
from dataclasses import replace
from typing import Any

from rclpy.executors import Executor
from rclpy.node import Node

from musher.base.files.documents import Documents, InputError
from musher.base.goal_text import goal
from musher.base.messages import codec, standard, topics
from musher.base.messages.dialogue import Utterance
from musher.base.messages.topics import Topic
from musher.base.messages.watched_topics import SAMPLED, WATCHED
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.base.topic_remapping import Ports, plain
from musher.console import page_data
from musher.console.console_state import ConsoleState, node_of
from musher.console.server import ConsoleServer
from musher.ros import markers, raw_topics

PERIOD, DRAWING_PERIOD = 0.05, 0.3
GOAL_POSE = Topic("goal_pose", markers.PoseStamped, sensor=True)
MARKERS = Topic("markers", markers.MarkerArray)
PATHS = {"planned": Topic("planned_path", markers.Path), "driven": Topic("driven_path", markers.Path)}
DRAWN: tuple[Topic[Any], ...] = (MARKERS, *PATHS.values())
PUBLISHED: tuple[Topic[Any], ...] = (topics.UTTERANCES, topics.STOPS, *DRAWN)


class Console:
    def __init__(self, node: Node, settings: Settings) -> None:
        robot = load_robot(settings.robot, Documents())
        self._console_state, self._frame, ports = (
            ConsoleState(live=True, utc_offset=settings.utc_offset),
            robot.map_frame,
            Ports(robot, settings),
        )
        # Best effort where there is much of it, so that no publisher ever keeps anything for this node.
        self._sources = [
            (
                topic,
                port,
                raw_topics.subscription(
                    node,
                    topic,
                    port=replace(port, reliable=False) if topic in (*SAMPLED, topics.STEPS, topics.PROPOSALS) else port,
                ),
            )
            for topic in (*WATCHED, GOAL_POSE)
            if (port := ports[topic])
        ]
        self._publishers = {topic: raw_topics.publisher(node, topic) for topic in PUBLISHED}
        self._partners_stops = [
            raw_topics.publisher(node, topics.STOPS, replace(plain(topics.STOPS), name=f"/{name}/{topics.STOPS.name}"))
            for name in settings.partners
        ]
        self._server, self._drawn_at, self.finished = None, 0.0, False
        try:
            self._server = ConsoleServer(self._console_state, settings.console) if settings.console else None
        except InputError as error:  # the robot does not need its page
            print(error, flush=True)

    def spin(self, executor: Executor) -> None:
        executor.spin_once(timeout_sec=PERIOD)

    def poll(self) -> None:
        for topic, message in self._server.mail() if self._server else ():
            self._publish(topic, message)
        for topic, port, source in self._sources:
            taken = list(raw_topics.take_all(source))
            with self._console_state.lock:
                for data in taken[-1:] if topic in SAMPLED else taken:
                    if topic is topics.STEPS:
                        self._console_state.beat(node_of(data))
                    elif (message := raw_topics.read(data, port)) is not None:
                        self._go_to(message) if topic is GOAL_POSE else self._console_state.see(topic, message)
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
        with self._console_state.lock:
            shown, site = (
                page_data.frame(self._console_state, self._console_state.now),
                self._console_state.latest(topics.SITE, self._console_state.now),
            )
        if (scene := shown["scene"]) and site:
            self._publish(MARKERS, markers.markers(self._frame, site, scene))
            self._publish(PATHS["planned"], markers.path(self._frame, scene["planned"]))
            self._publish(PATHS["driven"], markers.path(self._frame, shown["driven"]))

    def _publish(self, topic: Topic[Any], message: Any) -> None:
        if topic is topics.UTTERANCES:  # so that it expires, should it be held up on its way
            message = replace(message, time=self._console_state.now)
        partners = self._partners_stops if topic is topics.STOPS else []  # STOP is for the whole fleet
        for publisher in (self._publishers[topic], *partners):
            publisher.publish(codec.encode(message))
