"""What Cohen and Levesque's persistent goals imply: side effects, failed plans, conflicts, and letting go."""

from __future__ import annotations

from typing import Any

from musher.bdi import ActionEnded, Agent, GoalChanged, PlanChosen, Printed, Record, Society, State

TICKS = 3

# Every event is foreseen to have five consequences.
_FORESIGHT = """
causes(Event, effect(Event, N)) :- .range(N, 1, 5).
+!tooth_filled <- .wait(false).
"""
_TRACKING = """
expected(tooth_filled).
+tick(_) <- for (expected(E) & causes(E, C) & not expected(C)) { +expected(C); .adopt(C, [until(false)]) }.
"""

_COMMUTER = """
@drive +!at_work : road_open <- .fail(error_msg("the car will not start")).
@bus   +!at_work <- +riding(bus); .wait(2000); !last_mile; +at_work.
@walk  +!last_mile : riding(bus) <- .wait(1000).
@park  +!last_mile <- .wait(1000).
"""

_SWEEPER = """
+!swept <- for (.range(Room, 1, 3)) { work(sweep(Room)) }; +swept.
+!fire_out <- work(douse); +fire_out.
+alarm <- .adopt(fire_out, [priority(10), conflicts(swept)]).
"""

_CARRIER = """
!start.
+!start <- .pursue(moved(crate), [motive(not taken_on(moved(crate)))]).
-!start.
+!moved(Item) <- for (.range(Step, 1, 5)) { .print("step ", Step); .wait(1000) }; +moved(Item).
"""
_HELPERS = {
    "taken_over": "!help. +!help <- .wait(1500); .send(carrier, tell, taken_on(moved(crate))).",
    "came_about": "!help. +!help <- .wait(1500); .send(carrier, tell, moved(crate)).",
}


def side_effects() -> dict[str, Any]:
    """Beliefs and goals over three ticks, for an agent that only foresees consequences and one that tracks them.

    The published counts come from another causal model, so only their growth is comparable.
    """
    measured = {"foreseeing": _foresee(_FORESIGHT), "tracking": _foresee(_FORESIGHT + _TRACKING)}
    return {"measured": measured, "published": {"tracking": {"beliefs": [11, 67, 348]}}}


def _foresee(program: str) -> dict[str, Any]:
    agent = Agent(program, trace=False)
    agent.pursue("tooth_filled")
    beliefs = []
    goals = []
    for tick in range(1, TICKS + 1):
        agent.set_percepts("tick", [f"tick({tick})"])
        while not agent.idle:
            agent.step(tick)
        beliefs.append(len(agent.beliefs()))
        goals.append(len(agent.desires()))
    return {"beliefs": beliefs, "goals": goals, "foresees": len(agent.query("causes(tooth_filled, Effect)"))}


def lessons() -> dict[str, dict[str, Any]]:
    """For each lesson, the behaviour the theory requires (`published`) and what the engine did (`measured`)."""
    return {"failed_plan": _failed_plan(), "conflict": _conflict(), "another_agent": _another_agent()}


def _failed_plan() -> dict[str, Any]:
    agent = Agent(_COMMUTER)
    agent.add_percept("road_open")
    goal = agent.pursue("at_work")
    records = [record for tick in range(5) for record in agent.step(tick)]
    plans = [record.plan.label for record in records if isinstance(record, PlanChosen)]
    return {
        "published": "the goal stays and another plan is tried; what the agent then chose binds its later choices",
        "measured": {"plans": plans, "goal": goal.state.value},
        "holds": plans == ["drive", "bus", "walk"] and goal.state is State.ACHIEVED,
    }


def _conflict() -> dict[str, Any]:
    agent = Agent(_SWEEPER)
    calls = []
    agent.action("Takes one tick.", name="work", lasting=True)(lambda call, task: calls.append(call))
    goal = agent.pursue("swept")
    records: list[Record] = []
    for tick in range(6):
        records += agent.step(tick)
        if tick == 1:
            agent.add_percept("alarm")
        else:
            calls[-1].succeed()
    actions = [f"{record.action} {record.state}" for record in records if isinstance(record, ActionEnded)]
    reasons = [record.reason for record in records if isinstance(record, GoalChanged) and record.change == "outranked"]
    interrupted = actions[1:4] == ["work(sweep(2)) dropped", "work(douse) achieved", "work(sweep(2)) achieved"]
    return {
        "published": "the more important runs, and the other is suspended or dropped, with the reason on record",
        "measured": {"actions": actions, "reasons": reasons, "goal": goal.state.value},
        "holds": interrupted and len(reasons) == 1 and goal.state is State.ACHIEVED,
    }


def _another_agent() -> dict[str, Any]:
    planned, _ = _carry("")  # with a helper that does nothing
    measured = {}
    for case, helper in _HELPERS.items():
        steps, still_intends = _carry(helper)
        measured[case] = {"steps_taken": steps, "steps_planned": planned, "still_intends": still_intends}
    return {
        "published": "when another agent takes the goal on, or it comes about anyway, the agent lets go in mid-plan",
        "measured": measured,
        "holds": all(0 < each["steps_taken"] < planned and not each["still_intends"] for each in measured.values()),
    }


def _carry(helper: str) -> tuple[int, bool]:
    """How many steps the carrier takes beside this helper, and whether it still intends any at the end."""
    carrier = Agent(_CARRIER, name="carrier")
    society = Society([Agent(helper, name="helper"), carrier])
    records = [record for tick in range(14) for _, record in society.step(tick / 2)]
    steps = sum(isinstance(record, Printed) and record.text.startswith("step") for record in records)
    return steps, bool(carrier.intentions())
