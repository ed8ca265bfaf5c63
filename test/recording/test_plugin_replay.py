"""A plugin acts once, in the run. Replay reads what it gave."""

import math
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from musher import bdi
from musher.agent.term_messages import parts_of, term_of
from musher.base.messages import codec, topics
from musher.base.messages.effects import Reading
from musher.recording.bag.reader import BagReader
from support.bags import rewritten
from support.cli import invoked, judged
from support.runs import play, write

RECORDS = Path(__file__).with_name("records")
PLUGIN = """
import os, random, threading, time
from musher.bdi import Atom, Failure, struct

def did(what):
    with open("world.txt", "a") as world:
        world.write(what + "\\n")

def register(robot):
    did("register")
    waiting = []

    @robot.action("Instant.", outputs=2)
    def measure(call, what, *more):
        did(f"measure {what} {call.term.name} {call.state} {call.goal.term} line {call.plan.line}")
        return random.random(), [struct("at", time.time(), by=Atom("gps")), float("nan"), "caf\\udce9"]

    @robot.action("Fails in each way.")
    def botch(call, how):
        did(f"botch {how}")
        if how == "raises":
            raise OSError(os.urandom(4).hex())
        if how == "fails":
            raise Failure("dry", "empty_tank", (struct("left", 2),))
        return False

    @robot.action("Lasting.", lasting=True, outputs=1)
    def job(call, ended_by):
        did(f"job {ended_by}")
        call.on_cancel(lambda: did("cancel") or 1 / 0)
        if ended_by == "itself":
            call.succeed(random.random())
        elif ended_by == "percept":
            waiting.append(call)
        elif ended_by == "thread":
            thread = threading.Thread(target=call.fail, args=[os.urandom(4).hex(), "jammed"])
            thread.start()
            thread.join()

    @robot.action("Drops its own goal.", lasting=True)
    def abandon(call):
        call.goal.drop("the plugin gave up")

    @robot.percept("Noise.")
    def noise(percepts):
        while waiting:
            waiting.pop().succeed(random.random())
        return random.random()

    @robot.predicate("Endless.", name="dice.roll", outputs=1)
    def roll(sides):
        while True:
            yield random.randint(1, int(sides))

    @robot.predicate("Raises.", name="dice.lost")
    def lost():
        raise OSError(os.urandom(4).hex())
"""
MISSION = """{ include("navigator.asl") }
+!work : dice.roll(6, Six) & Six == 6
    <- measure(soil, A, B); job(itself, C); job(percept, D); ?noise(E); .print(A, B, C, D, E, dice.roll(1000));
       !try(raises); !try(fails); !try(declines); !jam; !lose; (job(itself, _) |&| job(itself, _)); report("done").
+!try(How) <- botch(How).
-!try(_)[error(Id), left(N)] <- .print(Id, N).
-!try(_)[error_msg(Why)] <- .print(Why).
+!jam <- job(thread, _).
-!jam[error(Id), error_msg(Why)] <- .print(Id, " ", Why).
+!lose <- dice.lost.
-!lose[error_msg(Why)] <- .print(Why).
+!idle <- job(nobody, _).
+!quit <- abandon.
"""
SCRIPT = [{"goal": "work"}, {"goal": "quit"}, {"goal": "idle"}, {"at": 2, "say": "stop"}]


def run(scenario, out, *flags):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(signal, "signal", lambda *_: None)
        status, result = judged("run", scenario, "--sim", "embedded", "--out", out, *flags)
    assert status == 0
    return result


def scenario_with(folder, plugin, mission, script):
    (folder / "mine.py").write_text(plugin)
    (folder / "mine.asl").write_text(mission)
    return {"site": {}, "agent": "mine.asl", "plugins": ["mine.py"], "script": script, "timeout": 20}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugged")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        result = run(write(folder, scenario_with(folder, PLUGIN, MISSION, SCRIPT)), folder / "out")
    return folder, result


@pytest.mark.parametrize("flags", [[], ["--run-plugins"]])
def test_fire_sprays_once(tmp_path, flags):
    shutil.copytree(RECORDS, tmp_path, dirs_exist_ok=True)
    invoked("check", "fire.yaml")
    run("fire.yaml", "out")
    for changes in ([], ["--agent", "fire.asl"], ["--gates", "default"], ["--site", "fire.yaml"]):
        assert judged("replay", "out", *flags, *changes)[0] == 0
    assert Path("sprayed.txt").read_text() == "sprayed\n"


def test_a_job_that_a_thread_ends_replays_with_no_difference():
    assert run(RECORDS / "thread.yaml", "out", "--speed", 1)["commands"][0]["outcome"] == "achieved"
    status, result = judged("replay", "out", "--run-plugins")
    assert (status, result["differences"], "agent" in result["nodes"]) == (0, 0, True)


def test_every_kind_of_result_reaches_the_program(recorded):
    folder, result = recorded
    assert [each["outcome"] for each in result["commands"]] == ["achieved", "cancelled", "cancelled", "achieved"]
    decisions = [each.decode() for each in BagReader(folder / "out") if each.topic is topics.DECISIONS]
    said = "\n".join(each.reason for each in decisions if each.choice in ("print", "warning"))
    for words in (
        '[by(gps)],NaN,"caf?"]',
        "botch raised OSError",
        "empty_tank2",
        "botch(declines) failed",
        "jammed ",
        "dice.lost raised OSError",
        "cancelling job(nobody,_) raised ZeroDivisionError",
    ):
        assert words in said
    assert [line for line in (folder / "world.txt").read_text().splitlines() if line != "register"] == [
        "measure soil measure running work line 2",
        *("job itself", "job percept", "botch raises", "botch fails", "botch declines", "job thread"),
        *("job itself", "job itself", "job nobody", "cancel"),
    ]


