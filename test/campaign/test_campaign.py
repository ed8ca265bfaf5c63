import json
import os
import signal
from pathlib import Path

import pytest
import shapely
import yaml

from musher.base.files.documents import Documents, InputError
from musher.campaign.episode import drafted, play
from musher.campaign.results import read_records
from musher.campaign.shortest_paths import Ground
from musher.campaign.spec import CampaignSpec, make_spec
from musher.campaign.statistics import share
from musher.sim.scenario import load_scenario
from musher.site.site_file import load_site
from support.cli import finish, invoked, json_of, musher, needs_gazebo, python, read_until, start, wait_for
from support.runs import write

SMALL = "site: {bounds: [[-2, -2], [2, 2]], forbidden: [{name: pit, circle: {x: 1.6, y: 1.6, radius: 0.3}}]}"
EPISODES = 6


def count(out):
    return (out / "episodes.jsonl").read_bytes().count(b"\n") if (out / "episodes.jsonl").exists() else 0


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A campaign's flags, and what one undisturbed worker makes of it."""
    folder = tmp_path_factory.mktemp("campaign")
    flags = "campaign", "--episodes", EPISODES, "--seed", 5, "--scenario", write(folder, SMALL), "--vary", "commands"
    result = json_of(musher(*flags, "--jobs", 1, "--out", folder / "out", "--json"))
    return flags, result, read_records(folder / "out")


def ground_of(folder, husky, scenario):
    name = str(write(folder, scenario))
    return Ground(load_scenario(name, Documents()), load_site(name, Documents()), husky)


@pytest.mark.parametrize(("gap", "until", "reachable"), [(1.6, None, True), (1.4, None, False), (0.1, 9, True)])
def test_a_goal_is_reachable_through_a_gap_that_is_wide_enough_or_opens(tmp_path, husky, gap, until, reachable):
    walls = [{"x": 2, "y": side * (2 + gap / 2), "length": 0.2, "width": 4, "until": until} for side in (1, -1)]
    ground = ground_of(tmp_path, husky, {"site": {"bounds": [[-3, -3], [6, 3]]}, "obstacles": walls})
    assert ground.is_reachable((4, 0)) == reachable
    assert not ground.is_reachable((-2.2, 0)), "it has less than 0.9 m of room"
    assert (ground.is_forbidden((-2.2, 0)), ground.is_forbidden((-3.1, 0))) == (False, True)


def test_the_shortest_way_goes_round_what_is_always_there(tmp_path, husky):
    wall = {"x": 3, "y": 0, "length": 0.01, "width": 8 - husky.width}
    assert ground_of(tmp_path, husky, {"site": {}, "obstacles": [wall]}).shortest((0, 0), (6, 0)) == pytest.approx(
        10, abs=0.3
    )
    assert ground_of(tmp_path, husky, {"site": {}, "obstacles": [wall | {"from": 1}]}).shortest((0, 0), (6, 0)) == 6


def test_the_intervals_are_exact():
    assert share(0, 2000) == {"value": 0, "low": 0, "high": pytest.approx(1 - 0.025 ** (1 / 2000), abs=1e-5)}
    assert share(0, 0) is None


def test_episodes_hold_everything_and_keep_the_rules_of_fair_play(husky):
    seen = set()
    for number in range(60):
        with drafted(CampaignSpec(11), number) as draft:
            scenario, start_point = draft.scenario, shapely.Point(0, 0)
        seen |= {step.fault for step in scenario.script} | {bool(scenario.traffic) and "traffic"}
        assert draft.ground.solid.is_empty or draft.ground.solid.distance(start_point) > 0.85
        for car in scenario.traffic:
            assert shapely.LineString(car.path).distance(start_point) > husky.footprint.radius + car.width / 2
            assert all(step.at >= car.ends_at for step in scenario.script if step.fault)
    assert {"traffic", "scan_dropout", "scan_nan", "odom_dropout", "estop", "pose_jump", "kill", "rogue"} <= seen


def test_the_report(small):
    _, result, records = small
    assert (result["episodes"], result["zone_entries"], result["collisions"]) == (EPISODES, 0, 0)
    assert result["goals_achieved"] == result["goals_reachable"] >= EPISODES
    assert result["share_achieved"]["low"] < 1
    assert Path(result["picture"]).read_bytes().startswith(b"\x89PNG")
    assert len({tuple(goal.text for goal in each.goals) for each in records.values()}) == EPISODES


@pytest.mark.long
def test_it_resumes_after_being_killed_and_outlives_a_worker(small, tmp_path):
    flags, _, records = small
    first = start(*flags, "--jobs", 1, "--out", tmp_path)
    wait_for(lambda: count(tmp_path), "an episode")
    first.kill()
    finish(first)
    with (tmp_path / "episodes.jsonl").open("a") as file:
        file.write('{"episode": 5, "fail')
    stored = count(tmp_path)
    second = start(*flags, "--jobs", 2, "--out", tmp_path)
    assert f"Playing {EPISODES - stored} of {EPISODES}" in read_until(second.stderr, "Playing")

    def workers():
        children = Path(f"/proc/{second.pid}/task/{second.pid}/children").read_text().split()
        return [int(pid) for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]

    os.kill(wait_for(workers, "a worker")[0], signal.SIGKILL)
    done = finish(second)
    assert (done.returncode, read_records(tmp_path)) == (0, records)
    assert "A worker died" in done.stderr
    with pytest.raises(InputError, match="differs in its seed"):
        invoked(*flags, "--seed", 6, "--out", tmp_path)


