"""The agent and the planner ask the site's rules too, so that the guard need not step in."""

from support.runs import play
from support.site_rules import plug_in


def test_an_area_that_has_closed_is_driven_round_and_a_goal_in_it_is_refused(tmp_path, monkeypatch):
    plug_in(monkeypatch)
    site = {"closes": [{"name": "yard", "at": 1, "circle": {"x": 2.5, "y": 0, "radius": 0.6}}]}
    script = [{"at": 1.5, "say": "go to 2.5, 0"}, {"at": 2, "say": "go to 5, 0"}]
    played = play(tmp_path, {"site": site, "script": script})
    assert (played.outcomes, played.commands[0]["pose"]["x"]) == (["refused", "achieved"], 0)
    assert "the forbidden area yard" in played.decisions("planning", "route")[0].reason
