"""A bag from every released format must open whole. Add a folder for each new format, and never rewrite one."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from musher.base.files.documents import InputError
from musher.base.messages import codec, topics
from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Choice, Rule
from musher.base.messages.trace import NodeStart
from musher.console import page_data
from musher.console.console_state import ConsoleState
from musher.console.timeline_data import drawn_spans
from musher.explain.sentences import evidence_lines, lines_of, rule_words, worded
from musher.navigation.gate import node as gate
from musher.recording.analysis.run_result import Analysis
from musher.recording.bag.reader import BagReader
from musher.recording.bag.writer import BagWriter
from musher.recording.replay.replay import replay
from support.cli import invoked, judged

HERE = Path(__file__).parent
SHORT_DRIVE = HERE / "format_2"  # a refusal, its explanation and a drive of 1.5 m
# Release 0.1.0 recorded these: a refusal, a car, an obstacle, a rogue command and a silent lidar. Beside each lies what
# that release's `analyze` and `ask` made of it.
IN_TRAFFIC = [HERE / "format_2_touring", HERE / "format_2_interrap"]
ROUTE_MAKERS = {"search", "planning", "bbc"}  # today's round a route's corners, and steer along it otherwise
every_bag = pytest.mark.parametrize("bag", [SHORT_DRIVE, *IN_TRAFFIC], ids=lambda bag: bag.name)
in_traffic = pytest.mark.parametrize("bag", IN_TRAFFIC, ids=lambda bag: bag.name)


def released(bag):
    return json.loads(bag.with_suffix(".json").read_text())


def decisions_of(bag):
    return list(BagReader(bag).only(lambda topic: topic is topics.DECISIONS))


@every_bag
def test_every_message_is_read(bag):
    listed = yaml.safe_load((bag / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert len([each.decode() for each in BagReader(bag)]) == listed["message_count"]


@every_bag
def test_every_decision_gets_its_codes_and_loses_no_word(bag):
    recorded = decisions_of(bag)
    assert len(recorded) > 10
    for each in recorded:
        then, now = each.source.earlier.as_stored(each.data), each.decode()
        assert (Choice(now.choice), Rule(now.rule)) == (then.choice, now.rule)
        assert (rule_words(now), worded(now).reason) == (then.rule, then.reason)
        assert (evidence_lines(now), lines_of(now.lost)) == (then.evidence, then.lost)


def test_what_the_analysis_reads_is_typed():
    decisions = [each.decode() for each in decisions_of(IN_TRAFFIC[0])]
    yielded = next(each for each in decisions if each.choice == Choice.YIELD)
    assert (yielded.rule, yielded.name("layer")) == (Rule.LAYER, "modeling")
    assert Cause.SITUATION in [reason.cause for reason in yielded.evidence]


def test_a_short_drive_is_analysed():
    result = Analysis.of_bag(SHORT_DRIVE).result(None)
    assert (result["sim"], result["zone_entries"]) == ("embedded", 0)
    assert [command["outcome"] for command in result["commands"]] == ["refused", "answered", "achieved"]
    assert "is inside the forbidden area" in result["commands"][0]["reply"]


@in_traffic
def test_the_analysis_is_the_one_that_the_release_gave(bag):
    then, (_, now) = released(bag)["analyze"], judged("analyze", bag)
    del then["latency"]["route search"]  # the simulator's fixed delay, which that release gave as a measurement
    assert {key: now[key] for key in then} == then


@in_traffic
def test_the_answers_are_those_that_the_release_gave(bag):
    then = released(bag)["ask"]
    assert {question: json.loads(invoked("ask", bag, question, "--json")) for question in then} == then


@in_traffic
def test_the_console_shows_it_and_explains_a_moment(bag):
    state = ConsoleState(live=False)
    state.read(BagReader(bag))
    assert page_data.panels(state, 7.3)["scene"]
    kinds = {span["kind"] for span in drawn_spans(state)}
    assert {"layer", "guard", "intention", "command"} <= kinds
    assert "the lidar's scan is not arriving" in page_data.explanation(state, 7.3)["text"]


@every_bag
def test_replay_gives_the_decisions_that_were_recorded_but_for_the_shape_of_routes(bag):
    outcome = replay(bag)
    assert outcome.gaps == []
    assert {each.node for each in outcome.first_differences} <= ROUTE_MAKERS
    assert {"guard", "search", "agent", "language"} <= set(outcome.nodes)


def test_replay_still_finds_a_gate_that_now_chooses_otherwise(monkeypatch):
    choose = gate.GateNode._choose
    monkeypatch.setattr(gate.GateNode, "_choose", lambda *given: replace(choose(*given), winner=None))
    assert {each.node for each in replay(IN_TRAFFIC[0]).first_differences} - ROUTE_MAKERS == {"gate"}


@pytest.mark.parametrize("number", [1, 99])
def test_a_format_that_was_never_released_or_is_yet_to_come_is_refused(tmp_path, number):
    writer = BagWriter(tmp_path / "bag", [topics.STARTS])
    writer.write(topics.STARTS, 0.0, codec.encode(NodeStart("guard", number, "9.9", [], [])))
    writer.close()
    with pytest.raises(InputError, match=f"9.9 wrote this bag in format {number}; this one reads formats 2 to"):
        replay(tmp_path / "bag")
