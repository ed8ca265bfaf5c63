"""Finds a bag's files, MCAP or sqlite3, and streams their messages. It needs no metadata.yaml, and changes nothing."""

import re
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml
import zstandard

from musher.base.files.documents import InputError
from musher.recording.bag.mcap_file import MAX_RECORD, Channel, Mark, McapFile, Raw

METADATA = "metadata.yaml"
_SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")
_NUMBERED = re.compile(r"(.*_)([0-9]+)(\.(?:mcap|db3)(?:\.zstd)?)")
_ZSTD, _SQLITE = b"\x28\xb5\x2f\xfd", b"SQLite format 3\0"


@dataclass(frozen=True)
class Flaw:
    """One way in which a bag is not all that was to be recorded."""

    cause: str
    at_the_end: bool = False  # so all that comes before is whole


def storage_files(folder: Path) -> list[Path]:
    """In the order of writing, in which bag_10 follows bag_9."""
    found = [path for path in folder.iterdir() if path.name.endswith(_SUFFIXES) and not path.name.startswith(".")]
    found = [path for path in found if not (path.suffix == ".zstd" and path.with_suffix("") in found)]
    return sorted(found, key=lambda path: re.sub(r"[0-9]+", lambda number: number[0].zfill(12), path.name))


class Storage:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError("there is no such file or folder", str(path))
        path = path.parent if path.name == METADATA else path
        if path.is_dir() and not storage_files(path) and (path / "bag").is_dir():  # a run's output folder
            path = path / "bag"
        self.path, self.paths = path, storage_files(path) if path.is_dir() else [path]
        if robots := [] if self.paths else sorted(each.parent.name for each in path.glob("*/bag")):
            raise InputError(
                f"this folder holds several bags; name the folder of one: {', '.join(robots[:20])}", str(path)
            )
        if not self.paths:
            raise InputError("this is not a bag: there is no MCAP or sqlite3 file here", str(path))
        self.on_progress: Callable[[float], object] = lambda _: None
        self._damaged: dict[str, str] = {}  # why, by the file's name
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    @cached_property
    def channels(self) -> list[Channel]:
        found: set[Channel] = set()
        for file in self._files:
            with self._sparing_the_rest(file.path):
                found |= file.channels()
        return sorted(found, key=lambda each: each.name)

    @property
    def warnings(self) -> list[str]:
        return [flaw.cause for flaw in self.flaws()]

    def flaws(self) -> list[Flaw]:
        """Some are known only once the messages have been read."""
        flaws = []
        for file in self._files:
            is_last = file is self._files[-1]
            if file.cut_off:
                flaws.append(Flaw(f"{file.path.name} is cut off, and is read as far as it goes", is_last))
            if Mark.STOPPED in file.marks:
                flaws.append(Flaw(file.marks[Mark.STOPPED], is_last))
            if Mark.HOLE in file.marks:
                flaws.append(Flaw(file.marks[Mark.HOLE]))
            if Mark.CONTINUED in file.marks and file.path == self.paths[-1] and self.path.is_dir():
                flaws.append(Flaw(f"the file after {file.path.name} is missing", at_the_end=True))
        flaws += [Flaw(f"{name} is missing, so the bag has a hole") for name in self._missing()]
        flaws += [Flaw(f"{name} is damaged ({cause}), so the bag has a hole") for name, cause in self._damaged.items()]
        return list(dict.fromkeys(flaws))

    @property
    def is_excerpt(self) -> bool:
        """Whether it ends before its run did by the user's choice: it was cut out, or is an earlier file of several."""
        if any(Mark.EXCERPT in file.marks for file in self._files):
            return True
        number = _NUMBERED.fullmatch(self.path.name)
        return bool(number and self.path.with_name(f"{number[1]}{int(number[2]) + 1}{number[3]}").exists())

    def messages(self, wanted: Callable[[Channel], bool]) -> Iterator[Raw]:
        sizes = [file.path.stat().st_size for file in self._files]
        for index, file in enumerate(self._files):
            with self._sparing_the_rest(file.path):
                for count, message in enumerate(file.messages(wanted)):
                    if not count % 4096:
                        self.on_progress((sum(sizes[:index]) + file.position) / (sum(sizes) or 1))
                    yield message if message[2][:4] != _ZSTD else (*message[:2], _expanded(message[2], file.path))

    @cached_property
    def _files(self) -> "list[McapFile | _SqliteFile]":
        files = []
        for path in self.paths:
            with self._sparing_the_rest(path):
                try:
                    files.append(self._open(path))
                except OSError as error:
                    raise InputError(f"cannot be read: {error.strerror}", str(error.filename or path)) from None
        return files

    @contextmanager
    def _sparing_the_rest(self, path: Path) -> Iterator[None]:
        """One damaged file of several is a hole, and the others are still read."""
        try:
            yield
        except InputError as error:
            if len(self.paths) == 1:
                raise
            self._damaged.setdefault(path.name, error.cause)

    def _missing(self) -> list[str]:
        """Those that the metadata lists, or without it, the first of each run of numbers that the files skip."""
        if listed := self._listed():
            return [name for name in listed if not (self.path / name).exists()]
        missing, expected = [], {"bag_": 0} if self.path.is_dir() else {}
        for number in filter(None, (_NUMBERED.fullmatch(path.name) for path in self.paths)):
            stem, index, suffix = number[1], int(number[2]), number[3]
            if index > expected.get(stem, index):
                missing.append(f"{stem}{expected[stem]}{suffix}")
            expected[stem] = index + 1
        return missing

    def _open(self, path: Path) -> "McapFile | _SqliteFile":
        if not path.is_file():
            raise InputError("this is not a bag: it is no file", str(path))
        with path.open("rb") as file:
            opening = file.read(16)
        if opening.startswith(_ZSTD) and path.suffix == ".zstd":
            with path.open("rb") as packed, (copy := self._copy_of(path).with_suffix("")).open("wb") as plain:
                try:
                    zstandard.ZstdDecompressor().copy_stream(packed, plain)
                except zstandard.ZstdError:
                    raise InputError("the bag is corrupt: it cannot be decompressed", str(path)) from None
            return self._open(copy)
        if opening.startswith(b"#ROSBAG"):
            raise InputError("this is a ROS 1 bag; rosbags-convert turns it into a ROS 2 one", str(path))
        if opening != _SQLITE:
            return McapFile(path)
        if (log := Path(f"{path}-wal")).exists() and log.stat().st_size:  # reading it in place would write to it
            shutil.copyfile(log, self._copy_of(log))
            unclosed = _SqliteFile(shutil.copyfile(path, self._copy_of(path)), "mode=rw")
            unclosed.cut_off |= not path.with_name(METADATA).exists()  # its recorder never finished
            return unclosed
        return _SqliteFile(path, "mode=ro&immutable=1")

    def _copy_of(self, path: Path) -> Path:
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="musher-bag-")
        return Path(self._scratch.name, path.name)

    def _listed(self) -> list[str]:
        with suppress(OSError, ValueError, LookupError, TypeError, yaml.YAMLError):
            text = (self.path / METADATA).read_text("utf-8")
            information = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))["rosbag2_bagfile_information"]
            return [Path(name).name for name in information["relative_file_paths"]]
        return []


