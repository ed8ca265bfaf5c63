"""The utterances that wait for a model's reply."""

from dataclasses import dataclass

from musher.base.messages.dialogue import Utterance
from musher.explain.answers import Answer
from musher.language.meaning import UnclearError

MAX_WITH_MODEL = 3
MODEL_PATIENCE = 1900.0  # longer than that many calls can take, so only a model node that died reaches it


@dataclass
class Consultation:
    """An utterance that the model is to read, or whose answer it is to put better."""

    utterance: Utterance
    asked_at: float
    fallback: UnclearError | None = None  # what the grammar would have said
    answer: Answer | None = None  # to be put better
    overtaken: bool = False  # by a later stop or goal


class ModelQueue:
    """The open consultations, by their utterances' ids."""

    def __init__(self) -> None:
        self._open: dict[str, Consultation] = {}

    @property
    def is_full(self) -> bool:
        """Whether the model is too busy to be asked more."""
        return len(self._open) >= MAX_WITH_MODEL

    def add(self, consultation: Consultation) -> None:
        """Keeps it until its reply comes."""
        self._open[consultation.utterance.id] = consultation

    def take(self, id_: str) -> Consultation | None:
        """Removes and returns the one that a reply is for, if it is still open."""
        return self._open.pop(id_, None)

    def overtake(self, since: float) -> None:
        """Marks those that were asked up to that time as outdated."""
        for consultation in self._open.values():
            if consultation.asked_at <= since:
                consultation.overtaken = True

    def lost(self, now: float, *, surely: bool) -> list[str]:
        """The ids of those that will get no reply. With `surely`, that is all of them."""
        return [id_ for id_, each in self._open.items() if surely or now - each.asked_at > MODEL_PATIENCE]
