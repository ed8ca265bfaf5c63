"""Writes rosbag2 folders as Jazzy does: MCAP files with their schemas, and metadata.yaml."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Any, BinaryIO

import yaml
from mcap.reader import SeekingReader
from mcap.writer import Writer

from musher import __version__
from musher.base.files.storage import write_atomically
from musher.base.messages import codec
from musher.base.messages.topics import Topic
from musher.base.messages.trace import TRACE_FORMAT
from musher.recording.bag.mcap_file import Channel, Mark, McapFile, is_finished
from musher.recording.bag.storage import METADATA, storage_files

MAX_FILE_BYTES = 256 * 2**20
SYNC_PERIOD = 0.5
_FOR_EVER = {"sec": 9223372036, "nsec": 854775807}


@cache
def channel_of(topic: Topic[Any]) -> Channel:
    schema, digest = codec.definition(topic.type)
    described = {
        "offered_qos_profiles": yaml.safe_dump(_qos(topic.latched), sort_keys=False),
        "topic_type_hash": digest,
    }
    return Channel(f"/{topic.name}", codec.type_name(topic.type), schema, described)


class BagWriter:
    """metadata.yaml is written last, so a folder without it is a bag that was cut off.

    In a folder that already holds files, from a recorder that died, it carries on with the next, and marks the hole.
    """

    def __init__(self, folder: Path, declared: Sequence[Topic[Any] | Channel]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._synced_at = folder, 0.0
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
    files, counts, described = [], Counter[str](), {}
    for path in storage_files(folder):
        if not is_finished(path):
            _mend(path)
        with path.open("rb") as file:
            summary = SeekingReader(file).get_summary()
        assert summary and summary.statistics
        totals = summary.statistics
        files.append((path.name, totals.message_start_time, totals.message_end_time, totals.message_count))
        for id_, channel in summary.channels.items():
            counts[channel.topic] += totals.channel_message_counts.get(id_, 0)
            described[channel.topic] = {
                "name": channel.topic,
                "type": summary.schemas[channel.schema_id].name,
                "serialization_format": "cdr",
                "offered_qos_profiles": yaml.safe_load(channel.metadata["offered_qos_profiles"]),
                "type_description_hash": channel.metadata["topic_type_hash"],
            }
    filled = [each for each in files if each[3]] or [("", 0, 0, 0)]
    information = {
        "version": 9,
        "storage_identifier": "mcap",
        **_span(min(each[1] for each in filled), max(each[2] for each in filled), counts.total()),
        "topics_with_message_count": [
            {"topic_metadata": described[name], "message_count": counts[name]} for name in described
        ],
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": [name for name, *_ in files],
        "files": [{"path": name, **_span(first, last, count)} for name, first, last, count in files],
        "custom_data": {"musher_format": str(TRACE_FORMAT)},
        "ros_distro": "jazzy",
    }
    write_atomically(folder / METADATA, yaml.safe_dump({"rosbag2_bagfile_information": information}, sort_keys=False))


def _start(file: BinaryIO, channels: Iterable[Channel]) -> tuple[Writer, dict[Channel, int]]:
    writer, schemas, ids = Writer(file), dict[str, int](), {}
    writer.start(profile="ros2", library=f"musher {__version__}")
    for channel in channels:
        if channel.type not in schemas:
            schemas[channel.type] = writer.register_schema(channel.type, "ros2msg", channel.schema.encode())
        # Humble numbers its policies where Jazzy names them, so another recorder's are not carried over.
        ours = "topic_type_hash" in channel.metadata and "reliability: reliable" in channel.metadata.get(
            "offered_qos_profiles", ""
        )
        described = {
            "offered_qos_profiles": yaml.safe_dump(_qos(channel.name.endswith("tf_static"))),
            "topic_type_hash": "",
        }
        ids[channel] = writer.register_channel(
            channel.name, "cdr", schemas[channel.type], dict(channel.metadata) if ours else described
        )
    return writer, ids


def _mend(path: Path) -> None:
    damaged, mended = McapFile(path), path.with_name(f".{path.name}.mended")
    damaged.channels()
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


def _span(first: int, last: int, count: int) -> dict[str, object]:
    return {
        "starting_time": {"nanoseconds_since_epoch": first},
        "duration": {"nanoseconds": last - first},
        "message_count": count,
    }


def _qos(latched: bool) -> list[dict[str, object]]:
    return [
        {
            "history": "keep_last",
            "depth": 10,
            "reliability": "reliable",
            "durability": "transient_local" if latched else "volatile",
            "deadline": dict(_FOR_EVER),
            "lifespan": dict(_FOR_EVER),
            "liveliness": "automatic",
            "liveliness_lease_duration": dict(_FOR_EVER),
            "avoid_ros_namespace_conventions": False,
        }
    ]
