"""Reads messages that an earlier release wrote, through the schemas in their own bag.

A field that was added since takes its default. Any other change needs a conversion, such as those in `format_2`.
"""

from dataclasses import fields, is_dataclass
from typing import Any

from rosbags.typesys import Stores, TypesysError, get_types_from_msg, get_typestore

from musher.base.files.documents import InputError
from musher.base.messages import codec
from musher.recording.bag import format_2


class EarlierType:
    """One of our types, as a bag's own schema describes it."""

    def __init__(self, name: str, schema: str) -> None:
        self._name, self._store = name, get_typestore(Stores.EMPTY)
        self._store.register(get_types_from_msg(schema, name))

    @classmethod
    def if_needed(cls, kind: type, schema: str) -> "EarlierType | None":
        """Another recorder keeps a schema's comments, so it is the fields that are compared."""
        name, current = codec.type_name(kind), codec.definition(kind)[0]
        if not name.startswith(codec.PACKAGE) or schema in ("", current):
            return None
        try:
            return cls(name, schema) if get_types_from_msg(schema, name) != get_types_from_msg(current, name) else None
        except TypesysError:
            raise InputError(f"the bag is corrupt: its schema of {name} cannot be read") from None

    def decode(self, data: bytes) -> Any:
        """The message as today's type."""
        return _current(self.as_stored(data))

    def as_stored(self, data: bytes) -> Any:
        """The message with the fields that it had then."""
        return self._store.deserialize_cdr(data, self._name)

    def canonical(self, data: bytes) -> bytes:
        """The bytes that its digest was taken of."""
        return bytes(self._store.serialize_cdr(self.as_stored(data), self._name))


def _current(value: Any) -> Any:
    if isinstance(value, list):
        return [_current(each) for each in value]
    if not is_dataclass(value):
        return value
    kind = codec.class_of(value.__msgtype__)  # type: ignore[union-attr]
    stored = {each.name: _current(getattr(value, each.name)) for each in fields(value)}
    values = format_2.converted(kind, stored)
    return kind(**{each.name: values[each.name] for each in fields(kind) if each.name in values})
