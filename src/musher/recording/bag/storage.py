"""Finds a bag's files, MCAP or sqlite3, and streams their messages. It changes nothing.

`rosbags` opens a folder only if its metadata.yaml and all its files are there. A recorder that was killed leaves less.
"""

import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml
import zstandard

from musher.base.files.documents import InputError
from musher.recording.bag.contents import Contents
from musher.recording.bag.mcap_file import MAX_RECORD, Channel, Mark, McapFile, Raw
from musher.recording.bag.sqlite_file import SqliteFile
from musher.text_decoding import decode_text

METADATA = "metadata.yaml"
_SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")
_NUMBERED = re.compile(r"(.*_)([0-9]+)(\.(?:mcap|db3)(?:\.zstd)?)")
_ZSTD = b"\x28\xb5\x2f\xfd"
_SQLITE = b"SQLite format 3\0"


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


def robot_folders(path: Path) -> dict[str, Path]:
    """By name, for the output folder of a fleet's run. It is empty for any other path."""
    if not path.is_dir() or storage_files(path) or (path / "bag").is_dir():
        return {}
    folders = {each.parent.name: each.parent for each in sorted(path.glob("*/bag"))}
    is_a_run = (path / "logs").is_dir() or (path / "result.json").exists()  # and not a folder of runs
    return folders if is_a_run else {}


class Storage:
    """A bag, given its folder, one of its files, or the folder of the run that recorded it."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError("there is no such file or folder", str(path))
        if path.name == METADATA:
            path = path.parent
        if path.is_dir() and not storage_files(path) and (path / "bag").is_dir():  # a run's output folder
            path = path / "bag"
        self.path = path
        self.paths = storage_files(path) if path.is_dir() else [path]
        robots = sorted(each.parent.name for each in path.glob("*/bag"))
        if robots and not self.paths:
            raise InputError(
                "this folder holds several bags; choose one with --namespace, "
                f"or name its folder: {', '.join(robots[:20])}",
                str(path),
            )
        if not self.paths:
            raise InputError("this is not a bag: there is no MCAP or sqlite3 file here", str(path))
        self.on_progress: Callable[[float], object] = lambda _: None
        self._damaged: dict[str, str] = {}  # why, by the file's name
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    @cached_property
    def channels(self) -> list[Channel]:
        """Those that have messages, by name."""
        found: set[Channel] = set()
        for file in self._files:
            with self._sparing_the_rest(file.path):
                found |= file.channels()
        return sorted(found, key=lambda each: each.name)

    @cached_property
    def contents(self) -> Contents:
        """Of all its files."""
        contents = Contents()
        for file in self._files:
            with self._sparing_the_rest(file.path):
                contents.add(file.contents())
        return contents

    @property
    def warnings(self) -> list[str]:
        """The flaws, in words."""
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
        """The wanted channels' messages, file after file."""
        sizes = [file.path.stat().st_size for file in self._files]
        for index, file in enumerate(self._files):
            with self._sparing_the_rest(file.path):
                for count, (channel, time, data) in enumerate(file.messages(wanted)):
                    if not count % 4096:
                        self.on_progress((sum(sizes[:index]) + file.position) / (sum(sizes) or 1))
                    if data.startswith(_ZSTD):
                        data = _expanded(data, file.path)
                    yield channel, time, data

    @cached_property
    def _files(self) -> list[McapFile | SqliteFile]:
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
        missing = []
        expected = {"bag_": 0} if self.path.is_dir() else {}
        for path in self.paths:
            numbered = _NUMBERED.fullmatch(path.name)
            if numbered is None:
                continue
            stem, number, suffix = numbered.groups()
            if stem in expected and int(number) > expected[stem]:
                missing.append(f"{stem}{expected[stem]}{suffix}")
            expected[stem] = int(number) + 1
        return missing

    def _open(self, path: Path) -> McapFile | SqliteFile:
        if not path.is_file():
            raise InputError("this is not a bag: it is no file", str(path))
        with path.open("rb") as file:
            opening = file.read(16)
        if opening.startswith(_ZSTD) and path.suffix == ".zstd":
            copy = self._copy_of(path).with_suffix("")
            with path.open("rb") as packed, copy.open("wb") as plain:
                try:
                    zstandard.ZstdDecompressor().copy_stream(packed, plain)
                except zstandard.ZstdError:
                    raise InputError("the bag is corrupt: it cannot be decompressed", str(path)) from None
            return self._open(copy)
        if opening.startswith(b"#ROSBAG"):
            return McapFile(self._converted(path))
        if opening == _SQLITE:
            return SqliteFile(path, has_metadata=path.with_name(METADATA).exists())
        return McapFile(path)

    def _converted(self, path: Path) -> Path:
        """A ROS 1 bag as an MCAP file, in a temporary folder."""
        from rosbags.convert import ConverterError, convert

        source = self._copy_of(path).with_suffix(".bag")  # rosbags goes by the suffix
        source.symlink_to(path.absolute())
        folder = source.with_suffix("")
        try:
            convert([source], folder, "mcap", 9, None, "file", None, None, (), (), (), ())
        except (ConverterError, AssertionError) as error:
            cause = str(error).replace(str(source), path.name) or "its message definitions do not match their sums"
            raise InputError(f"this ROS 1 bag cannot be read: {cause}", str(path)) from None
        converted = storage_files(folder) if folder.exists() else []
        if not converted:
            raise InputError("it holds no messages", str(path))
        return converted[0]

    def _copy_of(self, path: Path) -> Path:
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="musher-bag-")
        return Path(self._scratch.name, path.name)

    def _listed(self) -> list[str]:
        with suppress(OSError, ValueError, LookupError, TypeError, yaml.YAMLError):
            text = decode_text((self.path / METADATA).read_bytes())
            information = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))["rosbag2_bagfile_information"]
            return [Path(name).name for name in information["relative_file_paths"]]
        return []


def _expanded(data: bytes, path: Path) -> bytes:
    """rosbag2 can compress each message by itself. No CDR message begins as a zstd frame does."""
    try:
        return zstandard.ZstdDecompressor().decompress(data, MAX_RECORD)
    except zstandard.ZstdError:
        raise InputError("the bag is corrupt: a message cannot be decompressed", str(path)) from None
