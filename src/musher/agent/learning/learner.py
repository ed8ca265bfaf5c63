"""Finds a plan for a goal that has none: in the library, from a model or from a planner. Then it judges the result."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from musher import bdi
from musher.agent.learning import plan_checks, prompts, strips
from musher.agent.learning.domain import PlanningDomain
from musher.agent.learning.learned_plans import LearnedPlan, LearnedPlanLibrary, PlanState
from musher.agent.learning.options import LearningOptions
from musher.agent.learning.plan_checks import RejectedError
from musher.agent.learning.prompts import RefusedPlan
from musher.agent.learning.rehearsal import StandIns, rehearse
from musher.agent.learning.request_broker import RequestBroker
from musher.agent.learning.term_patterns import literal
from musher.base.messages.decisions import Choice, Rule
from musher.base.messages.dialogue import ModelReply, ModelRequest

PLANNER = "the symbolic planner"
_PERSISTENCE = {"open_minded": 1, "single_minded": 3, "blind": 10}  # times the `rounds` option


@dataclass
class PlanSearch:
    """What has been tried for one goal of one intention."""

    goal: bdi.Struct
    options: LearningOptions
    asked: int = 0
    planner_tried: bool = False
    tried: set[int] = field(default_factory=set)
    faults: list[RefusedPlan] = field(default_factory=list)


@dataclass(frozen=True)
class _AwaitedApproval:
    call: bdi.Call
    plan: LearnedPlan
    search: PlanSearch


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
        self.library = library
        self._domain = domain
        self._broker = broker
        self._stand_ins = stand_ins
        self._searches: dict[tuple[bdi.Goal | int, bdi.Struct], PlanSearch] = {}
        self._awaiting: list[_AwaitedApproval] = []
        self._installed: set[int] = set()
        actions = domain.actions

        @actions.predicate(
            "How a goal without a plan is tackled: by plans or by thinking.", name="learning.tackles", outputs=1
        )
        def tackles(goal: object) -> object:
            options = domain.options(literal(goal))
            if not options.on:
                return None
            if self.is_achieved(literal(goal)):
                return bdi.Atom("nothing")
            return bdi.Atom(str(options.by))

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
            for learned in self.library.for_goal(literal(goal)):
                if learned.state == PlanState.PROMOTED:
                    return learned.text
            return None

        @actions.action("The learned plans, as text.", outputs=1)
        def list_plans(call: bdi.Call) -> str:
            return str(self.library)

    @property
    def waits_for(self) -> str:
        """What holds a goal up, in words for the operator; or an empty string."""
        for awaited in self._awaiting:
            if awaited.call.state is bdi.State.RUNNING:
                return f"plan {awaited.plan.number} awaits approval"
        if self._broker.is_waiting:
            return "I am asking for a plan"
        return ""

    def is_achieved(self, goal: bdi.Struct) -> bool:
        """By the program's `achieved` rules, which read only trusted beliefs."""
        return self.agent.believes(bdi.struct("achieved", goal))

    def attach(self, agent: bdi.Agent) -> None:
        """Takes the agent, and warns of each stored plan that no longer passes the checks."""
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
            goal = next((head for head in heads if self._domain.options(head).on), None)
            if goal is None:
                raise RejectedError("trigger", "it is for no goal whose plans I may learn")
            plan_checks.check(plans, goal, self._domain)
            self._keep(self.library.next(goal, origin, plans), self._domain.options(goal), Rule.STATIC_CHECKS)
        except RejectedError as error:
            self._reject(error, text, origin)

    def _keep(self, learned: LearnedPlan, options: LearningOptions, passed: Rule) -> None:
        for each in self.library.add(learned):
            self._evict(each, f"it made way for plan {learned.number}")
        learned.state = PlanState.WAITING if options.approval else PlanState.PROBATION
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
        """Tries the library, then the model, then the planner."""
        known = self.library.for_goal(search.goal)
        usable = self._first_usable(known, search)
        if usable:
            self._use(call, usable, search)
            return
        if search.options.model and self._may_ask(search):
            self._ask_model(call, search, known)
            return
        if search.options.planner and not search.planner_tried:
            problem = strips.pose(search.goal, self.agent, self._domain)
            if problem:
                self._ask_planner(call, search, problem)
                return
        self._give_up(call, search)

    def _first_usable(self, known: list[LearnedPlan], search: PlanSearch) -> LearnedPlan | None:
        for learned in known:
            if learned.number in search.tried:
                continue
            try:
                self.vet(learned, search.goal)
            except RejectedError as error:
                search.tried.add(learned.number)
                self._broker.record(
                    "learning", Choice.PASSED_OVER, Rule.CHECK, f"plan {learned.number}: {error}", check=error.check
                )
            else:
                return learned
        return None

    def _ask_model(self, call: bdi.Call, search: PlanSearch, known: list[LearnedPlan]) -> None:
        search.asked += 1
        options = search.options
        instructions = prompts.instructions(self._domain, options.prompt)
        prompt = prompts.prompt(search.goal, self.agent, self._domain, [each.text for each in known], search.faults)
        request = ModelRequest(0.0, "", instructions, prompt, prompts.SCHEMA, options.model, options.temperature)
        read = partial(prompts.plans_in, self._domain)
        self._broker.ask(call, request, partial(self._consider, call, search, options.model, read))

    def _ask_planner(self, call: bdi.Call, search: PlanSearch, problem: strips.Problem) -> None:
        search.planner_tried = True
        origin = f"{PLANNER}, as a repair" if search.faults else PLANNER
        request = ModelRequest(0.0, "", problem.domain, problem.problem, strips.PDDL)
        self._broker.ask(call, request, partial(self._consider, call, search, origin, problem.plan_in))

    def _give_up(self, call: bdi.Call, search: PlanSearch) -> None:
        what = bdi.show(search.goal)
        if search.faults:
            what += f"; the last was refused because {search.faults[-1].why}"
        self._broker.record("learning", Choice.GAVE_UP, Rule.PERSISTENCE, what, commitment=self._commitment(search))
        call.fail(f"I found no plan for {what}", "gave_up")

    def _commitment(self, search: PlanSearch) -> str:
        for desire in self.agent.desires():
            if desire.term == search.goal:
                return str(desire.commitment)
        return str(search.options.commitment)

    def _may_ask(self, search: PlanSearch) -> bool:
        """A single-minded agent takes the same wrong answer twice as proof that the model cannot help."""
        commitment = self._commitment(search)
        texts = [fault.text for fault in search.faults]
        is_hopeless = commitment != bdi.Commitment.BLIND and len(set(texts)) < len(texts)
        return not is_hopeless and search.asked < search.options.rounds * _PERSISTENCE[commitment]

    def _consider(
        self, call: bdi.Call, search: PlanSearch, origin: str, read: Callable[[str], str], reply: ModelReply
    ) -> None:
        text = reply.text
        try:
            if reply.error:
                raise RejectedError("answer", f"{origin} gave nothing: {reply.error}")
            text = read(reply.text)
            learned = self.library.next(search.goal, origin, plan_checks.parsed(text))
            self.vet(learned, search.goal)
            self._keep(learned, search.options, Rule.EVERY_CHECK)
        except RejectedError as error:
            search.faults.append(RefusedPlan(text, str(error)))
            self._reject(error, text, origin)
            self._find(call, search)
        else:
            self._use(call, learned, search)

    def _use(self, call: bdi.Call, learned: LearnedPlan, search: PlanSearch) -> None:
        if learned.state == PlanState.WAITING:
            self._awaiting.append(_AwaitedApproval(call, learned, search))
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
        learned = self.library.learned.get(number)
        if learned is None:
            raise bdi.Failure(f"plan {number} was removed", "gave_up")
        if self.is_achieved(search.goal):
            learned.state = PlanState.PROMOTED
            learned.achieved += 1
            del self._searches[call.goal or call.intention, search.goal]
            self._broker.record("learning", Choice.PROMOTED, Rule.TRUSTED_BELIEFS, str(learned))
            return
        learned.failed += 1
        search.faults.append(RefusedPlan(learned.text, f"it failed when it was run: {failure}"))
        if learned.state == PlanState.PROMOTED:
            learned.state = PlanState.PROBATION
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
        learned = self.library.learned.get(int(number))
        if learned is None:
            raise bdi.Failure(f"there is no learned plan {number:g}", "refused")
        if ruling == "remove":
            self._evict(learned, "the operator removed it")
        elif learned.state == PlanState.WAITING:
            learned.state = PlanState.PROBATION
        for awaited in list(self._awaiting):
            if awaited.plan is not learned or awaited.call.state is not bdi.State.RUNNING:
                continue
            if ruling == "remove":
                awaited.call.fail("the operator removed the plan", "refused")
            else:
                self._find(awaited.call, awaited.search)  # the world has moved on, so it is rehearsed again
        self._awaiting = [each for each in self._awaiting if each.plan is not learned]
        return f"I have {ruling}d plan {learned.number}."
