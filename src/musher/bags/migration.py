"""Reads messages that an earlier release wrote. An interface only ever gains fields, and each new one has a default."""

from dataclasses import fields, is_dataclass
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from musher.messages import codec


class EarlierType:
    """One of our types, as a bag's own schema describes it."""

    def __init__(self, name: str, schema: str) -> None:
        self._name, self._store = name, get_typestore(Stores.EMPTY)
        self._store.register(get_types_from_msg(schema, name))

    def decode(self, data: bytes) -> Any:
        return _current(self._store.deserialize_cdr(data, self._name))

    def canonical(self, data: bytes) -> bytes:
        """The bytes that its digest was taken of."""
        return bytes(self._store.serialize_cdr(self._store.deserialize_cdr(data, self._name), self._name))


def _current(value: Any) -> Any:
    if isinstance(value, list):
        return [_current(each) for each in value]
    if not is_dataclass(value):
        return value
    kind = codec.class_of(value.__msgtype__)  # type: ignore[union-attr]
    return kind(
        **{each.name: _current(getattr(value, each.name)) for each in fields(kind) if hasattr(value, each.name)}
    )
