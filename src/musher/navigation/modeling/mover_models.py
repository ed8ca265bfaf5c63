"""What each mover is believed to intend, and the revision of that belief when it predicts wrongly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from musher.base.geometry import Floats, advance, distance
from musher.base.messages.causes import Cause
from musher.base.messages.reasons import Reason, because
from musher.base.messages.world import Mover, Percepts
from musher.navigation.modeling.mover_kinds import kind_of

CHECK_AFTER = 0.6
SURPRISE = 0.3  # metres of error, plus a fifth of the way that it should have come
SLOWING = 0.35  # the share of its speed that a mover must lose to be thought stopping


class Intention(StrEnum):
    """What a mover is taken to be doing, against the robot's own way."""

    CARRY_ON = "carry on"
    CROSS = "cross"
    STOP = "stop"


@dataclass(frozen=True)
class Model:
    """A mover, and what it is expected to do."""

    mover: Mover
    intention: Intention
    braking: float = 0.0
    course: float = 0.0  # of the robot's own way

    def travel(self, times: Floats) -> Floats:
        """Metres along its heading after each time."""
        until = times
        if self.braking:
            until = np.minimum(times, self.mover.speed / self.braking)
        travelled: Floats = self.mover.speed * until - self.braking * until**2 / 2
        return travelled

    def describe(self, percepts: Percepts) -> Reason:
        """The mover and what it is doing, as a reason for giving way to it."""
        mover = self.mover
        size = kind_of(mover, percepts)
        x, y = round(mover.pose.x, 1), round(mover.pose.y, 1)
        angle = math.remainder(mover.pose.yaw - self.course, math.tau)
        if self.intention is Intention.CROSS:
            side = "right" if angle > 0 else "left"
            return because(Cause.MOVER_CROSSING, size=size, side=side, x=x, y=y, speed=mover.speed)
        if self.intention is Intention.STOP:
            cause = Cause.MOVER_STOPPING
        elif abs(angle) > math.pi / 2:
            cause = Cause.MOVER_ONCOMING
        else:
            cause = Cause.MOVER_GOING_MY_WAY
        return because(cause, size=size, x=x, y=y, speed=mover.speed)


@dataclass(frozen=True)
class Revision:
    """A model that was replaced, and by how many metres it had been wrong."""

    before: Model
    after: Model
    error: float


class Models:
    """Keeps a model of each mover, and checks it against what the mover then does."""

    def __init__(self) -> None:
        self._predictions: dict[int, tuple[float, Model]] = {}

    def update(self, movers: Sequence[Mover], course: float, now: float) -> tuple[list[Model], list[Revision]]:
        """`course` is the direction of the robot's own way, against which a mover carries on or crosses."""
        models, revisions, predictions = [], [], {}
        for mover in movers:
            going = Intention.CROSS if abs(math.sin(mover.pose.yaw - course)) > 0.5 else Intention.CARRY_ON
            made_at, earlier = self._predictions.get(mover.id, (now, Model(mover, going, 0.0, course)))
            elapsed, lost = now - made_at, earlier.mover.speed - mover.speed
            if elapsed < CHECK_AFTER:
                models.append(Model(mover, earlier.intention if earlier.braking else going, earlier.braking, course))
                predictions[mover.id] = made_at, earlier
                continue
            slowing = lost > SLOWING * earlier.mover.speed
            model = Model(mover, going, 0.0, course)
            if slowing:
                model = Model(mover, Intention.STOP, lost / elapsed, course)
            models.append(model)
            predictions[mover.id] = now, model
            expected = float(earlier.travel(np.array([elapsed]))[0])
            error = distance(advance(earlier.mover.pose, expected, 0.0), mover.pose)
            if error > SURPRISE + expected / 5 or bool(earlier.braking) != slowing:
                revisions.append(Revision(earlier, model, error))
        self._predictions = predictions
        return models, revisions
