"""Gives the recorder time to find a sensor that starts after Musher. Replay needs every message that a node took."""

from musher.base.component import Messages
from musher.base.messages import topics

LATE = 2.0  # seconds after the node's start; the recorder had found earlier publishers before the node listened
HEAD_START = 1.0
HELD = (*topics.SCANS, topics.ODOM, topics.POSE, topics.ODOM_ORIGIN)  # without which the robot stands anyway


class LateSensors:
    """Of a late sensor's first second, a node gets only the last message, since a localiser may send no other."""

    def __init__(self, started: float) -> None:
        self._started = started
        self._heard_from: dict[object, float] = {}  # the time from which each topic is passed on
        self._held: dict[object, Messages] = {}

    def sift(self, inputs: Messages, now: float) -> Messages:
        """The inputs that the node may take now. All times are on one steady clock."""
        passed: Messages = []
        for topic, message in inputs:
            if topic in HELD and topic not in self._heard_from:
                self._heard_from[topic] = now + HEAD_START if now - self._started > LATE else now
            if now < self._heard_from.get(topic, now):
                self._held[topic] = [(topic, message)]
            else:
                passed.append((topic, message))
        due = [topic for topic in self._held if now >= self._heard_from[topic]]
        return [*(each for topic in due for each in self._held.pop(topic)), *passed]
