"""Tells a scan that a hung driver sends again, under a fresh stamp, from one that honestly looks the same."""

from collections import deque

from musher.base.messages.standard import LaserScan

STILL = 0.03  # metres; a robot that has moved less may honestly see the same scan again
REMEMBERED = 16  # a driver may go round a ring of buffers
LIVELY = 10  # scans in a row that must have differed, before it is suspect that two do not


class RepeatedScans:
    """A scan with returns must change when the robot moves. Two kinds of driver can be held to more.

    On open ground every range is the same, and honestly so. There, a driver whose empty scans have once differed in
    `scan_time` or intensities must keep that up. And one that measures `scan_time` never repeats a scan, even at rest.
    """

    def __init__(self) -> None:
        self._travel_at: dict[object, float] = {}  # for each recent scan, the robot's travel when it first came
        self._differing_empty_scans = 0  # in a row; it stays at LIVELY once it is there
        self._scan_times: deque[float] = deque(maxlen=LIVELY)  # of the latest scans with returns that were news
        self._latest_ranges = b""

    def is_repeated(self, scan: LaserScan, travel: float, *, has_returns: bool) -> bool:
        """`travel` is how far the footprint has moved in all."""
        if has_returns:
            ranges = scan.ranges.tobytes()
            came_before = self._came_elsewhere(ranges, travel)
            return self._is_frozen(ranges, scan.scan_time) or came_before
        content = scan.scan_time, scan.intensities.tobytes()
        if self._differing_empty_scans < LIVELY:
            self._differing_empty_scans += 1
            if content in self._travel_at:
                self._differing_empty_scans = 0
        return self._came_elsewhere(content, travel) and self._differing_empty_scans == LIVELY

    def _came_elsewhere(self, content: object, travel: float) -> bool:
        """Remembers the content, and says whether the robot has moved since it first came."""
        first = self._travel_at.setdefault(content, travel)
        if len(self._travel_at) > REMEMBERED:
            oldest = next(iter(self._travel_at))
            del self._travel_at[oldest]
        return travel - first > STILL

    def _is_frozen(self, ranges: bytes, scan_time: float) -> bool:
        has_same_ranges = ranges == self._latest_ranges
        self._latest_ranges = ranges
        measures_scan_time = len(set(self._scan_times)) == LIVELY
        if measures_scan_time and has_same_ranges and scan_time == self._scan_times[-1]:
            return True
        self._scan_times.append(scan_time)
        return False
