"""A rule that is only listed is enforced, recorded, replayed and exported."""

import yaml

from musher.base.messages.standard import pose_of
from support.cli import invoked, judged
from support.runs import play, write
from support.site_rules import plug_in

ROGUE = [{"at": 0, "fault": "rogue", "linear": 5, "angular": 0, "for": 6}]


def test_a_rogue_driver_is_kept_out_of_an_area_only_if_it_has_closed(tmp_path, monkeypatch):
    plug_in(monkeypatch)
    furthest = {}
    for closes_at in (1, 100):
        yard = {"name": "yard", "at": closes_at, "polygon": [[3, -2], [9, -2], [9, 2], [3, 2]]}
        played = play(tmp_path, {"site": {"closes": [yard]}, "script": ROGUE})
        furthest[closes_at] = max(pose_of(each).x for each in played.messages["ground_truth"])
        assert any("yard" in each.reason for each in played.decisions("guard")) == (closes_at == 1)
    assert 2.2 < furthest[1] < 2.5
    assert furthest[100] > 4


def test_a_rogue_driver_is_held_to_the_speed_limit(tmp_path, monkeypatch):
    plug_in(monkeypatch)
    played = play(tmp_path, {"site": {"speed_limit": 0.3}, "script": ROGUE})
    assert 0.29 < max(each.twist.twist.linear.x for each in played.messages["ground_truth"]) < 0.301
    assert [each.reason for each in played.decisions("guard", "slow")] == ["the site's speed limit is 0.3 m/s"]


def test_a_rule_goes_through_the_bag_to_replay_what_if_and_cut(tmp_path, monkeypatch):
    plug_in(monkeypatch)
    scenario = write(tmp_path, {"site": {"speed_limit": 0.3}, "script": [{"say": "go to 1, 0"}]})
    invoked("run", scenario, "--sim", "embedded", "--out", tmp_path / "run")
    assert judged("replay", tmp_path / "run")[0] == 0

    (tmp_path / "slower.yaml").write_text("speed_limit: 0.1")
    (difference,) = judged("replay", tmp_path / "run", "--site", tmp_path / "slower.yaml")[1]["first_differences"]
    assert (difference["node"], "speed limit is 0.1 m/s" in str(difference)) == ("guard", True)

    invoked("cut", tmp_path / "run", "--from", 0, "--scenario", tmp_path / "again.yaml")
    assert yaml.safe_load((tmp_path / "again.yaml").read_text())["site"]["speed_limit"] == 0.3
