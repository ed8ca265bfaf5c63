"""Stands in for the agent's plugins in replay, with what the bag says that they gave."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

from musher import bdi
from musher.agent.term_messages import failure_of, parts_of, terms_of
from musher.base.component import StepIO
from musher.base.messages import codec, topics
from musher.base.messages.effects import Declarations, Reading


class RecordedPlugins:
    """Answers predicates. Results and percepts need no stand-in, as they are inputs like any other."""

    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations
        self.unanswered = ""  # a question that the agent asked now, and did not ask then
        self._readings: dict[bytes, deque[Reading]] = {}

    def load(self, io: StepIO) -> None:
        """Takes the answers of the step that is about to be replayed."""
        self._readings = defaultdict(deque)
        for readings in io.all(topics.PLUGIN_ANSWERS):
            for reading in readings.items:
                self._readings[codec.encode(Reading(reading.name, reading.inputs))].append(reading)

    def solutions(self, predicate: str, inputs: list[Any]) -> Iterator[bdi.Term]:
        """Gives a repeated question its answers in their order. If it is asked more often now, the last one holds."""
        if answers := self._readings.get(codec.encode(Reading(predicate, parts_of(inputs)))):
            reading = answers.popleft() if len(answers) > 1 else answers[0]
            yield from terms_of(reading.values)
            if reading.failed:
                raise failure_of(reading.problem)
            if reading.complete:
                return
        self.unanswered = bdi.show(bdi.struct(predicate, *inputs))
        raise bdi.Failure(f"the bag holds no answer to {self.unanswered}")
