import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from musher.experiments import commitment


def test_the_corridor_gives_all_twelve_published_rows():
    table = commitment.corridor_table()
    assert [row["measured"] for row in table] == [row["published"] for row in table]
    assert sum(len(row["measured"]) for row in table) == 12


def corridor_by_hand(strategy, events):
    """The corridor's rules, written out with no engine."""
    square, door_open, believed_open, desired, plan = 0, True, True, True, []
    result = {"delivered_at": None, "failed": 0, "waits": 0, "after_cancel": 0}
    for tick in range(1, 21):
        for when, kind in events:
            if when == tick and kind != "cancel":
                door_open = kind == "open"
        wanted = desired and result["delivered_at"] is None
        if wanted and not plan and believed_open:
            plan = ["advance"] * (8 - square) + ["put_down"]
        action = plan.pop(0) if plan else None
        if action is None:
            result["waits"] += wanted
        elif action == "advance" and (square != 4 or door_open):
            square += 1
            result["after_cancel"] += not desired
        elif action == "put_down" and square == 8:
            result["delivered_at"] = tick
            result["after_cancel"] += not desired
        else:
            result["failed"] += 1
        believed_open, desired = door_open, desired and (tick, "cancel") not in events
        impossible = not believed_open and square < 5
        if (strategy != "blind" and impossible) or (strategy == "open_minded" and not desired):
            plan = []
    return result


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(1, 20), st.sampled_from(["close", "open", "cancel"])), max_size=6))
def test_the_corridor_follows_its_rules_for_any_events(events):
    measured = commitment.corridor([f"{tick}:{kind}" for tick, kind in events])
    assert measured == {strategy: corridor_by_hand(strategy, events) for strategy in measured}


@pytest.mark.parametrize("event", ["close", "0:open", "21:open", "4:slam", "-1:open", ""])
def test_a_bad_event_is_named(event):
    with pytest.raises(ValueError, match=f"got '{event}'"):
        commitment.corridor([event])


def test_little_nell_ends_on_the_sixth_tick_whatever_a_model_claims():
    assert commitment.little_nell()["measured"] == {"ended_on": 6, "ended_on_despite_claims": 6}


def test_the_query_is_exact_among_any_number_of_beliefs():
    result = commitment.judging()
    assert result["measured"]["query"] == result["published"]["query"]
    assert result["measured"]["judge"] is None


@pytest.mark.parametrize(
    ("ask", "outcome"),
    [
        (lambda prompt: "**Yes.**" if "- nell_grabbed" in prompt else "No", "early"),
        (lambda prompt: "No, though yes is tempting", "never"),
        (commitment.scripted_judge, "on_time"),
    ],
)
def test_a_judges_errors_are_counted(ask, outcome):
    measured = commitment.judging(ask, model="stub", counts=(5,), runs=2)["measured"]
    assert measured["judge"] == {"5": {outcome: 2}}
    assert measured["model"] == ("scripted" if ask is commitment.scripted_judge else "stub")


def test_foreseeing_a_side_effect_does_not_intend_it():
    measured = commitment.side_effects()["measured"]
    assert measured["foreseeing"] == {"beliefs": [1, 1, 1], "goals": [1, 1, 1], "foresees": 5}
    assert measured["tracking"]["goals"] == [6, 31, 156]


def test_the_three_lessons_hold():
    result = json.loads(json.dumps(commitment.lessons()))
    assert [name for name, lesson in result.items() if lesson["holds"]] == ["failed_plan", "conflict", "another_agent"]


def test_boldness_pays_in_a_slower_world_and_caution_in_a_fast_one(tmp_path):
    result = commitment.reconsideration(paces=(8, 32), prices=(0.25,))
    scores = {curve["agent"]: curve["effectiveness"] for curve in result["measured"]["curves"]}
    assert scores["bold"][0] > scores["cautious"][0]
    assert scores["bold"][1] < scores["cautious"][1]
    commitment.plot_reconsideration(json.loads(json.dumps(result)), tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
