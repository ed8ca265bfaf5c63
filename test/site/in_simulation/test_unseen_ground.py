"""Not seen is not free: unknown cells and all past the map's edge, and refusals that name what is in the way."""

import math
import re

import numpy as np
import pytest
import shapely
import yaml

from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.dialogue import GoalRequest
from musher.base.messages.simulation import Scene
from musher.base.messages.standard import velocity_of
from musher.base.messages.world import Pose2D
from musher.campaign.shortest_paths import Ground
from musher.console.drawing import drawn_site
from musher.explain.sentences import ground_words
from musher.recording.analysis.safety_metrics import SafetyMetrics
from musher.sim.scenario import Scenario
from musher.site.keepout import Keepout
from musher.site.site_file import as_document, load_site
from support.maps import drawn
from support.runs import play

ON_THE_MAP = {"map": "map.yaml"}
ROOMY = ON_THE_MAP | {"bounds": [[-20, -20], [20, 20]]}


def say(*sentences):
    return [{"say": each} for each in sentences]


def moved(played):
    return any(any(velocity_of(truth)) for truth in played.messages["ground_truth"])


def grey_east(folder):
    """From (-2, -4) to (10, 4), and unknown east of x = 3."""
    pixels = np.full((16, 24), 254)
    pixels[:, 10:] = 205
    return drawn(folder, pixels, "map", key="map", resolution=0.5, origin=[-2, -4, 0])


def square(folder):
    """A free square round the origin. Its yaw turns nothing, as in Nav2."""
    return drawn(folder, np.full((5, 5), 254), "map", key="map", origin=[-2.5, -2.5, math.pi / 4])


