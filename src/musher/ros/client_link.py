"""The client's link to a robot over ROS."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from musher_ros import msg, srv
from rclpy.client import Client
from rclpy.duration import Duration
from rclpy.publisher import Publisher
from rclpy.subscription import Subscription
from rclpy.task import Future
from std_srvs.srv import Trigger

from musher.base.messages import codec, standard, topics
from musher.base.messages.control import Stop
from musher.base.messages.decisions import Choice, Decision
from musher.base.messages.dialogue import GoalStatus, Reply, Utterance
from musher.base.topic_remapping import plain
from musher.client.link import POSE_SENT, AddZone, GuardAnswer, GuardRequest, PoseGuess, RemoveZone, Update
from musher.ros import raw_topics
from musher.ros.short_lived_node import ShortLivedNode

LOCATING = 5.0
NO_LOCALISER = "No localiser is running. Give the site a `map`, or start AMCL or slam_toolbox."
SETTLING = 0.5  # seconds. ROS does not tell a node when the one that it has found has found it in turn


@dataclass(frozen=True)
class _Dialogue:
    replies: Subscription
    utterances: Publisher
    stops: Publisher


class RosLink:
    """Speaks to the language node by topics, and to the guard by its services."""

    def __init__(self, domain: int | None, namespace: str) -> None:
        self._ros = ShortLivedNode(domain, namespace)
        self._updates: list[Update] = []
        self._connected = False  # to the language node
        self._language_died = False
        self._percepts: bytes | None = None

    def send(self, utterance: Utterance, *, stop_first: bool) -> None:
        """The first call waits for the language node. A stop goes out before that wait, and again after it."""
        dialogue = self._dialogue
        if stop_first:
            self._publish_stop()
        if not self._connected:
            self._wait_for_language()
            if stop_first:
                self._publish_stop()
        dialogue.utterances.publish(codec.encode(replace(utterance, time=self._robot_time())))

    def stop(self) -> GuardAnswer:
        """Calls the guard's service at once, and needs no other node. A stop does no harm twice, so it is repeated."""
        client = self._client(Trigger, "stop")
        call = client.call_async(Trigger.Request())
        with suppress(ConnectionError):
            self._ros.wait(call.done, "the guard did not answer", SETTLING)
        if not call.done():  # the guard may have answered before it had found this node
            call = client.call_async(Trigger.Request())
        return self._answer_to(call)

    def ask_guard(self, request: GuardRequest) -> GuardAnswer:
        """Calls the guard's service for that request."""
        match request:
            case AddZone(zone):
                points = [msg.Point2D(x=point.x, y=point.y) for point in zone.points]
                added = msg.Zone(name=zone.name, points=points, radius=zone.radius)
                return self._call_guard(srv.AddZone, "add_zone", srv.AddZone.Request(zone=added))
            case RemoveZone(name):
                return self._call_guard(srv.RemoveZone, "remove_zone", srv.RemoveZone.Request(name=name))
            case _:
                return self._call_guard(Trigger, request.value, Trigger.Request())

    def locate(self, guess: PoseGuess) -> GuardAnswer:
        """Only Musher's own localiser answers; AMCL and slam_toolbox just take the pose."""
        node = self._ros.node
        decisions: list[Decision] = []
        raw_topics.subscription(node, topics.DECISIONS, lambda data: decisions.append(codec.decode(data, Decision)))
        publisher = raw_topics.publisher(node, topics.INITIAL_POSE)
        self._ros.wait(lambda: publisher.get_subscription_count() > 0, "nothing listens to initialpose")
        self._ros.spin_for(2 * SETTLING)
        listeners = {each.node_name for each in node.get_subscriptions_info_by_topic(publisher.topic_name)}
        if not listeners - {"recorder"}:
            return GuardAnswer(False, NO_LOCALISER)
        decisions.clear()
        publisher.publish(codec.encode(standard.first_pose(guess.pose, guess.within)))
        publisher.wait_for_all_acked(Duration(seconds=1))
        if "localiser" in listeners:
            with suppress(ConnectionError):
                self._ros.wait(lambda: any(each.node == "localiser" for each in decisions), "", LOCATING)
        for decision in decisions:
            if decision.node == "localiser":
                return GuardAnswer(decision.choice == Choice.LOCATED, f"{decision.reason}.")
        return GuardAnswer(True, POSE_SENT)

    def updates(self, seconds: float) -> list[Update]:
        """Those of every client's commands. Raises ConnectionError once the language node has gone or restarted."""
        dialogue = self._dialogue  # first, so that a chat hears the robot before anything is typed
        self._ros.spin_for(seconds)
        updates = self._updates
        self._updates = []
        if self._connected and self._language_died and not updates:
            self._connected = False
            self._language_died = False
            raise ConnectionError("the language node went away before it answered")
        if self._connected and not dialogue.replies.get_publisher_count():
            self._language_died = True
        return updates

    def heartbeat(self, seconds: float) -> None:
        """Publishes once, and spins for `seconds`."""
        self._heartbeats.publish(codec.encode(standard.Empty()))
        self._ros.spin_for(seconds)

    def close(self) -> None:
        """The words go with this node, so a recorder that is slow to find it gets a moment."""
        if self._connected:
            with suppress(ConnectionError):
                self._ros.wait(lambda: self._is_heard_by("recorder"), "no recorder was found", 3.0)
                self._dialogue.utterances.wait_for_all_acked(Duration(seconds=1))
        self._ros.close()

    @cached_property
    def _dialogue(self) -> _Dialogue:
        """Made on first use, so that a call to the guard does not wait for these topics."""
        node = self._ros.node
        best_effort = replace(plain(topics.PERCEPTS), reliable=False)
        raw_topics.subscription(node, topics.PERCEPTS, self._on_percepts, best_effort)
        raw_topics.subscription(node, topics.GOAL_STATUS, self._on_goal_status)
        raw_topics.subscription(node, topics.PICTURES, self._on_picture)
        raw_topics.subscription(node, replace(topics.STARTS, latched=False), self._on_node_start)
        return _Dialogue(
            replies=raw_topics.subscription(node, topics.REPLIES, self._on_reply),
            utterances=raw_topics.publisher(node, topics.UTTERANCES),
            stops=raw_topics.publisher(node, topics.STOPS),
        )

    @cached_property
    def _heartbeats(self) -> Publisher:
        return raw_topics.publisher(self._ros.node, topics.HEARTBEAT)

    def _on_percepts(self, data: bytes) -> None:
        self._percepts = data

    def _on_goal_status(self, data: bytes) -> None:
        self._updates.append(codec.decode(data, GoalStatus))

    def _on_reply(self, data: bytes) -> None:
        self._updates.append(codec.decode(data, Reply))

    def _on_picture(self, data: bytes) -> None:
        self._updates.append(codec.decode(data, topics.PICTURES.type))

    def _on_node_start(self, data: bytes) -> None:
        if self._connected and codec.decode(data, topics.STARTS.type).node == "language":
            self._language_died = True

    def _publish_stop(self) -> None:
        self._dialogue.stops.publish(codec.encode(Stop(0.0, "the operator")))

    def _wait_for_language(self) -> None:
        def is_found() -> bool:
            return self._dialogue.replies.get_publisher_count() > 0 and self._is_heard_by("language")

        self._ros.wait(is_found, "no language node was found")
        self._ros.spin_for(SETTLING)
        self._connected = True

    def _robot_time(self) -> float:
        """As last heard. When the link is down it stands still, so words that get through later have expired."""
        if not self._percepts:
            return 0.0
        return codec.decode(self._percepts, topics.PERCEPTS.type).time

    def _is_heard_by(self, node_name: str) -> bool:
        utterances = self._dialogue.utterances
        readers = self._ros.node.get_subscriptions_info_by_topic(utterances.topic_name)
        all_are_matched = len(readers) <= utterances.get_subscription_count()
        return all_are_matched and any(each.node_name == node_name for each in readers)

    def _call_guard(self, service: Any, name: str, request: Any) -> GuardAnswer:
        """Asks only once: a second `resume` could lift a stop that came after the first."""
        client = self._client(service, name)
        self._ros.spin_for(SETTLING)
        return self._answer_to(client.call_async(request))

    def _client(self, service: Any, name: str) -> Client:
        client = self._ros.node.create_client(service, name)
        self._ros.wait(client.service_is_ready, "no guard was found")
        return client

    def _answer_to(self, call: Future) -> GuardAnswer:
        self._ros.wait(call.done, "the guard did not answer")
        return GuardAnswer(call.result().success, call.result().message)
