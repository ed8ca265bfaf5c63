"""Moments in a bag, as people give them: seconds, or a time of day."""

import re
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from musher.base.files.documents import InputError
from musher.base.messages import topics
from musher.explain.clock import DAY, WALL_TIME, Clock
from musher.recording.bag.reader import BagReader, settings_of


def clock_of(bag: BagReader, zone: str = "") -> Clock:
    """Without a zone it is the robot's, if the bag says which that was, and otherwise this computer's."""
    stamped = (topics.GROUND_TRUTH, topics.ODOM, topics.POSE, topics.SCAN)
    began = None
    if bag.is_ours and any(bag.has(topic) for topic in stamped):
        began = next((each.stamp() for each in bag.only(lambda topic: topic in stamped)), None)
    if began is None:
        began = next((stamp / 1e9 for _, stamp, _ in bag.storage.messages(lambda _: True)), 0.0)
    elif began < WALL_TIME:  # simulated time counts from its own zero, also in an excerpt
        began = 0.0
    if zone:
        return Clock(_offset(zone, began), began)
    if "language" in bag.starts:
        return Clock(settings_of(bag.starts["language"])[0].utc_offset, began)
    return Clock(time.localtime(began).tm_gmtoff, began)


def clock_of_all(bags: Iterable[BagReader], zone: str = "") -> Clock:
    """One clock for the robots of a fleet: that of the first to begin."""
    return min((clock_of(bag, zone) for bag in bags), key=lambda clock: clock.began)


def moment(text: str, clock: Clock) -> float:
    """On the robot's own clock."""
    text = text.strip()
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]*)? ?s?", text):
        seconds = float(text.rstrip(" s"))
        return seconds if seconds > WALL_TIME else clock.began + seconds
    if clock.began < WALL_TIME:
        raise InputError(f"this bag is in simulated time, so give seconds, such as 12.5, and not '{text[:40]}'")
    try:
        if re.match(r"[0-9]{4}-", text):
            given = datetime.fromisoformat(text)
            return given.timestamp() if given.tzinfo else given.replace(tzinfo=UTC).timestamp() - clock.utc_offset
        given = datetime.strptime(text, "%H:%M:%S" if text.count(":") == 2 else "%H:%M")
    except ValueError:
        raise InputError(
            f"'{text[:40]}' is no time; give seconds into the bag, 14:32, 14:32:10 or 2026-05-01T14:32"
        ) from None
    # The first such time from a little before the bag began, so that a bag may run past midnight.
    earliest = clock.began - DAY / 4
    return earliest + (3600 * given.hour + 60 * given.minute + given.second - clock.utc_offset - earliest) % DAY


def _offset(zone: str, when: float) -> int:
    if match := re.fullmatch(r"(?:UTC|GMT)?([+-])([01]?[0-9])(?::?([0-5][0-9]))?", zone):
        return (-1 if match[1] == "-" else 1) * (3600 * int(match[2]) + 60 * int(match[3] or 0))
    try:
        offset = datetime.fromtimestamp(when, UTC if zone == "UTC" else ZoneInfo(zone)).utcoffset()
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"'{zone[:40]}' is no time zone, such as Europe/Oslo, UTC or +02:00") from None
    return round(offset.total_seconds()) if offset else 0
