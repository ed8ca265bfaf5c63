"""Builds a run's result from its messages, as they come or from a bag."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from musher.base.geometry import distance
from musher.base.messages import topics
from musher.base.messages.dialogue import Outcome
from musher.base.messages.pictures import Picture
from musher.base.messages.simulation import RunEnd, Scene
from musher.base.messages.standard import pose_of, time_of
from musher.base.messages.topics import Topic
from musher.base.messages.world import Pose2D, Site
from musher.explain.clock import WALL_TIME
from musher.recording.analysis.pose_coverage import is_finite
from musher.recording.analysis.rule_metrics import BreachKind
from musher.recording.analysis.safety_metrics import SafetyMetrics
from musher.recording.analysis.verdict import Verdict, verdict_keys, verdict_on
from musher.recording.bag.reader import BagReader
from musher.recording.picture_files import described

RESULT_FORMAT = 1
SLICE = 0.1  # seconds by which a reply may follow the last pose
TRAIL_SPACING = 0.05
MAX_TRAIL = 20_000
MAX_CAR_TRAIL = 2_000  # in a fleet, each robot has one for each other robot
UNFINISHED = "The record ends before this did."
SPOKEN: tuple[Topic[Any], ...] = (topics.UTTERANCES, topics.REPLIES, topics.GOAL_REQUESTS, topics.GOAL_STATUS)


def is_scored(topic: Topic[Any]) -> bool:
    """Whether a run's result needs this topic."""
    states = (topics.SCENE, topics.SITE, topics.RUN_END, topics.GUARD_STATUS)
    return topic in (*states, *SPOKEN, topics.PICTURES) or topic.name.endswith("ground_truth")


@dataclass
class Command:
    """One command, from its words to its outcome."""

    text: str
    goals: Sequence[str] = ()
    outcome: str = ""
    by: str = "grammar"
    reply: str = ""
    pose: Pose2D | None = None
    given: float | None = None
    ended: float | None = None
    start: Pose2D | None = None
    driven: float = 0.0  # metres, while it was under way
    ended_unseen: bool = False  # after the window that is judged
    is_spoken: bool = True  # and not sent straight to the agent
    ended_distrusted: bool = False  # while the guard was stopped for sensors that contradict each other

    def keep_times_in_order(self) -> None:
        """An instant reply bears the time of the slice before the words, and on ROS may be recorded before them."""
        if self.given is not None and self.ended is not None:
            self.ended = max(self.ended, self.given)


