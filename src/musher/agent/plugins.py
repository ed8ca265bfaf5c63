"""Runs users' Python, which gives the agent more actions, predicates and percepts. Replay never comes here."""

import importlib
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from types import ModuleType
from typing import Any, TypeVar

from musher import bdi
from musher.agent.plugin_calls import PluginCall, PluginGoal
from musher.agent.term_messages import failure_of, parts_of, problem_of, sendable, term_of
from musher.base.component import Messages, StepIO
from musher.base.files.documents import Documents, InputError
from musher.base.messages import topics
from musher.base.messages.effects import Declaration, Declarations, Reading, Readings, ServedGoal, TermPart
from musher.base.messages.topics import Topic
from musher.base.messages.world import Percepts
from musher.base.settings import Settings

Sense = TypeVar("Sense", bound=Callable[[Percepts], object])


class Robot:
    """What a plugin's `register(robot)` is given. `action` and `predicate` are those of `bdi.Actions`."""

    def __init__(self, actions: bdi.Actions) -> None:
        self.action = actions.action
        self.predicate = actions.predicate
        self.sensors: dict[str, Callable[[Percepts], object]] = {}

    def percept(self, description: str, *, name: str = "") -> Callable[[Sense], Sense]:
        """Registers `function(percepts)`. It returns None or False, True, one value, one tuple or a list of tuples."""
        if not isinstance(description, str):
            raise TypeError('expected a description, as in @robot.percept("Whether the robot is in the east.")')

        def register(function: Sense) -> Sense:
            self.sensors[name or function.__name__] = function
            return function

        return register


