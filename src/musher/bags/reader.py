"""Streams the messages of a Musher bag in the order in which they were recorded."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcap.records import Channel, Message, Schema
from mcap.stream_reader import StreamReader

from musher.messages import codec, topics
from musher.messages.topics import Topic
from musher.messages.trace import TRACE_FORMAT
from musher.world.documents import InputError

MAGIC = b"\x89MCAP0\r\n"


@dataclass(frozen=True, slots=True)
class Recorded:
    topic: Topic[Any]
    time: float
    data: bytes

    def decode(self) -> Any:
        try:
            return codec.decode(self.data, self.topic.type)
        except Exception as error:  # the generated decoders raise whatever the damage leads to
            raise InputError(f"the bag's message on {self.topic.name} at {self.time:g} s is corrupt") from error


class BagReader:
    def __init__(self, path: Path) -> None:
        self.files = sorted(path.glob("*.mcap")) if path.is_dir() else [path]
        if not self.files and (path / "bag").is_dir():  # a run's output folder
            self.files = sorted((path / "bag").glob("*.mcap"))
        if not self.files or not self.files[0].is_file():
            raise InputError("this is not a bag: there is no MCAP file here", str(path))
        self.folder = self.files[0].parent
        self.cut_off = False

    def __iter__(self) -> Iterator[Recorded]:
        for path in self.files:
            types: dict[int, str] = {}
            channels: dict[int, Topic[Any] | None] = {}
            for record in self._records(path):
                if isinstance(record, Message):
                    if topic := channels.get(record.channel_id):
                        yield self._checked(Recorded(topic, record.log_time / 1e9, record.data))
                elif isinstance(record, Schema):
                    types[record.id] = record.name
                elif isinstance(record, Channel):
                    topic = topics.named(record.topic.removeprefix("/"))
                    fits = topic is not None and codec.type_name(topic.type) == types.get(record.schema_id)
                    channels[record.id] = topic if fits else None

    def _checked(self, recorded: Recorded) -> Recorded:
        if recorded.topic is topics.STARTS and (start := recorded.decode()).format > TRACE_FORMAT:
            cause = (
                f"Musher {start.version} wrote this bag in format {start.format}; this one reads up to {TRACE_FORMAT}"
            )
            raise InputError(cause, str(self.folder))
        return recorded

    def _records(self, path: Path) -> Iterator[object]:
        try:
            file = path.open("rb")
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", str(path)) from None
        with file:
            if not MAGIC.startswith(file.read(len(MAGIC))):
                raise InputError("this is not a bag: it is no MCAP file", str(path))
            file.seek(max(path.stat().st_size - len(MAGIC), len(MAGIC)))
            finished = file.read() == MAGIC
            file.seek(0)
            try:
                yield from StreamReader(file, validate_crcs=True).records
            except Exception as error:  # mcap and its decompressors have no error type in common
                if finished:
                    raise InputError(f"the bag is corrupt near byte {file.tell()}", str(path)) from error
                self.cut_off = True