@pytest.mark.parametrize("flags", [[], ["--run-plugins"], ["--gates", "default"], ["--agent", "mine.asl"]])
def test_replay_is_exact_and_runs_no_plugin_code(recorded, flags):
    Path("mine.asl").write_text(f"!extra.\n+!extra.\n{MISSION.replace('Six', 'Top').replace('A, B', 'P, Q')}")
    status, result = judged("replay", recorded[0] / "out", *flags)
    assert (status, result["differences"], result["rounded"], result["gaps"]) == (0, 0, 0, [])
    assert not Path("world.txt").exists()


def test_another_program_s_other_action_is_a_difference_and_is_not_performed(recorded):
    Path("other.asl").write_text(MISSION.replace("measure(soil", "measure(air"))
    status, result = judged("replay", recorded[0] / "out", "--agent", "other.asl")
    (first,) = result["first_differences"]
    assert (status, first["recorded"], first["replayed"]) == (
        1,
        "perform measure(soil,_,_)",
        "perform measure(air,_,_)",
    )
    assert not Path("world.txt").exists()


def test_a_question_that_was_never_asked_gives_no_verdict(recorded):
    Path("other.asl").write_text(MISSION.replace("roll(6,", "roll(8,"))
    status, result = judged("replay", recorded[0] / "out", "--agent", "other.asl")
    assert (status, "lacks the answer to dice.roll(8)" in result["missing_evidence"][0]) == (3, True)


def test_a_bag_without_the_plugin_s_results_performs_nothing_and_gives_no_verdict(recorded, tmp_path):
    bag = rewritten(
        recorded[0] / "out", tmp_path / "bag", lambda each: None if each.topic in topics.OF_PLUGINS else each.decode()
    )
    status, result = judged("replay", bag, "--run-plugins")
    assert (status, result["incomplete"], result["differences"]) == (3, ["agent"], 0)
    assert "agent: could not be replayed from 0.00 s" in invoked("replay", bag)
    assert not Path("world.txt").exists()


def test_a_thread_that_ends_an_action_in_mid_step_is_heard_only_in_the_next(tmp_path):
    plugin = """
import threading
def register(robot):
    calls = []
    robot.action("Waits.", name="job", lasting=True)(lambda call: calls.append(call))

    @robot.predicate("Ends the job from a thread.", name="job.end")
    def end():
        thread = threading.Thread(target=calls[0].succeed)
        thread.start()
        thread.join()
        return True
"""
    mission = """!work. !watch.
+!work <- job; .print("ended").
+!watch <- .wait(200); job.end; for (.range(_, 1, 5)) { true }; .print("watched"); .wait(200); .stopMAS."""
    played = play(tmp_path, scenario_with(tmp_path, plugin, mission, []))
    assert [each.reason for each in played.decisions("agent", "print")] == ["watched", "ended"]


@pytest.mark.parametrize("lasting", [False, True])
def test_an_action_that_is_suspended_as_it_begins_is_performed_once(tmp_path, lasting):
    plugin = f"""
def register(robot):
    @robot.action("Ends at once.", lasting={lasting})
    def spray(call):
        open("sprayed.txt", "a").write("x")
        call.succeed()
"""
    mission = """!work. !meddle.
+!work <- spray; .stopMAS.
+!meddle <- true; true; .suspend(work); .wait(200); .resume(work)."""
    play(tmp_path, scenario_with(tmp_path, plugin, mission, []))
    assert Path("sprayed.txt").read_text() == "x"


def test_quick_actions_take_no_time_and_an_endless_run_of_them_does_not_stop_the_clock(tmp_path):
    plugin = "def register(robot):\n    robot.action('Nothing.', name='tick')(lambda call: None)"
    mission = """!work. !end.
+!work <- .print(a); tick; tick; tick; .print(b); while (true) { tick }.
+!end <- .wait(300); .stopMAS."""
    played = play(tmp_path, scenario_with(tmp_path, plugin, mission, []))
    first, second = played.decisions("agent", "print")
    assert (first.time, played.result["duration"] < 5) == (second.time, True)


def test_a_run_without_plugins_sends_nothing_of_theirs(tmp_path):
    played = play(tmp_path, {"site": {}, "script": [{"say": "turn left"}]})
    assert played.outcomes == ["achieved"]
    assert not {topic.name for topic in topics.OF_PLUGINS} & set(played.messages)


VALUES = st.recursive(
    st.floats(allow_nan=False) | st.text() | st.booleans() | st.text().map(bdi.Atom),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.builds(lambda args, note: bdi.struct("f", *args, note=note), st.lists(inner, max_size=3), inner)
    ),
    max_leaves=8,
)


def over_the_wire(value):
    return term_of(codec.decode(codec.encode(Reading("", parts_of(value))), Reading).inputs)


@given(VALUES)
def test_a_term_survives_the_wire(value):
    assert over_the_wire(value) == bdi.to_term(value)


def test_so_do_variables_open_lists_and_nan():
    term = over_the_wire(bdi.parse_term("f(X, [1 | T], X)"))
    assert (bdi.show(term), term.args[0] is term.args[2]) == ("f(X,[1|T],X)", True)
    assert math.isnan(over_the_wire(math.nan))
