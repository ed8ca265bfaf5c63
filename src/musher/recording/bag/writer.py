"""Writes rosbag2 folders as Jazzy does: MCAP files with their schemas, and metadata.yaml.

The `mcap` package writes the files. The writer of `rosbags` cannot flush, begin a next file or carry on after a crash.
"""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Any, BinaryIO

from mcap.writer import Writer

from musher import __version__
from musher.base.messages import codec
from musher.base.messages.topics import Topic
from musher.recording.bag.mcap_file import Channel, Mark, McapFile, is_finished
from musher.recording.bag.metadata_file import channel_metadata, write_metadata
from musher.recording.bag.storage import METADATA, storage_files

MAX_FILE_BYTES = 256 * 2**20
SYNC_PERIOD = 0.5


@cache
def channel_of(topic: Topic[Any]) -> Channel:
    """How a bag declares one of our topics."""
    schema, type_hash = codec.definition(topic.type)
    metadata = channel_metadata(latched=topic.latched, type_hash=type_hash)
    return Channel(f"/{topic.name}", codec.type_name(topic.type), schema, metadata)


class BagWriter:
    """metadata.yaml is written last, so a folder without it is a bag that was cut off.

    In a folder that already holds files, from a recorder that died, it carries on with the next, and marks the hole.
    """

    def __init__(self, folder: Path, declared: Sequence[Topic[Any] | Channel]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._synced_at = 0.0
        self._declared = {each: each if isinstance(each, Channel) else channel_of(each) for each in declared}
        is_restart = bool(storage_files(folder))
        (folder / METADATA).unlink(missing_ok=True)
        self._open()
        if is_restart:
            self.mark(Mark.HOLE, "the recorder was restarted, and missed what happened meanwhile")

    def mark(self, mark: Mark, cause: str) -> None:
        """Says in the file itself that it is not a whole run, so that no copy of it can pass for one."""
        self._mcap.add_metadata(mark, {"cause": cause})

    def abandon(self) -> None:
        """After a failed write the file may end in half a record, so it is left cut off, as it is."""
        with suppress(OSError):
            self._file.close()

    def write(self, topic: Topic[Any] | Channel, time: float, data: bytes) -> None:
        """Adds an encoded message, at a time in seconds. It is safe from a crash only after the next `flush`."""
        stamp = round(time * 1e9)
        self._mcap.add_message(self._ids[topic], stamp, data, stamp)

    def flush(self) -> bool:
        """Returns whether that filled the file, so that a new one has been begun."""
        self._mcap.flush()  # type: ignore[no-untyped-call]
        if monotonic() - self._synced_at >= SYNC_PERIOD / 2:
            self._synced_at = monotonic()
            os.fsync(self._file.fileno())
        if self._file.tell() < MAX_FILE_BYTES:
            return False
        self.mark(Mark.CONTINUED, "the file is full")
        self._finish_file()
        self._open()
        return True

    def close(self) -> None:
        """Finishes the file, and writes metadata.yaml."""
        self._finish_file()
        finish_bag(self._folder)

    def _open(self) -> None:
        self._file = (self._folder / f"bag_{len(storage_files(self._folder))}.mcap").open("xb")
        self._mcap, ids = _start(self._file, self._declared.values())
        self._ids = {key: ids[channel] for key, channel in self._declared.items()}

    def _finish_file(self) -> None:
        with self._file:
            self._mcap.finish()  # type: ignore[no-untyped-call]


def finish_bag(folder: Path) -> None:
    """Mends any file that a recorder left unfinished, keeping all that it had flushed, and writes the metadata."""
    for path in storage_files(folder):
        if not is_finished(path):
            _mend(path)
    write_metadata(folder)


def _start(file: BinaryIO, channels: Iterable[Channel]) -> tuple[Writer, dict[Channel, int]]:
    """A writer that has declared the channels, and the id of each."""
    writer = Writer(file)
    writer.start(profile="ros2", library=f"musher {__version__}")
    schemas: dict[str, int] = {}
    ids = {}
    for channel in channels:
        if channel.type not in schemas:
            schemas[channel.type] = writer.register_schema(channel.type, "ros2msg", channel.schema.encode())
        ids[channel] = writer.register_channel(channel.name, "cdr", schemas[channel.type], _jazzy_metadata(channel))
    return writer, ids


def _jazzy_metadata(channel: Channel) -> dict[str, str]:
    """Humble numbers its policies where Jazzy names them, so such a recorder's are not carried over."""
    names_its_policies = "reliability: reliable" in channel.metadata.get("offered_qos_profiles", "")
    if names_its_policies and "topic_type_hash" in channel.metadata:
        return dict(channel.metadata)
    return channel_metadata(latched=channel.name.endswith("tf_static"), type_hash="")


def _mend(path: Path) -> None:
    damaged = McapFile(path)
    damaged.channels()  # reads it through, and so finds what it declares
    mended = path.with_name(f".{path.name}.mended")
    try:
        with mended.open("wb") as file:
            writer, ids = _start(file, dict.fromkeys(damaged.declared.values()))
            for channel, time, data in damaged.messages(lambda _: True):
                writer.add_message(ids[channel], time, data, time)
            for mark, cause in ({Mark.STOPPED: f"{path.name} was cut off"} | damaged.marks).items():
                writer.add_metadata(mark, {"cause": cause})
            writer.finish()  # type: ignore[no-untyped-call]
        mended.replace(path)
    finally:
        mended.unlink(missing_ok=True)
