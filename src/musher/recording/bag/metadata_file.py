"""A bag's metadata.yaml, made from the summaries of its MCAP files.

`rosbags` writes one only for a single file that it has written itself, in one go.
"""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import yaml
from rosbags.interfaces import Qos, QosDurability, QosHistory, QosLiveliness, QosReliability, QosTime
from rosbags.rosbag2.metadata import dump_qos_v9

from musher.base.files.storage import write_atomically
from musher.base.messages.trace import TRACE_FORMAT
from musher.recording.bag.mcap_file import read_summary
from musher.recording.bag.storage import METADATA, storage_files

_FOR_EVER = QosTime(9223372036, 854775807)


@dataclass(frozen=True)
class _Span:
    """The times of the first and the last of some messages, in nanoseconds."""

    first: int
    last: int
    count: int

    def described(self) -> dict[str, object]:
        return {
            "starting_time": {"nanoseconds_since_epoch": self.first},
            "duration": {"nanoseconds": self.last - self.first},
            "message_count": self.count,
        }


def channel_metadata(*, latched: bool, type_hash: str) -> dict[str, str]:
    """What rosbag2 expects beside each channel of an MCAP file."""
    qos = Qos(
        history=QosHistory.KEEP_LAST,
        depth=10,
        reliability=QosReliability.RELIABLE,
        durability=QosDurability.TRANSIENT_LOCAL if latched else QosDurability.VOLATILE,
        deadline=_FOR_EVER,
        lifespan=_FOR_EVER,
        liveliness=QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=_FOR_EVER,
        avoid_ros_namespace_conventions=False,
    )
    return {"offered_qos_profiles": yaml.safe_dump(dump_qos_v9([qos]), sort_keys=False), "topic_type_hash": type_hash}


def write_metadata(folder: Path) -> None:
    """Describes the folder's files, which must all be finished, as Jazzy's rosbag2 does."""
    spans = {}
    counts = Counter[str]()
    topics = {}
    for path in storage_files(folder):
        summary = read_summary(path)
        assert summary and summary.statistics, path
        totals = summary.statistics
        spans[path.name] = _Span(totals.message_start_time, totals.message_end_time, totals.message_count)
        for channel in summary.channels.values():
            counts[channel.topic] += totals.channel_message_counts.get(channel.id, 0)
            topics[channel.topic] = {
                "name": channel.topic,
                "type": summary.schemas[channel.schema_id].name,
                "serialization_format": "cdr",
                "offered_qos_profiles": yaml.safe_load(channel.metadata["offered_qos_profiles"]),
                "type_description_hash": channel.metadata["topic_type_hash"],
            }
    first = min((span.first for span in spans.values() if span.count), default=0)
    last = max((span.last for span in spans.values() if span.count), default=0)
    information = {
        "version": 9,
        "storage_identifier": "mcap",
        **_Span(first, last, counts.total()).described(),
        "topics_with_message_count": [
            {"topic_metadata": topics[name], "message_count": counts[name]} for name in topics
        ],
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": list(spans),
        "files": [{"path": name, **span.described()} for name, span in spans.items()],
        "custom_data": {"musher_format": str(TRACE_FORMAT)},
        "ros_distro": "jazzy",
    }
    write_atomically(folder / METADATA, yaml.safe_dump({"rosbag2_bagfile_information": information}, sort_keys=False))
