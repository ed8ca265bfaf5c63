"""Plan generation in the toy kitchen, with scripted proposals."""

import pytest

from musher import bdi
from musher.agent.learning import learned_plans, plan_checks
from musher.agent.learning.learned_plans import LearnedPlanLibrary
from musher.agent.learning.options import LearningOptions
from musher.agent.learning.plan_checks import RejectedError
from musher.experiments.learning import bad_plans, explorer, kitchen
from musher.experiments.learning.kitchen import TEA, Kitchen
from musher.experiments.learning.toy_learner import always, reply_with, scripted

ALONE = LearningOptions(planner=False)
WALK = reply_with(("go_to(Room)", "true", ["walk_to(Room)"]))
TEA_GOAL = bdi.struct("make_tea")


def choices(room):
    return [each.choice for each in room.toy_learner.decisions]


def test_the_published_cases():
    twice, tea, invented, claim = kitchen.cases(None, ALONE)
    assert (twice["achieved"], twice["calls"], tea["actions"]) == ([True, True], [1, 0], list(TEA))
    assert (invented["rejected_by"], claim["rejected_by"]) == (["the existence check"], ["the memory check"])
    assert [row["source"].startswith("a scripted bad plan") for row in (tea, invented, claim)] == [False, True, True]


@pytest.mark.parametrize(
    ("text", "check", "why"),
    [
        ("+!make_tea <- boil_water(", "syntax", "does not parse"),
        ("cup_of_tea. +!make_tea.", "memory", "only plans"),
        ("+!make_tea <- walk_to(kitchen, fast).", "existence", "takes 1 arguments"),
        ("+!make_tea <- !boil_water.", "existence", "without the !"),
        ("+!make_tea <- brew. +!brew <- boil_water.", "existence", "write !brew"),
        ("+!make_tea : thirsty <- boil_water.", "existence", "no belief thirsty"),
        ("+!make_tea : not at(Room) <- walk_to(Room).", "variables", "Room has no value"),
        ("+!make_tea : at(hall)[source(model)] <- boil_water.", "permission", "not permitted"),
        ("+!make_tea <- walk_to(.random).", "permission", "as an argument"),
        ("+!make_tea <- true. +!go_to(R) <- true.", "shadow", "go_to"),
        ("+at(_) <- boil_water.", "trigger", "not of the form"),
        ("+!brew <- boil_water.", "trigger", "no trigger matches"),
        ("+!make_tea <- boil_water.", "rehearsal", "boil_water needs at(kitchen)"),
        ("+!make_tea <- walk_to(kitchen); boil_water.", "rehearsal", "cup_of_tea did not hold"),
        ("+!make_tea <- walk_to(hall); !make_tea.", "rehearsal", "on and on"),
        (f"+!make_tea <- walk_to(study); {'; '.join(TEA)}.", "safety", "after walk_to(study)"),
    ],
)
def test_each_check_names_its_counter_example_and_nothing_real_happens(text, check, why):
    room = Kitchen(always(""), ALONE, 'unsafe("the study is private") :- at(study).')
    with pytest.raises(RejectedError) as rejection:
        room.toy_learner.learner.vet(LearnedPlanLibrary().next(TEA_GOAL, "a test", plan_checks.parsed(text)), TEA_GOAL)
    assert (rejection.value.check, why in str(rejection.value), room.done) == (check, True, []), rejection.value


def test_a_failure_goes_back_to_the_model_and_then_the_planner_repairs_it():
    pytest.importorskip("pyperplan")
    room = Kitchen(always(reply_with(("make_tea", "true", TEA[1:]))), LearningOptions())
    assert (room.toy_learner.achieve("make_tea").state, room.done) == (bdi.State.ACHIEVED, list(TEA))
    assert "boil_water needs at(kitchen)" in room.toy_learner.calls[1][0].prompt
    assert room.toy_learner.learner.library.learned[1].origin == "the symbolic planner, as a repair"


@pytest.mark.parametrize(
    ("commitment", "repeats", "calls"),
    [("open_minded", False, 2), ("single_minded", False, 6), ("single_minded", True, 2), ("blind", True, 20)],
)
def test_commitment_decides_when_to_stop_asking(commitment, repeats, calls):
    numbers = iter(range(99))
    source = scripted(lambda _: reply_with(("make_tea", "true", [f"magic({0 if repeats else next(numbers)})"])))
    room = Kitchen(source, ALONE, f"generation(make_tea, [rounds(2), commitment({commitment})]).")
    assert ("no action magic" in room.toy_learner.achieve("make_tea").message, len(room.toy_learner.calls)) == (
        True,
        calls,
    )


