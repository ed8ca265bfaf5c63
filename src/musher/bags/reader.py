"""Streams the messages of a Musher bag in the order in which they were recorded."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcap.records import Channel, Message, Schema

from musher.bags.mcap_file import McapFile, storage_files
from musher.bags.migration import EarlierType
from musher.messages import codec, topics
from musher.messages.topics import Topic
from musher.messages.trace import TRACE_FORMAT
from musher.world.documents import InputError


@dataclass(frozen=True, slots=True)
class Recorded:
    topic: Topic[Any]
    time: float
    data: bytes
    earlier: EarlierType | None = None

    def decode(self) -> Any:
        try:
            return self.earlier.decode(self.data) if self.earlier else codec.decode(self.data, self.topic.type)
        except Exception as error:  # the generated decoders raise whatever the damage leads to
            raise InputError(f"the bag's message on {self.topic.name} at {self.time:g} s is corrupt") from error

    def digest(self) -> int:
        return codec.digest(self.earlier.canonical(self.data) if self.earlier else codec.encode(self.decode()))


class BagReader:
    def __init__(self, path: Path) -> None:
        self.files = storage_files(path) if path.is_dir() else [path]
        if not self.files and (path / "bag").is_dir():  # a run's output folder
            self.files = storage_files(path / "bag")
        if not self.files or not self.files[0].is_file():
            raise InputError("this is not a bag: there is no MCAP file here", str(path))
        self.folder = self.files[0].parent
        self.cut_off = False

    def __iter__(self) -> Iterator[Recorded]:
        for path in self.files:
            file, schemas = McapFile(path), dict[int, Schema]()
            channels: dict[int, tuple[Topic[Any], EarlierType | None]] = {}
            for record in file.records():
                if isinstance(record, Message):
                    if known := channels.get(record.channel_id):
                        yield self._checked(Recorded(known[0], record.log_time / 1e9, record.data, known[1]))
                elif isinstance(record, Schema):
                    schemas[record.id] = record
                elif (
                    isinstance(record, Channel)
                    and record.id not in channels
                    and (schema := schemas.get(record.schema_id))
                ):
                    for topic in filter(None, (topics.named(record.topic.removeprefix("/")), topics.PLAIN_CMD_VEL)):
                        if (f"/{topic.name}", codec.type_name(topic.type)) == (record.topic, schema.name):
                            same = schema.data.decode() == codec.definition(topic.type)[
                                0
                            ] or not schema.name.startswith(codec.PACKAGE)
                            channels[record.id] = (
                                topic,
                                None if same else EarlierType(schema.name, schema.data.decode()),
                            )
            self.cut_off |= file.cut_off

    def _checked(self, recorded: Recorded) -> Recorded:
        if recorded.topic is topics.STARTS and (start := recorded.decode()).format > TRACE_FORMAT:
            cause = (
                f"Musher {start.version} wrote this bag in format {start.format}; this one reads up to {TRACE_FORMAT}"
            )
            raise InputError(cause, str(self.folder))
        return recorded
