import dataclasses
import re

import numpy as np
import pytest
from rosbags.typesys import get_types_from_msg

from musher.base.messages import (
    codec,
    control,
    decisions,
    dialogue,
    effects,
    fleet,
    nav2,
    pictures,
    reasons,
    simulation,
    trace,
    world,
)
from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Choice, Rule
from musher.base.messages.reasons import Ground, GroundKind, because
from musher.base.messages.standard import stamp, time_of, twist_stamped
from musher.base.shipped_files import share

CLASSES = {
    name: value
    for module in (world, control, decisions, dialogue, effects, fleet, nav2, pictures, reasons, trace, simulation)
    for name, value in vars(module).items()
    if dataclasses.is_dataclass(value)
}
FILES = {path.stem: path for path in (share() / "interfaces/msg").glob("*.msg")}
CONSTANTS_ONLY = {"Cause"}


def test_every_interface_has_a_class_and_every_class_an_interface():
    assert set(FILES) - CONSTANTS_ONLY == set(CLASSES)


@pytest.mark.parametrize("name", sorted(set(FILES) - CONSTANTS_ONLY))
def test_a_class_has_the_fields_of_its_interface_in_order(name):
    ((_, fields),) = get_types_from_msg(FILES[name].read_text(), f"musher_ros/msg/{name}").values()
    assert [field for field, _ in fields] == [field.name for field in dataclasses.fields(CLASSES[name])]


@pytest.mark.parametrize("name", ["TermPart", "EffectResult", "GoalOrder"])
def test_a_class_has_the_constants_of_its_interface(name):
    ((constants, _),) = get_types_from_msg(FILES[name].read_text(), f"musher_ros/msg/{name}").values()
    own = {key: value for key, value in vars(CLASSES[name]).items() if key.isupper()}
    assert {key: value for key, _, value in constants} == own


@pytest.mark.parametrize(
    ("name", "enums"),
    [
        ("Cause", {"": Cause}),
        ("Decision", {"CHOICE_": Choice, "RULE_": Rule}),
        ("Ground", {"": GroundKind}),
        ("Halt", {"": control.HaltKind}),
        ("Nav2Report", {"": nav2.ReportKind}),
        ("Nav2Request", {"": nav2.RequestKind}),
        ("Progress", {"": control.ProgressState}),
        ("Route", {"": control.RouteState}),
    ],
)
def test_an_enum_has_the_constants_of_its_interface(name, enums):
    constants = dict(re.findall(r"^string (\w+)=(\w+)", FILES[name].read_text(), re.MULTILINE))
    assert constants == {prefix + member.name: member.value for prefix, enum in enums.items() for member in enum}


def test_a_nested_message_survives_the_wire():
    reason = because(Cause.GOAL_RULED_OUT, Ground(GroundKind.FORBIDDEN_AREA, "Café ☕"), x=1, y=2, note="a name")
    percepts = world.Percepts(1.5, world.Pose2D(1, 2, 3), points=np.array([4, 5], np.float32), faults=[reason])
    decoded = codec.decode(codec.encode(percepts), world.Percepts)
    assert (decoded.time, decoded.pose, decoded.points.tolist(), decoded.faults) == (
        1.5,
        percepts.pose,
        [4, 5],
        [reason],
    )


def test_the_digest_follows_the_content():
    first, again, other = (codec.digest(codec.encode(control.Stop(1.0, source))) for source in ("a", "a", "b"))
    assert first == again != other


def test_stamps_round_to_the_nanosecond():
    assert (stamp(0.9999999999).sec, stamp(0.9999999999).nanosec) == (1, 0)
    assert time_of(twist_stamped(12.05, 0, 0)) == 12.05
