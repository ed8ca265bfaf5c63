"""Streams a bag as Musher's own topics, whoever recorded it and under whatever namespace."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from musher.base.files.documents import Documents, InputError
from musher.base.messages import codec, topics
from musher.base.messages.topics import Topic
from musher.base.messages.trace import TRACE_FORMAT, NodeStart
from musher.base.robot_profile import RobotProfile
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.base.topic_remapping import Port, Ports, plain, typed_variants
from musher.recording.bag import format_2
from musher.recording.bag.mcap_file import Channel
from musher.recording.bag.migration import EarlierType
from musher.recording.bag.storage import Flaw, Storage, robot_folders

_STAMP, _TIME = struct.Struct("<4xiI"), struct.Struct("<4xd")
_OF_THE_BASE: tuple[Topic[Any], ...] = (*topics.SENSED, topics.JOYSTICK, topics.CMD_VEL_IN)


@dataclass(frozen=True)
class Source:
    """One of Musher's topics, as a bag holds it."""

    topic: Topic[Any]
    port: Port
    earlier: EarlierType | None = None


@dataclass(slots=True)
class Recorded:
    """One message, which is decoded only when it is asked for."""

    source: Source
    time: float  # when it was recorded, which in another recorder's bag is not the robot's time
    data: bytes
    _decoded: Any = field(default=None, init=False, repr=False, compare=False)

    @property
    def topic(self) -> Topic[Any]:
        return self.source.topic

    def decode(self) -> Any:
        """None for a base's message that holds nothing of use."""
        if self._decoded is None:
            self._decoded = self._decode()
        return self._decoded

    def _decode(self) -> Any:
        source = self.source
        try:
            message: Any
            if source.earlier:
                message = source.earlier.decode(self.data)
            else:
                message = codec.decode(self.data, source.port.type)
        except Exception as error:  # the generated decoders raise whatever the damage leads to
            raise InputError(f"the bag's message on {source.port.name} at {self.time:g} s is corrupt") from error
        return source.port.inward(message) if source.port.inward else message

    def digest(self) -> int:
        """What the step records call this message."""
        if self.source.earlier:
            return codec.digest(self.source.earlier.canonical(self.data))
        message = self.decode()
        return 0 if message is None else codec.digest(codec.encode(message))

    def stamp(self) -> float:
        """Without decoding, for a type that begins with a header, or one of ours that begins with its time."""
        if len(self.data) < _STAMP.size or self.data[1] != 1:  # damaged, or big-endian
            return self.time
        if self.source.port.type.__module__.startswith("musher"):
            return float(_TIME.unpack_from(self.data)[0])
        seconds, nanoseconds = _STAMP.unpack_from(self.data)
        return float(seconds + nanoseconds / 1e9)


def settings_of(start: NodeStart) -> tuple[Settings, Documents]:
    """The parameters and the files that a node was started with."""
    settings = Settings.from_texts({entry.key: entry.value for entry in start.parameters})
    return settings, Documents({entry.key: entry.value for entry in start.documents})


def namespaces_in(storage: Storage) -> set[str]:
    """Those under which Musher ran."""
    return {
        each.name.removesuffix(f"/{topic.name}")
        for each in storage.channels
        for topic in (topics.STARTS, topics.SITE, topics.DECISIONS)
        if each.name.endswith(f"/{topic.name}") and each.type == codec.type_name(topic.type)
    }


