"""Finds a plan for a goal that has none: in the library, from a model or from a planner. Then it judges the result."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from musher import bdi
from musher.agent.learning import plan_checks, prompts, strips
from musher.agent.learning.domain import LearningOptions, PlanningDomain
from musher.agent.learning.learned_plans import LearnedPlan, LearnedPlanLibrary
from musher.agent.learning.plan_checks import RejectedError
from musher.agent.learning.rehearsal import StandIns, rehearse
from musher.agent.learning.request_broker import RequestBroker
from musher.base.messages.decisions import Choice, Rule
from musher.base.messages.dialogue import ModelReply, ModelRequest

PLANNER = "the symbolic planner"
_PERSISTENCE = {"open_minded": 1, "single_minded": 3, "blind": 10}  # times the `rounds` option


@dataclass
class PlanSearch:
    """For one goal of one intention."""

    goal: bdi.Struct
    options: LearningOptions
    asked: int = 0
    planner_tried: bool = False
    tried: set[int] = field(default_factory=set)
    faults: list[tuple[str, str]] = field(default_factory=list)


class Learner:
    """config/learning/learning.asl calls its actions. `stand_ins` gives a rehearsal's own actions."""

    agent: bdi.Agent

    def __init__(
        self,
        domain: PlanningDomain,
        library: LearnedPlanLibrary,
        broker: RequestBroker,
        stand_ins: Callable[[], StandIns] = dict,
    ) -> None:
        self.library, self._domain, self._broker, self._stand_ins = library, domain, broker, stand_ins
        self._searches: dict[tuple[bdi.Goal | int, bdi.Struct], PlanSearch] = {}
        self._awaiting: list[tuple[bdi.Call, LearnedPlan, PlanSearch]] = []
        self._installed: set[int] = set()
        actions = domain.actions

        @actions.predicate(
            "How a goal without a plan is tackled: by plans or by thinking.", name="learning.tackles", outputs=1
        )
        def tackles(goal: object) -> object:
            options = domain.options(literal(goal))
            return bdi.Atom("nothing" if self.is_achieved(literal(goal)) else options.by) if options.on else None

        @actions.action("Wait for a plan that has passed every check.", lasting=True, outputs=2)
        def next_plan(call: bdi.Call, goal: object) -> None:
            self._find(call, self._search(call, literal(goal)))

        @actions.action("Judge a learned plan that has run, by the trusted beliefs.")
        def judge_plan(call: bdi.Call, number: float, goal: object, failure: str) -> None:
            self._judge(call, self._search(call, literal(goal)), int(number), failure)

        @actions.action("Approve or remove a learned plan, for the operator.", outputs=1)
        def rule_on_plan(call: bdi.Call, ruling: str, number: float) -> str:
            return self._rule(ruling, number)

        @actions.predicate(
            "The text of the best plan for a goal that has proved itself.", name="learning.proven", outputs=1
        )
        def proven(goal: object) -> str | None:
            return next((each.text for each in self.library.for_goal(literal(goal)) if each.state == "promoted"), None)

        @actions.action("The learned plans, as text.", outputs=1)
        def list_plans(call: bdi.Call) -> str:
            return str(self.library)

    @property
    def waits_for(self) -> str:
        waiting = [learned.number for call, learned, _ in self._awaiting if call.state is bdi.State.RUNNING]
        return f"plan {waiting[0]} awaits approval" if waiting else "I am asking for a plan" * self._broker.is_waiting

    def is_achieved(self, goal: bdi.Struct) -> bool:
        return self.agent.believes(bdi.struct("achieved", goal))

    def attach(self, agent: bdi.Agent) -> None:
        self.agent = agent
        for learned in self.library.learned.values():
            try:
                plan_checks.check(learned.plans, literal(bdi.parse_term(learned.goal)), self._domain)
            except (RejectedError, bdi.AgentSpeakError, bdi.Failure) as error:
                self._broker.record(
                    "learning",
                    Choice.WARNING,
                    Rule.STATIC_CHECKS,
                    f"learned plan {learned.number} will not be used: {error}",
                )

    def vet(self, learned: LearnedPlan, goal: bdi.Struct) -> None:
        """Every time that a plan is to be used, since the arguments and the beliefs differ."""
        plan_checks.check(learned.plans, goal, self._domain)
        rehearse(learned, goal, self.agent, self._domain, self._stand_ins())

    def consider_passed_on(self, text: str, origin: str) -> None:
        """They start on probation whatever their record elsewhere, and are rehearsed when they are first needed."""
        try:
            plans = plan_checks.parsed(text)
            heads = (plan_checks.head_of(plan) for plan in plans)
            if (goal := next((head for head in heads if self._domain.options(head).on), None)) is None:
                raise RejectedError("trigger", "it is for no goal whose plans I may learn")
            plan_checks.check(plans, goal, self._domain)
            self._keep(self.library.next(goal, origin, plans), self._domain.options(goal), Rule.STATIC_CHECKS)
        except RejectedError as error:
            self._reject(error, text, origin)

    def _keep(self, learned: LearnedPlan, options: LearningOptions, passed: Rule) -> None:
        for each in self.library.add(learned):
            self._evict(each, f"it made way for plan {learned.number}")
        learned.state = "waiting" if options.approval else "probation"
        self._broker.record("learning", Choice.LEARNED, passed, str(learned), learned.text, number=str(learned.number))

    def _reject(self, error: RejectedError, text: str, origin: str) -> None:
        evidence = text[: plan_checks.MAX_TEXT], f"from {origin}"
        self._broker.record("learning", Choice.REJECTED, Rule.CHECK, str(error), *evidence, check=error.check)

    def _search(self, call: bdi.Call, goal: bdi.Struct) -> PlanSearch:
        self._searches = {key: each for key, each in self._searches.items() if not getattr(key[0], "done", False)}
        return self._searches.setdefault(
            (call.goal or call.intention, goal), PlanSearch(goal, self._domain.options(goal))
        )

    def _find(self, call: bdi.Call, search: PlanSearch) -> None:
        goal, options, known = search.goal, search.options, self.library.for_goal(search.goal)
        for learned in (each for each in known if each.number not in search.tried):
            try:
                self.vet(learned, goal)
            except RejectedError as error:
                search.tried.add(learned.number)
                self._broker.record(
                    "learning", Choice.PASSED_OVER, Rule.CHECK, f"plan {learned.number}: {error}", check=error.check
                )
            else:
                return self._use(call, learned, search)
        if options.model and self._may_ask(search):
            search.asked += 1
            asked = prompts.prompt(goal, self.agent, self._domain, [each.text for each in known], search.faults)
            request = ModelRequest(
                0.0,
                "",
                prompts.instructions(self._domain, options.prompt),
                asked,
                prompts.SCHEMA,
                options.model,
                options.temperature,
            )
            return self._broker.ask(
                call, request, partial(self._consider, call, search, options.model, prompts.plans_in)
            )
        if options.planner and not search.planner_tried and (problem := strips.pose(goal, self.agent, self._domain)):
            search.planner_tried = True
            origin = f"{PLANNER}, as a repair" if search.faults else PLANNER
            request = ModelRequest(0.0, "", problem.domain, problem.problem, strips.PDDL)
            return self._broker.ask(call, request, partial(self._consider, call, search, origin, problem.plan_in))
        last = f"; the last was refused because {search.faults[-1][1]}" if search.faults else ""
        self._broker.record(
            "learning", Choice.GAVE_UP, Rule.PERSISTENCE, bdi.show(goal) + last, commitment=self._commitment(search)
        )
        return call.fail(f"I found no plan for {bdi.show(goal)}{last}", "gave_up")

    def _commitment(self, search: PlanSearch) -> str:
        desired = [each.commitment for each in self.agent.desires() if each.term == search.goal]
        return str(desired[0]) if desired else search.options.commitment

    def _may_ask(self, search: PlanSearch) -> bool:
        """A single-minded agent takes the same wrong answer twice as proof that the model cannot help."""
        commitment, texts = self._commitment(search), [text for text, _ in search.faults]
        is_hopeless = commitment != "blind" and len(set(texts)) < len(texts)
        return not is_hopeless and search.asked < search.options.rounds * _PERSISTENCE[commitment]

    def _consider(
        self, call: bdi.Call, search: PlanSearch, origin: str, read: Callable[[str], str], reply: ModelReply
    ) -> None:
        text = reply.text
        try:
            if reply.error:
                raise RejectedError("answer", f"{origin} gave nothing: {reply.error}")
            learned = self.library.next(search.goal, origin, plan_checks.parsed(text := read(reply.text)))
            self.vet(learned, search.goal)
            self._keep(learned, search.options, Rule.EVERY_CHECK)
        except RejectedError as error:
            search.faults.append((text, str(error)))
            self._reject(error, text, origin)
            return self._find(call, search)
        return self._use(call, learned, search)

    def _use(self, call: bdi.Call, learned: LearnedPlan, search: PlanSearch) -> None:
        if learned.state == "waiting":
            self._awaiting.append((call, learned, search))
            self._broker.record(
                "learning", Choice.PRINT, Rule.NONE, f"Plan {learned.number} awaits approval: {learned.text}"
            )
            return
        if learned.number not in self._installed:
            self._installed.add(learned.number)
            self.agent.extend(learned.program(), source="model")
        search.tried.add(learned.number)
        self._broker.record("learning", Choice.CHOSEN, Rule.EVERY_CHECK, str(learned), learned.text)
        call.succeed(learned.number, search.goal)

    def _judge(self, call: bdi.Call, search: PlanSearch, number: int, failure: str) -> None:
        if (learned := self.library.learned.get(number)) is None:
            raise bdi.Failure(f"plan {number} was removed", "gave_up")
        if self.is_achieved(search.goal):
            learned.state, learned.achieved = "promoted", learned.achieved + 1
            del self._searches[call.goal or call.intention, search.goal]
            self._broker.record("learning", Choice.PROMOTED, Rule.TRUSTED_BELIEFS, str(learned))
            return
        learned.failed += 1
        search.faults.append((learned.text, f"it failed when it was run: {failure}"))
        if learned.state == "promoted":
            learned.state = "probation"
            self._broker.record("learning", Choice.DEMOTED, Rule.TRUSTED_BELIEFS, str(learned), failure)
        else:
            self._evict(learned, failure)

    def _evict(self, learned: LearnedPlan, why: str) -> None:
        self.library.learned.pop(learned.number, None)
        self._installed.discard(learned.number)
        self.agent.remove_plans(learned.file)
        self._broker.record(
            "learning", Choice.EVICTED, Rule.TRACK_RECORD, f"plan {learned.number}: {why}", learned.text
        )

    def _rule(self, ruling: str, number: float) -> str:
        if (learned := self.library.learned.get(int(number))) is None:
            raise bdi.Failure(f"there is no learned plan {number:g}", "refused")
        if ruling == "remove":
            self._evict(learned, "the operator removed it")
        elif learned.state == "waiting":
            learned.state = "probation"
        for call, _, search in [
            each for each in self._awaiting if each[1] is learned and each[0].state is bdi.State.RUNNING
        ]:
            # The world has moved on meanwhile, so an approved plan is rehearsed again.
            call.fail("the operator removed the plan", "refused") if ruling == "remove" else self._find(call, search)
        self._awaiting = [each for each in self._awaiting if each[1] is not learned]
        return f"I have {ruling}d plan {learned.number}."


def literal(goal: object) -> bdi.Struct:
    if not isinstance(term := bdi.to_term(goal), bdi.Struct):
        raise bdi.Failure(f"{goal} is no goal")
    return term.bare()
