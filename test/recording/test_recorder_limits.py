"""Recording through a long run, a SIGKILL and a full disk."""

import json
import resource
import signal

from rosbags.highlevel import AnyReader

from musher.recording.bag import writer
from musher.recording.replay.replay import replay
from support.cli import analysed, finish, invoked, read_until, start
from support.eventful_run import SCENARIO
from support.runs import write


def test_a_long_run_is_split_into_files_that_each_stand_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "MAX_FILE_BYTES", 100_000)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    invoked("run", write(tmp_path, SCENARIO), "--sim", "embedded", "--out", tmp_path)
    assert (replay(tmp_path).differences, replay(tmp_path).gaps) == (0, [])
    assert 0 < analysed(tmp_path / "bag/bag_2.mcap")["duration"] < analysed(tmp_path)["duration"] / 2
    with AnyReader([tmp_path / "bag"]) as reader:
        assert sum(1 for _ in reader.messages()) == reader.message_count


def test_after_sigkill_all_but_the_last_second_is_there(tmp_path):
    script = [{"say": "go to 90, 0"}, {"at": 4, "say": "where are you"}]
    run = start(
        "run", write(tmp_path, {"site": {}, "script": script}), "--sim", "embedded", "--speed", "4", "--out", tmp_path
    )
    read_until(run.stdout, "where are you")
    run.kill()
    finish(run)
    result = analysed(tmp_path)
    assert (result["duration"] >= 3, "cut off" in result["warnings"][0]) == (True, True)


def test_a_full_disk_is_reported_and_the_robot_carries_on(tmp_path):
    run = start("run", write(tmp_path, SCENARIO), "--sim", "embedded", "--out", tmp_path, "--json")
    resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (200_000, 200_000))
    done = finish(run)
    assert (done.returncode, "The recording in" in done.stderr, "Traceback" in done.stderr) == (3, True, False)
    assert [each["outcome"] for each in json.loads(done.stdout)["commands"]] == ["unclear", "achieved", "refused"]
    assert analysed(tmp_path)["duration"] > 0.5
