"""Writes rosbag2 folders as Jazzy does: one MCAP file with its schemas, and metadata.yaml."""

from collections import Counter
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer

from musher import __version__
from musher.messages import codec
from musher.messages.topics import Topic
from musher.messages.trace import TRACE_FORMAT

METADATA = "metadata.yaml"
STORAGE = "bag_0.mcap"
_FOR_EVER = {"sec": 9223372036, "nsec": 854775807}


class BagWriter:
    """metadata.yaml is written last, so a folder without it is a bag that was cut off."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._file = (folder / STORAGE).open("xb")
        self._mcap = Writer(self._file)
        self._mcap.start(profile="ros2", library=f"musher {__version__}")
        self._schemas: dict[type, int] = {}
        self._channels: dict[Topic[Any], int] = {}
        self._counts: Counter[Topic[Any]] = Counter()
        self._first: int | None = None
        self._last = 0

    def declare(self, topic: Topic[Any]) -> None:
        if topic.type not in self._schemas:
            text = codec.definition(topic.type)[0].encode()
            self._schemas[topic.type] = self._mcap.register_schema(codec.type_name(topic.type), "ros2msg", text)
        qos = {"offered_qos_profiles": yaml.safe_dump(_qos(topic), sort_keys=False)}
        self._channels[topic] = self._mcap.register_channel(f"/{topic.name}", "cdr", self._schemas[topic.type], qos)

    def write(self, topic: Topic[Any], time: float, data: bytes) -> None:
        stamp = round(time * 1e9)
        self._mcap.add_message(self._channels[topic], stamp, data, stamp)
        self._counts[topic] += 1
        self._first, self._last = stamp if self._first is None else min(stamp, self._first), max(stamp, self._last)

    def flush(self) -> None:
        self._mcap.flush()  # type: ignore[no-untyped-call]

    def close(self) -> None:
        self._mcap.finish()  # type: ignore[no-untyped-call]
        self._file.close()
        unfinished = self._folder / f"{METADATA}.part"
        unfinished.write_text(
            yaml.safe_dump({"rosbag2_bagfile_information": self._metadata()}, sort_keys=False), "utf-8"
        )
        unfinished.replace(self._folder / METADATA)

    def _metadata(self) -> dict[str, object]:
        def span() -> dict[str, object]:
            return {
                "starting_time": {"nanoseconds_since_epoch": self._first or 0},
                "duration": {"nanoseconds": self._last - (self._first or 0)},
                "message_count": self._counts.total(),
            }

        described = [
            {
                "topic_metadata": {
                    "name": f"/{topic.name}",
                    "type": codec.type_name(topic.type),
                    "serialization_format": "cdr",
                    "offered_qos_profiles": _qos(topic),
                    "type_description_hash": codec.definition(topic.type)[1],
                },
                "message_count": self._counts[topic],
            }
            for topic in self._channels
        ]
        return {
            "version": 9,
            "storage_identifier": "mcap",
            **span(),
            "topics_with_message_count": described,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [STORAGE],
            "files": [{"path": STORAGE, **span()}],
            "custom_data": {"musher_format": str(TRACE_FORMAT)},
            "ros_distro": "jazzy",
        }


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
