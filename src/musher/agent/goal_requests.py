"""The operator's goals: from a request, through the agent, to an outcome with its reason."""

from dataclasses import dataclass, field, replace

from musher import bdi
from musher.agent.known_halts import KnownHalts
from musher.agent.program import cite, read_goal
from musher.base.files.documents import InputError
from musher.base.geometry import spoken
from musher.base.messages.control import Halt, has_expired
from musher.base.messages.decisions import Choice, Decision, Rule, named
from musher.base.messages.dialogue import ABOUT_PLANS, GoalRequest, GoalStatus, Outcome
from musher.base.messages.reasons import quoted
from musher.base.messages.trace import MAX_EVIDENCE
from musher.explain.sentences import caveat, evidence_lines, expired, rule_words, worded, words

MAX_GOALS = 100
ORDERS = ("", "first", "after", "aside")
DISARMED = "I am not armed: run `musher arm`, or call the arm service."
NO_LEARNING = "I do not learn plans: my program declares no goal that may be learned."


@dataclass(eq=False)
class Errand:
    request: GoalRequest
    goal: bdi.Goal
    aside: bool
    held: bool = False
    reply: str = "Done."
    verdict: tuple[str, bdi.PlanUse] | None = field(default=None)  # the last thing that a plan said, and that plan


