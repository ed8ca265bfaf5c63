"""The one look-up through tf: for a live robot's pose, for the doctor, and for other robots' bags.

It is not `tf2_ros`, which pip and the portable environment lack. A bag must get the same verdict and the same replay
on every machine, so a second implementation is not used where ROS has it either.
"""

from collections.abc import Iterable

from musher.base.geometry import compose
from musher.base.messages import standard
from musher.base.messages.world import Pose2D


class TransformTree:
    """The latest transform of each frame, flattened onto the ground. It does not interpolate between times.

    With `one_robot`, 'a200/lidar' and 'lidar' are the same frame. Without it, each robot's prefix keeps its own apart.
    """

    def __init__(self, transforms: Iterable[standard.Transform] = (), *, one_robot: bool = False) -> None:
        self._one_robot = one_robot
        self._by_child: dict[str, standard.Transform] = {}
        self.update(transforms)

    def update(self, transforms: Iterable[standard.Transform]) -> None:
        """Each replaces the earlier one of its child frame."""
        for transform in transforms:
            self._by_child[self._key(transform.child_frame_id)] = transform

    def frames_named(self, name: str) -> list[str]:
        """The child frames that have this name, under any prefix."""
        return [frame for frame in self._by_child if standard.frame_name(frame) == name]

    def to_parent(self, frame: str) -> standard.Transform | None:
        """The transform that places a frame in its parent, if one has been heard."""
        return self._by_child.get(self._key(frame))

    def chain(self, target: str, frame: str) -> list[standard.Transform] | None:
        """The transforms from a frame up to `target`, under any prefix. None if they do not lead there."""
        links: list[standard.Transform] = []
        while standard.frame_name(frame) != target:
            link = self.to_parent(frame)
            if link is None or len(links) == len(self._by_child):  # the second is a loop
                return None
            links.append(link)
            frame = link.header.frame_id
        return links

    def within(self, target: str, frame: str, pose: Pose2D) -> Pose2D | None:
        """Where a pose that is given in `frame` is in `target`. None if no transforms lead there."""
        links = self.chain(target, frame)
        if links is None:
            return None
        for link in links:
            pose = compose(standard.shift_of(link), pose)
        return pose

    def _key(self, frame: str) -> str:
        if self._one_robot:
            return standard.frame_name(frame)
        return frame.lstrip("/")
