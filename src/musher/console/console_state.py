"""All that the console knows, by time, from a running robot or from a bag."""

import bisect
import math
import threading
from collections import defaultdict
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Any

from musher.base.messages import topics
from musher.base.messages.console_topics import KEPT, SAMPLED, WATCHED
from musher.base.messages.dialogue import Reply
from musher.base.messages.pictures import Picture
from musher.base.messages.standard import time_of
from musher.base.messages.topics import Topic
from musher.base.messages.trace import NodeStart
from musher.base.robot_profile import RobotProfile
from musher.base.robot_profile_file import load_robot
from musher.explain.clock import Clock
from musher.explain.history import History
from musher.recording.analysis.timeline import Timeline
from musher.recording.bag.reader import BagReader, Recorded, settings_of

BAG_PERIOD = 0.099  # seconds between the samples of a bag that are kept
BAG_STEP_PERIOD = 0.3
MAX_LIVE_PICTURES = 100
MAX_LIVE = 2000  # exchanges, and spans
SILENCE = 1.5  # seconds
_DECODED_WHEN_SHOWN = (topics.SCAN, topics.ODOM)  # not cmd_vel, which may be a Twist and have no stamp to read
_OF_THE_TIMELINE = (topics.GUARD_STATUS, topics.DECISIONS, topics.PROPOSALS, topics.UTTERANCES, topics.REPLIES)


@dataclass
class Exchange:
    """Something that was said to the robot, and its replies."""

    id: str
    time: float
    said: str
    replies: list[Reply] = field(default_factory=list)
    program: str = ""


@dataclass
class _Series:
    times: list[float] = field(default_factory=list)
    messages: list[Any] = field(default_factory=list)


