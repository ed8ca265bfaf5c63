"""The reference drive's joint plan is found by search, so it changes with the threats and with the steps on offer."""

from dataclasses import replace

import pytest

from musher.experiments.navigation import reference_drive
from musher.navigation.interrap import nodes
from musher.navigation.interrap.cooperation_component import STEPS, CooperationComponent, Step, Trouble, find_plan


@pytest.mark.parametrize(
    ("troubles", "plan"),
    [
        (Trouble.MOVER | Trouble.OBSTACLE, ["brake and yield", "go round"]),
        (Trouble.MOVER, ["brake and yield", "carry on"]),
        (Trouble.MOVER | Trouble.OBSTACLE | Trouble.CANNOT_WAIT, ["evade", "go round"]),
        (Trouble.OBSTACLE, ["go round"]),
    ],
)
def test_the_plan_follows_from_the_troubles(troubles, plan):
    assert find_plan(troubles | Trouble.INTERRUPTED) == plan


def test_the_order_follows_from_what_rules_a_step_out():
    steps = [Step("wait", Trouble.MOVER, ruled_out_by=Trouble.OBSTACLE), Step("pass", Trouble.OBSTACLE)]
    assert find_plan(Trouble.MOVER | Trouble.OBSTACLE, steps) == ["pass", "wait"]
    assert find_plan(Trouble.MOVER | Trouble.OBSTACLE, steps[:1]) == []


def test_the_reference_drive_shows_the_plan_that_was_found(monkeypatch):
    cannot_yield = [replace(STEPS[0], ruled_out_by=Trouble.OBSTACLE), *STEPS[1:]]
    monkeypatch.setattr(nodes, "CooperationComponent", lambda: CooperationComponent(cannot_yield))
    monkeypatch.setattr(reference_drive, "SLICES", reference_drive.SLICES[4:5])
    assert reference_drive.reference_drive()[0]["interrap"].endswith("CC: evade, then go round")