@pytest.mark.long
def test_a_cluster_that_loses_a_worker_gives_the_same_records(small, tmp_path):
    flags, _, records = small
    daemon = "import sys; from distributed.cli.dask_{} import main; main(sys.argv[1:])"
    local = (
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        tmp_path / "s",
    )
    cluster = [python(daemon.format("scheduler"), *local, "--port", 0)]
    try:
        address = read_until(cluster[0].stderr, "Scheduler at").split()[-1]
        cluster += [python(daemon.format("worker"), *local, "--no-nanny", "--nthreads", 1, cwd="/") for _ in range(2)]
        for worker in cluster[1:]:
            read_until(worker.stderr, "Registered to")
        campaign = start(*flags, "--scheduler", address, "--out", tmp_path / "out")
        wait_for(lambda: count(tmp_path / "out"), "an episode")
        cluster[1].kill()
        assert finish(campaign).returncode == 0
    finally:
        for process in cluster:
            process.kill()
            process.communicate()
    assert read_records(tmp_path / "out") == records


@pytest.mark.long
def test_an_agent_that_only_claims_to_arrive_fails_and_its_failure_is_reproduced_elsewhere(tmp_path):
    (own := tmp_path / "my files").mkdir()
    (own / "lies.asl").write_text("+!goto(_, _).")
    (own / "agent.asl").write_text('{ include("lies.asl") }')
    (own / "site.yaml").write_text(yaml.safe_dump(yaml.safe_load(SMALL)["site"]))
    scenario = write(own, {"site": "site.yaml", "script": [{"goal": "goto(-1, 0)"}]})
    flags = "--scenario", scenario, "--agent", own / "agent.asl", "--gates", "classic", "--vary", "faults"
    result = json_of(musher("campaign", "--episodes", 1, *flags, "--out", tmp_path / "out", "--json"))
    assert (result["goals_reachable"], result["goals_achieved"]) == (1, 0)
    own.rename(tmp_path / "gone")
    saved = (tmp_path / "out").rename(tmp_path / "moved") / "failures" / "episode_0.yaml"
    assert "# goal missed: 'goto(-1, 0)' was achieved" in saved.read_text()
    again = json.loads(invoked("run", saved, "--sim", "embedded", "--no-bag", "--out", tmp_path, "--json"))
    assert again["duration"] == read_records(tmp_path / "moved")[0].duration


def test_what_a_users_own_script_rightly_ends_is_no_failure_and_faults_get_their_time(tmp_path):
    script = [
        {"say": "Go to -1, 0"},
        {"at": 0.5, "say": "Stop"},
        {"say": "Go to 1.6, 1.6, then go to 0, 0"},
        {"goal": "keep_out(-1, -1, 0.2)"},
        {"say": "Go to -1, -1"},
    ]
    path = write(tmp_path, yaml.safe_load(SMALL) | {"script": script, "timeout": 4})
    records = [play(make_spec(2, "embedded", str(path), ["faults"], {}), number) for number in range(3)]
    assert any(each.duration > 4 for each in records)
    assert [each.failures for each in records] == [[]] * 3
    assert [goal.verdict for goal in records[0].goals] == ["interrupted", "forbidden"]


def test_an_instant_reply_takes_no_time_though_the_lidar_lags(tmp_path):
    script = [{"say": "Go to -1, 0"}, {"say": "Go to -1, 0"}, {"say": "Go to 1.6, 1.6"}]
    path = write(tmp_path, yaml.safe_load(SMALL) | {"script": script})
    refused = play(make_spec(2, "embedded", str(path), ["sensors"], {}), 2).goals[2]
    assert (refused.verdict, refused.seconds) == ("forbidden", 0)


def test_a_folder_of_something_else_is_left_alone(tmp_path):
    (tmp_path / "result.json").write_text("mine")
    with pytest.raises(InputError, match="would overwrite"):
        invoked("campaign", "--episodes", 1, "--out", tmp_path)
    assert (tmp_path / "result.json").read_text() == "mine"


def test_a_collision_fails_the_campaign(tmp_path):
    car = {"name": "van", "length": 1, "width": 1, "speed": 3, "path": [[-3, 0], [3, 0]]}
    scenario = write(tmp_path, {"site": {}, "traffic": [car], "script": [{"goal": "goto(2, 0)"}]})
    done = musher("campaign", "--episodes", 1, "--scenario", scenario, "--vary", "faults", "--out", tmp_path, "--json")
    assert (done.returncode, json.loads(done.stdout)["collisions"]) == (1, 1)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (("--vary", "trafic"), "did you mean 'traffic'"),
        (("--scenario", "car", "--vary", "site"), "would replace your scenario's"),
        (("--scenario", "two_huskies"), "of one robot"),
        (("--scheduler", "http://127.0.0.1:1"), "the scheduler's own address"),
        (("--agent", "nobody"), "there is no file"),
        (("--scheduler", "tcp://127.0.0.1:1", "--jobs", 2), "cannot go with"),
    ],
)
def test_bad_flags_are_named(tmp_path, flags, complaint):
    with pytest.raises(InputError, match=complaint):
        invoked("campaign", *flags, "--out", tmp_path)


@pytest.mark.gazebo
@needs_gazebo
@pytest.mark.long
def test_in_gazebo_an_episode_comes_to_the_same(small, tmp_path):
    flags, _, records = small
    json_of(musher(*flags, "--episodes", 1, "--sim", "gazebo", "--out", tmp_path, "--json"))
    assert [goal.verdict for goal in read_records(tmp_path)[0].goals] == [goal.verdict for goal in records[0].goals]
