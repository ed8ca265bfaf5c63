"""The `rogue` fault: the navigator's command is replaced by a fixed velocity, to put the guard to the test."""

from dataclasses import replace

from musher.base.component import Component, NodeSpec, StepIO
from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.control import Proposal
from musher.base.messages.decisions import Choice, Decision, Rule, named
from musher.base.messages.reasons import because
from musher.base.messages.simulation import Fault
from musher.explain.sentences import worded

LAYER = "simulator"


def open_to_faults(spec: NodeSpec) -> NodeSpec:
    """A robot's node as a simulation runs it. Only the one that gives the guard its commands changes."""
    if topics.COMMAND not in spec.writes:
        return spec
    return replace(spec, reads=(*spec.reads, topics.FAULTS), wrapper=f"{__name__}:RogueDriver")


class RogueDriver:
    """Wraps the component that commands the guard. While the fault lasts, that one's choices come to nothing."""

    def __init__(self, component: Component, node: str) -> None:
        self._component, self._node = component, node
        self._fault: Fault | None = None
        self._is_driving = False
        self._own_choice: Decision | None = None  # the component's latest, which holds again when the fault ends

    def step(self, io: StepIO) -> None:
        for fault in io.all(topics.FAULTS):
            if fault.name == "rogue":
                self._fault = fault
        self._component.step(io)
        if not any(topic is topics.COMMAND for topic, _ in io.outputs):
            return
        choices = [message for _, message in io.outputs if self._is_own_choice(message)]
        if choices:
            self._own_choice = choices[-1]
        if self._fault and io.now < self._fault.until:
            self._drive(io, self._fault)
        elif self._is_driving:
            self._is_driving = False
            if self._own_choice and not choices:
                io.send(topics.DECISIONS, replace(self._own_choice, time=io.now))

    def _drive(self, io: StepIO, fault: Fault) -> None:
        command = Proposal(io.now, LAYER, Choice.ROGUE, fault.linear, fault.angular)
        io.outputs = [
            (topic, command if topic is topics.COMMAND else message)
            for topic, message in io.outputs
            if not self._is_own_choice(message)
        ]
        if not self._is_driving:
            self._is_driving = True
            reasons = [because(Cause.FAULT_INJECTED)]
            decision = Decision(io.now, self._node, Choice.ROGUE, Rule.LAYER, reasons, names=named(layer=LAYER))
            io.send(topics.DECISIONS, worded(decision))

    def _is_own_choice(self, message: object) -> bool:
        return isinstance(message, Decision) and message.node == self._node
