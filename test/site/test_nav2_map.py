import math

import numpy as np
import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import booleans, floats, sampled_from
from PIL import Image

from musher.base.files.documents import Documents, InputError
from musher.base.footprint import Footprint
from musher.base.messages.reasons import Ground, GroundKind
from musher.base.messages.world import Pose2D
from musher.site import indexed_image, nav2_map
from musher.site.keepout import BOUNDS, MAP_EDGE, Keepout
from musher.site.site_file import load_site
from support.maps import drawn

WALL, UNKNOWN = Ground(GroundKind.WALL), Ground(GroundKind.UNKNOWN)


@settings(max_examples=40)
@given(black=arrays(bool, (7, 8), fill=None))
def test_the_zones_cover_exactly_the_black_cells(tmp_path_factory, black):
    assume(black.any())
    keepout = Keepout(load_site(drawn(tmp_path_factory.mktemp("mask"), np.where(black, 0, 254)), Documents()))
    covered = [[bool(keepout.covering(x + 0.5, 6.5 - row)) for x in range(8)] for row in range(7)]
    assert (covered, shapely.area(keepout.areas).sum()) == (black.tolist(), black.sum())


def test_a_ring_keeps_its_hole(tmp_path):
    keepout = Keepout(load_site(drawn(tmp_path, [[0, 0, 0], [0, 254, 0], [0, 0, 0]]), Documents()))
    assert (keepout.covering(1.5, 1.5), shapely.area(keepout.areas).sum()) == (None, 8)


@pytest.mark.parametrize(
    ("pixels", "keys", "inside"),
    [
        ([[0, 205, 254]], {"suffix": "png"}, (0.5, 0.5)),
        ([[0, 50, 254]], {"negate": 1}, (2.5, 0.5)),
        ([[0, 100, 255]], {"mode": "raw"}, (1.5, 0.5)),
        ([[0, 254, 255]], {"mode": "scale", "occupied_thresh": 1.0}, (0.5, 0.5)),
        ([[254, 254, 0]], {"origin": [10, 10, math.pi / 2]}, (12.5, 10.5)),
        ([[[0, 0, 0, 0], [0, 0, 0, 255]]], {"suffix": "png"}, (1.5, 0.5)),
    ],
)
def test_the_keys_mean_what_they_do_in_nav2(tmp_path, pixels, keys, inside):
    (area,) = Keepout(load_site(drawn(tmp_path, pixels, **keys), Documents())).areas
    assert (area.centroid.coords[0], area.area) == (pytest.approx(inside), pytest.approx(1))


def test_a_mask_that_is_missing_or_broken_stops_start_up(tmp_path):
    site = drawn(tmp_path, np.zeros((50, 50)))
    (tmp_path / "mask.pgm").write_bytes((tmp_path / "mask.pgm").read_bytes()[:100])
    with pytest.raises(InputError, match="not a whole PGM"):
        load_site(site, Documents())
    (tmp_path / "mask.pgm").unlink()
    with pytest.raises(InputError, match=r"mask.yaml:1.*there is no file .*mask.pgm"):
        load_site(site, Documents())


def read_as(folder, pixel, **keys):
    """What a map of this one cell says of it."""
    site = drawn(folder, [[pixel]], "map", "png", key="map", **keys)
    return Keepout(load_site(site, Documents())).covering(0.5, 0.5)


@pytest.mark.parametrize(
    ("pixel", "keys", "meaning"),
    [
        (254, {}, None),
        (0, {}, WALL),
        (128, {}, UNKNOWN),
        (205, {"free_thresh": 0.196}, UNKNOWN),
        (205, {"free_thresh": 0.25}, UNKNOWN),  # as map_saver writes it
        (206, {"free_thresh": 0.25}, None),
        (220, {"free_thresh": 0.1}, UNKNOWN),
        (128, {"occupied_thresh": 0.4}, WALL),
        (0, {"negate": 1}, None),
        (50, {"negate": 1}, UNKNOWN),
        (254, {"negate": 1}, WALL),
        ([237, 28, 36], {}, UNKNOWN),
        ([255, 255, 255, 0], {}, UNKNOWN),
        ([0, 0, 0, 0], {}, UNKNOWN),
        ([255, 255, 255, 254], {"mode": "scale"}, UNKNOWN),
        ([255, 255, 255, 255], {"mode": "scale"}, None),
        (128, {"mode": "scale"}, UNKNOWN),
        (254, {"mode": "scale", "free_thresh": 0, "occupied_thresh": 1}, None),
        (0, {"mode": "raw"}, None),
        (0, {"mode": "raw", "negate": 1}, None),
        (50, {"mode": "raw"}, UNKNOWN),
        (100, {"mode": "raw"}, WALL),
        (101, {"mode": "raw"}, UNKNOWN),
        (255, {"mode": "raw"}, UNKNOWN),
    ],
)
def test_a_cell_of_a_map_is_free_only_if_it_is_clearly_so(tmp_path, pixel, keys, meaning):
    assert read_as(tmp_path, pixel, **keys) == meaning


@settings(max_examples=30)
@given(cells=arrays(np.uint8, (5, 6), elements=sampled_from([0, 205, 254])), yaw=floats(-3, 3), roomy=booleans())
def test_only_the_free_cells_are_allowed_and_the_origins_yaw_is_ignored_as_in_nav2(tmp_path_factory, cells, yaw, roomy):
    more = "bounds: [[-50, -50], [50, 50]]" if roomy else ""
    site = drawn(tmp_path_factory.mktemp("map"), cells, key="map", more=more, origin=[3, -1, yaw])
    keepout, meanings = Keepout(load_site(site, Documents())), {0: WALL, 205: UNKNOWN, 254: None, 1: MAP_EDGE}
    for (row, column), value in np.ndenumerate(np.pad(cells, 1, constant_values=1)):
        pose = Pose2D(3 + column - 0.5, -1 + 5.5 - row)
        assert keepout.covering(pose.x, pose.y) == keepout.touching(Footprint(0.3, 0.3), pose) == meanings[value]


