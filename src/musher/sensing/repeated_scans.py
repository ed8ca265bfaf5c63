"""Tells a scan that a hung driver sends again, under a fresh stamp, from one that honestly looks the same."""

from collections import deque

from musher.base.messages.standard import LaserScan

STILL = 0.03  # metres; a robot that has moved less may honestly see the same scan again
REMEMBERED = 16  # a driver may go round a ring of buffers
LIVELY = 10  # empty scans in a row that must have differed, before it is suspect that two do not


class RepeatedScans:
    """On open ground every range is the same, and honestly so. Then only a driver that measures `scan_time` or
    intensities shows that it is alive, and of one that does not, nothing can be told.
    """

    def __init__(self) -> None:
        self._travel_at: dict[object, float] = {}  # for each recent scan, the robot's travel when it first came
        self._differed = 0
        self._scan_times: deque[float] = deque(maxlen=LIVELY)  # of the latest scans that were news
        self._latest = b""

    def is_repeated(self, scan: LaserScan, travel: float, *, has_returns: bool) -> bool:
        """`travel` is how far the footprint has moved in all."""
        content = scan.ranges.tobytes() if has_returns else (scan.scan_time, scan.intensities.tobytes())
        if not has_returns and self._differed < LIVELY:
            self._differed = 0 if content in self._travel_at else self._differed + 1
        first = self._travel_at.setdefault(content, travel)
        if len(self._travel_at) > REMEMBERED:
            del self._travel_at[next(iter(self._travel_at))]
        is_frozen = has_returns and self._is_frozen(scan)
        return is_frozen or (travel - first > STILL and (has_returns or self._differed == LIVELY))

    def _is_frozen(self, scan: LaserScan) -> bool:
        """A driver that measures `scan_time` never sends the very same scan twice, even at rest."""
        ranges, self._latest = self._latest, scan.ranges.tobytes()
        if len(set(self._scan_times)) == LIVELY and (ranges, self._scan_times[-1]) == (self._latest, scan.scan_time):
            return True
        self._scan_times.append(scan.scan_time)
        return False
