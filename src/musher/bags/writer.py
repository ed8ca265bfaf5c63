"""Writes rosbag2 folders as Jazzy does: MCAP files with their schemas, and metadata.yaml."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import yaml
from mcap.reader import SeekingReader
from mcap.records import Channel, Message, Schema
from mcap.writer import Writer

from musher import __version__
from musher.bags.mcap_file import McapFile, is_finished, storage_files
from musher.messages import codec
from musher.messages.topics import Topic
from musher.messages.trace import TRACE_FORMAT
from musher.world.storage import write_atomically

METADATA = "metadata.yaml"
_FOR_EVER = {"sec": 9223372036, "nsec": 854775807}


class BagWriter:
    """metadata.yaml is written last, so a folder without it is a bag that was cut off.

    In a folder that already holds files, from a recorder that died, it carries on with the next.
    """

    def __init__(self, folder: Path, declared: Sequence[Topic[Any]]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._file = (folder / f"bag_{len(storage_files(folder))}.mcap").open("xb")
        self._mcap = _start(self._file)
        schemas = {
            kind: self._mcap.register_schema(codec.type_name(kind), "ros2msg", codec.definition(kind)[0].encode())
            for kind in dict.fromkeys(topic.type for topic in declared)
        }
        self._channels = {
            topic: self._mcap.register_channel(f"/{topic.name}", "cdr", schemas[topic.type], _described(topic))
            for topic in declared
        }

    def write(self, topic: Topic[Any], time: float, data: bytes) -> None:
        stamp = round(time * 1e9)
        self._mcap.add_message(self._channels[topic], stamp, data, stamp)

    def flush(self) -> None:
        self._mcap.flush()  # type: ignore[no-untyped-call]

    def close(self) -> None:
        self._mcap.finish()  # type: ignore[no-untyped-call]
        self._file.close()
        finish_bag(self._folder)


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


def _start(file: BinaryIO) -> Writer:
    writer = Writer(file)
    writer.start(profile="ros2", library=f"musher {__version__}")
    return writer


def _mend(path: Path) -> None:
    schemas, channels, mended = dict[int, int](), dict[int, int](), path.with_suffix(".mended")
    with mended.open("wb") as file:
        writer = _start(file)
        for record in McapFile(path).records():
            if isinstance(record, Message):
                writer.add_message(channels[record.channel_id], record.log_time, record.data, record.publish_time)
            elif isinstance(record, Schema) and record.id not in schemas:
                schemas[record.id] = writer.register_schema(record.name, record.encoding, record.data)
            elif isinstance(record, Channel) and record.id not in channels:
                channels[record.id] = writer.register_channel(
                    record.topic, "cdr", schemas[record.schema_id], record.metadata
                )
        writer.finish()  # type: ignore[no-untyped-call]
    mended.replace(path)


def _span(first: int, last: int, count: int) -> dict[str, object]:
    return {
        "starting_time": {"nanoseconds_since_epoch": first},
        "duration": {"nanoseconds": last - first},
        "message_count": count,
    }


def _described(topic: Topic[Any]) -> dict[str, str]:
    qos = yaml.safe_dump(_qos(topic), sort_keys=False)
    return {"offered_qos_profiles": qos, "topic_type_hash": codec.definition(topic.type)[1]}


def _qos(topic: Topic[Any]) -> list[dict[str, object]]:
    return [
        {
            "history": "keep_last",
            "depth": 10,
            "reliability": "reliable",
            "durability": "transient_local" if topic.latched else "volatile",
            "deadline": dict(_FOR_EVER),
            "lifespan": dict(_FOR_EVER),
            "liveliness": "automatic",
            "liveliness_lease_duration": dict(_FOR_EVER),
            "avoid_ros_namespace_conventions": False,
        }
    ]
