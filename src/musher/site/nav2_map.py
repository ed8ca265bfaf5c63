"""Reads Nav2's map format, which keepout and speed masks share, into outlines in the map frame."""

import colorsys
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from musher.base.files.documents import Documents, InputError, image_bytes
from musher.base.files.schema import NotNegative, Number, Positive, Schema, located, take_blanks, validate
from musher.base.files.yaml_file import YamlFile
from musher.base.geometry import Floats, spoken
from musher.base.messages.world import Point2D
from musher.base.neighbours import grown
from musher.site.grid_outlines import Cells, corner_count, outlines
from musher.site.indexed_image import read_indexed

MAX_CORNERS = 100_000
# map_saver writes unknown cells in grey 205, an occupancy of 0.19608, and a free_thresh of 0.25 that calls them free.
SAVER_GREY = 50 / 255
MAX_FREE = 0.196
RAGGED_CORNERS = 20_000  # beyond this, the slivers of free ground among unknown cells are given up
SLIVER = 0.2  # metres
SOFT_EDGE = 0.1  # metres of a brush's blur round a zone
MAX_TINT = 24  # between a cell's strongest and weakest colour, of 255; more is paint
MAX_COLOURS_NAMED = 5
_HUES = ((15, "red"), (45, "orange"), (70, "yellow"), (170, "green"), (260, "blue"), (330, "purple"), (360, "red"))

Outline = tuple[Point2D, ...]
_Share = Annotated[NotNegative, Field(le=1)]


@dataclass(frozen=True)
class Map:
    """A map's outlines. Its `faults` are reasons not to start on it."""

    walls: tuple[Outline, ...]
    unknown: tuple[Outline, ...]
    edge: Outline
    faults: tuple[InputError, ...]
    ignored_yaw: float = 0.0


@dataclass(frozen=True)
class Mask:
    """A keepout mask's outlines. Its `faults` are reasons not to start on it."""

    zones: tuple[Outline, ...]
    faults: tuple[InputError, ...]


@dataclass(frozen=True)
class SpeedMask:
    """A speed mask's outlines, by the per cent that they take off the top speed."""

    zones: dict[int, tuple[Outline, ...]]
    faults: tuple[InputError, ...]


class _Description(Schema):
    image: str
    mode: Annotated[Literal["trinary", "scale", "raw"], BeforeValidator(lambda mode: str(mode).lower())] = "trinary"
    resolution: Positive
    origin: Annotated[tuple[Number, ...], Field(min_length=3, max_length=3)]
    negate: bool = False
    occupied_thresh: _Share = 0.65
    free_thresh: _Share = 0.25

    @model_validator(mode="after")
    def _has_ordered_thresholds(self) -> Self:
        if self.free_thresh > self.occupied_thresh:
            raise located("free_thresh", "free_thresh must not be above occupied_thresh")
        return self


@dataclass(frozen=True)
class _Source:
    described: _Description
    name: str  # of the image
    text: str  # as `Documents` packs it


def read_map(name: str, documents: Documents, *, with_unknown: bool = True) -> Map:
    """Every cell that is neither occupied nor clearly free is unknown."""
    source, blanks = _read(name, documents)
    drawn = _map_of(source, with_unknown)
    return replace(drawn, faults=(*blanks, *drawn.faults), ignored_yaw=source.described.origin[2])


def read_mask(name: str, documents: Documents) -> Mask:
    """Paint that is neither clearly free nor occupied is a fault, since it was most likely meant as a zone."""
    source, blanks = _read(name, documents)
    drawn = _mask_of(source)
    return replace(drawn, faults=(*blanks, *drawn.faults))


def read_speed_mask(name: str, documents: Documents) -> SpeedMask:
    """A cell that Nav2 would take as unknown is a fault, since it was most likely meant to be slow."""
    source, blanks = _read(name, documents)
    drawn = _speed_mask_of(source)
    return replace(drawn, faults=(*blanks, *drawn.faults))


