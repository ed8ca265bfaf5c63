"""Cuts an incident out of a bag, as a small bag."""

import shutil
import tempfile
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Any

from rosbags.typesys import TypesysError

from musher.base.files.documents import InputError
from musher.base.messages import codec, topics
from musher.explain.clock import Clock
from musher.recording.bag.mcap_file import Channel, Mark
from musher.recording.bag.reader import BagReader, Recorded
from musher.recording.bag.writer import BagWriter

# How many of the messages before the cut are kept, by topic.
CONTEXT = {
    topics.STARTS: 40,
    topics.DECISIONS: 200,
    topics.SITE: 1,
    topics.SCENE: 1,
    topics.MIND: 1,
    topics.GUARD_STATUS: 1,
}
STATIC_TRANSFORMS = 100


def cut_bag(bag: BagReader, clock: Clock, start: float, end: float, folder: Path) -> int:
    """Every topic between the two times, and what came before that they need. Returns how many messages that is."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("this is there already; give a new folder", str(folder))
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        count = _copy(bag, clock, start, end, Path(scratch))
        folder.mkdir(exist_ok=True)
        for file in Path(scratch).iterdir():
            shutil.move(file, folder)
    return count


def _copy(bag: BagReader, clock: Clock, start: float, end: float, folder: Path) -> int:
    earlier: dict[Channel, deque[bytes]] = {}
    under_way: dict[str, tuple[Channel, bytes]] = {}  # the commands that have had no final reply
    timekeeper = _timekeeper(bag)
    writer, now, count = None, clock.began, 0
    for channel, stamp, data in bag.storage.messages(lambda channel: bool(channel.type)):
        logged = stamp / 1e9
        recorded = Recorded(bag.sources[channel], logged, data) if channel in bag.sources else None
        if timekeeper is None:
            now = logged
        elif recorded and recorded.topic is timekeeper:
            now = recorded.stamp()
        if recorded and recorded.topic is topics.SCENE and not recorded.source.earlier:
            data = codec.encode(replace(recorded.decode(), script=()))  # or the steps outside the cut would look lost
        if now < start:
            earlier.setdefault(channel, deque(maxlen=_kept_of(channel, recorded))).append(data)
            if recorded and recorded.topic is topics.UTTERANCES:
                under_way[recorded.decode().id] = channel, data
            elif recorded and recorded.topic is topics.REPLIES and recorded.decode().outcome:
                under_way.pop(recorded.decode().id, None)
        elif now <= end:
            if writer is None:
                writer = BagWriter(folder, [_with_schema(each) for each in bag.storage.channels if each.type])
            context = [(each, old) for each, olds in earlier.items() for old in olds] + list(under_way.values())
            earlier.clear()
            under_way.clear()
            for each, message in (*context, (channel, data)):
                writer.write(each, logged, message)
                count += 1
    if writer is None:
        raise InputError("it holds nothing between those times", str(bag.folder))
    writer.mark(Mark.EXCERPT, "it was cut out of a longer bag")
    # What the bag lacks, its excerpt lacks too, unless that is only an end which the excerpt does not reach.
    if flaws := [flaw.cause for flaw in bag.flaws() if not (flaw.at_the_end and end < now)]:
        writer.mark(Mark.HOLE, f"in the bag that it was cut from, {'; '.join(flaws)}")
    writer.close()
    return count


def _timekeeper(bag: BagReader) -> topics.Topic[Any] | None:
    """The topic whose stamps give the robot's time, in a bag of Musher's. In any other, the recorder's time counts."""
    for topic in (topics.GROUND_TRUTH, topics.ODOM):
        if bag.is_ours and bag.has(topic):
            return topic
    return None


def _kept_of(channel: Channel, recorded: Recorded | None) -> int:
    if channel.name.endswith("tf_static"):
        return STATIC_TRANSFORMS
    return CONTEXT.get(recorded.topic, 0) if recorded else 0


def _with_schema(channel: Channel) -> Channel:
    """Humble's sqlite3 files hold none, so ROS's own and ours are filled in."""
    try:
        return channel if channel.schema else replace(channel, schema=codec.definition(codec.class_of(channel.type))[0])
    except (OSError, TypesysError, StopIteration):
        return channel
