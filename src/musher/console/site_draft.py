"""Changes a site file for the editor, and keeps its comments and all else that it holds."""

import hashlib
import io
import os
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import SingleQuotedScalarString

from musher.base.files.documents import SHIPPED, Documents, InputError, on_disk
from musher.base.files.storage import write_atomically
from musher.base.files.yaml_file import YamlFile
from musher.base.messages.world import Site
from musher.site.site_file import FILE_KEYS, SiteReading, read_site


class ItemKind(StrEnum):
    """The keys of a site that the editor changes."""

    FORBIDDEN = "forbidden"
    SLOW = "slow"
    ONE_WAY = "one_way"
    PLACE = "places"


class SiteDraft:
    """Each change is checked as `musher check` would, and then saved at once or not at all."""

    def __init__(self, source: str, copy: Path) -> None:
        """A site file of the user's is changed in place. A Nav2 map, or a shipped site, begins a new file at `copy`."""
        self._under: tuple[str, ...] = ()
        self.path = copy
        data = YamlFile(source, Documents()).data
        if isinstance(data, dict) and "image" in data:
            self._first = _dumped({"map": os.path.relpath(on_disk(source), copy.absolute().parent)})
            if copy.exists() and _map_of(copy) != on_disk(source).resolve():
                raise InputError("it exists, and is no site of this map; name another file with --out", str(copy))
            return
        reading = read_site(source, Documents())
        if reading.file.name.startswith(SHIPPED):
            self._first = _dumped(_movable(reading))
        else:
            self._first = ""
            self._under = tuple(map(str, reading.under))
            self.path = Path(reading.file.name).resolve()

    @property
    def version(self) -> str:
        """Changes with the file, also if another program wrote it."""
        return hashlib.sha256(self._text().encode()).hexdigest()

    def site(self) -> Site:
        """With its map and its masks."""
        return self._read(self._text()).site

    def items(self) -> list[dict[str, Any]]:
        """Those that stand in the file itself, in its order."""
        _, site = self._document()
        items = []
        for kind in ItemKind:
            for index, entry in enumerate(site.get(kind.value) or ()):
                name = entry if kind is ItemKind.PLACE else entry.get("name", "")
                items.append({"kind": kind, "index": index, "name": str(name)})
        return items

    def add(self, kind: ItemKind, name: str, fields: dict[str, Any]) -> Site:
        """`fields` are the keys of such an entry in the file. Returns the whole site."""
        if any(each["name"].casefold() == name.casefold() for each in self.items()):
            raise InputError(f"there is already something called '{name}'")
        document, site = self._document()
        quoted = SingleQuotedScalarString(name)
        if not site.get(kind.value):
            site[kind.value] = {} if kind is ItemKind.PLACE else []
        if kind is ItemKind.PLACE:
            site[kind.value][quoted] = _on_one_line(fields)
        else:
            site[kind.value].append({"name": quoted} | {key: _on_one_line(each) for key, each in fields.items()})
        return self._save(document)

    def remove(self, kind: ItemKind, index: int) -> str:
        """By its place in `items`. Returns its name."""
        found = [each["name"] for each in self.items() if (each["kind"], each["index"]) == (kind, index)]
        if not found:
            raise InputError("there is no such item")
        document, site = self._document()
        entries = site[kind.value]
        del entries[list(entries)[index] if kind is ItemKind.PLACE else index]
        if not entries:  # a comment that is left over would stand between the key and its brackets
            site[kind.value] = type(entries)()
            site.ca.items.pop(kind.value, None)
        self._save(document)
        return str(found[0])

    def _text(self) -> str:
        if self._first and not self.path.exists():
            return self._first
        return Documents().read(str(self.path.absolute()))

    def _document(self) -> tuple[Any, Any]:
        """The whole file, and the site within it."""
        try:
            document = _yaml().load(self._text()) or CommentedMap()
        except YAMLError as error:
            raise InputError(f"the editor cannot read it: {error}", str(self.path)) from None
        return document, document[self._under[0]] if self._under else document

    def _read(self, text: str) -> SiteReading:
        """From a file beside the real one, so that the same map and masks are found."""
        try:
            with tempfile.NamedTemporaryFile(dir=self.path.absolute().parent, prefix=".", suffix=".yaml") as trial:
                Path(trial.name).write_text(text, "utf-8")
                return read_site(trial.name, Documents())
        except OSError as error:
            raise InputError(f"{self.path.parent} cannot be written: {error.strerror}") from None

    def _save(self, document: Any) -> Site:
        text = _dumped(document)
        before = _faults(self._read(self._text()))
        reading = self._read(text)
        for cause in _faults(reading):
            if cause not in before:  # or a file with two faults could never be mended
                raise InputError(cause)
        try:
            write_atomically(self.path, text)
        except OSError as error:
            raise InputError(f"{self.path} cannot be written: {error.strerror}") from None
        return reading.site


def _map_of(site: Path) -> Path | None:
    data = YamlFile(str(site.absolute()), Documents()).data
    return (site.parent / str(data["map"])).resolve() if isinstance(data, dict) and "map" in data else None


def _faults(reading: SiteReading) -> list[str]:
    return [fault.cause for fault in (*reading.unguarded, *reading.lesser_faults())]


def _movable(reading: SiteReading) -> dict[str, Any]:
    """A shipped site's own keys, with the files that they name given in full."""
    whole = _yaml().load(Documents().read(reading.file.name))
    site = whole["site"] if reading.under else whole
    named = {key: Documents().locate(site[key], "sites", beside=reading.file.name) for key in FILE_KEYS if key in site}
    return dict(site) | {key: str(on_disk(name)) for key, name in named.items()}


def _on_one_line(value: Any) -> Any:
    if not isinstance(value, dict | list):
        return value
    collection = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
    collection.fa.set_flow_style()
    return collection


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 120
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dumped(document: Any) -> str:
    text = io.StringIO()
    _yaml().dump(document, text)
    return text.getvalue()