class Plugins:
    """The agent's `EffectProvider` and `Performer`. All that a plugin gives is a message, which the bag keeps."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._actions = bdi.Actions()
        self._robot = Robot(self._actions)
        declared: list[Declaration] = []
        for plugin in settings.plugins.splitlines():
            load_plugin(plugin, self._robot, documents)
            declared += [_declaration(action, plugin) for action in list(self._actions)[len(declared) :]]
        self.declarations = Declarations(declared)
        self._must_declare = bool(settings.plugins)
        self._posted: deque[tuple[Topic[Any], Any]] = deque()  # all that a plugin's threads touch
        self._answers: list[Reading] = []
        self._calls: dict[int, PluginCall] = {}
        self._goals: dict[int, PluginGoal] = {}

    @property
    def has_results(self) -> bool:
        """Whether a plugin has posted anything since the last step."""
        return bool(self._posted)

    def before_step(self, io: StepIO) -> Messages:
        """The percepts, and whatever has been posted, by their functions too."""
        messages: Messages = []
        if self._must_declare:
            self._must_declare = False
            messages.append((topics.PLUGIN_DECLARATIONS, self.declarations))
        if self._robot.sensors and (percepts := io.latest(topics.PERCEPTS)):
            readings = [_sensed(name, sense, percepts) for name, sense in list(self._robot.sensors.items())]
            messages.append((topics.PLUGIN_PERCEPTS, Readings(io.now, readings)))
        for _ in range(len(self._posted)):
            topic, message = self._posted.popleft()
            messages.append((topic, replace(message, time=io.now)))
            if topic is topics.EFFECT_RESULTS:
                self._calls.pop(message.id, None)
        return messages

    def solutions(self, predicate: str, inputs: list[Any]) -> Iterator[bdi.Term]:
        """Notes each solution as the agent takes it, since a predicate may have no end of them."""
        action = self._actions.get(predicate)
        assert action
        values: list[TermPart] = []
        place = len(self._answers)
        reading = Reading(predicate, parts_of(inputs), values)
        self._answers.append(reading)
        try:
            for solution in _solutions(action, bdi.to_python(term_of(reading.inputs))):
                parts = parts_of(solution)
                values.extend(parts)
                yield term_of(parts)
        except Exception as error:
            problem = problem_of(error, predicate, "ia_failed")
            self._answers[place] = replace(reading, failed=True, problem=problem)
            raise failure_of(problem) from error
        self._answers[place] = replace(reading, complete=True)

    def after_step(self, io: StepIO) -> Messages:
        """What the predicates answered."""
        if not self._answers:
            return []
        answers = Readings(io.now, self._answers)
        self._answers = []
        return [(topics.PLUGIN_ANSWERS, answers)]

    def perform(self, outputs: Messages) -> None:
        """Starts and cancels the actions that a step asked for."""
        for topic, message in outputs:
            if topic is topics.SERVED_GOALS:
                self._hear(message)
            elif topic is topics.EFFECT_REQUESTS and message.cancel:
                if cancelled := self._calls.pop(message.id, None):
                    cancelled.cancel()
            elif topic is topics.EFFECT_REQUESTS:
                call = PluginCall(message, self._actions, self._goals.get(message.goal), self._post)
                self._calls[call.id] = call
                call.run()
        self._goals = {id_: goal for id_, goal in self._goals.items() if not goal.done}

    def _hear(self, served: ServedGoal) -> None:
        if served.id in self._goals:
            self._goals[served.id].hear(served)
        else:
            self._goals[served.id] = PluginGoal(served, self._post)

    def _post(self, topic: Topic[Any], message: Any) -> None:
        self._posted.append((topic, message))


def _declaration(action: bdi.Action, plugin: str) -> Declaration:
    code = getattr(action.function, "__code__", None)
    line = 0
    if code and code.co_filename == plugin:
        line = code.co_firstlineno
    most = -1  # no limit
    if action.arity.most is not None:
        most = max(action.arity.most, 0)
    return Declaration(
        sendable(action.name),
        sendable(action.description),
        action.kind,
        action.parameters,
        action.outputs,
        action.arity.fewest,
        most,
        plugin,
        line,
    )


def _solutions(predicate: bdi.Action, inputs: list[Any]) -> Iterator[object]:
    answer = predicate.function(*inputs)
    if not predicate.outputs:
        if answer:
            yield True
    elif isinstance(answer, Iterator):
        yield from answer
    elif answer is not None:
        yield answer


def _sensed(name: str, sense: Callable[[Percepts], object], percepts: Percepts) -> Reading:
    try:
        beliefs = [bdi.struct(name, *row) for row in _rows(sense(percepts))]
        return Reading(name, values=[part for belief in beliefs for part in parts_of(belief)], complete=True)
    except Exception as error:  # a bug in a plugin must not take the agent down
        problem = problem_of(error, f"the percept {name}", "ia_failed")
        return Reading(name, failed=True, problem=problem)


def _rows(found: object) -> list[tuple[object, ...]]:
    """The arguments of each belief that a percept's function means by what it returned."""
    if found is None or found is False:
        return []
    if found is True:
        return [()]
    if not isinstance(found, list):
        found = [found]
    return [row if isinstance(row, tuple) else (row,) for row in found]


def load_plugin(reference: str, robot: Robot, documents: Documents) -> None:
    """Runs a plugin's `register(robot)`. `reference` is the path of a .py file, or a module's name."""
    source = documents.read(reference) if reference.endswith(".py") else None
    try:
        if source is None:
            module = importlib.import_module(reference)
        else:
            module = sys.modules[f"musher_plugin:{reference}"] = ModuleType(f"musher_plugin:{reference}")
            module.__file__ = reference
            exec(compile(source, reference, "exec"), vars(module))
        register = getattr(module, "register", None)
        if not callable(register):
            raise InputError("a plugin must define register(robot)", reference, 1)
        register(robot)
    except InputError:
        raise
    except SyntaxError as error:
        raise InputError(error.msg, error.filename or reference, error.lineno or 1, error.offset or 0) from None
    except Exception as error:
        line = 0  # the innermost that is the plugin's own
        for frame in traceback.extract_tb(error.__traceback__):
            if frame.filename == reference:
                line = frame.lineno or 0
        raise InputError(f"the plugin raised {type(error).__name__}: {error}", reference, line) from None
