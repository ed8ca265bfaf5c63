"""What each mover is believed to intend, and the revision of that belief when it predicts wrongly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from musher.base.geometry import Floats, advance, distance, spoken
from musher.base.messages.world import Mover

CHECK_AFTER = 0.6
SURPRISE = 0.3  # metres of error, plus a fifth of the way that it should have come
SLOWING = 0.35  # the share of its speed that a mover must lose to be thought stopping
PERSON = 0.9


@dataclass(frozen=True)
class Model:
    mover: Mover
    intention: str  # carry on, cross or stop
    braking: float = 0.0
    course: float = 0.0  # of the robot's own way

    def travel(self, times: Floats) -> Floats:
        """Metres along its heading after each time."""
        until = np.minimum(times, self.mover.speed / self.braking if self.braking else math.inf)
        travelled: Floats = self.mover.speed * until - self.braking * until**2 / 2
        return travelled

    def describe(self) -> str:
        mover = self.mover
        what = f"{'a car' if max(mover.length, mover.width) > PERSON else 'something the size of a person'} at "
        angle = math.remainder(mover.pose.yaw - self.course, math.tau)
        doing = {
            "stop": "was stopping, and still moving",
            "cross": f"was crossing from the {'right' if angle > 0 else 'left'}",
            "carry on": "was oncoming" if abs(angle) > math.pi / 2 else "was going my way",
        }[self.intention]
        return f"{what}{spoken(round(mover.pose.x, 1), round(mover.pose.y, 1))} {doing} at {mover.speed:.1f} m/s"


@dataclass(frozen=True)
class Revision:
    before: Model
    after: Model
    error: float


class Models:
    def __init__(self) -> None:
        self._predictions: dict[int, tuple[float, Model]] = {}

    def update(self, movers: Sequence[Mover], course: float, now: float) -> tuple[list[Model], list[Revision]]:
        """`course` is the direction of the robot's own way, against which a mover carries on or crosses."""
        models, revisions, predictions = [], [], {}
        for mover in movers:
            going = "cross" if abs(math.sin(mover.pose.yaw - course)) > 0.5 else "carry on"
            made_at, earlier = self._predictions.get(mover.id, (now, Model(mover, going, 0.0, course)))
            elapsed, lost = now - made_at, earlier.mover.speed - mover.speed
            if elapsed < CHECK_AFTER:
                models.append(Model(mover, earlier.intention if earlier.braking else going, earlier.braking, course))
                predictions[mover.id] = made_at, earlier
                continue
            slowing = lost > SLOWING * earlier.mover.speed
            models.append(model := Model(mover, "stop" if slowing else going, slowing * lost / elapsed, course))
            predictions[mover.id] = now, model
            expected = float(earlier.travel(np.array([elapsed]))[0])
            error = distance(advance(earlier.mover.pose, expected, 0.0), mover.pose)
            if error > SURPRISE + expected / 5 or bool(earlier.braking) != slowing:
                revisions.append(Revision(earlier, model, error))
        self._predictions = predictions
        return models, revisions
