"""YAML with the place of every value. Scalars stay text until a schema says what they are, so `no` is a name."""

from collections.abc import Iterator
from typing import Any, NoReturn

import yaml

from musher.base.files.documents import Documents, InputError

MAX_DEPTH = 32
MAX_VALUES = 500_000  # counted with aliases expanded
KeyPath = tuple[str | int, ...]
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class YamlFile:
    """A parsed file: its `data`, and errors that point at the line of any value in it."""

    def __init__(self, name: str, documents: Documents) -> None:
        self.name = name
        self._text = documents.read(name)
        self._places: dict[KeyPath, Any] = {}
        self._anchors: dict[str, tuple[object, int]] = {}
        self._values = 0
        try:
            self.data = self._document(yaml.parse(self._text, _LOADER))
        except yaml.MarkedYAMLError as error:
            self._fail_syntax(error)
        except yaml.reader.ReaderError as error:
            line = self._text.count("\n", 0, self._text.find(chr(error.character))) + 1
            raise InputError(f"holds the control character U+{error.character:04X}", name, line) from None

    def fail(self, path: KeyPath, cause: str) -> NoReturn:
        """Raises an error that points at the value at `path`, or at the nearest thing that holds it."""
        raise self.error(path, cause) from None

    def error(self, path: KeyPath, cause: str) -> InputError:
        """The error that `fail` raises, for a caller that gathers several."""
        while path and path not in self._places:
            path = path[:-1]
        return self._error_at(self._places[path], cause)

    def _document(self, events: Iterator[Any]) -> object:
        data = None
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                document = self._value(event, events, ())
                if data is None:
                    data = document
                elif document is not None:
                    self._fail_at(event.start_mark, "a second document starts here; a file holds one")
        if data is None:
            raise InputError("the file is empty", self.name, 1)
        return data

    def _value(self, event: Any, events: Iterator[Any], path: KeyPath) -> object:
        self._places.setdefault(path, event.start_mark)
        before = self._values
        self._values += 1
        if len(path) > MAX_DEPTH:
            self._fail_at(event.start_mark, f"nested deeper than the limit of {MAX_DEPTH}")
        value: object
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                self._fail_at(event.start_mark, f"the alias *{event.anchor} has no anchor before it")
            value, size = self._anchors[event.anchor]
            self._values += size
        elif isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in ("", "~", "null", "Null", "NULL")
            if is_null:
                value = None
            else:
                value = event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, events, (*path, index)) for index, item in enumerate(_children(events))]
        else:
            value = self._mapping(events, path)
        if self._values > MAX_VALUES:
            self._fail_at(event.start_mark, f"holds more than the limit of {MAX_VALUES} values")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _mapping(self, events: Iterator[Any], path: KeyPath) -> dict[str, object]:
        own: dict[str, object] = {}
        merged: dict[str, object] = {}
        for key in _children(events):
            if not isinstance(key, yaml.ScalarEvent):
                self._fail_at(key.start_mark, "a key must be plain text")
            inner = (*path, key.value)
            if key.value in own:
                first = self._places[inner].line + 1
                self._fail_at(key.start_mark, f"duplicate key '{key.value}', first given on line {first}")
            self._places[inner] = key.start_mark
            value = self._value(next(events), events, inner)
            if key.value != "<<":
                own[key.value] = value
                continue
            if isinstance(value, list):
                sources = value
            else:
                sources = [value]
            for source in sources:
                if not isinstance(source, dict):
                    self._fail_at(key.start_mark, "<< merges only mappings")
                merged = source | merged
        return merged | own

    def _fail_syntax(self, error: yaml.MarkedYAMLError) -> NoReturn:
        mark = error.problem_mark
        cause = str(error.problem)
        if error.context and error.context_mark and mark and error.context_mark.line != mark.line:
            cause += f" {error.context} that starts on line {error.context_mark.line + 1}"
        if mark and "\t" in self._line(mark.line)[: mark.column + 1]:
            cause = "YAML is indented with spaces, and this line has a tab"
        elif "nesting depth" in cause:  # the scanner reads ahead, and may meet its own limit before ours
            cause = f"nested deeper than the limit of {MAX_DEPTH}"
        elif "mapping values are not allowed" in cause:
            cause += "; check the indentation, and put text that holds ': ' in quotes"
        self._fail_at(mark, cause)

    def _line(self, index: int) -> str:
        return "".join(self._text.split("\n")[index : index + 1])

    def _fail_at(self, mark: Any, cause: str) -> NoReturn:
        raise self._error_at(mark, cause) from None

    def _error_at(self, mark: Any, cause: str) -> InputError:
        excerpt = self._line(mark.line).replace("\t", " ")
        return InputError(cause, self.name, mark.line + 1, mark.column + 1, excerpt)


def _children(events: Iterator[Any]) -> Iterator[Any]:
    for event in events:
        if isinstance(event, yaml.CollectionEndEvent):
            return
        yield event
