"""One streaming pass over any bag, which gathers all that happened in it."""

import math
from dataclasses import replace
from typing import Any

from musher.base.files.documents import InputError
from musher.base.messages import standard, topics
from musher.base.messages.simulation import Scene
from musher.base.messages.topics import Topic
from musher.base.messages.world import Pose2D, Site
from musher.base.terminal_text import counted
from musher.explain.clock import Clock
from musher.recording.analysis import timeline
from musher.recording.analysis.incidents import incidents_in
from musher.recording.analysis.judged_spans import judged_spans
from musher.recording.analysis.locating import NO_POSE, Locator, channels_of, source_of
from musher.recording.analysis.observations import Observations
from musher.recording.analysis.own_pose import OWN_POSES, PoseSensors
from musher.recording.analysis.pose_coverage import MAX_UNSEEN, MISSED_A_POSE, PoseCoverage, is_finite
from musher.recording.analysis.pose_filling import poses_between
from musher.recording.analysis.request import Request
from musher.recording.analysis.run_result import SPOKEN, Analysis, is_scored
from musher.recording.analysis.sensor_audit import SensorAudit
from musher.recording.analysis.shadow_guard import Shadow, shadowed_topics
from musher.recording.analysis.timeline import Span, Timeline
from musher.recording.analysis.tracks import Tracks
from musher.recording.analysis.verdict import NoVerdictError
from musher.recording.bag.mcap_file import Channel
from musher.recording.bag.reader import BagReader, Recorded, Source, settings_of
from musher.site.calendar import local_time_zone, with_clock

OTHER_CLOCK = 5.0  # seconds; stamps that differ by more are not on the same clock
MAX_NAMED = 20  # stretches with no pose
# What these began may last into the window.
_TIMELESS = (topics.SCENE, topics.SITE, topics.DECISIONS, topics.FAULTS, topics.GUARD_STATUS)


def _own_pose_topic(bag: BagReader, request: Request) -> Topic[Any] | None:
    """The best of Musher's own topics for the pose, unless the request names another source."""
    if bag.is_ours and not request.pose_topic and not request.start_pose:
        for topic in OWN_POSES:
            if bag.has(topic):
                return topic
    return None


def _on_its_clock(site: Site, bag: BagReader) -> Site:
    """A site from a file has none. Another robot's bag is taken to be from this computer's time zone."""
    if "guard" in bag.starts:
        return with_clock(site, settings_of(bag.starts["guard"])[0])
    return replace(site, time_zone=local_time_zone())