class GoalQueue:
    def __init__(self, actions: bdi.Actions, halts: KnownHalts) -> None:
        self._halts = halts
        self._open: list[Errand] = []
        self._stop: Halt | None = None  # the latest, lifted or not
        self.given_at = 0.0  # when the last errand that was taken on was given
        self.news: list[GoalStatus | Decision] = []

        @actions.action("Fail the goal as refused, for the reason that the arguments spell out.")
        def refuse(call: bdi.Call, *parts: object) -> None:
            raise bdi.Failure(self._say(call, parts), "refused")

        @actions.action("Fail the goal, for the reason that the arguments spell out.")
        def give_up(call: bdi.Call, *parts: object) -> None:
            raise bdi.Failure(self._say(call, parts), "gave_up")

        @actions.action("End the goal as cancelled, for the reason that the arguments spell out.")
        def let_go(call: bdi.Call, *parts: object) -> None:
            raise bdi.Failure(self._say(call, parts), "let_go")

        @actions.action("Set what the operator is told when the goal is achieved.")
        def report(call: bdi.Call, *parts: object) -> None:
            for errand in self._serving(call):
                errand.reply = self._say(call, parts)

    @property
    def current(self) -> Errand | None:
        """The first in the queue. The others are suspended until their turn."""
        return next(iter(self._queue), None)

    @property
    def open_ids(self) -> list[str]:
        return [errand.request.id for errand in self._open]

    @property
    def _queue(self) -> list[Errand]:
        return [errand for errand in self._open if not errand.aside and not errand.goal.done]

    def disarm(self, now: float) -> None:
        for errand in self._queue:
            errand.goal.drop(DISARMED)
            self._open.remove(errand)
            self._end(errand.request, Outcome.FAILED, "The guard has started afresh, and is not armed.", now)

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

    def request(self, agent: bdi.Agent, request: GoalRequest, now: float) -> None:
        """A cancellation without an id is of the errand under way."""
        if request.cancel:
            for errand in (
                [each for each in self._open if each.request.id == request.id] if request.id else self._queue[:1]
            ):
                errand.goal.drop("I was asked to cancel it.")
            return
        try:
            if not 0 < len(request.goals) <= MAX_GOALS or len(self._open) >= MAX_GOALS:
                raise InputError(f"a request holds 1 to {MAX_GOALS} goals, and up to {MAX_GOALS} requests may be open")
            if request.order not in ORDERS:
                raise InputError(f"the order is first, after, aside or empty, not '{request.order[:40]}'")
            goals = [read_goal(text) for text in request.goals]
        except InputError as error:
            self._end(request, Outcome.REFUSED, f"{error.cause}.", now)
            return
        aside = all(agent.believes(bdi.struct("aside", goal)) for goal in goals)
        if goals[0].name in ABOUT_PLANS and not agent.believes("aside(list_plans)"):
            self._end(request, Outcome.REFUSED, NO_LEARNING, now, on_record=False)
        elif not aside and (request.order == "aside" or goals[0].name in ABOUT_PLANS):
            self._end(
                request, Outcome.REFUSED, "My program does not offer that beside an errand.", now, on_record=False
            )
        elif not aside and (objection := self._objection(request, now)):
            self._end(request, *objection, now)
        else:
            self._take_on(agent, request, goals, aside, now)

    def _objection(self, request: GoalRequest, now: float) -> tuple[Outcome, str] | None:
        """Why no goal that drives can be taken on from this request. The errand under way is then left as it is."""
        guard = self._halts.guard
        # Asked first, so that the answer does not depend on whether the goal came in the halt's own tick.
        firm = next((halt for halt in self._halts.on_wheels if not halt.yields_to(request.program)), None)
        if firm and guard.armed and not guard.estop and not guard.locked:
            return Outcome.REFUSED, f"{words(firm.reason)}, and a program's goal does not lift that: `resume` does"
        if self._stop and (guard.estop or not request.time > self._stop.time):
            return Outcome.CANCELLED, words(self._stop.reason)
        if not guard.armed:
            return Outcome.REFUSED, DISARMED
        if has_expired(request.time, now):
            return Outcome.CANCELLED, expired(now - request.time)
        if guard.locked:
            return Outcome.REFUSED, guard.locked
        if halt := self._halts.obstacle_to(request):
            return Outcome.CANCELLED, f"{words(halt.reason)}, after that was given"
        return None

    def _take_on(
        self, agent: bdi.Agent, request: GoalRequest, goals: list[bdi.Struct], aside: bool, now: float
    ) -> None:
        for earlier in () if aside else self._queue:
            if not request.order or (request.order == "first" and list(earlier.request.goals) == list(request.goals)):
                earlier.goal.drop("A newer command replaced it.")
        self.settle(now)
        if not aside:
            self.given_at = request.time
            waits = request.order == "after" and self.current is not None
            self._record_beginning(request, Choice.QUEUED if waits else Choice.ACCEPTED, now)
        goal = agent.achieve(goals[0] if len(goals) == 1 else bdi.struct("errand", goals), source="operator")
        self._open.insert(0 if request.order == "first" else len(self._open), Errand(request, goal, aside))

    def stop(self, stop: Halt) -> None:
        if self._stop is None or stop.time > self._stop.time:
            self._stop = stop
        # Stops and goals travel apart, so a goal that was given after this stop may have come before it.
        for errand in [each for each in self._queue if not each.request.time > stop.time]:
            errand.goal.drop(f"{words(stop.reason)}.")

    def settle(self, now: float) -> None:
        """Reports each errand that has ended."""
        for errand in [errand for errand in self._open if errand.goal.done]:
            self._open.remove(errand)
            goal, reason = errand.goal, errand.goal.message
            if goal.state is bdi.State.ACHIEVED:
                outcome, reason = Outcome.ACHIEVED, errand.reply
                doubt = caveat(self._halts.guard)
                if doubt and not errand.aside:
                    reason = f"{reason} {doubt}"
            elif goal.state is bdi.State.DROPPED or goal.error == "let_go":
                outcome = Outcome.CANCELLED
            else:
                outcome = Outcome.REFUSED if goal.error == "refused" else Outcome.FAILED
            plan = errand.verdict[1] if errand.verdict and errand.verdict[0] == reason else None
            self._end(errand.request, outcome, reason, now, plan, on_record=not errand.aside)

    def _end(
        self,
        request: GoalRequest,
        outcome: Outcome,
        reason: str,
        now: float,
        plan: bdi.PlanUse | None = None,
        on_record: bool = True,
    ) -> None:
        reason = reason[:1].upper() + reason[1:] + ("" if reason.endswith((".", "!", "?")) else ".")
        decision = Decision(now, "agent", Choice(outcome), reasons=[quoted(reason)], goal_id=request.id)
        grounds = []
        if plan:
            decision = replace(decision, rule=Rule.PLAN, names=named(**cite(plan)))
            if plan.context not in ("", "true"):
                decision = replace(decision, evidence=[quoted(plan.context[:MAX_EVIDENCE])])
            grounds = [rule_words(decision), *evidence_lines(decision)]
        if on_record:
            self.news.append(worded(decision))
        self.news.append(GoalStatus(now, request.id, str(outcome), reason, 0.0, grounds))

    def _record_beginning(self, request: GoalRequest, choice: Choice, now: float) -> None:
        self.news.append(worded(Decision(now, "agent", choice, goal_id=request.id, goals=request.goals)))

    def _serving(self, call: bdi.Call) -> list[Errand]:
        return [errand for errand in self._open if errand.goal is call.goal]

    def _say(self, call: bdi.Call, parts: tuple[object, ...]) -> str:
        text = "".join(map(spelled, parts))
        for errand in self._serving(call):
            errand.verdict = text, call.plan
        return text


def spelled(word: object) -> str:
    match word:
        case [float(x), float(y)]:
            return spoken(x, y)
        case float():
            return f"{round(word, 2) + 0.0:g}"
    return str(word)
