"""Where something lies from the robot, in the words that people use for it."""

import math
from collections.abc import Sequence

from musher.base.geometry import spoken, wrap
from musher.base.messages.world import Pose2D
from musher.explain.question import COMPASS

BESIDE = 0.4  # metres off the robot's line, from which a thing is on one side
AHEAD = math.radians(30)
BEHIND = math.radians(135)
_PHRASES = {"any": "", "ahead": " ahead", "left": " on my left", "right": " on my right", "behind": " behind me"}
SIDES = (*_PHRASES, *COMPASS)


def lies(side: str, x: float, y: float, yaw: float) -> bool:
    """For a point in the robot's frame, and the robot's heading. A thing may be both ahead and on the left."""
    bearing = math.atan2(y, x)
    if side in COMPASS:
        return abs(wrap(yaw + bearing - COMPASS[side])) <= math.pi / 4
    return {
        "any": True,
        "ahead": abs(bearing) <= AHEAD,
        "left": y > BESIDE and bearing < BEHIND,
        "right": y < -BESIDE and bearing > -BEHIND,
        "behind": abs(bearing) >= BEHIND,
    }[side]


def side_phrase(side: str) -> str:
    """Such as " on my left"."""
    return _PHRASES.get(side, f" to the {side}")


def whereabouts(x: float, y: float) -> str:
    """Such as "2.1 m away, ahead on my left"."""
    sides = "".join(_PHRASES[side] for side in ("ahead", "left", "right", "behind") if lies(side, x, y, 0.0))
    return f"{math.hypot(x, y):.1f} m away{sides}"


def sighting(noun: str, side: str, descriptions: Sequence[str], most: int = 5) -> str:
    """Such as "I see 2 openings on my left: ...", with the first few described."""
    count = len(descriptions)
    if not count:
        return f"I see no {noun}{side_phrase(side)}."
    rest = f"; and {count - most} more" if count > most else ""
    return f"I see {count} {noun}{'s' * (count > 1)}{side_phrase(side)}: {'; '.join(descriptions[:most])}{rest}."


def viewpoint(pose: Pose2D) -> str:
    """Where a picture was taken."""
    return f"at {spoken(round(pose.x, 2), round(pose.y, 2))}, heading {round(math.degrees(pose.yaw))} degrees"


def pictures_taken(poses: Sequence[Pose2D]) -> str:
    """What a reply says of its command's pictures."""
    if len(poses) == 1:
        return f"I took a picture {viewpoint(poses[0])}."
    return f"I took {len(poses)} pictures, the first {viewpoint(poses[0])}."
