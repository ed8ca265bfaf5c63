"""How a site's areas are labelled, alike in every picture of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from musher.base.geometry import to_parent
from musher.base.messages.world import Pose2D, Site, Zone
from musher.explain.rule_answers import hours_words, limit_words
from musher.site.calendar import Calendar
from musher.site.keepout import area_of
from musher.site.rules.one_way import OneWayAisles
from musher.site.rules.slow_zones import SlowZones
from musher.site.zone_names import is_named

MAX_LABELS = 40
ARROW = 0.8  # metres


class AreaKind(StrEnum):
    """Each has its own colour."""

    FORBIDDEN = "forbidden"
    TIMED = "closed at times"
    ADDED = "forbidden later"
    SLOW = "slow"
    ONE_WAY = "one way"


@dataclass(frozen=True)
class DrawnArea:
    """One area, and what to write on it."""

    kind: AreaKind
    zone: Zone
    label: str  # empty for a mask's, whose numbers would cover the map
    heading: float = 0.0

    @property
    def middle(self) -> tuple[float, float]:
        """A point within it."""
        x, y = area_of(self.zone).representative_point().coords[0]
        return x, y

    @property
    def arrow(self) -> list[tuple[float, float]]:
        """For an aisle, a line that draws an arrow at its middle."""
        if self.kind is not AreaKind.ONE_WAY:
            return []
        shape = ARROW * np.array([(-0.5, 0), (0.5, 0), (0.2, 0.2), (0.5, 0), (0.2, -0.2)])
        return [(x, y) for x, y in to_parent(Pose2D(*self.middle, self.heading), shape).tolist()]


def drawn_areas(site: Site, added_at: Mapping[str, float] | None = None) -> list[DrawnArea]:
    """In the order in which they are drawn. Only the first of the names that people gave are labels, each once."""
    calendar = Calendar.of(site)
    labelled: set[str] = set()

    def label(zone: Zone, detail: str = "") -> str:
        if not is_named(zone) or zone.name in labelled or len(labelled) >= MAX_LABELS:
            return ""
        labelled.add(zone.name)
        return f"{zone.name}, {detail}" if detail else zone.name

    forbidden = []
    for zone in site.zones:
        kind = AreaKind.TIMED if zone.is_timed else AreaKind.FORBIDDEN
        hours = hours_words(zone, calendar)
        if added_at and zone.name in added_at:
            kind = AreaKind.ADDED
            hours = ", ".join(filter(None, (f"from {added_at[zone.name]:.0f} s", hours)))
        forbidden.append(DrawnArea(kind, zone, label(zone, hours)))
    slow = [
        DrawnArea(AreaKind.SLOW, each.zones[0], label(each.zones[0], limit_words(each)))
        for each in SlowZones(site).entries
    ]
    aisles = [
        DrawnArea(AreaKind.ONE_WAY, each.zone, label(each.zone), each.heading) for each in OneWayAisles(site).aisles
    ]
    return [*slow, *aisles, *forbidden]
