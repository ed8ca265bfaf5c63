import math

import numpy as np
import pytest
import shapely
import yaml
from hypothesis import given, settings
from hypothesis.extra.numpy import arrays
from PIL import Image

from musher.world.documents import Documents, InputError
from musher.world.keepout import Keepout
from musher.world.site_file import load_site
from support.runs import play


def drawn(folder, pixels, name="mask", suffix="pgm", **keys):
    Image.fromarray(np.uint8(pixels)).save(folder / f"{name}.{suffix}")
    described = {"image": f"{name}.{suffix}", "resolution": 1.0, "origin": [0, 0, 0], "negate": 0} | keys
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(described))
    (folder / "site.yaml").write_text(f"keepout_mask: {name}.yaml")
    return str(folder / "site.yaml")


@settings(max_examples=40)
@given(black=arrays(bool, (7, 8), fill=None))
def test_the_zones_cover_exactly_the_black_cells(tmp_path_factory, black):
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
        ([[0, 100, 254]], {"negate": 1}, (2.5, 0.5)),
        ([[0, 100, 255]], {"mode": "raw"}, (1.5, 0.5)),
        ([[0, 30, 255]], {"mode": "scale", "occupied_thresh": 1.0}, (0.5, 0.5)),
        ([[254, 254, 0]], {"origin": [10, 10, math.pi / 2]}, (9.5, 12.5)),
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


def test_the_robot_drives_round_a_mask_and_a_wall_that_its_lidar_sees(tmp_path):
    for name, rows, columns in (("mask", slice(40, 60), slice(40, 50)), ("walls", slice(25, 75), slice(70, 72))):
        pixels = np.full((100, 100), 254)
        pixels[rows, columns] = 0
        drawn(tmp_path, pixels, name, resolution=0.1, origin=[-2, -5, 0])
    script = [{"say": f"go to {x}, 0"} for x in (2.5, 5.1, 7)]
    played = play(tmp_path, {"site": {"keepout_mask": "mask.yaml", "map": "walls.yaml"}, "script": script})
    assert (played.outcomes, played.harm) == (["refused", "refused", "achieved"], (0, 0))
    assert ("keepout 1" in played.commands[0]["reply"], "wall" in played.commands[1]["reply"]) == (True, True)
    assert played.messages["scan"][0].ranges[270] == pytest.approx(5.0, abs=0.03)
    assert played.result["min_obstacle_clearance"] < 1
