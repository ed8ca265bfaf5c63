"""Times as a person says them: seconds into a simulation, or the time of day on a real robot."""

from dataclasses import dataclass

from musher.base.messages.world import Site
from musher.explain.question import Moment, MomentKind
from musher.site.calendar import Calendar

WALL_TIME = 1e8  # a later stamp counts from 1970, and not from the start of a simulation
DAY = 86400


@dataclass(frozen=True)
class Clock:
    """Turns stamps into words, and a question's moment into stamps."""

    utc_offset: int = 0  # seconds
    began: float = 0.0

    def tell(self, time: float) -> str:
        """Such as "12.5 s" or "14:32:05 UTC+01:00"."""
        if time < WALL_TIME:
            return f"{time:.1f} s"
        seconds = int(time + self.utc_offset) % DAY
        told = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02} UTC"
        minutes = abs(self.utc_offset) // 60
        if minutes:
            sign = "-" if self.utc_offset < 0 else "+"
            told += f"{sign}{minutes // 60:02}:{minutes % 60:02}"
        return told

    def find(self, moment: Moment, now: float, site: Site) -> tuple[float, float]:
        """Its start and end. A time of day is the latest such.

        In a simulation whose clock has not shown that time, it is minutes and seconds.
        """
        if moment.kind == MomentKind.AGO:
            start = now - moment.seconds
        elif moment.kind == MomentKind.AT:
            start = self.began + moment.seconds
        elif now < WALL_TIME:
            shown = Calendar.of(site).local(now)
            ago = (shown - shown.replace(hour=0, minute=0, second=0, microsecond=0)).total_seconds() - moment.seconds
            start = now - ago % DAY
            if site.time_zone and start + moment.span > 0:
                return max(start, 0.0), start + moment.span
            start = moment.seconds / moment.span
            return start, start
        else:
            start = now - (now + self.utc_offset - moment.seconds) % DAY
        return start, start + moment.span