class BagAnalysis:
    """Reads the whole bag as it is built."""

    def __init__(self, bag: BagReader, clock: Clock, request: Request) -> None:
        self.analysis = Analysis()
        self.clock = clock
        self.notes: list[str] = []
        self.tracks = Tracks()
        self.bag = bag
        self.request = request
        self.timeline = Timeline(max(request.start, clock.began), request.end)
        self._is_aligned = bag.is_ours  # with the pose's clock
        self._clock_offset: float | None = None  # of another robot's clock from its recorder's
        if not bag.storage.channels:
            raise self._lack("it holds no messages")
        self.has_site = bool(request.site or bag.has(topics.SITE))
        if not self.has_site:
            if bag.is_ours and self._flaws():
                raise self._lack("it holds no site of Musher's. Give the zones to audit it against with --site FILE")
            self.notes.append("no zone is judged, as the bag holds no site; --site FILE gives one")
        self._pose_sensors = PoseSensors(bag)
        if bag.is_ours and not any(map(bag.has, (*OWN_POSES, *self._pose_sensors.topics))):
            raise NoVerdictError([*self._flaws(), "it holds no pose"], bag.folder)
        self.robot = bag.robot or request.robot
        self._set_scene()
        self._pose_topic = _own_pose_topic(bag, request)
        self._locator: Locator | None = None
        self._shadow: Shadow | None = None
        audit = None
        if not self._pose_topic:
            self._locator = Locator(bag, request.pose_topic, request.start_pose, needs_map=self.has_site)
            self.notes += self._locator.notes
            if not bag.is_ours:  # in ours, the guard has recorded what it found
                audit = SensorAudit(self.robot, self._locator.frames, has_localiser=bool(self._locator.localiser))
        self.observations = Observations(audit)
        self._coverage = PoseCoverage(may_be_quiet=bool(self._locator and self._locator.is_localiser))
        self._read()
        self.spans = self._collect()
        self.analysis.shortfalls = self._shortfalls()
        self.incidents = incidents_in(self.spans, self.clock.began)

    def _set_scene(self) -> None:
        robot = self.robot
        if self.request.site:
            self.request = replace(self.request, site=_on_its_clock(self.request.site, self.bag))
        self.analysis.site = self.request.site
        if not self.has_site:
            self.analysis.site = Site()
        if not self.bag.has(topics.SCENE):
            self.analysis.scene = Scene(
                "", robot.length, robot.width, [], [], [], robot.scene_outline, robot.max_linear
            )
            if self.has_site and not self.bag.robot:
                size = f"{robot.length:g} by {robot.width:g} m"
                self.notes.append(f"the footprint is taken to be {size}; --robot changes that")

    @property
    def pose_source(self) -> str | None:
        """Where its poses came from, in words."""
        if self._locator:
            return self._locator.description
        return self._pose_topic.name if self._pose_topic else None

    def _read(self) -> None:
        if self.bag.is_ours:
            self._read_ours()
        else:
            assert self._locator
            self._read_foreign(self._locator)

    def _read_ours(self) -> None:
        bag = self.bag
        request = self.request
        locator = self._locator
        sources = {
            channel: source
            for channel, source in bag.sources.items()
            if is_scored(source.topic) or source.topic in timeline.READ or source.topic is self._pose_topic
        }
        witnesses: set[str] = set()
        as_sent: dict[Topic[Any], Source] = {}  # the locator reads its topics as the base sent them
        locating = self._pose_sensors.topics
        if locator:
            witnesses = {channel.name for channel in locator.witnesses()}
            sources = {each: source_of(each) for each in locator.witnesses()} | locator.sources | sources
            as_sent = {sources[channel].topic: source for channel, source in locator.sources.items()}
        elif self._pose_topic is topics.PERCEPTS:
            sources |= {channel: source for channel, source in bag.sources.items() if source.topic in locating}
        now = self.clock.began
        for recorded in bag.read(sources):
            topic = recorded.source.topic
            if topic in (topics.SCAN, topics.ODOM) or topic.name in witnesses:
                self._coverage.hear(recorded)
            if topic in locating:
                self._pose_sensors.hear(recorded)
            if topic is topics.ODOM and self._pose_topic is not topics.GROUND_TRUTH:
                self._see_odometry(recorded, recorded.stamp())
            if topic in timeline.READ and (request.is_whole or topic in _TIMELESS or self._is_in_window(now)):
                self.timeline.see(recorded)
            if topic is self._pose_topic:
                now = recorded.stamp()
                if request.start - MAX_UNSEEN <= now <= request.end + MAX_UNSEEN:
                    self._follow_own(recorded, now)
            elif topic in as_sent:
                now = self._follow(replace(recorded, source=as_sent[topic])) or now
            elif topic in SPOKEN:  # a command may begin before the window, or end after it
                self.analysis.see(topic, recorded.decode())
            elif is_scored(topic) and topic is not topics.GROUND_TRUTH and now <= request.end:
                self._score(recorded, now)

    def _read_foreign(self, locator: Locator) -> None:
        witnesses = locator.witnesses()
        odometry = locator.witness(standard.Odometry)
        scans = channels_of(self.bag, standard.LaserScan)
        audited = [each for each in (*witnesses, locator.localiser) if each]
        shadowed = self._shadowed(locator)
        channels = {each.name: each for each in (*locator.sources, *audited, *scans, *shadowed)}
        for recorded in self.bag.read({each: source_of(each) for each in channels.values()}):
            channel = channels[recorded.topic.name]
            if channel in witnesses:
                self._coverage.hear(recorded)
            if channel in locator.sources:
                self._follow(recorded)
            if channel in audited:
                self.observations.audit(recorded)
            if self._shadow and channel in shadowed:
                self._shadow.hear(recorded)
            if channel == odometry or channel in scans:
                time = self._robot_time(recorded)
                self.timeline.sense(channel.name, time)
                if channel == odometry:
                    self._see_odometry(recorded, time)
                elif self._is_in_window(time):
                    self.observations.see_scan(time, recorded)

    def _is_in_window(self, time: float) -> bool:
        return self.request.start <= time <= self.request.end

    def _see_odometry(self, recorded: Recorded, time: float) -> None:
        if self._is_in_window(time):
            self.observations.see_odometry(time, recorded)

    def _robot_time(self, recorded: Recorded) -> float:
        """A sensor's stamp, unless it has none or keeps another clock than the pose."""
        stamp = recorded.stamp() or recorded.time
        if self._clock_offset is None:
            self._align(stamp, recorded.time)
            return stamp
        expected = recorded.time + self._clock_offset
        if abs(stamp - expected) > OTHER_CLOCK:
            return expected
        self._clock_offset = stamp - recorded.time  # a simulation's clock drifts from the recorder's
        return stamp

    def _align(self, time: float, logged: float) -> None:
        """If the recorder ran on another clock than the robot, the window moves onto the robot's."""
        offset = time - logged
        shift = offset - (self._clock_offset or 0.0)
        if abs(shift) > OTHER_CLOCK:
            request = self.request
            self.clock = replace(self.clock, began=self.clock.began + shift)
            self.request = replace(request, start=request.start + shift, end=request.end + shift)
        self._clock_offset = offset

    def _follow_own(self, recorded: Recorded, time: float) -> None:
        message = recorded.decode()
        if recorded.topic is topics.PERCEPTS:
            pose = message.pose
            vouched = self._pose_sensors.vouched_for(message)
        else:
            pose = vouched = standard.pose_of(message)
        if vouched:
            self._coverage.see(time, recorded.time, vouched)
        if is_finite(pose) and self._is_in_window(time):
            self.observations.see_pose(time, pose)
            if time - self.analysis.time > MISSED_A_POSE:
                self._fill_in(time, pose)
            self._move(time, pose)

    def _score(self, recorded: Recorded, now: float) -> None:
        topic, request = recorded.topic, self.request
        if topic is topics.SCENE and not request.is_whole:
            self.analysis.see(topic, replace(recorded.decode(), script=()))
        elif (topic is not topics.SITE or not request.site) and (
            topic in _TIMELESS or now >= request.start or request.start <= self.clock.began
        ):
            self.analysis.see(topic, recorded.decode())
            if topic.name.startswith("traffic/"):
                self._follow_traffic(topic.name.split("/")[1], recorded)

    def _follow_traffic(self, name: str, recorded: Recorded) -> None:
        track, time = self.tracks.traffic[name], recorded.stamp()
        if self.tracks.is_due(track, time):  # most need not be decoded
            self.tracks.add(track, time, standard.pose_of(recorded.decode()))

    def _shadowed(self, locator: Locator) -> list[Channel]:
        """Starts the shadow guard, if the bag has what it needs, and gives the topics that it reads."""
        if not self.request.site:
            return []
        scans, commands = shadowed_topics(self.bag)
        if len(scans) != 1 or len(commands) != 1:
            self.notes.append(
                "the guard was not tried: that takes one scan and one command topic, and it "
                f"has {len(scans)} and {len(commands)}"
            )
            return []
        self._shadow = Shadow(self.robot, self.request.site, locator)
        return [*scans, *commands]

    def _follow(self, recorded: Recorded) -> float | None:
        """Gives the time of the message's last pose, if it has any."""
        assert self._locator
        time = None
        for time, pose in self._locator.follow(recorded):
            if not self._is_aligned:
                self._is_aligned = True
                self._align(time, recorded.time)
            self._clock_offset = time - recorded.time
            self._coverage.see(time, recorded.time, pose)
            if not is_finite(pose):
                continue
            if self._shadow:
                self._shadow.locate(time, pose)
            if self._is_in_window(time):
                self.observations.see_pose(time, pose)
                self._fill_in(time, pose)
                self._move(time, pose)
        return time

    def _flaws(self) -> list[str]:
        return [flaw.cause for flaw in self.bag.flaws()]

    def _lack(self, cause: str) -> InputError:
        """What is bad input in a whole bag is missing evidence in one that is not."""
        if flaws := self._flaws():
            return NoVerdictError([*flaws, cause], self.bag.folder)
        return InputError(cause, str(self.bag.folder))

    def _shortfalls(self) -> list[str]:
        """What the evidence lacks within the window."""
        request, began = self.request, self.clock.began
        ends_in_time = request.end <= self._coverage.last_seen
        flaws = [flaw.cause for flaw in self.bag.flaws() if not (flaw.at_the_end and ends_in_time)]
        unseen = [each for each in self._coverage.unseen() if each.start < request.end and each.end > request.start]
        named = [
            f"there is no pose in the map from {max(each.start - began, 0):.1f} s to {each.end - began:.1f} s, "
            "so that stretch is NOT judged"
            for each in unseen[:MAX_NAMED]
        ]
        if len(unseen) > MAX_NAMED:
            named.append(f"there is no pose in {len(unseen) - MAX_NAMED} more stretches")
        if not self.tracks.own:
            named.append(NO_POSE)
        elif math.isinf(self._coverage.last_seen):
            named.append("no pose of it can be trusted")
        return [*flaws, *named]

    def _fill_in(self, time: float, pose: Pose2D) -> None:
        last, then = self.analysis.pose, self.analysis.time
        if last:
            for share, between in poses_between(last, pose):
                self._move(then + share * (time - then), between)

    def _move(self, time: float, pose: Pose2D) -> None:
        self.analysis.move(time, pose)
        self.tracks.add(self.tracks.own, time, pose)

    def _judged_times(self) -> tuple[float, float]:
        """From the first pose in the window to the last. A bag with no pose is still told of, if it has no site."""
        request = self.request
        began = self.clock.began
        if self.tracks.own:
            first_pose_at = self.tracks.own[0][0]
            start = max(request.start, min(began, first_pose_at))
            if first_pose_at - start >= 1:
                start = first_pose_at
            return start, self.analysis.time
        ended = began + self.bag.storage.contents.seconds
        if not self.has_site and math.isinf(self._coverage.last_seen) and request.start < ended:
            return max(request.start, began), min(request.end, ended)
        cause = "it holds no pose" if request.is_whole else "it holds no pose between those times"
        if request.is_whole or request.start - began < self._coverage.duration:
            raise NoVerdictError([*self._flaws(), cause], self.bag.folder)
        raise self._lack(cause)

    def _collect(self) -> list[Span]:
        analysis = self.analysis
        self.start, self.end = self._judged_times()
        if analysis.end is None:  # the script's later steps were never said
            analysis.commands = {
                id_: each for id_, each in analysis.commands.items() if each.given is not None or each.outcome
            }
        if not self.request.is_whole:
            analysis.keep_commands_between(self.start, self.end)
        spans = self.timeline.spans
        if analysis.end and analysis.end.timed_out:
            spans.append(Span("timeout", "the scenario's time ran out", self.end, self.end))
        spans += self.observations.finish()
        if self._shadow:
            spans += self._shadow.spans
        spans += judged_spans(analysis, self.end)
        if self._locator and self._locator.skipped:
            self.notes.append(
                f"{counted(self._locator.skipped, 'pose')} could not be placed in the map, and went unjudged"
            )
        spans = sorted(self.timeline.finish(self.start, self.end), key=lambda span: span.start)
        self.notes += [f"the robot was not always guarded: {span.what}" for span in spans if span.kind == "unguarded"]
        return spans
