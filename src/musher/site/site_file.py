"""The site format: bounds, named places, forbidden areas, and the keys of the rules in `musher.site.rules`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, create_model, model_validator

from musher.base.files.documents import Documents, InputError, raise_all
from musher.base.files.schema import (
    FILE_FORMAT,
    Corners,
    Format,
    Name,
    Schema,
    explain,
    is_blank,
    located,
    take_blanks,
    validate,
)
from musher.base.files.yaml_file import KeyPath, YamlFile
from musher.base.messages.world import Place, Point2D, Site, SiteRule, Zone
from musher.site.keepout import allowed_ground
from musher.site.plausibility import ZoneJudge, misplaced
from musher.site.rules import site_rules
from musher.site.rules.restriction import KeyedRestriction, Restriction
from musher.site.zone_schema import PointSchema, ZoneSchema, zone_document

MAX_ZONES = 10_000
MAX_PLACES = 1000
MAX_ADDED_CORNERS = 1000
SAFETY_KEYS = ("bounds", "forbidden", "keepout_mask", "map", "unknown")


class _Site(Schema):
    format: Format = 1
    version: Annotated[int, Field(ge=1, lt=2**31)] = 1
    bounds: Corners | None = None
    places: dict[Name, PointSchema] = {}  # noqa: RUF012 - pydantic copies defaults
    forbidden: tuple[ZoneSchema, ...] = ()
    keepout_mask: str | None = None
    map: str | None = None
    unknown: Annotated[Literal["forbidden", "free"], BeforeValidator(lambda word: str(word).lower())] = "forbidden"

    @classmethod
    def hint_for(cls, key: str, known: Sequence[str]) -> str:
        if not _is_about_speed(key):
            return super().hint_for(key, known)
        limiting = [kind.key for kind in site_rules.KEYED if kind.speed_limit is not Restriction.speed_limit]
        if limiting:
            return super().hint_for(key, limiting)
        return "a site cannot limit the speed by area, so lower max_linear in the robot's profile"

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.bounds and not all(low < high for low, high in zip(*self.bounds, strict=True)):
            raise located("bounds", "bounds: expected [[xmin, ymin], [xmax, ymax]], each minimum below its maximum")
        if len(self.forbidden) > MAX_ZONES:
            raise located("forbidden", f"more than the limit of {MAX_ZONES} forbidden areas")
        spoken: dict[str, str] = {}
        for name in self.places:
            other = spoken.setdefault(name.casefold(), name)
            if other != name:
                raise located("places", f"the places '{other}' and '{name}' cannot be told apart in speech")
        return self

    def message(self) -> Site:
        return Site(
            int(self.version),
            tuple(Point2D(*corner) for corner in self.bounds or ()),
            tuple(zone.message() for zone in self.forbidden),
            tuple(Place(name, at.x, at.y) for name, at in self.places.items()),
        )


def _is_about_speed(key: str) -> bool:
    return "speed" in key.casefold() or "slow" in key.casefold()


@cache
def _schema_with(kinds: tuple[type[KeyedRestriction], ...]) -> type[_Site]:
    fields: dict[str, Any] = {kind.key: (kind.schema | None, None) for kind in kinds}
    return create_model("Site", __base__=_Site, **fields)


def _rule_entries(described: _Site) -> tuple[SiteRule, ...]:
    entries: list[SiteRule] = []
    for kind in site_rules.KEYED:
        value = getattr(described, kind.key)
        if value is not None:
            entries += kind.entries_of(value)
    return tuple(entries)


@dataclass(frozen=True)
class SiteReading:
    """A site, and all that is wrong with it short of being unreadable."""

    site: Site
    unguarded: Sequence[InputError]  # each would leave open some ground that was meant to be ruled out
    file: YamlFile
    under: KeyPath

    def lesser_faults(self) -> list[InputError]:
        """What is wrong, yet leaves nothing unguarded."""
        judge = ZoneJudge(self.site)
        faults = []
        for index, zone in enumerate(self.site.zones):
            cause = judge.why_oversized(zone)
            if cause:
                faults.append(self.file.error((*self.under, "forbidden", index), cause))
        for place, cause in misplaced(self.site):
            faults.append(self.file.error((*self.under, "places", place.name), cause))
        return faults


def load_site(name: str, documents: Documents) -> Site:
    """Reads a site file, or the site of a scenario file. It refuses one that would leave something unguarded."""
    reading = read_site(name, documents)
    if not documents.are_recorded:
        raise_all(reading.unguarded)
    return reading.site


def load_additions(name: str, documents: Documents) -> Site:
    """Reads the zones and places that were added while a robot ran. They were judged then, and are all kept."""
    return read_site(name, documents).site


def read_site(name: str, documents: Documents) -> SiteReading:
    """Like `load_site`, but it only lists what would be left unguarded."""
    file = YamlFile(name, documents)
    under = tuple[str, ...]()
    if isinstance(file.data, dict) and "site" in file.data:
        reference = file.data["site"]
        if is_blank(reference):
            file.fail(("site",), "'site' is left blank; give it a value")
        if isinstance(reference, str):
            file = YamlFile(_beside(file, ("site",), reference, documents), documents)
        else:
            under = ("site",)
    safety_keys = [*SAFETY_KEYS, *(kind.key for kind in site_rules.KEYED)]
    faults = take_blanks(file, under, lambda path: path[0] in safety_keys and len(path) == 1)
    described = validate(_schema_with(site_rules.KEYED), file, under, earlier=faults)
    site = replace(described.message(), rules=_rule_entries(described))
    if described.map:
        site, of_map = _with_map(site, described, _beside(file, (*under, "map"), described.map, documents), documents)
        faults += of_map
    allowed = allowed_ground(site)
    if allowed is not None and not allowed.area:
        faults.append(file.error((*under, "bounds"), "bounds: they lie wholly off the map"))
    judge = ZoneJudge(site)
    for index, zone in enumerate(site.zones):
        cause = judge.why_useless(zone)
        if cause:
            faults.append(file.error((*under, "forbidden", index), cause))
    for entry in site.rules:
        for zone in entry.zones:
            cause = judge.why_useless(zone, kind="area")
            if cause:
                faults.append(file.error((*under, entry.key), f"{entry.key}: {cause}"))
    if described.keepout_mask:
        from musher.site.nav2_map import read_mask  # most sites need no image library

        path = (*under, "keepout_mask")
        mask = read_mask(_beside(file, path, described.keepout_mask, documents), documents)
        zones = _numbered("keepout", mask.zones)
        faults += mask.faults
        cause = judge.why_useless_mask(zones)
        if cause:
            faults.append(file.error(path, f"keepout_mask: {cause}"))
        site = replace(site, zones=(*site.zones, *zones))
    return SiteReading(site, faults, file, under)


def _with_map(site: Site, described: _Site, name: str, documents: Documents) -> tuple[Site, Sequence[InputError]]:
    from musher.site.nav2_map import read_map

    shuns_unknown = described.unknown == "forbidden"
    drawn = read_map(name, documents, with_unknown=shuns_unknown)
    xs = [corner.x for corner in drawn.edge]
    ys = [corner.y for corner in drawn.edge]
    return replace(
        site,
        bounds=site.bounds or (Point2D(min(xs), min(ys)), Point2D(max(xs), max(ys))),
        walls=_numbered("wall", drawn.walls),
        unknown=_numbered("unknown ground", drawn.unknown),
        # Only a site that frees unknown ground, and gives bounds of its own, reaches past its map.
        map_edge=drawn.edge if shuns_unknown or not site.bounds else (),
    ), drawn.faults


def _numbered(label: str, outlines: Sequence[Sequence[Point2D]]) -> tuple[Zone, ...]:
    return tuple(Zone(f"{label} {number}", outline) for number, outline in enumerate(outlines, start=1))


def checked_addition(zones: Sequence[Zone], places: Sequence[Place], site: Site | None = None) -> Site:
    """Holds what comes in a message to the rules of the file, so that all of it can be stored and read again.

    Raises ValueError with the cause, also for a zone that would guard nothing on the `site` that it is added to.
    """
    if any(len(zone.points) > MAX_ADDED_CORNERS or (zone.radius and len(zone.points) != 1) for zone in zones):
        raise ValueError(f"a circle has one point, and a polygon has radius 0 and up to {MAX_ADDED_CORNERS} corners")
    try:
        added = _Site.model_validate(as_document(Site(1, (), zones, places))).message()
    except ValidationError as error:
        raise ValueError(explain(error.errors()[0])[1]) from None
    judge = ZoneJudge(site or Site())
    for zone in added.zones:
        cause = judge.why_useless(zone)
        if cause:
            raise ValueError(cause)
    return added


def as_document(site: Site) -> dict[str, object]:
    """The zones, places and rules, in the file's format.

    That format cannot hold a map's cells. So for a site with bounds, unknown ground is written as forbidden areas, and
    scraps of a map or mask that would not load as such are left out.
    """
    zones = site.zones
    if site.bounds:
        judge = ZoneJudge(site)
        zones = [zone for zone in (*site.zones, *site.unknown) if not judge.why_useless(zone)]
    return {
        "format": FILE_FORMAT,
        "version": site.version,
        "places": {place.name: {"x": place.x, "y": place.y} for place in site.places},
        "forbidden": [zone_document(zone) for zone in zones],
        **{rule.key: rule.document() for rule in site_rules.keyed_rules(site)},
    }


def _beside(file: YamlFile, path: KeyPath, reference: str, documents: Documents) -> str:
    try:
        return documents.locate(reference, "sites", beside=file.name)
    except InputError as error:
        file.fail(path, f"{path[-1]}: {error.cause}")
