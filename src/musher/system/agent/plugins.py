"""Users' Python, which gives the agent more actions and percepts."""

import importlib
import sys
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import TypeVar

from musher import bdi
from musher.messages.world import Percepts
from musher.world.documents import Documents, InputError

Sense = TypeVar("Sense", bound=Callable[[Percepts], object])


class Robot:
    """What a plugin's `register(robot)` is given. `action` and `predicate` are those of `bdi.Actions`."""

    def __init__(self, actions: bdi.Actions) -> None:
        self.action, self.predicate = actions.action, actions.predicate
        self._senses: dict[str, Callable[[Percepts], object]] = {}
        self._broken: set[str] = set()

    def percept(self, description: str, *, name: str = "") -> Callable[[Sense], Sense]:
        """Registers `function(percepts)`. It returns None or False, True, one value, one tuple or a list of tuples."""
        if not isinstance(description, str):
            raise TypeError('expected a description, as in @robot.percept("Whether the robot is in the east.")')

        def register(function: Sense) -> Sense:
            self._senses[name or function.__name__] = function
            return function

        return register

    def perceive(self, agent: bdi.Agent, percepts: Percepts) -> list[str]:
        """A percept whose function raises is withdrawn. Returns what has newly gone wrong."""
        troubles = []
        for name, sense in self._senses.items():
            try:
                found = sense(percepts)
                rows = (
                    found
                    if isinstance(found, list)
                    else []
                    if found is None or found is False
                    else [() if found is True else found]
                )
                beliefs = [bdi.struct(name, *(row if isinstance(row, tuple) else (row,))) for row in rows]
                self._broken.discard(name)
            except Exception as error:  # a bug in a plugin must not take the agent down
                troubles += (
                    [] if name in self._broken else [f"the percept {name} raised {type(error).__name__}: {error}"]
                )
                self._broken.add(name)
                beliefs = []
            agent.set_percepts(name, beliefs)
        return troubles


def load_plugin(reference: str, robot: Robot, documents: Documents) -> None:
    """`reference` is the path of a .py file, or a module's name."""
    source = documents.read(reference) if reference.endswith(".py") else None
    try:
        if source is None:
            module = importlib.import_module(reference)
        else:
            module = sys.modules[f"musher_plugin:{reference}"] = ModuleType(f"musher_plugin:{reference}")
            module.__file__ = reference
            exec(compile(source, reference, "exec"), vars(module))
        if not callable(register := getattr(module, "register", None)):
            raise InputError("a plugin must define register(robot)", reference, 1)
        register(robot)
    except InputError:
        raise
    except SyntaxError as error:
        raise InputError(error.msg, error.filename or reference, error.lineno or 1, error.offset or 0) from None
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == reference]
        raise InputError(
            f"the plugin raised {type(error).__name__}: {error}", reference, (lines or [0])[-1] or 0
        ) from None
