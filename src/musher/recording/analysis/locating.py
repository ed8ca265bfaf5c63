"""Finds where any robot was in the map, from its bag. Where that is in doubt it asks, and gives no verdict."""

import os.path
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rosbags.typesys.stores import ros2_jazzy as jazzy

from musher.base.files.documents import InputError
from musher.base.geometry import compose, relative
from musher.base.messages import codec, standard
from musher.base.messages.topics import Topic
from musher.base.messages.world import Pose2D
from musher.base.topic_remapping import Port
from musher.base.transform_tree import TransformTree
from musher.recording.analysis.pose_coverage import is_finite
from musher.recording.bag.mcap_file import Channel
from musher.recording.bag.reader import BagReader, Recorded, Source

PoseStamped = jazzy.geometry_msgs__msg__PoseStamped
FOREIGN = {
    codec.type_name(kind): kind
    for kind in (
        standard.Odometry,
        standard.PoseEstimate,
        PoseStamped,
        standard.TFMessage,
        standard.LaserScan,
        standard.Twist,
        standard.TwistStamped,
    )
}
_NOT_THE_ROBOT = ("initialpose", "goal_pose", "goal", "set_pose", "goal_update")


def source_of(channel: Channel) -> Source:
    """How to read another robot's topic, whose type is one of FOREIGN."""
    kind = FOREIGN[channel.type]
    return Source(Topic(channel.name, kind, sensor=True), Port(channel.name, kind, reliable=False))


def channels_of(bag: BagReader, *kinds: type) -> list[Channel]:
    """The bag's topics of these message types, within its namespace."""
    return [
        each
        for each in bag.storage.channels
        if FOREIGN.get(each.type) in kinds and each.name.startswith(f"{bag.namespace}/")
    ]


@dataclass(frozen=True)
class _Sample:
    stamp: float
    frame: str
    pose: Pose2D