class BagReader:
    """Iterate over it for every message, or choose topics with `only`."""

    def __init__(self, path: Path, namespace: str | None = None) -> None:
        own_folder = robot_folders(path).get((namespace or "").strip("/"))
        if own_folder:  # where its topics have no namespace
            path, namespace = own_folder, None
        self.storage = Storage(path)
        self.folder = self.storage.path
        ours = namespaces_in(self.storage)
        if namespace is None and len(ours) > 1:
            raise InputError(
                "it holds several robots; choose one with "
                f"--namespace: {', '.join(sorted(each or '/' for each in ours))}",
                str(path),
            )
        self.namespace = f"/{namespace.strip('/')}".rstrip("/") if namespace is not None else next(iter(ours), "")
        self.is_ours = self.namespace in ours

    def __iter__(self) -> Iterator[Recorded]:
        return self.only(lambda _: True)

    def only(self, wanted: Callable[[Topic[Any]], bool]) -> Iterator[Recorded]:
        """The messages of the topics that are wanted."""
        return self.read({channel: source for channel, source in self.sources.items() if wanted(source.topic)})

    def read(self, sources: dict[Channel, Source]) -> Iterator[Recorded]:
        """The messages of these channels."""
        by_name = {channel.name: source for channel, source in sources.items()}
        for channel, time, data in self.storage.messages(sources.__contains__):
            yield Recorded(by_name[channel.name], time / 1e9, data)

    def has(self, topic: Topic[Any]) -> bool:
        return any(source.topic is topic for source in self.sources.values())

    def flaws(self) -> list[Flaw]:
        """Why it is not a whole recording, once it has been read. A simulation ends with a message, unless it stays."""
        flaws = self.storage.flaws()
        director = self.starts.get("director")
        is_due_to_end = director is not None and not settings_of(director)[0].stay and not self.storage.is_excerpt
        if is_due_to_end and not self.has(topics.RUN_END) and not any(flaw.at_the_end for flaw in flaws):
            flaws.append(Flaw("the recording ends before the simulation did", at_the_end=True))
        return flaws

    @cached_property
    def starts(self) -> dict[str, NodeStart]:
        """What each node was first started with. They all start at once, so only the bag's beginning is read."""
        starts: dict[str, NodeStart] = {}
        first = None
        if not any(source.topic is topics.STARTS for source in self._named.values()):
            return starts
        for recorded in self.read(self._named):
            if recorded.topic is topics.STARTS:
                start = recorded.decode()
                if first is None:
                    first = recorded.time
                if not format_2.FORMAT <= start.format <= TRACE_FORMAT:
                    cause = (
                        f"Musher {start.version} wrote this bag in format {start.format}; this "
                        f"one reads formats {format_2.FORMAT} to {TRACE_FORMAT}"
                    )
                    raise InputError(cause, str(self.folder))
                starts.setdefault(start.node, start)
            elif first is not None and recorded.time > first + 10:
                break
        return starts

    @cached_property
    def robot(self) -> RobotProfile | None:
        """The profile that the guard ran with, if the bag has it."""
        if (start := self.starts.get("guard")) is None:
            return None
        settings, documents = settings_of(start)
        return load_robot(settings.robot, documents)

    @cached_property
    def sources(self) -> dict[Channel, Source]:
        """Our recorder uses the plain names. Another recorder has the base's, which the robot's profile gives."""
        sources = dict(self._named)
        if self.robot is None:
            return sources
        ports = Ports(self.robot, settings_of(self.starts["guard"])[0])
        typed = [(topic, each) for topic, port in ports.of(_OF_THE_BASE).items() for each in typed_variants(port)]
        for topic, port in typed:
            name = port.name if port.name.startswith("/") else f"{self.namespace}/{port.name}"
            channel = Channel(name, codec.type_name(port.type))
            is_recorders_own = topic is topics.ODOM_ORIGIN and any(each.topic is topic for each in sources.values())
            if channel in self.storage.channels and not is_recorders_own:
                sources = {key: source for key, source in sources.items() if source.topic is not topic}
                sources[channel] = Source(topic, port)
        return sources

    @cached_property
    def _named(self) -> dict[Channel, Source]:
        sources = {}
        for channel in (each for each in self.storage.channels if each.name.startswith(f"{self.namespace}/")):
            name = channel.name.removeprefix(f"{self.namespace}/")
            for topic in filter(None, (topics.named(name), topics.PLAIN_CMD_VEL)):
                if (topic.name, codec.type_name(topic.type)) == (name, channel.type):
                    sources[channel] = Source(topic, plain(topic), EarlierType.if_needed(topic.type, channel.schema))
        return sources
