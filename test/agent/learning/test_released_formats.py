"""Learned plans from every released format must open whole. Add a file for each new format, and never rewrite one."""

from pathlib import Path

from musher.agent.learning.learned_plans import LearnedPlanLibrary


def test_format_1_opens_with_its_record():
    (learned,) = LearnedPlanLibrary(Path(__file__).with_name("format_1.asl").read_text()).learned.values()
    assert (learned.number, learned.state, learned.achieved, learned.failed) == (1, "promoted", 2, 0)
    assert learned.text.startswith("+!inspect(")