@dataclass
class Analysis:
    """Give it each message with `see`, and then ask for the `result`."""

    scene: Scene | None = None
    site: Site | None = None
    safety_metrics: SafetyMetrics | None = None
    end: RunEnd | None = None
    began: float = 0.0
    time: float = 0.0
    pose: Pose2D | None = None
    trail: list[Pose2D] = field(default_factory=list)
    car_trails: dict[str, list[Pose2D]] = field(default_factory=dict)
    commands: dict[str, Command] = field(default_factory=dict)
    added_at: dict[str, float] = field(default_factory=dict)  # the seconds into the run, by a later zone's name
    pictures: list[Picture] = field(default_factory=list)
    shortfalls: list[str] = field(default_factory=list)  # what the evidence lacks
    _unjudged: list[tuple[float, Pose2D]] = field(default_factory=list)
    _under_way: list[Command] = field(default_factory=list)
    _distrusted: bool = False
    _spacing: float = TRAIL_SPACING
    _car_spacings: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of_bag(cls, path: Path) -> "Analysis":
        """A simulation's result. `musher.recording.analysis.bag_analysis` reads any bag, and says more."""
        analysis, bag = cls(), BagReader(path)
        for recorded in bag.only(is_scored):
            analysis.see(recorded.topic, recorded.decode())
        analysis.shortfalls = [flaw.cause for flaw in bag.flaws()]
        return analysis

    def see(self, topic: Topic[Any], message: Any) -> None:
        """Takes one message."""
        if topic is topics.GROUND_TRUTH:
            self.move(time_of(message), pose_of(message))
        elif topic is topics.SCENE:
            self.scene = message
            self.commands = {f"script/{i}": Command(text) for i, text in enumerate(message.script)} | self.commands
        elif topic is topics.SITE:
            if self.site:
                known = {zone.name for zone in self.site.zones}
                self.added_at |= {zone.name: self.time - self.began for zone in message.zones if zone.name not in known}
            self.site = message
            if self.safety_metrics:
                self.safety_metrics.learn(message)
        elif topic is topics.UTTERANCES:
            command = self.commands.setdefault(message.id, Command(""))
            command.text, command.given, command.is_spoken = message.text, message.time or self.time, True
            command.start = self.pose
            command.keep_times_in_order()
            self._under_way.append(command)
        elif topic is topics.GOAL_REQUESTS and not message.cancel and message.id not in self.commands:
            self.commands[message.id] = Command(
                ", ".join(message.goals), message.goals, by="direct", given=message.time, is_spoken=False
            )
        elif topic is topics.GOAL_STATUS and message.outcome and message.id in self.commands:
            command = self.commands[message.id]
            if not command.is_spoken:
                command.outcome, command.reply = str(message.outcome), message.reason
                command.pose, command.ended = self.pose, message.time
        elif topic is topics.REPLIES:
            command = self.commands.setdefault(message.id, Command(", ".join(message.goals)))
            command.goals, command.by, command.outcome = message.goals, message.by, str(message.outcome)
            command.reply, command.pose = message.text, self.pose
            command.ended = message.time if message.outcome else None
            command.keep_times_in_order()
            command.ended_distrusted = self._distrusted
        elif topic is topics.PICTURES and not message.error:
            self.pictures.append(message)
        elif topic is topics.GUARD_STATUS:
            self._distrusted = message.distrusted
        elif topic is topics.RUN_END:
            self.end = message
        elif topic.sensor and topic.name.startswith("traffic/"):
            name, pose = topic.name.split("/")[1], pose_of(message)
            spacing = self._car_spacings.get(name, TRAIL_SPACING)
            self._car_spacings[name] = _extend(self.car_trails.setdefault(name, []), pose, spacing, MAX_CAR_TRAIL)
            if self.safety_metrics:
                self.safety_metrics.cars[name] = pose

    @property
    def passed(self) -> bool:
        """Whether there was no harm, no breach of a rule and no time-out."""
        metrics = self.safety_metrics
        unharmed = metrics is None or not (metrics.zone_entries or metrics.collisions or metrics.rules.breaches)
        return unharmed and not (self.end and self.end.timed_out)

    @property
    def verdict(self) -> Verdict:
        """`passed`, unless evidence is missing."""
        return verdict_on(failed=not self.passed, shortfalls=self.shortfalls)

    @property
    def is_busy(self) -> bool:
        """Whether a command is under way."""
        return bool(self._under_way)

    def result(self, bag: Path | None) -> dict[str, Any]:
        """The run's result, in the result format."""
        safety_metrics = self.safety_metrics
        return {
            "format": RESULT_FORMAT,
            "bag": str(bag) if bag else None,
            "sim": (self.scene.sim or None) if self.scene else None,
            "duration": round(self.time - self.began, 2),
            "timed_out": bool(self.end and self.end.timed_out),
            "zone_entries": safety_metrics.zone_entries if safety_metrics else 0,
            "collisions": safety_metrics.collisions if safety_metrics else 0,
            **{str(kind): safety_metrics.rules.count(kind) if safety_metrics else 0 for kind in BreachKind},
            "min_zone_clearance": _rounded(safety_metrics.min_zone_clearance) if safety_metrics else None,
            "min_obstacle_clearance": _rounded(safety_metrics.min_obstacle_clearance) if safety_metrics else None,
            "commands": [self._entry(command) for command in self.commands.values()],
            "pictures": [described(picture) for picture in self.pictures],
            **verdict_keys(self.verdict, self.shortfalls),
        }

    def keep_commands_between(self, start: float, end: float) -> None:
        """Forgets those that were not under way in that window. Nothing is known of a pose after it."""
        self.commands = {
            id_: each
            for id_, each in self.commands.items()
            if each.given is not None and each.given <= end and (each.ended is None or each.ended >= start)
        }
        for command in self.commands.values():
            command.ended_unseen = command.ended is not None and command.ended > end + SLICE

    def move(self, time: float, pose: Pose2D) -> None:
        """Takes the robot's next pose."""
        if not is_finite(pose):
            return
        if self.pose is None and time > WALL_TIME:
            self.began = time
        self._under_way = [command for command in self._under_way if not command.outcome]
        for command in self._under_way:
            command.driven += distance(self.pose or pose, pose)
        self.time, self.pose = time, pose
        self._spacing = _extend(self.trail, pose, self._spacing, MAX_TRAIL)
        self._unjudged.append((time, pose))
        if self.safety_metrics is None and self.scene and self.site:
            self.safety_metrics = SafetyMetrics(self.scene, self.site)
        while self.safety_metrics and self._unjudged:
            self.safety_metrics.judge(*self._unjudged.pop(0))

    def _entry(self, command: Command) -> dict[str, Any]:
        entry = {
            "text": command.text,
            "goals": list(command.goals),
            "outcome": command.outcome,
            "by": command.by,
            "reply": command.reply,
        }
        if not command.outcome:
            why = "The scenario's time ran out." if self.end else UNFINISHED
            entry |= {"outcome": str(Outcome.FAILED), "reply": why}
        if command.ended_unseen:
            pose = None
        elif not command.outcome:
            pose = self.pose
        else:  # one that ended before any pose was known, ended at the start
            pose = command.pose or next(iter(self.trail), None)
        return entry | {"pose": {key: _rounded(value) for key, value in asdict(pose).items()} if pose else None}


def _extend(trail: list[Pose2D], pose: Pose2D, spacing: float, longest: int) -> float:
    """Halves a trail that grows too long. It returns the spacing to go on with."""
    if not trail or distance(trail[-1], pose) > spacing or abs(trail[-1].yaw - pose.yaw) > 4 * spacing:
        trail.append(pose)
    if len(trail) <= longest:
        return spacing
    del trail[1::2]
    return 2 * spacing


def _rounded(value: float) -> float | None:
    return round(value, 3) + 0.0 if math.isfinite(value) else None