@pytest.mark.parametrize(
    ("more", "meanings"),
    [
        ("unknown: Forbidden", [None, UNKNOWN, MAP_EDGE]),
        ("unknown: free", [None, None, MAP_EDGE]),
        ("unknown: free\nbounds: [[0, 0], [9, 1]]", [None, None, None]),
        ("bounds: [[0, 0], [1, 1]]", [None, UNKNOWN, BOUNDS]),
    ],
)
def test_a_site_may_free_its_unknown_ground(tmp_path, more, meanings):
    keepout = Keepout(load_site(drawn(tmp_path, [[254, 205]], key="map", more=more), Documents()))
    assert [keepout.covering(x, 0.5) for x in (0.5, 1.5, 2.5)] == meanings


def test_a_map_with_a_fringe_of_single_rays_loads_and_keeps_its_room(tmp_path):
    pixels = np.where(np.random.default_rng(1).random((600, 600)) < 0.5, 205, 254)
    pixels[200:400, 200:400] = 254
    keepout = Keepout(load_site(drawn(tmp_path, pixels, key="map", resolution=0.05), Documents()))
    rows, columns = np.nonzero(pixels == 205)
    ruled_out = shapely.union_all(keepout.areas)
    assert shapely.intersects_xy(ruled_out, (columns + 0.5) * 0.05, (599.5 - rows) * 0.05).all()
    assert not ruled_out.intersects(shapely.box(10.01, 10.01, 19.99, 19.99))


@pytest.mark.parametrize(
    ("paint", "named"),
    [
        ((237, 28, 36, 255), "red paint"),
        ((0, 162, 232, 255), "blue paint"),
        ((255, 220, 220, 255), "red paint"),
        ((255, 242, 0, 255), "yellow paint"),
        ((128, 128, 128, 255), "grey paint"),
        ((195, 195, 195, 255), "grey paint"),
        ((0, 0, 0, 100), "see-through grey paint"),
    ],
)
@pytest.mark.parametrize("column", [10, 20], ids=["touching a zone", "apart"])
def test_unclear_paint_beside_a_real_zone_is_named_with_its_place(tmp_path, paint, named, column):
    pixels = np.full((10, 30, 4), 255)
    pixels[:, :10, :3], pixels[:, column : column + 10] = 0, paint
    with pytest.raises(InputError, match=rf"{named}, RGB .* and \({column // 10}.95, 0.95\) is neither free nor"):
        load_site(drawn(tmp_path, pixels, suffix="png", resolution=0.1), Documents())


def test_a_soft_edge_is_part_of_its_zone_and_the_grey_of_the_map_is_no_paint(tmp_path):
    site = drawn(tmp_path, [[0, 0, 128, 254, 254, 230, 205, 205]], resolution=0.05, free_thresh=0.05)
    assert [area.bounds for area in Keepout(load_site(site, Documents())).areas] == [(0, 0, 0.15, 0.05)]


@pytest.mark.parametrize(
    ("pixels", "keys", "cause"),
    [
        ([[254, 205]], {}, "yields no zone"),
        ([[0, 255]], {"mode": "raw"}, "yields no zone"),
        ([[0, 254]], {"more": "bounds: [[5, 5], [9, 9]]"}, "all its zones lie outside"),
        ([[0, 254]], {"negate": None}, "'negate' is left blank"),
        ([[0, 254]], {"resolution": 0.001}, "none of its zones is 20 mm across"),
    ],
)
def test_a_mask_that_guards_nothing_stops_start_up(tmp_path, pixels, keys, cause):
    with pytest.raises(InputError, match=cause):
        load_site(drawn(tmp_path, pixels, **keys), Documents())


def test_thresholds_in_the_wrong_order_are_refused(tmp_path):
    with pytest.raises(InputError, match="free_thresh must not be above occupied_thresh"):
        load_site(drawn(tmp_path, [[0]], free_thresh=0.7), Documents())


@pytest.mark.parametrize(
    ("key", "grey", "named"), [("keepout_mask", 0, "its outlines"), ("map", 205, "its unknown cells")]
)
def test_speckle_beyond_the_limit_is_refused(tmp_path, monkeypatch, key, grey, named):
    monkeypatch.setattr(nav2_map, "MAX_CORNERS", 8)
    with pytest.raises(InputError, match=f"{named} have more than the limit of 8 corners"):
        load_site(drawn(tmp_path, [[grey, 254, grey, 254, grey, 254, 254]], key=key), Documents())


def test_an_image_beyond_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(indexed_image, "MAX_CELLS", 11)
    with pytest.raises(InputError, match="more than the limit of 11 cells"):
        load_site(drawn(tmp_path, np.zeros((3, 4))), Documents())


def test_an_image_of_16_bits_keeps_its_shades(tmp_path):
    site = drawn(tmp_path, [[0]], suffix="png")
    Image.fromarray(np.uint16([[65535, 3000, 65535]])).save(tmp_path / "mask.png")
    (area,) = Keepout(load_site(site, Documents())).areas
    assert area.bounds == (1, 0, 2, 1)
