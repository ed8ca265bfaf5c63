"""The embedded simulator: every node in lockstep with the physics, in one process, without ROS."""

from collections.abc import Sequence
from typing import Any

from musher.agent.learning.learned_plans_file import store_learned
from musher.agent.schedules_file import SchedulesFile
from musher.base.component import Messages, NodeSpec
from musher.base.files.documents import Documents, InputError
from musher.base.messages import topics
from musher.base.messages.control import GuardStatus
from musher.base.messages.topics import Topic
from musher.base.messages.world import Stored
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.graph import recorded_topics
from musher.safety.halts_file import HaltsFile
from musher.sim.embedded.lockstep import Lockstep, Observer
from musher.sim.embedded.physics import PERIOD, Physics
from musher.sim.scenario import load_scenario
from musher.sim.simulation_nodes import simulation_nodes
from musher.site.added_zones_file import store_additions
from musher.site.site_file import load_site

RESTART_TIME = 1.0


class EmbeddedRun:
    """Observers see what a recorder would. An experiment may give stand-ins for the nodes of the same names."""

    def __init__(
        self,
        settings: Settings,
        observers: Sequence[Observer],
        *,
        record_steps: bool,
        stand_ins: Sequence[NodeSpec] = (),
    ) -> None:
        scenario = load_scenario(settings.scenario, Documents(), settings.name)
        if scenario.localiser == "outside":
            raise InputError("an outside localiser needs ROS: use --sim gazebo, or `musher base`", settings.scenario)
        if scenario.navigator == "nav2":
            raise InputError("the navigator nav2 needs ROS: use --sim gazebo, or `musher base`", settings.scenario)
        replaced = {spec.name: spec for spec in stand_ins}
        specs = [replaced.get(spec.name, spec) for spec in simulation_nodes(settings, scenario)]
        walls = load_site(settings.scenario, Documents()).walls
        self.physics = Physics(scenario, load_robot(scenario.robot, Documents()), settings.seed, walls)
        self._observers, self._recorded = observers, set(recorded_topics(specs))
        self._additions, self._learned = settings.additions, settings.learned
        self._halts_file = HaltsFile(settings.out)
        self._status: GuardStatus | None = None
        self._schedules_file = SchedulesFile(settings.schedules)
        self.over, self._name = False, settings.name
        self.sent: Messages = []  # to the other robots
        self._nodes = Lockstep(specs, settings, self._observe, record_steps=record_steps)
        self.publish = self._nodes.publish
        self.step_guard = self._nodes.step_guard

    @property
    def time(self) -> float:
        return self.physics.time

    def tick(self) -> None:
        """Plays one slice."""
        self.think(self.physics.tick())

    def think(self, sensed: Messages) -> None:
        """Steps the nodes on what the sensors show."""
        self._nodes.await_slow_work(PERIOD)
        self._nodes.advance(self.time, sensed)
        if self._status:  # only now, so that a fleet's STOP does not wait for the disk between one guard and the next
            self._halts_file.keep(self._status)
            self._status = None

    def _observe(self, topic: Topic[Any], message: Any) -> None:
        if topic is topics.ADDED and self._additions:
            self.publish([(topics.STORED, Stored(message.version, store_additions(self._additions, message)))])
        if topic is topics.GUARD_STATUS:
            self._status = message
        if topic is topics.LEARNED:
            warning = store_learned(self._learned, message, self.time)
            if warning:
                self.publish([(topics.DECISIONS, warning)])
        if topic is topics.MIND and (warning := self._schedules_file.keep(message)):
            self.publish([(topics.DECISIONS, warning)])
        if topic.shared and _sender(message) == self._name:
            self.sent.append((topic, message))
        if topic in self._recorded:
            self.over |= topic is topics.RUN_END
            for observer in self._observers:
                observer(topic, message)
        elif topic is topics.WHEELS:
            self.physics.command = message.linear.x, message.angular.z
        elif topic is topics.SHUTTER:
            self.physics.is_shutter_released = True
        elif topic is topics.KILLS:
            self._nodes.kill(message.node, message.until + RESTART_TIME)


def _sender(message: Any) -> str:
    return str(getattr(message, "sender", None) or getattr(message, "name", None) or message.key)
