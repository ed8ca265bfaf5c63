"""The host's handle on a goal it has posted."""

from __future__ import annotations

from musher.bdi.runtime.intentions import ACHIEVE, ENDED, SUSPENDED, Intention
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.trace import GoalChanged, State
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.printing import show
from musher.bdi.syntax.terms import Struct
from musher.bdi.syntax.unification import as_literal, resolve


class Goal:
    """A posted goal. `error` and `message` say why it failed or was dropped."""

    def __init__(self, mind: Mind, literal: Struct) -> None:
        self.id = mind.new_id()
        self.state = State.RUNNING
        self.error = ""
        self.message = ""
        self._mind = mind
        self._literal = literal
        self._intention: Intention | None = None

    def __repr__(self) -> str:
        return f"<Goal {self.id} {self.term} {self.state}>"

    @property
    def term(self) -> Struct:
        """The goal, with whatever values its plans have given to its variables."""
        return as_literal(resolve(self._literal.bare()))

    @property
    def done(self) -> bool:
        """Whether it was achieved, failed or was dropped."""
        return self.state is not State.RUNNING

    @property
    def suspended(self) -> bool:
        """Whether it is paused and may still go on."""
        return not self.done and self._intention is not None and self._intention.status == "suspended"

    def drop(self, message: str = "dropped by the host", error: str = "dropped") -> None:
        """Abandon the goal and cancel its actions. No failure plan runs. Does nothing once the goal is done."""
        if self._intention:
            self._mind.end(self._intention, State.DROPPED, Failure(message, error))

    def suspend(self, reason: str = "suspended by the host") -> None:
        """Pause the goal. A lasting action is cancelled, and starts again on `resume`."""
        if self._intention:
            suspend(self._mind, self._intention, reason)

    def resume(self) -> None:
        """Undo `suspend`."""
        if self._intention:
            resume(self._mind, self._intention)

    def withdraw(self) -> None:
        """Stop wanting the goal. A persistent goal's commitment says what follows; any other is dropped."""
        self.drop("no longer wanted", "withdrawn")

    def _start(self) -> None:
        self._intention = self._mind.post(ACHIEVE, self._literal, self, self._finish)

    def _finish(self, state: State, failure: Failure | None) -> None:
        self.state = state
        if failure:
            self.error = failure.error
            self.message = failure.message


def post_goal(mind: Mind, literal: Struct) -> Goal:
    """Raise `+!literal` in a new intention, and return the host's handle on it."""
    goal = Goal(mind, literal)
    goal._start()
    return goal


def suspend(mind: Mind, intention: Intention, why: str, reason: int = SUSPENDED) -> None:
    """Hold an intention, and tell the trace and the `^!goal` plans."""
    if not intention.held & (reason | ENDED):
        _note(mind, intention, "suspended", why)
        mind.agenda.hold(intention, reason, why)


def resume(mind: Mind, intention: Intention, reason: int = SUSPENDED) -> None:
    """Release an intention, and tell the trace and the `^!goal` plans."""
    if intention.held & reason and not intention.held & ENDED:
        _note(mind, intention, "resumed", "")
        mind.agenda.release(intention, reason)


def _note(mind: Mind, intention: Intention, change: str, why: str) -> None:
    mind.alert = True
    if mind.tracing:
        mind.record(GoalChanged, intention, show(intention.literal.bare()), change, why)
    for frame in intention.frames():
        mind.goal_state(frame, change)