def _read(name: str, documents: Documents) -> tuple[_Source, list[InputError]]:
    file = YamlFile(name, documents)
    blanks = take_blanks(file, (), lambda path: path[0] in _Description.model_fields)
    described = validate(_Description, file, earlier=blanks)
    try:
        image = documents.locate(described.image, "images", beside=name)
    except InputError as error:
        file.fail(("image",), f"image: {error.cause}")
    return _Source(described, image, documents.read_image(image)), blanks


@lru_cache(maxsize=2)  # a run reads its site several times
def _map_of(source: _Source, with_unknown: bool) -> Map:
    grid = _Grid(source)
    walls = grid.outlines(grid.cells(grid.occupied))
    rows, columns = grid.index.shape
    edge = grid.placed(np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)], float))
    if not with_unknown:
        return Map(walls, (), edge, ())
    unknown = grid.cells(~grid.occupied & ~(grid.light & (grid.alpha == 255)))
    if corner_count(unknown) > RAGGED_CORNERS:  # single rays through a door or a window, which no robot fits along
        steps = int(SLIVER / 2 / source.described.resolution)
        unknown = ~grown(~grown(unknown, steps), steps) & grid.cells(~grid.occupied)
    if corner_count(unknown) > MAX_CORNERS:
        cause = f"its unknown cells have more than the limit of {MAX_CORNERS} corners; remove the speckle"
        return Map(walls, (), edge, (InputError(cause, source.name),))
    return Map(walls, grid.outlines(unknown), edge, ())


@lru_cache(maxsize=2)
def _mask_of(source: _Source) -> Mask:
    grid = _Grid(source)
    tinted = np.ptp(grid.colours, axis=1) > MAX_TINT
    # A mask is usually painted on a copy of the map, whose unknown cells are no paint.
    unpainted = (grid.alpha == 0) | ((grid.light | grid.saved_as_unknown) & ~tinted)
    unclear = grid.cells(~grid.occupied & ~unpainted)
    zones = grid.cells(grid.occupied)
    if unclear.any():
        steps = min(int(SOFT_EDGE / source.described.resolution), 2)
        zones = zones | (unclear & grown(zones, steps))
        faded = grid.cells((grid.occupancy < SAVER_GREY) & ~tinted)
        faded &= grown(grid.cells(grid.saved_as_unknown), steps)
        unclear &= ~zones & ~faded
    return Mask(grid.outlines(zones), tuple(InputError(cause, source.name) for cause in _name_paint(grid, unclear)))


@lru_cache(maxsize=2)
def _speed_mask_of(source: _Source) -> SpeedMask:
    grid = _Grid(source)
    described = source.described
    free = described.free_thresh
    occupied = described.occupied_thresh
    if described.mode == "raw":
        share = grid.occupancy
    elif described.mode == "scale":
        share = ((grid.occupancy - free) / max(occupied - free, 1e-6)).clip(0, 1)
    else:
        share = np.select([grid.occupancy <= free, grid.occupancy >= occupied], [0.0, 1.0], np.nan)
    unclear = np.isnan(share) & (grid.alpha > 0)
    if grid.cells(unclear).any():
        cause = (
            "some cells have no value from 0 to 100; use `mode: scale`, with `free_thresh: 0` and `occupied_thresh: 1`"
        )
        return SpeedMask({}, (InputError(cause, source.name),))
    per_cent = grid.cells(np.rint(100 * np.where((grid.alpha > 0) & ~unclear, share, 0.0)).astype(np.uint8))
    values = [value for value in np.unique(per_cent).tolist() if value]
    if sum(corner_count(per_cent == value) for value in values) > MAX_CORNERS:
        cause = f"its outlines have more than the limit of {MAX_CORNERS} corners; paint it with fewer, plainer greys"
        raise InputError(cause, source.name)
    return SpeedMask({value: grid.outlines(per_cent == value) for value in values}, ())


