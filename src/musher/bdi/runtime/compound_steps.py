"""The compound statements: if, while, for, and fork with join."""

from __future__ import annotations

from functools import partial

from musher.bdi.runtime.conditions import compile_condition, compile_test, solve
from musher.bdi.runtime.intentions import Frame, Intention, Step, Wait
from musher.bdi.runtime.mental_state import Mind
from musher.bdi.runtime.term_compiler import Scope, compile_declaration
from musher.bdi.runtime.trace import State
from musher.bdi.syntax.errors import Failure
from musher.bdi.syntax.terms import Struct, Term, Var, variables
from musher.bdi.syntax.unification import resolve


class Branch(Step):
    """`if`: goes on at `then.next` or, failing that, at `next`. Its bindings outlive it."""

    def __init__(self, statement: Struct, condition: Term, scope: Scope) -> None:
        self.declare = compile_declaration([statement], scope)
        self.holds = compile_test(condition, scope)
        self.then = Step()

    def run(self, mind: Mind, intention: Intention, frame: Frame) -> None:
        self.declare(frame.env, mind)
        if self.holds(frame.env, mind):
            frame.next = self.then.next


class _Loop(Step):
    """The top of a loop: goes on at `body.next` for another round, and at `next` when there is none."""

    def __init__(self, scope: Scope) -> None:
        self.body = Step()
        self.slot = scope.slot(Var())  # where a run of the loop keeps its state


class _LoopStart(Step):
    """A loop's bindings are local, so it notes which variables are free on entry, and frees them each round."""

    loop: _Loop

    def __init__(self, statement: Struct, condition: Term, scope: Scope) -> None:
        self.declare = compile_declaration([condition], scope)
        self.slots = [scope.slot(var) for var in dict.fromkeys(variables(statement)) if var in scope.filled]

    def free_variables(self, mind: Mind, frame: Frame) -> list[Var]:
        self.declare(frame.env, mind)
        return list(dict.fromkeys(var for slot in self.slots for var in variables(resolve(frame.env[slot]))))


class WhileStart(_LoopStart):
    """The entry to a `while` loop, whose condition is tested before each round."""

    def __init__(self, statement: Struct, condition: Term, scope: Scope) -> None:
        super().__init__(statement, condition, scope)
        self.loop = _While(condition, scope)

    def run(self, mind: Mind, intention: Intention, frame: Frame) -> None:
        frame.env[self.loop.slot] = self.free_variables(mind, frame)
        frame.next = self.loop


class _While(_Loop):
    def __init__(self, condition: Term, scope: Scope) -> None:
        super().__init__(scope)
        self.holds = compile_test(condition, scope)

    def run(self, mind: Mind, intention: Intention, frame: Frame) -> None:
        for var in frame.env[self.slot]:
            var.value = None
        if self.holds(frame.env, mind):
            frame.next = self.body.next


class ForStart(_LoopStart):
    """`for` fixes its solutions before the first round."""

    def __init__(self, statement: Struct, condition: Term, scope: Scope) -> None:
        super().__init__(statement, condition, scope)
        self.node = compile_condition(condition, scope)
        self.loop = _For(scope)

    def run(self, mind: Mind, intention: Intention, frame: Frame) -> None:
        free = self.free_variables(mind, frame)
        rounds = [[resolve(var) for var in free] for _ in solve(self.node, frame.env, mind)]
        frame.env[self.loop.slot] = free, iter(rounds)
        frame.next = self.loop


class _For(_Loop):
    def run(self, mind: Mind, intention: Intention, frame: Frame) -> None:
        free, rounds = frame.env[self.slot]
        values = next(rounds, None)
        if values is None:
            for var in free:
                var.value = None
            return
        for var, value in zip(free, values, strict=True):
            var.value = None if value is var else value
        frame.next = self.body.next


class Fork(Step):
    """`a |&| b` and `a ||| b`: each branch is an intention of its own, sharing the plan's variables."""

    def __init__(self, statement: Struct, scope: Scope) -> None:
        self.declare = compile_declaration([statement], scope)
        self.branches: list[Step | None] = []

    def run(self, mind: Mind, intention: Intention, frame: Frame) -> None:
        self.declare(frame.env, mind)
        intention.step = self
        needed = len(self.branches) if self.term.name == "|&|" else 1
        join = Join(mind, intention, needed)
        mind.agenda.block(intention, join)
        for first in self.branches:
            branch = mind.start(frame.inline(first, frame.env, None), intention.goal)
            branch.root = intention.root
            branch.on_end = partial(join.branch_ended, branch)
            join.branches.append(branch)


class Join(Wait):
    """A fork's wait for its branches: for all of them after `|&|`, and for the first after `|||`."""

    reason = Struct("join")

    def __init__(self, mind: Mind, parent: Intention, needed: int) -> None:
        self.branches: list[Intention] = []
        self._mind = mind
        self._parent = parent
        self._needed = needed

    def branch_ended(self, branch: Intention, state: State, failure: Failure | None) -> None:
        """Wake the parent when enough branches have ended, or when one has failed."""
        if self._parent.wait is not self:
            return
        self.branches.remove(branch)
        self._needed -= 1
        if state is State.DROPPED:
            self._mind.end(self._parent, state, failure)
        elif state is State.FAILED or not self._needed:
            self._mind.agenda.wake(self._parent, failure)

    def cancel(self) -> None:
        """Drop the branches that are still running."""
        for branch in self.branches:
            self._mind.end(branch, State.DROPPED, Failure("its fork has ended", "dropped"))

    def hold(self, reason: int, why: str) -> None:
        """Hold the branches along with their parent."""
        for branch in self.branches:
            self._mind.agenda.hold(branch, reason, why)

    def release(self, reason: int) -> None:
        """Release the branches along with their parent."""
        for branch in self.branches:
            self._mind.agenda.release(branch, reason)