def doorway(folder, width, shade=0):
    """A room 6 m by 4, cut in two at x = 0 but for a door in the middle."""
    pixels, cells = np.full((80, 120), 254), round(width / 0.05)
    pixels[:, 59:62] = shade
    pixels[40 - cells // 2 : 40 - cells // 2 + cells] = 254
    drawn(folder, pixels, "map", resolution=0.05, origin=[-3, -2, 0])


@pytest.mark.parametrize("site", [ON_THE_MAP, ROOMY], ids=["no bounds", "wider bounds"])
def test_goals_on_grey_cells_and_off_the_map_are_refused(tmp_path, site):
    grey_east(tmp_path)
    played = play(tmp_path, {"site": site, "script": say("go to 6, 0", "go to 13, 0", "go to 2.9, 0")})
    assert (played.outcomes, moved(played)) == (["refused"] * 3, False)
    for command, cause in zip(played.commands, ("on unknown ground", "map's edge", "close to unknown"), strict=True):
        assert cause in command["reply"]


def test_unknown_ground_that_the_site_frees_is_driven_on(tmp_path):
    grey_east(tmp_path)
    played = play(tmp_path, {"site": ON_THE_MAP | {"unknown": "free"}, "script": say("go to 4, 0", "go to 13, 0")})
    assert (played.outcomes, played.harm) == (["achieved", "refused"], (0, 0))


def test_a_route_goes_round_unknown_ground_that_the_lidar_does_not_see(tmp_path):
    pixels = np.full((16, 24), 254)
    pixels[6:10, 8:10] = 205
    drawn(tmp_path, pixels, "map", resolution=0.5, origin=[-2, -4, 0])
    played = play(tmp_path, {"site": ON_THE_MAP, "script": say("go to 5, 0")})
    assert (played.outcomes, played.harm) == (["achieved"], (0, 0))
    assert max(abs(pose.y) for pose in played.analysis.trail) > 1.3
    assert not np.isfinite(played.messages["scan"][0].ranges).any()


@pytest.mark.parametrize(
    ("draw", "yaw", "limit", "named"),
    [(grey_east, 0, 3.0, "unknown ground"), (square, 0, 2.5, "the map's edge")],
)
def test_the_guard_stops_a_rogue_driver_short_of_what_the_map_does_not_show(tmp_path, draw, yaw, limit, named):
    draw(tmp_path)
    rogue = {"at": 0, "fault": "rogue", "linear": 1, "angular": 0, "for": 6}
    played = play(tmp_path, {"site": ROOMY, "start": {"yaw": yaw}, "script": [rogue]})
    last = played.analysis.trail[-1]
    assert limit - 0.5 < math.hypot(last.x, last.y) + 0.495 < limit
    assert played.harm == (0, 0)
    assert any(named in decision.reason for decision in played.decisions("guard"))


@pytest.mark.parametrize(("draw", "end"), [(grey_east, (6, 0)), (square, (2.6, 2.6)), (grey_east, (0, 6))])
def test_the_referee_counts_one_entry_and_a_campaign_knows_the_ground(tmp_path, husky, draw, end):
    site = load_site(draw(tmp_path), Documents())
    safety_metrics = SafetyMetrics(Scene("embedded", 1.0, 0.5, [], [], []), site)
    for step in range(101):
        safety_metrics.judge(step / 10, Pose2D(end[0] * step / 100, end[1] * step / 100))
    assert (safety_metrics.zone_entries, safety_metrics.collisions) == (1, 0)
    ground = Ground(Scenario(site={}), site, husky)
    assert (ground.is_forbidden(end), ground.is_reachable(end), ground.is_reachable((0.5, 0))) == (True, False, True)


def test_unknown_ground_is_drawn_and_is_kept_in_an_exported_site(tmp_path):
    site = load_site(grey_east(tmp_path), Documents())
    assert [shapely.Polygon(area["points"]).bounds for area in drawn_site(site)["unknown"]] == [(3, -4, 10, 4)]
    (copy := tmp_path / "copy.yaml").write_text(yaml.safe_dump(as_document(site)))
    assert "unknown ground" in ground_words(Keepout(load_site(str(copy), Documents())).covering(6, 0))


def asked_and_sent(folder, goal, site=ON_THE_MAP, **scenario):
    script = say(f"what would happen if I sent you to {goal}?", f"go to {goal}")
    return play(folder, {"site": site, "start": {"x": -1.5, "y": 0.5}, "script": script} | scenario)


@pytest.mark.parametrize(
    ("width", "shade", "goal", "cause"),
    [
        (0.8, 0, "1.5, 0.5", r"a wall on the map is a gap of 0\.80 m at \(0.*I need 0\.82 m"),
        (0.9, 205, "1.5, 0.5", r"gap of 0\.90 m.*I need 0\.91 m"),
        (0.5, 0, "1.5, 0.5", r"gap of 0\.50 m.*I need 0\.82 m"),
        (0.8, 205, "1.5, 0.5", r"unknown ground on the map is a gap of 0\.80 m"),
        (0.8, 0, "0.65, 1", r"gap of 0\.80 m"),
        (0.0, 0, "1.5, 0.5", "no way past a wall on the map"),
        (1.5, 0, "-0.2, 1.4", "too close to a wall on the map"),
        (1.5, 0, "0, 1.5", "inside a wall on the map"),
    ],
)
def test_what_if_and_the_goal_itself_are_refused_in_the_same_words(tmp_path, width, shade, goal, cause):
    doorway(tmp_path, width, shade)
    played = asked_and_sent(tmp_path, goal)
    asked, sent = (command["reply"] for command in played.commands)
    assert (played.outcomes, moved(played), asked) == (["answered", "refused"], False, f"I would refuse: {sent}")
    assert re.search(cause, sent)


@pytest.mark.parametrize("width", [0.85, 1.1])
def test_a_door_that_is_just_wide_enough_is_promised_and_passed(tmp_path, width):
    doorway(tmp_path, width)
    played = asked_and_sent(tmp_path, "1.5, 0.5")
    assert "I would set off" in played.commands[0]["reply"]
    assert (played.outcomes, played.harm) == (["answered", "achieved"], (0, 0))


def test_a_place_in_a_wall_runs_and_its_refusal_names_the_wall(tmp_path):
    doorway(tmp_path, 1.0)
    script = [
        *say("what would happen if I sent you to bad?", "go to -1, -1, then bad"),
        {"goal": "what_if([goto(bad)])"},
    ]
    site = ON_THE_MAP | {"places": {"bad": {"x": 0, "y": 1.5}}}
    played = asked_and_sent(tmp_path, "bad", site, robot="diff_drive", script=script)
    assert (played.outcomes, moved(played)) == (["answered", "refused", "refused"], False)
    assert all("(0, 1.5) is inside a wall on the map" in command["reply"] for command in played.commands)


def test_a_refusal_leaves_out_what_is_merely_nearby(tmp_path):
    doorway(tmp_path, 0.0)
    pit = {"name": "pit", "circle": {"x": 2.2, "y": -1, "radius": 0.2}}
    played = asked_and_sent(tmp_path, "1, 1", ON_THE_MAP | {"forbidden": [pit]})
    assert [("a wall" in each["reply"], "pit" in each["reply"]) for each in played.commands] == [(True, False)] * 2


def test_a_live_agent_refuses_goals_that_cannot_be_worked_out_and_carries_on(tmp_path):
    goals = ["goto(9**9**9,1)", "goto(1/0,1)", "turn(0/0)", "goto(1 div 0,1)", f"turn({'1+' * 3000}1)"]
    mail = {
        float(time): (topics.GOAL_REQUESTS, GoalRequest(time, f"bad {time}", [goal]))
        for time, goal in enumerate(goals, start=1)
    }
    played = play(tmp_path, {"site": {}, "script": [{"at": 6, "goal": "goto(2 / 4, 0)"}]}, mail)
    ended = {status.id: status.outcome for status in played.messages[topics.GOAL_STATUS.name] if status.outcome}
    assert list(ended.values()) == ["refused"] * len(goals) + ["achieved"]
