"""Poses and points in the plane."""

import cmath
import math

import numpy as np
from numpy.typing import NDArray

from musher.base.messages.world import Floats32, Point2D, Pose2D

Floats = NDArray[np.float64]


def wrap(angle: float) -> float:
    """The same angle, from -pi up to pi."""
    return (angle + math.pi) % math.tau - math.pi


def distance(a: Pose2D | Point2D, b: Pose2D | Point2D) -> float:
    """In the plane, whatever the headings."""
    return math.hypot(a.x - b.x, a.y - b.y)


def compose(frame: Pose2D, local: Pose2D) -> Pose2D:
    """Where `local`, given relative to `frame`, is in the frame's parent."""
    cos = math.cos(frame.yaw)
    sin = math.sin(frame.yaw)
    x = frame.x + cos * local.x - sin * local.y
    y = frame.y + sin * local.x + cos * local.y
    return Pose2D(x, y, wrap(frame.yaw + local.yaw))


def relative(frame: Pose2D, pose: Pose2D) -> Pose2D:
    """Where `pose` is as seen from `frame`."""
    cos = math.cos(frame.yaw)
    sin = math.sin(frame.yaw)
    dx = pose.x - frame.x
    dy = pose.y - frame.y
    return Pose2D(cos * dx + sin * dy, cos * dy - sin * dx, wrap(pose.yaw - frame.yaw))


def advance(pose: Pose2D, length: float, turn: float) -> Pose2D:
    """The pose after an arc."""
    if abs(turn) < 1e-9:
        chord = length
    else:
        chord = length * math.sin(turn / 2) / (turn / 2)
    course = pose.yaw + turn / 2
    return Pose2D(pose.x + chord * math.cos(course), pose.y + chord * math.sin(course), wrap(pose.yaw + turn))


def to_parent(frame: Pose2D, points: Floats) -> Floats:
    """Points given relative to `frame`, in the frame's parent."""
    moved = as_complex(points) * cmath.rect(1.0, frame.yaw) + complex(frame.x, frame.y)
    return moved.view(np.float64)


def to_local(frame: Pose2D, points: Floats) -> Floats:
    """Points as seen from `frame`."""
    moved = (as_complex(points) - complex(frame.x, frame.y)) * cmath.rect(1.0, -frame.yaw)
    return moved.view(np.float64)


def as_complex(points: Floats) -> NDArray[np.complex128]:
    """Points as one column of x + iy. NumPy turns and shifts these several times as fast as rows of two."""
    return np.ascontiguousarray(points, np.float64).view(np.complex128)


def pack(rows: Floats) -> Floats32:
    """Rows as the flat 32-bit floats of a message."""
    return rows.astype(np.float32).ravel()


def unpack(flat: Floats32, columns: int = 2) -> Floats:
    """A message's flat floats as rows."""
    return flat.astype(np.float64).reshape(-1, columns)


def spoken(x: float, y: float) -> str:
    """A point as sentences give it, to the centimetre."""
    return f"({round(x, 2) + 0.0:.10g}, {round(y, 2) + 0.0:.10g})"


class Headway:
    """Tells how long a robot has stayed where it is."""

    METRES = 0.15  # less than this is still staying
    RADIANS = 0.3

    def __init__(self) -> None:
        self._anchor: tuple[Pose2D, float] | None = None

    def stood_for(self, pose: Pose2D, now: float) -> float:
        """The seconds since the robot last made headway. Call it at every step."""
        at, since = self._anchor or (pose, now)
        if distance(at, pose) > self.METRES or abs(wrap(at.yaw - pose.yaw)) > self.RADIANS:
            at = pose
            since = now
        self._anchor = at, since
        return now - since
