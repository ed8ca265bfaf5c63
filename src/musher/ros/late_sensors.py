"""Gives the recorder time to find a base that starts after Musher. Replay needs every message that a node took."""

import math
from typing import Any

from musher.base.component import Messages
from musher.base.messages import topics
from musher.base.messages.topics import Topic

LATE = 2.0  # seconds after the node's start; the recorder had found earlier publishers before the node listened
HEAD_START = 3.5  # Fast DDS announces a participant again every 3 s
OF_THE_BASE = (*topics.SCANS, topics.ODOM)  # the robot stands until all are heard
HELD = (*OF_THE_BASE, topics.POSE, topics.ODOM_ORIGIN)


class LateSensors:
    """Of a late base's first seconds, a node gets only each last message, since a localiser may send no other."""

    def __init__(self, started: float) -> None:
        self._started = started
        self._heard: set[object] = set()
        self._holds_until = -math.inf
        self._held: dict[Topic[Any], Any] = {}

    def sift(self, inputs: Messages, now: float) -> Messages:
        """The inputs that the node may take now. All times are on one steady clock."""
        new = {topic for topic, _ in inputs if topic in OF_THE_BASE} - self._heard
        self._heard |= new
        if new and now - self._started > LATE:
            self._holds_until = now + HEAD_START
        if now < self._holds_until:
            self._held |= {topic: message for topic, message in inputs if topic in HELD}
            return [(topic, message) for topic, message in inputs if topic not in HELD]
        held, self._held = self._held, {}
        return [*held.items(), *inputs]
