"""Reads Nav2's map format, which keepout masks share, into the outlines of the occupied cells."""

import io
import warnings
from collections.abc import Iterator
from typing import Annotated, Literal, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image
from pydantic import BeforeValidator, Field, model_validator

from musher.messages.world import Point2D, Pose2D
from musher.world.documents import Documents, InputError
from musher.world.geometry import to_parent
from musher.world.schema import NotNegative, Number, Positive, Schema, located, validate
from musher.world.yaml_file import YamlFile

MAX_CELLS = 25_000_000
MAX_CORNERS = 100_000

_Share = Annotated[NotNegative, Field(le=1)]


class _Map(Schema):
    image: str
    mode: Annotated[Literal["trinary", "scale", "raw"], BeforeValidator(lambda mode: str(mode).lower())] = "trinary"
    resolution: Positive
    origin: Annotated[list[Number], Field(min_length=3, max_length=3)]
    negate: bool = False
    occupied_thresh: _Share = 0.65
    free_thresh: _Share = 0.25

    @model_validator(mode="after")
    def _has_ordered_thresholds(self) -> Self:
        if self.free_thresh > self.occupied_thresh:
            raise located("free_thresh", "free_thresh must not be above occupied_thresh")
        return self


def occupied_areas(name: str, documents: Documents) -> list[tuple[Point2D, ...]]:
    """Polygons without holes, in the map frame, that cover exactly the occupied cells."""
    file = YamlFile(name, documents)
    described = validate(_Map, file)
    try:
        image = documents.locate(described.image, "images", beside=name)
    except InputError as error:
        file.fail(("image",), f"image: {error.cause}")
    cells = _occupied(image, documents.read_image(image), described)[::-1]  # an image's first row is the top
    padded = np.pad(cells, 1)
    if np.count_nonzero(padded[1:, 1:] ^ padded[1:, :-1] ^ padded[:-1, 1:] ^ padded[:-1, :-1]) > MAX_CORNERS:
        raise InputError(f"its outlines have more than the limit of {MAX_CORNERS} corners; remove the speckle", image)
    origin, outlines = Pose2D(*described.origin), []
    for area in (part for whole in shapely.get_parts(shapely.union_all(_boxes(cells))) for part in _unholed(whole)):
        corners = shapely.get_coordinates(area.simplify(0).exterior)[:-1] * described.resolution
        outlines.append(tuple(Point2D(x, y) for x, y in to_parent(origin, corners).round(6).tolist()))
    return outlines


def _occupied(name: str, data: bytes, described: _Map) -> NDArray[np.bool_]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(io.BytesIO(data), formats=("PPM", "PNG", "BMP"))
        if image.width * image.height > MAX_CELLS:
            raise Image.DecompressionBombError
        if image.mode.startswith("I"):
            shade, opaque = np.asarray(image, np.float32) / 65535, np.ones(1, bool)
        else:
            colours = np.asarray(image.convert("RGBA"))
            shade, opaque = colours[..., :3].mean(axis=2, dtype=np.float32) / 255, colours[..., 3] >= 128
    except Image.DecompressionBombError:
        raise InputError(f"has more than the limit of {MAX_CELLS} cells", name) from None
    except (OSError, ValueError, SyntaxError):
        raise InputError("this is not a whole PGM, PNG or BMP image", name) from None
    if described.mode == "raw":  # the value is the occupancy in per cent, and above 100 it is unknown
        occupancy = np.where(shade * 255 < 100.5, shade * 2.55, 0)
    else:
        occupancy = shade if described.negate else 1 - shade
    occupied: NDArray[np.bool_] = (occupancy > min(described.occupied_thresh, 0.999)) & opaque
    return occupied


def _boxes(cells: NDArray[np.bool_]) -> list[shapely.Polygon]:
    """Each run of cells in a row, joined with the same run in the rows after it."""
    boxes, began = [], dict[tuple[int, int], int]()
    for row, line in enumerate(np.pad(cells, ((0, 1), (1, 1)))):
        ends = np.flatnonzero(line[1:] != line[:-1]).tolist()
        runs = {run: began.pop(run, row) for run in zip(ends[::2], ends[1::2], strict=True)}
        boxes += [shapely.box(left, bottom, right, row) for (left, right), bottom in began.items()]
        began = runs
    return boxes


def _unholed(area: shapely.Polygon) -> Iterator[shapely.Polygon]:
    """A zone has one outline, so an area is cut in two through a hole until none is left."""
    if not area.interiors:
        yield area
        return
    lefts = sorted(hole.bounds[0] for hole in area.interiors)
    (left, bottom, right, top), cut = area.bounds, lefts[len(lefts) // 2]
    for side in (shapely.box(left, bottom, cut, top), shapely.box(cut, bottom, right, top)):
        for part in shapely.get_parts(area.intersection(side)):
            if part.area:
                yield from _unholed(part)
