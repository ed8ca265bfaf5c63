import dataclasses

import numpy as np
import pytest
from rosbags.typesys import get_types_from_msg

from musher.base.messages import codec, control, dialogue, effects, fleet, simulation, trace, world
from musher.base.messages.standard import stamp, time_of, twist_stamped
from musher.base.shipped_files import share

CLASSES = {
    name: value
    for module in (world, control, dialogue, effects, fleet, trace, simulation)
    for name, value in vars(module).items()
    if dataclasses.is_dataclass(value)
}
FILES = {path.stem: path for path in (share() / "interfaces/msg").glob("*.msg")}


def test_every_interface_has_a_class_and_every_class_an_interface():
    assert set(FILES) == set(CLASSES)


@pytest.mark.parametrize("name", sorted(FILES))
def test_a_class_has_the_fields_of_its_interface_in_order(name):
    ((_, fields),) = get_types_from_msg(FILES[name].read_text(), f"musher_ros/msg/{name}").values()
    assert [field for field, _ in fields] == [field.name for field in dataclasses.fields(CLASSES[name])]


@pytest.mark.parametrize("name", ["TermPart", "EffectResult", "GoalOrder"])
def test_a_class_has_the_constants_of_its_interface(name):
    ((constants, _),) = get_types_from_msg(FILES[name].read_text(), f"musher_ros/msg/{name}").values()
    own = {key: value for key, value in vars(CLASSES[name]).items() if key.isupper()}
    assert {key: value for key, _, value in constants} == own


def test_a_nested_message_survives_the_wire():
    percepts = world.Percepts(1.5, world.Pose2D(1, 2, 3), points=np.array([4, 5], np.float32), fault="Café ☕")
    decoded = codec.decode(codec.encode(percepts), world.Percepts)
    assert (decoded.time, decoded.pose, decoded.points.tolist(), decoded.fault) == (
        1.5,
        percepts.pose,
        [4, 5],
        "Café ☕",
    )


def test_the_digest_follows_the_content():
    first, again, other = (codec.digest(codec.encode(control.Stop(1.0, source))) for source in ("a", "a", "b"))
    assert first == again != other


def test_stamps_round_to_the_nanosecond():
    assert (stamp(0.9999999999).sec, stamp(0.9999999999).nanosec) == (1, 0)
    assert time_of(twist_stamped(12.05, 0, 0)) == 12.05
