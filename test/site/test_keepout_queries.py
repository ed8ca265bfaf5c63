"""What a route search asks of the forbidden ground."""

import pytest
import shapely

from musher.base.messages.world import Point2D, Site
from musher.site.keepout import Keepout
from support.routes import zone

NEAR, FAR = shapely.box(2, 1, 4, 2), shapely.box(2, 8, 4, 9)
KEEPOUT = Keepout(Site(zones=[zone(NEAR, "near"), zone(FAR, "far")], bounds=[Point2D(0, 0), Point2D(10, 10)]))


def test_the_length_of_the_edges_counts_only_what_is_in_the_window():
    assert KEEPOUT.edge_length((0, 0, 3, 5)) == pytest.approx(3)


def test_the_outlines_are_the_areas_and_then_the_bounds():
    assert shapely.length(KEEPOUT.outlines).tolist() == [6, 6, 40]


def test_a_line_has_beside_it_the_near_areas_and_the_bounds():
    beside = KEEPOUT.beside(Point2D(1, 3), Point2D(9, 3), 1.5)
    assert beside == [0, 2]
    points, owners = KEEPOUT.edges((-1, -1, 11, 11), only=beside)
    assert set(owners) == {0, 2}
    assert not shapely.intersects_xy(FAR, points).any()


@pytest.mark.parametrize(("y", "crosses"), [(1.5, True), (3, False)])
def test_a_line_crosses_an_area_or_passes_it(y, crosses):
    assert KEEPOUT.crosses(Point2D(1, y), Point2D(9, y)) == crosses
