"""Step records, which let replay feed a node exactly what it consumed."""

from collections.abc import Iterable

from musher.base.component import Messages, StepIO, Stepper
from musher.base.messages import codec
from musher.base.messages.topics import STARTS
from musher.base.messages.trace import MessageRef, Step


def references(mail: Messages, encoded: Iterable[bytes] | None = None) -> list[MessageRef]:
    """Names each message by its topic and digest. `encoded` saves encoding them again."""
    if encoded is None:
        encoded = (codec.encode(message) for _, message in mail)
    return [MessageRef(topic.name, codec.digest(data)) for (topic, _), data in zip(mail, encoded, strict=True)]


def record_of(
    stepper: Stepper, io: StepIO, encoded_outputs: Iterable[bytes] | None = None, duration: float = 0.0
) -> Step:
    """The record of the step that the stepper has just taken."""
    consumed = references(io.inputs)
    produced = references(io.outputs, encoded_outputs)
    if stepper.steps == 1:  # a node may start more than once, so its first step says from what
        consumed = references([(STARTS, stepper.start)]) + consumed
    return Step(stepper.spec.name, stepper.steps - 1, io.now, io.silence, consumed, produced, duration)