class _SqliteFile:
    def __init__(self, path: Path, mode: str) -> None:
        self.path, self._address, self.position = path, f"{path.absolute().as_uri()}?{mode}", 0
        with path.open("rb") as file:
            header = file.read(32)
        pages, page_size = int.from_bytes(header[28:32], "big"), int.from_bytes(header[16:18], "big")
        self.marks: dict[Mark, str] = {}
        self.cut_off = path.stat().st_size < pages * page_size

    def channels(self) -> set[Channel]:
        used = {id_ for (id_,) in self._rows("SELECT topic_id FROM messages")}
        return {channel for id_, channel in self._topics().items() if id_ in used}

    def messages(self, wanted: Callable[[Channel], bool]) -> Iterator[Raw]:
        kept = {id_: channel for id_, channel in self._topics().items() if wanted(channel)}
        # By row, which is the order of writing, and works in a file whose index was lost.
        query = (
            f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({','.join(map(str, kept))}) ORDER BY id"
        )
        self.position = 0
        for id_, time, data in self._rows(query):
            self.position += len(data)
            yield kept[id_], time, data

    def _topics(self) -> dict[int, Channel]:
        schemas = {}
        if list(self._rows("SELECT 1 FROM sqlite_master WHERE name = 'message_definitions'")):
            schemas = dict(
                self._rows(
                    "SELECT topic_type, encoded_message_definition FROM message_definitions WHERE encoding = 'ros2msg'"
                )
            )
        rows = self._rows("SELECT id, name, type FROM topics")
        return {int(id_): Channel(f"/{name.lstrip('/')}", kind, schemas.get(kind, "")) for id_, name, kind in rows}

    def _rows(self, query: str) -> Iterator[tuple]:  # type: ignore[type-arg]
        try:
            with closing(sqlite3.connect(self._address, uri=True)) as database:
                database.execute("PRAGMA writable_schema = ON")  # lets a file that is shorter than it claims be read
                yield from database.execute(query)
        except sqlite3.OperationalError as error:
            raise InputError(f"this is not a bag: {error}", str(self.path)) from None
        except sqlite3.DatabaseError as error:
            if not self.cut_off:
                raise InputError(f"the bag is corrupt: {error}", str(self.path)) from None


def _expanded(data: bytes, path: Path) -> bytes:
    """rosbag2 can compress each message by itself. No CDR message begins as a zstd frame does."""
    try:
        return zstandard.ZstdDecompressor().decompress(data, MAX_RECORD)
    except zstandard.ZstdError:
        raise InputError("the bag is corrupt: a message cannot be decompressed", str(path)) from None
