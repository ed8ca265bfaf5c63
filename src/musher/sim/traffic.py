"""A scenario's cars and people: where each is at any time. They never give way."""

import math
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from musher.base.files.schema import Name, NotNegative, Pair, Positive, Schema, located
from musher.base.messages.simulation import Car
from musher.base.messages.world import Pose2D


def _fits_a_topic(name: str) -> str:
    if not (name.isascii() and name.isidentifier()):
        raise ValueError(f"'{name}' becomes part of a topic, so use only a to z, digits and _, and no digit first")
    return name


class Traffic(Schema):
    """With a `speed`, it waits, drives its path and parks. With `times`, it is there from the first to the last."""

    name: Annotated[Name, AfterValidator(_fits_a_topic)]
    length: Positive
    width: Positive
    speed: Positive | None = None
    start: NotNegative = 0.0
    path: list[Pair]
    times: list[NotNegative] | None = None  # at which it is at each point of the path

    @model_validator(mode="after")
    def _has_one_timing(self) -> Self:
        if self.times is None:
            if self.speed is None:
                raise located("speed", "give a speed, or `times` with one time for each point of the path")
            if len(set(self.path)) < 2:
                raise located("path", "path: needs at least two different points")
            return self
        for key in sorted(self.model_fields_set & {"speed", "start"}):
            raise located(key, f"'{key}' has no meaning beside times")
        if len(self.times) != len(self.path) or len(self.path) < 2:
            counts = f"{len(self.times)} times and {len(self.path)} points"
            raise located("times", f"give one time for each point of the path, and at least two; there are {counts}")
        for earlier, later in pairwise(self.times):
            if later <= earlier:
                raise located(
                    "times", f"each time must be later than the one before, but {later:g} follows {earlier:g}"
                )
        return self

    @cached_property
    def car(self) -> Car:
        """As a scene lists it."""
        if self.times is None:
            return Car(self.name, self.length, self.width)
        return Car(self.name, self.length, self.width, self.times[0], self.times[-1])

    @property
    def ends_at(self) -> float:
        """When it parks, or leaves."""
        return self._times[-1]

    def at(self, time: float) -> tuple[Pose2D, float]:
        """Its pose and speed. Before its time it stands at the first point, and afterwards at the last."""
        times = self._times
        if time < times[0]:
            return Pose2D(*self.path[0], self._headings[0]), 0.0
        if time >= times[-1]:
            return Pose2D(*self.path[-1], self._headings[-1]), 0.0
        index = bisect_right(times, time) - 1
        (x, y), (next_x, next_y) = self.path[index : index + 2]
        lasts = times[index + 1] - times[index]
        share = (time - times[index]) / lasts
        pose = Pose2D(x + share * (next_x - x), y + share * (next_y - y), self._headings[index])
        return pose, math.hypot(next_x - x, next_y - y) / lasts

    @cached_property
    def _times(self) -> list[float]:
        if self.times is not None:
            return self.times
        assert self.speed is not None  # or it would have been refused
        stretches = (math.dist(*stretch) / self.speed for stretch in pairwise(self.path))
        return list(accumulate(stretches, initial=self.start))

    @cached_property
    def _headings(self) -> list[float]:
        """Of each stretch. While it stands, it faces as it did before, or else as it will."""
        courses = [math.atan2(b[1] - a[1], b[0] - a[0]) if a != b else None for a, b in pairwise(self.path)]
        heading = next((course for course in courses if course is not None), 0.0)
        headings = []
        for course in courses:
            if course is not None:
                heading = course
            headings.append(heading)
        return headings
