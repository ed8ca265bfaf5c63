"""The console's node: the page, markers and paths for viewers, and `goal_pose`. It polls, and no node waits for it."""

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rclpy.executors import Executor
from rclpy.node import Node
from rclpy.subscription import Subscription

from musher.base.files.documents import Documents, InputError
from musher.base.messages import codec, standard, topics
from musher.base.messages.console_topics import OF_PARTNERS, SAMPLED, WATCHED
from musher.base.messages.topics import Topic
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.base.topic_remapping import Port, Ports, plain
from musher.client.fleet_links import FleetLinks
from musher.console import page_data
from musher.console.console_state import ConsoleState, node_of
from musher.console.live_console import live_states, serve_live
from musher.console.page_commands import SENDER
from musher.ros import markers, raw_topics

PERIOD = 0.05
DRAWING_PERIOD = 0.3
GOAL_POSE = Topic("goal_pose", markers.PoseStamped, sensor=True)
MARKERS = Topic("markers", markers.MarkerArray)
PATHS = {"planned": Topic("planned_path", markers.Path), "driven": Topic("driven_path", markers.Path)}
DRAWN: tuple[Topic[Any], ...] = (MARKERS, *PATHS.values())
COMMANDED = (topics.UTTERANCES, topics.STOPS, topics.INITIAL_POSE, topics.ADDITIONS, topics.REMOVALS)
PUBLISHED: tuple[Topic[Any], ...] = (*COMMANDED, *DRAWN)
_BUSY: tuple[Topic[Any], ...] = (*SAMPLED, topics.STEPS, topics.PROPOSALS)


class ConsoleNode:
    """Feeds the page from the topics of the robot and its partners, and publishes what the page commands."""

    def __init__(self, node: Node, settings: Settings) -> None:
        profile = load_robot(settings.robot, Documents())
        ports = Ports(profile, settings)
        self.finished = False
        self._name = settings.name
        self._map_frame = profile.map_frame
        wake = node.create_guard_condition(lambda: None)
        self._links = FleetLinks(SENDER, [settings.name, *settings.partners], wake.trigger)
        self._states = live_states(settings, self._links)
        self._state = self._states[settings.name]
        self._sources = {settings.name: _subscribe(node, ports.of((*WATCHED, GOAL_POSE)))}
        self._publishers = {settings.name: {topic: raw_topics.publisher(node, topic) for topic in PUBLISHED}}
        for name in settings.partners:
            theirs = {topic: _of_partner(name, topic, port) for topic, port in ports.of(OF_PARTNERS).items()}
            self._sources[name] = _subscribe(node, theirs)
            self._publishers[name] = {
                topic: raw_topics.publisher(node, topic, _of_partner(name, topic, plain(topic))) for topic in COMMANDED
            }
        self._drawn_at = 0.0
        self._server = None
        if settings.console:
            try:
                self._server = serve_live(settings, self._states, self._links)
            except InputError as error:  # the robot does not need its page
                print(error, flush=True)

    def spin(self, executor: Executor) -> None:
        """Waits until `poll` is due, or a STOP has come."""
        executor.spin_once(timeout_sec=PERIOD)

    def poll(self) -> None:
        """Passes on commands before it reads or draws anything."""
        for name, sources in self._sources.items():
            self._publish_commands()
            state = self._states[name]
            for topic, port, source in sources:
                taken = list(raw_topics.take_all(source))
                if topic in SAMPLED:
                    taken = taken[-1:]
                with state.lock:
                    for data in taken:
                        self._take(state, topic, port, data)
        if time.monotonic() - self._drawn_at > DRAWING_PERIOD:
            self._drawn_at = time.monotonic()
            if any(self._publishers[self._name][topic].get_subscription_count() for topic in DRAWN):
                self._draw()

    def close(self) -> None:
        """Stops serving the page."""
        if self._server:
            self._server.close()

    def _take(self, state: ConsoleState, topic: Topic[Any], port: Port, data: bytes) -> None:
        if topic is topics.STEPS:
            state.note_step(node_of(data))
            return
        message = raw_topics.read(data, port)
        if message is None:
            return
        if topic is GOAL_POSE:
            self._on_goal_pose(message)
        else:
            state.see(topic, message)

    def _on_goal_pose(self, message: Any) -> None:
        pose = standard.pose_of(standard.PoseEstimate(message.header, message))
        is_in_map = standard.frame_name(message.header.frame_id) == self._map_frame
        if not is_in_map or not math.isfinite(pose.x + pose.y + pose.yaw):
            print(f"a goal_pose must be finite and in the frame '{self._map_frame}', so one was ignored", flush=True)
            return
        self._links.clients[self._name].send_go_to(pose.x, pose.y, pose.yaw)
        self._publish_commands()

    def _publish_commands(self) -> None:
        for name, publishers in self._publishers.items():
            for topic, message in self._links.take_commands(name, self._states[name].now):
                publishers[topic].publish(codec.encode(message))

    def _draw(self) -> None:
        state = self._state
        with state.lock:
            scene = page_data.scene(state, state.now)
            driven = page_data.driven(state, state.now)
            site = state.latest(topics.SITE, state.now)
        if scene and site:
            self._publish(MARKERS, markers.markers(self._map_frame, site, scene))
            self._publish(PATHS["planned"], markers.path(self._map_frame, scene["planned"]))
            self._publish(PATHS["driven"], markers.path(self._map_frame, driven))

    def _publish(self, topic: Topic[Any], message: Any) -> None:
        self._publishers[self._name][topic].publish(codec.encode(message))


def _of_partner(name: str, topic: Topic[Any], port: Port) -> Port:
    """A partner is taken to name its base's topics as this robot does, under its own namespace."""
    if port.name.startswith("/"):
        port = plain(topic)
    return replace(port, name=f"/{name}/{port.name}")


def _subscribe(node: Node, ports: Mapping[Topic[Any], Port]) -> list[tuple[Topic[Any], Port, Subscription]]:
    sources = []
    for topic, port in ports.items():
        if topic in _BUSY:  # best effort, so that no publisher ever keeps anything for this node
            port = replace(port, reliable=False)
        sources.append((topic, port, raw_topics.subscription(node, topic, port=port)))
    return sources
