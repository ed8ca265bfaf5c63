"""Several robots in the embedded simulator. They share the physics and a radio, and nothing else."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from musher.base.component import Messages, NodeSpec
from musher.base.messages import topics
from musher.base.messages.simulation import Fault
from musher.base.messages.topics import Topic
from musher.base.settings import Settings
from musher.sim.embedded.lockstep import Observer
from musher.sim.embedded.physics import Body
from musher.sim.embedded.run import EmbeddedRun


@dataclass(frozen=True)
class Presence:
    """All that the other robots can sense of one, in one slice."""

    body: Body
    sent: Messages


class EmbeddedFleet:
    """A message takes one slice to cross. A robot on its own is a fleet of one, without a name."""

    def __init__(
        self,
        robots: Sequence[tuple[Settings, Sequence[Observer]]],
        *,
        record_steps: bool,
        stand_ins: Sequence[NodeSpec] = (),
    ) -> None:
        self._link_faults: list[tuple[str, Fault]] = []
        self._chance = random.Random(robots[0][0].seed)
        self.robots = {
            settings.name: EmbeddedRun(
                settings,
                [*observers, partial(self._see, settings.name)],
                record_steps=record_steps,
                stand_ins=stand_ins,
            )
            for settings, observers in robots
        }

    @property
    def time(self) -> float:
        return next(iter(self.robots.values())).time

    @property
    def over(self) -> bool:
        """Whether every robot's run has ended."""
        return all(robot.over for robot in self.robots.values())

    def tick(self, meanwhile: Callable[[], object] = lambda: None) -> None:
        """Moves every robot by one slice, and then lets each sense and decide. `meanwhile` is called before each."""
        self.think(self.move(), meanwhile)

    def move(self) -> dict[str, Presence]:
        """The first half of a slice."""
        moved = {}
        for name, robot in self.robots.items():
            robot.physics.move()
            moved[name] = Presence(robot.physics.body, robot.sent)
            robot.sent = []
        return moved

    def think(self, everyone: Mapping[str, Presence], meanwhile: Callable[[], object] = lambda: None) -> None:
        """The second half. `everyone` may include robots that another process moves."""
        for name, robot in self.robots.items():
            meanwhile()
            others = {other: each.body for other, each in everyone.items() if other != name}
            heard = [mail for sender in others for mail in self._carried(everyone[sender].sent, sender, name)]
            robot.think([*heard, *robot.physics.sense(others)])

    def _carried(self, mail: Messages, *ends: str) -> Messages:
        faults = (fault for name, fault in self._link_faults if name in ends and self.time < fault.until)
        loss = max((fault.linear for fault in faults), default=0.0)
        if not loss:
            return mail
        return [each for each in mail if each[0] is topics.READINESS or self._chance.random() >= loss]

    def _see(self, name: str, topic: Topic[Any], message: Any) -> None:
        if topic is topics.FAULTS and message.name == "link":
            self._link_faults.append((name, message))