class Locator:
    """Chooses the topic or the tf frame that tells where the robot was, and follows it through the bag.

    `topic` is the user's choice of it. `start` is where the robot began in the map, for a bag with odometry alone.
    """

    def __init__(self, bag: BagReader, topic: str | None, start: Pose2D | None) -> None:
        self._bag = bag
        self._start = start
        self._origin: Pose2D | None = None
        self.frames = TransformTree()
        self.skipped = 0  # poses that were NaN, or could not be brought into the map
        self.velocity: tuple[float, float] | None = None
        self._transforms = [each for each in bag.storage.channels if FOREIGN.get(each.type) is standard.TFMessage]
        self.channel, self._base = self._choose(self._candidates(topic))
        self._name = self.channel.name if self.channel else f"{bag.namespace}/"
        self.sources: dict[Channel, Source] = {}
        for channel in self._transforms:
            namespace = channel.name.rpartition("/")[0]
            if self._name.startswith(f"{namespace}/"):
                self.sources[channel] = source_of(channel)
        if self.channel:
            self.sources[self.channel] = source_of(self.channel)

    @property
    def description(self) -> str:
        """Where the pose is taken from, for the report."""
        source = self.channel.name if self.channel else "tf"
        return f"{source}, from the given start" if self._start else source

    def follow(self, recorded: Recorded) -> Iterator[tuple[float, Pose2D]]:
        """The poses in the map that a message gives, and those that are NaN."""
        message = recorded.decode()
        if isinstance(message, standard.TFMessage):
            self.frames.update(message.transforms)
            moved = [each for each in message.transforms if each.child_frame_id.lstrip("/") == self._base]
            samples = [_Sample(standard.time_of(each), each.header.frame_id, standard.shift_of(each)) for each in moved]
        else:
            samples = [_Sample(standard.time_of(message), message.header.frame_id, _pose_of(message))]
            self.velocity = standard.velocity_of(message) if isinstance(message, standard.Odometry) else None
        for sample in samples:
            placed = self._in_map(sample.frame, sample.pose) if is_finite(sample.pose) else sample.pose
            if placed is None or not is_finite(placed):
                self.skipped += 1
            if placed is not None:
                yield sample.stamp or recorded.time, placed

    def witnesses(self) -> list[Channel]:
        """The robot's odometry, commands and scan: of each kind, the topic whose name is most like the pose's."""

        def likeness(channel: Channel) -> tuple[int, int]:
            return len(os.path.commonpath([self._name, channel.name])), -len(channel.name)

        found = []
        for kinds in ((standard.Odometry,), (standard.Twist, standard.TwistStamped), (standard.LaserScan,)):
            channels = [each for each in channels_of(self._bag, *kinds) if "/traffic/" not in each.name]
            if channels:
                found.append(max(channels, key=likeness))
        return found

    def _in_map(self, frame: str, pose: Pose2D) -> Pose2D | None:
        if self._start is None:
            return self.frames.within("map", frame, pose)
        if self._origin is None:
            self._origin = compose(self._start, relative(pose, Pose2D()))
        return compose(self._origin, pose)

    def _candidates(self, topic: str | None) -> list[Channel]:
        """The topics that may carry the robot's pose. There are none if the user has chosen tf."""
        poses = channels_of(self._bag, standard.Odometry, standard.PoseEstimate, PoseStamped)
        if not topic:
            return [
                each
                for each in poses
                if each.name.rpartition("/")[2] not in _NOT_THE_ROBOT and "/traffic/" not in each.name
            ]
        name = f"/{topic.lstrip('/')}"
        if not any(each.name == name for each in (*poses, *self._transforms)):
            raise self._doubt(f"it has no pose on {topic}", poses)
        return [each for each in poses if each.name == name]

    def _choose(self, poses: list[Channel]) -> tuple[Channel | None, str]:
        """The topic to follow or, without one, the robot's frame in tf."""
        frames, tree = self._peek(poses)
        in_map = [each for each in poses if standard.frame_name(frames[each.name]) == "map"]
        others = [each for each in poses if each not in in_map]
        if self._start:
            by_preference = [others, poses]
        else:
            truths = [each for each in in_map if each.name.endswith("/ground_truth")]
            reachable = [each for each in others if _reaches_the_map(tree, frames[each.name])]
            by_preference = [truths, in_map, reachable]
            # Odometry that tf brings into the map is preferred to a localiser's own topic, which may speak seldom.
            if len(reachable) == 1 and len(in_map) < 2:
                by_preference = [truths, reachable]
        for candidates in by_preference:
            if len(candidates) > 1:
                raise self._doubt("several topics could be the robot's pose", candidates)
            if candidates:
                return candidates[0], ""
        bases = [each for each in _bases(tree) if self._start or _reaches_the_map(tree, each)]
        if len(bases) == 1:
            return None, bases[0]
        if others:
            where = ", ".join(f"{each.name} is in '{frames[each.name]}'" for each in others)
            raise InputError(
                f"{where}, and no tf leads from there to 'map'. Where did the robot start? Say so with --start X,Y,YAW",
                str(self._bag.folder),
            )
        raise InputError(
            "it holds no pose of a robot: no Odometry, no stamped pose, and no tf from map to base_link",
            str(self._bag.folder),
        )

    def _peek(self, poses: list[Channel]) -> tuple[dict[str, str], TransformTree]:
        """Each topic's frame, and tf as it stands once it reaches the map, if it ever does."""
        frames: dict[str, str] = {}
        tree = TransformTree()
        for recorded in self._bag.read({each: source_of(each) for each in (*poses, *self._transforms)}):
            if recorded.topic.type is standard.TFMessage:
                tree.update(recorded.decode().transforms)
            elif recorded.topic.name not in frames:
                frames[recorded.topic.name] = recorded.decode().header.frame_id
            if len(frames) < len(poses):
                continue
            if poses and (self._start or not self._transforms):
                break
            outside_the_map = [each for each in frames.values() if standard.frame_name(each) != "map"]
            awaited = outside_the_map or [*frames.values(), *_bases(tree)]
            if any(_reaches_the_map(tree, each) for each in awaited):
                break
        return frames, tree

    def _doubt(self, cause: str, candidates: list[Channel]) -> InputError:
        return InputError(
            f"{cause}. Which is it? Choose with --pose: {', '.join(each.name for each in candidates)}",
            str(self._bag.folder),
        )


def _bases(tree: TransformTree) -> list[str]:
    """The frames that are a robot's own."""
    return tree.frames_named("base_link") or tree.frames_named("base_footprint")


def _reaches_the_map(tree: TransformTree, frame: str) -> bool:
    return tree.chain("map", frame) is not None


def _pose_of(message: Any) -> Pose2D:
    if isinstance(message, PoseStamped):
        message = standard.PoseEstimate(message.header, message)  # type: ignore[arg-type]
    return standard.pose_of(message)
