import math

import numpy as np

from musher.base.messages import topics
from musher.base.messages.control import View
from musher.base.messages.world import Mover, Percepts, Pose2D
from musher.explain.sentences import words
from musher.graph import BBC, CC, PBC
from musher.navigation.interrap.behaviour_component import BehaviourComponent
from musher.navigation.interrap.cooperation_component import CooperationComponent
from musher.navigation.interrap.plan_component import PlanComponent
from musher.navigation.modeling.layer import ModelingLayer
from musher.navigation.planning.layer import PlanningLayer

LANE = np.float32([(x, 0, 0, x) for x in np.arange(0, 8, 0.15)]).ravel()


def view(time, *movers):
    return View(False, Percepts(time, Pose2D(), 1.0, movers=movers), "complex_conflict", 2.5, LANE)


def test_no_component_reads_what_belongs_to_a_level_above_and_only_the_lowest_senses_or_acts():
    for lower, above in ((BBC, ("pbc", "cc")), (PBC, ("cc",))):
        assert not {topics.ACTS[name] for name in above} & set(lower.inputs)
    assert not {topics.ROUTES, topics.DECISIONS} & set(BBC.inputs)
    for higher in (PBC, CC):
        assert not {topics.PERCEPTS, topics.SCAN, topics.COMMAND, topics.CMD_VEL} & {*higher.inputs, *higher.writes}


def test_a_joint_plan_that_would_leave_the_robot_to_be_hit_is_modified(husky):
    bbc = BehaviourComponent(husky, PlanningLayer(husky, "weigh"))
    pbc, cc, said = PlanComponent(ModelingLayer(husky)), CooperationComponent(), []
    head_on = Mover(1, Pose2D(9, 0, math.pi), 2, 1, 1.5)
    waiting = bbc.act(view(0.0, head_on)).acts
    for tick, movers in enumerate([[head_on]] * 4 + [[]] * 2):
        for act in waiting:
            pbc.hear(act, tick / 20)
        pbc.consider(view(tick / 20, *movers))
        replies = [cc.hear(act) for act in pbc.acts if act.receiver == "cc"]
        said += [
            (act.sender, act.says, act.subject) for act in waiting + pbc.acts if "cc" in (act.sender, act.receiver)
        ]
        waiting, pbc.acts = list(filter(None, replies)), []
    assert said == [
        ("pbc", "demand", "several threats"),
        ("cc", "propose", "joint plan"),
        ("pbc", "reject", "joint plan"),
        ("cc", "modify", "joint plan"),
        ("pbc", "accept", "joint plan"),
        ("cc", "command", "evade"),
        ("pbc", "inform", "step done"),
        ("cc", "command", "go round"),
    ]


def test_the_bbc_waits_when_a_mover_is_near_and_the_pbc_is_silent(husky):
    bbc, car = BehaviourComponent(husky, PlanningLayer(husky, "weigh")), Mover(1, Pose2D(9, 5), 2, 1, 1)
    reasons = [
        (winner := bbc.act(view(time, car)).selection.winner) and words(*winner.reasons) for time in (5.0, 5.5, 6.0)
    ]
    assert [bool(reason and "PBC" in reason) for reason in reasons] == [False, False, True]
