"""Streams one MCAP file, also one that was cut off.

The `mcap` package builds an object for every message. Most are skipped here, and framing them by hand is ten times
quicker.
"""

import io
import struct
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

import lz4.frame
import zstandard
from mcap import records
from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.reader import SeekingReader

from musher.base.files.documents import InputError

MAGIC = b"\x89MCAP0\r\n"
MAX_RECORD = 2**30
_FRAME, _MESSAGE, _CHUNK = struct.Struct("<BQ"), struct.Struct("<BQHIQ"), struct.Struct("<QQQII")
_FOOTER = struct.Struct("<QQI")


@dataclass(frozen=True)
class Channel:
    name: str
    type: str
    schema: str = field(default="", compare=False)
    metadata: Mapping[str, str] = field(default_factory=dict, compare=False)


class Mark(StrEnum):
    """Names a metadata record in which a file says that it is not a whole run. The record holds a `cause`."""

    STOPPED = "musher_stopped"  # what came after this file was not recorded
    HOLE = "musher_hole"  # something is missing before or within it
    CONTINUED = "musher_continued"  # the recording goes on in the next file
    EXCERPT = "musher_excerpt"  # it was cut out of a longer bag on purpose


Raw = tuple[Channel, int, bytes]  # the time is in nanoseconds


def is_finished(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(MAGIC), len(MAGIC)))
        return file.read() == MAGIC


class McapFile:
    def __init__(self, path: Path) -> None:
        self.path, self.cut_off, self.position = path, False, 0
        self.declared: dict[int, Channel] = {}
        self.marks: dict[Mark, str] = {}  # known once its messages have been read
        self._schemas: dict[int, records.Schema] = {}
        with path.open("rb") as file:
            if not MAGIC.startswith(file.read(len(MAGIC))):
                raise InputError("this is not a bag: it is no MCAP file", str(path))

    def channels(self) -> set[Channel]:
        """Those that have messages."""
        try:
            with self.path.open("rb") as file:
                summary = SeekingReader(file).get_summary()
            assert summary and summary.statistics and summary.channels
            self._schemas |= summary.schemas
            counts = summary.statistics.channel_message_counts
            return {self._described(each) for each in summary.channels.values() if counts.get(each.id)}
        except Exception:  # no summary, or a broken one: reading it all finds out which
            return {channel for channel, _, _ in self.messages(lambda _: True)}

    def messages(self, wanted: Callable[[Channel], bool]) -> Iterator[Raw]:
        kept: dict[int, Channel] = {}
        try:
            for block in self._blocks():
                at, size = 0, len(block)
                while at < size:
                    if block[at] == Opcode.MESSAGE:
                        _, length, id_, _, time = _MESSAGE.unpack_from(block, at)
                        if id_ in kept:
                            yield kept[id_], time, block[at + 31 : at + 9 + length]
                    else:
                        opcode, length = _FRAME.unpack_from(block, at)
                        self._declare(opcode, block[at + 9 : at + 9 + length])
                        kept = {id_: channel for id_, channel in self.declared.items() if wanted(channel)}
                    at += 9 + length
        except (
            struct.error,
            ValueError,
            LookupError,
            EOFError,
            RuntimeError,
            zstandard.ZstdError,
            OverflowError,
        ) as error:
            if is_finished(self.path):
                raise InputError(f"the bag is corrupt near byte {self.position}", str(self.path)) from error
            self.cut_off = True

    def _blocks(self) -> Iterator[bytes]:
        """Runs of whole records: a chunk's content, or one record that stands outside any."""
        with self.path.open("rb") as file:
            file.seek(len(MAGIC))
            while True:
                self.position = file.tell()
                opcode, length = _FRAME.unpack(frame := file.read(_FRAME.size))
                if opcode in (Opcode.DATA_END, Opcode.FOOTER):
                    self.cut_off = not is_finished(self.path)
                    if opcode == Opcode.DATA_END and not self.cut_off:
                        self._check_length(file, self.position + _FRAME.size + length)
                    return
                if not opcode or length > MAX_RECORD or len(body := file.read(length)) < length:
                    raise EOFError
                if opcode == Opcode.CHUNK:
                    yield _unpacked(body)
                elif opcode in (Opcode.MESSAGE, Opcode.SCHEMA, Opcode.CHANNEL, Opcode.METADATA):
                    yield frame + body

    def _check_length(self, file: BinaryIO, data_end: int) -> None:
        """The footer says where the data should end, which shows whole chunks that have been lost."""
        file.seek(-_FOOTER.size - len(MAGIC), io.SEEK_END)
        summary_start, _, _ = _FOOTER.unpack(file.read(_FOOTER.size))
        if summary_start > data_end:
            self.marks[Mark.HOLE] = f"{self.path.name} lacks {summary_start - data_end} bytes, so the bag has a hole"

    def _declare(self, opcode: int, body: bytes) -> None:
        try:
            stream = ReadDataStream(io.BytesIO(body))
            if opcode == Opcode.SCHEMA:
                schema = records.Schema.read(stream)
                self._schemas[schema.id] = schema
            elif opcode == Opcode.CHANNEL:
                channel = records.Channel.read(stream)
                self.declared[channel.id] = self._described(channel)
            elif opcode == Opcode.METADATA:
                record = records.Metadata.read(stream)
                if record.name in list(Mark):
                    self.marks[Mark(record.name)] = record.metadata.get("cause", "")
        except Exception as error:  # the package's own kinds, for a record that ends too soon
            raise ValueError from error

    def _described(self, channel: records.Channel) -> Channel:
        if (schema := self._schemas.get(channel.schema_id)) is None or channel.message_encoding != "cdr":
            return Channel(channel.topic, "")
        text = schema.data.decode(errors="replace") if schema.encoding == "ros2msg" else ""
        return Channel(f"/{channel.topic.lstrip('/')}", schema.name, text, channel.metadata)


def _unpacked(chunk: bytes) -> bytes:
    _, _, size, checksum, letters = _CHUNK.unpack_from(chunk)
    method, packed = chunk[_CHUNK.size : _CHUNK.size + letters], chunk[_CHUNK.size + letters + 8 :]
    if size > MAX_RECORD:
        raise ValueError
    unpackers: dict[bytes, Callable[[], bytes]] = {
        b"": lambda: packed,
        b"zstd": lambda: zstandard.ZstdDecompressor().stream_reader(packed).read(size),
        b"lz4": lambda: lz4.frame.LZ4FrameDecompressor().decompress(packed, size),
    }
    data = unpackers[method]()
    if len(data) != size or (checksum and zlib.crc32(data) != checksum):
        raise ValueError
    return data
