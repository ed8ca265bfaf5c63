"""The one CDR codec, driven by the interface files, so that hosts with and without ROS see the same bits."""

import hashlib
from functools import cache
from typing import Any, TypeVar, cast

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from musher.base.messages import (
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
from musher.base.shipped_files import share

PACKAGE = "musher_ros"
M = TypeVar("M")


def type_name(message_type: type) -> str:
    """Such as `sensor_msgs/msg/LaserScan`."""
    return getattr(message_type, "__msgtype__", None) or f"{PACKAGE}/msg/{message_type.__name__}"


def encode(message: object) -> bytes:
    """A message as CDR."""
    name = type_name(type(message))
    return bytes(_store_with(name).serialize_cdr(message, name))


def decode(data: bytes, message_type: type[M]) -> M:
    """CDR as a message of that type."""
    name = type_name(message_type)
    return cast(M, _store_with(name).deserialize_cdr(data, name))


def class_of(name: str) -> type:
    """The class for a type's name."""
    return cast(type, _store_with(name).types[name])


def digest(encoded: bytes) -> int:
    """Identifies a message, given its bytes from `encode`: other encoders may leave anything in the padding."""
    return int.from_bytes(hashlib.blake2b(encoded, digest_size=8).digest(), "little")


def definition(message_type: type) -> tuple[str, str]:
    """A type's text with those of its dependencies, and its RIHS01 hash, as rosbag2 stores them."""
    name = type_name(message_type)
    store = _store_with(name)
    return store.generate_msgdef(name, ros_version=2)[0], store.hash_rihs01(name)


@cache
def _store() -> Typestore:
    return get_typestore(Stores.ROS2_JAZZY)


@cache
def _store_with(name: str) -> Typestore:
    """Registers a type on first use: a node pays only for the messages that it handles."""
    store = _store()
    if name in store.fielddefs:
        return store
    short = name.rpartition("/")[2]
    parsed = get_types_from_msg((share() / "interfaces" / "msg" / f"{short}.msg").read_text("utf-8"), name)
    for _, described in parsed[name][1]:
        for nested in _nested_types(described):
            _store_with(nested)
    store.fielddefs.update(parsed)
    modules = (world, control, decisions, dialogue, effects, fleet, nav2, pictures, reasons, trace, simulation)
    store.types[name] = next(getattr(module, short) for module in modules if hasattr(module, short))
    return store


def _nested_types(described: Any) -> list[str]:
    kind, detail = described
    if kind.name == "NAME":
        return [detail]
    if kind.name == "BASE":
        return []
    return _nested_types(detail[0])
