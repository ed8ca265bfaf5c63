"""The link of a client that lives in the same process as a run or a node, as the console does."""

import queue
from collections.abc import Callable
from typing import Any

from musher.base.component import Messages
from musher.base.messages import topics
from musher.base.messages.control import Stop
from musher.base.messages.dialogue import Utterance
from musher.base.messages.standard import first_pose
from musher.base.messages.topics import Topic
from musher.base.messages.world import SiteAddition, ZoneRemoval
from musher.client.link import POSE_SENT, GuardAnswer, GuardRequest, PoseGuess, Update
from musher.explain.sentences import STOPPED

_ONLY_SENDS = "a link inside the robot's own process carries only words, goals, stops, poses and changes to the site"


class InProcessLink:
    """Queues commands, from any thread, for its host to publish.

    It never waits, as that could hold up the host. Its client learns the outcomes from the topics that the host reads.
    """

    def __init__(self, sender: str, wake: Callable[[], object] = lambda: None) -> None:
        """`sender` is who a stop is said to come from, such as "the console". `wake` tells the host of one."""
        self._sender = sender
        self._wake = wake
        self._outbox: queue.SimpleQueue[tuple[Topic[Any], Any]] = queue.SimpleQueue()

    def take_messages(self) -> Messages:
        """For the host: what has been sent since the last call, in order. None has a time yet."""
        return [self._outbox.get() for _ in range(self._outbox.qsize())]

    def send(self, utterance: Utterance, *, stop_first: bool) -> None:
        """Queues words, or a goal's term."""
        if stop_first:
            self.stop()
        self._outbox.put((topics.UTTERANCES, utterance))

    def stop(self) -> GuardAnswer:
        """Queues a stop, which the guard never refuses."""
        self._outbox.put((topics.STOPS, Stop(0.0, self._sender)))
        self._wake()
        return GuardAnswer(True, STOPPED)

    def locate(self, guess: PoseGuess) -> GuardAnswer:
        """Queues the pose."""
        self._outbox.put((topics.INITIAL_POSE, first_pose(guess.pose, guess.within)))
        return GuardAnswer(True, POSE_SENT)

    def change_site(self, change: SiteAddition | ZoneRemoval) -> None:
        """Queues it for the guard, whose answer is in the trace."""
        self._outbox.put((topics.ADDITIONS if isinstance(change, SiteAddition) else topics.REMOVALS, change))

    def ask_guard(self, request: GuardRequest) -> GuardAnswer:
        """Refused: it would have to wait for the host."""
        raise ConnectionError(_ONLY_SENDS)

    def updates(self, seconds: float) -> list[Update]:
        """Refused: it would have to wait for the host."""
        raise ConnectionError(_ONLY_SENDS)

    def heartbeat(self, seconds: float) -> None:
        """Refused: a heartbeat from the robot's own process would not show that an operator is there."""
        raise ConnectionError(_ONLY_SENDS)

    def close(self) -> None:
        """There is nothing to release."""