def _name_paint(grid: "_Grid", unclear: Cells) -> tuple[str, ...]:
    """The commonest colours among these cells, and where each is."""
    rows, columns = np.nonzero(unclear)
    codes = grid.colours[grid.index[unclear]].astype(np.int32) @ (1 << 16, 1 << 8, 1)
    colours, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
    causes = []
    for index in np.argsort(-counts, kind="stable")[:MAX_COLOURS_NAMED]:
        own = codes == colours[index]
        first = firsts[index]
        corners = grid.to_map(np.column_stack((columns[own], rows[own])) + 0.5)
        red, green, blue = grid.colours[grid.index[rows[first], columns[first]]].tolist()
        if grid.alpha[grid.index[rows[first], columns[first]]] < 255:
            faint = "see-through "
        else:
            faint = ""
        causes.append(
            f"{faint}{_colour_name(red, green, blue)} paint, RGB ({red}, {green}, {blue}), between "
            f"{spoken(*corners.min(axis=0))} and {spoken(*corners.max(axis=0))} is neither free nor occupied, "
            f"so it would forbid nothing; {grid.advice}"
        )
    return tuple(causes)


def _colour_name(red: int, green: int, blue: int) -> str:
    if max(red, green, blue) - min(red, green, blue) <= MAX_TINT:
        return "grey"
    degrees = 360 * colorsys.rgb_to_hsv(red, green, blue)[0]
    return next(name for limit, name in _HUES if degrees <= limit)


class _Grid:
    """What each of an image's colours means, by the rules of Nav2's map_server. `cells` lays that out on the grid."""

    def __init__(self, source: _Source) -> None:
        self._source = source
        described = source.described
        image = read_indexed(image_bytes(source.text), source.name)
        self.index, self.colours, self.alpha, shade = image.index, image.colours, image.alpha, image.shade
        self.cells = image.cells
        if described.mode == "raw":  # the value is the occupancy in per cent, and above 100 it is unknown
            value = np.rint(shade * 255)
            self.occupancy = np.where(value <= 100, value / 100, np.nan)
            self.saved_as_unknown: Cells = value == 255
            free_below = described.free_thresh
            self.advice = "in raw mode, give zones the value 100 and the rest 0"
        else:
            if described.negate:
                self.occupancy = shade
            else:
                self.occupancy = 1 - shade
            self.saved_as_unknown = np.abs(self.occupancy - SAVER_GREY) < 0.5 / 255
            free_below = min(described.free_thresh, MAX_FREE)
            if described.mode == "scale":  # Nav2 rounds to a whole per cent of the way between the thresholds
                rounding = (described.occupied_thresh - described.free_thresh) / 200
                free_below = min(described.free_thresh + rounding, MAX_FREE)
            if described.negate:
                dark = "white"
                pale = "black"
            else:
                dark = "black"
                pale = "white"
            self.advice = f"paint zones {dark} and the rest {pale}"
        self.occupied: Cells = (self.occupancy > min(described.occupied_thresh, 0.999)) & (self.alpha >= 128)
        self.light: Cells = (self.occupancy < free_below) | (self.occupancy == 0)

    def outlines(self, cells: Cells) -> tuple[Outline, ...]:
        if corner_count(cells) > MAX_CORNERS:
            cause = f"its outlines have more than the limit of {MAX_CORNERS} corners; remove the speckle"
            raise InputError(cause, self._source.name)
        return tuple(map(self.placed, outlines(cells)))

    def placed(self, corners: Floats) -> Outline:
        return tuple(Point2D(x, y) for x, y in self.to_map(corners).round(6).tolist())

    def to_map(self, corners: Floats) -> Floats:
        """Without the origin's yaw, which AMCL, the costmaps and the keepout filter all ignore."""
        described = self._source.described
        return corners * described.resolution + described.origin[:2]
