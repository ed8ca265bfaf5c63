"""The site format: bounds, named places, forbidden areas, and the keys of the rules in `musher.site.rules`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, create_model, model_validator

from musher.base.files.documents import Documents, InputError, raise_all
from musher.base.files.schema import (
    FILE_FORMAT,
    Format,
    Name,
    Pair,
    Schema,
    explain,
    is_blank,
    located,
    take_blanks,
    validate,
)
from musher.base.files.yaml_file import KeyPath, YamlFile
from musher.base.messages.world import GeoPoint, Place, Point2D, Site, SiteRule, Zone
from musher.site.calendar import LATEST
from musher.site.geojson_file import read_features
from musher.site.keepout import allowed_ground
from musher.site.plausibility import ZoneJudge, misplaced
from musher.site.projection import Projection
from musher.site.rules import site_rules
from musher.site.rules.restriction import KeyedRestriction
from musher.site.rules.slow_zones import SlowZones, slow_document
from musher.site.zone_schema import (
    ForbiddenSchema,
    OriginSchema,
    PlaceSchema,
    forbidden_document,
    place_document,
    simple_polygon,
)

if TYPE_CHECKING:
    from musher.site.site_images import Added

MAX_ZONES = 10_000
MAX_PLACES = 1000
MAX_ADDED_CORNERS = 1000
FILE_KEYS = ("map", "keepout_mask", "speed_mask", "geojson")  # those that name another file
SAFETY_KEYS = ("bounds", "forbidden", "unknown", "origin", *FILE_KEYS)


def _box_or_polygon(corners: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if len(corners) > 2:
        return simple_polygon(corners)
    if len(corners) < 2 or not all(low < high for low, high in zip(*corners, strict=True)):
        raise ValueError("expected [[xmin, ymin], [xmax, ymax]], each minimum below its maximum, or a polygon")
    return corners


class _Site(Schema):
    format: Format = 1
    version: Annotated[int, Field(ge=1, lt=2**31)] = 1
    bounds: Annotated[list[Pair], AfterValidator(_box_or_polygon)] | None = None
    places: dict[Name, PlaceSchema] = {}  # noqa: RUF012 - pydantic copies defaults
    forbidden: tuple[ForbiddenSchema, ...] = ()
    keepout_mask: str | None = None
    speed_mask: str | None = None
    map: str | None = None
    unknown: Annotated[Literal["forbidden", "free"], BeforeValidator(lambda word: str(word).lower())] = "forbidden"
    origin: OriginSchema | None = None
    geojson: str | None = None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if len(self.forbidden) > MAX_ZONES:
            raise located("forbidden", f"more than the limit of {MAX_ZONES} forbidden areas")
        alike = _alike_in_speech(list(self.places))
        if alike:
            raise located("places", alike)
        return self

    def message(self) -> Site:
        """All but its places, and what other files hold."""
        entries: list[SiteRule] = []
        for kind in site_rules.KEYED:
            value = getattr(self, kind.key)
            if value is not None:
                entries += kind.entries_of(value)
        return Site(
            int(self.version),
            tuple(Point2D(*corner) for corner in self.bounds or ()),
            tuple(zone.message() for zone in self.forbidden),
            rules=tuple(entries),
            origin=(GeoPoint(self.origin.lat, self.origin.lon),) if self.origin else (),
        )


def _alike_in_speech(names: Sequence[str]) -> str:
    spoken: dict[str, str] = {}
    for name in names:
        if name.casefold() in spoken:
            return f"the places '{spoken[name.casefold()]}' and '{name}' cannot be told apart in speech"
        spoken[name.casefold()] = name
    return ""


@cache
def _schema_with(kinds: tuple[type[KeyedRestriction], ...]) -> type[_Site]:
    fields: dict[str, Any] = {kind.key: (kind.schema | None, None) for kind in kinds}
    return create_model("Site", __base__=_Site, **fields)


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
    return documents.kept((load_site, name), partial(_guarded_site, name))


def _guarded_site(name: str, documents: Documents) -> Site:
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

    def matters(path: KeyPath) -> bool:
        return path[0] in safety_keys and (len(path) == 1 or path[-1] in ("hours", "days", "until"))

    faults = take_blanks(file, under, matters)
    described = validate(_schema_with(site_rules.KEYED), file, under, earlier=faults)
    site = _with_places(described, file, under)

    def add(key: str, adding: "Callable[[Site, str, Documents], Added]") -> Site:
        path = (*under, key)
        added, found = adding(site, _beside(file, path, getattr(described, key), documents), documents)
        faults.extend(file.error(path, f"{key}: {each}") if isinstance(each, str) else each for each in found)
        return added

    own = site
    if described.geojson:
        site = add("geojson", _with_features)
    if described.map:
        site = add("map", partial(_images().with_map, shuns_unknown=described.unknown == "forbidden"))
    faults += [file.error((*under, *path), cause) for path, cause in _useless_areas(site, own)]
    if described.keepout_mask:
        site = add("keepout_mask", _images().with_keepout_mask)
    if described.speed_mask:
        site = add("speed_mask", _images().with_speed_mask)
    return SiteReading(site, faults, file, under)


def _images() -> Any:
    from musher.site import site_images  # most sites need no image library

    return site_images


def _with_places(described: _Site, file: YamlFile, under: KeyPath) -> Site:
    site = described.message()
    projection = Projection(site.origin[0]) if site.origin else None
    places = []
    for name, place in described.places.items():
        try:
            places.append(place.message(name, projection))
        except ValueError as error:
            file.fail((*under, "places", name), f"{name}: {error}")
    return replace(site, places=tuple(places))


def _with_features(site: Site, name: str, documents: Documents) -> "Added":
    found = read_features(name, documents, Projection(site.origin[0]) if site.origin else None)
    places = (*site.places, *found.places)
    faults = [_alike_in_speech([place.name for place in places])]
    if site.bounds and found.bounds:
        faults.append("it has bounds, and so has the site; keep one of them")
    zones = (*site.zones, *found.zones)
    site = replace(site, bounds=site.bounds or found.bounds, zones=zones, places=places)
    return replace(site, rules=(*site.rules, *found.rules)), list(filter(None, faults))


def _useless_areas(site: Site, own: Site) -> Iterator[tuple[KeyPath, str]]:
    """Each that would guard nothing, by its place in the file. What is not the file's `own` is its GeoJSON's."""
    allowed = allowed_ground(site)
    if allowed is not None and not allowed.area:
        yield ("bounds",), "bounds: they lie wholly off the map"
    judge = ZoneJudge(site)
    for index, zone in enumerate(own.zones):
        cause = judge.why_useless(zone)
        if cause:
            yield ("forbidden", index), cause
    counts = Counter[str]()
    for entry in own.rules:
        for zone in entry.zones:
            cause = judge.why_useless(zone, kind="area")
            if cause:
                yield (entry.key, counts[entry.key]), f"{entry.key}: {cause}"
        counts[entry.key] += 1
    drawn = [*site.zones[len(own.zones) :], *(entry.zones[0] for entry in site.rules[len(own.rules) :])]
    for name in dict.fromkeys(zone.name for zone in drawn):  # an area may have been cut into pieces
        causes = [judge.why_useless(zone, kind="area") for zone in drawn if zone.name == name]
        if all(causes):
            yield ("geojson",), f"geojson: {causes[0]}"


def checked_addition(
    zones: Sequence[Zone], places: Sequence[Place], site: Site | None = None, rules: Sequence[SiteRule] = ()
) -> Site:
    """Holds what comes in a message to the rules of the file, so that all of it can be stored and read again.

    Raises ValueError with the cause, also for a zone that would guard nothing on the `site` that it is added to.
    """
    if any(entry.key != SlowZones.key or len(entry.zones) != 1 for entry in rules):
        raise ValueError("of the rules, only slow zones can be added, each with one area")
    areas = [*zones, *(entry.zones[0] for entry in rules)]
    if any(len(zone.points) > MAX_ADDED_CORNERS or (zone.radius and len(zone.points) != 1) for zone in areas):
        raise ValueError(f"a circle has one point, and a polygon has radius 0 and up to {MAX_ADDED_CORNERS} corners")
    if not all(0 <= zone.until < LATEST for zone in zones):
        raise ValueError("until is a Unix time before the year 2100, or 0")
    document = as_document(Site(1, (), zones, places))
    document[SlowZones.key] = [slow_document(entry) for entry in rules]
    try:
        described = _schema_with(site_rules.KEYED).model_validate(document)
    except ValidationError as error:
        raise ValueError(explain(error.errors()[0])[1]) from None
    judge = ZoneJudge(site or Site())
    for zone in areas:
        cause = judge.why_useless(zone)
        if cause:
            raise ValueError(cause)
    return replace(described.message(), places=tuple(at.message(name, None) for name, at in described.places.items()))


def as_document(site: Site) -> dict[str, object]:
    """The zones, places and rules, in the file's format.

    That format cannot hold a map's cells. So for a site with bounds, unknown ground is written as forbidden areas, and
    scraps of a map or mask that would not load as such are left out.
    """
    zones = site.zones
    if site.bounds:
        judge = ZoneJudge(site)
        zones = [zone for zone in (*site.zones, *site.unknown) if not judge.why_useless(zone)]
        site = replace(site, rules=[entry for entry in site.rules if not any(map(judge.why_useless, entry.zones))])
    document: dict[str, object] = {
        "format": FILE_FORMAT,
        "version": site.version,
        "places": {place.name: place_document(place) for place in site.places},
        "forbidden": [forbidden_document(zone) for zone in zones],
        **{rule.key: rule.document() for rule in site_rules.keyed_rules(site)},
    }
    if site.origin:
        document["origin"] = {"lat": site.origin[0].latitude, "lon": site.origin[0].longitude}
    return document


def _beside(file: YamlFile, path: KeyPath, reference: str, documents: Documents) -> str:
    try:
        return documents.locate(reference, "sites", beside=file.name)
    except InputError as error:
        file.fail(path, f"{path[-1]}: {error.cause}")
