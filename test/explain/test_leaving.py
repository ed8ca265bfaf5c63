"""Why the robot left a place, and questions by a simulation's own clock."""

import pytest

from musher.base.messages import topics
from musher.recording.analysis.run_result import Analysis
from musher.recording.analysis.zone_labels import AreaKind, drawn_areas
from support.runs import play

YARD = {"name": "yard", "polygon": [[-1.5, -1.5], [1.5, -1.5], [1.5, 1.5], [-1.5, 1.5]], "hours": "22:00-06:00"}
SCRIPT = [
    {"say": "wait 10 seconds"},
    {"say": "go to the shed"},
    {"say": "why did you leave the yard?"},
    {"say": "why did you leave?"},
    {"say": "where were you at 21:59:41?"},
    {"say": "where were you at 0:01?"},
    {"goal": "turn(0.5)"},
    {"say": "why?"},
    {"say": "stay out of the area within 1 m of 0, 5"},
]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    site = {"forbidden": [YARD], "places": {"shed": {"x": 5, "y": 0}}}
    scenario = {"clock": "2027-03-02T21:59:40+01:00", "site": site, "script": SCRIPT}
    return play(tmp_path_factory.mktemp("yard"), scenario)


def test_it_names_what_made_it_leave_the_place_that_is_asked_about(played):
    assert "I set off from there, leaving an area that its hours close" in played.commands[2]["reply"]
    assert played.commands[3]["reply"].endswith("for the errand goto(5,0).")


def test_a_time_is_of_the_day_if_the_clock_has_shown_it_and_otherwise_minutes_and_seconds(played):
    assert [each["reply"][:20] for each in played.commands[4:6]] == ["At 1.0 s: I was at ("] * 2


def test_a_test_of_an_arguments_type_is_not_given_as_a_belief(played):
    assert played.commands[7]["reply"].startswith("I finished")
    assert ".number" not in played.commands[7]["reply"]


def test_a_zone_that_was_added_in_the_run_is_drawn_with_its_time(played):
    analysis = Analysis(time=30.0)
    for site in played.messages["site"]:
        analysis.see(topics.SITE, site)
    yard, added = drawn_areas(analysis.site, analysis.added_at)
    assert (yard.kind, added.kind) == (AreaKind.TIMED, AreaKind.ADDED)
    assert added.label.endswith("from 30 s")