class ConsoleState:
    """A live one keeps only what is recent. Hold `lock` while using it, as the server has a thread of its own."""

    def __init__(self, *, live: bool, clock: Clock | None = None) -> None:
        """A live one's clock begins with its first percepts."""
        self.lock = threading.RLock()
        self.live = live
        self.clock = clock or Clock(0, 0.0)
        self.is_read = False  # to the end of its bag
        self.is_cut_off = False
        self.changes = 0  # counts what may have changed the timeline
        self.history = History(bounded=live)
        self.timeline = Timeline(-math.inf, math.inf)
        self.exchanges: dict[str, Exchange] = {}
        self.pictures: dict[int, Picture] = {}  # in the order in which they came
        self.robot: RobotProfile | None = None
        self.programs: dict[str, list[str]] = {}
        self.starts: dict[str, list[float]] = defaultdict(list)
        self.now = 0.0
        self._series: dict[object, _Series] = defaultdict(_Series)  # by topic, or by a node's name
        self._heard_at: dict[object, float] = {}  # by this computer's clock, which goes on when the robot's does not

    def read(self, bag: BagReader) -> None:
        """Takes in a recording of Musher's. The page may be drawn meanwhile."""
        for recorded in bag.only(WATCHED.__contains__):
            with self.lock:
                if recorded.topic is topics.STEPS:
                    self.note_step(node_of(recorded.data))
                elif recorded.topic in _DECODED_WHEN_SHOWN:
                    self._keep(recorded.topic, recorded.stamp() or self.now, recorded, BAG_PERIOD)
                elif (message := recorded.decode()) is not None:
                    self.see(recorded.topic, message)
        self.is_read = True

    @property
    def earliest(self) -> float:
        """The time of the first pose that it still holds."""
        return self.history.poses[0].time if self.history.poses else self.clock.began

    def see_safely(self, topic: Topic[Any], message: Any) -> None:
        """`see`, under the lock."""
        with self.lock:
            self.see(topic, message)

    def see(self, topic: Topic[Any], message: Any) -> None:
        """Takes in one message."""
        if topic is topics.PERCEPTS:
            self.now = message.time
            self.history.see(message)
            if self.live and self.history.began != self.clock.began:
                self.clock = replace(self.clock, began=self.history.began)
            self.history.began = self.clock.began
        elif topic is topics.MIND:
            self.history.note_mind(message)
        elif topic is topics.GUARD_STATUS:
            self.timeline.see_guard(message)
            self.history.note_guard(message)
        self.changes += topic in _OF_THE_TIMELINE
        if topic in SAMPLED:
            self._keep(topic, time_of(message) or self.now, message, BAG_PERIOD)
        elif topic in KEPT:
            self._keep(topic, self.now, message)
        elif topic is topics.DECISIONS:
            self.history.note(message)
            self.timeline.decide(message)
        elif topic is topics.PROPOSALS:
            self.timeline.propose(message)
        elif topic is topics.UTTERANCES:
            exchange = self._exchange(message.id)
            exchange.said = message.text[:1000]
            exchange.program = message.program
        elif topic is topics.REPLIES:
            self._exchange(message.id).replies.append(message)
        elif topic is topics.PICTURES and not message.error:
            index = max(self.pictures, default=0) + 1
            self.pictures[index] = message
            if self.live:
                self.pictures.pop(index - MAX_LIVE_PICTURES, None)
        elif topic is topics.STEPS:
            self.note_step(message.node)
        elif topic is topics.STARTS:
            self._start(message)
        if self.live and len(self.timeline.spans) + len(self.exchanges) > 2 * MAX_LIVE:
            self._forget_all_but(MAX_LIVE // 2)

    def note_step(self, node: str) -> None:
        """Notes that a node is alive."""
        self._keep(node, self.now, None, BAG_STEP_PERIOD)

    def latest(self, key: object, time: float) -> Any:
        """A topic's last message at that time, or None."""
        index = self._index(key, time)
        if index < 0:
            return None
        message = self._series[key].messages[index]
        return message.decode() if isinstance(message, Recorded) else message

    def age(self, key: object, time: float) -> float:
        """How long a topic, or a node of that name, had been silent at that time."""
        index = self._index(key, time)
        if index < 0:
            return math.inf
        return max(time - self._series[key].times[index], 0.0)

    def is_silent(self, key: object, time: float) -> bool:
        """Whether a topic, or a node of that name, has not been heard lately, or never."""
        if self.live:
            return monotonic() - self._heard_at.get(key, -math.inf) > SILENCE
        return self.age(key, time) > SILENCE

    def has_fallen_silent(self, key: object, time: float) -> bool:
        """The same, for one that has been heard before."""
        return self.age(key, time) < math.inf and self.is_silent(key, time)

    def has_broken_off(self, time: float) -> bool:
        """Whether that is the last moment of a bag that was cut off."""
        return self.is_cut_off and time > self.now - 2 * BAG_PERIOD

    def _exchange(self, command_id: str) -> Exchange:
        return self.exchanges.setdefault(command_id, Exchange(command_id, self.now, ""))

    def _index(self, key: object, time: float) -> int:
        times = self._series[key].times
        if self.live:
            return len(times) - 1
        return bisect.bisect_right(times, time + 1e-6) - 1

    def _keep(self, key: object, time: float, message: Any, period: float = 0.0) -> None:
        """Of a live robot only the last message is kept, and of a bag one in each `period`."""
        series = self._series[key]
        if self.live:
            self._heard_at[key] = monotonic()
            series.times = [time]
            series.messages = [message]
        elif not series.times or time - series.times[-1] >= period:
            series.times.append(time)
            series.messages.append(message)

    def _forget_all_but(self, count: int) -> None:
        """A span that is still open stays, however old."""
        spans = self.timeline.spans
        self.timeline.spans = [each for each in spans[:-count] if math.isinf(each.end)] + spans[-count:]
        self.exchanges = dict(list(self.exchanges.items())[-count:])

    def _start(self, start: NodeStart) -> None:
        self.starts[start.node].append(self.now)
        if start.node == "guard":
            settings, documents = settings_of(start)
            self.robot = load_robot(settings.robot, documents)
        self.programs |= {each.key: each.value.splitlines() for each in start.documents if each.key.endswith(".asl")}


def node_of(step: bytes) -> str:
    """The name that an encoded Step begins with. There are too many to decode."""
    return step[8 : 7 + step[4]].decode(errors="replace")
