"""Finds where any robot was in the map, from its bag. Where that is in doubt it asks, and gives no verdict."""

import os.path
from collections.abc import Iterator
from typing import Any

from rosbags.typesys.stores import ros2_jazzy as jazzy

from musher.base.files.documents import InputError
from musher.base.geometry import compose, relative
from musher.base.messages import codec, standard
from musher.base.messages.topics import Topic
from musher.base.messages.world import Pose2D
from musher.base.topic_remapping import Port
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
_BASES = ("base_link", "base_footprint")


def source_of(channel: Channel) -> Source:
    kind = FOREIGN[channel.type]
    return Source(Topic(channel.name, kind, sensor=True), Port(channel.name, kind, reliable=False))


def channels_of(bag: BagReader, *kinds: type) -> list[Channel]:
    return [
        each
        for each in bag.storage.channels
        if FOREIGN.get(each.type) in kinds and each.name.startswith(f"{bag.namespace}/")
    ]


class Frames:
    """The latest transform of each frame, flattened onto the ground."""

    def __init__(self) -> None:
        self._links: dict[str, tuple[str, Pose2D]] = {}

    def hear(self, message: standard.TFMessage) -> None:
        for each in message.transforms:
            self._links[each.child_frame_id.lstrip("/")] = each.header.frame_id.lstrip("/"), standard.shift_of(each)

    def bases(self) -> list[str]:
        return next(
            filter(None, ([name for name in self._links if standard.frame_name(name) == base] for base in _BASES)), []
        )

    def within(self, target: str, frame: str, pose: Pose2D) -> Pose2D | None:
        frame = frame.lstrip("/")
        for _ in range(len(self._links) + 1):
            if standard.frame_name(frame) == target:
                return pose
            if frame not in self._links:
                break
            frame, shift = self._links[frame]
            pose = compose(shift, pose)
        return None


class Locator:
    def __init__(self, bag: BagReader, topic: str | None, start: Pose2D | None) -> None:
        self._bag, self._start = bag, start
        self._origin: Pose2D | None = None
        self.frames, self.skipped = Frames(), 0
        self.velocity: tuple[float, float] | None = None
        self._transforms = [each for each in bag.storage.channels if FOREIGN.get(each.type) is standard.TFMessage]
        poses = channels_of(bag, standard.Odometry, standard.PoseEstimate, PoseStamped)
        if topic:
            named = [each for each in (*poses, *self._transforms) if each.name == f"/{topic.lstrip('/')}"]
            if not named:
                raise self._doubt(f"it has no pose on {topic}", poses)
            poses = [each for each in named if each in poses]
        else:
            poses = [
                each
                for each in poses
                if each.name.rpartition("/")[2] not in _NOT_THE_ROBOT and "/traffic/" not in each.name
            ]
        self.channel, self._base = self._choose(poses)
        chosen = self.channel.name if self.channel else f"{bag.namespace}/"
        self.sources = {
            each: source_of(each) for each in self._transforms if chosen.startswith(each.name.rpartition("/")[0] + "/")
        }
        self.sources |= {self.channel: source_of(self.channel)} if self.channel else {}

    @property
    def description(self) -> str:
        return f"{self.channel.name if self.channel else 'tf'}{', from the given start' if self._start else ''}"

    def follow(self, recorded: Recorded) -> Iterator[tuple[float, Pose2D]]:
        """The poses in the map that a message gives, and those that are NaN."""
        message = recorded.decode()
        if isinstance(message, standard.TFMessage):
            self.frames.hear(message)
            moved = [each for each in message.transforms if each.child_frame_id.lstrip("/") == self._base]
            samples = [(standard.time_of(each), each.header.frame_id, standard.shift_of(each)) for each in moved]
        else:
            samples = [(standard.time_of(message), message.header.frame_id, _pose_of(message))]
            self.velocity = standard.velocity_of(message) if isinstance(message, standard.Odometry) else None
        for stamp, frame, pose in samples:
            placed = self._in_map(frame, pose) if is_finite(pose) else pose
            if placed is None or not is_finite(placed):
                self.skipped += 1
            if placed is not None:
                yield stamp or recorded.time, placed

    def witnesses(self) -> list[Channel]:
        """The robot's odometry, commands and scan: of each kind, the topic whose name is most like the pose's."""
        own = self.channel.name if self.channel else f"{self._bag.namespace}/"

        def kinship(channel: Channel) -> tuple[int, int]:
            return len(os.path.commonpath([own, channel.name])), -len(channel.name)

        found = []
        for kinds in ((standard.Odometry,), (standard.Twist, standard.TwistStamped), (standard.LaserScan,)):
            if channels := [each for each in channels_of(self._bag, *kinds) if "/traffic/" not in each.name]:
                found.append(max(channels, key=kinship))
        return found

    def _in_map(self, frame: str, pose: Pose2D) -> Pose2D | None:
        if self._start is None:
            return self.frames.within("map", frame, pose)
        self._origin = self._origin or compose(self._start, relative(pose, Pose2D()))
        return compose(self._origin, pose)

    def _choose(self, poses: list[Channel]) -> tuple[Channel | None, str]:
        """Odometry that tf brings into the map is preferred to a localiser's own topic, which may speak seldom."""
        frames, tree = self._peek(poses)
        in_map = [each for each in poses if standard.frame_name(frames[each.name]) == "map"]
        truths = [each for each in in_map if each.name.endswith("/ground_truth")]
        others = [each for each in poses if each not in in_map]
        reachable = [each for each in others if self._start or tree.within("map", frames[each.name], Pose2D())]
        for candidates in (
            (others, poses)
            if self._start
            else (truths, reachable if len(reachable) == 1 and len(in_map) < 2 else [], in_map, reachable)
        ):
            if len(candidates) > 1:
                raise self._doubt("several topics could be the robot's pose", candidates)
            if candidates:
                return candidates[0], ""
        if len(bases := [each for each in tree.bases() if self._start or tree.within("map", each, Pose2D())]) == 1:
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

    def _peek(self, poses: list[Channel]) -> tuple[dict[str, str], Frames]:
        """Each topic's frame, and tf as it stands once it reaches the map, if it ever does."""
        frames, tree = dict[str, str](), Frames()
        for recorded in self._bag.read({each: source_of(each) for each in (*poses, *self._transforms)}):
            if recorded.topic.type is standard.TFMessage:
                tree.hear(recorded.decode())
            elif recorded.topic.name not in frames:
                frames[recorded.topic.name] = recorded.decode().header.frame_id
            if len(frames) == len(poses) and (
                any(
                    tree.within("map", each, Pose2D())
                    for each in [each for each in frames.values() if standard.frame_name(each) != "map"]
                    or [*frames.values(), *tree.bases()]
                )
                or (poses and (self._start or not self._transforms))
            ):
                break
        return frames, tree

    def _doubt(self, cause: str, candidates: list[Channel]) -> InputError:
        return InputError(
            f"{cause}. Which is it? Choose with --pose: {', '.join(each.name for each in candidates)}",
            str(self._bag.folder),
        )


def _pose_of(message: Any) -> Pose2D:
    if isinstance(message, PoseStamped):
        message = standard.PoseEstimate(message.header, message)  # type: ignore[arg-type]
    return standard.pose_of(message)