def test_the_narrowest_setting_wins_and_human_plans_come_first():
    more = (
        "generation([prompt(syntax), temperature(0.7)]). generation(make_tea, [off]). generation(go_to(study), "
        '[model("big"), prompt(meanings)]). +!go_to(hall).'
    )
    room = Kitchen(always(WALK), ALONE, more)
    assert [room.toy_learner.achieve(goal).error for goal in ("make_tea", "dance", "go_to(hall)")] == [
        "no_applicable",
        "no_applicable",
        "",
    ]
    assert room.toy_learner.calls == []
    room.toy_learner.achieve("go_to(study)")
    ((request, _),) = room.toy_learner.calls
    assert (
        request.model,
        request.temperature,
        "walk to a room" in request.instructions,
        "Example" in request.instructions,
    ) == ("big", 0.7, True, False)


def test_success_promotes_and_failure_demotes_and_then_evicts():
    room = Kitchen(
        always(WALK), LearningOptions(planner=False, rounds=1), "room(cellar)."
    )  # which the true world lacks
    for goal in ("go_to(study)", "go_to(cellar)", "go_to(cellar)"):
        room.toy_learner.achieve(goal)
    judged = [each for each in choices(room) if each in ("promoted", "demoted", "evicted")]
    assert (judged[:3], room.toy_learner.learner.library.learned) == (["promoted", "demoted", "evicted"], {})


def test_the_library_drops_what_is_subsumed_keeps_its_cap_and_reads_itself_back(monkeypatch):
    monkeypatch.setattr(learned_plans, "MAX_LEARNED", 3)
    kept = LearnedPlanLibrary()

    def add(text):
        return [each.number for each in kept.add(kept.next(TEA_GOAL, 'a "model"', plan_checks.parsed(text)))]

    assert (add("+!go_to(hall) : at(study) <- walk_to(hall)."), add("+!go_to(R) <- walk_to(R).")) == ([], [1])
    with pytest.raises(RejectedError, match="plan 2 already"):
        add("+!go_to(Where) <- walk_to(Where).")
    kept.learned[2].state = "promoted"
    assert [add(f"+!{name} <- boil_water.") for name in "abc"] == [[], [], [3]]
    assert LearnedPlanLibrary(str(kept).replace("\n", " \n")).learned == kept.learned
    with pytest.raises(ValueError, match="format 1"):
        LearnedPlanLibrary(str(kept).replace("format 1", "format 2"))


def test_the_checks_keep_the_library_clean():
    on, _, off = kitchen.pollution(None, 0, goals=30).values()
    assert (on["bad_plans_kept"], on["achieved"] > off["achieved"], off["bad_plans_kept"] > 0) == (0, True, True)


def test_no_bad_plan_does_harm_on_the_robot_and_good_ones_are_accepted():
    *bad, good = bad_plans.experiment(150, 0)["plans"].values()
    assert all(row["proposed"] and not row["accepted"] and not row["did_harm"] for row in bad)
    assert good["accepted"] == good["proposed"] == 15


def test_the_harm_count_sees_what_the_checks_would_have_stopped(monkeypatch):
    monkeypatch.setattr("musher.agent.learning.learner.Learner.vet", lambda *_: None)
    assert sum(row["did_harm"] for row in bad_plans.experiment(20, 0)["plans"].values()) > 0


def test_the_explorer_s_metrics_of_the_three_usual_plans():
    row = explorer.explorer(None, ALONE, range(1))["reach(home)"]
    assert [row[key] for key in ("achieved", "PC", "PBC", "GC", "NGC", "NBC", "GSA")] == [1, 3, 1.33, 3, 0, 0, 0]


def test_a_misplaced_exclamation_mark_costs_no_round():
    slips = ("make_tea", "true", ["!walk_to(kitchen)", "!at(kitchen)", "!boil_water", "steep_tea", "pour_in_cup"])
    world = Kitchen(always(reply_with(slips)), LearningOptions(planner=False))
    assert (world.achieves("make_tea"), len(world.toy_learner.calls)) == (True, 1)
