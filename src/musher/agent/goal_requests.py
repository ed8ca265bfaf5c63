"""The operator's goals: from a request, through the agent, to an outcome with its reason."""

from dataclasses import replace

from musher import bdi
from musher.agent.errand_actions import Errand, add_errand_actions
from musher.agent.known_halts import KnownHalts
from musher.agent.program import cite, read_goal
from musher.base.files.documents import InputError
from musher.base.messages.control import Halt, asked_by, has_expired
from musher.base.messages.decisions import Choice, Decision, Rule, named
from musher.base.messages.dialogue import ABOUT_PLANS, GoalRequest, GoalStatus, Outcome, QueueOrder
from musher.base.messages.reasons import quoted
from musher.base.messages.trace import MAX_EVIDENCE
from musher.explain.scene_words import pictures_taken
from musher.explain.sentences import caveat, evidence_lines, expired, rule_words, worded, words

MAX_GOALS = 100
DISARMED = "I am not armed: run `musher arm`, or call the arm service."
NO_LEARNING = "I do not learn plans: my program declares no goal that may be learned."
CANCELLED = "I was asked to cancel it."
NOT_BESIDE = "My program does not offer that beside an errand."


class GoalQueue:
    """Takes on or refuses each request, runs one errand at a time, and reports how each ended."""

    def __init__(self, actions: bdi.Actions, halts: KnownHalts) -> None:
        self._halts = halts
        self._open: list[Errand] = []
        self._stop: Halt | None = None  # the latest, lifted or not
        self.given_at = 0.0  # when the last errand that was taken on was given
        self.outbox: list[GoalStatus | Decision] = []  # for the node to send
        add_errand_actions(actions, self._open)

    @property
    def current(self) -> Errand | None:
        """The first in the queue. The others are suspended until their turn."""
        return next(iter(self._queue), None)

    @property
    def open_ids(self) -> list[str]:
        """The ids of the requests that have not been reported as ended."""
        return [errand.request.id for errand in self._open]

    @property
    def open_requests(self) -> list[GoalRequest]:
        """The requests that are under way, or wait their turn."""
        return [errand.request for errand in self._open if not errand.goal.done]

    @property
    def _queue(self) -> list[Errand]:
        return [errand for errand in self._open if errand.drives and not errand.goal.done]

    def served_by(self, goal: bdi.Goal | None) -> Errand | None:
        """The errand whose goal that is. A mission's goals have none."""
        return next((errand for errand in self._open if errand.goal is goal), None)

    def disarm(self, now: float) -> None:
        """Fails every errand that drives, as the guard is not armed."""
        for errand in self._queue:
            errand.goal.drop(DISARMED)
            self._open.remove(errand)
            self.end(errand.request, Outcome.FAILED, "The guard has started afresh, and is not armed.", now)

    def schedule(self, now: float) -> None:
        """Lets the first errand run, unless a halt holds that it could not lift."""
        for errand in self._queue:
            runs = errand is self.current and self._halts.obstacle_to(errand.request) is None
            if runs and errand.held:
                errand.goal.resume()
                self._record_beginning(errand.request, Choice.TAKEN_UP, now)
            elif not runs and not errand.held:
                errand.goal.suspend()
            errand.held = not runs

    def request(self, agent: bdi.Agent, request: GoalRequest, now: float, *, may_expire: bool = True) -> None:
        """Takes on a request, refuses it, or carries out its cancellation."""
        if request.cancel:
            self.cancel(request.id)
            return
        try:
            goals = self._goals_of(request)
        except InputError as error:
            self.end(request, Outcome.REFUSED, f"{error.cause}.", now)
            return
        drives = not all(agent.believes(bdi.struct("aside", goal)) for goal in goals)
        is_about_plans = goals[0].name in ABOUT_PLANS
        if is_about_plans and not agent.believes("aside(list_plans)"):
            self.end(request, Outcome.REFUSED, NO_LEARNING, now, on_record=False)
        elif drives and (request.order == QueueOrder.ASIDE or is_about_plans):
            self.end(request, Outcome.REFUSED, NOT_BESIDE, now, on_record=False)
        elif drives and (objection := self.objection(request, now, may_expire=may_expire)):
            outcome, reason = objection
            self.end(request, outcome, reason, now)
        else:
            self._take_on(agent, request, goals, drives, now)

    def cancel(self, request_id: str, reason: str = CANCELLED) -> None:
        """A cancellation without an id is of the errand under way."""
        if request_id:
            cancelled = [errand for errand in self._open if errand.request.id == request_id]
        else:
            cancelled = self._queue[:1]
        for errand in cancelled:
            errand.goal.drop(reason)

    def _goals_of(self, request: GoalRequest) -> list[bdi.Struct]:
        if not 0 < len(request.goals) <= MAX_GOALS or len(self._open) >= MAX_GOALS:
            raise InputError(f"a request holds 1 to {MAX_GOALS} goals, and up to {MAX_GOALS} requests may be open")
        if request.order not in list(QueueOrder):
            raise InputError(f"the order is first, after, aside or empty, not '{request.order[:40]}'")
        return [read_goal(text) for text in request.goals]

    def objection(self, request: GoalRequest, now: float, *, may_expire: bool = True) -> tuple[Outcome, str] | None:
        """Why no goal that drives can be taken on from this request. The errand under way is then left as it is."""
        guard = self._halts.guard
        # Asked first, so that the answer does not depend on whether the goal came in the halt's own tick.
        firm = next((halt for halt in self._halts.on_wheels if not halt.yields_to(request.program)), None)
        if firm and guard.armed and not guard.estop and not guard.locked:
            return Outcome.REFUSED, f"{words(firm.reason)}, and a program's goal does not lift that: `resume` does"
        if self._stop and (guard.estop or not request.time > self._stop.time):
            return Outcome.CANCELLED, words(self._stop.reason)
        if not guard.armed:
            return Outcome.REFUSED, guard.unguarded or DISARMED
        if may_expire and has_expired(request.time, now):
            return Outcome.CANCELLED, expired(now - request.time)
        if guard.locked:
            return Outcome.REFUSED, guard.locked
        if halt := self._halts.obstacle_to(request):
            return Outcome.CANCELLED, f"{words(halt.reason)}, after that was given"
        return None

    def _take_on(
        self, agent: bdi.Agent, request: GoalRequest, goals: list[bdi.Struct], drives: bool, now: float
    ) -> None:
        if drives:
            for earlier in self._queue:
                if _replaces(request, earlier.request):
                    earlier.goal.drop("A newer command replaced it.")
        self.settle(now)
        if drives:
            self.given_at = request.time
            waits = request.order == QueueOrder.AFTER and self.current is not None
            self._record_beginning(request, Choice.QUEUED if waits else Choice.ACCEPTED, now)
        term = goals[0] if len(goals) == 1 else bdi.struct("errand", goals)
        errand = Errand(request, agent.achieve(term, source="operator"), drives)
        if request.order == QueueOrder.FIRST:
            self._open.insert(0, errand)
        else:
            self._open.append(errand)

    def stop(self, stop: Halt) -> None:
        """Drops the errands that were given before a stop."""
        if self._stop is None or stop.time > self._stop.time:
            self._stop = stop
        # Stops and goals travel apart, so a goal that was given after this stop may have come before it.
        for errand in [each for each in self._queue if not each.request.time > stop.time]:
            errand.goal.drop(f"{words(stop.reason)}.")

    def settle(self, now: float) -> None:
        """Reports each errand that has ended."""
        for errand in [errand for errand in self._open if errand.goal.done]:
            self._open.remove(errand)
            reason = errand.goal.message
            plan = errand.deciding_plan
            if errand.outcome is Outcome.ACHIEVED:
                reason = errand.reply
                doubt = caveat(self._halts.guard)
                if doubt and errand.drives:
                    reason = f"{reason} {doubt}"
                    plan = None  # the reply is no longer that plan's alone
            taken = errand.pictured_from
            if taken:
                has_more_to_say = errand.verdict is not None or errand.outcome is not Outcome.ACHIEVED
                reason = f"{_as_sentence(reason)} {pictures_taken(taken)}" if has_more_to_say else pictures_taken(taken)
            self.end(errand.request, errand.outcome, reason, now, plan, on_record=errand.drives, pictures=len(taken))

    def end(
        self,
        request: GoalRequest,
        outcome: Outcome,
        reason: str,
        now: float,
        plan: bdi.PlanUse | None = None,
        on_record: bool = True,
        pictures: int = 0,
    ) -> None:
        """Reports how a request ended. Unless `on_record`, it is not taken for the end of an errand."""
        reason = _as_sentence(reason)
        decision = Decision(now, "agent", Choice(outcome), reasons=[quoted(reason)], goal_id=request.id)
        grounds = []
        if plan:
            decision = replace(decision, rule=Rule.PLAN, names=named(**cite(plan)))
            if plan.context not in ("", "true"):
                decision = replace(decision, evidence=[quoted(plan.context[:MAX_EVIDENCE])])
            grounds = [rule_words(decision), *evidence_lines(decision)]
        if on_record:
            decision = replace(decision, names=[*decision.names, *asked_by(request.program)])
            self.outbox.append(worded(decision))
        self.outbox.append(GoalStatus(now, request.id, str(outcome), reason, 0.0, grounds, pictures=pictures))

    def _record_beginning(self, request: GoalRequest, choice: Choice, now: float) -> None:
        names = asked_by(request.program)
        self.outbox.append(worded(Decision(now, "agent", choice, goal_id=request.id, names=names, goals=request.goals)))


def _replaces(request: GoalRequest, earlier: GoalRequest) -> bool:
    if request.order == QueueOrder.FIRST:  # an errand that is moved to the front must not run twice
        return list(earlier.goals) == list(request.goals)
    return request.order == QueueOrder.REPLACE


def _as_sentence(text: str) -> str:
    """A program's author may leave out the capital and the full stop."""
    if not text.endswith((".", "!", "?")):
        text += "."
    return text[0].upper() + text[1:]
